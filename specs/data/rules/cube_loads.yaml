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
    kind: type
    checked_by: instructions.cube.fractals
    statement: A 2D load transposes 16-bit data from L1 only, and a 3D load 16-bit or 32-bit data.
    evidence: documented
    source: LoadData_2D.md; LoadData_3D.md
  load-ignored-field:
    kind: choice
    checked_by: instructions.cube.fractals
    severity: warning
    statement: 910a drops dstGap. addrMode counts only from GM to L1, and not on 910a.
    evidence: vendor-source
    source: impl/basic_api/dav_*/kernel_operator_mm_impl.h
  window-shape:
    kind: capacity
    checked_by: instructions.cube.windows
    statement: >-
      A 3D load's filter fits its padded feature map, its window starts inside the unrolled matrix, and it uses
      neither enSmallK nor fMatrixCtrl. In 3Dv1 no size, stride or dilation is 0.
    evidence: documented
    source: LoadData_3D.md
  window-multiple:
    kind: multiple
    checked_by: instructions.cube.windows
    targets: [310p, a2]
    statement: >-
      kStartPt is a multiple of C0. So is kExtension short of the right edge, and mExtension is one of 16 short of
      the bottom, unless the type has 32 bits. The channels past the last whole C0 are 4, 8, 16 or 32.
    evidence: documented
    source: LoadData_3D.md
  window-channels:
    kind: multiple
    checked_by: instructions.cube.windows
    targets: [310p]
    statement: With LoadData3DParamsV2, a channelSize of half or bytes that is a multiple of C0 is exactly one C0.
    evidence: documented
    source: LoadData_3D.md; impl/basic_api/kernel_operator_mm_check.h
  boundary-range:
    kind: state
    checked_by: instructions.cube.setters
    targets: [310p, a2]
    statement: A boundary is 0 or at least 1024, and a 3D load starts below it.
    evidence: documented
    source: 辅助配置接口/SetLoadDataBoundary.md
  unzip-table:
    kind: multiple
    checked_by: instructions.cube.unzip
    targets: [310p]
    multiple: 512
    statement: An index table is a multiple of 512 bytes, and at most 32 KiB.
    evidence: documented
    source: 辅助配置接口/LoadUnzipIndex.md
  unzip-stream:
    kind: state
    checked_by: instructions.cube.unzip
    targets: [310p]
    statement: A compressed block and its index entry must be as the vendor's encoder writes them.
    evidence: vendor-source
    source: cann/ge, compiler/graph/common/compress
  image-format:
    kind: choice
    checked_by: instructions.cube.images
    targets: [310p, a2]
    statement: YUV420SP takes two planes, each on an even address. The others take one, XRGB8888 on a multiple of 4.
    evidence: documented
    source: 辅助配置接口/SetAippFunctions.md
  image-crop:
    kind: capacity
    checked_by: instructions.cube.images
    targets: [310p, a2]
    statement: >-
      The crop lies inside a row and starts on an even column; for YUV420SP also on an even row of an image of even
      width. Constant padding is left and right only, and copied padding is no larger than the crop.
    evidence: documented
    source: 辅助配置接口/LoadImageToLocal.md
