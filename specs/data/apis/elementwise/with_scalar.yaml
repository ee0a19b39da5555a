families:
  shift:
    family: with-scalar
    types: {a2: [int16_t, uint16_t, int32_t, uint32_t]}
    rules: [shift-range]

apis:
  Adds:
    family: with-scalar
    summary: dst = src + scalarValue
    page: Memory矢量计算/基础算术/Adds.md
    types: &arithmetic {910a: [half, float], "310p, a2": [half, float, int16_t, int32_t]}
  Muls:
    facts: {zero_absorbs: true}
    family: with-scalar
    summary: dst = src * scalarValue
    page: Memory矢量计算/基础算术/Muls.md
    types: *arithmetic
  Maxs:
    family: with-scalar
    summary: dst = max(src, scalarValue)
    page: Memory矢量计算/基础算术/Maxs.md
    types: &ordering {"310p, a2": [half, float, int16_t, int32_t]}
  Mins:
    family: with-scalar
    summary: dst = min(src, scalarValue)
    page: Memory矢量计算/基础算术/Mins.md
    types: *ordering
  ShiftLeft:
    family: shift
    summary: dst = src << scalarValue, keeping the sign bit of a signed type
    page: Memory矢量计算/逻辑计算/ShiftLeft.md
  ShiftRight:
    family: shift
    summary: dst = src >> scalarValue; roundEn adds the last bit shifted out of a signed type
    page: Memory矢量计算/逻辑计算/ShiftRight.md
    parameters:
      roundEn: {type: bool, default: false}
    overloads:
      mask: [dst, src, scalarValue, mask, repeatTime, UnaryRepeatParams, roundEn, isSetMask]
      bits: [dst, src, scalarValue, maskWords, repeatTime, UnaryRepeatParams, roundEn, isSetMask]
  LeakyRelu:
    family: with-scalar
    summary: dst = src * scalarValue where the sign bit of src is set, else src
    page: Memory矢量计算/基础算术/LeakyRelu.md
    types: {"310p, a2": [half, float]}
    notes: [The page's formula passes -0 through. The boundary tables multiply it and are followed.]
  Axpy:
    family: unary
    summary: dst = src * scalarValue + dst, with two roundings
    page: Memory矢量计算/复合计算/Axpy.md
    traits: newer
    slots: [U, T]
    types: {"910a, 310p, a2": [half, float, half -> float]}
    operands:
      dst: {access: update, block_stride: dstBlkStride, repeat_stride: dstRepStride}
      src: {access: read, type: U, block_stride: srcBlkStride, repeat_stride: srcRepStride}
    parameters:
      scalarValue: {type: U}
    overloads:
      count: [dst, src, scalarValue, count]
      mask: [dst, src, scalarValue, mask, repeatTime, UnaryRepeatParams, isSetMask]
      bits: [dst, src, scalarValue, maskWords, repeatTime, UnaryRepeatParams, isSetMask]
    rules: [no-mixed-overlap]
