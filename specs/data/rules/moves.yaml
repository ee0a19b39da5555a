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
    targets: [310p]
    statement: A copy moves at least one block.
    evidence: vendor-source
    source: impl/basic_api/dav_m200/kernel_operator_data_copy_impl.h
  copy-overlap:
    kind: overlap
    statement: The two sides of a copy within UB are the same bytes or are disjoint.
    evidence: assumed
    source: The pages give no order for the blocks of a copy; SIMD-API/通用说明和约束.md forbids overlap by default.
  copy-rounds-down:
    kind: multiple
    severity: warning
    multiple: 32
    statement: DataCopy moves whole 32-byte blocks and drops the rest of a count.
    evidence: documented
    source: GM与UB连续数据搬运(DataCopy).md
  uninitialised-to-gm:
    kind: state
    severity: warning
    statement: Data that nothing had written reaches GM.
    evidence: documented
    source: asc-tools docs/02_npu_check_en.md
    npu_check: ErrorRead2
