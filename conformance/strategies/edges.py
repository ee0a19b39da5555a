"""Vector calls and copies at the edges of their numbers, which chance would leave out of a few hundred cases."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product

from conformance.strategies import moves, sweeps, vector
from conformance.strategies.choices import Chooser
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant, variants
from conformance.strategies.vector_plan import VectorPlan, assemble
from reference_model.execution.footprints import Strides
from specs import get_api

_PLAIN_COPY = {"bursts": 2, "length": 1, "src": 1, "dst": 0}


def _finished(choose: Chooser, plan: VectorPlan) -> Template:
    vector.fit_in_ub(plan)
    vector.draw_operands(choose, plan)
    return assemble(choose, plan)


def _counted(choose: Chooser, variant: Variant, count: int | None) -> Template:
    """No count means one that passes the 8-bit repeat counter, where UB allows."""
    plan = VectorPlan(variant)
    plan.extent = count or 256 * plan.width + 2
    plan.extent += -plan.extent % vector.lane_step(plan)
    return _finished(choose, plan)


def _repeated(choose: Chooser, variant: Variant, repeats: int) -> Template:
    """One block in each repeat, so that any number of them fits."""
    plan = VectorPlan(variant, extent=8, repeats=repeats)
    plan.strides = dict.fromkeys(variant.api.operands, Strides(1, 2))
    return _finished(choose, plan)


def _broadcast(choose: Chooser, variant: Variant, operand: str, strides: Strides) -> Template:
    plan = VectorPlan(variant, repeats=3, strides={operand: strides})
    plan.extent = plan.width
    return _finished(choose, plan)


def _copied(choose: Chooser, variant: Variant, numbers: dict[str, int]) -> Template:
    gaps = {name: numbers[name] for name in ("src", "dst")}
    return moves.assemble(choose, moves.MovePlan(variant, numbers["bursts"], numbers["length"], gaps))


def _copy_edges(api: str, target: str) -> Iterator[Callable[[Chooser], Template]]:
    """On each route, each of the four numbers goes past 7, 8 and 10 bits."""
    routes: dict[str, list[Variant]] = {}
    for variant in (it for it in variants(api, target) if it.form.overload == "params"):
        routes.setdefault(variant.form_name, []).append(variant)
    for rows in routes.values():
        for at, (name, number) in enumerate(product(_PLAIN_COPY, (128, 256, 257, 1025))):
            yield partial(_copied, variant=rows[at % len(rows)], numbers=_PLAIN_COPY | {name: number})


@cache
def edges(api: str, target: str) -> tuple[Callable[[Chooser], Template], ...]:
    """The types take turns."""
    spec = get_api(api)
    if spec.executor == "move":
        return tuple(_copy_edges(api, target))
    if spec.executor != "vector":
        return ()
    counted = [it for it in variants(api, target) if sweeps.is_plain(it)]
    masked = [it for it in variants(api, target) if it.form_name == "mask" and not VectorPlan(it).spills]
    sources = [name for name in spec.operands if name != "dst"]
    builds = [(counted, partial(_counted, count=it)) for it in (*vector.LANDMARKS, None)]
    builds += [(masked, partial(_repeated, repeats=it)) for it in (128, 255)]
    builds += [
        (masked, partial(_broadcast, operand=name, strides=it))
        for name in sources
        for it in (Strides(0, 1), Strides(1, 0))
    ]
    return tuple(partial(build, variant=rows[at % len(rows)]) for at, (rows, build) in enumerate(builds) if rows)
