families:
  reduction:
    family: masked
    accuracy: exact
    types: {910a: [half], "310p, a2": [half, float]}
    parameters:
      mask: {type: int32_t, unit: lanes, range: [0, 2147483647]}
      srcRepStride: {type: int32_t, unit: blocks, range: [0, 65535]}
    forms: {mask: {overload: mask, lanes: continuous}, bits: {overload: bits, lanes: bits}}
    rules: [mask-nonzero]

  by-group:
    family: reduction
    operands:
      dst: {access: write, own_alignment: 1}
      src: {access: read, block_stride: srcBlkStride, repeat_stride: srcRepStride}
    parameters:
      repeatTime: {type: int32_t, unit: repeats, range: [0, 255]}
      dstRepStride: {type: int32_t, unit: results of a repeat, range: [0, 65535]}
      srcBlkStride: {type: int32_t, unit: blocks, range: [0, 65535]}
    overloads:
      mask: [dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, isSetMask]
      bits: [dst, src, maskWords, repeatTime, dstRepStride, srcBlkStride, srcRepStride, isSetMask]
    forms:
      counter: {overload: mask, lanes: count, register: true, counter: true, targets: [310p, a2]}
    facts: {order: ORDER_ONLY_VALUE}
    derived:
      group_lanes: T.elements_in(256)
      result_bytes: >-
        T.size_of(1) if reduceType == "SUM" or order == "ORDER_ONLY_VALUE"
        else 4 if order == "ORDER_ONLY_INDEX" else T.size_of(2)
      result_boundary: min(result_bytes * T.elements_in(256) // group_lanes, 32)
    rules: [result-alignment, result-stride]

  repeat-extreme:
    family: by-group
    page: &repeat Memory矢量计算/归约计算/ReduceRepeat.md
    parameters:
      order:
        type: ReduceOrder
        choices: [ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX]
        default: ORDER_VALUE_INDEX
    overloads:
      mask: [dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, order, isSetMask]
      bits: [dst, src, maskWords, repeatTime, dstRepStride, srcBlkStride, srcRepStride, order, isSetMask]
    rules: [reduce-order]
    notes: ["The index is an unsigned integer of the type's width, or of 32 bits alone. The first extreme wins."]

  # The old names take repeatTime before the mask.
  by-block:
    family: by-group
    page: &block Memory矢量计算/归约计算/ReduceDataBlock.md
    derived: &blocks {group_lanes: T.elements_in(32)}
    overloads:
      mask: [dst, src, repeatTime, mask, dstRepStride, srcBlkStride, srcRepStride, isSetMask]
      bits: [dst, src, repeatTime, maskWords, dstRepStride, srcBlkStride, srcRepStride, isSetMask]

  renamed-reduction:
    family: by-group
    slots: [U, T]
    template: [reduceType, T, U, isSetMask]
    operands:
      src: &typed-src {access: read, type: U, block_stride: srcBlkStride, repeat_stride: srcRepStride}
    parameters:
      reduceType: &reduceType {type: ReduceType, choices: [SUM, MAX, MIN], compile_time: true}
    overloads:
      mask: [dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, reduceType, isSetMask]
      bits: [dst, src, maskWords, repeatTime, dstRepStride, srcBlkStride, srcRepStride, reduceType, isSetMask]

  to-one:
    family: reduction
    operands:
      dst: {access: write, own_alignment: 1}
      src: {access: read, repeat_stride: srcRepStride}
      sharedTmpBuffer: {access: scratch}
    parameters:
      count: {type: int32_t, unit: elements, range: [0, 2147483647]}
      repeatTime: {type: int32_t, unit: repeats, range: [0, 2147483647]}
    forms: {count: {overload: count, lanes: count}}
    facts: {count: 0, repeatTime: 0, srcRepStride: 8, calIndex: false, accumulates_on: ""}
    derived:
      result_boundary: T.size_of(1 + calIndex)
      one_by_one: bool(count) and target.name == accumulates_on
      # A repeat leaves a sum, or an extreme and its index. The tail of a count, then the two results, reuse the space.
      width: T.elements_in(256)
      repeats: repeatTime or (count // width if count > width else min(count, 1))
      first_round: T.size_of(2 if repeats == 1 < count / width else repeats * (1 if reduceType == "SUM" else 2))
      has_rounds: reduceType == "SUM" or calIndex
      most_repeats: width ** 2 // (4 if calIndex else 1)
      # calIndex keeps each later round, from a new block.
      second: ceil_div(2 * repeats, width) * (calIndex and repeats > 1)
      third: ceil_div(2 * second, width) * (second > 1)
      fourth: ceil_div(2 * third, width) * (third > 1)
      to_second: round_up(first_round, 32) + T.size_of(2 * second) if second else first_round
      to_third: round_up(to_second, 32) + T.size_of(2 * third) if third else to_second
      work_space: 0 if one_by_one else round_up(to_third, 32) + T.size_of(2 * fourth) if fourth else to_third
    rules: [result-alignment, reduce-space, reduce-rounds]

  extreme-of-all:
    family: to-one
    parameters:
      calIndex: {type: bool, default: false}
    overloads:
      count: [dst, src, sharedTmpBuffer, count, calIndex]
      mask: [dst, src, sharedTmpBuffer, mask, repeatTime, srcRepStride, calIndex]
      bits: [dst, src, sharedTmpBuffer, maskWords, repeatTime, srcRepStride, calIndex]
    effects:
      - {within: repeat, counter_mode: unsupported, ends_with: [V_V, V_MTE3]}
      - {mask: unknown, counter_mode: unsupported, ends_with: [V_V, V_MTE3]}
    notes:
      - With calIndex, dst[1] is the element's index in src, as an unsigned integer of the type's width. One repeat is
        then a single vector step, which sets no flag and leaves sharedTmpBuffer alone.
      - The other paths of the source wait for the result on the scalar pipe. The page does not promise it, so the
        model asks for V_S before scalar code reads dst.

apis:
  WholeReduceSum:
    family: by-group
    exempt_from: {result-alignment: []}
    facts: &sum {reduceType: SUM}
    summary: The sum of each repeat.
    page: *repeat
  WholeReduceMax:
    family: repeat-extreme
    facts: &max {reduceType: MAX}
    summary: The largest element of each repeat and its lane.
  WholeReduceMin:
    family: repeat-extreme
    facts: &min {reduceType: MIN}
    summary: The smallest element of each repeat and its lane.
  BlockReduceSum: {family: by-block, facts: *sum, summary: The sum of each block.}
  BlockReduceMax: {family: by-block, facts: *max, summary: The largest element of each block.}
  BlockReduceMin: {family: by-block, facts: *min, summary: The smallest element of each block.}
  PairReduceSum:
    family: by-block
    summary: The sum of each two neighbours.
    page: &pair Memory矢量计算/归约计算/ReducePairElem.md
    facts: *sum
    derived: &pairs {group_lanes: "2"}
  ReduceRepeat:
    family: repeat-extreme
    summary: The new name of WholeReduceSum, WholeReduceMax and WholeReduceMin.
    after_cann_8: [{}]
    slots: [U, T]
    template: [reduceType, T, U, isSetMask]
    operands: {src: *typed-src}
    parameters: {reduceType: *reduceType}
    overloads:
      mask: [dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, order, reduceType, isSetMask]
      bits: [dst, src, maskWords, repeatTime, dstRepStride, srcBlkStride, srcRepStride, order, reduceType, isSetMask]
  ReduceDataBlock:
    family: renamed-reduction
    summary: The new name of BlockReduceSum, BlockReduceMax and BlockReduceMin.
    after_cann_8: [{}]
    page: *block
    derived: *blocks
  ReducePairElem:
    family: renamed-reduction
    summary: The new name of PairReduceSum.
    after_cann_8: [{}]
    page: *pair
    derived: *pairs
    rules: [pair-sums-only]
  ReduceSum:
    family: to-one
    exempt_from: {result-alignment: []}
    facts: {reduceType: SUM, accumulates_on: a2}
    out_of_reach:
      "where half saturates, nothing is claimed of a sum that meets it":
        ["target.saturates_half and T.bits == 16 and recipe in ('lone-inf', 'lone-minus-inf')"]
    summary: dst[0] = the sum of all enabled elements
    page: Memory矢量计算/归约计算/ReduceSum.md
    parameters: {isSetMask: {type: bool, default: true, compile_time: true, ignored_on: [910a, 310p]}}
    effects:
      - {overloads: [count], targets: [a2], mask: full, counter_mode: ended, ends_with: [V_S]}
      - {within: repeat, counter_mode: unsupported, ends_with: [V_S]}
      - {mask: unknown, counter_mode: unsupported, ends_with: [V_S]}
    overloads:
      count: [dst, src, sharedTmpBuffer, count, isSetMask]
      mask: [dst, src, sharedTmpBuffer, mask, repeatTime, srcRepStride]
      bits: [dst, src, sharedTmpBuffer, maskWords, repeatTime, srcRepStride]
    notes:
      - On a2 the count form leaves sharedTmpBuffer alone, and GetReduceRepeatSumSpr gives its result again.
      - With a mask and more repeats than a repeat has lanes, the last step is a vector one, and no flag follows it.
  ReduceMax:
    family: extreme-of-all
    facts: {<<: *max, picks_among_all_lanes: true, finds_index: true}
    summary: dst[0] = the largest enabled element
    page: Memory矢量计算/归约计算/ReduceMax.md
  ReduceMin:
    family: extreme-of-all
    facts: {<<: *min, picks_among_all_lanes: true, finds_index: true}
    summary: dst[0] = the smallest enabled element
    page: Memory矢量计算/归约计算/ReduceMin.md
  GetReduceRepeatSumSpr:
    aliases: [GetAccVal]
    returns: T
    summary: The result of the last ReduceSum of a count.
    in_cann_8: GetAccVal
    page: Memory矢量计算/归约计算/寄存器辅助接口/GetReduceRepeatSumSpr(ISASI).md
    slots: [T]
    types: {a2: [half, float]}
    parameters: {T: {type: typename, compile_time: true}}
    overloads: {plain: [T]}
    rules: [api-on-target, type-supported]
  GetReduceRepeatMaxMinSpr:
    executor: scalar
    pipe: S
    accuracy: exact
    aliases: [GetReduceMaxMinCount]
    in_cann_8: GetReduceMaxMinCount
    summary: The extreme of all repeats of the last reduction of whole repeats, and its index. Python returns the pair.
    page: Memory矢量计算/归约计算/寄存器辅助接口/GetReduceRepeatMaxMinSpr(ISASI).md
    slots: [T]
    types: {a2: [half, float]}
    unmodelled_on: [310p]
    parameters:
      T: {type: typename, compile_time: true}
      maxMinValue: {type: T&, default: 0}
      maxMinIndex: {type: T&, default: 0}
      result: {type: name, default: ""}
    overloads: {plain: [maxMinValue, maxMinIndex, T, result]}
    forms: {plain: {overload: plain}}
    facts: {finds_index: true}
    rules: [api-on-target, type-supported, extreme-held]
    notes: ["The bits of the index are an unsigned integer. After ReduceMax or ReduceMin it is undefined."]
