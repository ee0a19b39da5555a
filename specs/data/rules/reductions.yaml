rules:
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
    kind: range
    parameters: [repeatTime]
    max: most_repeats
    when: has_rounds and not registers.counter_mode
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
  extreme-held:
    kind: register
    parameters: [registers.extreme]
    choices: "[T.name]"
    when: row
    statement: The extreme comes from a reduction of this type, over consecutive data and not in counter mode.
    evidence: documented
    source: GetReduceRepeatMaxMinSpr(ISASI).md
