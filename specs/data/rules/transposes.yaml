rules:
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
