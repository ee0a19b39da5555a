families:
  gather-mask:
    family: vector-unit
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
      result: {type: name, default: ""}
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

apis:
  Gather:
    family: masked
    summary: dst[i] = the element at byte srcBaseAddr + srcOffset[i] of src
    page: Memory矢量计算/离散与聚合/Gather.md
    cpu_checks:
      - {parameters: [srcBaseAddr], max: src.size, source: &check "asc-tools, api_check/kernel_vec_gather_check.cpp"}
      - &lanes {parameters: [src.size], min: "32 * (repeatTime - 1) + src.dtype.size_of(min(mask, 64))", when: repeatTime,
                hint: the check measures src in the place of srcOffset, source: *check}
      - {<<: *lanes, min: "32 * (repeatTime - 1) + src.dtype.size_of(maskWords[0].bit_length())"}
    types: &words {"310p, a2": [half, float, int16_t, uint16_t, int32_t, uint32_t], a2: [bfloat16_t]}
    operands:
      dst: {access: write, repeat_stride: dstRepStride}
      src: {access: read}
      srcOffset: {access: read, type: uint32_t, points_into: src}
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
    out_of_reach:
      the page asks for a whole number of elements: [srcBaseAddr % T.size_of(1)]
      the source passes it on in 8 bits, as field-truncated says:
        [dstRepStride > 255 and target.name == '310p', count >= 256 * T.elements_in(256)]
  Gatherb:
    family: to-blocks
    summary: Block i of dst = the block at byte srcOffset[i] of src
    page: Memory矢量计算/离散与聚合/Gatherb(ISASI).md
    types: {a2: [uint16_t, uint32_t]}
    operands: {srcOffset: {access: read, type: uint32_t, points_into: src}}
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
    overloads: {fixed: [dst, src0, src1Pattern, reduceMode, mask, GatherMaskParams, rsvdCnt, result]}
    forms: {fixed: {overload: fixed}}
    rules: [gather-pattern]
    out_of_reach: {a fixed pattern has no stride: [src1RepeatStride >= 0]}
  GatherMaskByTensor:
    family: gather-mask
    written_as: GatherMask
    summary: Packs the elements whose bit in src1Pattern is 1.
    slots: [U, T]
    types:
      "310p, a2": [uint16_t -> half, uint16_t -> int16_t, uint16_t, uint32_t -> float, uint32_t -> int32_t, uint32_t]
      a2: [uint16_t -> bfloat16_t]
    operands: {src1Pattern: {access: read, type: U}}
    overloads: {tensor: [dst, src0, src1Pattern, reduceMode, mask, GatherMaskParams, rsvdCnt, result]}
    forms: {tensor: {overload: tensor}}
  BilinearInterpolation:
    family: masked
    accuracy: exact
    traits: neither
    summary: Each row of dst is a weighted sum of hRepeat rows, whose blocks srcOffset picks from src.
    page: Memory矢量计算/基础算术/BilinearInterpolation(ISASI).md
    types: {a2: [half]}
    unmodelled_on: [310p]
    unmodelled_calls: {a call in counter mode: registers.counter_mode}
    operands:
      dst: {access: write, block_stride: dstBlkStride}
      src: {access: read}
      srcOffset: {access: read, type: uint32_t, points_into: src}
      weights: {access: read}
      sharedTmpBuffer: {access: scratch, type: uint8_t}
    parameters:
      mask: {type: uint64_t, unit: lanes, range: [1, 128]}
      hRepeat: {type: uint8_t, range: [1, 255]}
      repeatMode: {type: bool}
      dstBlkStride: {type: uint16_t, unit: blocks}
      vROffset: {type: uint16_t, unit: elements, range: [128, 65534]}
      vRepeat: {type: uint8_t, range: [1, 255]}
    overloads:
      mask: [dst, src, srcOffset, weights, mask, hRepeat, repeatMode, dstBlkStride, vROffset, vRepeat, sharedTmpBuffer]
      bits: [dst, src, srcOffset, weights, maskWords, hRepeat, repeatMode, dstBlkStride, vROffset, vRepeat,
             sharedTmpBuffer]
    forms: {mask: {overload: mask, lanes: continuous}, bits: {overload: bits, lanes: bits}}
    derived:
      weight_count: hRepeat * vRepeat * (8 if repeatMode else 1)
      work_space: 256 * (hRepeat * vRepeat + weights.size // 16)
    rules: [interpolation-sizes, gather-offset, gather-outside, writes-overlap]
    notes:
      - The page calls src, srcOffset and weights src0, src0Offset and src1. With repeatMode each block has a weight,
        and otherwise each row.
      - It is the vendor's software. Each product and each sum is rounded, from the first row on, and then 0 is added.
      - The page asks for 32 bytes of work space for each element of both sources. The rule has what the code uses.
