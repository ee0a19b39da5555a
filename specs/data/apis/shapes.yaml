# The library's functions that give data another shape, and change no bit of it.
families:
  shapes:
    family: library
    accuracy: bit-copy
    forms: {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    cpu_checks: [{parameters: [sharedTmpBuffer.size], min: 1, source: the function's check in impl/adv_api/detail/api_check}]

  # The shape is that of the tiling. `space` is the size that its host function is given.
  padding:
    family: shapes
    header: pad/pad
    types: {a2: [half, float, int16_t, uint16_t, int32_t, uint32_t]}
    parameters:
      leftPad: &columns {type: uint16_t, unit: elements, default: 0}
      rightPad: *columns
    derived:
      srcShape: (srcHeight, srcWidth)
      srcHeight: srcShape[0]
      srcWidth: srcShape[1]
      block: 32 // typeSize
      tmpBuffer1BlockNum: space // 1024
      tmpBuffer1RowNum: 16 * tmpBuffer1BlockNum
      tmpBuffer2Offset: tmpBuffer1RowNum * block
      widthTiling: tmpBuffer1RowNum
    axes: {rows: [srcHeight], columns: [srcWidth]}

apis:
  Broadcast:
    family: shapes
    aliases: [BroadCast]
    summary: dst = src, repeated along one axis up to dstShape
    page: ../高阶API/张量变换/Broadcast.md
    header: pad/broadcast
    executor: broadcast
    types: {a2: [half, float, int8_t, uint8_t, bfloat16_t, int16_t, uint16_t, int32_t, uint32_t]}
    operands:
      dst: {access: write, shape: prod(dstShape)}
      src: {access: read, shape: prod(srcShape)}
    parameters:
      dstShape: &shape {type: "uint32_t[dim]", unit: elements}
      srcShape: *shape
      dim: {type: int32_t, compile_time: true}
      axis: {type: int32_t, compile_time: true}
      isReuseSource: {type: bool, default: false, compile_time: true}
    overloads:
      own-space: [dst, src, dstShape, srcShape, sharedTmpBuffer, dim, axis, isReuseSource]
      framework-space: [dst, src, dstShape, srcShape, dim, axis, isReuseSource]
    derived:
      rows: dstShape[0] if dim == 2 else 1
      columns: dstShape[-1]
      axis: srcShape[-1] == 1
      is_plain: prod(srcShape) == prod(dstShape) or prod(srcShape) == 1  # a copy or a fill, whatever the axis
      as_halves: 2 * (round_up(prod(srcShape), 16) + round_up(prod(dstShape), 16)) * (typeSize == 1)
      block: 32 // max(typeSize, 2)
      spare_row: 32 * ceil_div(dstShape[-1], block) * bool(dstShape[-1] % block)
      fixed_space: 32 * bool(as_halves or not is_plain)
      least_space: as_halves + (block * (32 + spare_row) if axis and not is_plain else fixed_space)
      most_space: as_halves + (32 * round_up(dstShape[0], 8) + dstShape[0] * spare_row if axis and not is_plain else fixed_space)
    host:
      sizes: void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& srcShape, const ge::Shape& dstShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
    size_notes: {"The vendor's max is below its min, and the kernel needs min.": most_space < least_space}
    unmodelled_on: [310p]
    rules: [broadcast-shape]
    axes: {rows: [rows], columns: [columns]}
    no_goals: {its elements have their own: [dstShape], has those of dstShape or 1: [srcShape]}
    cpu_checks:
      - {parameters: [widest.name], choices: [half, float, int8_t, uint8_t], source: broadcast_check_common.h in impl/adv_api}
      - {parameters: ["widest.size_of(srcShape[-1])"], multiple: 32, when: dim == 2 and axis == 0, source: broadcast_check_common.h in impl/adv_api}
    notes:
      - The page lists half, float, int8_t and uint8_t. The source moves any type of 2 or 4 bytes, and the vendor's own sample gives it bfloat16_t.
      - The rows of dst are packed, even if they are not whole blocks.

  Pad:
    family: padding
    summary: Widens each row to whole 32-byte blocks with padValue, or writes that value over the end of such a row.
    page: ../高阶API/张量变换/Pad.md
    operands:
      dst: {access: write, shape: "srcHeight, round_up(srcWidth, block)"}
      src: {access: read, shape: "srcHeight, srcWidth"}
    parameters: {padValue: {type: int32_t, default: 0}}
    structs:
      PadParams: [leftPad, rightPad, padValue]
      PadTiling: [srcHeight, srcWidth, srcOriWidth, widthWithoutLastBlock, blocksPerRow, heightTiling, heightFractal,
                  heightFractalTail, mainLoopOffset, tailBlockOffset, tmpBuffer1BlockNum, tmpBuffer1RowNum,
                  tmpBuffer2Offset, widthTiling, widthFractal, widthFractalTail, widthFractalTailAlingned, brcbTiling,
                  brcbFractal, brcbFractalTail, maxRepeatTimes, brcbTilingRepeatTimes, brcbTilingRepeatTimesTail,
                  brcbFractalTailRepeatTimes, brcbFractalTailRepeatTimesTail]
    tilings: [PadTiling]
    overloads:
      own-space: [dst, src, PadParams, sharedTmpBuffer, PadTiling]
      framework-space: [dst, src, PadParams, PadTiling]
    effects: [{mask: unknown, counter_mode: unsupported}]
    derived:
      widens: bool(srcWidth % block)
      works_in_place: not widens
      uses_space: widens
      least_space: "1024"
      most_space: 64 * round_up(srcHeight * srcWidth, 16)
      tiled_space: 1024 * tmpBuffer1BlockNum * widens
      srcOriWidth: oriSrcShape[1]
      widthWithoutLastBlock: (srcWidth - block) % 4294967296
      blocksPerRow: srcWidth // block
      heightTiling: "255"
      heightFractal: srcHeight // 255
      heightFractalTail: srcHeight % 255
      mainLoopOffset: 255 * srcWidth
      tailBlockOffset: (heightFractal * mainLoopOffset + widthWithoutLastBlock) % 4294967296
      widthFractal: widthTiling and srcWidth // widthTiling
      widthFractalTail: widthTiling and srcWidth % widthTiling
      widthFractalTailAlingned: round_up(widthFractalTail, block)
      brcbTiling: widthTiling
      brcbFractal: brcbTiling and srcHeight * srcWidth // brcbTiling
      brcbFractalTail: brcbTiling and srcHeight * srcWidth % brcbTiling
      maxRepeatTimes: 254 * bool(brcbTiling)
      brcbTilingRepeatTimes: brcbTiling // 8 // 254
      brcbTilingRepeatTimesTail: brcbTiling // 8 % 254
      brcbFractalTailRepeatTimes: brcbFractalTail // 8 // 254
      brcbFractalTailRepeatTimesTail: brcbFractalTail // 8 % 254
    host:
      sizes: void GetPadMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& most_space, uint32_t& least_space)
      tiling: void PadTilingFunc(const ge::Shape& srcShape, const ge::Shape& oriSrcShape, uint32_t space, uint32_t typeSize, tiling::PadTiling& made)
    unmodelled_on: [310p]
    unmodelled_calls:
      a Pad of several rows of over 255 whole blocks, whose stride wraps in the vendor's source,: >-
        not widens and srcHeight > 1 and srcWidth > 255 * block
    rules: [pad-shape, pad-tiling, tiling-space, needs-normal-mode]
    axes: {columns: [srcWidth, leftPad, rightPad]}
    out_of_reach:
      the padding is less than a block: [leftPad >= block, rightPad >= block]
      src is whole blocks, so it has one for each column, and they exceed UB: [srcWidth % 2 and srcWidth > 3072]
    notes: ["In a row of whole blocks, rightPad elements from srcOriWidth on get the value, and any after them are copied."]

  UnPad:
    family: padding
    summary: Drops the last rightPad elements of each row, and packs the rows.
    page: ../高阶API/张量变换/UnPad.md
    operands:
      dst: {access: write, shape: "srcHeight, srcWidth - rightPad"}
      src: {access: read, shape: "srcHeight, srcWidth - rightPad", pitches: srcWidth}
    structs:
      UnPadParams: [leftPad, rightPad]
      UnPadTiling: [srcHeight, srcWidth, tmpBuffer1BlockNum, tmpBuffer1RowNum, tmpBuffer2Offset, widthTiling, widthFractal,
                    widthFractalTail]
    tilings: [UnPadTiling]
    overloads:
      own-space: [dst, src, UnPadParams, sharedTmpBuffer, UnPadTiling]
      framework-space: [dst, src, UnPadParams, UnPadTiling]
    derived:
      least_space: "0"
      most_space: "0"
      widthFractal: widthTiling and ceil_div(srcWidth, widthTiling)
      widthFractalTail: widthTiling and (srcWidth % widthTiling or widthTiling)
    host:
      sizes: void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& srcShape, uint32_t typeSize, uint32_t& most_space, uint32_t& least_space)
      tiling: void UnPadTilingFunc(const ge::Shape& srcShape, uint32_t space, uint32_t typeSize, tiling::UnPadTiling& made)
    unmodelled_on: [310p]
    rules: [unpad-shape]
    no_goals: {the call ignores it: [leftPad]}
    exempt_from: {tmp-minimum: []}
    notes: ["leftPad has no effect."]

  # The shape is (batches, heads, length, width), or (height, width). The meaning of each field of the tiling depends
  # on `scene`, which is the number of the transposeType.
  ConfusionTranspose:
    family: shapes
    shares_name: Transpose
    summary: Swaps the heads and the sequence of an NZ tensor, splits or joins its heads, or transposes a matrix.
    page: ../高阶API/张量变换/Transpose-96.md
    header: transpose/confusion_transpose
    types: {a2: [half, float, int16_t, uint16_t, int32_t, uint32_t]}
    operands:
      dst: {access: write, shape: elements}
      src: {access: read, shape: elements}
    parameters:
      transposeType:
        type: TransposeType
        choices: [TRANSPOSE_TYPE_NONE, TRANSPOSE_NZ2ND_0213, TRANSPOSE_NZ2NZ_0213, TRANSPOSE_NZ2NZ_012_WITH_N,
                  TRANSPOSE_NZ2ND_012_WITH_N, TRANSPOSE_NZ2ND_012_WITHOUT_N, TRANSPOSE_NZ2NZ_012_WITHOUT_N,
                  TRANSPOSE_ND2ND_ONLY, TRANSPOSE_ND_UB_GM, TRANSPOSE_GRAD_ND_UB_GM, TRANSPOSE_ND2ND_B16,
                  TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW]
    structs:
      ConfusionTransposeTiling: [param0, param1, param2, param3, param4, param5, param6, param7, param8, param9,
                                 param10, param11, param12, param13, param14, param15, param16, param17]
    tilings: [ConfusionTransposeTiling]
    overloads:
      own-space: [dst, src, sharedTmpBuffer, transposeType, ConfusionTransposeTiling]
      framework-space: [dst, src, transposeType, ConfusionTransposeTiling]
    effects: [{mask: unchanged}]
    derived:
      scene: api.parameters["transposeType"].choices.index(transposeType)
      srcShape: (param1, param2) if scene == 7 else (param1, param2, param4 if scene < 3 else param9 if scene == 3 else 16 * param6, param3)
      space: param6 * typeSize
      block: 32 // typeSize
      batches: srcShape[0]
      heads: srcShape[1]
      length: round_up(srcShape[2], 16)
      width: srcShape[3]
      wide: round_up(width, 16)
      batch_count: 1 if scene == 7 else batches
      head_count: 1 if scene == 7 else heads
      rows: srcShape[-2]
      columns: srcShape[-1]
      joined: round_up(heads * width, 16)
      elements: prod(srcShape) if scene == 7 else batches * heads * length * wide
      pass_rows: space // typeSize // 256 * 16
      passes: pass_rows and length // pass_rows
      least_space: 0 if scene == 7 else 256 * typeSize * (1 if scene < 3 else 2)
      most_space: 16 * length * typeSize if scene < 3 else least_space
      tiled_space: 16 * pass_rows * typeSize if scene < 3 else 0
      swap_fields: >-
        (block, batches, heads, wide, length, wide // 16, 16 * pass_rows, pass_rows, 16 * length, passes,
        16 * (length - passes * pass_rows), length * wide, heads * length * wide, heads * wide, 16 * heads,
        passes * pass_rows * heads * wide, 0, 0)
      split_nz_fields: >-
        (block, batches, heads, width, 16 // block, heads * width, joined // 16, length // 16, joined, length,
        wide // 16, wide, wide - width, 16 * length, heads * wide // 16, heads * length * wide, joined * length, 0)
      split_nd_fields: >-
        (block, batches, heads, width, heads * width, joined // 16, length // 16, wide // 16, wide, wide - width,
        16 * length, heads * wide // 16, length * wide, 16 * wide, block * wide, heads * length * wide,
        joined * length, 16 // block)
      join_fields: >-
        (block, batches, heads, width, heads * width, joined // 16, length // 16, wide // 16, joined, 16 * length,
        16 * joined, block * joined, heads * length * wide, joined * length, 16 // block, 0, 0, 0)
      matrix_fields: >-
        (block, srcShape[0], srcShape[1], srcShape[0] // 16, srcShape[0], srcShape[1] // block,
        0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
      fields: swap_fields if scene < 3 else split_nz_fields if scene == 3 else split_nd_fields if scene == 4 else join_fields if scene < 7 else matrix_fields
      fields_used: (0, 16, 16, 17, 18, 15, 15, 6)[scene]
      tiling_fits: >-
        (param0, param1, param2, param3, param4, param5, param6, param7, param8, param9,
        param10, param11, param12, param13, param14, param15, param16, param17)[:fields_used] == fields[:fields_used]
      param0: fields[0]
      param1: fields[1]
      param2: fields[2]
      param3: fields[3]
      param4: fields[4]
      param5: fields[5]
      param6: fields[6]
      param7: fields[7]
      param8: fields[8]
      param9: fields[9]
      param10: fields[10]
      param11: fields[11]
      param12: fields[12]
      param13: fields[13]
      param14: fields[14]
      param15: fields[15]
      param16: fields[16]
      param17: fields[17]
    host:
      sizes: void GetTransposeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t scene, uint32_t& most_space, uint32_t& least_space)
      tiling: void GetTransposeTilingInfo(const ge::Shape& srcShape, uint32_t space, uint32_t typeSize, uint32_t scene, tiling::ConfusionTransposeTiling& made)
      old-sizes: void Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t scene, uint32_t& most_space, uint32_t& least_space)
      old-tiling: void Get{}TilingInfo(const ge::Shape& srcShape, uint32_t space, uint32_t typeSize, uint32_t scene, tiling::ConfusionTransposeTiling& made)
    unmodelled_calls: {splitting or joining heads whose width is no multiple of 16: 2 < scene < 7 and width % 16}
    unmodelled_on: [310p]
    rules: [transpose-scene, tiling-space]
    axes: {batches: [batch_count], heads: [head_count], rows: [rows], columns: [columns]}
    out_of_reach: {the tiling has it in whole fractals: [rows % 16, columns % 16]}
    notes:
      - Its older name is ConfusionTranspose. The host functions take the number of the transposeType as `scene`.
      - The sequence and the width of a head are padded to multiples of 16, and the padding moves with the rest.
      - TRANSPOSE_NZ2NZ_0213 does not pad the number of heads.
