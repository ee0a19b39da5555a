"""Illegal cube cases: a legal one, with one change to the call under test."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec.structs import replace as replace_field

from conformance.strategies.choices import Chooser
from conformance.strategies.cube import draw_template
from conformance.strategies.template import Template
from conformance.strategies.variants import Variant
from reference_model.record import Call, Tensor, Value
from specs import get_dtype
from specs.schema import Rule

_INFINITY, _NAN, _SUBNORMAL = 0x7F800000, 0x7FC00000, 0x00400000


@dataclass
class Draft:
    """A legal case that is being spoiled. `at` is the place of the call under test."""

    choose: Chooser
    variant: Variant
    template: Template
    calls: list[Call] = field(init=False)
    at: int = field(init=False)

    def __post_init__(self) -> None:
        self.calls = list(self.template.case.cores[0].calls)
        self.at = next(at for at, it in enumerate(self.calls) if it.api == self.variant.api.name and not it.staging)

    @property
    def args(self) -> dict[str, Any]:
        return self.calls[self.at].args

    def set(self, **args: Value) -> None:
        self.calls[self.at] = replace_field(self.calls[self.at], args=self.args | args)

    def change(self, name: str, **fields: Any) -> None:
        self.set(**{name: replace_field(self.args[name], **fields)})

    def drop(self, api: str) -> None:
        """Removes the last such call before the one under test."""
        del self.calls[max(at for at in range(self.at) if self.calls[at].api == api)]

    def spoil(self, buffer: str, change: Callable[[bytes], bytes]) -> None:
        sources = self.template.sources
        changed = {**sources, buffer: lambda recipe, seed: change(sources[buffer](recipe, seed))}
        self.template = replace(self.template, sources=changed)

    def operand(self) -> str:
        """One that lies in a core's own memory, if any does."""
        tensors = {name: it for name, it in self.args.items() if isinstance(it, Tensor)}
        local = [name for name, it in tensors.items() if it.base in self.variant.target.positions]
        return self.choose.pick(local or list(tensors)[-1:])


@dataclass(frozen=True)
class Mistake:
    make: Callable[[Draft], None]
    fits: Callable[[Variant], bool] = lambda variant: True


def _ranged(variant: Variant) -> list[str]:
    """The integer fields, but for those that a second rule limits too."""
    api = variant.api
    limited = {name for rule in api.rules_on(variant.target.name) for name in rule.parameters}
    fields = ((name, api.parameters[name]) for name in api.arguments(variant.form.overload) if name in api.parameters)
    return [name for name, it in fields if it.limits and it.type not in ("bool", "uint64_t") and name not in limited]


def _out_of_range(draft: Draft) -> None:
    name = draft.choose.pick(_ranged(draft.variant))
    declared = draft.variant.api.parameters[name]
    lowest, highest = declared.limits or (0, 0)
    value = lowest - 1 if lowest > 0 and draft.choose.one_in(2) else highest + 1
    draft.set(**{name: (value,) * declared.length if declared.length else value})


def _wrong_type(draft: Draft) -> None:
    if not draft.variant.api.operands:
        return draft.set(T="double")
    operands = draft.variant.api.operands
    names = [name for name in operands if name in draft.args]
    name = min(names, key=lambda it: (operands[it].aligned_elements, draft.args[it].offset % 8))
    return draft.change(name, dtype="int64_t" if draft.args[name].dtype == "double" else "double")


def _wrong_position(draft: Draft) -> None:
    name, api = draft.operand(), draft.variant.api
    draft.change(name, base="A2" if "UB" in api.operands[name].memory or api.unmodelled else "VECIN", offset=0)


def _misaligned(draft: Draft) -> None:
    name = draft.operand()
    draft.change(name, offset=draft.args[name].offset + get_dtype(draft.args[name].dtype).size_of(1))


def _past_the_end(draft: Draft) -> None:
    name, target = draft.operand(), draft.variant.target
    space = target.positions.get(draft.args[name].base)
    draft.change(name, offset=target.memories[space].size if space else 1 << 20)


def _too_short(draft: Draft) -> None:
    if draft.args.get("deqScale", "").endswith("8"):
        draft.change("dst", size=draft.args["dst"].size - 17)  # the last half block may be a gap
    elif "nSize" in draft.args:
        draft.change(
            "dst", size=get_dtype(draft.args["dst"].dtype).size_of(draft.args["mSize"] * draft.args["nSize"] - 1)
        )
    elif "dst" in draft.args:
        draft.change("dst", size=draft.args["dst"].size - get_dtype(draft.args["dst"].dtype).size_of(1))
    else:
        draft.change("src", size=0)


def _on_a_vector_core(draft: Draft) -> None:
    case = draft.template.case
    draft.template = replace(
        draft.template, case=replace_field(case, cores=(replace_field(case.cores[0], kind="vector"),))
    )


def _lacking_api(draft: Draft) -> None:
    table = Tensor(draft.template.case.buffers[0].name, "int8_t")
    lacking = Call("SetHF32Mode", "bool", {"hf32Mode": False})
    if draft.variant.target.has_split_cores:
        lacking = Call("LoadUnzipIndex", "plain", {"src": table, "numOfIndexTabEntry": 1})
    draft.calls.insert(draft.at, lacking)


def _can_race(variant: Variant) -> bool:
    # The flags in 310p's ND2NZ order all that came before it.
    return variant.api.name != "LoadUnzipIndex" and (variant.api.name, variant.target.name) != ("DataCopyNd2Nz", "310p")


def _unset_register(draft: Draft) -> None:
    setters = {"LoadDataUnzip": "LoadUnzipIndex", "LoadImageToLocal": "SetAippFunctions", "LoadData": "SetFmatrix"}
    draft.drop(setters.get(draft.variant.api.name, "SetFixpipeNz2ndFlag"))


def _needs_a_setter(variant: Variant) -> bool:
    return variant.api.name not in ("LoadData", "DataCopyL0C") or variant.form_name.startswith(("pro", "nd"))


def _overlapping_writes(draft: Draft) -> None:
    if draft.variant.api.name == "DataCopyNd2Nz":
        draft.set(ndNum=2, dstNzMatrixStride=0, srcNdMatrixStride=0)
    elif draft.variant.api.name == "LoadDataWithTranspose":
        draft.set(repeatTimes=2, srcStride=0, dstGap=0, dstFracGap=0)
        draft.change("dst", size=None)
    else:
        draft.set(mSize=2, nSize=2, dstStride=1)
        draft.change("dst", size=None)


def _can_overlap(variant: Variant) -> bool:
    if variant.api.name == "LoadDataWithTranspose":
        return variant.dtype("src").bits != 16
    return variant.form_name in ("plain", "nd")


def _forbidden_scale(draft: Draft) -> None:
    scale = draft.choose.pick((_INFINITY, _NAN, _SUBNORMAL))
    if "words" in draft.template.sources:
        draft.spoil("words", lambda words: scale.to_bytes(4, "little") + words[4:])
    elif "deqValue" in draft.args:
        draft.set(deqValue=draft.args["deqValue"] >> 32 << 32 | scale)
    elif draft.variant.api.name == "Fixpipe":
        draft.set(deqScalar=scale)
    else:
        draft.calls.insert(draft.at, Call("SetFixpipePreQuantFlag", "plain", {"config": scale}))


def _has_float_scale(variant: Variant) -> bool:
    src, dst = variant.dtype("src"), variant.dtype("dst")
    return (dst.bits == 8 or (dst.is_float and not src.is_float)) and variant.form_name not in ("deq", "vdeq")


def _wrong_mode(draft: Draft) -> None:
    name = "deqScale" if "deqScale" in draft.args else "quantPre"
    choices = draft.variant.api.parameters[name].choices
    if name == "deqScale":
        assert draft.variant.signature is not None
        allowed = draft.variant.signature.forms
        draft.set(deqScale=draft.choose.pick([it for it in choices if it.removeprefix("DEQ_").lower() not in allowed]))
    else:
        draft.set(quantPre=choices[-1] if draft.args[name] == choices[0] else choices[0])


def _bad_stream(draft: Draft) -> None:
    # A bypass block has no checksum, so the entry is made to call it compressed, and its header is spoiled.
    draft.spoil("index", lambda table: table[:1] + bytes([table[1] | 0x80]) + table[2:])
    draft.spoil("stream", lambda stream: stream[:4] + bytes([stream[4] ^ 1]) + stream[5:])


def _never_raised(draft: Draft) -> None:
    if draft.variant.api.name == "Mmad":
        draft.set(unitFlag=2)
    else:
        draft.set(unitFlag=3)


def _watch_everything(draft: Draft) -> None:
    draft.set(startAddr=0, endAddr=65535, isVectorRead=True)


def _low_boundary(draft: Draft) -> None:
    value = draft.choose.between(1, 1023)
    draft.calls.insert(draft.at, Call("SetLoadDataBoundary", "plain", {"boundaryValue": value}))


def _sets(**args: Value) -> Callable[[Draft], None]:
    return lambda draft: draft.set(**args)


def _in_forms(*names: str) -> Callable[[Variant], bool]:
    return lambda variant: variant.form_name in names


def _wrong_sizes(draft: Draft) -> None:
    draft.set(kNum=draft.args["kNum"] + 1)


_MISTAKES = {
    "api-on-target": Mistake(_lacking_api, lambda it: it.api.name != "CheckLocalMemoryIA"),
    "core-kind": Mistake(_on_a_vector_core),
    "field-range": Mistake(_out_of_range, lambda it: bool(_ranged(it))),
    "type-supported": Mistake(_wrong_type),
    "operand-position": Mistake(_wrong_position),
    "operand-alignment": Mistake(_misaligned, lambda it: it.form_name != "packed"),
    "memory-capacity": Mistake(_past_the_end),
    "tensor-extent": Mistake(_too_short),
    "pipe-race": Mistake(lambda draft: draft.drop("PipeBarrier"), _can_race),
    "deadlock": Mistake(_never_raised, lambda it: it.form_name in ("unit-flag", "nd", "nz")),
    "register-set": Mistake(_unset_register, _needs_a_setter),
    "writes-overlap": Mistake(_overlapping_writes, _can_overlap),
    "nd2nz-whole-blocks": Mistake(_sets(ndNum=2, dstNzMatrixStride=1001)),
    "watched-access": Mistake(_watch_everything),
    "fill-repeat-range": Mistake(_sets(repeatTimes=256)),
    "load-transpose": Mistake(
        _sets(ifTranspose=True), lambda it: it.form_name == "2d-a" and it.dtype("src").bits != 16
    ),
    "window-shape": Mistake(_sets(filterW=200), _in_forms("v1-a", "v2-a", "v2-b")),
    "window-multiple": Mistake(_sets(kStartPt=1), _in_forms("v2-a", "v2-b")),
    "window-channels": Mistake(_sets(channelSize=64), lambda it: it.form_name == "v2-a" and it.dtype("src").bits > 4),
    "boundary-range": Mistake(_low_boundary),
    "unzip-table": Mistake(lambda draft: draft.change("src", size=504)),
    "unzip-stream": Mistake(_bad_stream),
    "image-format": Mistake(_sets(format="YUV420SP_U8"), _in_forms("packed")),
    "image-crop": Mistake(_sets(horizStartPos=1)),
    "int4-even-k": Mistake(lambda draft: draft.set(k=draft.args["k"] - 1), lambda it: it.dtype("fm").bits == 4),
    "unit-flag-value": Mistake(_sets(unitFlag=1)),
    "tiling-matches": Mistake(_wrong_sizes),
    "tiled-capacity": Mistake(_sets(m=512, mNum=512, n=256, nNum=256), lambda it: it.api.name == "Gemm"),
    "conv-shape": Mistake(_sets(cout=48)),
    "quant-mode": Mistake(_wrong_mode),
    "quant-scale": Mistake(_forbidden_scale, _has_float_scale),
    "fixpipe-shape": Mistake(_sets(dstStride=0)),
    "block-mode": Mistake(_sets(blockMode="BLOCK_MODE_NORMAL")),
    "relu-word": Mistake(_sets(isRelu=True, deqValue=5 << 37), _in_forms("deq8")),
}


def fits(variant: Variant, rule: Rule) -> bool:
    return rule.name in _MISTAKES and _MISTAKES[rule.name].fits(variant)


def plant(choose: Chooser, variant: Variant, rule: Rule) -> Template:
    draft = Draft(choose, variant, draw_template(choose, variant))
    _MISTAKES[rule.name].make(draft)
    case = draft.template.case
    return replace(
        draft.template, case=replace_field(case, cores=(replace_field(case.cores[0], calls=tuple(draft.calls)),))
    )
