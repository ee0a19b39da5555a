"""Hypothesis strategies of cases, derived from the specs."""

from typing import TYPE_CHECKING

from conformance.strategies.breaker import breaches, build_illegal
from conformance.strategies.choices import Chooser
from conformance.strategies.families import build
from conformance.strategies.template import Template
from conformance.strategies.variants import variants
from reference_model import Case
from specs import get_api, get_target
from specs.catalog import DEFAULT_TARGET

if TYPE_CHECKING:
    from hypothesis import strategies as st

_TRIM_ODDS = 16


def cases(api: str, target: str = DEFAULT_TARGET, *, illegal: bool = False) -> "st.SearchStrategy[Case]":
    """Whole kernels that test one API. With `illegal`, each breaks exactly its `broken_rule`."""
    from hypothesis import strategies as st

    name, chip = get_api(api, target).name, get_target(target).name

    @st.composite
    def draw_case(draw: st.DrawFn) -> Case:
        choose = Chooser(draw)
        if illegal:
            return with_drawn_data(choose, build_illegal(choose, name, chip, choose.pick(breaches(name, chip))))
        return with_drawn_data(choose, build(choose, choose.pick(variants(name, chip))))

    return draw_case()


def with_drawn_data(choose: Chooser, template: Template) -> Case:
    """Data that shrinks: toward everyday values, and toward a short run of lanes among ones."""
    recipe, seed, rows = choose.pick(template.recipes), choose.below(1 << 64), template.rows
    # Nearly every draw keeps all lanes. Lowering either number trims one end, down to a single lane.
    stop = min(1 + choose.below(rows * _TRIM_ODDS), rows)
    length = min(1 + choose.below(rows * _TRIM_ODDS), stop)
    return template.with_data(recipe, seed, None if length == rows else range(stop - length, stop))
