"""Generated cases, printed as C++, give through the header what they give on the model directly."""

import numpy as np
import pytest

from conformance.strategies.seeded import one_of_each_variant
from reference_model import run_case
from reference_model.native import run_kernel, running
from reference_model.record import Scalar, Tensor
from specs import get_api, get_dtype, list_apis

HEAD = '#include "kernel_operator.h"\nusing namespace AscendC;\n'


def cxx_case(case):
    """The calls of a case that lie at fixed addresses, through the generated declarations."""

    def text(api, name, value):
        if isinstance(value, Tensor):
            dtype = get_dtype(value.dtype)
            if value.base in (it.name for it in case.buffers):
                return f"Gm<{dtype.name}>(gm_{value.base} + {value.offset})"
            return (
                f"LocalTensor<{dtype.name}>(TPosition::{value.base}, {value.offset}, {dtype.elements_in(value.size)})"
            )
        if isinstance(value, Scalar):
            return f"FromBits<{value.dtype}>({value.bits}ull)"
        kind = api.parameters[name].type
        if api.parameters[name].choices:
            return value if kind == "FixpipeConfig" else f"{kind}::{value}"
        return value if isinstance(value, str) else f"{kind}({int(value)}{'ull' * (value >= 1 << 63)})"

    def assignments(api, struct, path, args):
        for field in api.structs[struct]:
            if field in api.members:
                yield from assignments(api, api.members[field], f"{path}.{field}", args)
            elif isinstance(args.get(field), tuple):
                yield from (f"{path}.{field}[{at}] = {it};" for at, it in enumerate(args[field]))
            elif field in args:
                yield f"{path}.{field} = {text(api, field, args[field])};"

    for call in case.cores[0].calls:
        api, setup, given = get_api(call.api), [], []
        if api.name == "TPipe":
            yield "TPipe pipe;"
            continue
        args = {
            name: it.default for name, it in api.parameters.items() if it.default is not None and it.compile_time
        } | call.args
        slots = {api.operands[name].type: it.dtype for name, it in args.items() if name in api.operands}
        template = [slots.get(it) or text(api, it, args[it]) for it in api.template_parameters(call.overload)]
        if "isSetFMatrix" in args and call.overload in ("v1", "v2"):
            setup, template[1:] = (
                [f"static constexpr IsResetLoad3dConfig reset{{{template[1]}, {template[2]}}};"],
                ["reset"],
            )
        for name in api.overloads[call.overload]:
            if name in api.structs:
                typed = {"AippParams": args.get("U")} | dict.fromkeys(
                    ("InitConstValueParams", "LoadData3DParamsV1", "LoadData3DParamsV2", "DataCopyPadExtParams"),
                    slots.get("T"),
                )
                setup += [
                    f"{name}{f'<{typed[name]}>' if name in typed else ''} p{name};",
                    *assignments(api, name, f"p{name}", args),
                ]
                given.append(f"p{name}")
            elif isinstance(args.get(name), tuple):
                element, numbers = api.parameters[name].type.partition("[")[0], map("{}ull".format, args[name])
                setup.append(f"{element} {name}[] = {{{', '.join(numbers)}}};")
                given.append(name)
            elif name in api.parameters and api.parameters[name].is_result:
                setup.append(f"uint64_t {name};")
                given.append(name)
            elif name not in api.template_parameters(call.overload):
                given.append(
                    text(api, name, args.get(name, api.parameters[name].default if name in api.parameters else None))
                )
        angled = f"<{', '.join(template)}>" if template else ""
        yield f"{{ {' '.join(setup)} {api.written_as or api.name}{angled}({', '.join(given)}); }}"


@pytest.mark.filterwarnings("ignore::reference_model.ascendc.KernelWarning")
@pytest.mark.parametrize("target", [pytest.param("310p", marks=pytest.mark.slow), "a2"])
def test_each_generated_overload_reaches_the_model_unchanged(tmp_path, monkeypatch, target):
    compiled, compile_kernel = {}, running.compile_kernel

    def once_for_each_core(request, *choices):
        return compiled.get(choices) or compiled.setdefault(choices, compile_kernel(request, *choices))

    monkeypatch.setattr(running, "compile_kernel", once_for_each_core)
    cases = {}
    for api in (
        it
        for it in list_apis(target)
        if it.forms and it.executor not in ("program", "cores", "shape", "function", "mean")
    ):
        for overload in set(api.overloads) - {"slice"}:
            if case := next(one_of_each_variant(api.name, target, overload=overload), None):
                cases[api.name, overload] = case
    assert len(cases) > 100
    lines = [
        HEAD,
        "template <typename T> auto Gm(GM_ADDR at) { GlobalTensor<T> t; t.SetGlobalBuffer((T*)at); return t; }",
    ]
    lines.append("template <typename T> T FromBits(uint64_t bits) { T it; memcpy(&it, &bits, sizeof it); return it; }")
    lines.append("__global__ void k(GM_ADDR all, uint64_t* starts, int which) {")
    for number, case in enumerate(cases.values()):
        names = " ".join(f"GM_ADDR gm_{it.name} = all + starts[{at}];" for at, it in enumerate(case.buffers))
        lines += [f"if (which == {number}) {{ {names}", *cxx_case(case), "}"]
    (tmp_path / "k.cpp").write_text("\n".join([*lines, "}"]))
    for number, (key, case) in enumerate(cases.items()):
        parts = [(it.data or b"\xcd" * it.size).ljust(it.size + -it.size % 512, b"\0") for it in case.buffers]
        memory, starts = np.frombuffer(bytearray(b"".join(parts)), np.uint8), np.cumsum([0, *map(len, parts)])
        run_kernel(tmp_path / "k.cpp", memory, starts, number, target=target, core=case.cores[0].kind)
        for name, wanted in run_case(case).outputs.items():
            start = starts[[it.name for it in case.buffers].index(name)]
            assert (memory[start : start + wanted.size] == wanted).all(), key
