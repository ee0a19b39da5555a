families:
  gather-mask:
    family: irregular
    page: Memory矢量计算/比较与选择/GatherMask.md
    operands:
      dst: {access: write}
      src0: {access: read, block_stride: src0BlockStride, repeat_stride: src0RepeatStride}
    parameters:
      reduceMode: {type: bool}
      mask: {type: uint32_t, unit: elements}
      src0BlockStride: {type: uint8_t, unit: blocks, default: 1}
      repeatTimes: {type: uint16_t, unit: repeats, default: 0}
      src0RepeatStride: {type: uint16_t, unit: blocks, default: 8}
      src1RepeatStride: {type: uint8_t, unit: blocks, default: 8}
      rsvdCnt: {type: uint64_t&, unit: elements, default: 0}
    structs:
      GatherMaskParams: [src0BlockStride, repeatTimes, src0RepeatStride, src1RepeatStride]
    derived:
      counts_all: reduceMode and target.name == "310p"
      repeat_lanes: mask if reduceMode and not counts_all else T.elements_in(256)
      candidates: mask if counts_all else repeat_lanes * repeatTimes
    effects: [{mask: unknown, counter_mode: ended}]  # the device keeps the number `mask`, and the CPU mode may not
    notes:
      - With reduceMode, mask counts the elements of each repeat on a2, and of the whole call on 310p.
      - rsvdCnt gets the number kept, which Python returns. The rest of the last block of dst is undefined.

  to-blocks:
    family: irregular
    operands:
      dst: {access: write, block_stride: dstBlkStride, repeat_stride: dstRepStride}
      src: {access: read}
    parameters:
      repeatTime: {type: uint8_t, unit: repeats}
      dstBlkStride: {type: uint16_t, unit: blocks, default: 1}
      dstRepStride: {type: uint16_t, unit: blocks, default: 8}
    forms: {plain: {overload: plain}}
    rules: [disjoint-operands]

  transposing:
    family: irregular
    page: Memory矢量计算/数据排布转换/Transpose.md
    operands: {dst: {access: write}, src: {access: read}}
    rules: [disjoint-operands]

apis:
  Gather:
    family: irregular-masked
    summary: dst[i] = the element at byte srcBaseAddr + srcOffset[i] of src
    page: Memory矢量计算/离散与聚合/Gather.md
    types: &words {"310p, a2": [half, float, int16_t, uint16_t, int32_t, uint32_t], a2: [bfloat16_t]}
    operands:
      dst: {access: write, repeat_stride: dstRepStride}
      src: {access: read}
      srcOffset: {access: read, type: uint32_t}
    parameters:
      srcBaseAddr: {type: uint32_t, unit: bytes}
      dstRepStride: {type: uint16_t, unit: blocks, kept_bits: {310p: 8}}
    overloads:
      count: [dst, src, srcOffset, srcBaseAddr, count]
      mask: [dst, src, srcOffset, srcBaseAddr, mask, repeatTime, dstRepStride]
      bits: [dst, src, srcOffset, srcBaseAddr, maskWords, repeatTime, dstRepStride]
    forms:
      count: {overload: count, lanes: count}
      mask: {overload: mask, lanes: continuous}
      bits: {overload: bits, lanes: bits}
    effects: [{overloads: [count], counter_mode: unsupported}]
    rules: [gather-offset, gather-outside, disjoint-operands, field-truncated]
  Gatherb:
    family: to-blocks
    summary: Block i of dst = the block at byte srcOffset[i] of src
    page: Memory矢量计算/离散与聚合/Gatherb(ISASI).md
    types: {a2: [uint16_t, uint32_t]}
    operands: {srcOffset: {access: read, type: uint32_t}}
    parameters:
      dstBlkStride: {type: uint8_t, unit: blocks, default: 1}
      dstRepStride: {type: uint8_t, unit: blocks, default: 8}
    structs: {GatherRepeatParams: [dstBlkStride, dstRepStride]}
    overloads: {plain: [dst, src, srcOffset, repeatTime, GatherRepeatParams]}
    effects: [{mask: full}]
    rules: [gather-offset, gather-outside]
    notes: [A block stride of 0 acts as 1.]
  GatherMask:
    family: gather-mask
    summary: Packs the elements that a fixed pattern keeps. 1 and 2 keep one of two, 3 to 6 one of four, and 7 all.
    types: *words
    parameters:
      src1Pattern: {type: uint8_t, range: [1, 7]}
    overloads: {fixed: [dst, src0, src1Pattern, reduceMode, mask, GatherMaskParams, rsvdCnt]}
    forms: {fixed: {overload: fixed}}
    rules: [gather-pattern]
  GatherMaskByTensor:
    family: gather-mask
    written_as: GatherMask
    summary: Packs the elements whose bit in src1Pattern is 1.
    slots: [U, T]
    types:
      "310p, a2": [uint16_t -> half, uint16_t -> int16_t, uint16_t, uint32_t -> float, uint32_t -> int32_t, uint32_t]
      a2: [uint16_t -> bfloat16_t]
    operands: {src1Pattern: {access: read, type: U}}
    overloads: {tensor: [dst, src0, src1Pattern, reduceMode, mask, GatherMaskParams, rsvdCnt]}
    forms: {tensor: {overload: tensor}}
  Brcb:
    family: to-blocks
    summary: Fills block i of dst with src[i], eight to a repeat.
    page: Memory矢量计算/数据填充/Brcb.md
    types: *words
    structs: {BrcbRepeatParams: [dstBlkStride, dstRepStride]}
    overloads: {plain: [dst, src, repeatTime, BrcbRepeatParams]}
    effects: [{targets: [310p], mask: full, counter_mode: ended}, {mask: full}]
    facts: {fills_blocks: true}
    derived:
      in_software: target.name == "310p"
      by_scalar_code: in_software and dstBlkStride > 1
    rules: [dst-block-stride, select-scratch]
    notes:
      - On 310p a dstBlkStride above 1 makes scalar code read src, after MTE2_S, V_S and MTE3_S flags of its own.
      - Otherwise a 16-bit call on 310p saves and restores the 256 bytes after each repeat. The model does not look
        for races on them.
  Transpose:
    family: transposing
    summary: Transposes 16 by 16 elements of 16 bits. It may work in place.
    types: {"910a, 310p, a2": [half, int16_t, uint16_t]}
    overloads: {plain: [dst, src]}
    forms: {plain: {overload: plain}}
  TransposeLayout:
    family: transposing
    written_as: Transpose
    summary: Turns NCHW into NHWC, or back.
    types: {"310p, a2": [half, float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t]}
    operands: {sharedTmpBuffer: {access: scratch, type: uint8_t}}
    parameters:
      nSize: {type: uint16_t, default: 0}
      cSize: {type: uint16_t, default: 0, range: [0, 4095]}
      hSize: {type: uint16_t, default: 0, range: [0, 4095]}
      wSize: {type: uint16_t, default: 0, range: [0, 4095]}
      transposeType:
        type: TransposeType
        choices: [TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW]
        default: TRANSPOSE_ND2ND_B16
    structs: {TransposeParamsExt: [nSize, cSize, hSize, wSize, transposeType]}
    overloads: {layout: [dst, src, sharedTmpBuffer, TransposeParamsExt]}
    forms: {layout: {overload: layout}}
    derived:
      is_square: transposeType == "TRANSPOSE_ND2ND_B16"
      to_nhwc: transposeType == "TRANSPOSE_NCHW2NHWC"
      # On a2 the source keeps squares of 16 rows there, or of 32 for bytes. One channel is a plain copy.
      needs_space: target.name == "a2" and not is_square and cSize > 1 and nSize * hSize * wSize > 0
      work_space: needs_space * (cSize + 2 if to_nhwc else 2 * cSize + 1) * (1024 if T.bits == 8 else 512)
      channel_repeats: cSize if needs_space and to_nhwc else 0
    rules: [transpose-shape, transpose-space, transpose-type, field-truncated]
  TransDataTo5HD:
    family: irregular
    summary: Block j of dstList gets element j of each of the 16 blocks of srcList.
    page: Memory矢量计算/数据排布转换/TransDataTo5HD.md
    types:
      "910a, 310p, a2": [half, int8_t, uint8_t, int16_t, uint16_t]
      "310p, a2": [float, int32_t, uint32_t]
    parameters:
      T: {type: typename, compile_time: true}
      dstList: {type: "uint64_t[16]", unit: UB addresses}
      srcList: {type: "uint64_t[16]", unit: UB addresses}
      dstHighHalf: {type: bool, default: false}
      srcHighHalf: {type: bool, default: false}
      repeatTimes: {type: uint8_t, unit: repeats, default: 1}
      dstRepStride: {type: uint16_t, unit: blocks, default: 0}
      srcRepStride: {type: uint16_t, unit: blocks, default: 0}
    structs: {TransDataTo5HDParams: [dstHighHalf, srcHighHalf, repeatTimes, dstRepStride, srcRepStride]}
    overloads: {addresses: [dstList, srcList, TransDataTo5HDParams, T]}
    forms: {addresses: {overload: addresses}}
    notes:
      - A lone repeat starts one stride in. Several start at the addresses given.
      - 32-bit elements fill two blocks each, and 8-bit ones half a block. In C++ the lists may also hold tensors.
  CreateVecIndex:
    family: irregular-masked
    summary: dst[i] = firstValue + i
    page: Memory矢量计算/数据填充/CreateVecIndex.md
    accuracy: exact
    types: &counting {"310p, a2": [half, float, int16_t, int32_t]}
    operands: {dst: {access: write, block_stride: dstBlkStride, repeat_stride: dstRepStride}}
    parameters:
      firstValue: {type: T}
      dstBlkStride: {type: uint16_t, unit: blocks}
      dstRepStride: {type: uint8_t, unit: blocks}
    overloads:
      count: [dst, firstValue, count]
      mask: [dst, firstValue, mask, repeatTime, dstBlkStride, dstRepStride]
      bits: [dst, firstValue, maskWords, repeatTime, dstBlkStride, dstRepStride]
    forms:
      count: {overload: count, lanes: count}
      mask: {overload: mask, lanes: continuous}
      bits: {overload: bits, lanes: bits}
    effects:
      - {overloads: [count], within: block, mask: unchanged}
      - {overloads: [count], mask: unknown, counter_mode: unsupported, ends_with: [V_V]}
      - {overloads: [bits], within: repeat, mask: unchanged}
      - {overloads: [mask], within: repeat, mask: unknown, counter_mode: unsupported, ends_with: [V_V]}
      - {counter_mode: unsupported, ends_with: [V_V]}
    rules: [index-sequence]
    notes:
      - Scalar code stores the first block, or with a mask of bits the first repeat. An S_V flag follows, and vector
        steps add the rest. No barrier follows the partial last repeat of a count.
      - CANN 8.1 fills a whole block for a smaller count, and 9.1 does not. The rest of that block is undefined.
  ArithProgression:
    family: irregular
    aliases: [Arange]
    summary: dst[i] = firstValue + i * diffValue
    page: ../高阶API/索引计算/Arange-94.md
    accuracy: exact
    traits: neither
    types: *counting
    operands: {dst: {access: write}}
    parameters:
      firstValue: {type: T}
      diffValue: {type: T}
      count: {type: int32_t, unit: elements, range: [1, 2147483647]}
    overloads: {count: [dst, firstValue, diffValue, count]}
    forms: {count: {overload: count}}
    effects:
      - {within: block, mask: unchanged, starts_with: [V_S]}
      - {mask: last-step, counter_mode: unsupported, ends_with: [V_V]}
    rules: [index-sequence]
    notes:
      - Scalar code stores the first block. An S_V flag follows, and vector steps add the rest. For one block CANN 8.1
        sets no flag at all; the model follows 9.1, and the cases suit both.
      - Past one block the source writes whole blocks, though the page asks only for count elements.
  CastDequant:
    family: irregular-unary
    aliases: [CastDeq]
    summary: dst = cast(src * scale + offset), with what SetDeqScale gave
    page: Memory矢量计算/复合计算/CastDequant.md
    accuracy: exact
    slots: [U, T]
    template: [T, U, isSetMask, isVecDeq, halfBlock]
    types:
      "310p, a2": [{types: int16_t -> int8_t, deq_scale: true}, {types: int16_t -> uint8_t, deq_scale: true}]
      a2: [{types: int32_t -> half, deq_scale: true}]
    operands:
      dst: {access: write, block_stride: dstBlkStride, repeat_stride: dstRepStride}
      src: {access: read, type: U, block_stride: srcBlkStride, repeat_stride: srcRepStride}
    parameters:
      isVecDeq: {type: bool, default: true, compile_time: true}
      halfBlock: {type: bool, default: true, compile_time: true}
    overloads:
      count: [dst, src, count, isVecDeq, halfBlock]
      mask: [dst, src, mask, repeatTime, UnaryRepeatParams, isSetMask, isVecDeq, halfBlock]
      bits: [dst, src, maskWords, repeatTime, UnaryRepeatParams, isSetMask, isVecDeq, halfBlock]
    effects: [{overloads: [count], mask: full, counter_mode: ended}]
    rules: [deq-scale-set]
    notes:
      - A block of int16_t gives half a block of bytes, the second half if halfBlock.
      - A table of scales (isVecDeq with int16_t) is not modelled.
  GetPhyAddr:
    member_of: LocalTensor
    executor: irregular
    summary: A tensor's address in its memory. In UB it is a number, for TransDataTo5HD, and no pointer.
    page: 数据结构/LocalTensor/GetPhyAddr.md
    slots: [T]
    operands: {src: {access: read}}
    overloads: {plain: [src]}
  DumpTensor:
    executor: irregular
    summary: Prints a tensor's first elements, after every pipe has finished.
    page: 调试接口/上板打印/DumpTensor.md
    targets: [310p, a2]
    slots: [T]
    operands: {src: {access: read, memory: [UB, L1, L0C, GM]}}
    parameters: {desc: {type: uint32_t}, dumpSize: {type: uint32_t, unit: elements}}
    overloads: {plain: [src, desc, dumpSize]}
    rules: [api-on-target, operand-position]
