rules:
  matmul-core:
    kind: core
    clauses:
      - parameters: [registers.matmul_server]
        when: core_kind == 'vector'
        hint: this is a vector core that no cube core serves
    statement: >-
      A Matmul runs on a cube core. A vector core can use one only in a mixed kernel, after REGIST_MATMUL_OBJ, and
      without ASCENDC_CUBE_ONLY.
    evidence: documented
    source: Matmul使用说明.md; REGIST_MATMUL_OBJ.md
  matmul-call-order:
    kind: state
    checked_by: ascendc.matmul  # but for this clause, which a record of calls can break too
    clauses: [{parameters: [registers.has_tile], when: tile >= 0, hint: no Iterate has left a tile in L0C}]
    statement: >-
      A Matmul has its tiling, A and B before it computes. GetTensorC follows an Iterate, with no other object's product
      between them. Iterate<false> needs SetWorkspace, and WaitIterateAll an IterateAll<false> with waitIterateAll.
    evidence: documented
    source: Matmul使用说明.md; GetTensorC.md; End.md; WaitIterateAll.md
  matmul-shape:
    kind: range
    clauses:
      - {parameters: [singleM, singleN, singleK, orgM, orgN, orgKa, orgKb], min: 1}
      - {parameters: [orgKc], min: 0}
    statement: The shape of a core's share, and the whole shape, are above 0.
    evidence: documented
    source: TCubeTiling结构体.md
  matmul-tiling:
    kind: multiple
    clauses:
      - {parameters: [baseM, baseN], min: 16, multiple: 16}
      - {parameters: [baseK], min: 1, multiple: C0 if isTransposeB and not isTransposeA else 16}
      - {parameters: [stepM, stepN, depthA1, depthB1], min: 1}
      - {parameters: [iterateOrder, isBias], choices: [0, 1]}
    statement: A tile is whole fractals. Steps and depths are above 0, and iterateOrder and isBias are 0 or 1.
    evidence: documented
    source: TCubeTiling结构体.md
  matmul-capacity:
    kind: capacity
    clauses:
      - {parameters: [U.size_of(baseM * baseK) * l0_copies], max: "target.memories['L0A'].size", hint: that is L0A}
      - {parameters: [U.size_of(baseN * baseK) * l0_copies], max: "target.memories['L0B'].size", hint: that is L0B}
      - parameters: [4 * baseM * baseN * (2 if dbL0C == 2 else 1)]
        max: target.memories['L0C'].size
        hint: that is L0C
      - {parameters: [S.size_of(baseN)], max: "target.memories['BT'].size", when: has_bias, hint: that is the bias table}
      - parameters: ["U.size_of(baseK * (baseM * depthA1 * (a.space != 'L1') + baseN * depthB1 * (b.space != 'L1')))"]
        max: target.memories['L1'].size
        hint: that is L1
    statement: The tiles fit L0A, L0B, L0C and the bias table, and depthA1 and depthB1 of them fit L1.
    evidence: documented
    source: TCubeTiling结构体.md; impl/adv_api/detail/matmul/param/matmul_shape_tiling.h
  matmul-formats:
    kind: choice
    clauses:
      - {parameters: [aFormat], choices: [ND, NZ, VECTOR]}
      - {parameters: [bFormat], choices: [ND, NZ]}
      - {parameters: [cFormat], choices: [ND, NZ, ND_ALIGN]}
      - {parameters: [singleM], max: 1, when: aFormat == 'VECTOR'}
      - {parameters: [aFormat], choices: [NZ, VECTOR], when: a.space == 'L1'}
      - {parameters: [bFormat], choices: [NZ], when: b.space == 'L1'}
      - {parameters: [isEnableChannelSplit], choices: [false], when: cFormat != 'NZ' or T.name != 'float'}
    statement: >-
      A is ND, NZ or a VECTOR of one row, B is ND or NZ, and C is ND, NZ or ND_ALIGN. What lies in L1 is not ND.
      Channel split is for a C of floats in NZ.
    evidence: documented
    source: Matmul使用说明.md; MatmulConfig.md
  matmul-transpose:
    kind: choice
    clauses:
      - {parameters: [isTransposeA], choices: [false], when: not aIsTrans, hint: the MatmulType of A lacks ISTRANS}
      - {parameters: [isTransposeB], choices: [false], when: not bIsTrans, hint: the MatmulType of B lacks ISTRANS}
      - {parameters: [isTransposeA], choices: [false], when: U.bits == 4}
    statement: An operand is transposed only if its MatmulType has ISTRANS. An A of int4b_t never is.
    evidence: documented
    source: SetTensorA.md; SetTensorB.md
  matmul-int4:
    kind: multiple
    clauses:
      - {parameters: [singleK, orgKa], multiple: 2}
      - {parameters: [orgKb], multiple: 2, when: isTransposeB}
      - {parameters: [singleN, orgN], multiple: 2, when: not isTransposeB}
    types: [int4b_t]
    statement: A row of int4b_t has an even length.
    evidence: documented
    source: Matmul使用说明.md
  matmul-pitch:
    kind: range
    clauses:
      - {parameters: [a_pitch], max: 65535, when: not intrinsicsCheck and aFormat == 'ND' and a.space == 'GM'}
      - {parameters: [b_pitch], max: 65535, when: not intrinsicsCheck and bFormat == 'ND' and b.space == 'GM'}
    statement: Rows of more than 65,535 elements need intrinsicsCheck in the MatmulConfig.
    evidence: documented
    source: TCubeTiling结构体.md
  matmul-nz-shape:
    kind: multiple
    clauses:
      - {parameters: [singleM], multiple: C0 if isTransposeA else 16, when: aFormat == 'NZ'}
      - {parameters: [singleK], multiple: 16 if isTransposeA else C0, when: aFormat == 'NZ'}
      - {parameters: [singleK], multiple: C0 if isTransposeB else 16, when: bFormat == 'NZ'}
      - {parameters: [singleN], multiple: 16 if isTransposeB else C0, when: bFormat == 'NZ'}
    severity: warning
    statement: An operand in NZ is whole fractals. The model leaves out the padding of one that is not.
    evidence: documented
    source: Matmul使用说明.md
  matmul-bias:
    kind: choice
    clauses:
      - {parameters: [isBias], choices: [1], when: has_bias, hint: call EnableBias on the host}
    statement: SetBias needs a tiling that was made for a bias.
    evidence: documented
    source: SetBias.md
  matmul-quant-set:
    kind: choice
    clauses:
      - {parameters: [hasQuantScalar], choices: [true], when: is_scaled and not by_column}
    statement: A C of int8_t, or of half from integers, needs SetQuantScalar or SetQuantVector.
    evidence: documented
    source: SetQuantScalar.md; SetQuantVector.md
  matmul-tile:
    kind: range
    clauses:
      - {parameters: [tile], max: tiles - 1}
    statement: A share has as many tiles as cover it, and Iterate returns false after the last.
    evidence: documented
    source: Iterate.md
  matmul-partial-sum:
    kind: choice
    clauses:
      - {parameters: [enPartialSum], choices: [false], when: tiles > 1 and 'localCmatrix' not in args}
    statement: enPartialSum needs a share of one tile.
    evidence: documented
    source: Iterate.md
