families:
  product:
    family: cube-data
    pipe: M
    accuracy: cube-accumulator
    slots: [U, S, T]
  mmad:
    family: product
    operands:
      dst: {access: update, memory: [L0C], aligned_elements: 256}
      fm: {access: read, type: U, memory: [L0A]}
      filter: {access: read, type: S, memory: [L0B]}
    parameters:
      m: &size {type: uint16_t, default: 0, range: [0, 4095], unit: elements}
      n: *size
      k: *size
      unitFlag: {type: uint8_t, default: 0, range: [0, 3]}
      cmatrixSource: &off {type: bool, default: false}
      cmatrixInitVal: {type: bool, default: true}
      isBias: *off
      kDirectionAlign: *off
      fmOffset: &reserved {type: int32_t, default: 0, range: [0, 0]}
      enSsparse: *reserved
      enWinogradA: *reserved
      enWinogradB: *reserved
    structs:
      MmadParams: [m, n, k, unitFlag, cmatrixSource, cmatrixInitVal, isBias, kDirectionAlign, fmOffset, enSsparse,
                   enWinogradA, enWinogradB]
    constructors:
      MmadParams:
        - [m, n, k, unitFlag, cmatrixSource, cmatrixInitVal]
        - [m, n, k, isBias, fmOffset, enSsparse, enWinogradA, enWinogradB]
    facts: {is_sparse: false}
    derived:
      has_work: m and n and k
      is_single: U.name == 'float'
      has_bias: "'bias' in args"
      starts_from_zero: cmatrixInitVal and (not isBias or has_bias or is_sparse)
      takes_bias_table: cmatrixSource and target.has_split_cores and not (has_bias or starts_from_zero)
    rules: [unit-flag-value, deadlock, unit-flag-left-set, empty-call]
  mmad-setter:
    family: cube
    traits: older
    targets: [a2]
    governs: [Mmad]
  tiled:
    family: product
    types:
      "910a, 310p": ["int8_t, int8_t -> int32_t", "half, half -> float", half]
    parameters:
      mNum: &tiled {type: uint32_t, default: 0}
      kNum: *tiled
      nNum: *tiled
    forms: {overwrite: {overload: plain}, accumulate: {overload: plain}}
    notes:
      - Deprecated software over LoadData and Mmad. It needs a TPipe, overwrites L0A and L0B, and with a dst in UB
        also the start of L0C. Only the tiling that the vendor's own function returns is modelled.
      - 0 overwrites dst and 1 accumulates, as in the source. The page says the reverse.

apis:
  Mmad:
    family: mmad
    exempt_from: {deadlock: [910a, 310p]}
    summary: dst = fm @ filter, added to zero, to a bias row or to dst. fm is Zz, filter is Zn and dst is Nz.
    after_cann_8: [{types: [int4b_t], targets: [310p]}]
    page: Mmad计算/Mmad.md
    types:
      "910a, 310p, a2": ["int8_t, int8_t -> int32_t", "half, half -> float"]
      "910a, 310p": ["uint8_t, int8_t -> int32_t", half]
      910a: ["uint8_t, uint8_t -> uint32_t"]
      310p: ["uint8_t, uint8_t -> int32_t"]
      "310p, a2": [{types: "int4b_t, int4b_t -> int32_t", forms: [plain, accumulate, one-row, unit-flag]}]
      a2: ["bfloat16_t, bfloat16_t -> float", float]
    operands:
      bias: {access: read, memory: [BT]}
    overloads:
      plain: [dst, fm, filter, MmadParams]
      bias: [dst, fm, filter, bias, MmadParams]
    forms:
      plain: {overload: plain}
      accumulate: {overload: plain}
      one-row: {overload: plain, args: {m: 1}}
      bias: {overload: bias, targets: [a2]}
      unit-flag: {overload: plain, targets: [a2], args: {unitFlag: 3}}
    rules: [int4-even-k, bias-lost]
    cpu_checks:
      - {parameters: [dst.address], multiple: 1024, source: &check impl/basic_api/kernel_operator_mm_check.h}
      - {parameters: [bias.address], multiple: 128, source: *check}
    notes:
      - With m = 1, fm is k elements in a row and no Zz matrix.
      - isBias means "accumulate". It adds no bias, and the overload with a bias ignores it.
      - The padding of dst is undefined afterwards.

  MmadWithSparse:
    family: mmad
    summary: Mmad with a 4:2 sparse filter, which has k / 2 rows.
    page: Mmad计算/MmadWithSparse.md
    types: {a2: ["int8_t, int8_t -> int32_t"]}
    overloads: {plain: [dst, fm, filter, MmadParams]}
    forms: {plain: {overload: plain}, accumulate: {overload: plain}}
    facts: {is_sparse: true}
    out_of_reach: {the page does not allow it: [kDirectionAlign]}
    notes: [m = 1 keeps the Zz layout. isBias is ignored.]

  SetHF32Mode:
    family: mmad-setter
    summary: Makes Mmad round float operands to HF32 before it multiplies.
    after_cann_8: [{overloads: [enum]}]
    page: Mmad计算/寄存器配置说明/SetHF32Mode.md
    parameters:
      hf32Mode: {type: bool}
      mode: {type: HF32Mode, choices: [ENABLE, DISABLE]}
    overloads: {bool: [hf32Mode], enum: [mode]}
    forms: {bool: {overload: bool}, enum: {overload: enum}}
  SetHF32TransMode:
    family: mmad-setter
    summary: Chooses how HF32 rounds a tie. The pages disagree on NEAREST_ZERO (true), so its ties are undefined.
    after_cann_8: [{overloads: [enum]}]
    page: Mmad计算/寄存器配置说明/SetHF32TransMode.md
    parameters:
      hf32TransMode: {type: bool}
      mode: {type: HF32TransMode, choices: [NEAREST_ZERO, NEAREST_EVEN]}
    overloads: {bool: [hf32TransMode], enum: [mode]}
    forms: {bool: {overload: bool}, enum: {overload: enum}}
  SetMMLayoutTransform:
    family: mmad-setter
    summary: Chooses the order in which Mmad goes through the fractals of dst. The bytes are the same.
    page: Mmad计算/寄存器配置说明/SetMMColumnMajor-SetMMRowMajor.md
    parameters:
      mmLayoutMode: {type: bool}
    overloads: {plain: [mmLayoutMode]}
    forms: &plain {plain: {overload: plain}}
  SetMMRowMajor:
    family: mmad-setter
    exempt_from: {field-range: []}
    summary: Today's name for SetMMLayoutTransform(true).
    after_cann_8: [{}]
    page: Mmad计算/寄存器配置说明/SetMMColumnMajor-SetMMRowMajor.md
    overloads: {plain: []}
    forms: *plain
  SetMMColumnMajor:
    family: mmad-setter
    exempt_from: {field-range: []}
    summary: Today's name for SetMMLayoutTransform(false).
    after_cann_8: [{}]
    page: Mmad计算/寄存器配置说明/SetMMColumnMajor-SetMMRowMajor.md
    overloads: {plain: []}
    forms: *plain

  Gemm:
    family: tiled
    summary: dst = src0 @ src1 from L1. src0 is Nz, src1 is Zn and dst is Nz.
    page: Mmad计算/Gemm（废弃）.md
    operands:
      dst: &result {access: update, memory: [L0C, UB]}
      src0: &left {access: read, type: U, memory: [L1]}
      src1: &right {access: read, type: S, memory: [L1]}
    parameters:
      m: &side {type: uint32_t, range: [1, 4096]}
      k: {type: uint32_t, range: [1, 16384]}
      n: *side
      partialsum: {type: bool, default: true}
      initValue: {type: int32_t, default: 0, range: [0, 1]}
    structs: {GemmTiling: [mNum, kNum, nNum]}
    overloads: {plain: [dst, src0, src1, m, k, n, GemmTiling, partialsum, initValue]}
    rules: [tiling-matches, tiled-capacity]
    notes: [partialsum is ignored.]

  Conv2D:
    family: tiled
    traits: older
    summary: Convolves [C1, H, W, C0] with [C1, Kh, Kw, Cout, C0] into [Cout / 16, Ho Wo padded to 16, 16].
    page: Mmad计算/Conv2D（废弃）.md
    operands: {dst: *result, featureMap: *left, weight: *right}
    parameters:
      imgShape: {type: "uint32_t[2]", default: [0, 0], range: [1, 40]}
      kernelShape: {type: "uint32_t[2]", default: [0, 0], range: [1, 5]}
      stride: &step {type: "uint32_t[2]", default: [0, 0], range: [1, 4]}
      cin: &channels {type: uint32_t, default: 0, range: [16, 128]}
      cout: *channels
      padList: {type: "uint32_t[4]", default: [0, 0, 0, 0], range: [0, 4]}
      dilation: *step
      initY: {type: uint32_t, default: 0, range: [0, 1]}
      partialSum: *off
    structs:
      Conv2dParams: [imgShape, kernelShape, stride, cin, cout, padList, dilation, initY, partialSum]
      Conv2dTilling: [mNum, kNum, nNum]
    overloads: {plain: [dst, featureMap, weight, Conv2dParams, Conv2dTilling]}
    derived:
      out_height: (imgShape[0] + padList[2] + padList[3] - dilation[0] * (kernelShape[0] - 1) - 1) // stride[0] + 1
      out_width: (imgShape[1] + padList[0] + padList[1] - dilation[1] * (kernelShape[1] - 1) - 1) // stride[1] + 1
      C0: U.elements_in(32)
      is_one_column: imgShape[1] == kernelShape[1] and imgShape[0] > kernelShape[0]
      m: out_height * out_width
      k: cin * kernelShape[0] * kernelShape[1]
      n: cout
    effects: [{spoils: [feature_map, padding]}]
    rules: [conv-shape, tiling-matches, tiled-capacity]
    notes: [A dst in UB is written only when partialSum is false.]
