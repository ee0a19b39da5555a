"""The setters of the atomic mode. Most cases of the modes themselves are programs of `queues`."""

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims
from conformance.strategies.families.queues.drawing import draw_program
from conformance.strategies.families.scalars import keep_answers
from conformance.strategies.kernel import FLOAT, call
from conformance.strategies.recipes import Operands
from conformance.strategies.siblings import after_sibling
from conformance.strategies.template import Fill, Template
from conformance.strategies.variants import variants
from reference_model.record import Call
from specs import get_api, get_dtype
from specs.catalog import enums
from specs.schema import DType


def _copy_under(case: CaseBuilder, aims: Aims, dtype: DType, *setters: Call, stays_on: bool = False) -> None:
    copies = variants("DataCopy", case.target.name)
    copy = next(it for it in copies if it.form_name == "out-count" and it.slot() == dtype)
    draft = case.draft(copy, aims.plus(count=dtype.elements_in(32 * case.choose.between(1, 8))))
    draft.before += setters
    draft.after += [call("SetAtomicNone")] * (not stays_on)
    draft.operands["dst"].data, draft.recipes = Fill(Operands(dtype, dtype), 1), ("dyadic",)
    case.write(draft)


def _set_type(case: CaseBuilder, aims: Aims) -> None:
    """A copy to GM, under a mode that was set for another type."""
    dtype, target = case.variant.slot(), case.target.name
    other = case.choose.pick([it.slot() for it in variants("SetAtomicType", target) if it.slot() != dtype])
    _copy_under(case, aims, dtype, call("SetAtomicAdd", T=other.name), call("SetAtomicType", T=dtype.name))


def _set_mode(case: CaseBuilder, aims: Aims) -> Template:
    """A whole program, or else a copy for which the mode replaces one that the copy before has used."""
    if not (sibling := aims.values.get("after")):
        return draw_program(case, aims)
    own, dtype = case.variant, case.variant.slot() if case.variant.signature else FLOAT
    if get_api(sibling).facts.get("operation"):
        other = case.choose.pick(variants(sibling, case.target.name)).slot()
        _copy_under(case, aims, other, call(sibling, T=other.name), stays_on=True)
    first = len(case.calls)
    _copy_under(case, aims, dtype, call(own.api.name, **dict.fromkeys(own.api.slots, dtype.name)))
    case.calls[first:] = after_sibling(case.choose, case.calls[first:], own, sibling)
    case.deliver()
    return case.finish()


def _store_config(case: CaseBuilder, aims: Aims) -> None:
    types, names = enums()["AtomicDtype"], [f"held{at}" for at in range(aims.times)]
    aimed = aims.values.get("type", case.choose.pick(types))
    first, last = (call("SetStoreAtomicConfig", type=it, op="ATOMIC_SUM") for it in (aimed, types[0]))
    calls = [first, *(call("GetStoreAtomicConfig", result=it) for it in names), last]
    keep_answers(case, get_dtype("uint16_t"), calls, [f"{it}.atomic{part}" for it in names for part in ("Type", "Op")])


PROGRAMS = dict.fromkeys(("SetAtomicAdd", "SetAtomicMax", "SetAtomicMin", "SetAtomicNone"), _set_mode)
SCENES = {"SetAtomicType": _set_type, **dict.fromkeys(("SetStoreAtomicConfig", "GetStoreAtomicConfig"), _store_config)}
