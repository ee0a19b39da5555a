apis:
  Duplicate:
    family: counted
    summary: dst = scalarValue
    page: Memory矢量计算/数据填充/Duplicate.md
    traits: neither
    accuracy: bit-copy
    types:
      "910a, 310p, a2": [half, float, int16_t, uint16_t, int32_t, uint32_t]
      a2: [bfloat16_t]
    operands:
      dst: {access: write, block_stride: dstBlockStride, repeat_stride: dstRepeatStride}
    parameters:
      scalarValue: {type: T}
      dstBlockStride: {type: uint16_t, unit: blocks}
      dstRepeatStride: {type: uint8_t, unit: blocks}
    overloads:
      count: [dst, scalarValue, count]
      mask: [dst, scalarValue, mask, repeatTime, dstBlockStride, dstRepeatStride, isSetMask]
      bits: [dst, scalarValue, maskWords, repeatTime, dstBlockStride, dstRepeatStride, isSetMask]
    rules: [block-stride-range]
    notes: [The page lists bfloat16_t for 910a and 310p. The vendor's source refuses it there.]
  Copy:
    family: vector
    summary: dst = src, under a mask
    page: Memory矢量计算/数据搬运/UB与UB数据搬运/UBToUB掩码式高维数据搬运(Copy).md
    accuracy: bit-copy
    types: {a2: [half, bfloat16_t, float, int16_t, uint16_t, int32_t, uint32_t]}
    operands:
      dst: {access: write, block_stride: dstStride, repeat_stride: dstRepeatSize}
      src: {access: read, block_stride: srcStride, repeat_stride: srcRepeatSize}
    parameters:
      dstStride: {type: uint16_t, unit: blocks, default: 0}
      srcStride: {type: uint16_t, unit: blocks, default: 0}
      dstRepeatSize: {type: uint16_t, unit: blocks, default: 8}
      srcRepeatSize: {type: uint16_t, unit: blocks, default: 8}
    structs:
      CopyRepeatParams: [dstStride, srcStride, dstRepeatSize, srcRepeatSize]
    overloads:
      mask: [dst, src, mask, repeatTime, CopyRepeatParams, isSetMask]
      bits: [dst, src, maskWords, repeatTime, CopyRepeatParams, isSetMask]
    forms:
      register-mask: {overload: mask, lanes: continuous, register: true}
      register-bits: {overload: mask, lanes: bits, register: true}
      counter: {overload: mask, lanes: count, register: true, counter: true, per_repeat: true}
      counter-bits: {overload: bits, lanes: count, counter: true, per_repeat: true}
    rules: [block-stride-range, copy-repeat-stride-range, overlap-in-repeat, overlap-across-repeats]
    notes: ["In counter mode the count is for each repeat, may span more than 8 blocks, and repeatTime applies."]
