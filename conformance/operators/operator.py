"""`Operator`: a user's operator as a Python function, as a Hypothesis strategy, and as a check."""

import uuid
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from hypothesis import strategies as st

from conformance.operators.campaign import DEFAULT_CASES, Campaign
from conformance.operators.drawing import Drawer, one_of
from conformance.operators.judging import Judge, Setup, opened, unwritten
from conformance.operators.references import Function
from conformance.operators.reports import as_text
from conformance.operators.space import RECIPES, Space, Trial, numpy_type, space_of
from conformance.operators.tolerances import Tolerance
from conformance.workers import Workers
from reference_model.ascendc import KernelWarning
from reference_model.native import KernelFailure
from reference_model.native.host.definition import Row
from reference_model.native.host.program import Answer, Question, Shape
from reference_model.native.host.project import DEFAULT_SECONDS, Project
from reference_model.numerics.formats import Array
from specs import UsageError, get_target
from specs.catalog import DEFAULT_TARGET
from specs.errors import unknown_name

AnyPath = str | PathLike[str]

_ELEMENTS_FOR_A_PROPERTY = 1 << 14  # Hypothesis cannot learn what a kernel costs, so its cases stay small


class Operator:
    """An operator's folder, with `op_host/` and `op_kernel/`. Nothing is compiled until it is used.

    Its code is native, and runs with the rights of the user. `name` chooses among several operators in one folder.
    """

    def __init__(
        self, folder: AnyPath, *, target: str = DEFAULT_TARGET, defines: Mapping[str, object] | None = None,
        include_dirs: Iterable[AnyPath] = (), allow: Sequence[str] = (), name: str | None = None,
        timeout: float = DEFAULT_SECONDS,
    ) -> None:  # fmt: skip
        includes = tuple(Path(it).resolve() for it in include_dirs)
        project = Project(Path(folder).resolve(), get_target(target).name, dict(defines or {}), includes, timeout)
        self._setup = Setup(project, name, (allow,) if isinstance(allow, str) else tuple(allow), uuid.uuid4().hex)

    def __repr__(self) -> str:
        return f"Operator({str(self._setup.project.folder)!r})"

    def __call__(
        self, *inputs: Array | None, output_shapes: Sequence[Shape] | None = None, **attributes: Any
    ) -> Array | tuple[Array, ...]:
        """Runs the host's tiling, then the kernel. `output_shapes` takes the place of the operator's InferShape.

        Raises RuleError for a broken rule, KernelFailure for a crash or an unwritten element, and ValueError for
        inputs that the operator refuses.
        """
        __tracebackhide__ = True
        host, kernel = opened(self._setup)
        arrays = self._arrays(inputs)
        row, answer = self._tiled(arrays, output_shapes, attributes)
        launched = kernel.launch(row, arrays, answer)
        for finding in launched.warnings:
            warnings.warn(str(finding), KernelWarning, stacklevel=2)
        if launched.fault:
            raise launched.fault
        for name, index in launched.changed_inputs.items():
            raise KernelFailure(f"the kernel changes its input {name}, first at element {index}")
        for tensor, output, stored in zip(host.definition.outputs, launched.outputs, launched.stored, strict=True):
            # One byte in 256 that is stored through a raw pointer looks as if it never was.
            if (lost := np.argwhere(unwritten(output, stored, np.full(output.shape, output.itemsize == 1)))).shape[0]:
                raise KernelFailure(f"nothing wrote {len(lost)} elements of {tensor.name}, from {lost[0].tolist()}")
        outputs = [
            it.view(numpy_type(name)) for it, name in zip(launched.outputs, row.types[len(arrays) :], strict=True)
        ]
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def check(
        self, reference: Function, shapes: str | None = None, *, dims: Mapping[str, Any] | None = None,
        dtypes: Iterable[Any] = (), attrs: Mapping[str, Any] | None = None, ranges: Mapping[str, Any] | None = None,
        rtol: float | None = None, atol: float | None = None, cases: int = DEFAULT_CASES, seed: int = 0,
        data: str | None = None, prepare: Function | None = None,
    ) -> None:  # fmt: skip
        """Compares the operator with the reference, and raises AssertionError with the smallest case that fails."""
        __tracebackhide__ = True
        if not callable(reference):
            raise UsageError(f"the reference is {reference!r:.80}; allowed: a function")
        space = self._space(shapes, dims, dtypes, attrs, ranges, prepare)
        outcome = Campaign(Judge(self._setup, space, reference, Tolerance(rtol, atol)), cases, seed, data).run(
            Workers()
        )

        def repeat(trial: Trial) -> str:
            options: dict[str, object] = {"dtypes": space.types_of(trial), "attrs": trial.plain_attributes or None}
            options |= {"ranges": ranges, "rtol": rtol, "atol": atol}
            options |= {"data": trial.recipe, "seed": trial.seed, "cases": 1}
            listed = ", ".join(f"{name}={it!r}" for name, it in options.items() if it is not None)
            listed += ", prepare=prepare" * bool(prepare)
            return f"operator.check(reference, {space.signature_of(trial)!r}, {listed})"

        if not outcome.passed:
            raise AssertionError(as_text(outcome, repeat))
        for finding in outcome.warnings.values():
            warnings.warn(str(finding), KernelWarning, stacklevel=2)

    def inputs(
        self, shapes: str | None = None, *, dims: Mapping[str, Any] | None = None, dtypes: Iterable[Any] = (),
        attrs: Mapping[str, Any] | None = None, ranges: Mapping[str, Any] | None = None,
        prepare: Function | None = None,
    ) -> st.SearchStrategy[tuple[Array | None, ...]]:  # fmt: skip
        """Tuples of input arrays, in shapes that the host code accepts with these attributes."""
        host = opened(self._setup)[0]
        # An attribute with no value bears on no input's data, but the host cannot be asked without it.
        needed = (it for it in host.definition.attributes if it.default is None)
        unset: dict[str, Any] = {it.name: [] if it.depth else "" if it.element == "String" else 1 for it in needed}
        space = self._space(shapes, dims, dtypes, {**unset, **(attrs or {})}, ranges, prepare)
        drawer = Drawer(space, get_target(host.project.target))
        most = max([_ELEMENTS_FOR_A_PROPERTY, *(space.elements(it) for it in space.ends())])
        asks_host = unset.keys() <= (attrs or {}).keys()

        @st.composite
        def trials(draw: st.DrawFn) -> Trial:
            def pick(low: int, high: int) -> int:
                return draw(st.integers(low, high))

            trial = drawer.trial(pick, one_of(pick, space.rows), lambda it: space.elements(it) <= most)
            return replace(trial, recipe=one_of(pick, (*RECIPES, "random", "random")), seed=pick(0, 255))

        accepted = trials().filter(lambda it: not (asks_host and host.ask(space.question(it)).refusal))
        return accepted.map(lambda it: tuple(space.inputs(it)))

    def _space(
        self, shapes: str | None, dims: Mapping[str, Any] | None, dtypes: Iterable[Any],
        attrs: Mapping[str, Any] | None, ranges: Mapping[str, Any] | None, prepare: Function | None,
    ) -> Space:  # fmt: skip
        listed = [dtypes] if isinstance(dtypes, str | type | np.dtype) else dtypes
        return space_of(
            opened(self._setup)[0].definition, shapes, dims or {}, listed, attrs or {}, ranges or {}, prepare
        )

    def _arrays(self, inputs: Sequence[Array | None]) -> list[Array | None]:
        declared = opened(self._setup)[0].definition.inputs
        arrays = [None if it is None else np.asarray(it) for it in inputs] + [None] * (len(declared) - len(inputs))
        if len(arrays) > len(declared) or any(
            it is None and not own.optional for it, own in zip(arrays, declared, strict=True)
        ):
            names = ", ".join(f"[{it.name}]" if it.optional else it.name for it in declared)
            raise UsageError(
                f"the operator takes the inputs {names}, and was given {sum(it is not None for it in inputs)}"
            )
        return arrays

    def _tiled(
        self, arrays: Sequence[Array | None], shapes: Sequence[Shape] | None, given: Mapping[str, Any]
    ) -> tuple[Row, Answer]:
        """The first combination of types that fits the arrays and that the host code takes."""
        host = opened(self._setup)[0]
        definition, declared = host.definition, {it.name: it for it in host.definition.attributes}
        for name in given.keys() - declared.keys():
            raise unknown_name("attribute", name, declared)
        if missing := [name for name, it in declared.items() if it.default is None and name not in given]:
            raise UsageError(f"the attribute {missing[0]} has no default, and was not given")
        if shapes is not None and len(shapes) != len(definition.outputs):
            raise UsageError(
                f"output_shapes has {len(shapes)} shapes; the operator has {len(definition.outputs)} outputs"
            )
        attributes = {name: it.typed(given.get(name, it.default)) for name, it in declared.items()}
        values = {it.name: array for it, array in zip(definition.inputs, arrays, strict=True) if array is not None}
        offered = "; ".join(dict.fromkeys(", ".join(it.types[: len(arrays)]) for it in definition.rows))
        refusal = f"the inputs are {', '.join(str(it.dtype) for it in values.values())}; the operator takes {offered}"
        for row in definition.rows:
            if all(it is None or it.dtype == numpy_type(name) for it, name in zip(arrays, row.types, strict=False)):
                answer = host.ask(
                    Question(row, [it if it is None else it.shape for it in arrays], shapes, attributes, values)
                )
                if answer.crash:
                    raise KernelFailure(answer.crash)
                if not answer.refusal:
                    return row, answer
                refusal = (
                    f"for inputs of the shapes {', '.join(str(it.shape) for it in values.values())}, {answer.refusal}"
                )
        raise UsageError(refusal)
