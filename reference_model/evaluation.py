"""One API on whole arrays, with no kernel around it."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from reference_model.arithmetic.unit import COMPOSITIONS, Unit
from reference_model.arithmetic.values import Values, joined
from reference_model.errors import Finding, Origin, RuleError
from reference_model.expectations.claims import Expected
from reference_model.expectations.ledger import Ledger
from reference_model.numerics import compiled, formats
from reference_model.numerics.alu import Alu, Saturation
from reference_model.numerics.elementwise import MEANINGS
from reference_model.numerics.formats import Array, Mask
from reference_model.numerics.literals import to_scalar
from reference_model.numerics.quantisation import dequant_word
from specs import UsageError, get_api, get_dtype, get_target
from specs.catalog import DEFAULT_TARGET
from specs.errors import unknown_name
from specs.schema import Api, DType, Signature, Target

_CHUNK = 1 << 14  # elements at a time, so that the float64 temporaries stay in cache


class Evaluation:
    """What `evaluate` returns. Expectations are worked out when they are first asked for."""

    def __init__(self, api: Api, alu: Alu, operands: list[tuple[Array, DType]], shape: tuple[int, ...]) -> None:
        self._api, self._alu, self._operands = api, alu, operands
        self.values: Array = np.empty(shape, formats.numpy_type(alu.dst))
        flat, unit = self.values.reshape(-1), Unit(alu.target, alu.saturation)
        for start in range(compiled.fill_front(api.name, alu, [x for x, _ in operands], flat), flat.size, _CHUNK):
            flat[start : start + _CHUNK] = self._chunk(unit, start).data

    def accepts(self, actual: ArrayLike) -> Mask:
        """One bool for each element: whether a device may return that value."""
        return self.expected.accepts(actual)

    @cached_property
    def expected(self) -> Expected:
        """The claim, evidence and bounds of each element."""
        alu, ledger, size = self._alu, Ledger(self._alu.target.name), self.values.size
        unit, nothing = Unit(alu.target, alu.saturation, ledger), Values(alu.dst, self.values.reshape(-1)[:0])
        chunks = [self._chunk(unit, it).spread((min(_CHUNK, size - it),)) for it in range(0, size, _CHUNK)]
        result = joined(np.concatenate, [nothing, *chunks])
        if size >= compiled.WORTHWHILE and result.data.tobytes() != self.values.tobytes():
            raise UsageError("an operand or the result has changed since evaluate, which copies no array this long")
        result = result.reshape(*self.values.shape)
        marks = np.zeros(result.data.shape, np.uint8) if result.marks is None else result.marks
        return ledger.expected(alu.dst, result.data, marks, result.ends)

    @np.errstate(all="ignore")
    def _chunk(self, unit: Unit, start: int) -> Values:
        operands = [Values(dtype, x if x.size == 1 else x[start : start + _CHUNK]) for x, dtype in self._operands]
        if self._api.accuracy == "bit-copy":
            return unit.noted(operands[0], "bit-copy")
        return unit.call(self._api.name, *operands, dst=self._alu.dst, mode=self._alu.round_mode)


def evaluate(
    api: str,
    *,
    target: str = DEFAULT_TARGET,
    src0: ArrayLike | None = None,
    src1: ArrayLike | None = None,
    scalar: object = None,
    dst: ArrayLike | None = None,
    dst_dtype: str | None = None,
    round_mode: str | None = None,
    saturate: bool | None = None,
) -> Evaluation:
    """Applies an elementwise API to arrays typed by NumPy or ml_dtypes (int4 unpacked).

    `dst` is the old contents, for the APIs that read it; it gives Duplicate its length. `scalar` is
    also the deq scale. `round_mode` is a RoundMode for Cast, or "roundEn" for ShiftRight.
    For a comparison it is the CMPMODE, and each bit comes as a uint8.
    `saturate` sets float and integer saturation; left out, the target's default holds.
    """
    spec, chip = elementwise_api(api, target), get_target(target)
    arrays = _arrays(spec, {"src0": src0, "src1": src1, "dst": dst})
    if spec.mode_parameter == "cmpMode" and dst_dtype in (None, "bit"):
        dst_dtype = "uint8_t"
    signature = _signature(spec, chip, arrays, dst_dtype, scalar)
    src, result = (get_dtype(signature.types[slot]) for slot in (spec.slots[0], "T"))
    operands = [(_flat(arrays[name]), formats.dtype_of(arrays[name])) for name in array_operands(spec)]
    operands += _scalar_operands(spec, signature, scalar)
    mode = _round_mode(spec, signature, round_mode)
    alu = Alu(chip, _saturation(spec, chip, result, saturate), src, result, spec.accuracy, mode)
    return Evaluation(spec, alu, operands, next((x.shape for x in arrays.values()), (1,)))


def _flat(operand: Array) -> Array:
    """A copy, for the expectations that may be asked for later; but a long one would cost more than the call."""
    return operand.flatten() if operand.size < compiled.WORTHWHILE else operand.ravel()


def elementwise_api(api: str, target: str) -> Api:
    spec = get_api(api, target)
    is_copy = spec.accuracy == "bit-copy" and spec.executor in ("vector", "move", "cube")
    if not is_copy and (spec.name not in {*MEANINGS, *COMPOSITIONS} or spec.executor == "library"):
        raise UsageError(f"{spec.name} has no elementwise result to evaluate")
    return spec


def array_operands(spec: Api) -> list[str]:
    """The arrays that an API reads, under the names that `evaluate` gives them."""
    sources = sum(operand.access == "read" for operand in spec.operands.values())
    return ["src0", "src1"][:sources] + ["dst"] * (spec.operands["dst"].access == "update")


def _arrays(spec: Api, given: dict[str, ArrayLike | None]) -> dict[str, Array]:
    arrays = {name: np.asarray(value) for name, value in given.items() if value is not None}
    needed = array_operands(spec)
    if missing := [name for name in needed if name not in arrays]:
        raise UsageError(f"{spec.name} needs {' and '.join(missing)}")
    if "src1" in arrays and "src1" not in needed:
        raise UsageError(f"{spec.name} takes no src1" + "; it takes scalar" * ("scalarValue" in spec.parameters))
    if len({x.shape for x in arrays.values()}) > 1:
        shapes = ", ".join(f"{name} is {x.shape}" for name, x in arrays.items())
        raise UsageError(f"the operands differ in shape: {shapes}")
    return arrays


def _signature(spec: Api, chip: Target, arrays: dict[str, Array], dst_dtype: str | None, scalar: object) -> Signature:
    types = {name: formats.dtype_of(x).name for name, x in arrays.items()}
    if isinstance(scalar, np.generic) and not types and not dst_dtype:
        types["dst"] = formats.dtype_of(np.asarray(scalar)).name
    result = get_dtype(dst_dtype).name if dst_dtype else types.get("dst", types.get("src0"))
    if result is None:
        raise UsageError(f"{spec.name} needs dst or dst_dtype, to know its type")
    src = types.get("src0", result)
    if types.get("src1", src) != src or types.get("dst", result) != result:
        given = ", ".join(f"{name} is {dtype}" for name, dtype in types.items())
        raise UsageError(f"{given}; the sources must agree, and dst must be {result}")
    return supported_signature(spec, chip, src, result)


def supported_signature(spec: Api, chip: Target, src: str, dst: str) -> Signature:
    rows = [row for row in spec.signatures[chip.name] if not row.runs_as]
    for row in rows:
        if (row.types[spec.slots[0]], row.types["T"]) == (src, dst):
            return row
    given = src if src == dst else f"{src} -> {dst}"
    raise UsageError(f"{spec.name} has no {given} on {chip.name}; it has {', '.join(map(str, rows))}")


def scalar_type(spec: Api, signature: Signature) -> DType | None:
    if signature.deq_scale:
        return get_dtype("half" if signature.types["T"] == "half" else "float")
    return get_dtype(signature.types.get(it.type, it.type)) if (it := spec.parameters.get("scalarValue")) else None


def _scalar_operands(spec: Api, signature: Signature, scalar: object) -> list[tuple[Array, DType]]:
    dtype = scalar_type(spec, signature)
    if (dtype is None) != (scalar is None):
        role = ", the deq scale" if signature.deq_scale else ""
        raise UsageError(f"{spec.name} of {signature} {f'needs scalar{role}' if dtype else 'takes no scalar'}")
    if dtype is None:
        return []
    if signature.deq_scale and dtype.name == "float":  # with an offset of 0
        word = dequant_word(to_scalar(scalar, dtype).bits, 0, signed=signature.types["T"] == "int8_t")
        return [(np.array([word], np.uint64), get_dtype("uint64_t"))]
    value = formats.scalar_array(to_scalar(scalar, dtype))
    for rule in spec.rules:
        if rule.max == "T.bits" and not rule.min <= value[0] <= dtype.bits:
            detail = f"scalar is {value[0]}; allowed: {rule.min} to {dtype.bits}"
            raise RuleError(Finding(rule, detail, Origin(None, spec.name)))
    return [(value, dtype)]


def _round_mode(spec: Api, signature: Signature, asked: str | None) -> str:
    modes = ("roundEn",) if "roundEn" in spec.parameters else signature.modes
    if asked is None and spec.mode_parameter == "cmpMode":
        raise UsageError(f"{spec.name} needs its CMPMODE as the mode: {', '.join(modes)}")
    if asked is None:
        return "CAST_RINT"
    if not modes:
        raise UsageError(f"{spec.name} takes no rounding mode")
    known = spec.parameters[spec.mode_parameter].choices if signature.modes else modes
    wanted = asked.strip().rpartition("::")[2].upper()
    mode = next((name for name in known if name.upper() in (wanted, f"CAST_{wanted}")), None)
    if mode is None:
        raise unknown_name("rounding mode", asked, known)
    if mode not in modes:
        raise UsageError(f"{spec.name} of {signature} has no {mode} on this target; it has {', '.join(modes)}")
    return mode


def _saturation(spec: Api, chip: Target, result: DType, saturate: bool | None) -> Saturation:
    if saturate is None:
        return Saturation()
    if chip.name in get_api("SetSaturationFlag").targets:
        return Saturation(floats=saturate, integers=saturate)
    if result.is_float and result.bits == 16 and not saturate:
        raise UsageError(f"{chip.name} always saturates half results")
    if not result.is_float and saturate and len(spec.slots) == 1:
        raise UsageError(f"{chip.name} has no switch for integer saturation")
    return Saturation()
