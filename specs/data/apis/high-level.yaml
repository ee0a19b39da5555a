# Without sharedTmpBuffer, the framework lends all of UB above what the TPipe has given out.
families:
  with-temporary:
    pipe: V
    traits: neither
    operands:
      dst: {access: write}
      src: {access: read}
      sharedTmpBuffer: {access: scratch, type: uint8_t}
    forms: {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    rules: [api-on-target, type-supported, operand-position, operand-alignment, memory-capacity, tensor-extent,
            tmp-minimum, disjoint-operands]
  arc:
    family: with-temporary
    executor: arc
    accuracy: arc-series
    slots: [T]
    types: {"310p, a2": [half, float]}
    tmp_factors: {half: 6, float: 2}
    parameters:
      count: {type: uint32_t, unit: elements}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, count]
      framework-space: [dst, src, count]
    rules: [count-range]
    notes: ["In float the series is up to 5.6e-5 from the true value, near |x| = 0.7071."]

apis:
  Asin:
    family: arc
    summary: dst = arcsin(src)
    page: ../高阶API/数学计算/Asin接口/Asin.md
  Acos:
    family: arc
    summary: dst = arccos(src)
    page: ../高阶API/数学计算/Acos接口/Acos.md
  Mean:
    family: with-temporary
    executor: mean
    accuracy: pairwise-sum
    summary: dst[row] = the mean of the first n of the row's `inner` elements
    page: ../高阶API/归约操作/Mean接口/Mean.md
    slots: [T, accType]
    types: {"310p, a2": [half, half -> float, float]}
    tmp_factors: {half: 1, float: 1}
    parameters:
      accType: {type: typename, default: "", compile_time: true}
      outter: {type: uint32_t, unit: rows, default: 1}
      inner: {type: uint32_t, unit: elements}
      n: {type: uint32_t, unit: elements}
    structs:
      MeanParams: [outter, inner, n]
    overloads:
      own-space: [dst, src, sharedTmpBuffer, MeanParams, accType]
      framework-space: [dst, src, MeanParams, accType]
    rules: [mean-shape, mean-tmp-overrun]
    notes: ["In the types, half -> float is half with a float accumulator; the result is half."]
