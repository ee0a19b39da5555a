rules:
  needs-normal-mode:
    kind: state
    checked_by: execution.effects
    for_every_api: true
    severity: warning
    statement: >-
      The vendor builds some calls from steps that each set a mask of lanes. In counter mode those masks are taken as
      counts, and the result is undefined.
    evidence: vendor-source
    source: the sources of Gather, CreateVecIndex, ArithProgression, ReduceSum, ReduceMax and ReduceMin
  counter-mode-left-on:
    kind: register
    left_on: counter_mode
    severity: warning
    statement: Counter mode should be turned off with SetMaskNorm before the kernel ends.
    evidence: documented
    source: 掩码操作/SetMaskCount.md
  register-not-set:
    kind: state
    checked_by: machine.core
    severity: warning
    statement: >-
      Registers outlast a kernel, so it must set each one that it uses. InitSocState, which TPipe calls, turns atomics
      off. On a2 it also sets normal mode, the full mask, and the boundary and padding of LoadData. Some calls
      also leave a register unknown, as their reference pages say under "Leaves".
    evidence: documented
    source: InitSocState.md; InitSocStateImpl in impl/basic_api/kernel_utils_base.h
  ctrl-bits:
    kind: range
    clauses:
      - {parameters: [startBit, endBit], min: 48, max: 48}
      - {parameters: [value], min: 0, max: 1}
    statement: Of CTRL, a2 offers bit 48 alone. A larger value would reach the bits above it.
    evidence: documented
    source: 特殊寄存器访问/SetCtrlSpr(ISASI).md
