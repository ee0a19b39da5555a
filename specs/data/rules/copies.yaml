rules:
  burst-count-range:
    kind: range
    parameters: [blockCount]
    max: 4095
    statement: blockCount has 12 bits.
    evidence: documented
    source: GM与UB高维切分数据搬运(DataCopy).md
  burst-field-range:
    kind: range
    parameters: [blockLen, srcStride, dstStride]
    max: 65535
    statement: blockLen and the two gaps have 16 bits.
    evidence: documented
    source: GM与UB高维切分数据搬运(DataCopy).md
  burst-nonzero:
    kind: nonzero
    parameters: [blockCount, blockLen]
    clauses: [{parameters: [count], min: T.elements_in(32), when: count >= 0}]
    targets: [310p]
    statement: A copy moves at least one block.
    evidence: vendor-source
    source: impl/basic_api/dav_m200/kernel_operator_data_copy_impl.h
  copy-overlap:
    kind: overlap
    forbids: shared-bytes
    statement: The two sides of a copy within UB are the same bytes or are disjoint.
    evidence: assumed
    source: The pages give no order for the blocks of a copy; SIMD-API/通用说明和约束.md forbids overlap by default.
  copy-rounds-down:
    kind: multiple
    parameters: [count]
    multiple: T.elements_in(target.memories[dst.space].alignment if dst.space in ('BT', 'FB') else 32)
    hint: the rest is not moved
    severity: warning
    statement: >-
      DataCopy moves whole 32-byte blocks and drops the rest of a count. The unit is 64 bytes for the bias table, and
      128 for the Fixpipe buffer.
    evidence: documented
    source: GM与UB连续数据搬运(DataCopy).md
  uninitialised-to-gm:
    kind: state
    checked_by: execution.works
    severity: warning
    statement: Data that nothing had written reaches GM.
    evidence: documented
    source: asc-tools docs/02_npu_check_en.md
    npu_check: ErrorRead2
  slice-dimensions:
    kind: range
    targets: [310p, a2]
    parameters: [dimValue]
    min: 1
    max: 8
    statement: A slice has 1 to 8 dimensions.
    evidence: documented
    source: GM与UB切片数据搬运(DataCopy).md
  slice-bounds:
    kind: capacity
    checked_by: instructions.copies.slices
    targets: [310p, a2]
    statement: In each dimension, startIndex < endIndex < the length. The page allows one more; the checker does not.
    evidence: vendor-source
    source: asc-tools cpudebug/src/api_check/kernel_data_copy_slice_check.cpp
  slice-bursts:
    kind: multiple
    checked_by: instructions.copies.slices
    targets: [310p, a2]
    statement: >-
      Both sides have the same burstLen (1 outside entry 0), the same whole number of bursts in a row, and
      the same number of rows, at most 1536.
    evidence: vendor-source
    source: GM与UB切片数据搬运(DataCopy).md; asc-tools cpudebug/src/api_check/kernel_data_copy_slice_check.cpp
  slice-ub-alignment:
    kind: multiple
    checked_by: instructions.copies.slices
    targets: [310p, a2]
    multiple: 32
    statement: Each burst starts on a 32-byte boundary of UB.
    evidence: vendor-source
    source: asc-tools cpudebug/src/api_check/kernel_data_copy_slice_check.cpp
  slice-shape-known:
    kind: state
    checked_by: instructions.copies.slices
    targets: [310p, a2]
    statement: With a shapeValue of 0, both tensors need a ShapeInfo, which has no default.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_data_copy_intf_impl.h
  slice-gm-gap:
    kind: multiple
    checked_by: instructions.copies.slices
    targets: [310p]
    multiple: 32
    statement: >-
      With a GM gap that is not whole blocks, the 310p code misplaces every burst after the second, and
      any burst after a UB gap.
    evidence: vendor-source
    source: impl/basic_api/dav_m200/kernel_operator_data_copy_impl.h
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
    when: has_work
    targets: [a2]
    statement: leftPadding and rightPadding count elements, and each takes at most 32 bytes.
    evidence: documented
    source: GMToUB非对齐数据搬运(DataCopyPad).md
  pad-wide-value:
    kind: choice
    parameters: [paddingValue]
    choices: [0]
    when: isPad and T.bits == 64 and has_work
    targets: [a2]
    statement: A 64-bit type is padded with 0 only.
    evidence: documented
    source: GMToUB非对齐数据搬运(DataCopyPad).md
  nz2nd-whole-strips:
    kind: multiple
    parameters: [dValue]
    multiple: 16
    statement: A matrix that leaves UB as rows has whole strips of 16 columns.
    evidence: documented
    source: UBToGM随路转换NZ2ND搬运(DataCopy).md
