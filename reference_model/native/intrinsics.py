"""The intrinsics of the vendor's compiler, as other ways to write the APIs. Vector ones run under the mask register."""

from collections.abc import Iterator
from itertools import product


def _numbers(*names: str) -> str:
    return ", ".join(f"uint64_t {it}" for it in names)


_TWO = ("dstBlock", "srcBlock", "dstRepeat", "srcRepeat")
_THREE = ("dstBlock", "src0Block", "src1Block", "dstRepeat", "src0Repeat", "src1Repeat")
_UNARY = f"MASK_PLACEHOLDER, repeats, UnaryRepeatParams({', '.join(_TWO)})"
_BINARY = f"MASK_PLACEHOLDER, repeats, BinaryRepeatParams({', '.join(_THREE)})"
_GROUPS = f"T* dst, T* src, {_numbers('repeats', 'dstRepeat', 'srcBlock', 'srcRepeat')}"
_BY_REPEAT = "OnChip(dst), OnChip(src), 0, repeats, dstRepeat, srcBlock, srcRepeat"
_BURSTS = f"void* dst, void* src, {_numbers('sid', 'bursts', 'length', 'srcGap', 'dstGap')}"
_COPY = "DataCopy({}, {}, DataCopyParams(bursts, length, srcGap, dstGap)"
_IN_GM = "OnPointer((uint8_t*){})"
_IN_L1 = "OnChip({}, TPosition::A1)"
_PADDED = f"T* dst, U* src, {_numbers('sid', 'bursts', 'length', 'left', 'right', 'srcGap', 'dstGap')}"
_IN_BYTES = "DataCopyExtParams(bursts, length, srcGap, dstGap, 0)"
_TO_NZ = ("matrices", "rows", "columns", "srcMatrix", "srcRow", "dstColumn", "dstRow", "dstMatrix")
_FRACTALS = f"T* dst, T* src, {_numbers('first', 'repeats', 'srcStride', 'dstGap')}"
_FROM_L0C = (
    f"T* dst, U* src, {_numbers('sid', 'n', 'm', 'dstStride', 'srcStride', 'unitFlag')}, QuantMode_t quant, "
    "uint8_t relu, bool splits, bool toNd"
)
_FIXPIPE = (
    "DataCopyCO12DstParams params(n, m, dstStride, srcStride, quant, relu, splits, toNd); params.unitFlag = unitFlag; "
    "DataCopy(API, OnChip(src, TPosition::CO1), params"
)
_COMPARISONS = ("LT", "GT", "EQ", "LE", "GE", "NE")

# The parameters, the start of the call, and the API of each intrinsic that has them.
_FORMS: list[tuple[str, str, dict[str, str]]] = [
    (
        f"T* dst, T* src0, T* src1, {_numbers('repeats', *_THREE)}",
        f"API<T, false>(OnChip(dst), OnChip(src0), OnChip(src1), {_BINARY}",
        {f"v{it.lower()}": it for it in ("Add", "Sub", "Mul", "Div", "Max", "Min", "And", "Or", "AddRelu", "SubRelu")}
        | {"vmadd": "FusedMulAdd", "vmaddrelu": "FusedMulAddRelu"},
    ),
    (
        f"T* dst, U* src0, U* src1, {_numbers('repeats', *_THREE)}",
        f"API<T, U, false>(OnChip(dst), OnChip(src0), OnChip(src1), {_BINARY}",
        {"vmla": "MulAddDst"},
    ),
    (
        f"T* dst, T* src, {_numbers('repeats', *_TWO)}",
        f"API<T, false>(OnChip(dst), OnChip(src), {_UNARY}",
        {f"v{it.lower()}": it for it in ("Exp", "Ln", "Abs", "Sqrt", "Rsqrt", "Not", "Relu")} | {"vrec": "Reciprocal"},
    ),
    (
        f"T* dst, T* src, AscendC::PrimT<T> value, {_numbers('repeats', *_TWO)}",
        f"API<T, false>(OnChip(dst), OnChip(src), value, {_UNARY}",
        {f"v{it.lower()}": it for it in ("Adds", "Muls", "Maxs", "Mins")}
        | {"vlrelu": "LeakyRelu", "vshl": "ShiftLeft"},
    ),
    (
        f"T* dst, U* src, AscendC::PrimT<U> value, {_numbers('repeats', *_TWO)}",
        f"API<T, U, false>(OnChip(dst), OnChip(src), value, {_UNARY}",
        {"vaxpy": "Axpy"},
    ),
    (
        f"T* dst, AscendC::PrimT<T> value, {_numbers('repeats', *_TWO)}",
        "API<T, false>(OnChip(dst), value, MASK_PLACEHOLDER, repeats, dstBlock, dstRepeat",
        {"vector_dup": "Duplicate"},
    ),
    (
        f"{_GROUPS}, bool toRegister",
        'if (toRegister) Refuse("", "vcadd into the register is not modelled; ReduceSum of a count is", at); '
        f"API<T, false>({_BY_REPEAT}",
        {"vcadd": "WholeReduceSum"},
    ),
    (
        f"{_GROUPS}, Order_t order",
        f"API<T, false>({_BY_REPEAT}, OrderOf(order)",
        {"vcmax": "WholeReduceMax", "vcmin": "WholeReduceMin"},
    ),
    (
        _GROUPS,
        "API<T, false>(OnChip(dst), OnChip(src), repeats, 0, dstRepeat, srcBlock, srcRepeat",
        {"vcgadd": "BlockReduceSum", "vcgmax": "BlockReduceMax", "vcgmin": "BlockReduceMin", "vcpadd": "PairReduceSum"},
    ),
    (
        f"T* dst, T* src, {_numbers('dstBlock', 'dstRepeat', 'repeats')}",
        "API(OnChip(dst), OnChip(src), repeats, BrcbRepeatParams(dstBlock, dstRepeat)",
        {"vbrcb": "Brcb"},
    ),
    ("T* dst, T* src", "API(OnChip(dst), OnChip(src)", {"vtranspose": "Transpose"}),
    (_BURSTS, _COPY.format("OnChip(dst)", _IN_GM.format("src")), {"copy_gm_to_ubuf": ""}),
    (_BURSTS, _COPY.format(_IN_GM.format("dst"), "OnChip(src)"), {"copy_ubuf_to_gm": ""}),
    (_BURSTS, _COPY.format("OnChip(dst)", "OnChip(src)"), {"copy_ubuf_to_ubuf": ""}),
    (
        f"T* c, U* a, U* b, {_numbers('m', 'k', 'n', 'unitFlag')}, bool kDirectionAlign, bool fromTable, bool isFirst",
        "MmadParams params(m, n, k, unitFlag, fromTable, isFirst); params.kDirectionAlign = kDirectionAlign; "
        "API(OnChip(c, TPosition::CO1), OnChip(a, TPosition::A2), OnChip(b, TPosition::B2), params",
        {"mad": "Mmad"},
    ),
    (
        _PADDED,
        f"using E = Sized<T, API>; DataCopyPad(OnChip((E*)dst), OnPointer((E*)src), {_IN_BYTES}, "
        "DataCopyPadExtParams<E>(false, left, right, 0)",
        {f"copy_gm_to_ubuf_align_b{it}": f"uint{it}_t" for it in (8, 16, 32)},
    ),
    (
        _PADDED,
        'if (left || right) Refuse("", "padding in a copy out of UB is not modelled", at); '
        f"using E = Sized<T, API>; DataCopyPad(OnPointer((E*)dst), OnChip((E*)src), {_IN_BYTES}",
        {f"copy_ubuf_to_gm_align_b{it}": f"uint{it}_t" for it in (8, 16, 32)},
    ),
    (
        f"{_BURSTS}, pad_t pad",
        'if (pad != pad_t::PAD_NONE) Refuse("", "padding in a copy into L1 is not modelled", at); '
        + _COPY.format(_IN_L1.format("dst"), _IN_GM.format("src")),
        {"copy_gm_to_cbuf": ""},
    ),
    (_BURSTS, _COPY.format(_IN_GM.format("dst"), _IN_L1.format("src")), {"copy_cbuf_to_gm": ""}),
    (
        _BURSTS.replace("uint64_t sid, ", ""),
        _COPY.format("OnChip((uint64_t*)dst, TPosition::C2PIPE2GM)", _IN_L1.format("(uint64_t*)src")),
        {"copy_cbuf_to_fbuf": ""},
    ),
    (
        f"T* dst, U* src, {_numbers('sid', *_TO_NZ)}",
        f"using E = Sized<T, API>; DataCopy({_IN_L1.format('(E*)dst')}, OnPointer((E*)src), "
        f"Nd2NzParams({', '.join(_TO_NZ)})",
        {f"copy_gm_to_cbuf_multi_nd2nz_b{it}": f"int{it.strip('s')}_t" for it in ("8", "16", "32s")},
    ),
    (
        f"{_FRACTALS}, uint64_t sid, bool transposes, addr_cal_mode_t mode",
        f"LoadData(OnChip(dst, TPosition::API), {_IN_L1.format('src')}, "
        "LoadData2DParams(first, repeats, srcStride, sid, dstGap, transposes, mode)",
        {"load_cbuf_to_ca": "A2", "load_cbuf_to_cb": "B2"},
    ),
    (
        f"{_FRACTALS}, bool mode, uint64_t fractalGap",
        f"LoadDataWithTranspose(OnChip(dst, TPosition::API), {_IN_L1.format('src')}, "
        "LoadData2dTransposeParams(first, repeats, srcStride, dstGap, fractalGap, mode)",
        {"load_cbuf_to_ca_transpose": "A2", "load_cbuf_to_cb_transpose": "B2"},
    ),
    (_FROM_L0C, _FIXPIPE, {"copy_matrix_cc_to_gm": "OnPointer(dst)", "copy_matrix_cc_to_cbuf": _IN_L1.format("dst")}),
    (
        f"uint8_t* dst, T* src0, T* src1, {_numbers('repeats', *_THREE)}",
        f"Compare<T, uint8_t, false>(OnChip(dst), OnChip(src0), OnChip(src1), CMPMODE::API, {_BINARY}",
        {f"vcmpv_{it.lower()}": it for it in _COMPARISONS},
    ),
    (
        f"uint8_t* dst, T* src, AscendC::PrimT<T> value, {_numbers('repeats', *_TWO)}",
        f"CompareScalar<T, uint8_t, false>(OnChip(dst), OnChip(src), value, CMPMODE::API, {_UNARY}",
        {f"vcmpvs_{it.lower()}": it for it in _COMPARISONS},
    ),
    (
        f"T* dst, T* src, AscendC::PrimT<T> value, {_numbers('repeats', *_TWO)}, bool rounds",
        f"API<T, false>(OnChip(dst), OnChip(src), value, {_UNARY}, rounds",
        {"vshr": "ShiftRight"},
    ),
    (
        f"T* dst, T* src, {_numbers('repeats', *_TWO)}",
        f"API<T, false>(OnChip(dst), OnChip(src), MASK_PLACEHOLDER, repeats, CopyRepeatParams({', '.join(_TWO)})",
        {"vcopy": "Copy"},
    ),
    (
        "uint64_t word",
        "API",
        {
            "set_nd_para": "SetFixpipeNz2ndFlag(word, word >> 16, word >> 32",
            "set_quant_pre": "SetFixpipePreQuantFlag(word",
            "set_mov_pad_val": "SetPadValue<uint32_t>(word",
            "set_padding": "SetLoadDataPaddingValue<uint16_t>(word",
        },
    ),
    (_numbers("high", "low"), "SetVectorMask<half>(high, low", {"set_vector_mask": ""}),
    ("uint64_t flag", "CrossCoreWaitFlag(flag", {"wait_flag_dev": ""}),
    (
        "",
        "API(",
        {"set_mask_count": "SetMaskCount", "set_mask_norm": "SetMaskNorm", "set_atomic_none": "SetAtomicNone"},
    ),
]
_TYPES = {
    "f32": "float", "f16": "half", "bf16": "bfloat16_t", "s64": "int64_t", "s32": "int32_t", "s16": "int16_t",
    "s8": "int8_t", "u8": "uint8_t",
}  # fmt: skip
_MODES = {"": "NONE", "r": "RINT", "f": "FLOOR", "c": "CEIL", "a": "ROUND", "z": "TRUNC", "o": "ODD"}


def declarations() -> Iterator[tuple[str, str]]:
    """Each name with its C++. The rules of Cast refuse a conversion that the target lacks."""
    for parameters, call, apis in _FORMS:
        yield from ((name, _function(name, parameters, call.replace("API", api))) for name, api in apis.items())
    for src, dst, mode in product(_TYPES, _TYPES, _MODES):
        name, to, origin = f"vconv_{src}2{dst}{mode}", _TYPES[dst], _TYPES[src]
        call = f"Cast<{to}, {origin}, false>(OnChip(dst), OnChip(src), RoundMode::CAST_{_MODES[mode]}, {_UNARY}"
        yield name, _function(name, f"{to}* dst, {origin}* src, {_numbers('repeats', *_TWO)}", call)


def _function(name: str, parameters: str, call: str) -> str:
    slots = ", ".join(f"typename {it}" for it in "TU" if f"{it}*" in parameters)
    parameters = ", ".join(filter(None, [parameters, "ascheck::Where at = ascheck::Here()"]))
    body = f"using namespace AscendC; using namespace ascheck; {call}{'' if call.endswith('(') else ', '}at);"
    return f"{f'template <{slots}>' if slots else 'inline'} void {name}({parameters}) {{ {body} }}\n"
