"""Which failures seem to have one cause, and so make one finding."""

from collections.abc import Sequence

from conformance.fuzz.folder import Finding
from conformance.fuzz.shrinking import Failed
from golden.verdicts.signs import OF_PLACE, TELLING, shared_bases
from specs import get_api


def finding_for(failed: Failed, findings: Sequence[Finding]) -> Finding | None:
    """One about the same API if there is one, or else one that went wrong in the same telling way."""
    same_kind = [it for it in findings if it.kind == failed.failure.kind]
    return next((it for test in (_is_same_place, _is_same_way) for it in same_kind if test(it, failed)), None)


def _has_same_marks(finding: Finding, failed: Failed) -> bool:
    return failed.failure.marks.issuperset(finding.marks) or failed.failure.marks.issubset(finding.marks)


def _is_same_place(finding: Finding, failed: Failed) -> bool:
    """One defect spoils elements of many bases, so the marks of a mismatch do not matter."""
    same_api = finding.api in failed.suspects or failed.suspects[0] in finding.seen_in
    return same_api and (finding.kind == "mismatch" or _has_same_marks(finding, failed))


def _is_same_way(finding: Finding, failed: Failed) -> bool:
    if finding.kind in ("not-refused", "wrong-rule"):
        return _has_same_marks(finding, failed)
    signs = failed.failure.signs
    if any(
        it > TELLING and finding.bases[name] and signs.bases[name]
        for name, it in shared_bases([finding.bases, signs.bases]).items()
    ):
        return True
    same_pipe = get_api(finding.api).pipe == get_api(failed.suspects[0]).pipe
    return same_pipe and bool(OF_PLACE & signs.symptoms.intersection(finding.symptoms))


def add_failure(finding: Finding, failed: Failed) -> None:
    """The finding keeps what all its failures share."""
    marks, signs = failed.failure.marks, failed.failure.signs
    if finding.count:
        finding.symptoms = sorted(signs.symptoms.intersection(finding.symptoms))
        finding.bases = shared_bases([finding.bases, signs.bases])
    else:
        finding.symptoms, finding.bases = sorted(signs.symptoms), dict(signs.bases)
    finding.count += 1
    finding.marks = sorted(marks.intersection(finding.marks)) or finding.marks
    finding.seen_in = sorted({*finding.seen_in, failed.suspects[0]})
