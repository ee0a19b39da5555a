"""How much temporary space the high-level APIs take: the vendor's host formulas, and where they fail."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from reference_model.machine.memory import whole_blocks
from specs import UsageError, get_api, get_dtype, get_target, list_apis
from specs.catalog import DEFAULT_TARGET
from specs.schema import Api, DType

__all__ = [
    "GetAcosMaxMinTmpSize",
    "GetAcosTmpBufferFactorSize",
    "GetAsinMaxMinTmpSize",
    "GetAsinTmpBufferFactorSize",
    "GetMeanMaxMinTmpSize",
    "GetMeanTmpBufferFactorSize",
    "TmpSize",
    "elements_per_pass",
    "tmp_size",
]

_REPEAT_BYTES = 256
_HOST_WORD = 1 << 32
_TYPES_BY_SIZE = {2: "half", 4: "float"}


@dataclass(frozen=True)
class TmpSize:
    """The vendor's four figures, in bytes, then what the kernel really needs and any warnings."""

    max: int
    min: int
    max_live_node_count: int
    extra_buf: int
    needed: int
    notes: tuple[str, ...] = ()


def _spec(api: str, dtype: DType, target: str | None = None) -> Api:
    spec = get_api(api, target)
    if not spec.tmp_factors:
        have = ", ".join(it.name for it in list_apis() if it.tmp_factors)
        raise UsageError(f"{spec.name} takes no temporary space; these do: {have}")
    if dtype.name not in spec.tmp_factors:
        raise UsageError(f"{spec.name} has no {dtype.name}; it has {', '.join(spec.tmp_factors)}")
    return spec


def function_minimum(api: Api, dtype: DType) -> int:
    return api.tmp_factors[dtype.name] * _REPEAT_BYTES


def mean_sizes(n: int, inner: int, dtype: DType, accumulator: DType) -> tuple[int, int]:
    """The vendor's minimum, and the bytes that its kernel writes."""
    partial_sums = -(-accumulator.size_of(n) // _REPEAT_BYTES)
    widened = accumulator.size_of(inner) * (accumulator != dtype)
    written = accumulator.size_of(partial_sums) * bool(widened or partial_sums > 1)
    return widened + whole_blocks(partial_sums), widened + written


def tmp_size(
    api: str, shape: Sequence[int], dtype: str, *, acc_dtype: str | None = None, target: str = DEFAULT_TARGET
) -> TmpSize:
    """Sizes for an input of this shape. Mean reduces the last dimension, and takes `acc_dtype`."""
    element, chip = get_dtype(dtype), get_target(target)
    spec, count = _spec(api, element, target), prod(shape)
    if not shape or min(shape) < 1 or count >= _HOST_WORD:
        raise UsageError(f"the shape {tuple(shape)} must have 1 to {_HOST_WORD - 1} elements")
    factor, notes = spec.tmp_factors[element.name], []
    if "accType" in spec.parameters:
        accumulator = get_dtype(acc_dtype or dtype)
        if not spec.signature(chip.name, {"T": element.name, "accType": accumulator.name}):
            raise UsageError(f"{spec.name} cannot accumulate {element.name} in {accumulator.name}")
        inner = element.elements_in(whole_blocks(element.size_of(shape[-1])))
        least, written = mean_sizes(shape[-1], inner, element, accumulator)
        most, needed = least, max(least, whole_blocks(written))
        if needed > least:
            notes.append(f"The vendor's formula is too small: the kernel writes {written} bytes. Reserve {needed}.")
        if accumulator != element:
            notes.append("The vendor's factor of 1 is too small: a float accumulator takes over twice the input.")
        host_most = most % _HOST_WORD
    elif acc_dtype is not None:
        raise UsageError(f"{spec.name} has no accumulator type")
    else:
        needed = least = function_minimum(spec, element)
        most = factor * max(element.size_of(count), _REPEAT_BYTES)
        host_most = factor * max(element.size_of(count) % _HOST_WORD, _REPEAT_BYTES) % _HOST_WORD
        if element.name == "float" and spec.accuracy == "arc-series":
            notes.append("The kernel divides float space by 4, not by the factor 2, so max takes two passes.")
    if host_most != most:
        notes.append(f"The vendor's 32-bit arithmetic wraps: the true maximum is {most}.")
    if most > chip.host_ub_size:
        notes.append(f"max is more than the {chip.host_ub_size} bytes of UB on {chip.name}.")
    if 3 * element.size_of(count) > chip.host_ub_size and "accType" not in spec.parameters:
        notes.append("The manual's host example wraps here: it takes three tensors of this shape from UB, unsigned.")
    return TmpSize(host_most, least % _HOST_WORD, factor, 0, needed, tuple(notes))


def elements_per_pass(space: int, apis: Sequence[str], dtype: str) -> int:
    """The manual's (space - extraBuf) / maxLiveNodeCount / size, for the API that allows least.

    The result is at least one repeat. Space that a C++ host would wrap around, or below an API's minimum, is refused.
    """
    element, allowed = get_dtype(dtype), []
    if isinstance(apis, str) or not apis:
        raise UsageError("apis must be a list of one or more names")
    for api in apis:
        spec = _spec(api, element)
        least = tmp_size(api, (1,), dtype).min
        if space < least:
            wraps = "; the manual's unsigned arithmetic would wrap" * (space < 0)
            raise UsageError(f"{space} bytes is less than the minimum of {spec.name}, {least}{wraps}")
        allowed.append(element.elements_in(max(space // max(spec.tmp_factors[element.name], 1), _REPEAT_BYTES)))
    return min(allowed)


def _named(type_size: int) -> str:
    if type_size not in _TYPES_BY_SIZE:
        raise UsageError(f"the type size is {type_size}; allowed: 2 (half) or 4 (float)")
    return _TYPES_BY_SIZE[type_size]


def _max_min(size: TmpSize) -> tuple[int, int]:
    return size.max, size.min


def _factor_size(api: str, type_size: int) -> tuple[int, int]:
    size = tmp_size(api, (1,), _named(type_size))
    return size.max_live_node_count, size.extra_buf


def GetAsinMaxMinTmpSize(srcShape: Sequence[int], typeSize: int, isReuseSource: bool = False) -> tuple[int, int]:
    """(max, min). As in the vendor's, isReuseSource has no effect."""
    return _max_min(tmp_size("Asin", srcShape, _named(typeSize)))


def GetAcosMaxMinTmpSize(srcShape: Sequence[int], typeSize: int, isReuseSource: bool = False) -> tuple[int, int]:
    return _max_min(tmp_size("Acos", srcShape, _named(typeSize)))


def GetMeanMaxMinTmpSize(n: int, srcTypeSize: int, accTypeSize: int, isReuseSource: bool = False) -> tuple[int, int]:
    """The vendor's figures, which may be too small: `tmp_size(...).needed` is safe."""
    return _max_min(tmp_size("Mean", (n,), _named(srcTypeSize), acc_dtype=_named(accTypeSize)))


def GetAsinTmpBufferFactorSize(typeSize: int) -> tuple[int, int]:
    """(maxLiveNodeCount, extraBuf)."""
    return _factor_size("Asin", typeSize)


def GetAcosTmpBufferFactorSize(typeSize: int) -> tuple[int, int]:
    return _factor_size("Acos", typeSize)


def GetMeanTmpBufferFactorSize(typeSize: int) -> tuple[int, int]:
    return _factor_size("Mean", typeSize)
