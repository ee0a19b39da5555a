families:
  arithmetic:
    family: binary
    types: {910a: [half, float, int32_t], "310p, a2": [half, float, int16_t, int32_t]}
    accumulates: [half, float, int32_t]
  bitwise:
    family: binary
    types:
      "910a, 310p, a2": [int16_t, uint16_t]
      a2:
        - {types: int32_t, runs_as: int16_t, forms: [count]}
        - {types: uint32_t, runs_as: uint16_t, forms: [count]}
    rules: [wide-bitwise-count]
    cpu_checks:
      - {parameters: [dst.size, src0.size, src1.size], min: widest.size_of(count),
         source: "asc-tools, api_check/kernel_vec_binary_check.cpp"}
  sum-relu:
    family: binary
    types: {"310p, a2": [half, float, int16_t]}
    accumulates: [half, float]
  sum-relu-cast:
    family: binary-converting
    types: {"310p, a2": [half -> int8_t, int16_t -> int8_t, float -> half]}
  multiply-by-dst:
    family: binary
    types: {"310p, a2": [half, float]}
    operands:
      dst: &updated {access: update, block_stride: dstBlkStride, repeat_stride: dstRepStride}

apis:
  Add:
    family: arithmetic
    summary: dst = src0 + src1
    page: Memory矢量计算/基础算术/Add.md
  Sub:
    family: arithmetic
    summary: dst = src0 - src1
    page: Memory矢量计算/基础算术/Sub.md
  Mul:
    facts: {zero_absorbs: true}
    family: arithmetic
    summary: dst = src0 * src1
    page: Memory矢量计算/基础算术/Mul.md
  Div:
    family: binary
    summary: dst = src0 / src1
    page: Memory矢量计算/基础算术/Div.md
    types: {"910a, 310p, a2": [half, float]}
    accuracy: two-ulp
  Max:
    family: arithmetic
    summary: dst = max(src0, src1)
    page: Memory矢量计算/基础算术/Max.md
  Min:
    family: arithmetic
    summary: dst = min(src0, src1)
    page: Memory矢量计算/基础算术/Min.md
  And:
    facts: {zero_absorbs: true}
    family: bitwise
    summary: dst = src0 AND src1, bit by bit
    page: Memory矢量计算/逻辑计算/And.md
  Or:
    family: bitwise
    summary: dst = src0 OR src1, bit by bit
    page: Memory矢量计算/逻辑计算/Or.md
  AddRelu:
    family: sum-relu
    summary: dst = max(src0 + src1, 0)
    page: Memory矢量计算/复合计算/AddRelu.md
  AddReluCast:
    family: sum-relu-cast
    summary: dst = cast(max(src0 + src1, 0))
    page: Memory矢量计算/复合计算/AddReluCast.md
  AddDeqRelu:
    family: binary-converting
    summary: dst = max(half((src0 + src1) * scale), 0)
    page: Memory矢量计算/复合计算/AddDeqRelu.md
    types: {"310p, a2": [{types: int32_t -> half, deq_scale: true}]}
    forms:
      register-mask: {overload: mask, lanes: continuous, register: true, targets: [310p]}
      register-bits: {overload: mask, lanes: bits, register: true, targets: [310p]}
      counter: {overload: mask, lanes: count, register: true, counter: true, targets: [310p]}
      counter-bits: {overload: bits, lanes: count, counter: true, targets: [310p]}
    rules: [deq-scale-set, deq-relu-mask, reserved-scratch]
    notes:
      - On a2 the call overwrites both sources, although the manual says that compound calls keep them.
        It packs its intermediate values from the start of each source, whatever the source's strides.
  SubRelu:
    family: sum-relu
    summary: dst = max(src0 - src1, 0)
    page: Memory矢量计算/复合计算/SubRelu.md
  SubReluCast:
    family: sum-relu-cast
    summary: dst = cast(max(src0 - src1, 0))
    page: Memory矢量计算/复合计算/SubReluCast.md
  MulAddDst:
    family: binary-converting
    summary: dst = src0 * src1 + dst, with two roundings
    page: Memory矢量计算/复合计算/MulAddDst.md
    types: {"310p, a2": [half, float, half -> float]}
    operands: {dst: *updated}
    rules: [no-mixed-overlap]
  FusedMulAdd:
    family: multiply-by-dst
    summary: dst = src0 * dst + src1, with two roundings
    page: Memory矢量计算/复合计算/FusedMulAdd.md
  FusedMulAddRelu:
    family: multiply-by-dst
    aliases: [MulAddRelu]
    summary: dst = max(src0 * dst + src1, 0), with two roundings
    page: Memory矢量计算/复合计算/MulAddRelu.md
  MulCast:
    family: binary-converting
    summary: dst = cast(src0 * src1)
    after_cann_8: [{args: {isSetMask: false}}]
    page: Memory矢量计算/复合计算/MulCast.md
    traits: newer
    types: {"310p, a2": [half -> int8_t, half -> uint8_t]}
