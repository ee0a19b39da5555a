"""What the functions of the high-level library share: their headers, and their host functions."""

import re
from itertools import product

import pytest

from reference_model import tmp_space
from reference_model.native.library import declarations_for
from specs import UsageError, list_apis
from specs.host import host_functions

_ARGUMENTS = {
    "bool": {"false": False, "true": True},
    "uint32_t": {"2": 2, "4": 4},
    "const ge::Shape&": {"ge::Shape({1, 16})": (1, 16), "ge::Shape({40, 96})": (40, 96)},
    "ge::DataType": {"ge::DT_FLOAT16": "half", "ge::DT_BF16": "bfloat16_t"},
    "const platform_ascendc::PlatformAscendC&": {"platform_ascendc::PlatformAscendC(nullptr)": None},
}


def _calls():
    """Each is a C++ statement that prints a host function's results, and what Python gives."""
    functions = {it.name: it for api in list_apis("a2") for it in reversed(host_functions(api))}
    for function in (it for it in functions.values() if it.name in tmp_space.__all__):
        inputs = [it for it in function.parameters if not it.is_result]
        for texts in product(*(_ARGUMENTS.get(it.type, ()) for it in inputs)):
            given = {it.name: _ARGUMENTS[it.type][text] for it, text in zip(inputs, texts, strict=True)}
            try:
                wanted = getattr(tmp_space, function.name)(**{name: it for name, it in given.items() if it is not None})
            except UsageError:  # a type or a shape that this API lacks
                continue
            results, rest = iter("ab"), iter(texts)
            arguments = (next(results if it.is_result else rest) for it in function.parameters)
            call = f"{function.name}({', '.join(arguments)})"
            if isinstance(wanted, int):
                call, wanted = f"a = b = {call}", (wanted, wanted)
            yield f'{call}; fprintf(file, "%u %u\\n", a, b);', wanted


def test_the_host_functions_give_in_cpp_what_they_give_in_python(ascheck, tmp_path):
    statements, wanted = zip(*_calls(), strict=True)
    headers = ["kernel_operator.h", "lib/math/sin.h", "adv_api/math/sin_tiling.h", "tiling/tiling_api.h"]
    lines = [*(f'#include "{it}"' for it in headers), "using namespace AscendC;", "int main() { uint32_t a, b;"]
    lines.append('FILE* file = fopen("sizes.txt", "w");')
    (tmp_path / "sizes.cpp").write_text("\n".join([*lines, *statements, "fclose(file); }"]))
    result = ascheck("run", "sizes.cpp")
    assert result.status == 0, result.err
    printed = (tmp_path / "sizes.txt").read_text()
    for statement, line, numbers in zip(statements, printed.splitlines(), wanted, strict=True):
        assert tuple(map(int, line.split())) == numbers, statement


@pytest.mark.parametrize(("code", "declared"), [("Add(z, x, y, 8); Sine", set()), ("AscendC::Sin<half>(", {"Sin"})])
def test_a_kernel_gets_only_the_functions_that_it_names(code, declared):
    assert set(re.findall(r"void (\w+)\(", declarations_for(code))) == declared
