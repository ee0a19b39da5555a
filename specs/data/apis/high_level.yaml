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
  function:
    family: with-temporary
    executor: function
    slots: [T]
    types: {"310p, a2": [half, float]}
    parameters:
      count: {type: uint32_t, unit: elements}
      isReuseSource: {type: bool, default: false, compile_time: true}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, count, isReuseSource]
      framework-space: [dst, src, count, isReuseSource]
    effects: &resets [{mask: full, counter_mode: ended}]
    facts: {works_in_place: true, may_reuse_source: false}
    derived:
      reuses_source: may_reuse_source and T.name == "float" and bool(isReuseSource)
      least_space: (api.tmp_factors[T.name] - reuses_source) * 256
    rules: [count-range]

  arc:
    family: function
    accuracy: arc-series
    facts: {works_in_place: false}
    tmp_factors: {half: 6, float: 2}
    notes: ["In float the series is up to 5.6e-5 from the true value, near |x| = 0.7071."]

  sine:
    family: function
    accuracy: sine-series
    facts: {may_reuse_source: true}
    tmp_factors: {half: 8, float: 3}
    rules: [in-place-undocumented]
    notes: ["With isReuseSource a float source is overwritten, and two repeats of space are enough."]

apis:
  Asin:
    family: arc
    summary: dst = arcsin(src)
    page: ../高阶API/数学计算/Asin接口/Asin.md
  Acos:
    family: arc
    summary: dst = arccos(src)
    page: ../高阶API/数学计算/Acos接口/Acos.md
  Sin: {family: sine, summary: dst = sin(src), page: ../高阶API/数学计算/Sin接口/Sin.md}
  Cos: {family: sine, summary: dst = cos(src), page: ../高阶API/数学计算/Cos接口/Cos.md}
  Floor:
    family: function
    summary: dst = src, rounded down to a whole number
    page: ../高阶API/数学计算/Floor接口/Floor.md
    accuracy: exact
    tmp_factors: {half: 2, float: 0}
    rules: [in-place-undocumented]
  Ceil:
    family: function
    summary: dst = src, rounded up to a whole number
    page: ../高阶API/数学计算/Ceil接口/Ceil.md
    accuracy: exact
    tmp_factors: {half: 2, float: 1}
    rules: [in-place-undocumented]
  Trunc:
    family: function
    summary: dst = src, rounded toward zero to a whole number. It may work in place.
    page: ../高阶API/数学计算/Trunc接口/Trunc.md
    accuracy: exact
    tmp_factors: {half: 2, float: 1}
  Log:
    executor: vector
    pipe: V
    accuracy: two-ulp
    traits: neither
    summary: dst = ln(src)
    page: ../高阶API/数学计算/Log接口/Log-79.md
    slots: [T]
    types: {"310p, a2": [half, float]}
    operands: {dst: {access: write}, src: {access: read}}
    parameters:
      count: {type: uint32_t, unit: elements}
      isReuseSource: {type: bool, default: false, compile_time: true}
    overloads: {count: [dst, src, count, isReuseSource]}
    forms: {count: {overload: count, lanes: count}}
    rules: [api-on-target, type-supported, operand-position, operand-alignment, memory-capacity, tensor-extent,
            count-range, overlap-in-repeat, overlap-across-repeats, empty-call]
    effects: *resets
    cpu_checks:
      - {parameters: [src.address], min: dst.address + dst.size, hint: src may not overlap dst,
         when: src.memory == dst.memory and src.address + src.size > dst.address, source: log_check_common.h in impl/adv_api}
    notes: ["The page forbids all overlap. The source is one call of Ln, whose rules are followed."]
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
    effects: [{mask: last-step, counter_mode: ended}]
    derived:
      partial_sums: ceil_div(accType.size_of(n), 256)
      widened_row: accType.size_of(inner) * (accType != T)
      least_space: widened_row + round_up(partial_sums, 32)  # the vendor's formula, which counts sums as bytes
      written_space: widened_row + accType.size_of(partial_sums) * bool(widened_row or partial_sums > 1)
    rules: [mean-shape, mean-tmp-overrun]
    cpu_checks: [{parameters: [dst.size], multiple: 32, source: mean_check_common.h in impl/adv_api}]
    notes: ["In the types, half -> float is half with a float accumulator; the result is half."]
