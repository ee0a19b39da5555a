"""Cases that a seed fixes, on any host and in any order.

`@seed` cannot do this: Hypothesis mixes in constants from local source files, so two installs draw
different cases. Here the same strategies read their choices from bytes.
"""

import hashlib
from collections.abc import Iterator
from functools import partial

from conformance.strategies.breaker import breaches, build_illegal
from conformance.strategies.choices import Chooser
from conformance.strategies.draft import Aims
from conformance.strategies.families import build
from conformance.strategies.recipes import RECIPES
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant, variants, variants_by_type
from reference_model import Case
from specs import get_api

FIRST_LATER = 160
# From then on, and past the default cases, a structure meets every recipe several times, as data costs far less.
_LATER_SHARE = 4 * len(RECIPES)
_FEWEST_BY_DEFAULT = 8
_FEWEST_OF_ARITHMETIC = 32  # of a basic API, since four of its cases share a structure
# These have many shapes and flags, and many operands, so each of their few cases has a structure of its own.
_OF_MANY_SHAPES = ("softmaxes", "norms", "shapes", "filters", "axis_reductions", "sorts")
_FEWEST = {"cube": 8, "cores": 6, "scalar": 8}  # by executor; their cases have many calls


class FromBytes(Chooser):
    """Makes the choices that Hypothesis's `fuzz_one_input` makes of the same bytes, without its bookkeeping."""

    def __init__(self, key: str) -> None:
        self._key, self._bytes, self._used = key, b"", 0

    def below(self, bound: int) -> int:
        if bound <= 1:
            return 0
        bits = (bound - 1).bit_length()
        while True:
            start, self._used = self._used, self._used + (bits + 7) // 8
            if self._used > len(self._bytes):
                self._bytes = _entropy(self._key, 256 + 2 * self._used)
            if (choice := int.from_bytes(self._bytes[start : self._used], "big") & (1 << bits) - 1) < bound:
                return choice


def _entropy(key: str, size: int) -> bytes:
    return hashlib.shake_128(key.encode()).digest(size)


def seeded_template(variant: Variant, *aims: Aims, key: str = "") -> Template:
    """What the aims leave open follows from the key."""
    return build(FromBytes(key), variant, *aims)


def cases_per_structure(api: str) -> int:
    """Arithmetic meets four recipes in each structure. For the rest, the structure is what matters."""
    spec = get_api(api)
    if spec.executor == "matmul":  # its cases are large, and three APIs share their arithmetic
        return 2
    return 4 if spec.accuracy not in ("", "bit-copy") and spec.family not in _OF_MANY_SHAPES else 1


def default_count(api: str, target: str) -> int:
    """Of the cases that are drawn freely: enough for each row of types and each mode to meet every recipe."""
    executor, share, forms = get_api(api).executor, cases_per_structure(api), len(variants(api, target))
    # The forms of a cube call differ as much as its types do.
    needed = share * forms if executor == "cube" else max(2 * share * len(variants_by_type(api, target)), forms)
    if executor == "matmul":  # each row of types once
        needed = share * len(variants_by_type(api, target))
    is_basic_arithmetic = share > 1 and get_api(api).accuracy != "library-sequence"
    return max(_FEWEST.get(executor, _FEWEST_OF_ARITHMETIC if is_basic_arithmetic else _FEWEST_BY_DEFAULT), needed)


def seeded_cases(api: str, target: str, seed: int, indices: range, *, illegal: bool = False) -> Iterator[Case]:
    """The cases with these numbers. Types, forms, rules and recipes take turns, and are not left to chance."""
    share = 1 if illegal else cases_per_structure(api)
    groups = variants_by_type(api, target)
    key = f"{seed}/{target}/{api}/{'illegal' if illegal else 'legal'}"
    template, drawn = None, -1
    usual = max(default_count(api, target), FIRST_LATER)
    for index in indices:
        structure, member = divmod(index, share)
        if share > 1 and index >= usual and not illegal:
            structure, member = divmod(index - usual, _LATER_SHARE)
            structure += usual
        visit, row = divmod(structure, len(groups))
        if template is None or structure != drawn:
            if illegal:
                rules = breaches(api, target)
                make = partial(build_illegal, api=api, target=target, rule=rules[structure % len(rules)])
            else:
                make = partial(build, variant=groups[row][(visit + row) % len(groups[row])])
            template, drawn = make(FromBytes(f"{key}/structure/{structure}")), structure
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
