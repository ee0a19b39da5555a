rules:
  merge-lists:
    kind: choice
    parameters: [validBit]
    choices: [3, 7, 15]
    statement: A merge takes the first two, three or four lists.
    evidence: documented
    source: 排序组合（ISASI）/MrgSort.md
  merge-repeats:
    kind: range
    parameters: [repeatTimes]
    max: 1
    when: validBit != 15 or ifExhaustedSuspension or min(elementLengths) != max(elementLengths)
    hint: only a whole merge of four lists of one length can repeat
    statement: A merge repeats only if it has four lists of one length, which lie end to end, and does not stop early.
    evidence: documented
    source: 排序组合（ISASI）/MrgSort.md
  merge-sorted:
    kind: state
    checked_by: instructions.sorts
    statement: Each list of a merge is already sorted, from the greatest score down.
    evidence: documented
    source: 排序组合（ISASI）/MrgSort.md
  merge-stopped:
    kind: register
    clauses: [{parameters: [registers.merge_stopped], hint: the last merge must have ifExhaustedSuspension}]
    statement: GetMrgSortResult follows a merge that stops at the end of a list.
    evidence: documented
    source: 排序组合（ISASI）/GetMrgSortResult.md
  concat-source:
    kind: capacity
    parameters: [src.size]
    min: T.size_of(16 * repeatTime)
    statement: The source of Concat has 16 elements for each repeat.
    evidence: documented
    source: 排序操作/Concat.md
  extract-overrun:
    kind: capacity
    severity: warning
    types: [half]
    parameters: [dstIndex.size]
    min: 256 * repeatTime
    hint: the vendor's code writes twice the indices that were asked for
    statement: >-
      For half, the vendor's Extract writes 64 indices in each repeat, where its own check asks for room for 32.
      Nothing is claimed of the bytes that the second half lands on.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_proposal_intf_impl.h
  topk-shape:
    kind: range
    clauses:
      - {parameters: [inner], min: 32, max: 4096, multiple: 32}
      - {parameters: [inner], max: 32, when: small}
      - {parameters: [n, k], min: 1, max: 4096}
      - {parameters: [n], max: inner}
      - {parameters: [k], max: n}
      - {parameters: [outter], min: 1}
      - {parameters: [outter], max: 255, when: small, hint: each row is a repeat of one Sort32}
      - {parameters: [isHasfinish], choices: [false], when: small}
    statement: >-
      1 <= k <= n <= inner, and inner is a multiple of 32, up to 4,096. The small mode has rows of 32, at most 255 of
      them, and no `finish`.
    evidence: documented
    source: 排序操作/TopK.md. The 255 rows are from topk_v220_impl.h.
  topk-tiling:
    kind: choice
    clauses:
      - {parameters: [sortRepeat], choices: "[normal * inner // 32]", hint: the tiling is empty or was made for another inner or mode}
      - {parameters: [innerDataSize], choices: "[per_pair * inner]", when: normal, hint: the tiling was made for another type}
      - {parameters: [maskVreducev2FourBytes], choices: "[2 * k]", when: normal, hint: &k the tiling was made for another k}
      - {parameters: [srcIndexOffset], min: 2 * per_pair * inner, when: normal and own_indices,
         hint: &given the tiling was made with isInitIndex}
      - {parameters: [maskOffset], choices: "[outter * value_pitch]", when: not isLargest, hint: the tiling was made for another outter}
      - {parameters: [vreduceIdxMask0], choices: "[2 * first_pairs]", when: small, hint: *k}
      - {parameters: [vreduceIdxMask1], choices: "[2 * later_pairs]", when: small, hint: *k}
      - {parameters: [vreduceValMask0], choices: "[first_pairs * (typeSize == 4)]", when: small, hint: the tiling was made for another type}
      - {parameters: [topkMrgSrc1MaskSizeOffset], min: patterns_at, when: small, hint: the tiling was made for fewer rows or with isLargest}
      - {parameters: [topkNSmallSrcIndexOffset], min: patterns_at, when: small and own_indices, hint: *given}
    statement: The tiling comes from TopKTilingFunc, for the call's own shape, k, type and mode. The kernel uses it unchecked.
    evidence: vendor-source
    source: impl/adv_api/detail/sort/topk/topk_v220_impl.h
