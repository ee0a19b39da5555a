rules:
  compare-mode:
    kind: choice
    targets: [a2]
    parameters: [cmpMode]
    statement: Integers are compared for equality only.
    evidence: documented
    source: 比较与选择/Compare.md
  compare-rounds-down:
    kind: multiple
    severity: warning
    statement: A count compares whole repeats of 256 bytes only. The elements after them get no bits.
    evidence: documented
    source: 比较与选择/Compare.md
  select-mode:
    kind: state
    statement: A scalar goes with VSEL_TENSOR_SCALAR_MODE and a tensor does not. 910a has VSEL_CMPMASK_SPR only.
    evidence: documented
    source: 比较与选择/Select.md
  select-scratch:
    kind: capacity
    targets: [310p, a2]
    statement: >-
      Select, except in VSEL_CMPMASK_SPR, and Brcb on 310p take the last 8 KiB of UB. No operand may lie there, and
      what else does is lost.
    evidence: documented
    source: 比较与选择/Select.md; 数据填充/Brcb.md
  result-alignment:
    kind: multiple
    statement: >-
      A reduction's dst starts on a multiple of what one repeat writes, or of 32 bytes if that is more: an element,
      a value with its index, or eight results.
    evidence: documented
    source: 归约计算/ReduceRepeat.md; ReduceDataBlock.md
  result-stride:
    kind: nonzero
    targets: [910a]
    statement: A reduction's dstRepStride is not 0.
    evidence: documented
    source: 归约计算/ReduceRepeat.md
  reduce-order:
    kind: state
    targets: [910a, 310p]
    statement: 910a has ORDER_VALUE_INDEX only, and 310p also ORDER_INDEX_VALUE.
    evidence: documented
    source: 归约计算/ReduceRepeat.md
  reduce-space:
    kind: capacity
    statement: sharedTmpBuffer holds each repeat's sum, or its extreme and index.
    evidence: documented
    source: 归约计算/ReduceSum.md; ReduceMax.md
  pair-sums-only:
    kind: state
    statement: Pairs can only be summed.
    evidence: documented
    source: 归约计算/ReducePairElem.md
  gather-offset:
    kind: capacity
    targets: [310p, a2]
    statement: An offset counts bytes. It leads to a whole element, or for Gatherb a block, inside UB.
    evidence: documented
    source: 离散与聚合/Gather.md
  gather-pattern:
    kind: state
    targets: [310p]
    statement: 310p lacks pattern 7.
    evidence: documented
    source: 比较与选择/GatherMask.md
  transpose-shape:
    kind: multiple
    targets: [310p, a2]
    statement: hSize * wSize is at most 4095, and fills whole blocks. TRANSPOSE_ND2ND_B16 takes 16 by 16 of 16 bits.
    evidence: documented
    source: 数据排布转换/Transpose.md
  pad-length:
    kind: multiple
    targets: [a2]
    statement: blockLen counts bytes, and is a multiple of the element's size.
    evidence: documented
    source: GMToUB非对齐数据搬运(DataCopyPad).md
  pad-size:
    kind: capacity
    targets: [a2]
    statement: leftPadding and rightPadding count elements, and each takes at most 32 bytes.
    evidence: documented
    source: GMToUB非对齐数据搬运(DataCopyPad).md
  pad-wide-value:
    kind: state
    targets: [a2]
    statement: A 64-bit type is padded with 0 only.
    evidence: documented
    source: GMToUB非对齐数据搬运(DataCopyPad).md
  in-place-undocumented:
    kind: overlap
    severity: warning
    statement: The page forbids dst to be src. The source reads each element before it writes it, and is followed.
    evidence: vendor-source
    source: impl/adv_api/detail/math
