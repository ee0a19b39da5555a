"""`ascheck run --explain`."""

import re
from collections.abc import Sequence

from conformance.cli.kernel_arguments import Argument
from golden.explanation import explanation
from golden.files import user_path
from reference_model.native.running import NativeRun
from specs import UsageError


def parse_element(text: str, arguments: Sequence[Argument]) -> tuple[str, int]:
    """The buffer's name and the index. An output goes by its file, that file's stem, or its name in messages."""
    output, _, index = text.rpartition(":")
    files = {it.value.name: it.output for it in arguments if it.output}
    if not output or not re.fullmatch(r"[0-9]{1,12}", index):
        raise UsageError(f"--explain is '{text}'; allowed: OUTPUT:INDEX, such as z.bin:17")
    for name, file in files.items():
        if output in (name, file.name, file.stem) or user_path(output) == file:
            return name, int(index)
    raise UsageError(f"--explain names {output}; the outputs are {', '.join(map(str, files.values())) or 'none'}")


def explained(run: NativeRun, name: str, index: int) -> str:
    assert run.trace is not None
    if not (memory := run.trace.buffer(name)) or not (dtype := run.trace.type_of(memory)):
        return f"{name}[{index}]: no Ascend C call wrote to {name}"
    if index >= (count := dtype.elements_in(memory.size)):
        raise UsageError(f"--explain names element {index}, and {name} has {count} elements of {dtype.name}")
    return "\n".join(explanation(run.trace.follow(memory, index, dtype)))
