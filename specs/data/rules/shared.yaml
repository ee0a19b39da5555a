# Rules on what any call is given. A rule's name is its stable id.
rules:
  api-on-target:
    kind: target
    statement: The target must have the API.
    evidence: documented
    source: the API's page
  type-supported:
    kind: type
    keeps_general: true
    clauses:
      - {parameters: [preData.space], choices: [L0C], when: T.bits != 64, hint: the Fixpipe buffer holds uint64_t}
    statement: The types must be a row of the API's table for the target.
    evidence: documented
    source: the API's page
  operand-position:
    kind: position
    statement: Each operand must lie in a memory that the API can reach.
    evidence: documented
    source: the API's page
  operand-alignment:
    kind: alignment
    keeps_general: true
    clauses:
      - {parameters: [deqTensorAddr], multiple: 32, when: by_burst}
    statement: >-
      An operand starts on a whole element in GM, on 32 bytes in UB and L1, 512 in L0A and L0B, 64 in L0C and the
      bias table, and 128 in the Fixpipe buffer. Some pages ask for more. Under an atomic mode, an element in GM has
      the mode's type.
    evidence: documented
    source: SIMD-API/通用说明和约束.md
    npu_check: ErrorRead4, ErrorWrite4
  memory-capacity:
    kind: memory
    keeps_general: true
    clauses:
      - parameters: [n]
        max: T.elements_in(target.memories['BT'].size)
        when: has_work and takes_bias_table
        hint: the bias must fit the bias table
      - parameters: [nSize]
        max: (target.memories['FB'].size - (registers.quant_words_at or 0)) // 8
        when: takes_registers and by_column
        hint: a word for each column must fit the Fixpipe buffer
      - {parameters: [deqTensorAddr], max: "target.memories['UB'].size - word_bytes", when: by_burst}
    statement: A tensor must lie inside its memory.
    evidence: documented
    source: CANN platform_config/Ascend*.ini
    npu_check: ErrorBuffer3
  tensor-extent:
    kind: extent
    for_every_api: true
    statement: A tensor must reach the last element that the call touches.
    evidence: vendor-source
    source: asc-tools cpudebug/src/api_check/kernel_base_check.cpp
    npu_check: ErrorRead3, ErrorWrite2
  count-range:
    kind: range
    parameters: [count, len]
    max: 2147483647
    statement: An element count is not negative.
    evidence: documented
    source: SIMD计算说明/掩码/通用说明.md
  empty-call:
    kind: nonzero
    checked_by: instructions
    severity: warning
    targets: [910a, 310p]
    statement: A call of no elements or no repeats is documented as a no-op on a2 only.
    evidence: documented
    source: the API's page
  disjoint-operands:
    kind: overlap
    forbids: shared-bytes
    statement: The source, the destination and the temporary space do not overlap.
    evidence: documented
    source: the API's page
  core-kind:
    kind: core
    targets: [a2]
    statement: A cube core has no UB, and a vector core has no cube unit. The device skips such a call in silence.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_mm_impl.h
  field-range:
    kind: fields
    statement: Each field must lie in the range that the API's page gives it.
    evidence: documented
    source: the API's page
  result-open:
    kind: state
    checked_by: instructions.open_results
    severity: warning
    statement: The call is allowed, but no page or source says what it writes.
    evidence: documented
    source: the API's page
  register-set:
    kind: state
    checked_by: instructions.cube_loads.windows
    clauses:
      - {parameters: [registers.feature_map], when: unrolls and not isSetFMatrix, hint: call SetFmatrix first}
      - {parameters: [registers.image], when: takes_image, hint: call SetAippFunctions first}
      - {parameters: [has_index_entry], choices: [true], hint: call LoadUnzipIndex first}
      - {parameters: [registers.matrices], when: nz2ndEn, hint: call SetFixpipeNz2ndFlag first}
      - {parameters: [registers.quant_words_at], when: by_column, hint: call SetFixPipeConfig first}
      - {parameters: [registers.quant_word], when: is_scaled and not by_column, hint: call SetFixpipePreQuantFlag first}
    statement: A call that takes its settings from a register needs them set first.
    evidence: documented
    source: the setter's page
  writes-overlap:
    kind: overlap
    forbids: written-twice
    targets: [310p, a2]
    statement: One call must not write a byte twice. The hardware gives such writes no order and no error.
    evidence: documented
    source: GMToL1随路转换-ND2NZ搬运（DataCopy）.md; L0C到GM数据搬运（Fixpipe）.md
