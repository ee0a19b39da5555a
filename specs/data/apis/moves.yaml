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

  DataCopy:
    executor: move
    summary: Copies whole 32-byte blocks between memories.
    page: Memory矢量计算/数据搬运/GM与UB数据搬运/GM与UB高维切分数据搬运(DataCopy).md
    accuracy: bit-copy
    traits: both
    slots: [T]
    types:
      "910a, 310p, a2": [half, float, double, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t]
      a2: [bfloat16_t]
    operands:
      dst: {access: write, memory: [UB, GM]}
      src: {access: read, memory: [UB, GM]}
    parameters:
      count: {type: uint32_t, unit: elements}
      blockCount: {type: uint16_t, unit: bursts, default: 1}
      blockLen: {type: uint16_t, unit: blocks, default: 0}
      srcStride: {type: uint16_t, unit: blocks, default: 0}
      dstStride: {type: uint16_t, unit: blocks, default: 0}
      dstSliceInfo: {type: "SliceInfo[]"}
      srcSliceInfo: {type: "SliceInfo[]"}
      dimValue: {type: uint32_t, default: 1}
    structs:
      DataCopyParams: [blockCount, blockLen, srcStride, dstStride]
    overloads:
      count: [dst, src, count]
      params: [dst, src, DataCopyParams]
      slice: [dst, src, dstSliceInfo, srcSliceInfo, dimValue]
    forms:
      in-count: {overload: count, route: &in {src: GM, dst: UB, pipe: MTE2}}
      in-params: {overload: params, route: *in}
      out-count: {overload: count, route: &out {src: UB, dst: GM, pipe: MTE3}}
      out-params: {overload: params, route: *out}
      local-count: {overload: count, route: &local {src: UB, dst: UB, pipe: V}}
      local-params: {overload: params, route: *local}
      in-slice:
        overload: slice
        route: *in
        targets: [310p, a2]
        types: &sliced [half, bfloat16_t, float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t]
      out-slice: {overload: slice, route: *out, targets: [310p, a2], types: *sliced}
    cpu_checks:
      - {kind: multiple, names: [count], bytes: 32, source: kernel_operator_data_copy_intf_impl.h}
      - {kind: holds-shape, names: [src], overloads: [slice], source: kernel_check_data_copy_overflow.h}
    unmodelled: {910a: [UB -> L1, L1 -> UB], 310p: [UB -> L1, L1 -> UB], a2: [UB -> L1]}
    rules: [api-on-target, type-supported, operand-position, operand-alignment, memory-capacity, tensor-extent,
            count-range, burst-count-range, burst-field-range, burst-nonzero, copy-overlap, copy-rounds-down,
            empty-call, uninitialised-to-gm, slice-dimensions, slice-bounds, slice-bursts, slice-ub-alignment,
            slice-shape-known, slice-gm-gap]
    notes:
      - srcStride and dstStride (now also srcGap and dstGap) are gaps, from the end of a burst to the next.
      - A SliceInfo is {startIndex, endIndex, stride, burstLen, shapeValue}, and entry 0 is the innermost
        dimension. A call record holds the entries end to end.
