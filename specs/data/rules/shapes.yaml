rules:
  broadcast-shape:
    kind: choice
    clauses:
      - {parameters: [dim], min: 1, max: 2}
      - {parameters: [axis], min: 0, max: 1}
      - {parameters: [rank(dstShape), rank(srcShape)], choices: "[dim]"}
      - {parameters: [dstShape, srcShape], min: 1}
      - {parameters: [dim], min: 2, when: not is_plain, hint: "in one dimension src has one element, or as many as dst"}
      - {parameters: [prod(srcShape)], choices: "[dstShape[0] if axis else dstShape[-1]]", when: not is_plain,
         hint: src has 1 on the axis and the size of dst on the other}
      - {parameters: ["dstShape[-1]"], multiple: 32 // typeSize, when: not is_plain and not axis}
    statement: >-
      Broadcast has one or two dimensions, and src has the shape of dst but for a 1 on the axis. Along axis 0 a row is
      whole 32-byte blocks.
    evidence: documented
    source: 张量变换/Broadcast.md
  pad-shape:
    kind: multiple
    clauses:
      - {parameters: [srcHeight, srcWidth], min: 1}
      - {parameters: [srcHeight * srcWidth], multiple: block, hint: src is whole blocks}
      - {parameters: [leftPad + rightPad], choices: "[-srcWidth % block]", when: widens}
      - {parameters: [leftPad], max: 0, when: not widens}
      - {parameters: [srcOriWidth], min: srcWidth - block, max: srcWidth - 1, when: not widens}
      - {parameters: [rightPad], min: 1, max: "min(srcWidth - srcOriWidth, block - 1)", when: not widens}
    statement: >-
      Pad takes a row to the next multiple of 32 bytes. A row that is one already is padded on the right alone, within
      its last block. All of src together is whole blocks.
    evidence: documented
    source: 张量变换/Pad.md
  pad-tiling:
    kind: choice
    clauses:
      - {parameters: [blocksPerRow * block, widthWithoutLastBlock + block], choices: "[srcWidth]", when: not widens, hint: &remake make the tiling for this shape and type}
      - {parameters: [heightFractal * heightTiling + heightFractalTail], choices: "[srcHeight]", when: not widens, hint: *remake}
      - {parameters: [mainLoopOffset], choices: "[heightTiling * srcWidth]", when: not widens, hint: *remake}
      - {parameters: [tailBlockOffset], choices: "[heightFractal * mainLoopOffset + widthWithoutLastBlock]", when: not widens, hint: *remake}
      - {parameters: [tmpBuffer1BlockNum], min: 1, when: widens, hint: the tiling was made for too little space}
      - {parameters: [tmpBuffer1RowNum, widthTiling, brcbTiling], choices: "[16 * tmpBuffer1BlockNum]", when: widens, hint: *remake}
      - {parameters: [tmpBuffer2Offset], choices: "[tmpBuffer1RowNum * block]", when: widens, hint: *remake}
      - {parameters: [widthFractal * widthTiling + widthFractalTailAlingned], choices: "[round_up(srcWidth, block)]", when: widens, hint: *remake}
      - {parameters: [brcbFractal * brcbTiling + brcbFractalTail], choices: "[srcHeight * srcWidth]", when: widens, hint: *remake}
      - {parameters: [brcbTilingRepeatTimes * maxRepeatTimes + brcbTilingRepeatTimesTail], choices: "[brcbTiling // 8]", when: widens, hint: *remake}
      - {parameters: [brcbFractalTailRepeatTimes * maxRepeatTimes + brcbFractalTailRepeatTimesTail], choices: "[brcbFractalTail // 8]", when: widens, hint: *remake}
    statement: The passes of a tiling of Pad cover its shape, with the size of the call's type.
    evidence: vendor-source
    source: impl/adv_api/detail/pad/pad/pad_base_impl.h
  unpad-shape:
    kind: multiple
    clauses:
      - {parameters: [srcHeight], min: 1}
      - {parameters: [srcWidth], min: block, multiple: block}
      - {parameters: [rightPad], min: 1, max: block - 1}
    statement: UnPad takes rows of whole 32-byte blocks, and drops at least an element and less than a block of each.
    evidence: documented
    source: 张量变换/UnPad.md
  transpose-scene:
    kind: choice
    clauses:
      - {parameters: [scene], min: 1, max: 7, hint: "that is the number of transposeType, and the source does nothing for the others"}
      - {parameters: [srcShape], min: 1, when: 0 < scene < 8}
      - {parameters: [srcShape], multiple: 16, when: scene == 7}
      - {parameters: [param5], max: 255, when: scene == 7, hint: "that is the blocks in a row, which the source takes as repeats"}
      - {parameters: [pass_rows], min: 16, when: 0 < scene < 3, hint: the tiling was made for too little space}
      - {parameters: [tiling_fits], choices: [true], when: 0 < scene < 8, hint: make the tiling for this transposeType and type}
    statement: >-
      The library's Transpose has seven kinds, each with a tiling of its own. Both sides of a plain matrix are
      multiples of 16.
    evidence: documented
    source: 张量变换/Transpose-96.md; Transpose-Tiling.md
