"""A trial: the few numbers from which a case is made again, and by which it shrinks."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from conformance.coverage.aiming import CANNOT_BE_BUILT, aimed_goals, aims_at
from conformance.coverage.goals import Goal, goals
from conformance.strategies import sweeps
from conformance.strategies.breaker import breaches, build_illegal
from conformance.strategies.choices import Chooser, Script, Scripted
from conformance.strategies.families import build
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant, variants
from reference_model import Case


@dataclass(frozen=True)
class Cell:
    """Something to cover. `number` is of a rule if illegal, of a goal if a goal, and else of a variant.

    "values" and "counts" are plain count calls, which walk through every 16-bit value and through the counts.
    """

    target: str
    api: str
    kind: Literal["legal", "illegal", "values", "counts", "goal"]
    number: int

    @property
    def variant(self) -> Variant:
        return variants(self.api, self.target)[self.number]

    @property
    def goal(self) -> Goal:
        return aimed_goals(self.api, self.target)[self.number]

    @property
    def label(self) -> str:
        """Unlike the number, this stays the same when a release adds types or rules."""
        if self.kind == "illegal":
            return f"{self.api} breaking {breaches(self.api, self.target)[self.number].name}"
        if self.kind == "goal":
            return f"{self.api} with {self.goal}"
        return str(self.variant) if self.kind == "legal" else f"{self.variant} {self.kind}"

    def draw(self, choose: Chooser) -> Template:
        if self.kind == "illegal":
            return build_illegal(choose, self.api, self.target, breaches(self.api, self.target)[self.number])
        if self.kind == "goal":
            variant = choose.pick(goals(self.api, self.target)[self.goal])
            with suppress(*CANNOT_BE_BUILT):
                return build(choose, variant, aims_at(variant, [self.goal], least=choose.one_in(2)))
            return build(choose, variant)
        return (build if self.kind == "legal" else sweeps.drawn_call)(choose, self.variant)


@dataclass(frozen=True)
class Trial:
    cell: Cell
    script: Script = field(default_factory=dict)
    recipe: str = "everyday"
    seed: int = 0
    keep: range | None = None
    skip: int = 0
    copies_only: bool = False  # without the calls under test

    def template(self) -> Template:
        return self.cell.draw(Scripted(self.script))

    def case(self, template: Template | None = None) -> Case:
        case = (template or self.template()).with_data(self.recipe, self.seed, self.keep, self.skip)
        if not self.copies_only:
            return case
        cores = tuple(replace(core, calls=tuple(it for it in core.calls if it.staging)) for core in case.cores)
        return replace(case, api="DataCopy", form="staging", cores=cores)
