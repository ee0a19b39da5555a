families:
  select-by-register:
    family: masked-binary
    written_as: Select
    page: Memory矢量计算/比较与选择/Select.md
    facts: {takes_mask_register: true}
    operands:
      dst: {access: write, block_stride: dstBlkStride, repeat_stride: dstRepStride}
      src0: {access: read, block_stride: src0BlkStride, repeat_stride: src0RepStride}
    rules: [comparison-set, overlap-in-repeat, overlap-across-repeats, dst-block-stride]

apis:
  Compare:
    family: masked-binary
    summary: Bit i of dst = src0[i] OP src1[i], from the low bit of the first byte
    page: Memory矢量计算/比较与选择/Compare.md
    accuracy: exact
    slots: [U, T]
    template: [U, T, isSetMask]
    types:
      "910a, 310p, a2":
        - {types: half -> uint8_t, modes: &predicates [LT, GT, EQ, LE, GE, NE]}
        - {types: float -> uint8_t, modes: *predicates}
        - {types: half -> int8_t, modes: *predicates}
        - {types: float -> int8_t, modes: *predicates}
      a2: [{types: int32_t -> uint8_t, modes: [EQ]}, {types: int32_t -> int8_t, modes: [EQ]}]
    operands:
      dst: {access: write}
      src0: &src0 {access: read, type: U, block_stride: src0BlkStride, repeat_stride: src0RepStride}
      src1: &src1 {access: read, type: U, block_stride: src1BlkStride, repeat_stride: src1RepStride}
    parameters:
      cmpMode: &cmpMode {type: CMPMODE, choices: *predicates}
    overloads:
      count: [dst, src0, src1, cmpMode, count]
      mask: [dst, src0, src1, cmpMode, mask, repeatTime, BinaryRepeatParams, isSetMask]
      bits: [dst, src0, src1, cmpMode, maskWords, repeatTime, BinaryRepeatParams, isSetMask]
    forms: &three-forms
      count: {overload: count, lanes: count}
      mask: {overload: mask, lanes: continuous}
      bits: {overload: bits, lanes: bits}
    effects: [{mask: unchanged}]
    rules: [compare-mode, compare-rounds-down]
    cpu_checks: &whole-repeats
      - {parameters: [count], multiple: widest.elements_in(256), source: impl/basic_api/kernel_operator_vec_cmpsel_intf_impl.h}
    out_of_reach: &no-effect
      is less than a repeat, which leaves no result to judge: [U.size_of(count) < 256]
      has no effect, as the bits lie end to end: [dstBlkStride >= 0, dstRepStride >= 0]
    notes: &compare-notes
      - The mask has no effect and is not stored, and the bits of the repeats lie end to end whatever the strides of dst.
      - NE is false when an operand is NaN, unlike IEEE 754.
  CompareScalar:
    family: masked-unary
    aliases: [Compares]
    summary: Bit i of dst = src[i] OP scalarValue
    page: Memory矢量计算/比较与选择/Compares.md
    accuracy: exact
    slots: [U, T]
    template: [U, T, isSetMask]
    types:
      "310p, a2": [{types: half -> uint8_t, modes: *predicates}, {types: float -> uint8_t, modes: *predicates}]
      a2: [{types: int32_t -> uint8_t, modes: [EQ]}]
    operands:
      dst: {access: write}
      src: {access: read, type: U, block_stride: srcBlkStride, repeat_stride: srcRepStride}
    parameters: {scalarValue: {type: U}, cmpMode: *cmpMode}
    overloads:
      count: [dst, src, scalarValue, cmpMode, count]
      mask: [dst, src, scalarValue, cmpMode, mask, repeatTime, UnaryRepeatParams, isSetMask]
      bits: [dst, src, scalarValue, cmpMode, maskWords, repeatTime, UnaryRepeatParams, isSetMask]
    effects: [{mask: unchanged}]
    rules: [compare-mode, compare-rounds-down]
    cpu_checks: *whole-repeats
    out_of_reach: *no-effect
    notes: *compare-notes
  CompareToRegister:
    family: masked-binary
    written_as: Compare
    summary: Compares one repeat, into the register that GetCmpMask reads.
    page: Memory矢量计算/比较与选择/Compare（结果存入寄存器）.md
    accuracy: exact
    types: {"310p, a2": [{types: half, modes: *predicates}, {types: float, modes: *predicates}]}
    operands: {src0: {<<: *src0, type: T}, src1: {<<: *src1, type: T}}
    parameters: {cmpMode: *cmpMode}
    overloads:
      register-mask: [src0, src1, cmpMode, mask, BinaryRepeatParams, isSetMask]
      register-bits: [src0, src1, cmpMode, maskWords, BinaryRepeatParams, isSetMask]
    forms: {mask: {overload: register-mask, lanes: continuous}, bits: {overload: register-bits, lanes: bits}}
    out_of_reach:
      fills no byte of the register, which leaves no result to judge: [mask < 8]
      the call has one repeat and no dst: [dstBlkStride >= 0, dstRepStride >= 0, src0RepStride >= 0, src1RepStride >= 0]
    notes: [A byte of the register that has a disabled lane, or no lane, is undefined.]
  GetCmpMask:
    family: vector-unit
    exempt_from: {field-range: []}
    summary: Stores the 16 bytes of the comparison register.
    page: Memory矢量计算/比较与选择/GetCmpMask(ISASI).md
    types: {"310p, a2": [uint8_t, int8_t, uint16_t, int16_t, half, uint32_t, int32_t, float]}
    operands: {dst: {access: write, own_alignment: 16, least_bytes: 128}}
    overloads: {plain: [dst]}
    forms: {plain: {overload: plain}}
    rules: [register-space]
    notes: [The page asks for 128 bytes and does not say what the other 112 hold afterwards. They are undefined.]
  Select:
    family: masked-binary
    summary: dst = src0 where the bit of selMask is 1, else src1 or scalarValue
    page: Memory矢量计算/比较与选择/Select.md
    slots: [U, T]
    types:
      "910a, 310p, a2": [uint8_t -> half, uint16_t -> half, uint32_t -> half, uint64_t -> half,
                         uint8_t -> float, uint16_t -> float, uint32_t -> float, uint64_t -> float,
                         int8_t -> half, int8_t -> float]
    operands:
      dst: {access: write, block_stride: dstBlkStride, repeat_stride: dstRepStride}
      selMask: {access: read, type: U}
      src0: {<<: *src0, type: T}
      src1: {<<: *src1, type: T}
    parameters:
      scalarValue: {type: T}
      isSetMask: {type: bool, default: true, compile_time: true, ignored_on: [910a, 310p, a2]}
      selMode: {type: SELMODE, choices: [VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE]}
    overloads:
      count: [dst, selMask, src0, src1, selMode, count]
      mask: [dst, selMask, src0, src1, selMode, mask, repeatTime, BinaryRepeatParams, isSetMask]
      bits: [dst, selMask, src0, src1, selMode, maskWords, repeatTime, BinaryRepeatParams, isSetMask]
      scalar-count: [dst, selMask, src0, scalarValue, selMode, count]
      scalar-mask: [dst, selMask, src0, scalarValue, selMode, mask, repeatTime, BinaryRepeatParams, isSetMask]
      scalar-bits: [dst, selMask, src0, scalarValue, selMode, maskWords, repeatTime, BinaryRepeatParams, isSetMask]
    forms:
      <<: *three-forms
      scalar-count: {overload: scalar-count, lanes: count, targets: [310p, a2]}
      scalar-mask: {overload: scalar-mask, lanes: continuous, targets: [310p, a2]}
      scalar-bits: {overload: scalar-bits, lanes: bits, targets: [310p, a2]}
    effects:
      - {overloads: [count, scalar-count], targets: [310p, a2], mask: full, counter_mode: ended, spoils: [comparison]}
      - {overloads: [count], mask: unknown, spoils: [comparison]}
      - {spoils: [comparison]}
    rules: [select-mode, select-scratch, overlap-in-repeat, overlap-across-repeats, dst-block-stride, mask-nonzero]
    out_of_reach:
      the call has no src1: ["overload.startswith('scalar') and (src1BlkStride >= 0 or src1RepStride >= 0)"]
    cpu_checks: [{parameters: [selMask.dtype.kind], choices: [unsigned], source: VselImpl in kernel_operator_vec_cmpsel_impl.h}]
    notes:
      - isSetMask is reserved. The call always sets the mask from its argument.
      - In VSEL_CMPMASK_SPR every repeat uses the first repeat's bits. In the other modes each takes the next ones.
      - The page leaves out a selMask of int8_t. Compare writes one, and the source takes it.
  SetCmpMask:
    family: vector-unit
    summary: Loads 16 bytes into the comparison register, for a Select with no mask argument.
    page: Memory矢量计算/比较与选择/SetCmpMask(ISASI).md
    types: {"310p, a2": [uint8_t, int8_t, uint16_t, int16_t, half, uint32_t, int32_t, float, uint64_t, int64_t],
            a2: [bfloat16_t]}
    operands: {src: {access: read, own_alignment: 16}}
    overloads: {plain: [src]}
    forms: {plain: {overload: plain}}
    exempt_from: {field-range: []}
    governs: [SelectByRegister, SelectScalarByRegister]
  SelectByRegister:
    family: select-by-register
    summary: Select between two tensors, by the bits in the comparison register or at the address that it holds.
    types: {"310p, a2": [half, float]}
    template: [T, selMode]
    operands: {src1: {<<: *src1, type: T}}
    parameters:
      selMode:
        type: SELMODE
        choices: [VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE]
        compile_time: true
    overloads: {held-bits: [dst, src0, src1, repeatTime, BinaryRepeatParams, selMode]}
    forms: {register-mask: {overload: held-bits, lanes: continuous, register: true},
            register-bits: {overload: held-bits, lanes: bits, register: true}}
    cpu_checks: [{parameters: [selMode], choices: [VSEL_CMPMASK_SPR], hint: there the register takes a pointer,
                  source: 比较与选择/SetCmpMask(ISASI).md}]
    rules: [held-select-mode]
  SelectScalarByRegister:
    family: select-by-register
    summary: Select between src0 and the scalar in the comparison register.
    slots: [U, T]
    types: {"310p, a2": [uint8_t -> half, uint16_t -> half, uint32_t -> half, uint64_t -> half,
                         uint8_t -> float, uint16_t -> float, uint32_t -> float, uint64_t -> float]}
    operands: {selMask: {access: read, type: U}}
    overloads: {held-scalar: [dst, selMask, src0, repeatTime, BinaryRepeatParams]}
    forms: {register-mask: {overload: held-scalar, lanes: continuous, register: true},
            register-bits: {overload: held-scalar, lanes: bits, register: true}}
    out_of_reach: {the call has no src1: [src1BlkStride >= 0, src1RepStride >= 0]}
    notes: ["The vendor fills the register with the scalar. If its elements differ, no page says which is taken."]
