# What the elementwise APIs share. An overload lists its arguments in the order of the C++ call;
# the compile-time ones follow the types as template arguments.
families:
  vector:
    executor: vector
    pipe: V
    accuracy: exact
    traits: both
    slots: [T]
    parameters:
      mask: {type: uint64_t, unit: lanes}
      maskWords: {type: "uint64_t[2]"}
      repeatTime: {type: uint8_t, unit: repeats}
      isSetMask: {type: bool, default: true, compile_time: true}
    forms:
      mask: {overload: mask, lanes: continuous}
      bits: {overload: bits, lanes: bits}
    rules: [api-on-target, type-supported, operand-position, operand-alignment, memory-capacity, tensor-extent,
            repeat-range, mask-range, mask-nonzero, dst-block-stride, empty-call, continuous-mask-as-count]
    cpu_checks:
      - {parameters: [mask], max: widest.elements_in(256), source: CheckMaskValue in impl/basic_api/kernel_npu_debug.h}
      - {parameters: [mask, sum(maskWords)], min: 1, when: isSetMask and repeatTime,
         hint: the check may measure the tensors of an empty mask wrongly, source: "asc-tools, api_check/kernel_base_check.cpp"}

  counted:
    family: vector
    parameters:
      count: {type: int32_t, unit: elements}
    forms:
      count: {overload: count, lanes: count}
      register-mask: {overload: mask, lanes: continuous, register: true}
      register-bits: {overload: mask, lanes: bits, register: true}
      counter: {overload: mask, lanes: count, register: true, counter: true, targets: [310p, a2]}
      counter-bits: {overload: bits, lanes: count, counter: true, targets: [310p, a2]}
    effects: [{overloads: [count], targets: [310p, a2], mask: full, counter_mode: ended}]
    rules: [count-range, repeat-stride-range, counter-zero-repeats]

  unary:
    family: counted
    operands:
      dst: {access: write, block_stride: dstBlkStride, repeat_stride: dstRepStride}
      src: {access: read, block_stride: srcBlkStride, repeat_stride: srcRepStride}
    parameters:
      dstBlkStride: {type: uint16_t, unit: blocks, default: 1}
      srcBlkStride: {type: uint16_t, unit: blocks, default: 1}
      dstRepStride: {type: uint8_t, unit: blocks, default: 8}
      srcRepStride: {type: uint8_t, unit: blocks, default: 8}
    structs:
      UnaryRepeatParams: [dstBlkStride, srcBlkStride, dstRepStride, srcRepStride]
    overloads:
      count: [dst, src, count]
      mask: [dst, src, mask, repeatTime, UnaryRepeatParams, isSetMask]
      bits: [dst, src, maskWords, repeatTime, UnaryRepeatParams, isSetMask]
    rules: [block-stride-range, overlap-in-repeat, overlap-across-repeats]

  with-scalar:
    family: unary
    parameters:
      scalarValue: {type: T}
    overloads:
      count: [dst, src, scalarValue, count, isSetMask]
      mask: [dst, src, scalarValue, mask, repeatTime, UnaryRepeatParams, isSetMask]
      bits: [dst, src, scalarValue, maskWords, repeatTime, UnaryRepeatParams, isSetMask]
    forms:
      register-count: {overload: count, lanes: count, register: true, counter: true, targets: [310p, a2]}

  binary:
    family: counted
    operands:
      dst: {access: write, block_stride: dstBlkStride, repeat_stride: dstRepStride}
      src0: {access: read, block_stride: src0BlkStride, repeat_stride: src0RepStride}
      src1: {access: read, block_stride: src1BlkStride, repeat_stride: src1RepStride}
    parameters:
      dstBlkStride: {type: uint8_t, unit: blocks, default: 1}
      src0BlkStride: {type: uint8_t, unit: blocks, default: 1}
      src1BlkStride: {type: uint8_t, unit: blocks, default: 1}
      dstRepStride: {type: uint8_t, unit: blocks, default: 8}
      src0RepStride: {type: uint8_t, unit: blocks, default: 8}
      src1RepStride: {type: uint8_t, unit: blocks, default: 8}
    structs:
      BinaryRepeatParams: [dstBlkStride, src0BlkStride, src1BlkStride, dstRepStride, src0RepStride, src1RepStride]
    overloads:
      count: [dst, src0, src1, count]
      mask: [dst, src0, src1, mask, repeatTime, BinaryRepeatParams, isSetMask]
      bits: [dst, src0, src1, maskWords, repeatTime, BinaryRepeatParams, isSetMask]
    rules: [binary-block-stride-range, overlap-in-repeat, overlap-across-repeats]

  binary-converting:
    family: binary
    slots: [U, T]
    operands:
      src0: {access: read, type: U, block_stride: src0BlkStride, repeat_stride: src0RepStride}
      src1: {access: read, type: U, block_stride: src1BlkStride, repeat_stride: src1RepStride}
