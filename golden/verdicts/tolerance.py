"""The loose rule of the vendor's scripts, for those who ask for it."""

import math
from dataclasses import dataclass

import numpy as np

from golden.verdicts.counting import defined_results
from reference_model import Expected
from reference_model.numerics.formats import Array, Mask
from specs import UsageError


@dataclass(frozen=True)
class Tolerance:
    """The rule of the vendor's scripts: |observed - golden| <= absolute + relative |golden|, but for a share."""

    relative: float = 0
    absolute: float = 0
    forgiven: float = 0

    def __post_init__(self) -> None:
        for option, value in (("--rtol", self.relative), ("--atol", self.absolute), ("--forgive", self.forgiven)):
            if not math.isfinite(value):
                raise UsageError(f"{option} is {value}, under which nothing would be judged; give a finite number")

    def still_rejected(self, expected: Expected, actual: Array, rejected: Mask) -> Mask:
        if self == Tolerance() or not rejected.any():
            return rejected
        computed = defined_results(expected)
        with np.errstate(all="ignore"):
            ours, theirs = (it.astype(np.float64) for it in (expected.values, actual))
            close = np.isclose(theirs, ours, self.relative, self.absolute) & bool(self.relative or self.absolute)
        wrong = rejected & computed & ~close
        lanes: Mask = (rejected & ~computed) | (wrong & bool(wrong.sum() > self.forgiven * computed.sum()))
        return lanes
