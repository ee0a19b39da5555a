"""A bit-accurate model of Ascend C. It has never been run against a device."""

from reference_model.alternatives import assuming
from reference_model.errors import RuleError
from reference_model.evaluation import evaluate
from reference_model.expectations.claims import Claim, Expected
from reference_model.record import Case
from reference_model.runner import run_case

__all__ = ["Case", "Claim", "Expected", "RuleError", "assuming", "evaluate", "run_case"]
