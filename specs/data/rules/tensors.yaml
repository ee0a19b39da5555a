rules:
  trait-mixed:
    kind: type
    checked_by: execution.traits
    for_every_api: true
    statement: TensorTrait tensors and plain ones meet in no call and no assignment.
    evidence: documented
    source: TensorTrait/TensorTrait简介.md
  trait-type:
    kind: type
    checked_by: execution.traits
    for_every_api: true
    statement: TensorTrait takes 12 types, and double is not among them.
    evidence: documented
    source: TensorTrait/TensorTrait简介.md
  trait-api:
    kind: type
    checked_by: execution.traits
    for_every_api: true
    statement: Only the APIs on the manual's lists take TensorTrait. It has no ShapeInfo, so slices refuse it.
    evidence: documented
    source: TensorTrait/TensorTrait简介.md, in CANN 8 and today
  trait-lists-differ:
    kind: type
    checked_by: execution.traits
    for_every_api: true
    severity: warning
    statement: Only one of the manual's two lists has this API for TensorTrait, so some CANN versions may refuse it.
    evidence: documented
    source: TensorTrait/TensorTrait简介.md, in CANN 8 and today
  size-not-set:
    kind: state
    checked_by: instructions.scalars
    severity: warning
    statement: A GlobalTensor has a size only if SetGlobalBuffer was given one. GetSize then gives 0.
    evidence: documented
    source: GlobalTensor/SetGlobalBuffer.md
  uninitialised-scalar:
    kind: state
    checked_by: machine.core
    severity: warning
    statement: Scalar code reads a value that nothing wrote, or that was computed from one. On a device it is arbitrary.
    evidence: documented
    source: asc-tools docs/02_npu_check_en.md
    npu_check: ErrorRead2
  tmp-minimum:
    kind: capacity
    clauses:
      - {parameters: [sharedTmpBuffer.size], min: least_space}
      - {parameters: [lent_bytes], min: least_space, when: least_space, overloads: [framework-space, plain], hint: that is what the TPipe has left}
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
      - {parameters: [n], min: 1, max: inner}
      - {parameters: [outter], min: 1}
    multiple: 32
    statement: A row of Mean is whole 32-byte blocks, n lies between 1 and inner, and there is a row.
    evidence: documented
    source: 归约操作/Mean接口/Mean.md
  disjoint-operands:
    kind: overlap
    forbids: shared-bytes
    statement: The source, the destination and the temporary space do not overlap.
    evidence: documented
    source: the API's page
  tiling-unset:
    kind: state
    checked_by: native.running
    severity: warning
    statement: On a device the host's tiling function sets each field. Here one that is not given is 0.
    evidence: documented
    source: Kernel-Tiling/GET_TILING_DATA.md
  output-untouched:
    kind: state
    checked_by: outputs
    severity: warning
    statement: An output that no core writes usually means a wrong tiling key, a length of 0 or the wrong kind of core.
    evidence: documented
    source: Kernel-Tiling/TILING_KEY_IS.md
  output-partly-written:
    kind: state
    checked_by: outputs
    severity: warning
    statement: Bytes of an output that no core writes keep what GM held before. The cause is usually a lost tail or row.
    evidence: documented
    source: DataCopy.md
