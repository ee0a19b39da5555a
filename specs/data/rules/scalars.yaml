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
  scalar-read-unordered:
    kind: sync
    checked_by: machine.pipes
    severity: warning
    statement: >-
      A call may overwrite what scalar code has just read if it takes that value, as it cannot be issued sooner.
      Otherwise it needs a flag, which the compiler's automatic sync supplies.
    evidence: assumed
    source: 核内同步/关键特性说明.md shows that flag, and says nothing of a call that takes the value
  scalar-cast-mode:
    kind: choice
    parameters: [roundMode]
    choices: row.modes
    statement: The scalar unit rounds a float to half in one mode, and to int32_t in four.
    evidence: documented
    source: 标量计算/Cast（float转half-int32_t）.md
