rules:
  int4-even-k:
    kind: multiple
    parameters: [k]
    targets: [310p, a2]
    types: [int4b_t]
    multiple: 2
    statement: k is even for int4b_t.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_mm_impl.h, and the same for dav_m200
  bias-lost:
    kind: choice
    clauses:
      - {parameters: [cmatrixInitVal], choices: [false], when: has_work, overloads: [bias]}
    severity: warning
    targets: [a2]
    statement: cmatrixInitVal is true by default, and then Mmad starts from zero even when it is given a bias.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_mm_impl.h
  unit-flag-value:
    kind: choice
    clauses:
      - {parameters: [unitFlag], choices: [0, 2, 3], when: has_work, targets: [a2]}
      - {parameters: [unitFlag], choices: [0], when: has_work, targets: [910a, 310p]}
      - {parameters: [unitFlag], choices: [0], when: has_work and splits, hint: channel split is set}
    statement: unitFlag is 0, 2 or 3, and only a2 has it. Channel split does not take it.
    evidence: documented
    source: Mmad计算/关键特性说明/UnitFlag.md; F32-Channel-Split.md
  tiling-matches:
    kind: range
    clauses:
      - {parameters: [mNum], min: m, max: m}
      - {parameters: [kNum], min: k, max: k}
      - {parameters: [nNum], min: n, max: n}
    targets: [910a, 310p]
    statement: The tiling must be made for this call's sizes. The vendor's code computes with those of the tiling.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_gemm_base_impl.h
  tiled-capacity:
    kind: capacity
    clauses:
      - {parameters: [m, n], max: "target.memories['L0A'].size // 32"}
      - {parameters: [n], max: "target.memories['L0C'].size // (4 * 16 * round_up(m, 16)) * 16"}
    targets: [910a, 310p]
    statement: The result must fit L0C at 4 bytes an element, and one column of fractals must fit L0A and L0B.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_gemm_base_impl.h
  conv-shape:
    kind: capacity
    clauses:
      - {parameters: [cin], min: C0, max: 4 * C0, multiple: C0}
      - {parameters: [cout], choices: [16, 32, 64, 128]}
      - {parameters: [out_height, out_width], min: 1, hint: the kernel does not fit the padded image}
      - {parameters: [is_one_column], choices: [false], hint: the kernel is as wide as a taller image}
    targets: [910a, 310p]
    statement: >-
      cin is 1 to 4 times C0, and cout is 16, 32, 64 or 128. The kernel fits the padded image, and is not as wide as
      an image that is taller than it.
    evidence: documented
    source: Mmad计算/Conv2D（废弃）.md
