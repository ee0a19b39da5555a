# The norms work along each of `rows` rows of `columns` elements. Most take their shape from a tiling, whose fields
# are also derived numbers, for the host function that fills them. `space` is the size that it is given.
families:
  norms:
    family: library
    accuracy: library-sequence
    types: {a2: [half, float]}
    operands:
      dst: {access: write, shape: "rows, columns", may_be: "[src]"}
      src: {access: read, shape: "rows, columns", lost_if: reuses_source}
      gamma: &by_column {access: read, shape: columns}
    parameters:
      isReuseSource: &flag {type: bool, default: false, compile_time: true}
      isBasicBlock: *flag
      epsilon: {type: T}
    forms: {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    derived:
      reuses_source: isReuseSource and typeSize == 4
      total: rows * columns
    rules: [norm-shape]
    axes: {rows: [rows], columns: [columns]}

  # Of a shape (B, S, H), or (B, S, H, the original H).
  over-hidden:
    family: norms
    derived:
      bLength: srcShape[0]
      sLength: srcShape[1]
      hLength: srcShape[2]
      originalHLength: srcShape[3]
      rows: bLength * sLength
      columns: hLength
    rules: [norm-tiling, tiling-space]

  # The space has two or three buffers for a pass, after the means and the variances if they are half.
  in-passes:
    family: over-hidden
    operands:
      mean: &by_row {access: write, shape: rows}
      variance: *by_row
      beta: *by_column
    derived:
      numberOfTmpBuf: 3 - reuses_source
      least_space: 4 * (numberOfTmpBuf * round_up(columns, 8) + 2 * meanTmpTensorSize)
      most_space: 4 * (numberOfTmpBuf * round_up(total, 8) + 2 * meanTmpTensorSize)
      tiled_space: 4 * ((secondTmpStartPos if reuses_source else thirdTmpStartPos) + oneTmpSize)
      fitting: max(tmpBufSize - firstTmpStartPos, 0) // numberOfTmpBuf // columns
      pass_rows: min(fitting, rows)
      inputXSize: total
      meanVarSize: rows
      meanTmpTensorSize: round_up(meanVarSize, 8)
      varianceTmpTensorPos: meanTmpTensorSize
      varianceTmpTensorSize: meanTmpTensorSize
      tmpBufSize: space // 4
      oneTmpSize: pass_rows * columns
      firstTmpStartPos: 2 * meanTmpTensorSize * (typeSize == 2)
      secondTmpStartPos: firstTmpStartPos + oneTmpSize
      thirdTmpStartPos: secondTmpStartPos + oneTmpSize
      loopRound: pass_rows and rows // pass_rows
      meanVarRoundSize: pass_rows
      meanVarTailSize: pass_rows and rows % pass_rows
      meanVarTailPos: rows - meanVarTailSize
      inputRoundSize: oneTmpSize
      inputTailSize: meanVarTailSize * columns
      inputTailPos: total - inputTailSize
      bshCurLength: oneTmpSize
      bsCurLength: pass_rows

  layer-norm:
    family: in-passes
    parameters:
      lastDimValueBack: &factor {type: float, default: 0}
      bshCurLength: &pass_size {type: uint32_t, default: 0, left_as: inputTailSize}
      bsCurLength: &pass_length {type: uint32_t, default: 0, left_as: meanVarTailSize}
    derived: {lastDimValueBack: "1 / max(originalHLength, 1)"}
    notes: [&changed "A call with a tail leaves the sizes of the tail in its tiling, so the next call needs a fresh copy."]

  # Of a shape (A, R), with float statistics, and with gamma and beta of the type U.
  with-rstd:
    family: norms
    slots: [T, U]
    types: &with_gamma {a2: [half, half -> float, float]}
    operands: &rstd_operands
      dst: {access: write, shape: "rows, columns"}
      src: {access: read, shape: "rows, rLength", pitches: columns}
      rstd: {access: write, type: float, shape: rows}
      gamma: {access: read, type: U, shape: rLength * (not isNoGamma)}
      beta: {access: read, type: U, shape: rLength * (not isNoBeta)}
    parameters: &rstd_parameters
      epsilon: {type: float}
      aLength: {type: uint32_t, unit: rows}
      rLength: {type: uint32_t, unit: elements}
      rLengthWithPadding: {type: uint32_t, unit: elements}
      isNoBeta: *flag
      isNoGamma: *flag
      isOnlyOutput: *flag
    derived: &rstd_sizes
      aLength: srcShape[0]
      rLength: srcShape[1]
      rLengthWithPadding: round_up(rLength, 32 // typeSize)
      rows: aLength
      columns: rLengthWithPadding
    rules: [normalize-config]

  welford:
    family: library
    accuracy: library-sequence
    parameters:
      isReuseSource: *flag
      rnLength: {type: uint32_t}
      abLength: {type: uint32_t, unit: elements}
    forms: {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    rules: [welford-shape]

apis:
  RmsNorm:
    family: over-hidden
    summary: dst = src / sqrt(the mean of the squares of its row + epsilon) * gamma
    page: ../高阶API/归一化操作/RmsNorm.md
    header: normalization/rmsnorm
    operands: {src: {access: read, shape: "rows, columns"}}
    parameters: {reciprocalOfHLength: *factor}
    structs:
      RmsNormTiling: [bLength, sLength, hLength, originalHLength, reciprocalOfHLength, mainBshLength, mainBsLength,
                      mainBsLengthAlign, loopRound, inputTailPos, tailBshLength, tailBsLength]
    tilings: [RmsNormTiling]
    overloads:
      own-space: [dst, src, gamma, sharedTmpBuffer, epsilon, RmsNormTiling, isBasicBlock]
      framework-space: [dst, src, gamma, epsilon, RmsNormTiling, isBasicBlock]
    facts: {shortest_row: 2}
    axes: &padded {columns: [originalHLength]}
    derived:
      reduced: columns if isBasicBlock else originalHLength
      row_floats: columns * 4 // typeSize
      least_space: 4 * (row_floats + 8)
      most_space: 4 * (row_floats * rows + round_up(rows, 32 // typeSize))
      tiled_space: 4 * (mainBsLengthAlign + mainBshLength * 4 // typeSize)
      has_blocks: not isBasicBlock or (columns % 64 == 0 and columns < 2048 and rows % 8 == 0)
      eight_rows: 8 * row_floats + 8
      fitting: min(space // 4 // eight_rows * 8 + max(space // 4 % eight_rows - 8, 0) // row_floats, rows)
      originalHLength: originSrcShape[2]
      reciprocalOfHLength: 1 / max(originalHLength, 1)
      mainBsLength: (fitting // 8 * 8 or fitting) if isBasicBlock else min(fitting, 255)
      mainBshLength: mainBsLength * columns
      mainBsLengthAlign: round_up(mainBsLength, 8)
      loopRound: mainBsLength and rows // mainBsLength
      tailBsLength: mainBsLength and rows % mainBsLength
      tailBshLength: tailBsLength * columns
      inputTailPos: total - tailBshLength
    host:
      sizes: >-
        bool Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& most_space, uint32_t& least_space,
        bool isBasicBlock = false) -> has_blocks
      tiling: >-
        bool Get{}TilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t space, uint32_t typeSize,
        tiling::RmsNormTiling& made, bool isBasicBlock = false) -> space >= least_space and has_blocks and rank(srcShape) == 3
        and originSrcShape[0] == bLength and originSrcShape[1] == sLength and originalHLength <= columns
        and columns * typeSize % 32 == 0
    rules: [norm-basic-block]
    notes: ["The inverse root is exp(-0.5 * ln(x))."]
  LayerNorm:
    family: layer-norm
    summary: dst = (src - mean) / sqrt(variance + epsilon) * gamma + beta, along each row
    page: ../高阶API/归一化操作/LayerNorm.md
    header: normalization/layernorm
    structs:
      LayerNormTiling: &layer_norm_tiling
        [bLength, sLength, hLength, originalHLength, inputXSize, meanVarSize, numberOfTmpBuf, meanTmpTensorPos,
         meanTmpTensorSize, varianceTmpTensorPos, varianceTmpTensorSize, tmpBufSize, oneTmpSize, firstTmpStartPos,
         secondTmpStartPos, thirdTmpStartPos, loopRound, inputRoundSize, inputTailSize, inputTailPos, meanVarRoundSize,
         meanVarTailSize, meanVarTailPos, bshCurLength, bsCurLength, lastDimValueBack]
    tilings: [LayerNormTiling]
    overloads:
      own-space: [dst, mean, variance, src, gamma, beta, sharedTmpBuffer, epsilon, LayerNormTiling, isReuseSource]
      framework-space: [dst, mean, variance, src, gamma, beta, epsilon, LayerNormTiling, isReuseSource]
    effects: &spoils_comparison [{mask: full, counter_mode: ended, spoils: [comparison]}]
    derived: {summed_padding: hLength - originalHLength}
    host:
      sizes: &sizes void Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
      tiling: &tiling void Get{}NDTilingInfo(const ge::Shape& srcShape, uint32_t space, uint32_t typeSize, bool isReuseSource, tiling::{}Tiling& made)
      misspelt: void Get{}NDTillingInfo(const ge::Shape& srcShape, uint32_t space, uint32_t typeSize, bool isReuseSource, tiling::{}Tiling& made)
    rules: [padding-in-sums]
  LayerNormRstd:
    family: in-passes
    written_as: LayerNorm
    executor: layer-norm-rstd
    summary: LayerNorm that gives the float mean and rstd = 1 / sqrt(variance + epsilon), and may leave out gamma or beta
    page: ../高阶API/归一化操作/LayerNorm.md
    header: normalization/layernorm
    slots: [T, U]
    template: [U, T, isReuseSource, LayerNormConfig]
    types: *with_gamma
    operands:
      <<: *rstd_operands
      src: {access: read, shape: "rows, columns"}
      mean: {access: write, type: float, shape: rows}
    parameters:
      <<: *rstd_parameters
      isOutputRstd: {type: bool, default: true, compile_time: true}
      tilingA: {type: uint32_t, default: 0, member: aLength}
      tilingR: {type: uint32_t, default: 0, member: rLength}
      k2Rec: *factor
      k2RRec: *factor
      rValueBack: *factor
      arCurLength: *pass_size
      aCurLength: *pass_length
    structs:
      LayerNormPara: [aLength, rLength, rLengthWithPadding]
      LayerNormConfig: [isNoBeta, isNoGamma, isOnlyOutput, isOutputRstd]
      LayerNormSeparateTiling:
        [tilingA, tilingR, halfAddRepeatTimes, rHeadLength, k2Rec, k2RRec, inputXSize, meanVarSize, numberOfTmpBuf,
         varianceTmpTensorPos, varianceTmpTensorSize, tmpBufSize, oneTmpSize, firstTmpStartPos, secondTmpStartPos,
         thirdTmpStartPos, loopRound, inputRoundSize, inputTailSize, inputTailPos, meanVarRoundSize, meanVarTailSize,
         meanVarTailPos, arCurLength, aCurLength, rValueBack]
    constructors: {LayerNormPara: []}
    configs: {LayerNormConfig: {name: LNCFG_NORM}}
    after_cann_8: [{args: {isOutputRstd: false}}]
    tilings: [LayerNormSeparateTiling]
    axes: {rows: [aLength], columns: [rLength, rLengthWithPadding]}
    overloads:
      own-space: [dst, mean, rstd, src, gamma, beta, epsilon, sharedTmpBuffer, LayerNormPara, LayerNormSeparateTiling, isReuseSource, LayerNormConfig]
      framework-space: [dst, mean, rstd, src, gamma, beta, epsilon, LayerNormPara, LayerNormSeparateTiling, isReuseSource, LayerNormConfig]
    derived:
      <<: *rstd_sizes
      least_space: 4 * (max(columns * 8 // typeSize, varianceTmpTensorSize) + varianceTmpTensorSize)
      most_space: 4 * (2 * columns * (1 + varianceTmpTensorSize) + varianceTmpTensorSize)
      tiled_space: 4 * (secondTmpStartPos + oneTmpSize)
      tilingA: rows
      tilingR: rLength
      numberOfTmpBuf: "2"
      varianceTmpTensorPos: "0"
      firstTmpStartPos: varianceTmpTensorSize
      thirdTmpStartPos: "0"
      arCurLength: oneTmpSize
      aCurLength: pass_rows
      rValueBack: 1 / max(rLength, 1)
    host:
      sizes: >-
        void Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, bool isComputeRstd,
        bool isOnlyOutput, uint32_t& most_space, uint32_t& least_space)
      tiling: >-
        void Get{}NDTilingInfo(const ge::Shape& srcShape, uint32_t space, uint32_t typeSize, bool isReuseSource,
        bool isComputeRstd, tiling::LayerNormSeparateTiling& made)
    rules: [normalize-config]
    notes:
      - *changed
      - &gamma_type In the types, half -> float is half with a float gamma and beta; the result is half.
      - The padding of src is multiplied by 0 in place, and then summed. So it must hold finite numbers.
  DeepNorm:
    family: layer-norm
    summary: LayerNorm of alpha * src + gx
    page: ../高阶API/归一化操作/DeepNorm.md
    header: normalization/deepnorm
    operands:
      dst: {access: write, shape: "rows, columns", may_be: "[src, gx] if isReuseSource else [gx]"}
      gx: {access: read, shape: "rows, columns"}
    parameters: {alpha: {type: T}}
    structs: {DeepNormTiling: *layer_norm_tiling}
    tilings: [DeepNormTiling]
    overloads:
      own-space: [dst, mean, variance, src, gx, beta, gamma, sharedTmpBuffer, alpha, epsilon, DeepNormTiling, isReuseSource, isBasicBlock]
      framework-space: [dst, mean, variance, src, gx, beta, gamma, alpha, epsilon, DeepNormTiling, isReuseSource, isBasicBlock]
    facts: {shortest_row: 2, longest_row: 2040}
    axes: *padded
    derived:
      has_blocks: not isBasicBlock or (columns % 64 == 0 and rows % 8 == 0)
      originalHLength: originSrcShape[2]
      pass_rows: (isBasicBlock and min(fitting, rows) // 8 * 8) or min(fitting, rows)
      unpadded_blocks: not isBasicBlock or originalHLength == columns
    host:
      sizes: >-
        bool Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
        uint32_t& most_space, uint32_t& least_space) -> has_blocks
      tiling: >-
        bool Get{}TilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t space, uint32_t typeSize,
        bool isReuseSource, bool isBasicBlock, tiling::DeepNormTiling& made) -> space >= least_space and has_blocks
        and unpadded_blocks and originSrcShape[0] == bLength and originSrcShape[1] == sLength and originalHLength <= columns
        and columns * typeSize % 32 == 0 and columns <= longest_row
    rules: [norm-basic-block]
    notes: ["The page calls the third result the reciprocal of the deviation. The source and the vendor's sample give the variance."]
  BatchNorm:
    family: in-passes
    summary: Normalises each of the S x H columns over the B rows. gamma and beta have one element for each row.
    page: ../高阶API/归一化操作/BatchNorm.md
    header: normalization/batchnorm
    operands:
      src: {access: read, shape: "rows, columns"}
      mean: &of_columns {access: write, shape: columns}
      variance: *of_columns
      gamma: &of_rows {access: read, shape: rows}
      beta: *of_rows
    parameters: {firstDimValueBack: *factor, bshCurLength: *pass_size, shCurLength: *pass_length}
    structs:
      BatchNormTiling:
        [originalBLength, meanVarSize, meanTmpTensorPos, varianceTmpTensorPos, tmpBufSize, oneTmpSize, firstTmpStartPos,
         secondTmpStartPos, thirdTmpStartPos, loopRound, inputTailSize, inputTailPos, meanVarTailSize, meanVarTailPos,
         bshCurLength, shCurLength, firstDimValueBack, castHalfRepStride, shCurLengthBlockNum, castHalfOutRepStride]
    tilings: [BatchNormTiling]
    overloads:
      own-space: [dst, mean, variance, src, gamma, beta, sharedTmpBuffer, epsilon, BatchNormTiling, isReuseSource, isBasicBlock]
      framework-space: [dst, mean, variance, src, gamma, beta, epsilon, BatchNormTiling, isReuseSource, isBasicBlock]
    derived:
      reuses_source: "False"
      originSrcShape: srcShape
      originalBLength: originSrcShape[0]
      meanVarSize: sLength * hLength
      rows: originalBLength
      columns: meanVarSize
      step: 64 if isBasicBlock else 32 // typeSize
      least_space: 4 * (3 * rows * step + 2 * meanTmpTensorSize)
      has_blocks: not isBasicBlock or (columns % 64 == 0 and rows % 8 == 0)
      shCurLength: min(max(tmpBufSize - firstTmpStartPos, 0) // 3 // rows // step * step, columns)
      oneTmpSize: rows * shCurLength
      loopRound: shCurLength and columns // shCurLength
      meanVarTailSize: shCurLength and columns % shCurLength
      meanVarTailPos: columns - meanVarTailSize
      inputTailSize: rows * meanVarTailSize
      inputTailPos: meanVarTailPos
      firstDimValueBack: 1 / rows
      castHalfRepStride: "4"
      shCurLengthBlockNum: shCurLength // 8
      castHalfOutRepStride: columns // 16
    host:
      sizes: >-
        bool Get{}MaxMinTmpSize(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t typeSize,
        bool isReuseSource, uint32_t& most_space, uint32_t& least_space, bool isBasicBlock = false) -> has_blocks
      tiling: >-
        bool Get{}NDTilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t space, uint32_t typeSize,
        bool isReuseSource, tiling::BatchNormTiling& made, bool isBasicBlock = false) -> space >= least_space and has_blocks
        and rank(srcShape) == 3 and columns * typeSize % 32 == 0
    unmodelled_calls:
      isBasicBlock with more than 255 rows, where the vendor's source takes wrong offsets,: isBasicBlock and rows > 255
    rules: [norm-basic-block]
    notes: ["The inverse root is exp(-0.5 * ln(x)).", *changed]
  GroupNorm:
    family: in-passes
    summary: Normalises each of the g groups of d channels in each of n images. gamma and beta go by channel.
    page: ../高阶API/归一化操作/GroupNorm.md
    header: normalization/groupnorm
    operands:
      dst: {access: write, shape: "rows, columns"}
      src: {access: read, shape: "rows, d, hwAlignSize", lost_if: reuses_source}
      gamma: &by_channel {access: read, shape: c}
      beta: *by_channel
    parameters: {factor: *factor, smallShape: {type: bool, default: false}}
    structs:
      GroupNormTiling:
        [n, c, hw, g, d, hwAlignSize, dhwAlignSize, inputXSize, meanVarSize, numberOfTmpBuf, meanTmpTensorPos,
         meanTmpTensorSize, varianceTmpTensorPos, varianceTmpTensorSize, tmpBufSize, oneTmpSize, firstTmpStartPos,
         secondTmpStartPos, thirdTmpStartPos, loopRound, inputRoundSize, inputTailSize, inputTailPos, meanVarRoundSize,
         meanVarTailSize, meanVarTailPos, bshCurLength, bsCurLength, factor, smallShape]
    tilings: [GroupNormTiling]
    axes: {rows: [], groups: [g], channels: [d], columns: [hw]}
    overloads:
      own-space: [dst, mean, variance, src, gamma, beta, sharedTmpBuffer, epsilon, GroupNormTiling, isReuseSource]
      framework-space: [dst, mean, variance, src, gamma, beta, epsilon, GroupNormTiling, isReuseSource]
    derived:
      n: srcShape[0]
      c: srcShape[1]
      hw: srcShape[2] * srcShape[3]
      g: max(groupNum, 1)
      d: c // g
      hwAlignSize: round_up(hw, 32 // typeSize)
      dhwAlignSize: d * hwAlignSize
      rows: n * g
      columns: dhwAlignSize
      tmpBufSize: space // 32 * 8
      repeats: columns // 8 // largest_divisor(columns // 8, 8)
      smallShape: hwAlignSize <= 64 and repeats <= 8
      allowed_rows: min(fitting, 255 // repeats // 8 * 8) if smallShape else fitting
      pass_rows: 0 if not columns or (typeSize == 2 and allowed_rows * columns < c) else min(allowed_rows, rows)
      factor: 1 / max(d * hw, 1)
    host:
      sizes: >-
        void Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t groupNum,
        uint32_t& most_space, uint32_t& least_space)
      tiling: >-
        void Get{}NDTilingInfo(const ge::Shape& srcShape, uint32_t space, uint32_t typeSize, bool isReuseSource,
        uint32_t groupNum, tiling::GroupNormTiling& made)
    unmodelled_calls:
      a tiling of half with a tail, for which the vendor's source writes past dst,: typeSize == 2 and inputTailSize
      a call of more than 64 large groups, which the mask in the vendor's source cannot hold,: rows > 64 and not smallShape
      a pass of more than 64 groups, whose inverse roots overwrite one another in the vendor's source,: bsCurLength > 64
    out_of_reach:
      there is a group: [g == 0]
      a case takes its groups in one pass, as the vendor's work space may overlap itself over several: [g > 64]
    notes: ["Each channel is padded to whole blocks. The source sums the padding, so nothing is claimed unless that is 0."]
  LayerNormGrad:
    family: over-hidden
    summary: The gradient of LayerNorm for src, and the normalised src, which LayerNormGradBeta takes
    page: ../高阶API/归一化操作/LayerNormGrad.md
    header: normalization/layernormgrad
    operands:
      dst: &gradient {access: write, shape: "rows, columns", may_be: "[] if reuses_source else [dy, src]"}
      normalised: *gradient
      dy: &reused {access: read, shape: "rows, columns", lost_if: reuses_source}
      variance: *of_rows
      mean: *of_rows
    structs:
      LayerNormGradShapeInfo: [dataFormat]
      LayerNormGradTiling:
        [stackBufferSize, bLength, sLength, hLength, originalHLength, oneCalSize, nohCalSize, loopNum, tailSize,
         nohTailSize, tmpTensorBSHPos, tmpTensorBSHSize, pdVarTensorPos, pdVarTensorSize, pdMeanTensorPos,
         pdMeanTensorSize, x1TensorPos, x1TensorSize, x2TensorPos, x2TensorSize, x3TensorPos, x3TensorSize, tmpTensorPos,
         tmpTensorSize, tmpTensor1Pos, tmpTensor1Size, tmpTensor2Pos, tmpTensor2Size, lastDimValueBack,
         lastDimValueBackMulTwo]
    parameters: {dataFormat: {type: DataFormat, choices: [ND, NZ, NCHW, NC1HWC0, NHWC], default: ND}}
    constructors: {LayerNormGradShapeInfo: []}
    optional_structs: [LayerNormGradShapeInfo]
    tilings: [LayerNormGradTiling]
    overloads:
      own-space: [dst, normalised, dy, src, variance, mean, gamma, sharedTmpBuffer, epsilon, LayerNormGradTiling, LayerNormGradShapeInfo, isReuseSource]
      framework-space: [dst, normalised, dy, src, variance, mean, gamma, epsilon, LayerNormGradTiling, LayerNormGradShapeInfo, isReuseSource]
    derived:
      summed_padding: hLength - originalHLength
      buffers: 9 if typeSize == 2 else 4 if isReuseSource else 6
      least_space: buffers * typeSize * min(total, columns * columns)
      most_space: buffers * typeSize * max(total, columns * columns)
      tiled_space: 4 * (max(x3TensorPos, tmpTensor2Pos) + min(oneCalSize, total))
      least_pass: round_up(max(least_space // 4 // buffers // columns, 1), 32 // typeSize)
      written_space: 4 * columns * ((buffers - 1) * least_pass + min(least_pass, rows))
      stackBufferSize: space
      nohCalSize: round_up(space // 4 // buffers // columns, 32 // typeSize)
      oneCalSize: nohCalSize * columns
      loopNum: nohCalSize and rows // nohCalSize
      nohTailSize: nohCalSize and rows % nohCalSize
      tailSize: nohTailSize * columns
      pdVarTensorPos: oneCalSize
      pdMeanTensorPos: 2 * oneCalSize
      x1TensorPos: 3 * oneCalSize * (not reuses_source)
      x2TensorPos: 4 * oneCalSize * (not reuses_source)
      x3TensorPos: (3 if reuses_source else 5) * oneCalSize
      tmpTensorPos: 6 * oneCalSize * (typeSize == 2)
      tmpTensor1Pos: 7 * oneCalSize * (typeSize == 2)
      tmpTensor2Pos: 8 * oneCalSize * (typeSize == 2)
      tmpTensorBSHSize: oneCalSize
      pdVarTensorSize: oneCalSize
      pdMeanTensorSize: oneCalSize
      x1TensorSize: oneCalSize
      x2TensorSize: oneCalSize
      x3TensorSize: oneCalSize
      tmpTensorSize: oneCalSize
      tmpTensor1Size: oneCalSize
      tmpTensor2Size: oneCalSize
      lastDimValueBack: float_bits(1 / max(originalHLength, 1))
      lastDimValueBackMulTwo: float_bits(2 / max(originalHLength, 1))
    host: {sizes: *sizes, tiling: *tiling}
    rules: [padding-in-sums]
    notes:
      - With isReuseSource, float overwrites both dy and src. The page names src alone.
      - The host rounds the rows of a pass up to a block, so a tiling may take more space than it was made for.
  LayerNormGradBeta:
    family: over-hidden
    summary: The gradients of LayerNorm for gamma and beta, which are the sums of dy * normalised and of dy over the rows
    page: ../高阶API/归一化操作/LayerNormGradBeta.md
    header: normalization/layernormgradbeta
    operands:
      dGamma: {access: write, shape: originalHLength, may_be: "[normalised]"}
      dBeta: {access: write, shape: originalHLength, may_be: "[dy, normalised]"}
      normalised: &summed {access: read, shape: "rows, originalHLength", pitches: columns, lost_if: reuses_source}
      dy: *summed
    structs:
      LayerNormGradBetaTiling:
        [stackBufferSize, bLength, sLength, hLength, originalHLength, bshLength, bsLength, oneCalSize, numberOfTmpBuf,
         loopRound, inputTailSize, inputTailPos, bsTailSize, bshCurLength, bsCurLength, gammaTempTensorPos,
         betaTempTensorPos, inputDyTmpTensorPos, resForGammaTmpTensorPos, reserved]
    tilings: [LayerNormGradBetaTiling]
    axes: *padded
    overloads:
      own-space: [dGamma, dBeta, normalised, dy, sharedTmpBuffer, LayerNormGradBetaTiling, isReuseSource]
      framework-space: [dGamma, dBeta, normalised, dy, LayerNormGradBetaTiling, isReuseSource]
    derived:
      numberOfTmpBuf: 4 // typeSize
      least_space: 8 * numberOfTmpBuf * columns
      most_space: least_space * rows
      tiled_space: 4 * (resForGammaTmpTensorPos + oneCalSize) * (not reuses_source)
      stackBufferSize: space // 4
      bshLength: total
      bsLength: rows
      betaTempTensorPos: columns * (typeSize == 2)
      inputDyTmpTensorPos: 2 * betaTempTensorPos
      bsCurLength: min(max(stackBufferSize - inputDyTmpTensorPos, 0) // numberOfTmpBuf // columns, rows)
      oneCalSize: bsCurLength * columns
      bshCurLength: oneCalSize
      resForGammaTmpTensorPos: (inputDyTmpTensorPos + oneCalSize) * (typeSize == 2)
      loopRound: bsCurLength and rows // bsCurLength
      bsTailSize: bsCurLength and rows % bsCurLength
      inputTailSize: bsTailSize * columns
      inputTailPos: total - inputTailSize
    host: {sizes: *sizes, tiling: *tiling}
    notes: ["With isReuseSource and float, the page gives up dy and the source overwrites normalised. The model keeps neither."]
  Normalize:
    family: with-rstd
    summary: rstd = 1 / sqrt(variance + epsilon), and dst = (src - mean) * rstd * gamma + beta
    page: ../高阶API/归一化操作/Normalize.md
    header: normalization/normalize
    template: [U, T, isReuseSource, NormalizeConfig]
    operands:
      mean: &statistic {access: read, type: float, shape: rows}
      variance: *statistic
    parameters:
      reducePattern: {type: ReducePattern, choices: [AR, RA], default: AR, compile_time: true}
      constantA: {type: int32_t, default: -1, compile_time: true, member: aLength}
    structs:
      NormalizePara: [aLength, rLength, rLengthWithPadding]
      NormalizeConfig: [reducePattern, constantA, isNoBeta, isNoGamma, isOnlyOutput]
    constructors: {NormalizePara: []}
    configs: {NormalizeConfig: {name: NLCFG_NORM}}
    axes: {rows: [aLength, constantA], columns: [rLength, rLengthWithPadding]}
    out_of_reach: {"it is -1, or repeats an aLength above 1": [constantA < 2]}
    overloads:
      own-space: [dst, rstd, mean, variance, src, gamma, beta, sharedTmpBuffer, epsilon, NormalizePara, isReuseSource, NormalizeConfig]
      framework-space: [dst, rstd, mean, variance, src, gamma, beta, epsilon, NormalizePara, isReuseSource, NormalizeConfig]
    derived:
      gammaTypeSize: U.size_of(1)
      least_space: 4 * max(columns * 8 // gammaTypeSize, round_up(rows, 8))
      most_space: 8 * columns * (1 + round_up(rows, 8))
    host:
      sizes: >-
        void Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t gammaTypeSize, uint32_t typeSize, bool isReuseSource,
        bool isComputeRstd, bool isOnlyOutput, uint32_t& most_space, uint32_t& least_space)
    notes: [*gamma_type]
  WelfordUpdate:
    family: welford
    summary: One step of Welford's method in each lane. nRec is 1 over the number of the step.
    page: ../高阶API/归一化操作/WelfordUpdate.md
    header: normalization/layernorm
    slots: [T, U]
    template: [T, U, isReuseSource, WelfordUpdateConfig]
    types: {a2: [half -> float, float]}
    operands:
      mean: &updated {access: write, type: U, shape: kept}
      squares: *updated
      inMean: &earlier {access: read, type: U, shape: kept}
      inSquares: *earlier
      src: {access: read, shape: abComputeLength, lost_if: reuses_source}
    parameters:
      abComputeLength: {type: uint32_t, unit: elements}
      nRec: {type: float}
      isInplace: *flag
    structs:
      WelfordUpdateParam: [rnLength, abLength, abComputeLength, nRec]
      WelfordUpdateConfig: [isInplace]
    constructors: {WelfordUpdateParam: []}
    configs: {WelfordUpdateConfig: {name: WFUPDATE_DEFAULT_CFG}}
    axes: {columns: [abLength, abComputeLength]}
    no_goals: {is always 1: [rnLength]}
    overloads:
      own-space: [mean, squares, inMean, inSquares, src, sharedTmpBuffer, WelfordUpdateParam, isReuseSource, WelfordUpdateConfig]
      framework-space: [mean, squares, inMean, inSquares, src, WelfordUpdateParam, isReuseSource, WelfordUpdateConfig]
    derived:
      srcShape: (rnLength, abLength)
      reuses_source: isReuseSource and typeSize == 4
      kept: abLength if isInplace else abComputeLength
      least_space: 256 * (3 if typeSize == 2 else 2 - isReuseSource)
      most_space: least_space * ceil_div(prod(srcShape), 64)
    host:
      sizes: >-
        void Get{}MaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t meanTypeSize, bool isReuseSource,
        bool isInplace, uint32_t& most_space, uint32_t& least_space)
    notes: ["squares is the sum of the squared deviations. With isInplace, the lanes past abComputeLength are copied."]
  WelfordFinalize:
    family: welford
    summary: The mean and the variance of all lanes of Welford's method. Each is the first of 8 elements, and the rest are 0.
    page: ../高阶API/归一化操作/WelfordFinalize.md
    header: normalization/welfordfinalize
    template: [isReuseSource]
    types: {a2: [float]}
    operands:
      mean: &final {access: write, shape: "8"}
      variance: *final
      inMean: &lanes {access: read, shape: abLength}
      inSquares: *lanes
      counts: {access: read, type: int32_t, shape: abLength}
    parameters:
      headCount: {type: uint32_t}
      headCountLength: {type: uint32_t, unit: elements}
      tailCount: {type: uint32_t}
      tailCountLength: {type: uint32_t, unit: elements}
      abRec: {type: float}
      rRec: {type: float}
    structs:
      WelfordFinalizePara: [rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength, abRec, rRec]
    constructors: {WelfordFinalizePara: []}
    overloads:
      own-space: [mean, variance, inMean, inSquares, sharedTmpBuffer, WelfordFinalizePara, isReuseSource]
      framework-space: [mean, variance, inMean, inSquares, WelfordFinalizePara, isReuseSource]
      counts-own-space: [mean, variance, inMean, inSquares, counts, sharedTmpBuffer, WelfordFinalizePara, isReuseSource]
      counts-framework-space: [mean, variance, inMean, inSquares, counts, WelfordFinalizePara, isReuseSource]
    forms: {counts-own-space: {overload: counts-own-space}, counts-framework-space: {overload: counts-framework-space}}
    effects: *spoils_comparison
    derived:
      abLength: srcShape[0]
      least_space: "1024"
      most_space: 4 * (128 + 2 * max(abLength, 64))
    unmodelled_calls:
      "an rnLength of 2^31 or more, which the vendor's source takes as negative,": rnLength >> 31
    axes: {columns: [abLength, tailCountLength]}
    no_goals:
      in Welford's method it follows from rnLength: [headCount, tailCount]
      is the rest of abLength: [headCountLength]
    out_of_reach:
      only the forms without counts read it: ["rnLength >= 0 and counts", "tailCountLength >= 0 and counts"]
      there has been a step: [rnLength == 0]
    host: {sizes: *sizes}
