# What the high-level APIs share. Their sizes are derived numbers, which the check, `ascheck tmp-size` and the host
# functions all work out: least_space and most_space, live_nodes and extra_space for the factors, and written_space
# where the kernel writes more than the vendor's minimum. An argument wins over a derived number of its name, so one
# formula serves a call, which has T and count, and the host, which has typeSize and srcShape.
families:
  library:
    executor: library
    pipe: V
    traits: neither
    slots: [T]
    operands:
      # Without it, the framework lends all of UB above what the TPipe has given out.
      sharedTmpBuffer: {access: scratch, type: uint8_t}
    effects: [{mask: full, counter_mode: ended}]
    facts: {works_in_place: false}
    derived:
      typeSize: T.size_of(1)
      extra_space: "0"
      uses_space: least_space
    rules: [api-on-target, type-supported, operand-position, operand-alignment, memory-capacity, tensor-extent,
            tmp-minimum, disjoint-operands]
    out_of_reach: {the framework lends the end of UB: ["end and 'framework-' in form"]}

  # Element by element, in a space of so many repeats as `tmp_factors` says.
  by-element:
    family: library
    executor: function
    types: {a2: [half, float]}
    operands: {dst: {access: write, shape: count}}
    parameters:
      count: {type: uint32_t, unit: elements}
      isReuseSource: {type: bool, default: false, compile_time: true}
    facts: {works_in_place: true, may_reuse_source: false}
    derived:
      srcShape: (count,)
      reuses_source: may_reuse_source and typeSize == 4 and bool(isReuseSource)
      live_nodes: api.tmp_factors["float"] if typeSize == 4 else api.tmp_factors["half"]
      least_space: (live_nodes - reuses_source) * 256
      most_space: (live_nodes - reuses_source) * max(prod(srcShape) * typeSize, 256)
    host:
      sizes: void Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
      factors: void Get{}TmpBufferFactorSize(uint32_t typeSize, uint32_t& live_nodes, uint32_t& extra_space)
    size_notes:
      "The manual's host example wraps here: it takes three tensors of this shape from UB, unsigned.":
        3 * prod(srcShape) * typeSize > target.host_ub_size
    rules: [count-range]

  function:
    family: by-element
    operands: {src: {access: read, shape: count, lost_if: reuses_source}}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, count, isReuseSource]
      framework-space: [dst, src, count, isReuseSource]
    forms: &spaces {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    facts: {counted_by: src}  # with no count, a call takes all of that tensor

  two-sources:
    family: by-element
    operands: {src0: {access: read, shape: count}, src1: {access: read, shape: count}}
    overloads:
      own-space: [dst, src0, src1, sharedTmpBuffer, count, isReuseSource]
      framework-space: [dst, src0, src1, count, isReuseSource]
    forms: *spaces
    facts: {counted_by: src0}
    derived: {works_in_place: typeSize == 2}  # a float result is built up in dst
    rules: [in-place-undocumented]
