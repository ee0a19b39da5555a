"""How a program is written changes none of its results."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import strategies as st

from conformance import cases
from conformance.judges import against_other_order
from conformance.strategies.choices import Chooser, Recorded, Scripted
from conformance.strategies.draft import Aims
from conformance.strategies.families import build
from conformance.strategies.families.queues.description import SYNCS, Style
from conformance.strategies.families.queues.drawing import Needs, draw_job, draw_style
from conformance.strategies.families.queues.rendering import render
from conformance.strategies.template import Template
from conformance.strategies.variants import variants
from conformance.suite.conftest import ForAll, chosen_targets
from golden.describe import mismatches
from reference_model import Case, run_case
from specs import get_api, get_target

pytestmark = pytest.mark.usefixtures("model_only")

Pair = tuple[Case, Case]
Restyle = Callable[[Chooser, Style], Style]

_PROPERTIES: dict[str, tuple[Needs, Restyle]] = {
    "in-place equals ordinary": (Needs(("in-place",)), lambda choose, it: replace(it, sync="queue")),
    "trait equals plain": (Needs(trait=True), lambda choose, it: replace(it, trait=False)),
    "pooled equals unpooled": (
        Needs(memories=("own", "shared", "nested", "nested-shared")),
        lambda choose, it: replace(it, memory="pipe"),
    ),
    "tiling changes nothing": (Needs(), lambda choose, it: replace(it, tile_blocks=choose.between(1, 48))),
    "block count changes nothing": (Needs(), lambda choose, it: replace(it, cores=choose.between(1, 8))),
    "atomics stay within bounds": (Needs(atomic=True), lambda choose, it: replace(it, cores=choose.between(1, 8))),
    "flags equal queues": (
        Needs(memories=("pipe", "pipe-reset"), prefetch=False),
        lambda choose, it: replace(it, sync=choose.pick(SYNCS)),
    ),
}


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    metafunc.parametrize("chip", chosen_targets(metafunc.config))


def _with_same_data(choose: Chooser, one: Template, other: Template) -> Pair:
    recipe, seed = choose.pick(one.recipes), choose.below(1 << 64)
    return one.with_data(recipe, seed), other.with_data(recipe, seed)


def _differences(pair: Pair) -> list[str]:
    first, second = (run_case(it, expectations=True, auto_sync=False) for it in pair)
    same = all(np.array_equal(data, second.outputs[name]) for name, data in first.outputs.items())
    return mismatches(first.expected, second.outputs) or ([] if same else ["the bytes differ"])


@pytest.mark.parametrize("name", _PROPERTIES)
def test_property(chip: str, name: str, for_all: ForAll) -> None:
    needs, restyle = _PROPERTIES[name]

    @st.composite
    def pairs(draw: st.DrawFn) -> Pair:
        choose = Chooser(draw)
        job = draw_job(choose, get_target(chip), needs)
        style = draw_style(choose, job, needs)
        return _with_same_data(choose, render(job, style), render(job, restyle(choose, style)))

    for_all(pairs(), _differences)


@pytest.mark.parametrize("name", ["SetAtomicAdd", "SetAtomicMax", "SetAtomicMin"])
def test_atomics_accept_the_cores_in_reverse(chip: str, name: str, for_all: ForAll) -> None:
    if chip not in get_api(name).targets:
        pytest.skip(f"{chip} has no {name}")
    for_all(cases(name, chip), against_other_order)


@pytest.mark.parametrize("name", ["Asin", "Acos", "Sin", "Trunc", "Mean"])
def test_temporary_size_changes_nothing(chip: str, name: str, for_all: ForAll) -> None:
    if chip not in get_api(name).targets:
        pytest.skip(f"{chip} has no {name}")

    @st.composite
    def pairs(draw: st.DrawFn) -> Pair:
        choose = Chooser(draw)
        variant, drawn = choose.pick(variants(name, chip)), Recorded(choose)
        roomy = build(drawn, variant)
        return _with_same_data(choose, build(Scripted(drawn.made), variant, Aims({"spare_scratch": 0})), roomy)

    for_all(pairs(), _differences)
