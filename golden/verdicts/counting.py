"""How much of a case's output can be judged."""

from collections.abc import Mapping

import numpy as np

from reference_model import Expected
from reference_model.expectations.claims import claimed
from reference_model.numerics.formats import Mask

NOTHING_TO_JUDGE = "all that it writes is undefined"


def guards(expected: Expected) -> Mask:
    """The elements that the call must leave alone."""
    return claimed(expected, lambda claim: not claim.bases)


def defined_results(expected: Expected) -> Mask:
    """The elements that the call writes, and of which something is claimed."""
    return claimed(expected, lambda claim: bool(claim.bases) and claim.kind != "undefined")


def judged_elements(expected: Mapping[str, Expected]) -> int:
    """The defined elements, guards included. A case with none cannot pass.

    Guards alone judge a call that must write nothing. They say nothing for a call whose every result is undefined,
    since a device that skipped it would keep them too.
    """
    in_doubt = (it for it in expected.values() if any(claim.kind == "undefined" for claim in it.claims))
    undefined = sum(int(np.count_nonzero(it.where("undefined"))) for it in in_doubt)
    if undefined and not any(defined_results(it).any() for it in expected.values()):
        return 0
    return sum(it.values.size for it in expected.values()) - undefined
