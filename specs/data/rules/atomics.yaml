rules:
  atomic-left-on:
    kind: register
    left_on: atomic
    severity: warning
    statement: An atomic mode should be turned off before the kernel ends, or it reaches later copies.
    evidence: documented
    source: 原子操作/SetAtomicAdd.md
  store-atomic-set:
    kind: register
    parameters: [registers.store_atomic]
    statement: GetStoreAtomicConfig follows a SetStoreAtomicConfig.
    evidence: documented
    source: 原子操作/GetStoreAtomicConfig(ISASI).md
