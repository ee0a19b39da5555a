rules:
  quant-mode:
    kind: choice
    clauses:
      - {parameters: [quantPre], choices: "[scalar_mode, column_mode]", when: takes_registers and is_scaled}
      - {parameters: [quantPre], choices: "[scalar_mode]", when: not (takes_registers and is_scaled), overloads: [plain]}
      - {parameters: [quantPre], choices: "[column_mode]", overloads: [workspace]}
      - {parameters: [deqScale], choices: [DEQ_NONE], targets: [910a]}
      - {parameters: [deqScale], choices: [DEQ_NONE], when: U.name == 'float' or T.bits == 32}
      - {parameters: [deqScale], choices: [DEQ_NONE, DEQ], when: U.name == 'half'}
      - {parameters: [deqScale], choices: [DEQ, VDEQ, DEQ16, VDEQ16], when: U.name == 'int32_t' and T.name == 'half'}
      - {parameters: [deqScale], choices: [DEQ16, VDEQ16], when: T.name == 'int16_t'}
      - {parameters: [deqScale], choices: [DEQ8, VDEQ8], when: T.bits == 8}
    statement: The mode must be the one for the two types, and a mode with a word for each column needs those words.
    evidence: documented
    source: 随路量化.md; L0C到UB数据搬运（DataCopy）.md
  quant-scale:
    kind: state
    checked_by: instructions.cube_output.conversion
    statement: A scale is not inf, NaN or subnormal.
    evidence: documented
    source: L0C到GM数据搬运（Fixpipe）.md, which the model applies to the older targets too
  fixpipe-shape:
    kind: multiple
    clauses:
      - {parameters: [dstStride], min: 1, when: has_work}
      - {parameters: [mSize], max: 8192, when: has_work and row_major}
      - {parameters: [dst.space], choices: [GM], when: has_work and row_major}
      - {parameters: [nSize], multiple: 8 if splits else 16, when: has_work and not row_major}
      - {parameters: [dst.address], multiple: 32, when: has_work and not row_major}
      - parameters: [isChannelSplit, channelSplit]
        choices: [false]
        when: has_work and (row_major or T.name != 'float')
    targets: [a2]
    statement: >-
      dstStride is not 0. ND has at most 8192 rows. NZ starts on a 32-byte boundary and has a multiple of 16
      columns, or of 8 with channel split, which takes float to GM only. L1 takes NZ only.
    evidence: documented
    source: L0C到GM数据搬运（Fixpipe）.md; L0C到L1数据搬运（Fixpipe）.md
  block-mode:
    kind: choice
    parameters: [blockMode]
    choices: [BLOCK_MODE_MATRIX, BLOCK_MODE_VECTOR]
    targets: [910a, 310p]
    statement: A copy out of L0C needs BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR. The default is neither.
    evidence: documented
    source: L0C到UB数据搬运（DataCopy）.md
  relu-word:
    kind: state
    checked_by: instructions.cube_output.conversion
    targets: [310p]
    statement: A word's ReLU bit needs isRelu. With ReLU the offset is -128 for signed bytes and 0 for unsigned.
    evidence: documented
    source: L0C到UB数据搬运（DataCopy）.md
