rules:
  fill-repeat-range:
    kind: range
    targets: [910a, 310p]
    parameters: [repeatTimes]
    max: 255
    statement: A fill has at most 255 repeats.
    evidence: documented
    source: 辅助配置接口/Fill.md
  load-transpose:
    kind: choice
    clauses:
      - parameters: [ifTranspose]
        choices: [false]
        when: T.bits != 16 or src.space != 'L1'
      - parameters: [enTranspose]
        choices: [false]
        when: T.bits < 16 and dst.space != 'L0B' and has_work
    statement: A 2D load transposes 16-bit data from L1 only, and a 3D load 16-bit or 32-bit data.
    evidence: documented
    source: LoadData_2D.md; LoadData_3D.md
  load-ignored-field:
    kind: choice
    severity: warning
    clauses:
      - {parameters: [dstGap], choices: [0], targets: [910a], hint: it has no effect here}
      - {parameters: [addrMode], choices: [0], when: not descends, hint: it has no effect here}
    statement: 910a drops dstGap. addrMode counts only from GM to L1, and not on 910a.
    evidence: vendor-source
    source: impl/basic_api/dav_*/kernel_operator_mm_impl.h
  window-shape:
    kind: capacity
    clauses:
      - {parameters: [l1H, l1W], min: 1, overloads: [v1], when: isSetFMatrix}
      - {parameters: [height, width], min: 1, overloads: [v1], when: not isSetFMatrix}
      - {parameters: [filterH, filterW, strideH, strideW, dilationFilterH, dilationFilterW], min: 1, overloads: [v1]}
      - {parameters: [strideH, strideW], min: 1, when: has_work}
      - {parameters: [enSmallK, fMatrixCtrl], choices: [false], when: has_work}
      - {parameters: [windows_down, windows_across], min: 1, overloads: [v1], hint: the filter does not fit}
      - {parameters: [windows_down, windows_across], min: 1, when: has_work, hint: the filter does not fit}
      - {parameters: [leftTopH], min: "-pads[2]", max: "windows_down * strideH - 1 - pads[2]"}
      - {parameters: [leftTopW], min: "-pads[0]", max: "windows_across * strideW - 1 - pads[0]"}
      - {parameters: [fetchFilterH], max: filterH - 1}
      - {parameters: [fetchFilterW], max: filterW - 1}
      - {parameters: [kStartPt], max: columns - 1, when: has_work}
      - {parameters: [mStartPt], max: rows - 1, when: has_work}
    statement: >-
      A 3D load's filter fits its padded feature map, its window starts inside the unrolled matrix, and it uses
      neither enSmallK nor fMatrixCtrl. In 3Dv1 no size, stride or dilation is 0.
    evidence: documented
    source: LoadData_3D.md
  window-multiple:
    kind: multiple
    targets: [310p, a2]
    clauses:
      - {parameters: [kStartPt], multiple: C0, when: has_work}
      - {parameters: [kExtension], multiple: C0, when: has_work and kStartPt + kExtension < columns}
      - {parameters: [mExtension], multiple: 16, when: has_work and T.bits < 32 and mStartPt + mExtension < rows}
      - {parameters: [channelSize], multiple: 4 if T.bits > 4 else 8, when: has_work}
      - parameters: [spare_channels]
        choices: (0, 4, 8, 16, 32) if T.bits > 4 else (0, 8, 16, 32)
        when: has_work
        hint: these are what channelSize leaves past the last whole C0
    statement: >-
      kStartPt is a multiple of C0. So is kExtension short of the right edge, and mExtension is one of 16 short of
      the bottom, unless the type has 32 bits. The channels past the last whole C0 are 4, 8, 16 or 32.
    evidence: documented
    source: LoadData_3D.md
  window-channels:
    kind: multiple
    targets: [310p]
    clauses:
      - {parameters: [channelSize], max: C0, overloads: [v2], when: has_work and T.bits > 4 and not spare_channels}
    statement: With LoadData3DParamsV2, a channelSize of half or bytes that is a multiple of C0 is exactly one C0.
    evidence: documented
    source: LoadData_3D.md; impl/basic_api/kernel_operator_mm_check.h
  boundary-range:
    kind: range
    targets: [310p, a2]
    clauses:
      - {parameters: [boundaryValue], min: 1024, when: boundaryValue != 0}
      - &below {parameters: [src.address], max: boundary_bytes - 1, overloads: [v1], when: boundary_bytes}
      - {<<: *below, overloads: [v2, pro], when: has_work and registers.repeat.times and boundary_bytes}
    statement: A boundary is 0 or at least 1024, and a 3D load starts below it.
    evidence: documented
    source: 辅助配置接口/SetLoadDataBoundary.md
  unzip-table:
    kind: multiple
    targets: [310p]
    parameters: [src.size]
    multiple: 512
    max: 32768
    when: args['src'].size is not None
    statement: An index table is a multiple of 512 bytes, and at most 32 KiB.
    evidence: documented
    source: 辅助配置接口/LoadUnzipIndex.md
  unzip-stream:
    kind: state
    checked_by: instructions.cube_loads.unzip
    targets: [310p]
    statement: A compressed block and its index entry must be as the vendor's encoder writes them.
    evidence: vendor-source
    source: cann/ge, compiler/graph/common/compress
  image-format:
    kind: choice
    targets: [310p, a2]
    clauses:
      - {parameters: [format], choices: [YUV420SP_U8], overloads: [planar]}
      - {parameters: [format], choices: [XRGB8888_U8, RGB888_U8, YUV400_U8], overloads: [packed]}
      - {parameters: [src0.address], multiple: 2, when: is_planar}
      - {parameters: [src0.address], multiple: 4, when: pixel_bytes == 4}
    statement: YUV420SP takes two planes, each on an even address. The others take one, XRGB8888 on a multiple of 4.
    evidence: documented
    source: 辅助配置接口/SetAippFunctions.md
  image-crop:
    kind: capacity
    targets: [310p, a2]
    clauses:
      - {parameters: [horizStartPos], multiple: 2}
      - {parameters: [vertStartPos, srcHorizSize], multiple: 2, when: "registers.image['is_planar']"}
      - {parameters: [horizSize], max: srcHorizSize - horizStartPos}
      - {parameters: [topPadSize, botPadSize], max: 0, when: padding_mode == 0}
      - {parameters: [topPadSize, botPadSize], max: crop_height, when: padding_mode > 1}
      - {parameters: [leftPadSize, rightPadSize], max: horizSize, when: padding_mode > 1}
    statement: >-
      The crop lies inside a row and starts on an even column; for YUV420SP also on an even row of an image of even
      width. Constant padding is left and right only, and copied padding is no larger than the crop.
    evidence: documented
    source: 辅助配置接口/LoadImageToLocal.md
