rules:
  tmp-minimum:
    kind: capacity
    clauses:
      - {parameters: [sharedTmpBuffer.size], min: least_space, when: least_space}
      - {parameters: [lent_bytes], min: least_space, when: least_space and 'sharedTmpBuffer' not in args, hint: that is what the TPipe has left}
    statement: Temporary space is at least the minimum of GetXxxMaxMinTmpSize.
    evidence: documented
    source: the API's page
  mean-tmp-overrun:
    kind: capacity
    clauses:
      - {parameters: [sharedTmpBuffer.size], min: written_space, when: sharedTmpBuffer.size >= least_space}
      - {parameters: [lent_bytes], min: written_space, when: lent_bytes >= least_space, overloads: [framework-space]}
    statement: >-
      The vendor's formula for Mean is too small: it counts one byte for each partial sum, which takes 2 or 4.
      The kernel writes past a buffer of that size from n = 513 with a float accumulator, and 2049 with half.
    evidence: vendor-source
    source: impl/adv_api/tiling/reduce/mean_tiling.cpp; impl/adv_api/detail/reduce/mean/mean_common_impl.h
  mean-shape:
    kind: multiple
    clauses:
      - {parameters: [inner], multiple: T.elements_in(32)}
      - {parameters: [n, inner, outter], min: 1}
      - {parameters: [n], max: inner}
    multiple: 32
    statement: A row of Mean or Sum is whole 32-byte blocks, n lies between 1 and inner, and there is a row.
    evidence: documented
    source: 归约操作/Mean接口/Mean.md
  in-place-undocumented:
    kind: overlap
    forbids: in-place
    severity: warning
    statement: The page forbids dst to be src. The source reads each element before it writes it, and is followed.
    evidence: vendor-source
    source: impl/adv_api/detail/math
