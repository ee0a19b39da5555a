"""Chooses each trial for what it adds to the coverage.

The cells are dealt into groups. A group steers by its own past alone, so that groups can run side by side
and still give the same cases for any number of workers.
"""

import random
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np
from msgspec import Struct, field

from conformance.coverage.aiming import aimed_goals
from conformance.coverage.reading import Reader
from conformance.fuzz.trials import Cell, Trial
from conformance.strategies import sweeps
from conformance.strategies.breaker import breaches
from conformance.strategies.choices import Script, Scripted
from conformance.strategies.lanes import LANDMARKS
from conformance.strategies.template import EVERY_PATTERN, Template
from conformance.strategies.variants import variants
from reference_model import Case, RuleError, run_case
from reference_model.numerics import formats
from specs import UsageError, get_api, get_dtype
from specs.schema import DType

FEWEST_GROUPS = 32
_CELLS_PER_GROUP = {"own": 64, "pooled": 32, "illegal": 128}
_FEATURE_BITS = 1 << 14  # a fixed table, so that memory stays flat
_CANDIDATES = 2
_TRIES_AT_GOALS = 16
_EXACT_BELOW = 1100  # a smaller number is a feature by itself
_PARTS = (1 << 16) // sweeps.LONGEST


@dataclass(frozen=True)
class CellGroup:
    name: str
    cells: tuple[Cell, ...]
    is_tour: bool = False  # its one cell stands for all the goals of an API


class Progress(Struct):
    """What a group has covered."""

    turns: int = 0
    visits: dict[str, int] = field(default_factory=dict)  # by cell
    lacking: dict[str, int] = field(default_factory=dict)  # visits that the backend could not run
    classes: dict[str, int] = field(default_factory=dict)  # by API and type, a bit for each class of value
    features: bytes = bytes(_FEATURE_BITS // 8)
    goals: dict[str, bool] = field(default_factory=dict)  # of a tour: those that it has aimed at or met, and which


def _cells(api: str, target: str, *, walks: bool) -> Iterator[Cell]:
    for number, variant in enumerate(variants(api, target)):
        yield Cell(target, api, "legal", number)
        if walks and sweeps.is_plain(variant):
            yield Cell(target, api, "counts", number)
            if variant.api.accuracy != "bit-copy" and variant.source.bits == 16:
                yield Cell(target, api, "values", number)


@cache
def cell_groups(target: str, apis: tuple[str, ...], *, illegal: bool, walks: bool) -> tuple[CellGroup, ...]:
    """An API that computes has groups of its own. Those whose cases resemble each other share theirs."""
    groups: dict[tuple[str, str], list[Cell]] = {}
    for api in apis:
        executor = get_api(api).executor
        key = ("pooled", executor) if executor in ("program", "setter", "shape", "cube", "cores") else ("own", api)
        groups.setdefault(key, []).extend(_cells(api, target, walks=walks))
        for number in range(len(breaches(api, target)) * illegal):
            groups.setdefault(("illegal", "rules"), []).append(Cell(target, api, "illegal", number))
    ranked = []
    for (kind, name), cells in groups.items():
        count = -(-len(cells) // _CELLS_PER_GROUP[kind])
        for part in range(count):
            dealt = cells[part * len(cells) // count : (part + 1) * len(cells) // count]
            ranked.append((part, CellGroup(f"{name} {part}", tuple(dealt))))
    once = [group for _, group in sorted(ranked, key=lambda it: it[0])]  # so a short campaign meets most APIs
    copies = -(-FEWEST_GROUPS // len(once))
    rounds = [CellGroup(f"{it.name}.{copy}", it.cells) for copy in range(copies) for it in once]
    tours = [CellGroup(f"{api} goals", (Cell(target, api, "legal", 0),), is_tour=True) for api in apis if walks]
    return (*rounds, *tours)


def value_classes(dtype: DType) -> int:
    """How many classes a type has. A float has six of each sign."""
    return 12 if dtype.is_float else 5 if dtype.kind == "signed" else 3


def _classes_in(data: bytes, dtype: DType) -> int:
    bits = formats.to_bits(formats.unpack(np.frombuffer(data, np.uint8), dtype), dtype).astype(np.uint64)
    sign = 1 << dtype.bits - 1
    if dtype.is_float:  # zero, subnormal, normal, the largest, inf, NaN
        infinity = formats.infinity_bits(dtype)
        starts = [0, 1, 1 << dtype.precision - 1, infinity - 1, infinity, infinity + 1]
        starts += [sign + it for it in starts]
    else:  # zero, positive, the greatest, the least, negative
        starts = [0, 1, sign - 1, sign, sign + 1] if dtype.kind == "signed" else [0, 1, 2 * sign - 1]
    met = np.bincount(np.searchsorted(np.array(starts, np.uint64), bits, side="right") - 1)
    return sum(1 << at for at in np.flatnonzero(met).tolist())


def _features(case: Case) -> set[int]:
    """Each number and switch of the calls under test, hashed."""
    found = set()
    for call in (it for core in case.cores for it in core.calls if not it.staging):
        for name, value in call.args.items():
            if isinstance(value, int):
                text = f"{value}" if value < _EXACT_BELOW else f"2^{value.bit_length()} {value.bit_count()}"
                found.add(zlib.crc32(f"{call.api} {name} {text}".encode()) % _FEATURE_BITS)
    return found


class Steering:
    """Takes a group's progress on from where it stands."""

    def __init__(self, group: CellGroup, progress: Progress, seed: int, avoided: Collection[str]) -> None:
        self.progress = deepcopy(progress)
        self._key = f"{seed}/{group.name}"
        cells = sorted(group.cells, key=lambda it: zlib.crc32(f"{self._key}/{it.label}".encode()))
        self.labels = {cell: cell.label for cell in cells if cell.api not in avoided}
        self._toured = group.cells[0] if group.is_tour else None

    def _toward_a_goal(self, toured: Cell, dice: random.Random) -> tuple[Trial, Case] | None:
        """A legal case that meets a goal which this tour has not. Once each has been tried, it starts again."""
        known, own = self.progress.goals, aimed_goals(toured.api, toured.target)
        wanted = {goal: number for number, goal in enumerate(own) if str(goal) not in known}
        if not wanted:
            known.clear()
        for goal in sorted(wanted, key=lambda it: zlib.crc32(f"{self._key}/{it}".encode()))[:_TRIES_AT_GOALS]:
            known[str(goal)] = False
            cell, choose = Cell(toured.target, toured.api, "goal", wanted[goal]), Scripted({}, dice)
            template = cell.draw(choose)
            # The first recipe has ordinary values: among NaNs and infinities a misplaced lane could pass.
            trial = Trial(cell, choose.made, template.recipes[0], dice.getrandbits(64))
            with suppress(RuleError, UsageError):
                run_case(case := trial.case(template))
                if goal in (met := Reader(wanted).met_by(case)):
                    known |= dict.fromkeys(sorted(map(str, met)), True)
                    return trial, case
        return None

    def next(self) -> tuple[Trial, Case]:
        dice = random.Random(f"{self._key}/{self.progress.turns}")
        if self._toured and (aimed := self._toward_a_goal(self._toured, dice)):
            self.progress.turns += 1
            return aimed
        cell = self._cell()
        visit = self._visits(cell)
        script, template = self._structure(cell, visit, dice)
        recipe, seed = self._recipe(cell, template, visit), dice.getrandbits(64)
        if cell.kind == "values":
            walk = random.Random(f"{self._key}/{visit // _PARTS}").getrandbits(48)
            recipe, seed = EVERY_PATTERN, walk << 16 | visit % _PARTS * sweeps.LONGEST
        trial = Trial(cell, script, recipe, seed)
        case = trial.case(template)
        self.progress.turns += 1
        self.progress.visits[self.labels[cell]] = visit + 1
        return trial, case

    def note_run(self, case: Case) -> None:
        """The first input of a case holds an operand."""
        for buffer in [it for it in case.buffers if it.role == "in" and it.name != "dst_before"][
            : not case.broken_rule
        ]:
            key, dtype = f"{case.api} {buffer.dtype}", get_dtype(buffer.dtype)
            if (known := self.progress.classes.get(key, 0)).bit_count() < value_classes(dtype):
                self.progress.classes[key] = known | _classes_in(buffer.data, dtype)

    def note_lacking(self, cell: Cell) -> None:
        self.progress.lacking[cell.label] = self.progress.lacking.get(cell.label, 0) + 1

    def _visits(self, cell: Cell) -> int:
        return self.progress.visits.get(self.labels[cell], 0)

    def _cell(self) -> Cell:
        """Of four turns, one walks through the counts, and one through the values until they are all seen."""
        wanted = ("legal", "values", "legal", "counts")[self.progress.turns % 4]
        cells = [it for it in self.labels if it.kind == wanted and not self._is_spent(it)]
        if wanted == "values" and cells:
            return max(cells, key=lambda it: (self._visits(it) % _PARTS, -self._visits(it)))
        cells = cells or [it for it in self.labels if it.kind in ("legal", "illegal")]
        return min(cells, key=lambda it: self._visits(it) + 8 * self.progress.lacking.get(self.labels[it], 0))

    def _is_spent(self, cell: Cell) -> bool:
        if cell.kind == "legal":
            return False
        walks = 1 + self.progress.turns // 1024
        return self.labels[cell] in self.progress.lacking or (
            cell.kind == "values" and self._visits(cell) >= walks * _PARTS
        )

    def _structure(self, cell: Cell, visit: int, dice: random.Random) -> tuple[Script, Template]:
        given: Script = {}
        if cell.kind == "values":
            given = sweeps.counting(sweeps.LONGEST)
        elif cell.kind == "counts":
            given = sweeps.counting(self._next_count(cell))
        seen, drawn = int.from_bytes(self.progress.features, "little"), []
        for _ in range(_CANDIDATES if cell.kind == "legal" and visit else 1):
            choose = Scripted(given, dice)
            template = cell.draw(choose)
            drawn.append((sum(1 << it for it in _features(template.case)), choose.made, template))
        features, script, template = max(drawn, key=lambda it: (it[0] & ~seen).bit_count())
        self.progress.features = (seen | features).to_bytes(_FEATURE_BITS // 8, "little")
        return script, template

    def _next_count(self, cell: Cell) -> int:
        """The landmarks first, then every count. Each group takes them in an order of its own."""
        step = sum(self._visits(it) for it in self.labels if it.kind == "counts" and it.api == cell.api)
        shift = zlib.crc32(self._key.encode())
        if step < len(LANDMARKS):
            return LANDMARKS[(shift + step) % len(LANDMARKS)]
        return 1 + (shift + step * 613) % _EXACT_BELOW

    def _recipe(self, cell: Cell, template: Template, visit: int) -> str:
        dtype = template.dtype
        met = self.progress.classes.get(f"{cell.api} {dtype.name}", 0).bit_count()
        if met < value_classes(dtype) and "boundary" in template.recipes and self.progress.turns % 4 == 0:
            return "boundary"
        return template.recipes[
            (zlib.crc32(f"{self.labels[cell]}/{self._key}".encode()) + visit) % len(template.recipes)
        ]


def coverage(all_groups: Sequence[CellGroup], progress: Collection[Progress]) -> dict[str, tuple[int, int]]:
    """For each thing that is steered for: how many were run, of how many."""
    ran = {label for it in progress for label, count in it.visits.items() if count > it.lacking.get(label, 0)}
    wanted, met = _goals(tuple(all_groups)), {}
    for name, goals in wanted.items():
        met[name] = (sum(not labels.isdisjoint(ran) for labels in goals.values()), len(goals))
    classes: dict[str, int] = {}
    for key, found in groupby(sorted(item for it in progress for item in it.classes.items()), key=lambda it: it[0]):
        classes[key] = int(np.bitwise_or.reduce([bits for _, bits in found]))
    total = sum(value_classes(get_dtype(key.split()[1])) for key in classes)
    return met | {"value classes": (sum(it.bit_count() for it in classes.values()), total)}


@cache
def _goals(all_groups: tuple[CellGroup, ...]) -> dict[str, dict[object, set[str]]]:
    goals: dict[str, dict[object, set[str]]] = {"APIs": {}, "types": {}, "forms": {}, "rules": {}}
    for cell in {it for group in all_groups for it in group.cells if not group.is_tour}:
        keys: dict[str, object] = {"rules": cell.label}
        if cell.kind != "illegal":
            row = (cell.api, str(cell.variant.signature), cell.variant.mode)
            keys = {"APIs": cell.api, "types": row, "forms": (*row, cell.variant.form_name)}
        for name, key in keys.items():
            goals[name].setdefault(key, set()).add(cell.label)
    return goals
