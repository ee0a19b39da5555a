rules:
  atomic-left-on:
    kind: register
    left_on: atomic
    severity: warning
    statement: An atomic mode should be turned off before the kernel ends, or it reaches later copies.
    evidence: documented
    source: 原子操作/SetAtomicAdd.md
  atomic-whole-elements:
    kind: multiple
    checked_by: execution.works
    clauses:
      - parameters: [dstStride]
        multiple: registers.atomic.dtype.size_of(1)
        when: dst.space == 'GM' and has_work and blockCount > 1 and registers.atomic
        hint: a gap under an atomic mode is whole elements of the mode's type
    statement: Under an atomic mode, each run of bytes that a call writes to GM is whole elements of the mode's type.
    evidence: assumed
    source: 原子操作/SetAtomicAdd.md combines elements. No page says what a device does with a part of one.
  store-atomic-set:
    kind: register
    parameters: [registers.store_atomic]
    statement: GetStoreAtomicConfig follows a SetStoreAtomicConfig.
    evidence: documented
    source: 原子操作/GetStoreAtomicConfig(ISASI).md
