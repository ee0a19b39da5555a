apis:
  CreateVecIndex:
    family: masked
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
    out_of_reach:
      &abnormal nothing is claimed of numbers that are not normal: ["firstValue in ('subnormal', 'inf', '-inf', 'NaN')"]
      the source goes wrong for it, and nothing is claimed: [mask < T.elements_in(32), mask > T.elements_in(256)]
      float does not hold it, and nothing is claimed: [T.name == 'int32_t' and firstValue == 'greatest']
      the source takes it as 1: [repeatTime == 0]
      &rounds half does not hold so many whole numbers in a row: &long [T.name == 'half' and count > 4096]
    notes:
      - Scalar code stores the first block, or with a mask of bits the first repeat. An S_V flag follows, and vector
        steps add the rest. No barrier follows the partial last repeat of a count.
      - CANN 8.1 fills a whole block for a smaller count, and 9.1 does not. The rest of that block is undefined.
  ArithProgression:
    family: vector-unit
    aliases: [Arange]
    summary: dst[i] = firstValue + i * diffValue
    page: ../高阶API/索引计算/Arange-94.md
    cpu_checks:
      - {parameters: [dst.size], min: "round_up(widest.size_of(count), 32)", when: count > widest.elements_in(32),
         hint: its last Adds takes whole blocks, source: arithprogression_common_impl.h in impl/adv_api}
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
    derived: {least_space: "0", most_space: "0"}
    host:
      sizes: void GetArangeMaxMinTmpSize(uint32_t& most_space, uint32_t& least_space)
      old-sizes: void Get{}MaxMinTmpSize(uint32_t& most_space, uint32_t& least_space)
    rules: [index-sequence]
    out_of_reach:
      *abnormal : ["firstValue in ('subnormal', 'inf', '-inf', 'NaN')", "diffValue in ('subnormal', 'inf', '-inf', 'NaN')"]
      *rounds : *long
    notes:
      - Scalar code stores the first block. An S_V flag follows, and vector steps add the rest. For one block CANN 8.1
        sets no flag at all; the model follows 9.1, and the cases suit both.
      - Past one block the source writes whole blocks, though the page asks only for count elements.
