"""What scalar code works out or asks for. Each answer is stored in UB, and so judged."""

from collections.abc import Sequence

from conformance.strategies.builder import CaseBuilder
from conformance.strategies.choices import Chooser
from conformance.strategies.draft import Aims
from conformance.strategies.kernel import call
from conformance.strategies.recipes import draw_scalar
from reference_model.machine.memory import whole_blocks
from reference_model.numerics.literals import to_scalar
from reference_model.record import Call, Value
from specs import get_dtype
from specs.schema import DType

_CALLS = 16
_WORD = 1 << 64


def keep_answers(case: CaseBuilder, dtype: DType, calls: Sequence[Call], names: Sequence[str]) -> None:
    dst = case.guarded("dst", "VECOUT", dtype, whole_blocks(dtype.size_of(len(names))), None, dtype)
    case.add(*calls, *(call("SetValue", dst=dst, index=at, value=it) for at, it in enumerate(names)), pipes=("S",))


def _word(choose: Chooser) -> int:
    """Runs of equal bits at both ends, of any length."""
    middle = choose.below(1 << 32) * 0x100000001 | 1
    word = (middle << choose.between(0, 64)) % _WORD >> choose.between(0, 64)
    return word ^ (_WORD - 1) * choose.one_in(2)


def _argument(case: CaseBuilder, declared: str) -> Value:
    choose, dtype = case.choose, case.variant.slot(declared)
    if not dtype.is_float:
        word = _word(choose)
        return word - _WORD * (dtype.kind == "signed" and word >= _WORD // 2)
    if choose.one_in(2):  # ties and their neighbours, for an integer and for 11 or 8 bits
        return to_scalar(choose.between(-9000, 9000) / choose.pick((2, 4, 1024, 1 / 7)), dtype)
    return draw_scalar(choose, dtype)


def _functions(case: CaseBuilder, aims: Aims) -> None:
    variant, api, names = case.variant, case.variant.api, [f"answer{at}" for at in range(_CALLS)]
    fixed: dict[str, Value] = {it: variant.slot(it).name for it in api.slots}
    fixed |= {"roundMode": variant.mode} if variant.mode else {}
    fixed |= {"countValue": case.choose.below(2)} if "countValue" in api.parameters else {}
    declared = api.parameters["valueIn"].type
    values = [aims.values.get("valueIn") or _argument(case, declared), *(_argument(case, declared) for _ in names[1:])]
    calls = [call(api.name, valueIn=value, result=it, **fixed) for it, value in zip(names, values, strict=True)]
    keep_answers(case, variant.slot(api.returns) if api.slots else get_dtype(api.returns), calls, names)


SCENES = dict.fromkeys(
    (
        "CountLeadingZero",
        "CountBitsCntSameAsSignBit",
        "GetBitCount",
        "GetSFFValue",
        "ScalarCast",
        "ToBfloat16",
        "ToFloat",
    ),
    _functions,
)
