"""The norms in kernels, where their source departs from their pages, and the tilers of both families."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from helpers import on_model

from reference_model import RuleError, tmp_space
from reference_model import ascendc as A
from specs import UsageError, list_apis
from specs.host import host_functions

X = np.random.default_rng(0).uniform(1, 5, (4, 16)).astype(np.float32)
SPACE = A.LocalTensor["uint8_t"]("VECCALC", 1 << 14, 1024)


def layer_norm(x, tiling):
    """Gives the variances."""

    def body(ub, gm):
        A.LayerNorm(ub[1024], ub[8 * 16], ub[64], ub, ub, ub[16], SPACE, 1e-5, tiling)

    return on_model(body, np.concatenate([x.ravel(), np.zeros(8, np.float32)]))[64:68]


def test_layer_norm_counts_its_padding_in_the_variance():
    np.testing.assert_allclose(
        layer_norm(X, tmp_space.GetLayerNormNDTilingInfo((1, 4, 16, 16), 256, 4, False)), X.var(1), 1e-6
    )
    with pytest.warns(A.KernelWarning, match="padding-in-sums"):
        found = layer_norm(X * (np.arange(16) < 12), tmp_space.GetLayerNormNDTilingInfo((1, 4, 16, 12), 256, 4, False))
    np.testing.assert_allclose(found, X[:, :12].var(1) + X[:, :12].mean(1) ** 2 * 4 / 12, 1e-6)


@pytest.mark.parametrize(("rule", "space"), [("norm-tiling", 100), ("tiling-space", 4096)])
def test_a_tiling_for_another_space(rule, space):
    with pytest.raises(RuleError) as error:
        layer_norm(X, tmp_space.GetLayerNormNDTilingInfo((1, 8, 16, 16), space, 4, False))
    assert error.value.rule == rule


def test_a_tail_changes_the_tiling_for_the_next_call(ascheck):
    tiling = tmp_space.GetLayerNormNDTilingInfo((1, 4, 16, 16), 3 * 192, 4, False)
    np.testing.assert_allclose(layer_norm(X, tiling), X.var(1), 1e-6)
    with pytest.raises(RuleError, match="bshCurLength is 16; allowed: 48; a call with a tail changes it"):
        layer_norm(X, tiling)
    Path("t.cpp").write_text("""#include "kernel_operator.h"
#include "tiling/tiling_api.h"
using namespace AscendC;
__global__ __aicore__ void twice() {
    TPipe pipe; TBuf<TPosition::VECCALC> buffer; LayerNormTiling tiling;
    GetLayerNormNDTilingInfo(ge::Shape({1, 4, 16, 16}), 3 * 192, 4, false, tiling);
    pipe.InitBuffer(buffer, 1024);
    auto x = buffer.Get<float>();
    LayerNorm(x, x[64], x[72], x, x[80], x[96], 1e-5f, tiling);
    LayerNorm(x, x[64], x[72], x, x[80], x[96], 1e-5f, tiling);
}""")
    assert "t.cpp:10: error: [norm-tiling] bshCurLength is 16" in ascheck("run", "t.cpp").err


def test_rms_norm_takes_as_many_rows_as_fit():
    for space, length, size in product(range(1100, 9000, 97), (16, 48), (2, 4)):
        fitting = max(it for it in range(200) if 4 * (it * length * 4 // size + it + -it % 8) <= space)
        assert tmp_space.GetRmsNormTilingInfo((2, 100, length), (2, 100, length), space, size).mainBsLength == fitting
    with pytest.raises(UsageError, match="gives false"):
        tmp_space.GetRmsNormTilingInfo((2, 100, 16), (2, 100, 16), 64, 4)


def _tilers():
    """Each is a C++ statement that prints a tiling, and what Python gives."""
    for api, (size, space) in product(list_apis("a2"), ((2, 30000), (4, 9000))):
        for function in (it for it in host_functions(api) if api.tilings and api.family in ("softmaxes", "norms")):
            made = next((it for it in function.parameters if it.is_result and it.struct in api.tilings), None)
            if made is None:
                continue
            shape = {"softmaxes": (48, 64)}.get(api.family) or (3, 8, 64, 64)[: 3 if function.type == "bool" else 4]
            given = {"space": space, "groupNum": 2, "typeSize": size, "sumTypeSize": size}
            values = {
                it.name: shape if "Shape" in it.type else given.get(it.name, size == 2)
                for it in function.parameters
                if not it.is_result
            }
            try:
                wanted = getattr(tmp_space, function.name)(**values)
            except UsageError:  # too little space, or a type that this API lacks
                continue
            texts = (
                str(values.get(it.name, "t")).lower().replace("(", "ge::Shape({").replace(")", "})")
                for it in function.parameters
            )
            prints = "".join(f'fprintf(file, "%.9g ", double(t.get_{it}()));' for it in wanted.__slots__)
            yield f"{{ optiling::{made.struct} t; {function.name}({', '.join(texts)}); {prints} }}", wanted


def test_the_tilers_give_in_cpp_what_they_give_in_python(ascheck):
    statements, wanted = map(list, zip(*_tilers(), strict=True))
    assert len({type(it).__name__ for it in wanted}) == 10
    for rows, size, space, in_blocks in product((5, 48), (2, 4), (1000, 15000), (0, 1)):  # the kernel's own
        tiling = tmp_space.SoftMaxFlashV2TilingFunc((rows, 128), size, 4, space, True, bool(in_blocks))
        call = (
            f"AscendC::SoftMaxFlashV2TilingFunc(SoftMaxShapeInfo{{{rows}, 128}}, {size}, 4, {space}, true, {in_blocks})"
        )
        prints = "".join(f'fprintf(file, "%u ", t.{it});' for it in tiling.__slots__)
        statements.append(f"{{ constexpr SoftMaxTiling t = {call}; {prints} }}")
        wanted.append(tiling)
    head = '#include "tiling/tiling_api.h"\n#include "kernel_operator.h"\nusing namespace AscendC;\n'
    body = "".join(f'{it} fprintf(file, "\\n");\n' for it in statements)
    Path("t.cpp").write_text(f'{head}int main() {{ FILE* file = fopen("t.txt", "w");\n{body} fclose(file); }}')
    result = ascheck("run", "t.cpp")
    assert result.status == 0, result.err
    for statement, line, tiling in zip(statements, Path("t.txt").read_text().splitlines(), wanted, strict=True):
        fields = np.float32([getattr(tiling, it) for it in tiling.__slots__])
        assert np.array_equal(np.float32(line.split()), fields), statement
