rules:
  nd2nz-whole-blocks:
    kind: multiple
    targets: [310p, a2]
    parameters: [dstNzMatrixStride]
    multiple: 32 // T.size_of(1)
    when: ndNum > 1 and nValue and dValue
    statement: Each matrix starts on a 32-byte boundary of L1.
    evidence: documented
    source: GMToL1随路转换-ND2NZ搬运（DataCopy）.md
  watched-access:
    kind: state
    checked_by: machine.core
    targets: [310p, a2]
    statement: An access of a watched kind to a watched range of UB raises an exception.
    evidence: documented
    source: CheckLocalMemoryIA(ISASI).md
