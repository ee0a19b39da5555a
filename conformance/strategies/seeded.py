"""Cases that a seed fixes, on any host and in any order.

`@seed` cannot do this: Hypothesis mixes in constants from local source files, so two installs draw
different cases. Here the same strategies read their choices from bytes, through `fuzz_one_input`.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache, partial

from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.strategies.breaker import breaches, build_illegal
from conformance.strategies.choices import Chooser
from conformance.strategies.draft import Aims
from conformance.strategies.edges import edges
from conformance.strategies.families import build
from conformance.strategies.recipes import RECIPES
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant, variants, variants_by_type
from reference_model import Case
from specs import get_api

_ENTROPY_BYTES = 4096
# Past the default cases a structure meets every recipe, as it costs four times what its data does.
_LATER_SHARE = len(RECIPES)
_FEWEST_BY_DEFAULT = 160
# The first three are long and use many APIs, and a case of scalar code has many calls.
_FEWEST = {"program": 48, "cube": 24, "cores": 12, "scalar": 24, "irregular": 96, "matmul": 24}


class _Drawer:
    def __init__(self) -> None:
        self._make: Callable[[Chooser], Template]
        self._drawn: list[Template] = []

        @st.composite
        def structures(draw: st.DrawFn) -> None:
            self._drawn.append(self._make(Chooser(draw)))

        @settings(database=None, deadline=None)
        @given(structures())
        def draw_one(_: None) -> None:
            """The drawing is all the work."""

        self._from_bytes = draw_one.hypothesis.fuzz_one_input  # type: ignore[attr-defined]

    def draw(self, make: Callable[[Chooser], Template], key: str) -> Template:
        self._make = make
        self._from_bytes(_entropy(key, _ENTROPY_BYTES))
        return self._drawn.pop()


_drawer = cache(_Drawer)


def _entropy(key: str, size: int) -> bytes:
    return hashlib.shake_128(key.encode()).digest(size)


def seeded_template(variant: Variant, *aims: Aims, key: str = "") -> Template:
    """What the aims leave open follows from the key."""
    return _drawer().draw(lambda choose: build(choose, variant, *aims), key)


def cases_per_structure(api: str) -> int:
    """Arithmetic meets four recipes in each structure. For the rest, the structure is what matters."""
    spec = get_api(api)
    if spec.executor == "matmul":  # its cases are large, and three APIs share their arithmetic
        return 2
    return 4 if spec.accuracy not in ("", "bit-copy") else 1


def default_count(api: str, target: str) -> int:
    return _before_edges(api, target) + len(edges(api, target))


def _before_edges(api: str, target: str) -> int:
    """Enough cases for each row of types and each mode to meet every recipe."""
    executor, share, forms = get_api(api).executor, cases_per_structure(api), len(variants(api, target))
    # The forms of a cube call differ as much as its types do.
    needed = share * forms if executor == "cube" else max(2 * share * len(variants_by_type(api, target)), forms)
    if executor == "matmul":  # each row of types once
        needed = share * len(variants_by_type(api, target))
    return max(_FEWEST.get(executor, _FEWEST_BY_DEFAULT), needed)


def seeded_cases(api: str, target: str, seed: int, indices: range, *, illegal: bool = False) -> Iterator[Case]:
    """The cases with these numbers. Types, forms, rules and recipes take turns, and are not left to chance."""
    share = 1 if illegal else cases_per_structure(api)
    groups = variants_by_type(api, target)
    key = f"{seed}/{target}/{api}/{'illegal' if illegal else 'legal'}"
    template, drawn = None, -1
    first_edge, tour = _before_edges(api, target), () if illegal else edges(api, target)
    for index in indices:
        if 0 <= (edge := index - first_edge) < len(tour):
            # Everyday values: among NaNs and infinities a misplaced lane could pass.
            yield seeded_template(*tour[edge], key=f"{key}/edge/{edge}").with_data(
                "everyday", _seed(f"{key}/data/{index}")
            )
            continue
        structure, member = divmod(index, share)
        if share > 1 and edge >= len(tour):
            structure, member = divmod(edge - len(tour), _LATER_SHARE)
            structure += first_edge
        visit, row = divmod(structure, len(groups))
        if template is None or structure != drawn:
            if illegal:
                rules = breaches(api, target)
                make = partial(build_illegal, api=api, target=target, rule=rules[structure % len(rules)])
            else:
                make = partial(build, variant=groups[row][(visit + row) % len(groups[row])])
            template, drawn = _drawer().draw(make, f"{key}/structure/{structure}"), structure
        # From one visit of a form to its next, the turn moves by an odd number, so the form meets every recipe.
        lap, place = divmod(visit, len(groups[row]))
        turn = (visit * share if share > 1 else place) + lap + row + member
        yield _with_data(template, turn, f"{key}/data/{index}")


def one_of_each_variant(api: str, target: str, seed: int = 0, overload: str | None = None) -> Iterator[Case]:
    """A legal case for each row of types, mode and call form."""
    for number, variant in enumerate(variants(api, target)):
        if overload in (None, variant.form.overload):
            key = f"{seed}/{target}/{variant}"
            yield _with_data(seeded_template(variant, key=key), seed + number + number // 7, key)


def _seed(key: str) -> int:
    return int.from_bytes(_entropy(key, 8), "little")


def _with_data(template: Template, turn: int, key: str) -> Case:
    return template.with_data(template.recipes[turn % len(template.recipes)], _seed(key))
