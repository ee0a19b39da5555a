"""The model's arithmetic agrees with MPFR."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pytest

from conformance.judges import against_mpfr
from conformance.oracles.machine import FUNCTIONS
from conformance.strategies.recipes import RECIPES, Operands, draw_bits, random_words
from conformance.strategies.variants import Variant, variants_by_type
from conformance.suite.conftest import chosen_targets, marks_for
from reference_model.evaluation import array_operands, scalar_type
from specs import get_api, list_apis

pytestmark = [pytest.mark.usefixtures("model_only"), pytest.mark.sweep]

_LANES_PER_RECIPE = 600
_SCALARS_PER_RECIPE = 12


def _arithmetic(target: str) -> Iterator[Variant]:
    for api in list_apis(target):
        if api.name in FUNCTIONS:
            for variant, *_ in variants_by_type(api.name, target):
                if variant.signature and not variant.signature.runs_as:
                    yield variant
                    if "roundEn" in api.parameters:
                        yield Variant(api, variant.target, variant.signature, "roundEn", variant.form_name)


def _is_small(variant: Variant) -> bool:
    alone = len(array_operands(variant.api)) == 1 and "scalarValue" not in variant.api.parameters
    return alone and variant.source.bits <= 16


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    exhaustive = metafunc.function is test_every_input
    chosen = []
    for target in chosen_targets(metafunc.config):
        for variant in _arithmetic(target):
            result = variant.dtype("dst")
            switches = target in get_api("SetSaturationFlag").targets
            matters = (
                result.bits == 16 and variant.api.accuracy not in ("arc-series", "sine-series")
                if result.is_float
                else len(variant.api.slots) == 1
            )
            if _is_small(variant) == exhaustive:
                marks = marks_for(target) + [pytest.mark.slow] * (exhaustive and variant.api.executor != "vector")
                name = f"{target}-{variant.api.name}-{variant.signature}-{variant.mode}".replace(" -> ", "-to-")
                chosen.append(pytest.param(variant, False, id=name.rstrip("-"), marks=marks))
                if switches and matters:
                    chosen.append(pytest.param(variant, True, id=f"{name}-saturate", marks=marks))
    metafunc.parametrize(("variant", "saturate"), chosen)


def test_every_input(variant: Variant, saturate: bool) -> None:
    assert not against_mpfr(variant, [np.arange(1 << variant.source.bits)], saturate=saturate)


def test_samples_of_each_recipe(variant: Variant, saturate: bool) -> None:
    assert variant.signature is not None
    source, result, scalar = (
        variant.source,
        variant.dtype("dst"),
        scalar_type(variant.api, variant.signature),
    )
    names = array_operands(variant.api)
    for seed, name in enumerate(RECIPES):
        recipe = partial(draw_bits, name)
        scalars = [0]
        if any(rule.max == "T.bits" for rule in variant.api.rules):
            scalars = list(range(source.bits + 1))
        elif scalar:
            scalars = recipe(random_words(seed, _SCALARS_PER_RECIPE, 1), Operands(scalar, scalar))[:, 0].tolist()
        for number, bits in enumerate(scalars):
            words = random_words(seed << 8 | number, _LANES_PER_RECIPE // len(scalars), len(names))
            columns = list(
                recipe(
                    words,
                    Operands(
                        source, result, bits % 2**64 if scalar == source else None, variant.api.accuracy == "arc-series"
                    ),
                ).T
            )
            if "dst" in names and source != result:
                columns[-1] = recipe(words[:, -1:], Operands(result, result))[:, 0]
            assert not against_mpfr(variant, columns, bits, saturate=saturate), f"{name} data, scalar bits {bits:#x}"
