"""The compiled host code. Each question goes to a new process, so a crash or a hang costs one case."""

import json
import os
import re
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np

from reference_model.native.coverage import Lines, counting_into, lines_counted
from reference_model.native.host.building import build_host
from reference_model.native.host.definition import ELEMENTS, TYPES, Attribute, Described, Row, definition_of
from reference_model.native.host.project import Project
from reference_model.native.lines import line_of
from reference_model.numerics.formats import Array
from specs import UsageError, get_target
from specs.errors import unknown_name

Shape = tuple[int, ...]

WALL_FACTOR = 60  # code that waits takes no processor time, so it is stopped after this many time limits
_LOG_BYTES = 400


@dataclass(frozen=True)
class Question:
    """None is an absent input, or outputs that InferShape decides. `values` has the inputs that the host reads."""

    row: Row
    inputs: Sequence[Shape | None]
    outputs: Sequence[Shape] | None
    attributes: Mapping[str, Any]
    values: Mapping[str, Array]


@dataclass(frozen=True)
class Answer:
    """What the host decided. With a `refusal` or a `crash`, it is only what came before."""

    shapes: list[Shape]
    inferred_shapes: list[Shape] | None
    inferred_types: tuple[str, ...] | None
    key: int
    blocks: int
    workspace: int
    data: bytes
    lines: Lines
    refusal: str
    crash: str
    hung: bool


class Host:
    def __init__(self, project: Project, name: str | None = None) -> None:
        self.project, self.built = project, build_host(project)
        with TemporaryDirectory() as folder:
            answers, status, _ = self._run(Path(folder), "")
        if status:
            raise UsageError(f"the host code {_ending(status, project)} while it defined its operators")
        defined = {it["name"]: it for it in answers}
        if name is None and len(defined) != 1:
            several = f"defines {', '.join(defined)}; choose one with --op"
            raise UsageError(f"{project.folder / 'op_host'} {several if defined else 'has no OpDef with OP_ADD'}")
        if name is not None and name not in defined:
            raise unknown_name("operator", name, defined)
        described = msgspec.convert(defined[name or next(iter(defined))], Described)
        self.definition = definition_of(described, get_target(project.target))

    def ask(self, question: Question) -> Answer:
        with TemporaryDirectory() as folder:
            answers, status, log = self._run(Path(folder), " ".join(map(str, self._words(question))))
            lines = lines_counted(Path(folder), self.built.notes)
        said = {name: value for it in answers for name, value in it.items()}
        stage, refusal, crash = said.get("stage", "the host code"), "", ""
        if "refused" in said:
            refusal = f"{stage} refuses it{f': {log}' if log else ''}"
        elif status or "finished" not in said:
            crash = f"{self._place(said.get('frames', []))}{stage} {_ending(status, self.project)}"
        shapes, types = said.get("inferred_shapes"), tuple(TYPES.get(it, it) for it in said.get("inferred_types", ()))
        inferred = question.row.types[: len(question.inputs)] + types
        if inferred != question.row.types and any(it.types == inferred for it in self.definition.rows):
            refusal, crash = f"InferDataType chooses {', '.join(types)} for these inputs and attributes", ""
        return Answer(
            list(map(tuple, said.get("shapes", [question.inputs[0] or ()]))),
            shapes and list(map(tuple, shapes)),
            types or None, said.get("key", 0), said.get("blocks", 0),
            said.get("workspace", 0), bytes(said.get("data", ())), lines, refusal, crash, status == -signal.SIGVTALRM,
        )  # fmt: skip

    def _run(self, folder: Path, request: str) -> tuple[list[dict[str, Any]], int, str]:
        """The answers, the exit status, and the first line that the host printed of an error, or else its last."""
        answers, seconds = folder / "answers", self.project.seconds
        answers.touch()
        with (folder / "log").open("w+b") as log:
            try:
                status = subprocess.run(
                    [self.built.program, answers, str(seconds)], input=request.encode(), stdout=log, stderr=log,
                    cwd=folder, env=os.environ | counting_into(folder), timeout=seconds * WALL_FACTOR, check=False,
                ).returncode  # fmt: skip
            except subprocess.TimeoutExpired:
                status = -signal.SIGVTALRM
            log.seek(max(log.seek(0, os.SEEK_END) - 16 * _LOG_BYTES, 0))
            printed = log.read().decode(errors="replace").strip().splitlines() or [""]
        cause = next((it for it in printed if re.match(r"/.*:\d+: ", it)), printed[-1])
        return (
            [json.loads(it) for it in answers.read_bytes().decode(errors="replace").split("\n") if it],
            status,
            cause[:_LOG_BYTES],
        )

    def _words(self, question: Question) -> Iterator[object]:
        """In the order in which `main.cpp` reads them."""
        definition, row = self.definition, question.row
        yield from (definition.name, len(definition.inputs))
        for at, (it, shape) in enumerate(zip(definition.inputs, question.inputs, strict=True)):
            if shape is None:
                yield "absent"
                continue
            yield from (row.host_type(at), row.formats[at], len(shape), *shape)
            yield from _bytes(question.values[it.name].tobytes() if it.is_read else b"")
        unshaped: list[Shape | None] = [None] * len(definition.outputs)
        outputs = (question.outputs or unshaped) if definition.has_outputs else []
        yield len(outputs)
        for at, shape in enumerate(outputs, len(definition.inputs)):
            yield from (row.host_type(at), row.formats[at], *((-1,) if shape is None else (len(shape), *shape)), 0)
        yield len(definition.attributes)
        for attribute in definition.attributes:
            yield attribute.depth
            yield from _attribute(attribute, question.attributes[attribute.name], attribute.depth)

    def _place(self, frames: Sequence[int]) -> str:
        """The innermost line of the user's own code."""
        place = line_of(tuple((os.fsencode(self.built.program), it) for it in frames), "")
        return place and f"{os.path.normpath(place)}: "


def _bytes(data: bytes) -> tuple[int, ...]:
    return len(data), *data


def _attribute(attribute: Attribute, value: Any, depth: int) -> Iterator[int]:
    if depth:
        yield len(value)
    if depth > 1:
        yield from (word for row in value for word in _attribute(attribute, row, 1))
    elif attribute.element == "String":
        yield from _bytes(value.encode() + b"\0")
    else:
        yield from _bytes(np.array(value, ELEMENTS[attribute.element]).tobytes())


def _ending(status: int, project: Project) -> str:
    if status == -signal.SIGVTALRM:
        return f"hangs: it was stopped after {project.seconds:g} s"
    if status == -signal.SIGFPE:
        return "crashed: it divides by zero"
    return f"crashed ({signal.strsignal(-status)})" if status < 0 else f"left its process with status {status}"
