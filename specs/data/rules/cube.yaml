rules:
  core-kind:
    kind: core
    targets: [a2]
    statement: A cube core has no UB, and a vector core has no cube unit. The device skips such a call in silence.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_mm_impl.h
  field-range:
    kind: fields
    statement: Each field must lie in the range that the API's page gives it.
    evidence: documented
    source: the API's page
  result-open:
    kind: state
    checked_by: instructions.cube.windows
    severity: warning
    statement: The call is allowed, but no page or source says what it writes.
    evidence: documented
    source: the API's page
  register-set:
    kind: state
    checked_by: instructions.cube.fixpipe
    targets: [310p, a2]
    statement: A call that takes its settings from a register needs them set first.
    evidence: documented
    source: the setter's page
  writes-overlap:
    kind: overlap
    forbids: written-twice
    targets: [310p, a2]
    statement: One call must not write a byte twice. The hardware gives such writes no order and no error.
    evidence: documented
    source: GMToL1随路转换-ND2NZ搬运（DataCopy）.md; L0C到GM数据搬运（Fixpipe）.md
  nd2nz-whole-blocks:
    kind: multiple
    checked_by: instructions.cube.copies
    targets: [310p, a2]
    multiple: 32
    statement: Each matrix starts on a 32-byte boundary of L1.
    evidence: documented
    source: GMToL1随路转换-ND2NZ搬运（DataCopy）.md
  watched-access:
    kind: state
    checked_by: machine.core
    targets: [310p, a2]
    statement: An access of a watched kind to a watched range of UB raises an exception.
    evidence: documented
    source: CheckLocalMemoryIA(ISASI).md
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
  int4-even-k:
    kind: multiple
    checked_by: instructions.cube.mmad
    targets: [310p, a2]
    types: [int4b_t]
    multiple: 2
    statement: k is even for int4b_t.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_mm_impl.h, and the same for dav_m200
  bias-lost:
    kind: state
    checked_by: instructions.cube.mmad
    severity: warning
    targets: [a2]
    statement: cmatrixInitVal is true by default, and then Mmad starts from zero even when it is given a bias.
    evidence: vendor-source
    source: impl/basic_api/dav_c220/kernel_operator_mm_impl.h
  unit-flag-value:
    kind: state
    checked_by: instructions.cube.fixpipe
    statement: unitFlag is 0, 2 or 3, and only a2 has it. Channel split does not take it.
    evidence: documented
    source: Mmad计算/关键特性说明/UnitFlag.md; F32-Channel-Split.md
  tiling-matches:
    kind: state
    checked_by: instructions.cube.tiled
    targets: [910a, 310p]
    statement: The tiling must be made for this call's sizes. The vendor's code computes with those of the tiling.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_gemm_base_impl.h
  tiled-capacity:
    kind: capacity
    checked_by: instructions.cube.tiled
    targets: [910a, 310p]
    statement: The result must fit L0C at 4 bytes an element, and one column of fractals must fit L0A and L0B.
    evidence: vendor-source
    source: impl/basic_api/kernel_operator_gemm_base_impl.h
  conv-shape:
    kind: capacity
    checked_by: instructions.cube.tiled
    targets: [910a, 310p]
    statement: >-
      cin is 1 to 4 times C0, and cout is 16, 32, 64 or 128. The kernel fits the padded image, and is not as wide as
      an image that is taller than it.
    evidence: documented
    source: Mmad计算/Conv2D（废弃）.md
  quant-mode:
    kind: state
    checked_by: instructions.cube.fixpipe
    statement: The mode must be the one for the two types, and a mode with a word for each column needs those words.
    evidence: documented
    source: 随路量化.md; L0C到UB数据搬运（DataCopy）.md
  quant-scale:
    kind: state
    checked_by: instructions.cube.output
    statement: A scale is not inf, NaN or subnormal.
    evidence: documented
    source: L0C到GM数据搬运（Fixpipe）.md, which the model applies to the older targets too
  fixpipe-shape:
    kind: multiple
    checked_by: instructions.cube.fixpipe
    targets: [a2]
    statement: >-
      dstStride is not 0. ND has at most 8192 rows. NZ starts on a 32-byte boundary and has a multiple of 16
      columns, or of 8 with channel split, which takes float to GM only. L1 takes NZ only.
    evidence: documented
    source: L0C到GM数据搬运（Fixpipe）.md; L0C到L1数据搬运（Fixpipe）.md
  block-mode:
    kind: state
    checked_by: instructions.cube.to_ub
    targets: [910a, 310p]
    statement: A copy out of L0C needs BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR. The default is neither.
    evidence: documented
    source: L0C到UB数据搬运（DataCopy）.md
  relu-word:
    kind: state
    checked_by: instructions.cube.to_ub
    targets: [310p]
    statement: A word's ReLU bit needs isRelu. With ReLU the offset is -128 for signed bytes and 0 for unsigned.
    evidence: documented
    source: L0C到UB数据搬运（DataCopy）.md
