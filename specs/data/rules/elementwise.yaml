rules:
  repeat-range:
    kind: range
    parameters: [repeatTime]
    max: 255
    statement: repeatTime has 8 bits, so 256 would become 0.
    evidence: documented
    source: SIMD计算说明/高维切分.md
  repeat-stride-range:
    kind: range
    parameters: [dstRepStride, srcRepStride, src0RepStride, src1RepStride, dstRepeatStride]
    max: 255
    statement: A repeat stride has 8 bits.
    evidence: documented
    source: 辅助数据结构/UnaryRepeatParams.md; 辅助数据结构/BinaryRepeatParams.md
  binary-block-stride-range:
    kind: range
    parameters: [dstBlkStride, src0BlkStride, src1BlkStride]
    max: 255
    statement: A block stride of a two-operand call has 8 bits.
    evidence: documented
    source: 辅助数据结构/BinaryRepeatParams.md
  block-stride-range:
    kind: range
    parameters: [dstBlkStride, srcBlkStride, dstBlockStride, dstStride, srcStride]
    max: 65535
    statement: A block stride has 16 bits.
    evidence: documented
    source: 辅助数据结构/UnaryRepeatParams.md; the Duplicate and Copy pages
  copy-repeat-stride-range:
    kind: range
    parameters: [dstRepeatSize, srcRepeatSize]
    max: 4095
    statement: A repeat stride of Copy has 12 bits.
    evidence: documented
    source: UBToUB掩码式高维数据搬运(Copy).md
  mask-range:
    kind: range
    parameters: [mask]
    max: 2147483647
    statement: A continuous mask is not negative. One above the lanes of a repeat enables them all.
    evidence: documented
    source: SIMD计算说明/掩码/通用说明.md
  shift-range:
    kind: range
    parameters: [scalarValue]
    max: T.bits
    statement: A shift count lies between 0 and the type's width.
    evidence: documented
    source: 逻辑计算/ShiftLeft.md; 逻辑计算/ShiftRight.md
  round-mode:
    kind: choice
    choices: row.modes
    parameters: [roundMode]
    statement: The rounding mode must be one that the pair of types has on the target.
    evidence: vendor-source
    source: impl/basic_api/dav_*/kernel_operator_vec_vconv_impl.h
  mask-nonzero:
    kind: nonzero
    clauses:
      - {parameters: [mask], min: 1, when: sets_mask and not registers.counter_mode}
      - parameters: [mask_bits % (1 << lane_count)]
        min: 1
        when: mask_bits is not None and not registers.counter_mode and (sets_mask or "mask" not in registers.unknown)
        hint: the mask enables no lane
    targets: [910a, 310p]
    statement: In normal mode the mask must enable a lane.
    evidence: vendor-source
    source: asc-tools cpudebug/src/api_check/kernel_base_check.cpp
  int4-pairs:
    kind: multiple
    clauses:
      - {parameters: [count], multiple: 2}
      - {parameters: [mask], multiple: 2, when: sets_mask and mask < lane_count and not registers.counter_mode}
      - {parameters: [mask], max: 0, when: sets_mask and registers.counter_mode, hint: its bits make an odd count}
      - {parameters: [mask_bits], multiple: 2, when: mask_bits is not None and registers.counter_mode}
      - parameters: [(mask_bits ^ mask_bits >> 1) & (1 << lane_count) // 3]
        choices: [0]
        when: mask_bits is not None and not registers.counter_mode
        hint: each bit of that is a pair of which the mask enables one
    types: [int4b_t]
    statement: Both int4 elements of a byte are enabled, or neither.
    evidence: documented
    source: 类型转换/Cast.md
  dst-block-stride:
    kind: overlap
    forbids: blocks-coincide
    clauses: [{parameters: [dstBlkStride], min: 1, when: fills_blocks}]
    statement: A destination block stride of 0 is undefined once a repeat spans two blocks.
    evidence: documented
    source: SIMD计算说明/高维切分.md
  overlap-in-repeat:
    kind: overlap
    forbids: in-repeat
    statement: Within a repeat, dst and a source coincide lane for lane or are disjoint.
    evidence: documented
    source: SIMD-API/通用说明和约束.md
  overlap-across-repeats:
    kind: overlap
    forbids: across-repeats
    statement: A repeat must not read what an earlier repeat wrote.
    evidence: documented
    source: SIMD-API/通用说明和约束.md
  no-mixed-overlap:
    kind: overlap
    forbids: over-narrower
    statement: With half sources and a float destination, dst must not overlap a source at all.
    evidence: documented
    source: 复合计算/MulAddDst.md
  deq-scale-set:
    kind: register
    clauses:
      - {parameters: [registers.deq_scale], when: row.deq_scale and T.is_float, hint: no scale has been set}
      - {parameters: [registers.deq_word], when: row.deq_scale and not T.is_float, hint: "give a scale, an offset and a sign"}
    statement: SetDeqScale must come before a call that scales.
    evidence: documented
    source: 类型转换/Cast.md; 复合计算/AddDeqRelu.md
  deq-relu-mask:
    kind: range
    clauses:
      - {parameters: [isSetMask], choices: [true]}
      - {parameters: [registers.counter_mode], choices: [false], overloads: [mask, bits]}
      - {parameters: [mask], max: 64}
      - {parameters: ["maskWords[1:]"], max: 0}
    targets: [a2]
    statement: >-
      AddDeqRelu needs its own mask, of at most 64 lanes, in normal mode. Its sequence applies the mask
      to halves too, and resets it midway.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_vec_binary_impl.h
  reserved-scratch:
    kind: overlap
    forbids: in-scratch
    targets: [a2]
    statement: The call uses the last 8 KiB of UB as scratch, so no operand may lie there.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_vec_binary_impl.h
  continuous-mask-as-count:
    kind: register
    clauses:
      - {parameters: [registers.counter_mode], choices: [false], when: isSetMask and mask >= 0, hint: the mask is a count}
    severity: warning
    statement: >-
      In counter mode a continuous mask is still turned into a bit pattern, and that pattern is the
      count. Pass the count as mask[0], or through SetVectorMask.
    evidence: vendor-source
    source: SetMask in impl/basic_api/kernel_utils_base.h
  counter-zero-repeats:
    kind: nonzero
    parameters: [repeatTime]
    when: registers.counter_mode and (mask_bits is None or mask_bits % (1 << 32))
    severity: warning
    targets: [310p, a2]
    statement: >-
      One page says that counter mode ignores repeatTime, and another that a repeatTime of 0 makes the call do nothing.
      The model does the work, under the assumption counter-ignores-repeats. Pass 1.
    evidence: documented
    source: 掩码/接口内设置Mask.md; Add.md
  wide-bitwise-count:
    kind: range
    parameters: [T.bits]
    max: 16
    hint: the count is of 16-bit lanes
    severity: warning
    types: [int32_t, uint32_t]
    statement: And and Or count 16-bit lanes even for 32-bit types, so half as many elements are done.
    evidence: documented
    source: 逻辑计算/And.md
