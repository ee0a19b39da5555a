"""The setters beside the atomic modes. The modes themselves are shown by the programs of `queues`."""

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.draft import Aims
from conformance.strategies.families.scalars import keep_answers
from conformance.strategies.kernel import call
from conformance.strategies.variants import variants
from specs import get_dtype
from specs.catalog import enums


def _set_type(case: CaseBuilder, aims: Aims) -> None:
    """A copy to GM, under a mode that was set for another type."""
    dtype, target = case.variant.slot(), case.target.name
    other = case.choose.pick([it.slot() for it in variants("SetAtomicType", target) if it.slot() != dtype])
    copy = next(it for it in variants("DataCopy", target) if it.form_name == "out-count" and it.slot() == dtype)
    draft = case.draft(copy, aims.plus(count=dtype.elements_in(32 * case.choose.between(1, 8))))
    draft.before += [call("SetAtomicAdd", T=other.name), call("SetAtomicType", T=dtype.name)]
    draft.after.append(call("SetAtomicNone"))
    draft.recipes = ("dyadic",)
    case.write(draft)


def _store_config(case: CaseBuilder, aims: Aims) -> None:
    types = enums()["AtomicDtype"]
    first, last = (call("SetStoreAtomicConfig", type=it, op="ATOMIC_SUM") for it in (case.choose.pick(types), types[0]))
    calls = [first, call("GetStoreAtomicConfig", result="held"), last]
    keep_answers(case, get_dtype("uint16_t"), calls, ["held.atomicType", "held.atomicOp"])


SCENES = {"SetAtomicType": _set_type, **dict.fromkeys(("SetStoreAtomicConfig", "GetStoreAtomicConfig"), _store_config)}
