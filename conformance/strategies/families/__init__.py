"""What each family adds to its specs, and `build`, which makes the case of any API.

A family has up to three tables, each by an API's name or else by its executor. SKETCHES draw part of one call.
SCENES show a setter through another call. PROGRAMS write whole kernels of queues or of several cores.
"""

from collections.abc import Callable
from typing import Any

from conformance.strategies.builder import CaseBuilder, Sketch
from conformance.strategies.choices import Chooser
from conformance.strategies.draft import Aims
from conformance.strategies.families import (
    atomics,
    axis_reductions,
    between_cores,
    copies,
    cube_compute,
    cube_copies,
    cube_loads,
    cube_output,
    elementwise,
    filters,
    gathers,
    high_level,
    maths,
    matmul,
    norms,
    progressions,
    quantisation,
    queues,
    reductions,
    scalars,
    selection,
    shapes,
    softmaxes,
    sorts,
    spills,
    sync,
    transposes,
    vector_state,
)
from conformance.strategies.siblings import after_sibling
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant

_FAMILIES = (
    *(elementwise, selection, reductions, gathers, transposes, progressions, copies, high_level, vector_state),
    *(queues, between_cores, cube_loads, cube_copies, cube_compute, cube_output, matmul, atomics, scalars, spills),
    *(sync, maths, quantisation),
    *(softmaxes, norms, shapes, axis_reductions, filters, sorts),
)


def _table(name: str) -> dict[str, Any]:
    return {key: it for family in _FAMILIES for key, it in getattr(family, name, {}).items()}


_SKETCHES: dict[str, Sketch] = _table("SKETCHES")
_SCENES: dict[str, Callable[[CaseBuilder, Aims], object]] = _table("SCENES")
_PROGRAMS: dict[str, Callable[[CaseBuilder, Aims], Template]] = _table("PROGRAMS")


def new_case(choose: Chooser, variant: Variant) -> CaseBuilder:
    return CaseBuilder(choose, variant, _SKETCHES)


def add_call(case: CaseBuilder, aims: Aims) -> None:
    """One call under test, or the scene that shows it, with its results copied out."""
    case.through, first = aims.through, len(case.calls)
    if scene := _SCENES.get(case.variant.api.name):
        scene(case, aims)
    else:
        case.write(case.draft(case.variant, aims))
    if sibling := aims.values.get("after"):
        case.calls[first:] = after_sibling(case.choose, case.calls[first:], case.variant, sibling)
    case.deliver()


def build(choose: Chooser, variant: Variant, *aims: Aims) -> Template:
    """A case with one call under test for each of the aims, or with one that is drawn freely.

    Raises UnreachableError if no legal call meets them.
    """
    case, api = new_case(choose, variant), variant.api
    if program := _PROGRAMS.get(api.name) or _PROGRAMS.get(api.executor):
        (only,) = aims or [Aims()]
        return program(case, only)
    for each in aims or [Aims()]:
        add_call(case, each)
    return case.finish()
