rules:
  atomic-left-on:
    kind: register
    left_on: atomic
    severity: warning
    statement: An atomic mode should be turned off before the kernel ends, or it reaches later copies.
    evidence: documented
    source: 原子操作/SetAtomicAdd.md
