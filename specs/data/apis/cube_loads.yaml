families:
  load-setter:
    family: cube
    traits: older
    targets: [310p, a2]
    governs: [LoadData]
    forms: {plain: {overload: plain}}
  load-2d:
    family: cube-data
    parameters:
      startIndex: {type: uint16_t, default: 0}
      repeatTimes: {type: uint8_t, default: 0}
      srcStride: {type: uint16_t, default: 0}
      sid: {type: uint8_t, default: 0}
      dstGap: {type: uint16_t, unit: fractals, default: 0}
      ifTranspose: &off {type: bool, default: false}
      addrMode: &bit {type: uint8_t, default: 0, range: [0, 1]}
    derived:
      dst_pitch: 1 if target.name == '910a' else 1 + dstGap  # in fractals
      descends: bool(addrMode) and dst.space == 'L1' and target.name != '910a'

apis:
  InitConstValue:
    family: cube-data
    aliases: [Fill]
    summary: Fills part of L1, L0A or L0B with one value.
    page: 辅助配置接口/Fill.md
    types:
      "910a, 310p, a2": [half]
      "310p, a2": [int16_t, uint16_t]
      a2: [bfloat16_t, float, int32_t, uint32_t]
    operands:
      dst: {access: write, memory: [L1, L0A, L0B]}
    parameters:
      repeatTimes: &field {type: uint16_t, default: 0, range: [0, 32767]}
      blockNum: *field
      dstGap: *field
      initValue: {type: T, default: 0}
    structs:
      InitConstValueParams: [repeatTimes, blockNum, dstGap, initValue]
    constructors:
      InitConstValueParams: [[repeatTimes, blockNum, dstGap, initValue], [repeatTimes, initValue]]
    overloads: {plain: [dst, InitConstValueParams]}
    forms:
      l1: {overload: plain, route: {dst: L1, pipe: MTE2}, targets: [310p, a2]}
      l0a: {overload: plain, route: {dst: L0A, pipe: MTE1}}
      l0b: {overload: plain, route: {dst: L0B, pipe: MTE1}}
    derived:
      unit_bytes: 32 if dst.space == 'L1' else 512
      repeat_bytes: blockNum * unit_bytes if target.has_split_cores else 512
      repeat_pitch: (blockNum + dstGap) * unit_bytes if target.has_split_cores else 512
    rules: [fill-repeat-range, empty-call]
    out_of_reach: {the target ignores it: [not target.has_split_cores and dstGap >= 0]}
    notes:
      - On a2 a repeat is blockNum units, of 32 bytes in L1 and 512 in L0. Elsewhere it is 512 bytes, and
        blockNum and dstGap are ignored.
      - The page allows L1 on 910a. The vendor's source refuses it.

  LoadData:
    family: load-2d
    summary: Moves 512-byte fractals (2D), or unrolls the windows of a convolution into them (3D).
    after_cann_8: [{types: [int16_t, uint16_t]}, {types: [int4b_t], targets: [310p]}]
    page: 矩阵数据搬入至L0-Buffer/LoadData_2D.md; LoadData_3D.md
    types:
      "910a, 310p, a2": [half, int8_t, uint8_t, int16_t, uint16_t]
      "310p, a2": [int4b_t]
      a2: [bfloat16_t, float, int32_t, uint32_t]
    operands:
      dst: {access: write, memory: [L0A, L0B, L1]}
      src: {access: read, memory: [L1, GM]}
    parameters:
      padList: {type: "uint8_t[4]", default: [0, 0, 0, 0]}
      l1H: *field
      l1W: *field
      c1Index: {type: uint16_t, default: 0, range: [0, 4095]}
      fetchFilterW: &tap {type: uint8_t, default: 0, range: [0, 254]}
      fetchFilterH: *tap
      leftTopW: &corner {type: int16_t, default: 0, range: [-255, 32767]}
      leftTopH: *corner
      strideW: &stride {type: uint8_t, default: 1, range: [0, 63]}
      strideH: *stride
      filterW: &one {type: uint8_t, default: 1}
      filterH: *one
      dilationFilterW: *one
      dilationFilterH: *one
      jumpStride: {type: uint8_t, unit: fractals, default: 1, range: [1, 127]}
      repeatMode: *bit
      repeatTime: {type: uint8_t, default: 1, range: [1, 255]}
      cSize: *bit
      padValue: {type: T, default: 0}
      channelSize: &wide {type: uint16_t, default: 0}
      kExtension: *wide
      mExtension: *wide
      kStartPt: *wide
      mStartPt: *field
      enTranspose: *off
      enSmallK: *off
      filterSizeW: *off
      filterSizeH: *off
      fMatrixCtrl: *off
      extConfig: {type: uint64_t, default: 0}
      filterConfig: {type: uint64_t, default: 0x10101010101}
      isSetFMatrix: {type: bool, default: true, compile_time: true}
      isSetPadding: {type: bool, default: true, compile_time: true}
    structs:
      LoadData2DParams: &fractals [startIndex, repeatTimes, srcStride, sid, dstGap, ifTranspose, addrMode]
      LoadData3DParamsV1: [padList, l1H, l1W, c1Index, fetchFilterW, fetchFilterH, leftTopW, leftTopH, strideW,
                           strideH, filterW, filterH, dilationFilterW, dilationFilterH, jumpStride, repeatMode,
                           repeatTime, cSize, padValue]
      LoadData3DParamsV2: [padList, l1H, l1W, channelSize, kExtension, mExtension, kStartPt, mStartPt, strideW,
                           strideH, filterW, filterH, dilationFilterW, dilationFilterH, enTranspose, enSmallK,
                           padValue, filterSizeW, filterSizeH, fMatrixCtrl]
      LoadData3DParamsV2Pro: [channelSize, enTranspose, enSmallK, filterSizeW, filterSizeH, fMatrixCtrl, extConfig,
                              filterConfig]
    struct_aliases: {LoadData2dParams: LoadData2DParams}
    overloads:
      2d: [dst, src, LoadData2DParams]
      v1: [dst, src, LoadData3DParamsV1, isSetFMatrix, isSetPadding]
      v2: [dst, src, LoadData3DParamsV2, isSetFMatrix, isSetPadding]
      pro: [dst, src, LoadData3DParamsV2Pro]
    forms:
      2d-a: {overload: 2d, route: &a {src: L1, dst: L0A, pipe: MTE1}}
      2d-b: {overload: 2d, route: &b {src: L1, dst: L0B, pipe: MTE1}}
      2d-gm-l1:
        overload: 2d
        route: {src: GM, dst: L1, pipe: MTE2}
        types: &bytes [half, bfloat16_t, float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t]
      2d-gm-a: {overload: 2d, route: {src: GM, dst: L0A, pipe: MTE2}, types: *bytes}
      2d-gm-b: {overload: 2d, route: {src: GM, dst: L0B, pipe: MTE2}, types: *bytes}
      v1-a: {overload: v1, route: *a, targets: [910a, 310p], types: [half, int8_t, uint8_t]}
      v2-a:
        overload: v2
        route: *a
        targets: &newer [310p, a2]
        types: &windows [half, bfloat16_t, float, int4b_t, int8_t, uint8_t, int32_t, uint32_t]
      v2-b: {overload: v2, route: *b, targets: *newer, types: &turned [half, bfloat16_t, float, int32_t, uint32_t]}
      pro-a: {overload: pro, route: *a, targets: *newer, types: *windows}
      pro-b: {overload: pro, route: *b, targets: *newer, types: *turned}
    unmodelled_calls:
      a 3D load to L0B whose layout no source gives: >-
        dst.space == 'L0B' and (overload == 'v1' or unrolls and T.bits < 16 and not target.has_split_cores)
    # For the overloads that lack these fields.
    facts: {isSetFMatrix: false, isSetPadding: false, l1H: 0, l1W: 0, padList: 0, filterSizeH: false, filterSizeW: false}
    derived:
      # The fields that LoadData3DParamsV2Pro packs.
      kExtension: extConfig & 0xFFFF
      mExtension: extConfig >> 16 & 0xFFFF
      kStartPt: extConfig >> 32 & 0xFFFF
      mStartPt: extConfig >> 48
      strideW: filterConfig & 0xFF
      strideH: filterConfig >> 8 & 0xFF
      filterW: filterConfig >> 16 & 0xFF
      filterH: filterConfig >> 24 & 0xFF
      dilationFilterW: filterConfig >> 32 & 0xFF
      dilationFilterH: filterConfig >> 40 & 0xFF
      unrolls: overload != '2d'
      C0: T.elements_in(32)
      height: l1H if isSetFMatrix else registers.feature_map.height
      width: l1W if isSetFMatrix else registers.feature_map.width
      pads: padList if isSetFMatrix else registers.feature_map.padding  # left, right, top, bottom
      kernelH: filterH + 256 * filterSizeH
      kernelW: filterW + 256 * filterSizeW
      has_work: min(height, width, kernelH, kernelW, channelSize, kExtension, mExtension) > 0
      windows_down: (height + pads[2] + pads[3] - dilationFilterH * (kernelH - 1) - 1) // strideH + 1
      windows_across: (width + pads[0] + pads[1] - dilationFilterW * (kernelW - 1) - 1) // strideW + 1
      rows: windows_down * windows_across  # of the unrolled matrix
      columns: channelSize * kernelH * kernelW
      spare_channels: channelSize % C0
      boundary_bytes: registers.boundary * (32 if overload == 'v1' else 1)
    rules: [register-set, window-shape, load-transpose, load-ignored-field, window-multiple, window-channels,
            boundary-range, empty-call]
    out_of_reach:
      "no source says what it does, so nothing is claimed":
        - cSize
        - T.bits == 4 and padValue != '0'
        - T.name == 'int8_t' and not target.has_split_cores and padValue in ('least', '-1')
      breaks window-multiple, as at least 4 columns are left: [0 < kExtension < 4, T.bits == 4 and 0 < kExtension < 8]
      leaves no result to judge: [channelSize == 0]
      the page's range starts at 1: [overload == 'v1' and (l1H == 0 or l1W == 0)]
      the page says to leave it 0: [sid]
      the target ignores it: [target.name == '910a' and dstGap >= 0]
    cpu_checks:
      - &whole-fractals
        parameters: [kExtension]
        multiple: widest.elements_in(32)
        when: widest.name in ("half", "float", "int4b_t", "int8_t", "uint8_t", "int32_t", "uint32_t")
        overloads: [v2]
        source: impl/basic_api/kernel_operator_mm_check.h
      - &rows {<<: *whole-fractals, parameters: [mExtension, mStartPt], multiple: 16, when: widest.name == "half" or widest.bits == 8}
      - {<<: *rows, parameters: [mExtension], when: widest.bits == 4}
      - {<<: *rows, parameters: [mStartPt], when: widest.bits == 4, targets: [310p]}
      - {<<: *whole-fractals, parameters: [channelSize], multiple: 1, max: widest.elements_in(32),
         when: channelSize % widest.elements_in(32) == 0, targets: [310p]}
    notes:
      - srcStride runs from start to start, so its default of 0 loads one fractal again and again. dstGap is a gap.
      - To L0B, 3Dv2 always transposes. The pages do not say what 3Dv1 puts there, or what cSize does to it.

  LoadDataWithTranspose:
    family: load-2d
    summary: Transposes squares of 1, 2 or 4 fractals on the way to L0A or L0B.
    page: 矩阵数据搬入至L0-Buffer/LoadDataWithTranspose.md
    types:
      a2: [half, bfloat16_t, float, int8_t, uint8_t, int32_t, uint32_t, {types: int4b_t, forms: [to-b]}]
    operands:
      dst: {access: write, memory: [L0A, L0B]}
      src: {access: read, memory: [L1]}
    parameters:
      dstFracGap: {type: uint16_t, unit: fractals, default: 0}
    structs:
      LoadData2dTransposeParams: [startIndex, repeatTimes, srcStride, dstGap, dstFracGap, addrMode]
    constructors:
      LoadData2dTransposeParams:
        - [startIndex, repeatTimes, srcStride, dstGap, dstFracGap, addrMode]
        - [startIndex, repeatTimes, srcStride, dstGap, dstFracGap]
    overloads: {plain: [dst, src, LoadData2dTransposeParams]}
    forms: {to-a: {overload: plain, route: *a}, to-b: {overload: plain, route: *b}}
    derived:
      square_fractals: T.size_of(max(T.elements_in(32), 16) ** 2) // 512
    rules: [writes-overlap, load-ignored-field]
    out_of_reach:
      has no effect on a square of one fractal: [square_fractals == 1 and dstFracGap >= 0]
      does not fit L0 with its guards: [square_fractals * repeatTimes > 125]
      does not fit L1: [square_fractals * (startIndex + 1) > 1024, square_fractals * (srcStride + 1) > 1024]
    notes: [startIndex and srcStride count squares. Piece j of repeat i goes to fractal i (1 + dstGap) + j (1 + dstFracGap).]

  LoadDataWithSparse:
    family: load-2d
    summary: Loads the weights of a 4:2 sparse matrix to L0B, and their indices to a hidden buffer.
    page: 矩阵数据搬入至L0-Buffer/LoadDataWithSparse.md
    types: {a2: [int8_t]}
    operands:
      dst: {access: write, memory: [L0B]}
      src: {access: read, memory: [L1]}
      idx: {access: read, type: uint8_t, memory: [L1]}
    structs: {LoadData2DParams: *fractals}
    overloads: {plain: [dst, src, idx, LoadData2DParams]}
    forms: {plain: {overload: plain, route: *b}}
    out_of_reach: {the page says that it is not used: [srcStride >= 0, dstGap >= 0, sid, ifTranspose, addrMode]}
    notes: [Only startIndex and repeatTimes count.]

  LoadUnzipIndex:
    family: cube-data
    summary: Queues index entries, one for each later LoadDataUnzip.
    page: 辅助配置接口/LoadUnzipIndex.md
    pipe: MTE2
    types: {310p: [int8_t]}
    operands:
      src: {access: read, memory: [GM], aligned_elements: 2}
    parameters:
      numOfIndexTabEntry: {type: uint32_t, range: [1, 4096]}
    overloads: {plain: [src, numOfIndexTabEntry]}
    forms: {plain: {overload: plain}}
    rules: [unzip-table]

  LoadDataUnzip:
    family: cube-data
    exempt_from: {field-range: []}
    summary: Expands one compressed block from GM into L1 or L0B.
    page: 辅助配置接口/LoadDataUnzip.md
    types: {310p: [int8_t]}
    operands:
      dst: {access: write, memory: [L1, L0B]}
      src: {access: read, memory: [GM]}
    overloads: {plain: [dst, src]}
    forms:
      l1: {overload: plain, route: &in {src: GM, dst: L1, pipe: MTE2}}
      l0b: {overload: plain, route: {src: GM, dst: L0B, pipe: MTE2}}
    derived: {has_index_entry: bool(registers.unzip_entries)}
    rules: [register-set, unzip-stream]

  SetAippFunctions:
    family: cube
    traits: both
    summary: Names an image in GM, and how LoadImageToLocal converts it.
    page: 辅助配置接口/SetAippFunctions.md
    governs: [LoadImageToLocal]
    slots: [T, U]
    types:
      "310p, a2": [uint8_t -> int8_t, uint8_t -> half]
      310p: [uint8_t]
    operands:
      src0: {access: read, memory: [GM]}
      src1: {access: read, memory: [GM], aligned_elements: 2}
    parameters:
      U: {type: typename, compile_time: true}
      format: {type: AippInputFormat, choices: [YUV420SP_U8, XRGB8888_U8, RGB888_U8, YUV400_U8]}
      paddingMode: {type: uint32_t, default: 0, range: [0, 3]}
      paddingValueCh0: &output {type: U, default: 0}
      paddingValueCh1: *output
      paddingValueCh2: *output
      paddingValueCh3: *output
      isSwapRB: *off
      isSwapUV: *off
      isSwapAX: *off
      isSingleLineCopy: *off
      dtcMeanCh0: &byte {type: uint8_t, default: 0}
      dtcMeanCh1: *byte
      dtcMeanCh2: *byte
      dtcMinCh0: &minimum {type: half, default: 0}
      dtcMinCh1: *minimum
      dtcMinCh2: *minimum
      dtcVarCh0: &factor {type: half, default: 1}
      dtcVarCh1: *factor
      dtcVarCh2: *factor
      cPaddingMode: {type: uint32_t, default: 0, range: [0, 1]}
      cPaddingValue: *output
      isEnableCsc: *off
      cscMatrixR0C0: &weight {type: int16_t, default: 0}
      cscMatrixR0C1: *weight
      cscMatrixR0C2: *weight
      cscMatrixR1C0: *weight
      cscMatrixR1C1: *weight
      cscMatrixR1C2: *weight
      cscMatrixR2C0: *weight
      cscMatrixR2C1: *weight
      cscMatrixR2C2: *weight
      cscBiasIn0: *byte
      cscBiasIn1: *byte
      cscBiasIn2: *byte
      cscBiasOut0: *byte
      cscBiasOut1: *byte
      cscBiasOut2: *byte
    structs:
      AippPaddingParams: [paddingMode, paddingValueCh0, paddingValueCh1, paddingValueCh2, paddingValueCh3]
      AippSwapParams: [isSwapRB, isSwapUV, isSwapAX]
      AippSingleLineParams: [isSingleLineCopy]
      AippDataTypeConvParams: [dtcMeanCh0, dtcMeanCh1, dtcMeanCh2, dtcMinCh0, dtcMinCh1, dtcMinCh2, dtcVarCh0,
                               dtcVarCh1, dtcVarCh2]
      AippChannelPaddingParams: [cPaddingMode, cPaddingValue]
      AippColorSpaceConvParams: [isEnableCsc, cscMatrixR0C0, cscMatrixR0C1, cscMatrixR0C2, cscMatrixR1C0,
                                 cscMatrixR1C1, cscMatrixR1C2, cscMatrixR2C0, cscMatrixR2C1, cscMatrixR2C2,
                                 cscBiasIn0, cscBiasIn1, cscBiasIn2, cscBiasOut0, cscBiasOut1, cscBiasOut2]
      AippParams: [paddingParams, swapParams, singleLineParams, dtcParams, cPaddingParams, cscParams]
    members:
      paddingParams: AippPaddingParams
      swapParams: AippSwapParams
      singleLineParams: AippSingleLineParams
      dtcParams: AippDataTypeConvParams
      cPaddingParams: AippChannelPaddingParams
      cscParams: AippColorSpaceConvParams
    overloads:
      packed: [src0, format, AippParams, U]
      planar: [src0, src1, format, AippParams, U]
    forms:  # each direction of the colour conversion has one of the two biases
      packed: {overload: packed, args: {cscBiasIn0: 0, cscBiasIn1: 0, cscBiasIn2: 0}}
      planar: {overload: planar, args: {cscBiasOut0: 0, cscBiasOut1: 0, cscBiasOut2: 0}}
    derived:
      is_planar: format == 'YUV420SP_U8'
      pixel_bytes: 4 if format == 'XRGB8888_U8' else 3 if format == 'RGB888_U8' else 1  # in src0
    rules: [type-supported, operand-position, operand-alignment, memory-capacity, image-format]
    out_of_reach:
      "no source says what it does, so nothing is claimed":
        - format == 'YUV400_U8' and isEnableCsc
        - cPaddingValue in ('inf', '-inf', 'NaN') or paddingValueCh3 in ('inf', '-inf', 'NaN')
        - paddingValueCh0 in ('inf', '-inf', 'NaN') or paddingValueCh1 in ('inf', '-inf', 'NaN')
        - paddingValueCh2 in ('inf', '-inf', 'NaN')

  LoadImageToLocal:
    family: cube-data
    summary: Crops, converts and pads the image that SetAippFunctions named, into L1.
    page: 辅助配置接口/LoadImageToLocal.md
    pipe: MTE2
    types: {"310p, a2": [int8_t, half], 310p: [uint8_t]}
    operands:
      dst: {access: write, memory: [L1]}
    parameters:
      horizSize: &length {type: uint16_t, unit: pixels, default: 0, range: [2, 4095]}
      vertSize: *length
      horizStartPos: &start {type: uint16_t, unit: pixels, default: 0, range: [0, 4095]}
      vertStartPos: *start
      srcHorizSize: *length
      topPadSize: &border {type: uint8_t, unit: pixels, default: 0, range: [0, 32]}
      botPadSize: *border
      leftPadSize: *border
      rightPadSize: *border
    structs:
      LoadImageToLocalParams: [horizSize, vertSize, horizStartPos, vertStartPos, srcHorizSize, topPadSize,
                               botPadSize, leftPadSize, rightPadSize]
    overloads: {plain: [dst, LoadImageToLocalParams]}
    forms: {plain: {overload: plain}}
    facts: {takes_image: true}
    derived:
      padding_mode: registers.image['paddingMode']  # constant, nearest, copied or mirrored
      crop_height: 1 if registers.image['isSingleLineCopy'] else vertSize
    rules: [register-set, image-crop]
    out_of_reach: {"breaks image-crop, as 2 pixels must follow it": [horizStartPos > 4093]}

  SetFmatrix:
    family: load-setter
    summary: Sets the feature map's size and padding for 3D loads that do not set their own.
    page: 辅助配置接口/SetFmatrix.md
    parameters:
      l1H: &side {type: uint16_t, range: [1, 32767]}
      l1W: *side
      padList: {type: "uint8_t[4]"}
      fmatrixMode: {type: FmatrixMode, choices: [FMATRIX_LEFT]}
    overloads: {plain: [l1H, l1W, padList, fmatrixMode]}
  SetLoadDataBoundary:
    family: load-setter
    summary: Makes 3D loads wrap to the start of L1 at an address. 0 turns that off.
    page: 辅助配置接口/SetLoadDataBoundary.md
    parameters:
      boundaryValue: {type: uint32_t, unit: "bytes, or blocks for 3Dv1"}
    overloads: {plain: [boundaryValue]}
    facts: {register: boundary}
    rules: [boundary-range]
  SetLoadDataRepeat:
    family: load-setter
    targets: [a2]
    summary: Makes each 3Dv2 load repeat down the rows or along the columns, into one large matrix.
    page: 辅助配置接口/SetLoadDataRepeat.md
    parameters:
      repeatStride: {type: uint16_t, unit: fractals, default: 0}
      repeatTime: *one
      repeatMode: *bit
    structs: {LoadDataRepeatParam: [repeatStride, repeatTime, repeatMode]}
    overloads: {plain: [LoadDataRepeatParam]}
    facts: {register: repeat}
    out_of_reach:
      leaves no result to judge: [repeatTime == 0]
      does not fit L0 with its guards: [repeatTime > 125]
  SetLoadDataPaddingValue:
    family: load-setter
    exempt_from: {field-range: []}
    summary: Sets the padding for 3D loads that do not set their own.
    page: 辅助配置接口/SetLoadDataPaddingValue.md
    slots: [T]
    types:
      "310p, a2": [half, int8_t, uint8_t, int16_t, uint16_t]
      a2: [bfloat16_t, float, int32_t, uint32_t]
    parameters:
      T: {type: typename, compile_time: true}
      padValue: {type: T}
    overloads: {plain: [padValue, T]}
    facts: {register: padding}
    rules: [type-supported]
    out_of_reach:
      "no source says what it does, so nothing is claimed":
        [T.name == 'int8_t' and not target.has_split_cores and (padValue == 'least' or padValue == '-1')]
