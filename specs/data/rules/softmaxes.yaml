rules:
  softmax-shape:
    kind: multiple
    clauses:
      - {parameters: [rows, columns], min: 1, hint: "they are srcM and srcK, or else the ShapeInfo of src"}
      - {parameters: [columns], multiple: 32 // typeSize, hint: that is srcK}
      - {parameters: [oriSrcM], min: 1, max: srcM, when: has_shape}
      - {parameters: [oriSrcK], min: 1, max: srcK, when: has_shape}
      - {parameters: [constantK], min: columns - 7, max: columns, when: has_constants and not blocks,
         hint: that is the oriSrcK of the SoftmaxConfig}
    statement: A softmax has rows of whole 32-byte blocks, and its original shape lies within its padded one.
    evidence: documented
    source: 激活函数/SoftMax接口/SoftMax.md
  softmax-basic-block:
    kind: multiple
    clauses:
      - {parameters: [columns], min: 256 // typeSize if isBasicBlock else 64, max: 1984, multiple: 64, when: blocks, hint: that is srcK}
      - {parameters: [rows], multiple: 8, when: blocks and not uses_tiling, hint: that is srcM}
      - {parameters: [tailM], max: 0, when: blocks and uses_tiling, hint: basic blocks leave the tail out}
      - {parameters: [splitSize], max: 255 * 64, when: blocks and uses_tiling}
    statement: >-
      In basic blocks a row is a multiple of 64 elements, from 256 bytes to 1,984 elements. The tiling has no tail, and
      a pass is at most 255 repeats. With no tiling, the rows are a multiple of 8.
    evidence: documented
    source: 激活函数/SoftMax接口/SoftMax.md; IsBasicBlockInSoftMax.md. The repeats are those of softmax_basic_block_impl.h.
  softmax-tiling:
    kind: choice
    clauses:
      - {parameters: [splitM, rangeM], min: 1, when: uses_tiling, hint: the tiling is empty or was made for too little space}
      - {parameters: [rangeM * splitM + tailM], choices: "[rows]", when: uses_tiling}
      - {parameters: [tilingK, splitK], choices: "[columns]", when: uses_tiling}
      - {parameters: [splitSize], choices: "[splitM * columns]", when: uses_tiling}
      - {parameters: [tailSplitSize], choices: "[tailM * columns]", when: uses_tiling}
      - {parameters: [reduceK], choices: "[lanes]", when: uses_tiling and ("sums" in args or "grad" in args),
         hint: make the tiling with the size of the type of the sums}
      - {parameters: [reduceSize], choices: "[splitM * reduceK]", when: uses_tiling}
      - {parameters: [tailReduceSize], choices: "[tailM * reduceK]", when: uses_tiling}
    statement: >-
      A tiling that has the call's shape, or is not checked, is used as it is. Its passes and its tail then cover the
      rows, with the sizes of the call's types.
    evidence: vendor-source
    source: impl/adv_api/detail/activation/softmax/softmax_base_impl.h
  tiling-space:
    kind: capacity
    clauses:
      - {parameters: [sharedTmpBuffer.size], min: tiled_space, when: sharedTmpBuffer.size >= least_space,
         hint: the tiling was made for more space}
      - {parameters: [lent_bytes], min: tiled_space, when: "'sharedTmpBuffer' not in args and lent_bytes >= least_space",
         hint: the tiling was made for more space than the TPipe has left}
    statement: Temporary space holds one pass of the tiling. The vendor's code does not look at its size.
    evidence: vendor-source
    source: impl/adv_api/detail/activation/softmax; impl/adv_api/detail/normalization
  flash-without-broadcast:
    kind: choice
    clauses:
      - {parameters: [mode], choices: [SOFTMAX_OUTPUT_WITHOUT_BRC], overloads: [tile-max-own-space, tile-max-framework-space]}
      - {parameters: [splitM], multiple: 32 // typeSize, when: isFlashOutputBrc and uses_tiling and splitM < rows}
    statement: >-
      The form of SoftmaxFlashV2 that gives the tile's maximum does nothing unless its mode is without broadcast. In
      that mode each pass starts on a block of the sums.
    evidence: documented
    source: 激活函数/SoftMax接口/SoftmaxFlashV2.md; SoftmaxFlashV2-Tiling接口.md
  flash-v3-shape:
    kind: multiple
    clauses:
      - {parameters: [srcK], min: 512, multiple: 64}
      - {parameters: [srcM], multiple: 8}
      - {parameters: [oriSrcM], min: srcM}
      - {parameters: [oriSrcK], min: srcK}
      - {parameters: [splitMeanCnt], choices: [8]}
      - {parameters: [loopCnt], min: 1, when: isUpdate}
    statement: >-
      SoftmaxFlashV3 takes a multiple of 8 rows, each a multiple of 64 elements from 512 up, with no padding.
      splitMeanCnt is 8, and loopCnt counts from 1.
    evidence: documented
    source: 激活函数/SoftMax接口/SoftmaxFlashV3.md
  flash-v3-reuse:
    kind: choice
    severity: warning
    clauses:
      - {parameters: [overwrites_early], choices: [false], hint: keep mean apart from inMean and maxima from inMax}
    statement: >-
      The page lets an update write its mean and its maxima over the earlier ones, but the source then reads the new
      values in their place. The model follows the page, and claims the mean alone.
    evidence: vendor-source
    source: impl/adv_api/detail/activation/softmax/membase/v220/softmax_flashv3_impl.h

bases:
  row-sum-order:
    evidence: assumed
    targets: [a2]
    statement: >-
      In a softmax, a norm or ReduceXorSum, no term of a sum of n passes through more than n / 64 + 6 additions, with the quotient
      rounded up. The bounds hold for every such order.
    source: >-
      The pages give no order. The source has several, by the length, the tiling and isBasicBlock. The deepest adds the
      repeats of a row one by one, and then their 64 lanes as a tree.
    otherwise: another release adds in a deeper order, such as one element after the other
    probed_by: [SoftMax, RmsNorm]
  past-stated-range:
    evidence: documented
    undefined: true
    statement: LogSoftMax is invalid past ±2147483647, and GroupNorm for a gamma or a beta past ±100.
    source: 激活函数/LogSoftMax接口/LogSoftMax.md; 归一化操作/GroupNorm.md
