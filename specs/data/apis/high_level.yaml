families:
  also-on-310p:
    family: function
    types: {"310p, a2": [half, float]}

  arc:
    family: also-on-310p
    accuracy: arc-series
    facts: {works_in_place: false}
    tmp_factors: {half: 6, float: 2}
    notes: ["In float the series is up to 5.6e-5 from the true value, near |x| = 0.7071."]
    size_notes: {"The kernel divides float space by 4, not by the factor 2, so max takes two passes.": typeSize == 4}

  sine:
    family: also-on-310p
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
    header: math/asin
  Acos:
    family: arc
    summary: dst = arccos(src)
    page: ../高阶API/数学计算/Acos接口/Acos.md
    header: math/acos
  Sin: {family: sine, summary: dst = sin(src), page: ../高阶API/数学计算/Sin接口/Sin.md, header: math/sin}
  Cos: {family: sine, summary: dst = cos(src), page: ../高阶API/数学计算/Cos接口/Cos.md, header: math/cos}
  Floor:
    family: also-on-310p
    summary: dst = src, rounded down to a whole number
    page: ../高阶API/数学计算/Floor接口/Floor.md
    header: math/floor
    facts: {counted_by: ""}
    accuracy: exact
    tmp_factors: {half: 2, float: 0}
    rules: [in-place-undocumented]
  Ceil:
    family: also-on-310p
    summary: dst = src, rounded up to a whole number
    page: ../高阶API/数学计算/Ceil接口/Ceil.md
    header: math/ceil
    facts: {counted_by: ""}
    accuracy: exact
    tmp_factors: {half: 2, float: 1}
    rules: [in-place-undocumented]
  Trunc:
    family: also-on-310p
    summary: dst = src, rounded toward zero to a whole number. It may work in place.
    page: ../高阶API/数学计算/Trunc接口/Trunc.md
    header: math/trunc
    accuracy: exact
    tmp_factors: {half: 2, float: 1}
  Log:
    executor: vector
    pipe: V
    accuracy: two-ulp
    traits: neither
    summary: dst = ln(src)
    page: ../高阶API/数学计算/Log接口/Log-79.md
    header: math/log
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
    effects: [{mask: full, counter_mode: ended}]
    facts: {counted_by: src}
    derived: {least_space: "0", most_space: "0", live_nodes: "0", extra_space: "0"}
    host:
      sizes: void GetLogMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
      factors: void GetLogTmpBufferFactorSize(uint32_t typeSize, uint32_t& live_nodes, uint32_t& extra_space)
    cpu_checks:
      - {parameters: [src.address], min: dst.address + dst.size, hint: src may not overlap dst,
         when: src.memory == dst.memory and src.address + src.size > dst.address, source: log_check_common.h in impl/adv_api}
    notes: ["The page forbids all overlap. The source is one call of Ln, whose rules are followed."]
  Mean:
    family: library
    executor: mean
    accuracy: pairwise-sum
    summary: dst[row] = the mean of the first n of the row's `inner` elements
    page: ../高阶API/归约操作/Mean接口/Mean.md
    header: reduce/mean
    operands: {dst: {access: write}, src: {access: read}}
    forms: {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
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
    axes: {rows: [outter], columns: [n, inner]}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, MeanParams, accType]
      framework-space: [dst, src, MeanParams, accType]
    effects: [{mask: last-step, counter_mode: ended}]
    derived:
      srcShape: (outter, n)
      srcTypeSize: typeSize
      accTypeSize: accType.size_of(1)
      n: srcShape[-1]
      inner: round_up(n, 32 // srcTypeSize)
      partial_sums: ceil_div(accTypeSize * n, 256)
      widened_row: accTypeSize * inner * (accTypeSize != srcTypeSize)
      least_space: widened_row + round_up(partial_sums, 32)  # the vendor's formula, which counts sums as bytes
      most_space: least_space
      written_space: widened_row + accTypeSize * partial_sums * bool(widened_row or partial_sums > 1)
      live_nodes: "1"
    host:
      sizes: void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
      factors: void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& live_nodes, uint32_t& extra_space)
    size_notes:
      "The vendor's factor of 1 is too small: a float accumulator takes over twice the input.": accTypeSize != srcTypeSize
    rules: [mean-shape, mean-tmp-overrun]
    cpu_checks: [{parameters: [dst.size], multiple: 32, source: mean_check_common.h in impl/adv_api}]
    notes: ["In the types, half -> float is half with a float accumulator; the result is half."]
