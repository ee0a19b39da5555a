rules:
  compare-mode:
    kind: choice
    choices: row.modes
    targets: [a2]
    parameters: [cmpMode]
    statement: Integers are compared for equality only.
    evidence: documented
    source: 比较与选择/Compare.md
  compare-rounds-down:
    kind: multiple
    parameters: [count]
    multiple: U.elements_in(256)
    hint: the rest is not compared
    severity: warning
    statement: A count compares whole repeats of 256 bytes only. The elements after them get no bits.
    evidence: documented
    source: 比较与选择/Compare.md
  select-mode:
    kind: choice
    clauses:
      - {parameters: [selMode], choices: [VSEL_TENSOR_SCALAR_MODE], overloads: [scalar-count, scalar-mask, scalar-bits]}
      - {parameters: [selMode], choices: [VSEL_CMPMASK_SPR, VSEL_TENSOR_TENSOR_MODE], overloads: [count, mask, bits]}
      - {parameters: [selMode], choices: [VSEL_CMPMASK_SPR], targets: [910a]}
    statement: A scalar goes with VSEL_TENSOR_SCALAR_MODE and a tensor does not. 910a has VSEL_CMPMASK_SPR only.
    evidence: documented
    source: 比较与选择/Select.md
  select-scratch:
    kind: overlap
    forbids: past-scratch
    targets: [310p, a2]
    statement: >-
      Select, except in VSEL_CMPMASK_SPR, and Brcb on 310p take the last 8 KiB of UB. No operand may lie there, and
      what else does is lost.
    evidence: documented
    source: 比较与选择/Select.md; 数据填充/Brcb.md
  result-alignment:
    kind: alignment
    parameters: [dst.address]
    multiple: result_boundary
    statement: >-
      A reduction's dst starts on a multiple of what one repeat writes, or of 32 bytes if that is more: an element,
      a value with its index, or eight results.
    evidence: documented
    source: 归约计算/ReduceRepeat.md; ReduceDataBlock.md
  result-stride:
    kind: nonzero
    parameters: [dstRepStride]
    targets: [910a]
    statement: A reduction's dstRepStride is not 0.
    evidence: documented
    source: 归约计算/ReduceRepeat.md
  reduce-order:
    kind: choice
    clauses:
      - {parameters: [order], choices: [ORDER_VALUE_INDEX], when: &extreme reduceType != "SUM", targets: [910a]}
      - {parameters: [order], choices: [ORDER_VALUE_INDEX, ORDER_INDEX_VALUE], when: *extreme, targets: [310p]}
    targets: [910a, 310p]
    statement: 910a has ORDER_VALUE_INDEX only, and 310p also ORDER_INDEX_VALUE.
    evidence: documented
    source: 归约计算/ReduceRepeat.md
  reduce-space:
    kind: capacity
    parameters: [sharedTmpBuffer.size]
    min: work_space
    statement: >-
      sharedTmpBuffer holds each whole repeat's sum, or its extreme and index. With calIndex it also holds the results
      of each later round, from a new block.
    evidence: documented
    source: 归约计算/ReduceSum.md; ReduceMax.md
  reduce-rounds:
    kind: capacity
    checked_by: instructions.reductions
    severity: warning
    statement: >-
      The source's last round has a wrong mask above 4096 repeats of float or 16384 of half for a sum, and above a
      quarter of that with calIndex. The result is then undefined.
    evidence: vendor-source
    source: ReduceSumFinalStep and ReduceImplThirdStep in kernel_operator_vec_reduce_impl.h
  pair-sums-only:
    kind: choice
    parameters: [reduceType]
    choices: [SUM]
    statement: Pairs can only be summed.
    evidence: documented
    source: 归约计算/ReducePairElem.md
  gather-offset:
    kind: capacity
    checked_by: instructions.gathers
    targets: [310p, a2]
    statement: An offset counts bytes. It leads to a whole element, or for Gatherb a block, inside UB.
    evidence: documented
    source: 离散与聚合/Gather.md
  gather-outside:
    kind: capacity
    checked_by: instructions.gathers
    severity: warning
    targets: [310p, a2]
    statement: The offsets and the base count from the start of src. The page lets them lead past it, which is rarely meant.
    evidence: documented
    source: 离散与聚合/Gather.md
  field-truncated:
    kind: range
    clauses:
      - {parameters: [count], max: 256 * T.elements_in(256) - 1, hint: the number of whole repeats loses its high bits}
      - {parameters: [dstRepStride], max: 255, targets: [310p], hint: only its low 8 bits count}
      - {parameters: [cSize], max: 255, when: channel_repeats, hint: it becomes the repeatTime of one step}
    severity: warning
    targets: [310p, a2]
    statement: >-
      The source passes some numbers on in 8 bits: the whole repeats of a Gather of a count, Gather's dstRepStride on
      310p, and on a2 the cSize of a Transpose to NHWC. The model follows it for Gather, and claims nothing for Transpose.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_vec_gather_intf_impl.h; dav_m200 GatherImpl; dav_c220 GetTransposeParamCal
  index-sequence:
    kind: range
    clauses:
      - {parameters: [mask], min: T.elements_in(32), when: mask, hint: the source adds to the block before dst}
      - {parameters: [mask], max: T.elements_in(256)}
      - {parameters: [repeatTime], min: 1, hint: the source writes the first repeat all the same}
    checked_by: instructions.progressions  # which integers float holds
    severity: warning
    targets: [310p, a2]
    statement: >-
      The source of a progression goes wrong for a mask below one block or above one repeat, and for an int32_t start
      or step that float does not hold. The result is then undefined. CreateVecIndex takes a repeatTime of 0 as 1.
    evidence: vendor-source
    source: kernel_operator_vec_createvecindex_impl.h; arithprogression_common_impl.h of CANN 8.1
  register-space:
    kind: capacity
    parameters: [dst.size]
    min: api.operands["dst"].least_bytes
    severity: warning
    targets: [310p, a2]
    statement: The dst of GetCmpMask has at least 128 bytes, though the register has 16.
    evidence: documented
    source: 比较与选择/GetCmpMask(ISASI).md
  gather-pattern:
    kind: range
    parameters: [src1Pattern]
    min: 1
    max: 6
    targets: [310p]
    statement: 310p lacks pattern 7.
    evidence: documented
    source: 比较与选择/GatherMask.md
  transpose-shape:
    kind: multiple
    clauses:
      - {parameters: [hSize, wSize, T.bits], choices: [16], when: is_square}
      - parameters: [wSize]
        max: 4095 // max(hSize, 1)
        multiple: T.elements_in(32) // gcd(hSize, T.elements_in(32))
        when: not is_square
        hint: hSize * wSize fills whole blocks, and is at most 4095
    targets: [310p, a2]
    statement: hSize * wSize is at most 4095, and fills whole blocks. TRANSPOSE_ND2ND_B16 takes 16 by 16 of 16 bits.
    evidence: documented
    source: 数据排布转换/Transpose.md
  transpose-space:
    kind: capacity
    parameters: [sharedTmpBuffer.size]
    min: work_space
    targets: [a2]
    statement: >-
      With several channels sharedTmpBuffer has (cSize + 2) * 512 bytes to NHWC, and (2 * cSize + 1) * 512 to NCHW.
      8-bit types need twice that. 310p leaves it alone.
    evidence: documented
    source: 数据排布转换/Transpose.md
  transpose-type:
    kind: choice
    parameters: [T.name]
    choices: [uint16_t]
    when: is_square and T.bits == 16
    severity: warning
    targets: [310p, a2]
    statement: TRANSPOSE_ND2ND_B16 takes uint16_t only. The CPU mode stops on half and int16_t, and a card's build has no check.
    evidence: documented
    source: 数据排布转换/Transpose.md; impl/basic_api/kernel_operator_vec_transpose_intf_impl.h
  pad-length:
    kind: multiple
    parameters: [blockLen]
    multiple: T.size_of(1)
    targets: [a2]
    statement: blockLen counts bytes, and is a multiple of the element's size.
    evidence: documented
    source: GMToUB非对齐数据搬运(DataCopyPad).md
  pad-size:
    kind: range
    parameters: [leftPadding, rightPadding]
    max: T.elements_in(32)
    when: blockCount and blockLen
    targets: [a2]
    statement: leftPadding and rightPadding count elements, and each takes at most 32 bytes.
    evidence: documented
    source: GMToUB非对齐数据搬运(DataCopyPad).md
  pad-wide-value:
    kind: choice
    parameters: [paddingValue]
    choices: [0]
    when: isPad and T.bits == 64 and blockCount and blockLen
    targets: [a2]
    statement: A 64-bit type is padded with 0 only.
    evidence: documented
    source: GMToUB非对齐数据搬运(DataCopyPad).md
  in-place-undocumented:
    kind: overlap
    forbids: in-place
    severity: warning
    statement: The page forbids dst to be src. The source reads each element before it writes it, and is followed.
    evidence: vendor-source
    source: impl/adv_api/detail/math
