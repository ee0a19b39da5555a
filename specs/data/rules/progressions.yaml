rules:
  index-sequence:
    kind: range
    clauses:
      - {parameters: [mask], min: T.elements_in(32), when: mask, hint: the source adds to the block before dst}
      - {parameters: [mask], max: T.elements_in(256)}
      - {parameters: [repeatTime], min: 1, hint: the source writes the first repeat all the same}
    checked_by: instructions.progressions  # which integers float holds
    severity: warning
    targets: [310p, a2]
    statement: >-
      The source of a progression goes wrong for a mask below one block or above one repeat, and for an int32_t start
      or step that float does not hold. The result is then undefined. CreateVecIndex takes a repeatTime of 0 as 1.
    evidence: vendor-source
    source: kernel_operator_vec_createvecindex_impl.h; arithprogression_common_impl.h of CANN 8.1
