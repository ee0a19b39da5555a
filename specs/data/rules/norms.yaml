rules:
  norm-shape:
    kind: multiple
    clauses:
      - {parameters: [rows], min: 1, hint: the shape is that of the tiling or of the Para}
      - {parameters: [columns], min: 1, multiple: 32 // typeSize, hint: that is the padded length of a row}
      - {parameters: [originalHLength, rLength, hw, d], min: 1}
      - {parameters: [originalHLength, rLength], max: columns}
      - {parameters: [originalHLength], min: shortest_row, hint: the source leaves the sum of one element unwritten}
      - {parameters: [hLength, originalHLength], max: longest_row}
      - {parameters: [hw], max: hwAlignSize}
      - {parameters: [c], choices: "[g * d]"}
      - {parameters: [dhwAlignSize], choices: "[d * hwAlignSize]"}
      - {parameters: [dataFormat], choices: [ND]}
    statement: >-
      A norm has rows of whole 32-byte blocks in the ND format, and their original length lies within the padded one.
      DeepNorm takes at most 2,040 elements in a row, and the groups of GroupNorm divide its channels.
    evidence: documented
    source: the API's page
  norm-basic-block:
    kind: multiple
    clauses:
      - {parameters: [isBasicBlock], choices: [false], when: columns % 64 or columns >= 2048 or rows % 8,
         hint: the shape is not one of basic blocks}
      - {parameters: [unpadded_blocks], choices: [true], hint: originalHLength must be hLength}
    statement: With isBasicBlock a row is a multiple of 64 elements, below 2,048, and the rows are a multiple of 8.
    evidence: documented
    source: the API's page
  norm-tiling:
    kind: choice
    clauses:
      - {parameters: [oneTmpSize, mainBshLength, oneCalSize], min: 1, hint: the tiling was made for too little space}
      - parameters:
          - loopRound * oneTmpSize + inputTailSize
          - loopRound * mainBshLength + tailBshLength
          - loopRound * oneCalSize + inputTailSize
          - loopNum * oneCalSize + tailSize
        choices: "[total]"
        when: columns * typeSize % 32 == 0
      - {parameters: [bshCurLength, arCurLength], choices: "[oneTmpSize]",
         hint: "a call with a tail changes it, so give each call a fresh copy of the tiling"}
      - {parameters: [mainBshLength], choices: "[mainBsLength * columns]"}
      - {parameters: [tailBshLength], choices: "[tailBsLength * columns]"}
      - {parameters: [inputRoundSize], choices: "[meanVarRoundSize * columns]", when: "'meanVarRoundSize' in args"}
      - {parameters: [bshCurLength], choices: "[bsCurLength * columns]", when: "'bsCurLength' in args"}
      - {parameters: [oneTmpSize], choices: "[shCurLength * rows]"}
      - {parameters: [oneCalSize], choices: "[nohCalSize * columns]"}
      - {parameters: [tilingR], choices: "[rLength]", when: 0 < rLength <= columns, hint: that is the rLength of the tiling}
    statement: The passes and the tail of a norm's tiling cover its shape, as those of the host function do.
    evidence: vendor-source
    source: impl/adv_api/detail/normalization; impl/adv_api/tiling/normalization
  padding-in-sums:
    kind: range
    severity: warning
    clauses: [{parameters: [summed_padding], max: 0, hint: each padded element adds its distance from the mean}]
    statement: >-
      The page has a row padded with zeros. The source takes the mean off those too and sums them, so the variance or
      the gradient is not that of the original row. The model follows the source.
    evidence: vendor-source
    source: impl/adv_api/detail/normalization/layernorm/layernorm_common_basic_impl.h; layernormgrad_common_impl.h
  normalize-config:
    kind: choice
    clauses:
      - {parameters: [isOnlyOutput], choices: [false]}
      - {parameters: [isOutputRstd], choices: [true]}
      - {parameters: [reducePattern], choices: [AR]}
      - {parameters: [constantA], choices: "[-1, aLength] if aLength > 1 else [-1]", hint: that is the aLength of the config}
    statement: The config asks for every result, with rstd and along the last axis. Its aLength is -1, or the call's if that is not 1.
    evidence: documented
    source: 归一化操作/Normalize.md; LayerNorm.md
  welford-shape:
    kind: multiple
    clauses:
      - {parameters: [abLength], min: 1, multiple: 32 // typeSize}
      - {parameters: [abComputeLength], min: 1}
      - {parameters: [abComputeLength], max: abLength}
      - {parameters: [rnLength], choices: [1], when: abComputeLength}
      - {parameters: [headCountLength + tailCountLength], choices: "[abLength]"}
      - {parameters: [tailCountLength], max: 0, when: not tailCount}
    statement: >-
      abLength is whole 32-byte blocks. An update has one row and computes a part of it. The head and the tail of
      WelfordFinalize make up abLength, and a tail has a count.
    evidence: documented
    source: 归一化操作/WelfordUpdate.md; WelfordFinalize.md
