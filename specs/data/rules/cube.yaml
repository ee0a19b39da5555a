rules:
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
    checked_by: instructions.cube.fixpipe
    clauses:
      - {parameters: [registers.feature_map], when: unrolls and not isSetFMatrix, hint: call SetFmatrix first}
      - {parameters: [registers.image], when: takes_image, hint: call SetAippFunctions first}
      - {parameters: [has_index_entry], choices: [true], hint: call LoadUnzipIndex first}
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
  int4-even-k:
    kind: multiple
    checked_by: instructions.cube.mmad
    targets: [310p, a2]
    types: [int4b_t]
    multiple: 2
    statement: k is even for int4b_t.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_mm_impl.h, and the same for dav_m200
  bias-lost:
    kind: state
    checked_by: instructions.cube.mmad
    severity: warning
    targets: [a2]
    statement: cmatrixInitVal is true by default, and then Mmad starts from zero even when it is given a bias.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_mm_impl.h
  unit-flag-value:
    kind: state
    checked_by: instructions.cube.fixpipe
    statement: unitFlag is 0, 2 or 3, and only a2 has it. Channel split does not take it.
    evidence: documented
    source: Mmad计算/关键特性说明/UnitFlag.md; F32-Channel-Split.md
  tiling-matches:
    kind: state
    checked_by: instructions.cube.tiled
    targets: [910a, 310p]
    statement: The tiling must be made for this call's sizes. The vendor's code computes with those of the tiling.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_gemm_base_impl.h
  tiled-capacity:
    kind: capacity
    checked_by: instructions.cube.tiled
    targets: [910a, 310p]
    statement: The result must fit L0C at 4 bytes an element, and one column of fractals must fit L0A and L0B.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_gemm_base_impl.h
  conv-shape:
    kind: capacity
    checked_by: instructions.cube.tiled
    targets: [910a, 310p]
    statement: >-
      cin is 1 to 4 times C0, and cout is 16, 32, 64 or 128. The kernel fits the padded image, and is not as wide as
      an image that is taller than it.
    evidence: documented
    source: Mmad计算/Conv2D（废弃）.md
  quant-mode:
    kind: state
    checked_by: instructions.cube.fixpipe
    statement: The mode must be the one for the two types, and a mode with a word for each column needs those words.
    evidence: documented
    source: 随路量化.md; L0C到UB数据搬运（DataCopy）.md
  quant-scale:
    kind: state
    checked_by: instructions.cube.output
    statement: A scale is not inf, NaN or subnormal.
    evidence: documented
    source: L0C到GM数据搬运（Fixpipe）.md, which the model applies to the older targets too
  fixpipe-shape:
    kind: multiple
    checked_by: instructions.cube.fixpipe
    targets: [a2]
    statement: >-
      dstStride is not 0. ND has at most 8192 rows. NZ starts on a 32-byte boundary and has a multiple of 16
      columns, or of 8 with channel split, which takes float to GM only. L1 takes NZ only.
    evidence: documented
    source: L0C到GM数据搬运（Fixpipe）.md; L0C到L1数据搬运（Fixpipe）.md
  block-mode:
    kind: state
    checked_by: instructions.cube.to_ub
    targets: [910a, 310p]
    statement: A copy out of L0C needs BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR. The default is neither.
    evidence: documented
    source: L0C到UB数据搬运（DataCopy）.md
  relu-word:
    kind: state
    checked_by: instructions.cube.to_ub
    targets: [310p]
    statement: A word's ReLU bit needs isRelu. With ReLU the offset is -128 for signed bytes and 0 for unsigned.
    evidence: documented
    source: L0C到UB数据搬运（DataCopy）.md
