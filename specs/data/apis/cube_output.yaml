families:
  from-l0c:
    family: cube-data
    accuracy: quantisation
    slots: [U, T]
  fixpipe:
    family: from-l0c
    types:
      a2:
        - {types: float, forms: [nd, nz, split]}
        - {types: int32_t, forms: [nd, nz]}
        - {types: float -> half, forms: [nd, nz, l1]}
        - {types: float -> bfloat16_t, forms: [nd, nz, l1]}
        - {types: int32_t -> half, forms: &scaled [nd, nz, l1, nd-columns, nz-columns, l1-columns]}
        - {types: int32_t -> int8_t, forms: *scaled}
        - {types: int32_t -> uint8_t, forms: *scaled}
        - {types: float -> int8_t, forms: *scaled}
        - {types: float -> uint8_t, forms: *scaled}
    operands:
      dst: {access: write, memory: [GM, L1]}
      src: {access: read, type: U, memory: [L0C]}
    parameters:
      nSize: {type: uint16_t, default: 0, range: [0, 4095]}
      mSize: {type: uint16_t, default: 0}
      srcStride: {type: uint16_t, unit: rows, default: 0}
      dstStride: {type: uint32_t, unit: "elements for ND, blocks for NZ", default: 0}
      quantPre:
        type: QuantMode_t
        default: NoQuant
        choices: [NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8]
      unitFlag: {type: uint8_t, default: 0, range: [0, 3]}
    derived:
      is_scaled: U != T and not (U.is_float and T.is_float)
      scalar_mode: >-
        'NoQuant' if U == T else ('QF322B8_PRE' if U.is_float else 'REQ8') if T.bits == 8
        else 'DEQF16' if is_scaled else 'F322F16' if T.name == 'half' else 'F322BF16'
      column_mode: "'V' + scalar_mode if is_scaled else scalar_mode"
      by_column: is_scaled and quantPre == column_mode
    rules: [quant-mode, quant-scale, fixpipe-shape, writes-overlap, unit-flag-value, deadlock, uninitialised-to-gm]
  fixpipe-setter:
    family: cube
    traits: older
    targets: [a2]
    governs: [DataCopyL0C]
    forms: {plain: {overload: plain}}

apis:
  Fixpipe:
    family: fixpipe
    summary: Moves an Nz result out of L0C, with quantisation, ReLU and a change of layout.
    after_cann_8: [{types: [uint8_t]}]
    page: 矩阵计算的搬出/L0C到GM数据搬运（Fixpipe）.md
    operands:
      cbufWorkspace: {access: read, type: uint64_t, memory: [L1]}
    parameters:
      reluEn: &off {type: bool, default: false}
      deqScalar: {type: uint64_t, default: 0, holds_scale: true}
      ndNum: {type: uint16_t, default: 1}
      srcNdStride: {type: uint16_t, unit: fractals, default: 0, range: [0, 512]}
      dstNdStride: {type: uint16_t, unit: elements, default: 0}
      isChannelSplit: *off
      config: {type: FixpipeConfig, compile_time: true, default: CFG_ROW_MAJOR, choices: [CFG_ROW_MAJOR, CFG_NZ]}
    structs:
      FixpipeParamsV220: [nSize, mSize, srcStride, dstStride, reluEn, quantPre, deqScalar, ndNum, srcNdStride,
                          dstNdStride, unitFlag, isChannelSplit]
    constructors:
      FixpipeParamsV220:
        - [nSize, mSize, srcStride, dstStride, reluEn, quantPre, deqScalar, ndNum, srcNdStride, dstNdStride, unitFlag,
           isChannelSplit]
        - [nSize, mSize, srcStride, dstStride, reluEn, quantPre, deqScalar, ndNum, srcNdStride, dstNdStride, unitFlag]
        - [nSize, mSize, srcStride, dstStride, reluEn]
    overloads:
      plain: [dst, src, FixpipeParamsV220, config]
      workspace: [dst, src, cbufWorkspace, FixpipeParamsV220, config]
    forms:
      nd: &nd {overload: plain, route: &gm {src: L0C, dst: GM, pipe: FIX}, args: {config: CFG_ROW_MAJOR}}
      nz: &nz
        overload: plain
        route: *gm
        args: &one-matrix {config: CFG_NZ, isChannelSplit: false, ndNum: 1, srcNdStride: 0, dstNdStride: 0}
      split: {overload: plain, route: *gm, args: {<<: *one-matrix, isChannelSplit: true}}
      l1: &nz-l1 {<<: *nz, route: &l1 {src: L0C, dst: L1, pipe: FIX}}
      nd-columns: {<<: *nd, overload: workspace}
      nz-columns: {<<: *nz, overload: workspace}
      l1-columns: {<<: *nz-l1, overload: workspace}
    out_of_reach: {leaves no result to judge: [mSize == 0, ndNum == 0]}
    facts: {takes_registers: false}
    derived:
      row_major: config == 'CFG_ROW_MAJOR'
      relu: reluEn
      splits: isChannelSplit
      has_work: mSize and nSize and (ndNum or not row_major)
    notes:
      - The mode never follows from the types. Bit 46 of the word, and not the type, makes a byte signed.
      - 8-bit NZ output has strips of 32 columns, and an odd last strip of 16.
      - It overwrites the registers of the three setters, and with cbufWorkspace the start of the Fixpipe buffer.

  DataCopyL0C:
    family: fixpipe
    written_as: DataCopy
    summary: Fixpipe, with its scales and its matrix count taken from the setters.
    after_cann_8: [{types: [uint8_t]}]
    page: 矩阵计算的搬出/L0C到GM数据搬运（DataCopy）.md
    parameters:
      reluPre: {type: uint8_t, default: 0, range: [0, 1]}
      channelSplit: *off
      nz2ndEn: *off
    structs:
      DataCopyCO12DstParams: [nSize, mSize, dstStride, srcStride, quantPre, reluPre, channelSplit, nz2ndEn, unitFlag]
    overloads: {plain: [dst, src, DataCopyCO12DstParams]}
    forms:
      nd: &rows {overload: plain, route: *gm, args: {nz2ndEn: true}}
      nz: &strips {overload: plain, route: *gm, args: {nz2ndEn: false, channelSplit: false}}
      split: {overload: plain, route: *gm, args: {nz2ndEn: false, channelSplit: true}}
      l1: &to-l1 {<<: *strips, route: *l1}
      nd-columns: *rows
      nz-columns: *strips
      l1-columns: *to-l1
    out_of_reach:
      makes it another form: [by_column != form.endswith('-columns')]
      its words do not fit the Fixpipe buffer: ["form.endswith('-columns') and 8 * nSize > target.memories['FB'].size"]
    facts: {takes_registers: true}
    derived: {row_major: nz2ndEn, relu: reluPre, splits: channelSplit, has_work: mSize and nSize}
    rules: [register-set]

  SetFixPipeConfig:
    family: fixpipe-setter
    facts: {skips_empty_first: true}  # the page asks for an empty reluPre
    summary: Says where in the Fixpipe buffer the word for each column lies. isUnitFlag clears every unit flag.
    page: 矩阵计算的搬出/寄存器配置说明/SetFixPipeConfig.md
    slots: [T]
    types:
      a2:
        - {types: uint64_t, forms: [plain]}
        - {types: float, forms: [clear-flags]}
        - {types: int32_t, forms: [clear-flags]}
    operands:
      reluPre: {access: read, memory: [FB]}
      preData: {access: read, memory: [FB, L0C]}
    parameters:
      isUnitFlag: *off
    overloads:
      plain: [preData, isUnitFlag]
      both: [reluPre, preData, isUnitFlag]
    forms: {clear-flags: {overload: plain, args: {isUnitFlag: true}}}
    out_of_reach: {this form names no table: [form == 'clear-flags' and (memory or setting or through)]}
    notes: ["To clear the flags, preData may be a result in L0C. The page lists uint64_t alone, but its sample does so."]
    rules: [type-supported, operand-position, operand-alignment]
  SetFixpipeNz2ndFlag:
    family: fixpipe-setter
    summary: Sets the number of matrices, and their strides, for a row-major copy out of L0C.
    page: 矩阵计算的搬出/寄存器配置说明/SetFixpipeNz2ndFlag.md
    parameters:
      ndNum: &positive {type: uint16_t, range: [1, 65535]}
      srcNdStride: {type: uint16_t, unit: fractals, range: [0, 512]}
      dstNdStride: {type: uint16_t, unit: elements}
    overloads: {plain: [ndNum, srcNdStride, dstNdStride]}
    out_of_reach:
      does not fit L0C without a stride of 0: [ndNum > 128, srcNdStride > 127]
      writes the same bytes twice: [dstNdStride == 0]
  SetFixpipePreQuantFlag:
    family: fixpipe-setter
    summary: Sets the one quantisation word for a copy out of L0C.
    page: 矩阵计算的搬出/寄存器配置说明/SetFixpipePreQuantFlag.md
    parameters:
      config: {type: uint64_t}
    overloads: {plain: [config]}

  DataCopyEnhanced:
    family: from-l0c
    exempt_from: {quant-scale: [910a]}
    written_as: DataCopy
    summary: Moves fractals from L0C to UB, with quantisation and ReLU. The result stays Nz.
    page: 矩阵计算的搬出/L0C到UB数据搬运（DataCopy）.md
    types:
      "910a, 310p":
        - {types: float, forms: [none]}
        - {types: int32_t, forms: [none]}
        - {types: uint32_t, forms: [none]}
        - {types: float -> half, forms: [none]}
      310p:
        - {types: half, forms: [none, deq]}
        - {types: int32_t -> half, forms: [deq, vdeq, deq16, vdeq16]}
        - {types: int32_t -> int16_t, forms: [deq16, vdeq16]}
        - {types: int32_t -> int8_t, forms: [deq8, vdeq8]}
        - {types: int32_t -> uint8_t, forms: [deq8, vdeq8]}
      910a: [{types: half, forms: [none]}]
    operands:
      dst: {access: write}
      src: {access: read, type: U, memory: [L0C]}
    parameters:
      blockCount: {type: uint16_t, unit: bursts, default: 1, range: [1, 4095]}
      blockLen: {type: uint16_t, unit: fractals, default: 0, range: [1, 65535]}
      srcStride: {type: uint16_t, unit: fractals, default: 0}
      dstStride: {type: uint16_t, unit: blocks, default: 0}
      blockMode:
        type: BlockMode
        default: BLOCK_MODE_NORMAL
        choices: [BLOCK_MODE_NORMAL, BLOCK_MODE_MATRIX, BLOCK_MODE_VECTOR]
      deqScale: {type: DeqScale, default: DEQ_NONE, choices: [DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16]}
      deqValue: {type: uint64_t, default: 0}
      sidStoreMode: {type: uint8_t, default: 0, range: [0, 2]}
      isRelu: *off
      deqTensorAddr: {type: uint64_t, unit: bytes of UB, default: 0, points_into: UB}
    structs:
      DataCopyParams: [blockCount, blockLen, srcStride, dstStride]
      DataCopyEnhancedParams: [blockMode, deqScale, deqValue, sidStoreMode, isRelu, deqTensorAddr]
    constructors:
      DataCopyEnhancedParams: [[blockMode, deqScale, deqValue, sidStoreMode, isRelu]]
    overloads: {plain: [dst, src, DataCopyParams, DataCopyEnhancedParams]}
    forms:
      none: {overload: plain, route: &ub {src: L0C, dst: UB, pipe: V}, args: {deqScale: DEQ_NONE, deqTensorAddr: 0}}
      deq: {overload: plain, route: *ub, args: {deqScale: DEQ, deqTensorAddr: 0}}
      vdeq: {overload: plain, route: *ub, args: {deqScale: VDEQ}}
      deq8: {overload: plain, route: *ub, args: {deqScale: DEQ8, deqTensorAddr: 0}}
      vdeq8: {overload: plain, route: *ub, args: {deqScale: VDEQ8}}
      deq16: {overload: plain, route: *ub, args: {deqScale: DEQ16, deqTensorAddr: 0}}
      vdeq16: {overload: plain, route: *ub, args: {deqScale: VDEQ16}}
    out_of_reach:
      "the page and the source disagree on it, so nothing is claimed": [isRelu and word_kind == 'half-scale']
    unmodelled:
      910a: &older [GM -> UB, GM -> L1, UB -> GM, UB -> UB, UB -> L1, UB -> L0C, L1 -> UB]
      310p: *older
      a2: [GM -> UB, GM -> L1, UB -> GM, UB -> UB, UB -> L1, L1 -> GM, L1 -> L0C]
    effects: [{unless: {deqScale: DEQ_NONE}, spoils: [deq_scale, deq_word], starts_with: [S_V]}]
    derived:
      by_burst: deqScale in ('VDEQ', 'VDEQ8', 'VDEQ16')
      word_kind: >-
        'cast' if deqScale == 'DEQ_NONE' else 'half-scale' if deqScale in ('DEQ', 'VDEQ')
        else 'shift' if T.name == 'int16_t' else 'scale'
      word_type: "'uint16_t' if word_kind == 'half-scale' else 'uint64_t'"
      word_bytes: blockCount * 16 * (2 if word_kind == 'half-scale' else 8)
    rules: [block-mode, quant-mode, quant-scale, relu-word]
    notes: [The page is for 310p alone. For 910a only the vendor source's unscaled copies are modelled.]
