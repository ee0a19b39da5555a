rules:
  compare-mode:
    kind: choice
    choices: row.modes
    targets: [a2]
    parameters: [cmpMode]
    statement: Integers are compared for equality only.
    evidence: documented
    source: 比较与选择/Compare.md
  compare-rounds-down:
    kind: multiple
    parameters: [count]
    multiple: U.elements_in(256)
    hint: the rest is not compared
    severity: warning
    statement: A count compares whole repeats of 256 bytes only. The elements after them get no bits.
    evidence: documented
    source: 比较与选择/Compare.md
  select-mode:
    kind: choice
    clauses:
      - {parameters: [selMode], choices: [VSEL_TENSOR_SCALAR_MODE], overloads: [scalar-count, scalar-mask, scalar-bits]}
      - {parameters: [selMode], choices: [VSEL_CMPMASK_SPR, VSEL_TENSOR_TENSOR_MODE], overloads: [count, mask, bits]}
      - {parameters: [selMode], choices: [VSEL_CMPMASK_SPR], targets: [910a]}
    statement: A scalar goes with VSEL_TENSOR_SCALAR_MODE and a tensor does not. 910a has VSEL_CMPMASK_SPR only.
    evidence: documented
    source: 比较与选择/Select.md
  select-scratch:
    kind: overlap
    forbids: past-scratch
    targets: [310p, a2]
    statement: >-
      Select, except in VSEL_CMPMASK_SPR, and Brcb on 310p take the last 8 KiB of UB. No operand may lie there, and
      what else does is lost.
    evidence: documented
    source: 比较与选择/Select.md; 数据填充/Brcb.md
  register-space:
    kind: capacity
    parameters: [dst.size]
    min: api.operands["dst"].least_bytes
    severity: warning
    targets: [310p, a2]
    statement: The dst of GetCmpMask has at least 128 bytes, though the register has 16.
    evidence: documented
    source: 比较与选择/GetCmpMask(ISASI).md
  comparison-set:
    kind: register
    parameters: [registers.comparison]
    targets: [310p, a2]
    statement: A Select with no mask argument follows SetCmpMask, or a Compare into the register.
    evidence: documented
    source: 比较与选择/SetCmpMask(ISASI).md
  held-select-mode:
    kind: choice
    parameters: [selMode]
    choices: [VSEL_CMPMASK_SPR, VSEL_TENSOR_TENSOR_MODE]
    statement: With two tensors and no mask argument, VSEL_TENSOR_SCALAR_MODE issues no instruction at all.
    evidence: vendor-source
    source: SelectCal in dav_c220/kernel_operator_vec_cmpsel_impl.h
