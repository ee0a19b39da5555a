"""Generated cases, printed as C++, give through the header what they give on the model directly."""

from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest

import golden.export
from conformance.strategies.seeded import one_of_each_variant
from golden.export.printing import print_core
from reference_model import run_case
from reference_model.native import run_kernel, running
from specs import get_target, list_apis

STAGING = Path(golden.export.__file__).with_name("files") / "staging.h"


@pytest.mark.filterwarnings("ignore::reference_model.ascendc.KernelWarning")
@pytest.mark.slow
@pytest.mark.parametrize("target", ["310p", "a2"])
def test_each_generated_overload_reaches_the_model_unchanged(tmp_path, monkeypatch, target):
    compiled, compile_kernel = {}, running.compile_kernel

    def once_for_each_core(request, *choices):
        return compiled.get(choices) or compiled.setdefault(choices, compile_kernel(request, *choices))

    monkeypatch.setattr(running, "compile_kernel", once_for_each_core)
    cases = {}
    for api in (it for it in list_apis(target) if it.forms and not it.member_of):
        for overload in api.overloads:
            case = next(one_of_each_variant(api.name, target, overload=overload), None)
            if case and len(case.cores) == 1:
                cases[api.name, overload] = case
    assert len(cases) > 100
    lines = ["#define ASCHECK_CUBE 0", f"#define ASCHECK_ARCH {get_target(target).npu_arch}"]
    lines += [f'#include "{STAGING}"', "__global__ void k(GM_ADDR data, Numbers n, int which) {"]
    launches = []
    for number, case in enumerate(cases.values()):
        parts = [(it.data or b"\xcd" * it.size).ljust(it.size + -it.size % 512, b"\0") for it in case.buffers]
        starts = dict(zip((it.name for it in case.buffers), accumulate(map(len, parts), initial=0), strict=False))
        text, numbers = print_core(case.cores[0], starts)
        lines.append(f"if (which == {number}) {{\n{text}\n}}")
        launches.append((np.frombuffer(bytearray(b"".join(parts)), np.uint8), np.uint64([*numbers, 0]), starts))
    (tmp_path / "k.cpp").write_text("\n".join([*lines, "}"]))
    for number, ((key, case), (memory, numbers, starts)) in enumerate(zip(cases.items(), launches, strict=True)):
        run_kernel(tmp_path / "k.cpp", memory, numbers, number, target=target, core=case.cores[0].kind)
        for name, wanted in run_case(case).outputs.items():
            assert (memory[starts[name] : starts[name] + wanted.size] == wanted).all(), key
