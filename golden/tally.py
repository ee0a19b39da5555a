"""How much a set of cases can judge."""

from collections.abc import Mapping

from golden.store.encoding import Golden
from golden.verdicts.counting import judged_elements


def tally(golden: Golden) -> dict[str, int]:
    """Counts that add up over cases. An illegal case has no elements: it is judged by whether it is refused."""
    judged, is_illegal = judged_elements(golden.expected), bool(golden.case.broken_rule)
    elements = sum(it.values.size for it in golden.expected.values())
    kinds = {"illegal_cases": int(is_illegal), "unjudged_cases": int(not (judged or is_illegal))}
    return {"elements": elements, "judged": judged, **kinds}


def tally_text(counts: Mapping[str, int]) -> str:
    parts = [f"{counts['judged']} of {counts['elements']} output elements are judged"]
    if counts["unjudged_cases"]:
        parts.append(f"{counts['unjudged_cases']} cases judge none and cannot pass")
    if counts["illegal_cases"]:
        parts.append(f"{counts['illegal_cases']} illegal cases must be refused")
    return "; ".join(parts)
