"""Where an output is wrong, and what its first wrong elements were made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from golden.describe import accepted_text, claim_text, value_text
from golden.verdicts.counting import guards
from golden.verdicts.reruns import with_evidence
from golden.verdicts.sources import Sources, find_sources
from reference_model import Case, Expected
from reference_model.alternatives import following
from reference_model.numerics.formats import Array, Mask
from reference_model.profiles import Profile

MAP_CELLS = 64
ELEMENTS_SHOWN = 5


@dataclass(frozen=True)
class Element:
    index: int
    observed: str
    accepted: str
    rests_on: str
    made_from: Sources


@dataclass(frozen=True)
class Difference:
    """`guards` counts the wrong elements that the call should have left alone, and `wrong` the others."""

    buffer: str
    elements: int
    wrong: int
    guards: int
    first: int
    last: int
    shown: list[Element]
    where: list[int]  # wrong elements in each equal part of the buffer


def difference(
    case: Case, name: str, expected: Expected, actual: Array, rejected: Mask, profile: Profile | None
) -> Difference:
    expected, places = with_evidence(expected, profile) if profile else expected, np.flatnonzero(rejected)
    with following(profile):
        sources = find_sources(case, name, places[:ELEMENTS_SHOWN].tolist())
    shown = [
        Element(
            at, value_text(actual, at, expected.dtype), accepted_text(expected, at), claim_text(expected.claim(at)), it
        )
        for at, it in sources.items()
    ]
    where = np.bincount(places * MAP_CELLS // actual.size, minlength=MAP_CELLS).tolist()
    changed = int(guards(expected)[places].sum())
    return Difference(name, actual.size, places.size - changed, changed, int(places[0]), int(places[-1]), shown, where)


def inputs_text(sources: Sources) -> str:
    inputs = [f"{name} = {value}" for name, value in sources.values.items()]
    return ", ".join(inputs + [f"more of {name}" for name in sources.more_in])


def input_lines(case: Case, wrong: Mapping[str, Sequence[int]], profile: Profile | None) -> list[str]:
    """What these elements of each output are made from. It takes many runs, so ask only for a case that is shown."""
    with following(profile):
        found = {name: find_sources(case, name, places) for name, places in wrong.items()}
    texts = ((name, at, inputs_text(it)) for name, sources in found.items() for at, it in sources.items())
    return [f"{name}[{at}] is made from {text}" for name, at, text in texts if text]
