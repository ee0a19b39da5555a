# What the vector APIs of several families share, where their operands do not all follow the lanes.
families:
  vector-unit:
    pipe: V
    accuracy: bit-copy
    traits: newer
    slots: [T]
    rules: [api-on-target, type-supported, operand-position, operand-alignment, memory-capacity, tensor-extent,
            field-range, empty-call]

  masked:
    family: vector-unit
    parameters:
      count: {type: uint32_t, unit: elements, range: [0, 2147483647]}
      mask: {type: uint64_t, unit: lanes, range: [0, 2147483647]}
      maskWords: {type: "uint64_t[2]"}
      repeatTime: {type: uint8_t, unit: repeats}
      isSetMask: {type: bool, default: true, compile_time: true}

  masked-binary:
    family: masked
    parameters:
      dstBlkStride: {type: uint8_t, unit: blocks, default: 1}
      src0BlkStride: {type: uint8_t, unit: blocks, default: 1}
      src1BlkStride: {type: uint8_t, unit: blocks, default: 1}
      dstRepStride: {type: uint8_t, unit: blocks, default: 8}
      src0RepStride: {type: uint8_t, unit: blocks, default: 8}
      src1RepStride: {type: uint8_t, unit: blocks, default: 8}
    structs:
      BinaryRepeatParams: [dstBlkStride, src0BlkStride, src1BlkStride, dstRepStride, src0RepStride, src1RepStride]

  masked-unary:
    family: masked
    parameters:
      dstBlkStride: {type: uint16_t, unit: blocks, default: 1}
      srcBlkStride: {type: uint16_t, unit: blocks, default: 1}
      dstRepStride: {type: uint8_t, unit: blocks, default: 8}
      srcRepStride: {type: uint8_t, unit: blocks, default: 8}
    structs:
      UnaryRepeatParams: [dstBlkStride, srcBlkStride, dstRepStride, srcRepStride]
    forms:
      count: {overload: count, lanes: count}
      mask: {overload: mask, lanes: continuous}
      bits: {overload: bits, lanes: bits}

  to-blocks:
    family: vector-unit
    operands:
      dst: {access: write, block_stride: dstBlkStride, repeat_stride: dstRepStride}
      src: {access: read}
    parameters:
      repeatTime: {type: uint8_t, unit: repeats}
      dstBlkStride: {type: uint16_t, unit: blocks, default: 1}
      dstRepStride: {type: uint16_t, unit: blocks, default: 8}
    forms: {plain: {overload: plain}}
    rules: [disjoint-operands]
