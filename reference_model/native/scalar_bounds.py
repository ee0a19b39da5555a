"""Follows bounds through a kernel's own C++, which the model cannot see, by answering its readings with their ends."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from msgspec.structs import replace

from reference_model.expectations.claims import Expected
from reference_model.native.replaying import Answers, Replay, Rerun, replay
from reference_model.native.session import Exchange, Session
from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from reference_model.numerics.rounding import round_float
from reference_model.record import Call, Case, Scalar
from reference_model.runner import quiet_expectations, readings_of
from specs import get_dtype

_TOGETHER = 4  # so many neighbouring readings take every combination of their ends
_ALONE = 16  # and among so many, each takes its ends alone
_ROUNDS = 8  # a reading may follow from a scalar that follows from another reading, and so on

Readings = Mapping[int, Expected]  # by the place of a call in the transcript
_Choices = Mapping[int, tuple[int, ...]]  # the answers to try: low and high, then any zeros between them


@dataclass(frozen=True)
class _Spread:
    """What the replays showed."""

    scalars: dict[tuple[int, str], Scalar]  # those that moved, with their ends
    diverged_at: int | None = None
    diverged_on: Answers | None = None


def with_scalar_bounds(case: Case, session: Session, rerun: Rerun) -> Case:
    """The recorded case, saying which of its scalars and calls follow from values that are not exact."""
    transcript = session.transcript or []

    def with_calls(calls: Sequence[Call]) -> Case:
        new = {id(old.call): it for old, it in zip(transcript, calls, strict=True)}
        cores = (replace(core, calls=tuple(new.get(id(it), it) for it in core.calls)) for core in case.cores)
        return replace(case, cores=tuple(cores))

    calls, spread = [it.call for it in transcript], _Spread({})
    known: Readings = {}
    for rounds_left in reversed(range(_ROUNDS)):
        places = {id(it.args): at for at, it in enumerate(calls)}
        readings = {places[id(call.args)]: it for call, it in readings_of(with_calls(calls))}
        if not (changed := [at for at, it in readings.items() if it != known.get(at)]):
            break
        if not rounds_left:
            calls = _unsure_from(calls, min(changed))
            break
        if (choices := _choices(readings)) != _choices(known):
            spread = _spread(transcript, choices, lambda answers: replay(session, rerun, answers), spread)
        calls, known = _annotated(transcript, readings, spread), readings
    if spread.diverged_on is not None:
        other_path = replay(session, rerun, spread.diverged_on, live=True)
        if not _accepts(with_calls(calls), other_path):  # it writes over what came before it
            calls = _unsure_from(calls, 0)
    return with_calls(calls)


def _accepts(case: Case, other: Replay) -> bool:
    buffers = other.device.buffers if other.device else {}
    expected = quiet_expectations(case)
    return all(it.accepts(formats.unpack(buffers[name].data, it.dtype)).all() for name, it in expected.items())


def _unsure_from(calls: Sequence[Call], first: int) -> list[Call]:
    return [*calls[:first], *(replace(it, unsure=True) for it in calls[first:])]


def _choices(readings: Readings) -> _Choices:
    choices = {}
    for at, it in readings.items():
        dtype, kinds = it.dtype, {claim.kind for claim in it.claims}
        if "undefined" in kinds or kinds == {"exact"}:
            continue
        sign = 1 << dtype.bits - 1
        other_nan = formats.from_bits(formats.to_bits(it.values, dtype) ^ sign, dtype) if dtype.is_float else it.high
        ends = [it.low, np.where(it.where("any-nan"), other_nan, it.high)]
        if (crosses := np.signbit(formats.widen(it.low, dtype)) & ~np.signbit(formats.widen(it.high, dtype))).any():
            zeros = formats.from_bits(np.array([sign * dtype.is_float, 0], np.uint64), dtype)
            ends += [np.where(crosses, zero, it.values) for zero in zeros]
        choices[at] = tuple(int.from_bytes(end.tobytes(), "little") for end in ends)
    return choices


def _spread(
    transcript: Sequence[Exchange], choices: _Choices, run: Callable[[Answers], Replay], before: _Spread
) -> _Spread:
    """Readings that belong together are neighbours, as in a row, or come from one line, as in a loop."""
    together: list[Answers] = [
        {at: ends[pattern[turn % len(pattern)]] for turn, (at, ends) in enumerate(choices.items())}
        for pattern in product((0, 1), repeat=min(len(choices), _TOGETHER))
    ]
    together += filter(None, ({at: it[zero] for at, it in choices.items() if it[2:]} for zero in (2, 3)))
    lines = [transcript[at].where for at in choices]
    alone = [_group_by_group(choices, it) for it in (range(len(choices)), lines) if len(choices) > _TOGETHER]
    divergences = [(before.diverged_at, before.diverged_on)] * (before.diverged_at is not None)

    def moved_by(answers: Answers) -> dict[tuple[int, str], Scalar]:
        again = run(answers)
        if (first := again.diverged_at) is not None:
            divergences.append((first, {at: it for at, it in answers.items() if at < first}))
        return again.moved

    trials = [[moved_by(it) for it in runs] for runs in (together, *alone)]
    scalars = {}
    for at, name in {key for runs in trials for moved in runs for key in moved}:
        first = transcript[at].call.args[name]
        assert isinstance(first, Scalar)
        outcomes = ([it.get((at, name), first).bits for it in runs] for runs in trials)
        is_ordered = not transcript[at].is_typeless
        scalars[at, name] = _hull(first, *outcomes) if is_ordered else replace(first, bases=("follows-inexact",))
    return _Spread(scalars, *min(divergences, key=lambda it: it[0] or 0, default=()))


def _group_by_group(choices: _Choices, labels: Sequence[Hashable]) -> list[Answers]:
    """Each group of readings at its low ends and then at its high ends, with all the others as the model has them."""
    numbers = {label: number % _ALONE for number, label in enumerate(dict.fromkeys(labels))}
    groups = defaultdict(list)
    for at, label in zip(choices, labels, strict=True):
        groups[numbers[label]].append(at)
    return [{at: choices[at][end] for at in group} for group in groups.values() for end in (0, 1)]


def _hull(first: Scalar, together: list[int], *alone: list[int]) -> Scalar:
    """Of all the outcomes, and of the sums of the shifts that each group causes alone: those may all point one way."""
    dtype = get_dtype(first.dtype)

    def elements(bits: Sequence[int]) -> Array:
        return formats.from_bits(np.array(bits, np.uint64), dtype)

    every = elements([first.bits, *together, *(it for runs in alone for it in runs)])
    if (nan := formats.is_nan(every, dtype)).any() and not nan.all():
        return replace(first, bases=("follows-inexact",))  # no interval holds a NaN and a number
    if np.isfinite(wide := formats.widen(every, dtype)).all():
        shifts = [formats.widen(elements(runs), dtype).reshape(-1, 2) - wide[0] for runs in alone]
        sums = wide[0] + np.array([math.fsum(pick(0, *pair) for pair in it) for it in shifts for pick in (min, max)])
        sums = (
            round_float(sums, dtype) if dtype.is_float else sums.clip(*formats.integer_limits(dtype)).astype(np.int64)
        )
        every = np.concatenate([every, formats.narrow(sums, dtype)])
    ordinals, bits = formats.ordinals(every, dtype), formats.to_bits(every, dtype)
    return replace(first, ends=(int(bits[ordinals.argmin()]), int(bits[ordinals.argmax()])))


def _annotated(transcript: Sequence[Exchange], readings: Readings, spread: _Spread) -> list[Call]:
    """A scalar may follow from any earlier reading of its core, so it takes over what all of those rest on."""
    calls, lost = [], set[int]()
    of_exact: dict[int, set[str]] = defaultdict(set)
    of_inexact: dict[int, set[str]] = defaultdict(lambda: {"scalar-code-monotone"})
    for at, (core, _, call, _, is_typeless) in enumerate(transcript):
        scalars = {}
        for name, it in call.args.items():
            if isinstance(it, Scalar) and ((moved := spread.scalars.get((at, name))) or of_exact[core]):
                bases = {*moved.bases, *of_exact[core], *of_inexact[core]} if moved else of_exact[core]
                scalars[name] = replace(moved or it, bases=tuple(sorted(bases)))
        is_unsure = call.unsure or core in lost
        calls.append(replace(call, args=call.args | scalars if scalars else call.args, unsure=is_unsure))
        for claim in readings[at].claims if at in readings else ():
            if claim.kind == "undefined" or (is_typeless and claim.kind != "exact"):
                lost.add(core)
            elif claim.kind == "exact":
                of_exact[core].update(claim.assumptions)
            else:
                of_inexact[core].update(claim.bases)
    return calls if spread.diverged_at is None else _unsure_from(calls, spread.diverged_at)
