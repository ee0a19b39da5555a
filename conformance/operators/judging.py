"""Runs one case, and says what is wrong with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from conformance.operators.references import Function, Named, call, widened
from conformance.operators.space import Space, Trial
from conformance.operators.tolerances import SAMPLE, Tolerance, sensitivity
from golden.comparison import close_to
from golden.describe import table, value_text
from golden.explanation import explanation
from golden.store.encoding import Packed, pack
from reference_model.errors import Finding, RuleError
from reference_model.native.coverage import Lines
from reference_model.native.host.definition import stored_as
from reference_model.native.host.kernel import Hang, Kernel, Launched
from reference_model.native.host.program import Answer, Host, Shape
from reference_model.native.host.project import Project
from reference_model.numerics.formats import POISON, Array, Mask
from specs import UsageError

_ELEMENTS_SHOWN = 5
_MOST_SAMPLES = 32


@dataclass(frozen=True)
class Setup:
    """All that a worker needs to open the operator. `run` tells one opening from the next, as files may change."""

    project: Project = field(compare=False)
    name: str | None = field(compare=False)
    allow: tuple[str, ...] = field(compare=False)
    run: str


@lru_cache(maxsize=16)
def opened(setup: Setup) -> tuple[Host, Kernel]:
    host = Host(setup.project, setup.name)
    return host, Kernel(setup.project, host.definition, host.built.files, setup.allow)


@dataclass(frozen=True)
class Fault:
    """Cases with one `kind` of fault count as one failure."""

    kind: str
    text: str
    is_hang: bool = False


@dataclass
class Verdict:
    """`judged` counts the output elements that the reference gives a finite value."""

    trial: Trial
    fault: Fault | None = None
    judged: int = 0
    calls: int | None = None  # of a kernel that ran to its end
    lines: Lines = field(default_factory=Lines)
    warnings: Sequence[Finding] = ()
    golden: Packed | str = ""  # or why the case is none
    tiling: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Judge:
    setup: Setup
    space: Space
    reference: Function | Named
    tolerance: Tolerance

    def __call__(self, trial: Trial, answer: Answer, *, save_as: str = "", in_detail: bool = False) -> Verdict:
        if answer.crash:
            return Verdict(trial, Fault(answer.crash, answer.crash, answer.hung))
        inputs, kernel = self.space.inputs(trial), opened(self.setup)[1]
        expected = self._expected(trial, inputs, answer.shapes)
        try:
            launched = kernel.launch(trial.row, inputs, answer, record=bool(save_as), trace=in_detail)
        except UsageError as error:
            raise UsageError(f"{error}\n(in the case {self.space.described(trial)})") from None
        verdict = Verdict(trial, lines=launched.lines, warnings=launched.warnings)
        if in_detail:
            verdict.tiling = kernel.tiling_fields(trial.row, answer, launched.tiling_site)
        if isinstance(fault := launched.fault, RuleError):
            verdict.fault = Fault(f"{fault.rule} at {fault.finding.origin.where}", str(fault))
        elif fault:
            verdict.fault = Fault(
                str(fault).translate(dict.fromkeys(b"-0123456789")), str(fault), isinstance(fault, Hang)
            )
        else:
            verdict.fault = next(self._faults(trial, answer, inputs, expected, launched), None)
            verdict.judged = sum(int(np.ma.filled(np.isfinite(it.astype(np.float64)), False).sum()) for it in expected)
            verdict.calls = launched.calls
        verdict.golden = _golden(launched, save_as) if save_as else ""
        return verdict

    def _call(self, trial: Trial, wide: Sequence[Array | None]) -> list[Array]:
        names = [it.name for it in self.space.definition.outputs]
        return call("the reference", self.reference, wide, trial.attributes, names)

    def _expected(self, trial: Trial, inputs: Sequence[Array | None], shapes: Sequence[Shape]) -> list[Array]:
        arrays = self._call(trial, widened(inputs))
        for output, array, shape in zip(self.space.definition.outputs, arrays, shapes, strict=True):
            if array.shape != shape and not array.size == np.prod(shape) == 1:
                source = "the signature gives" if self.space.signature.outputs else "the operator infers"
                raise UsageError(
                    f"the reference returns the shape {array.shape} for {output.name}, and {source} {shape} "
                    f"(in the case {self.space.described(trial)})"
                )
        return [it.reshape(shape) for it, shape in zip(arrays, shapes, strict=True)]

    def _faults(
        self, trial: Trial, answer: Answer, inputs: Sequence[Array | None], expected: list[Array], launched: Launched
    ) -> Iterator[Fault]:
        """The kernel's come first, so that a wrong InferShape hides none."""
        outputs, types = self.space.definition.outputs, trial.row.types[len(inputs) :]
        for at, output in enumerate(outputs):
            wanted, counts = np.asarray(expected[at]), ~np.ma.getmaskarray(expected[at])
            close, limits = self._close(trial, at, inputs, expected[at], launched.outputs[at])
            lost = unwritten(launched.outputs[at], launched.stored[at], close) & counts
            if (wrong := ~close & counts | lost).any():
                lines = _mismatch(output.name, types[at], wanted, launched, at, wrong, lost, limits)
                yield Fault(f"wrong {output.name}", "\n".join(lines))
        for name, index in launched.changed_inputs.items():
            yield Fault(f"changed {name}", f"the kernel changes its input {name}, first at element {index}")
        for function, inferred, right in (
            ("InferShape", answer.inferred_shapes, answer.shapes),
            ("InferDataType", answer.inferred_types, types),
        ):
            for output, theirs, ours in zip(outputs, inferred or right, right, strict=True):
                if theirs != ours and {theirs, ours} != {(), (1,)}:
                    yield Fault(function, f"{function} gives {theirs} for {output.name}, which is {ours}")

    def _close(
        self, trial: Trial, at: int, inputs: Sequence[Array | None], expected: Array, actual: Array
    ) -> tuple[Mask, tuple[float, float]]:
        name = trial.row.types[len(inputs) + at]
        dtype, (rtol, atol) = stored_as(name), self.tolerance.of(name, lambda: self._sample(trial, at, expected))
        close = close_to(np.asarray(expected), actual, dtype, rtol, atol) | np.ma.getmaskarray(expected)
        if dtype.is_float and self.tolerance == Tolerance() and not close.all():
            try:
                slack = sensitivity(lambda it: np.asarray(self._call(trial, it)[at]), widened(inputs), trial.row.types)
            except UsageError:  # the reference may insist on the range of its inputs
                return close, (rtol, atol)
            close = close_to(np.asarray(expected), actual, dtype, rtol, atol + slack.reshape(expected.shape))
        return close, (rtol, atol)

    def _sample(self, trial: Trial, at: int, expected: Array) -> Array:
        """Results for this shape on random data, so that neither a small output nor shrunk data moves the tolerance."""
        found = [expected.ravel()] * (trial.recipe == "random")
        while sum(it.size for it in found) < SAMPLE and len(found) < _MOST_SAMPLES:
            other = replace(trial, recipe="random", seed=trial.seed + len(found))
            found.append(self._call(other, widened(self.space.inputs(other)))[at].ravel())
        return np.concatenate([np.asarray(it)[~np.ma.getmaskarray(it)] for it in found])


def unwritten(actual: Array, stored: Mask, close: Mask) -> Mask:
    """A store through a raw pointer shows only in the bytes, so among such stores a right value counts as written."""
    untouched = (actual.reshape(-1).view(np.uint8).reshape(*actual.shape, actual.itemsize) == POISON).all(axis=-1)
    has_raw_stores = (~stored & ~untouched).any()
    return np.asarray(~stored & untouched & ~(close & has_raw_stores))


def _mismatch(
    name: str, type_name: str, expected: Array, launched: Launched, at: int, wrong: Mask, lost: Mask,
    limits: tuple[float, float],
) -> Iterator[str]:  # fmt: skip
    dtype, places, actual = stored_as(type_name), np.flatnonzero(wrong), launched.outputs[at]

    def index(flat: int) -> str:
        return f"{name}[{', '.join(map(str, np.unravel_index(flat, wrong.shape)))}]"

    remark = f"; nothing wrote {count} of them" if (count := int(lost.sum())) else ""
    yield (
        f"{places.size} of {wrong.size} elements of {name} are wrong, from {index(places[0])} to {index(places[-1])}"
        f"{remark} (rtol {limits[0]:.2g}, atol {limits[1]:.2g})"
    )
    if (trace := launched.trace) is None:
        return
    memory, rows = trace.buffer(name), [("element", "observed", "expected", "last written by")]
    for flat in places[:_ELEMENTS_SHOWN].tolist():
        step = memory and trace.last_write(memory, flat * actual.itemsize)
        writer = f"{step.origin}, core {step.core}" if step else "no Ascend C call"
        observed = "never written" if lost.flat[flat] else value_text(actual, flat, dtype)
        wanted = expected.reshape(-1)[flat : flat + 1].astype(np.float64 if dtype.is_float else expected.dtype).item()
        rows.append((index(flat), observed, f"{wanted:.9g}" if isinstance(wanted, float) else str(int(wanted)), writer))
    yield from (f"  {it}" for it in table(rows))
    if memory and (first := trace.follow(memory, int(places[0]), dtype)).step:
        yield f"how {index(places[0])} was made:"
        yield from explanation(first, 1)


def _golden(launched: Launched, name: str) -> Packed | str:
    from conformance.generation import golden_of  # it brings every strategy with it

    if launched.run is None:
        return "its kernel did not run to the end"
    try:
        return pack(golden_of(launched.run, name))
    except RuleError as error:
        return f"it breaks {error.rule}"
    except UsageError as error:
        return str(error)
