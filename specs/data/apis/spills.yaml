families:
  spill:
    executor: irregular
    member_of: TPipe
    accuracy: bit-copy
    slots: [T]
    types: {"910a, 310p, a2": [half, float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t]}
    forms: {count: {overload: count}}
    rules: [type-supported, operand-position, memory-capacity]
  spill-copy:
    family: spill
    parameters:
      count: {type: int32_t, unit: elements, range: [1, 2147483647]}
      offset: {type: int32_t, unit: elements, default: 0, range: [0, 2147483647]}
      blockCount: {type: uint16_t, unit: bursts, default: 1, range: [1, 4095]}
      blockLen: {type: uint16_t, unit: blocks, default: 0, range: [1, 65535]}
      srcStride: {type: uint16_t, unit: blocks, default: 0}
      dstStride: {type: uint16_t, unit: blocks, default: 0}
    structs: {DataCopyParams: [blockCount, blockLen, srcStride, dstStride]}
    rules: [operand-alignment, tensor-extent, field-range, spm-set]
    out_of_reach:
      is less than a block, which leaves no result to judge: [T.size_of(count) < 32]
      takes more GM than a case may have: [T.size_of(offset) >= case_gm_bytes]
    notes: ["The page has the offset in bytes, and the source counts elements. A count is rounded down to whole blocks."]

apis:
  InitSpmBuffer:
    family: spill
    pipe: S
    summary: Names a stretch of GM in which a kernel parks what UB cannot hold.
    page: 资源管理/Pipe和Que框架/TPipe/InitSpmBuffer.md
    operands: {workspace: {access: scratch, memory: [GM]}}
    parameters: {bufferSize: {type: int32_t, unit: bytes}}
    overloads: {count: [workspace, bufferSize]}
    governs: [WriteSpmBuffer, ReadSpmBuffer]
    out_of_reach:
      is less than a block, which leaves no result to judge: [bufferSize < 32]
      takes more GM than a case may have: [bufferSize > case_gm_bytes]
    notes: ["The form with no workspace, which takes L1 on 910a and 310p, is not modelled."]
  WriteSpmBuffer:
    family: spill-copy
    pipe: MTE3
    summary: Copies from UB to the SPM buffer, with flags of its own before and after.
    page: 资源管理/Pipe和Que框架/TPipe/WriteSpmBuffer.md
    operands: {src: {access: read}}
    overloads: {count: [src, count, offset], params: [src, DataCopyParams, offset]}
    effects: [{starts_with: [V_MTE3, MTE2_MTE3], ends_with: [MTE3_MTE2, MTE3_V]}]
  ReadSpmBuffer:
    family: spill-copy
    pipe: MTE2
    summary: Copies from the SPM buffer to UB, with flags of its own before and after.
    page: 资源管理/Pipe和Que框架/TPipe/ReadSpmBuffer.md
    operands: {dst: {access: write}}
    overloads: {count: [dst, count, offset], params: [dst, DataCopyParams, offset]}
    effects: [{starts_with: [V_MTE2], ends_with: [MTE2_V, MTE2_MTE3]}]
