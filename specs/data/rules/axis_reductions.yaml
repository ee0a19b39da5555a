rules:
  pattern-shape:
    kind: range
    clauses:
      - {parameters: [srcShape], min: 1}
      - {parameters: [srcInnerPad], choices: [true], when: last % block, hint: the source always takes rows of whole blocks}
    statement: A reduction by pattern has rows and columns, and each row is padded to whole 32-byte blocks.
    evidence: documented
    source: 归约操作/ReduceMax接口/ReduceMax-91.md, and the pages of the others
  xor-sum-space:
    kind: capacity
    clauses:
      - {parameters: [sharedTmpBuffer.size], min: written_space, when: sharedTmpBuffer.size >= least_space}
      - {parameters: [lent_bytes], min: written_space, when: lent_bytes >= least_space, overloads: [framework-space]}
    statement: >-
      ReduceXorSum cuts its space into parts of whole 64 bytes, and each must hold a source. The vendor's formula does
      not round up, and so is too small for a count above 128 that is no multiple of 32.
    evidence: vendor-source
    source: impl/adv_api/tiling/reduce/reduce_xor_sum_tiling.cpp; impl/adv_api/detail/reduce/reduce_xor_sum
bases:
  axis-sum-order:
    evidence: assumed
    targets: [a2]
    statement: >-
      ReduceSum and ReduceMean by pattern add n terms as a balanced tree, so none passes through more than log2 n
      additions, rounded up. The bounds hold for every such tree.
    source: The pages give no order. The source has three such trees, by the pattern and the length.
    otherwise: another release adds in a deeper order, such as one row after the other
    probed_by: [ReduceSumByPattern]
