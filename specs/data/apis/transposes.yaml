families:
  transposing:
    family: vector-unit
    page: Memory矢量计算/数据排布转换/Transpose.md
    operands: {dst: {access: write}, src: {access: read}}
    rules: [disjoint-operands]

apis:
  Brcb:
    family: to-blocks
    exempt_from: {select-scratch: [a2]}
    summary: Fills block i of dst with src[i], eight to a repeat.
    page: Memory矢量计算/数据填充/Brcb.md
    types: {"310p, a2": [half, float, int16_t, uint16_t, int32_t, uint32_t], a2: [bfloat16_t]}
    structs: {BrcbRepeatParams: [dstBlkStride, dstRepStride]}
    overloads: {plain: [dst, src, repeatTime, BrcbRepeatParams]}
    effects: [{targets: [310p], mask: full, counter_mode: ended}, {mask: full}]
    facts: {fills_blocks: true}
    derived:
      in_software: target.name == "310p"
      by_scalar_code: in_software and dstBlkStride > 1
    rules: [dst-block-stride, select-scratch]
    notes:
      - On 310p a dstBlkStride above 1 makes scalar code read src, after MTE2_S, V_S and MTE3_S flags of its own.
      - Otherwise a 16-bit call on 310p saves and restores the 256 bytes after each repeat. The model does not look
        for races on them.
  Transpose:
    family: transposing
    exempt_from: {field-range: []}
    summary: Transposes 16 by 16 elements of 16 bits. It may work in place.
    types: {"910a, 310p, a2": [half, int16_t, uint16_t]}
    overloads: {plain: [dst, src]}
    forms: {plain: {overload: plain}}
  TransposeLayout:
    family: transposing
    written_as: Transpose
    summary: Turns NCHW into NHWC, or back.
    types: {"310p, a2": [half, float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t]}
    operands: {sharedTmpBuffer: {access: scratch, type: uint8_t}}
    parameters:
      nSize: {type: uint16_t, default: 0}
      cSize: {type: uint16_t, default: 0, range: [0, 4095]}
      hSize: {type: uint16_t, default: 0, range: [0, 4095]}
      wSize: {type: uint16_t, default: 0, range: [0, 4095]}
      transposeType:
        type: TransposeType
        choices: [TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW]
        default: TRANSPOSE_ND2ND_B16
    structs: {TransposeParamsExt: [nSize, cSize, hSize, wSize, transposeType]}
    overloads: {layout: [dst, src, sharedTmpBuffer, TransposeParamsExt]}
    forms: {layout: {overload: layout}}
    derived:
      is_square: transposeType == "TRANSPOSE_ND2ND_B16"
      to_nhwc: transposeType == "TRANSPOSE_NCHW2NHWC"
      # On a2 the source keeps squares of 16 rows there, or of 32 for bytes. One channel is a plain copy.
      needs_space: target.name == "a2" and not is_square and cSize > 1 and nSize * hSize * wSize > 0
      work_space: needs_space * (cSize + 2 if to_nhwc else 2 * cSize + 1) * (1024 if T.bits == 8 else 512)
      channel_repeats: cSize if needs_space and to_nhwc else 0
    rules: [transpose-shape, transpose-space, transpose-type, field-truncated]
    out_of_reach:
      "to NHWC the source keeps 8 bits of it, and to NCHW its work space does not fit UB":
        [cSize > 255 and target.name == 'a2']
      breaks transpose-shape beside any other side:
        - hSize * T.elements_in(32) // gcd(hSize, T.elements_in(32)) > 4095
        - wSize * T.elements_in(32) // gcd(wSize, T.elements_in(32)) > 4095
  TransDataTo5HD:
    family: vector-unit
    exempt_from: {operand-position: []}
    summary: Block j of dstList gets element j of each of the 16 blocks of srcList.
    page: Memory矢量计算/数据排布转换/TransDataTo5HD.md
    cpu_checks:
      - {parameters: [dstHighHalf, srcHighHalf], choices: [false], when: 'T not in ("int8_t", "uint8_t")',
         source: impl/basic_api/kernel_operator_vec_transpose_intf_impl.h}
    types:
      "910a, 310p, a2": [half, int8_t, uint8_t, int16_t, uint16_t]
      "310p, a2": [float, int32_t, uint32_t]
    parameters:
      T: {type: typename, compile_time: true}
      dstList: {type: "uint64_t[16]", unit: UB addresses, points_into: UB}
      srcList: {type: "uint64_t[16]", unit: UB addresses, points_into: UB}
      dstHighHalf: {type: bool, default: false}
      srcHighHalf: {type: bool, default: false}
      repeatTimes: {type: uint8_t, unit: repeats, default: 1}
      dstRepStride: {type: uint16_t, unit: blocks, default: 0}
      srcRepStride: {type: uint16_t, unit: blocks, default: 0}
    structs: {TransDataTo5HDParams: [dstHighHalf, srcHighHalf, repeatTimes, dstRepStride, srcRepStride]}
    overloads: {addresses: [dstList, srcList, TransDataTo5HDParams, T]}
    forms: {addresses: {overload: addresses}}
    out_of_reach: {leaves no result to judge: [repeatTimes == 0]}
    notes:
      - If a repeat reads what an earlier one wrote, nothing is claimed of the result.
      - A lone repeat starts one stride in. Several start at the addresses given.
      - 32-bit elements fill two blocks each, and 8-bit ones half a block. In C++ the lists may also hold tensors.
