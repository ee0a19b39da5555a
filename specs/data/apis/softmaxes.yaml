# The softmaxes work along each of `rows` rows of `columns` elements, and reduce the first `reduced` of a row.
# A sum or a maximum of a row has the type U, and fills a block.
families:
  softmaxes:
    family: library
    accuracy: library-sequence
    types: {a2: [half, float]}
    operands:
      dst: {access: write, shape: "rows, columns", may_be: "[src]"}
      src: {access: read, shape: "rows, columns"}
    parameters:
      srcM: {type: uint32_t, unit: rows, default: 0}
      srcK: {type: uint32_t, unit: elements, default: 0}
      oriSrcM: {type: uint32_t, unit: rows, default: 0}
      oriSrcK: {type: uint32_t, unit: elements, default: 0}
      isDataFormatNZ: &flag {type: bool, default: false, compile_time: true}
    structs: {SoftMaxShapeInfo: [srcM, srcK, oriSrcM, oriSrcK]}
    constructors: {SoftMaxShapeInfo: []}
    facts: {narrows_by: CAST_ROUND, isDataFormatNZ: false}
    derived:
      has_shape: bool(srcM and srcK)
      srcShape: (srcM, srcK) if has_shape else args["src"].shape or (0, 0)
      rows: prod(srcShape[:-1])
      columns: srcShape[-1]
      real_rows: oriSrcM if has_shape else rows
      real_columns: oriSrcK if has_shape else columns
    unmodelled_calls: {the NZ format: isDataFormatNZ}
    rules: [softmax-shape]
    axes: &axes {rows: [srcM, oriSrcM], columns: [srcK, oriSrcK]}
    out_of_reach: &in_blocks {a row is whole blocks: [srcK % (32 // typeSize)]}

  # With a tiling, and the host functions that make it.
  tiled-softmax:
    family: softmaxes
    parameters:
      isReuseSource: *flag
      isBasicBlock: *flag
      tilingM: {type: uint32_t, default: 0, member: srcM}
      tilingK: {type: uint32_t, default: 0, member: srcK}
    structs:
      SoftMaxTiling: &tiling [tilingM, tilingK, srcSize, outMaxM, outMaxK, outMaxSize, splitM, splitK, splitSize, reduceM,
                              reduceK, reduceSize, rangeM, tailM, tailSplitSize, tailReduceSize]
    tilings: [SoftMaxTiling]
    optional_structs: [SoftMaxShapeInfo]
    facts: {shaped_by: src, isBasicBlock: false}
    derived:
      sumTypeSize: typeSize
      lanes: 32 // sumTypeSize
      blocks: isBasicBlock
      reduced: columns if blocks else real_columns
      uses_tiling: tilingM == rows and tilingK == columns
      row_floats: lanes + columns + 64
      least_space: 4 * row_floats
      most_space: 4 * row_floats * rows
      tiled_row: row_floats
      tiled_space: 4 * splitM * tiled_row if uses_tiling else 0
      fitting: min(space // 4 // row_floats, rows)
      grouped: fitting // 8 * 8 if fitting < rows and fitting > 8 else fitting
      in_blocks: rows % 8 == 0 and columns % 64 == 0
      evenly: halved_to(8 * largest_divisor(rows // 8, fitting // 8), 16383 // columns)
      splitM: evenly if in_blocks and grouped > 8 else grouped
      tilingM: rows
      tilingK: columns
      srcSize: rows * columns
      outMaxM: rows
      outMaxK: lanes
      outMaxSize: rows * lanes
      splitK: columns
      splitSize: splitM * columns
      reduceM: splitM
      reduceK: lanes
      reduceSize: splitM * lanes
      rangeM: splitM and rows // splitM
      tailM: splitM and rows % splitM
      tailSplitSize: tailM * columns
      tailReduceSize: tailM * lanes

  # With the sums and maxima as operands. They are float, or have the type of src.
  softmax-with-sums:
    family: tiled-softmax
    slots: [T, U]
    types: {a2: [half, half -> float, float]}
    operands:
      sums: &sum {access: write, type: U, shape: "rows, sum_lanes"}
      maxima: *sum
    forms: &spaces {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    derived:
      sumTypeSize: U.size_of(1)
      sum_lanes: lanes
      tiled_row: 72 + columns * (typeSize == 2)
    rules: [softmax-tiling, tiling-space]
    notes: ["In the types, half -> float is half with float sums and maxima; the result is half."]

  configured-softmax:
    family: softmax-with-sums
    template: [T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
    parameters:
      isCheckTiling: {type: bool, default: true, compile_time: true}
      constantM: {type: uint32_t, default: 0, compile_time: true, member: oriSrcM}
      constantK: {type: uint32_t, default: 0, compile_time: true, member: oriSrcK}
      mode: {type: SoftmaxMode, choices: [SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC], default: SOFTMAX_NORMAL, compile_time: true}
    structs: {SoftmaxConfig: [isCheckTiling, constantM, constantK, mode]}
    configs: {SoftmaxConfig: {name: SOFTMAX_DEFAULT_CFG}}
    axes: {rows: [srcM, oriSrcM, constantM], columns: [srcK, oriSrcK, constantK]}
    out_of_reach: {only the other forms read it: ["constantM and 'tile-max' in form", "constantK and 'tile-max' in form"]}
    derived:
      has_constants: bool(constantM and constantK)
      constant_blocks: constantK % 64 == 0 and constantK < 2048 and constantM % 8 == 0
      blocks: constant_blocks if has_constants else isBasicBlock
      reduced: columns if blocks else constantK if has_constants else real_columns

  plain-softmax:
    family: configured-softmax
    host:
      most: uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& srcShape, uint32_t sumTypeSize, bool isReuseSource) -> most_space
      least: uint32_t GetSoftMaxMinTmpSize(const ge::Shape& srcShape, uint32_t sumTypeSize, bool isReuseSource) -> least_space
      tiling: void SoftMaxTilingFunc(const ge::Shape& srcShape, uint32_t sumTypeSize, uint32_t space, tiling::SoftMaxTiling& made)
      blocks: >-
        bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& made, uint32_t typeSize = 2)
        -> not made.tailM and made.srcK * typeSize >= 256 and made.srcK < 2048 and made.srcK % 64 == 0
    rules: [softmax-basic-block]

  softmax-grad:
    family: tiled-softmax
    header: activation/softmaxgrad
    operands:
      dst: {access: write, shape: "rows, (lanes if isFront else columns)", may_be: "[src, grad]"}
      grad: {access: read, shape: "rows, columns"}
    forms: *spaces
    derived:
      row_floats: 2 * lanes + 3 * columns + 64 if sumTypeSize == 2 else (2 - isFront) * lanes + columns + 64
    host:
      most: uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isFront, bool isReuseSource) -> most_space
      least: uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isFront, bool isReuseSource) -> least_space
      tiling: void SoftMaxGradTilingFunc(const ge::Shape& srcShape, uint32_t typeSize, uint32_t space, tiling::SoftMaxTiling& made, bool isFront = false)
    rules: [softmax-tiling, tiling-space]

apis:
  SoftMax:
    family: plain-softmax
    summary: dst = exp(src - max) / sum along each row, where sum is that of the exponentials
    page: ../高阶API/激活函数/SoftMax接口/SoftMax.md
    header: activation/softmax
    types: {a2: [half, {types: half -> float, forms: [own-space, framework-space]}, float]}
    operands:
      src: {access: read, shape: "rows, columns", lost_if: isReuseSource and typeSize == 4 and "sums" not in args}
    overloads:
      own-space: [dst, sums, maxima, src, sharedTmpBuffer, SoftMaxTiling, SoftMaxShapeInfo, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
      framework-space: [dst, sums, maxima, src, SoftMaxTiling, SoftMaxShapeInfo, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
      alone-own-space: [dst, src, sharedTmpBuffer, SoftMaxTiling, SoftMaxShapeInfo, isReuseSource, isBasicBlock, SoftmaxConfig]
      alone-framework-space: [dst, src, SoftMaxTiling, SoftMaxShapeInfo, isReuseSource, isBasicBlock, SoftmaxConfig]
    forms: {alone-own-space: {overload: alone-own-space}, alone-framework-space: {overload: alone-framework-space}}
    derived:
      blocks: (constant_blocks if has_constants else isBasicBlock) and "sums" in args
    notes:
      - With no SoftMaxShapeInfo, the shape is the ShapeInfo of src. A tiling of another shape, or an empty one, is worked out anew.
      - The padding of a row takes no part in its sum or maximum, except with isBasicBlock. Its results follow the same formula.
  SimpleSoftMax:
    family: plain-softmax
    summary: dst = exp(src - max) / sum along each row, with the sums and maxima given
    page: ../高阶API/激活函数/SoftMax接口/SimpleSoftMax.md
    header: activation/simplesoftmax
    operands:
      sums: &given {access: read, type: U, shape: "rows, sum_lanes"}
      maxima: *given
    overloads:
      own-space: [dst, sums, maxima, src, sharedTmpBuffer, SoftMaxTiling, SoftMaxShapeInfo, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
      framework-space: [dst, sums, maxima, src, SoftMaxTiling, SoftMaxShapeInfo, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
    derived: {has_constants: "False", tiled_row: (columns + 8) * (typeSize == 2)}
    notes: ["Element j of a row meets element j % 8 of its blocks of sum and max, so all of a block must hold the value."]
  LogSoftMax:
    family: tiled-softmax
    summary: dst = log10(exp(src - max) / sum) along each row. The logarithm is to the base 10.
    page: ../高阶API/激活函数/LogSoftMax接口/LogSoftMax.md
    header: activation/logsoftmax
    operands:
      dst: {access: write, shape: "rows, columns"}
      sums: &own_type {access: write, shape: "rows, lanes"}
      maxima: *own_type
    structs: {LogSoftMaxTiling: *tiling}
    tilings: [LogSoftMaxTiling, SoftMaxTiling]
    overloads:
      own-space: [dst, sums, maxima, src, sharedTmpBuffer, LogSoftMaxTiling, SoftMaxShapeInfo, isReuseSource, isDataFormatNZ]
    forms: {own-space: {overload: own-space}}
    host:
      most: uint32_t Get{}MaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource) -> most_space
      least: uint32_t Get{}MinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource) -> least_space
      tiling: void {}TilingFunc(const ge::Shape& srcShape, uint32_t typeSize, uint32_t space, tiling::LogSoftMaxTiling& made)
    notes: ["The source never reads the tiling. An element more than about 104 below the maximum of its row gives -inf."]
  SoftmaxFlash:
    family: softmax-with-sums
    summary: A softmax of one more tile of each row. With isUpdate, dst and expMax are the shares of the new sum.
    page: ../高阶API/激活函数/SoftMax接口/SoftmaxFlash.md
    header: activation/softmaxflash
    template: [T, isReuseSource, isBasicBlock]
    operands:
      src: {access: read, shape: "rows, columns", lost_if: isUpdate and blocks and typeSize == 4}
      sums: &new_sum {access: write, type: U, shape: "rows, sum_lanes", may_be: "[inSum]"}
      maxima: &new_max {access: write, type: U, shape: "rows, sum_lanes", may_be: "[inMax]"}
      expMax: &factor {access: write, shape: "rows * isUpdate, 32 // typeSize"}
      inSum: &earlier {access: read, type: U, shape: "rows * isUpdate, sum_lanes"}
      inMax: *earlier
    parameters: {isUpdate: {type: bool, default: false}}
    overloads:
      own-space: [dst, sums, maxima, src, expMax, inSum, inMax, sharedTmpBuffer, SoftMaxTiling, isUpdate, SoftMaxShapeInfo, isReuseSource, isBasicBlock]
      framework-space: [dst, sums, maxima, src, expMax, inSum, inMax, SoftMaxTiling, isUpdate, SoftMaxShapeInfo, isReuseSource, isBasicBlock]
    derived:
      blocks: isBasicBlock and isUpdate
      row_floats: 4 * lanes + 2 * columns if isUpdate else lanes + columns + 64
      tiled_row: row_floats if isUpdate else 72 + columns * (typeSize == 2)
      tiled_space: 4 * splitM * tiled_row if uses_tiling else 8 * (lanes + columns)  # its own tiler asks for more
    host:
      most: uint32_t GetSoftMaxFlashMaxTmpSize(const ge::Shape& srcShape, uint32_t sumTypeSize, bool isUpdate, bool isReuseSource) -> most_space
      least: uint32_t GetSoftMaxFlashMinTmpSize(const ge::Shape& srcShape, uint32_t sumTypeSize, bool isUpdate, bool isReuseSource) -> least_space
      tiling: void SoftMaxFlashTilingFunc(const ge::Shape& srcShape, uint32_t sumTypeSize, uint32_t space, tiling::SoftMaxTiling& made, bool isUpdate = false)
    rules: [softmax-basic-block]
    notes:
      - A float update with isBasicBlock overwrites src.
      - An update of half with half sums works in the framework's space, even if it is given its own.
  SoftmaxFlashV2:
    family: configured-softmax
    summary: dst = exp(src - max) for one more tile of each row. With isUpdate, sum = expMax * inSum + the sum of dst.
    page: ../高阶API/激活函数/SoftMax接口/SoftmaxFlashV2.md
    header: activation/softmaxflashv2
    types: {a2: [half, {types: half -> float, forms: [own-space, framework-space]}, float]}
    operands:
      src: {access: read, shape: "rows, columns", lost_if: blocks and typeSize == 4 and not isUpdate}
      tileMax: {access: write, shape: "rows * isUpdate, 1"}
      sums: *new_sum
      maxima: *new_max
      expMax: {access: write, shape: "rows * isUpdate, (1 if isFlashOutputBrc else 32 // typeSize)"}
      inSum:
        access: read
        type: U
        shape: rows * isUpdate, sum_lanes
        lost_if: blocks and (typeSize == 4 or (isFlashOutputBrc and sumTypeSize == 4))
      inMax: *earlier
    parameters: {isUpdate: *flag}
    overloads:
      own-space: [dst, sums, maxima, src, expMax, inSum, inMax, sharedTmpBuffer, SoftMaxTiling, SoftMaxShapeInfo, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
      framework-space: [dst, sums, maxima, src, expMax, inSum, inMax, SoftMaxTiling, SoftMaxShapeInfo, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
      tile-max-own-space: [dst, tileMax, sums, maxima, src, expMax, inSum, inMax, sharedTmpBuffer, SoftMaxTiling, SoftMaxShapeInfo, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
      tile-max-framework-space: [dst, tileMax, sums, maxima, src, expMax, inSum, inMax, SoftMaxTiling, SoftMaxShapeInfo, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
    forms: {tile-max-own-space: {overload: tile-max-own-space}, tile-max-framework-space: {overload: tile-max-framework-space}}
    after_cann_8: [{overloads: [tile-max-own-space, tile-max-framework-space]}]
    derived:
      isFlashOutputBrc: mode == "SOFTMAX_OUTPUT_WITHOUT_BRC"  # the vendor's name, though it means no broadcast
      sum_lanes: 1 if isFlashOutputBrc else lanes
      has_constants: bool(constantM and constantK) and not isFlashOutputBrc
      uses_tiling: (tilingM == rows and tilingK == columns) or not isCheckTiling or "tileMax" in args
      block_row: lanes + 64 + 64 * (columns == 1024) + columns * (typeSize == 2)
      plain_row: lanes + 64 + (lanes + columns) * (typeSize == 2)
      in_blocks: isBasicBlock and rows % 8 == 0 and columns % 64 == 0
      row_floats: block_row if in_blocks else plain_row
      least_row: block_row if isBasicBlock and columns % 64 == 0 else plain_row
      least_space: 4 * least_row * (min(32 // typeSize, rows) if isFlashOutputBrc else 8 if isBasicBlock and columns % 64 == 0 else 1)
      most_space: 4 * row_floats * (halved_to(rows, 16383 // columns) if in_blocks else rows)
      group: 32 // typeSize if isFlashOutputBrc else 8
      ungrouped: evenly if in_blocks and fitting > 8 else fitting
      splitM: ungrouped // group * group if ungrouped < rows and ungrouped > group else ungrouped
    host:
      most: >-
        uint32_t GetSoftMaxFlashV2MaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t sumTypeSize,
        bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false) -> most_space
      least: >-
        uint32_t GetSoftMaxFlashV2MinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t sumTypeSize,
        bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false) -> least_space
      tiling: >-
        void SoftMaxFlashV2TilingFunc(const ge::Shape& srcShape, uint32_t typeSize, uint32_t sumTypeSize, uint32_t space,
        tiling::SoftMaxTiling& made, bool isUpdate, bool isBasicBlock = false, bool isFlashOutputBrc = false)
    unmodelled_calls:
      a first tile of half with float sums, no broadcast and no isBasicBlock, whose work space overlaps itself in the vendor's source,:
        isFlashOutputBrc and typeSize != sumTypeSize and not (isUpdate or isBasicBlock)
    rules: [softmax-basic-block, flash-without-broadcast]
    notes:
      - With SOFTMAX_OUTPUT_WITHOUT_BRC, each row has one element of sum, max and expMax. tileMax is the page's outReduceMax.
      - In basic blocks of float, a first tile overwrites src, and an update overwrites inSum. The page says neither.
      - A C++ kernel also has the SoftMaxFlashV2TilingFunc that takes a SoftMaxShapeInfo.
  SoftmaxFlashV3:
    family: configured-softmax
    summary: SoftmaxFlashV2 of a tile that is first shifted by the means of its eight parts
    page: ../高阶API/激活函数/SoftMax接口/SoftmaxFlashV3.md
    header: activation/softmaxflashv3
    template: [T, U, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
    types: {a2: [half -> float]}
    operands:
      mean: {access: write, type: U, shape: "rows, sum_lanes", may_be: "[inMean]"}
      sums: *new_sum
      maxima: *new_max
      expMax: *factor
      inMean: *earlier
      inSum: *earlier
      inMax: *earlier
    parameters:
      isUpdate: *flag
      loopCnt: {type: uint32_t, default: 1}
      splitMeanCnt: {type: uint32_t, default: 8}
      alpha: {type: float, default: 0.9375}
    structs: {SoftMaxParams: [srcM, srcK, oriSrcM, oriSrcK, loopCnt, splitMeanCnt, alpha]}
    constructors: {SoftMaxParams: []}
    overloads:
      own-space: [dst, mean, sums, maxima, src, expMax, inMean, inSum, inMax, sharedTmpBuffer, SoftMaxTiling, SoftMaxParams, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
      framework-space: [dst, mean, sums, maxima, src, expMax, inMean, inSum, inMax, SoftMaxTiling, SoftMaxParams, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, SoftmaxConfig]
    derived:
      has_constants: "False"
      uses_tiling: "True"
      row_floats: 5 * lanes + 2 * columns + 64
      tiled_space: 4 * (splitM * (columns + 96) + columns)
      splitM: grouped
      overwrites_early: isUpdate and (mean.address == inMean.address or maxima.address == inMax.address)
    host:
      sizes: >-
        void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t sumTypeSize,
        uint32_t& most_space, uint32_t& least_space, bool isUpdate, bool isBasicBlock = false)
      tiling: >-
        void SoftMaxFlashV3TilingFunc(const ge::Shape& srcShape, uint32_t typeSize, uint32_t sumTypeSize, uint32_t space,
        tiling::SoftMaxTiling& made, bool isUpdate, bool isBasicBlock = false)
    rules: [flash-v3-shape, flash-v3-reuse]
    no_goals: {repeats srcM or srcK: [oriSrcM, oriSrcK], the call ignores it: [constantM, constantK]}
  SoftmaxGrad:
    family: softmax-grad
    summary: dst = (grad - the sum of grad * src) * src along each row; with isFront, that sum alone
    page: ../高阶API/激活函数/SoftMax接口/SoftmaxGrad.md
    parameters: {isFront: {type: bool, default: false}}
    overloads:
      own-space: [dst, grad, src, sharedTmpBuffer, SoftMaxTiling, isFront, SoftMaxShapeInfo, isReuseSource, isDataFormatNZ]
      framework-space: [dst, grad, src, SoftMaxTiling, isFront, SoftMaxShapeInfo, isReuseSource, isDataFormatNZ]
  SoftmaxGradFront:
    family: softmax-grad
    summary: dst = the sum of grad * src along each row, which fills a block
    page: ../高阶API/激活函数/SoftMax接口/SoftmaxGradFront.md
    facts: {isFront: true}
    overloads:
      own-space: [dst, grad, src, sharedTmpBuffer, SoftMaxTiling, SoftMaxShapeInfo, isBasicBlock, isDataFormatNZ]
      framework-space: [dst, grad, src, SoftMaxTiling, SoftMaxShapeInfo, isBasicBlock, isDataFormatNZ]
    rules: [softmax-basic-block]
  AdjustSoftMaxRes:
    executor: adjust-softmax
    pipe: V
    traits: neither
    accuracy: library-sequence
    summary: Fills with `to` each row of dst whose maximum has the bits `fromBits`, and returns whether there was one.
    page: ../高阶API/激活函数/SoftMax接口/AdjustSoftMaxRes.md
    header: activation/softmax
    slots: [T, U]
    template: [T, U, isDataFormatNZ, stepSizeMode]
    returns: bool
    types: {a2: [half, half -> float, float -> half, float]}
    operands: {dst: {access: update}, maxima: {access: read, type: U}}
    parameters:
      fromBits: {type: uint32_t}
      to: {type: T}
      srcM: {type: uint32_t, unit: rows, default: 0}
      srcK: {type: uint32_t, unit: elements, default: 0}
      oriSrcM: {type: uint32_t, unit: rows, default: 0}
      oriSrcK: {type: uint32_t, unit: elements, default: 0}
      isDataFormatNZ: *flag
      stepSizeMode: {type: uint8_t, default: 0, compile_time: true}
    structs: {SoftMaxShapeInfo: [srcM, srcK, oriSrcM, oriSrcK]}
    constructors: {SoftMaxShapeInfo: []}
    overloads: {plain: [dst, maxima, fromBits, to, SoftMaxShapeInfo, isDataFormatNZ, stepSizeMode]}
    forms: {plain: {overload: plain}}
    effects: [{mask: full, counter_mode: ended, starts_with: [V_S]}]
    derived: {rows: srcM, columns: srcK, typeSize: T.size_of(1)}
    axes: *axes
    out_of_reach: *in_blocks
    unmodelled_calls: {the NZ format: isDataFormatNZ}
    rules: [api-on-target, type-supported, operand-position, operand-alignment, memory-capacity, tensor-extent, softmax-shape]
    notes: ["In the types, the second is that of the maxima. With stepSizeMode 0 each row has a block of them, and else one."]
