apis:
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
      - {parameters: [count], multiple: widest.elements_in(32), source: kernel_operator_data_copy_intf_impl.h}
      - {parameters: [src.size], min: "widest.size_of(prod(dstSliceInfo[4::5]))", hint: that is the shape of dst,
         source: kernel_check_data_copy_overflow.h}
    unmodelled: {910a: [UB -> L1, L1 -> UB], 310p: [UB -> L1, L1 -> UB], a2: [UB -> L1]}
    rules: [api-on-target, type-supported, operand-position, operand-alignment, memory-capacity, tensor-extent,
            count-range, burst-count-range, burst-field-range, burst-nonzero, copy-overlap, copy-rounds-down,
            empty-call, uninitialised-to-gm, slice-dimensions, slice-bounds, slice-bursts, slice-ub-alignment,
            slice-shape-known, slice-gm-gap]
    out_of_reach: {"is less than a block, which leaves no result to judge": [T.size_of(count) < 32]}
    notes:
      - srcStride and dstStride (now also srcGap and dstGap) are gaps, from the end of a burst to the next.
      - A SliceInfo is {startIndex, endIndex, stride, burstLen, shapeValue}, and entry 0 is the innermost
        dimension. A call record holds the entries end to end.
  ShapeInfo:
    rules: [slice-shape-known]
    member_of: ShapeInfo
    executor: shape
    summary: A tensor's shape. The slice form of DataCopy takes it where shapeValue is 0.
    page: 辅助数据结构/ShapeInfo.md
    targets: [310p, a2]
    overloads: {type: []}
    forms: {in-slice: {overload: type}, out-slice: {overload: type}}
    governs: [DataCopy]
    notes: [Tensors on 910a carry a ShapeInfo too, but no modelled call reads it there.]
