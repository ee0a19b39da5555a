apis:
  Cast:
    family: unary
    exempt_from: {deq-scale-set: [910a]}
    summary: dst = src, converted with roundMode
    page: Memory矢量计算/类型转换/Cast.md
    traits: newer
    slots: [U, T]
    operands:
      src: {access: read, type: U, block_stride: srcBlkStride, repeat_stride: srcRepStride}
    parameters:
      roundMode:
        type: RoundMode
        choices: &any [CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD]
    overloads:
      count: [dst, src, roundMode, count]
      mask: [dst, src, roundMode, mask, repeatTime, UnaryRepeatParams, isSetMask]
      bits: [dst, src, roundMode, maskWords, repeatTime, UnaryRepeatParams, isSetMask]
    rules: [round-mode, int4-pairs, deq-scale-set]
    types:
      "910a, 310p, a2":
        - {types: int8_t -> half, modes: &none [CAST_NONE]}
        - {types: uint8_t -> half, modes: *none}
        - {types: half -> float, modes: *none}
        - {types: half -> int32_t, modes: &five [CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC]}
        - {types: float -> int32_t, modes: *five}
      "910a, 310p":
        - {types: half -> int8_t, modes: &older [CAST_NONE, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC]}
        - {types: half -> uint8_t, modes: *older}
        - {types: float -> half, modes: [CAST_NONE, CAST_ODD]}
        - {types: int32_t -> float, modes: *none}
      "310p, a2":
        - {types: int32_t -> int16_t, modes: *none}
        - {types: int32_t -> half, modes: *any, deq_scale: true}
      310p:
        - {types: int16_t -> half, modes: *none}
        - {types: half -> int4b_t, modes: *none}
        - {types: half -> int16_t, modes: [CAST_RINT]}
      a2:
        - {types: half -> int4b_t, modes: &six [CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC]}
        - {types: half -> int8_t, modes: *six}
        - {types: half -> uint8_t, modes: *six}
        - {types: half -> int16_t, modes: *five}
        - {types: bfloat16_t -> float, modes: *none}
        - {types: bfloat16_t -> int32_t, modes: *five}
        - {types: float -> half, modes: *any}
        - {types: float -> bfloat16_t, modes: *five}
        - {types: float -> float, modes: *five}
        - {types: float -> int16_t, modes: *five}
        - {types: float -> int64_t, modes: *five}
        - {types: int4b_t -> half, modes: *none}
        - {types: int16_t -> half, modes: *six}
        - {types: int16_t -> float, modes: *none}
        - {types: int32_t -> float, modes: *six}
        - {types: int32_t -> int64_t, modes: *none}
        - {types: int64_t -> int32_t, modes: *none}
        - {types: int64_t -> float, modes: *five}
    notes:
      - float -> float rounds to an integral value.
      - int32_t -> half multiplies by the scale of SetDeqScale and ignores the mode.
      - For 910a and 310p the page lists float -> int64_t and omits float -> int32_t, and for 910a it lists
        int16_t -> half. The vendor's source has the opposite, and is followed.
  CastDequant:
    family: masked-unary
    aliases: [CastDeq]
    summary: dst = cast(src * scale + offset), with what SetDeqScale gave
    in_cann_8: CastDeq
    after_cann_8: [{types: [int32_t]}]
    page: Memory矢量计算/复合计算/CastDequant.md
    accuracy: exact
    slots: [U, T]
    template: [T, U, isSetMask, isVecDeq, halfBlock]
    types:
      "310p, a2": [{types: int16_t -> int8_t, deq_scale: true}, {types: int16_t -> uint8_t, deq_scale: true}]
      a2: [{types: int32_t -> half, deq_scale: true}]
    operands:
      dst: {access: write, block_stride: dstBlkStride, repeat_stride: dstRepStride}
      src: {access: read, type: U, block_stride: srcBlkStride, repeat_stride: srcRepStride}
    parameters:
      isVecDeq: {type: bool, default: true, compile_time: true}
      halfBlock: {type: bool, default: true, compile_time: true}
    overloads:
      count: [dst, src, count, isVecDeq, halfBlock]
      mask: [dst, src, mask, repeatTime, UnaryRepeatParams, isSetMask, isVecDeq, halfBlock]
      bits: [dst, src, maskWords, repeatTime, UnaryRepeatParams, isSetMask, isVecDeq, halfBlock]
    effects: [{overloads: [count], mask: full, counter_mode: ended}]
    rules: [deq-scale-set]
    unmodelled_calls: {a table of scales (isVecDeq): isVecDeq and not T.is_float}
    notes:
      - A block of int16_t gives half a block of bytes, the second half if halfBlock.
