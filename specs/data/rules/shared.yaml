# Rules on what any call is given. A rule's name is its stable id.
rules:
  api-on-target:
    kind: target
    statement: The target must have the API.
    evidence: documented
    source: the API's page
  type-supported:
    kind: type
    statement: The types must be a row of the API's table for the target.
    evidence: documented
    source: the API's page
  operand-position:
    kind: position
    statement: Each operand must lie in a memory that the API can reach.
    evidence: documented
    source: the API's page
  operand-alignment:
    kind: alignment
    statement: >-
      An operand starts on a whole element in GM, on 32 bytes in UB and L1, 512 in L0A and L0B, 64 in L0C and the
      bias table, and 128 in the Fixpipe buffer. Some pages ask for more.
    evidence: documented
    source: SIMD-API/通用说明和约束.md
    npu_check: ErrorRead4, ErrorWrite4
  memory-capacity:
    kind: memory
    statement: A tensor must lie inside its memory.
    evidence: documented
    source: CANN platform_config/Ascend*.ini
    npu_check: ErrorBuffer3
  tensor-extent:
    kind: extent
    for_every_api: true
    statement: A tensor must reach the last element that the call touches.
    evidence: vendor-source
    source: asc-tools cpudebug/src/api_check/kernel_base_check.cpp
    npu_check: ErrorRead3, ErrorWrite2
  count-range:
    kind: range
    parameters: [count, len]
    max: 2147483647
    statement: An element count is not negative.
    evidence: documented
    source: SIMD计算说明/掩码/通用说明.md
  empty-call:
    kind: nonzero
    checked_by: instructions
    severity: warning
    targets: [910a, 310p]
    statement: A call of no elements or no repeats is documented as a no-op on a2 only.
    evidence: documented
    source: the API's page
  disjoint-operands:
    kind: overlap
    forbids: shared-bytes
    statement: The source, the destination and the temporary space do not overlap.
    evidence: documented
    source: the API's page
