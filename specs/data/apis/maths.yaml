# The library's mathematical functions. Asin, Acos, Sin, Cos, Floor, Ceil, Trunc and Log are in high_level.yaml.
families:
  maths-function:
    family: function
    accuracy: library-sequence
    rules: [in-place-undocumented]

  gamma:
    family: maths-function
    facts: {may_reuse_source: true, counted_by: ""}
    effects: [{mask: full, counter_mode: ended, spoils: [comparison]}]
    notes: ["With isReuseSource a float source is overwritten, and one repeat less of space is enough."]

  clamp:
    family: by-element
    accuracy: library-sequence
    header: math/clamp
    operands: {src: {access: read, shape: count}}
    parameters: {scalarValue: {type: T}}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, scalarValue, count, isReuseSource]
      framework-space: [dst, src, scalarValue, count, isReuseSource]
    forms: &spaces {own-space: {overload: own-space}, framework-space: {overload: framework-space}}
    derived: {live_nodes: "1", least_space: 256 // typeSize, most_space: "max(prod(srcShape), least_space)"}
    host:
      sizes: void GetClampMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
      factors: void GetClampTmpBufferFactorSize(uint32_t typeSize, uint32_t& live_nodes, uint32_t& extra_space)
    rules: [in-place-undocumented]

apis:
  Acosh:
    family: maths-function
    summary: dst = arcosh(src)
    page: ../高阶API/数学计算/Acosh接口/Acosh.md
    header: math/acosh
    facts: {takes_positive: true}
    tmp_factors: {half: 2, float: 1}
    derived: {most_space: "max(live_nodes * prod(srcShape), 256) * typeSize"}
  Asinh:
    family: maths-function
    summary: dst = arsinh(src)
    page: ../高阶API/数学计算/Asinh接口/Asinh.md
    header: math/asinh
    tmp_factors: {half: 3, float: 3}
  Atan:
    family: maths-function
    summary: dst = arctan(src)
    page: ../高阶API/数学计算/Atan接口/Atan.md
    header: math/atan
    tmp_factors: {half: 12, float: 5}
    notes: ["The source is first cut to ±10000, so the result stays 1e-4 short of ±pi/2."]
  Atanh:
    family: maths-function
    summary: dst = artanh(src)
    page: ../高阶API/数学计算/Atanh接口/Atanh.md
    header: math/atanh
    facts: {within_one: true}
    tmp_factors: {half: 4, float: 1}
  Cosh:
    family: maths-function
    summary: dst = cosh(src)
    page: ../高阶API/数学计算/Cosh接口/Cosh.md
    header: math/cosh
    tmp_factors: {half: 6, float: 2}
    notes: ["In float, 0.25 is divided by exp(src) / 2, which is subnormal or 0 below about -86.6."]
  Sinh:
    family: maths-function
    summary: dst = sinh(src)
    page: ../高阶API/数学计算/Sinh接口/Sinh.md
    header: math/sinh
    tmp_factors: {half: 4, float: 1}
  Tanh:
    family: maths-function
    summary: dst = tanh(src)
    page: ../高阶API/数学计算/Tanh接口/Tanh.md
    header: math/tanh
    tmp_factors: {half: 4, float: 1}
  Tan:
    family: maths-function
    summary: dst = tan(src)
    page: ../高阶API/数学计算/Tan接口/Tan.md
    header: math/tan
    tmp_factors: {half: 10, float: 4}
  Erf:
    family: maths-function
    summary: dst = erf(src)
    page: ../高阶API/数学计算/Erf接口/Erf.md
    header: math/erf
    tmp_factors: {half: 8, float: 3}
  Erfc:
    family: maths-function
    summary: dst = 1 - erf(src)
    page: ../高阶API/数学计算/Erfc接口/Erfc.md
    header: math/erfc
    tmp_factors: {half: 16, float: 7}
  ExpBySeries:
    family: maths-function
    summary: dst = exp(floor(src)) times a Taylor series of the rest. With level 0 it is the basic Exp.
    page: ../高阶API/数学计算/Exp接口/Exp-81.md
    header: math/exp
    tmp_factors: {half: 8, float: 3}
    written_as: Exp
    executor: library
    parameters: {taylorExpandLevel: {type: uint8_t, compile_time: true}}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, count, taylorExpandLevel, isReuseSource]
      framework-space: [dst, src, count, taylorExpandLevel, isReuseSource]
    facts: {may_reuse_source: true, counted_by: ""}
    derived:
      floats: 3 - reuses_source if typeSize == 4 else 4
      least_space: floats * 256
      most_space: floats * max(prod(srcShape) * 4, 256)
    host:
      sizes: bool GetExpMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space) -> True
    notes: ["With a level above 0, an infinite source gives NaN."]
  Log2:
    family: maths-function
    summary: dst = log2(src)
    page: ../高阶API/数学计算/Log接口/Log-79.md
    header: math/log
    tmp_factors: {half: 2, float: 0}
    facts: {takes_positive: true}
    derived: {least_space: live_nodes * 128, most_space: "live_nodes and max(prod(srcShape) * 4, 256)"}
  Log10:
    family: by-element
    summary: dst = log10(src), with both steps in the type of src
    page: ../高阶API/数学计算/Log接口/Log-79.md
    header: math/log
    tmp_factors: {half: 0, float: 0}
    accuracy: library-sequence
    operands: {src: {access: read, shape: count}}
    overloads: {count: [dst, src, count, isReuseSource]}
    forms: {count: {overload: count}}
    facts: {counted_by: src, takes_positive: true}
    rules: [in-place-undocumented]
    exempt_from: {tmp-minimum: []}
  Lgamma:
    family: gamma
    summary: dst = ln |gamma(src)|
    page: ../高阶API/数学计算/Lgamma接口/Lgamma.md
    header: math/lgamma
    tmp_factors: {half: 13, float: 8}
    derived:
      repeats: live_nodes - reuses_source if typeSize == 4 else 2 * live_nodes
      least_space: repeats * 256
      most_space: repeats * max(prod(srcShape) * typeSize, 256)
    size_notes: {"The vendor's factor for half counts floats, so it is half of what the kernel takes.": typeSize == 2}
    notes: ["In float the vendor's formula for 3 < |src| < 5.8 errs in the fifth digit."]
  Digamma:
    family: gamma
    summary: dst = the derivative of ln gamma, at src
    page: ../高阶API/数学计算/Digamma接口/Digamma.md
    header: math/digamma
    tmp_factors: {half: 16, float: 7}
    operands:
      dst: {access: write, shape: "round_up(count, 8)"}
      src: {access: read, shape: "round_up(count, 8)", lost_if: reuses_source}
    derived: {works_in_place: typeSize == 2}
    notes: ["The source rounds count up to a multiple of 8, so it may write up to 7 more elements."]
  Frac:
    family: maths-function
    summary: dst = src - trunc(src)
    page: ../高阶API/数学计算/Frac接口/Frac.md
    header: math/frac
    tmp_factors: {half: 4, float: 0}
    derived: {works_in_place: typeSize == 2}
  Round:
    family: function
    summary: dst = src, rounded to the nearest whole number, and a tie to the even one. It may work in place.
    page: ../高阶API/数学计算/Round接口/Round.md
    header: math/round
    tmp_factors: {half: 1, float: 0}
    accuracy: library-sequence
    facts: {counted_by: ""}
    host:
      sizes: void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
      factors: void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& platform, uint32_t typeSize, uint32_t& live_nodes, uint32_t& extra_space)
  Sign:
    family: maths-function
    summary: dst = -1, 0 or 1, by the sign of src. NaN gives 0.
    page: ../高阶API/数学计算/Sign接口/Sign.md
    header: math/sign
    tmp_factors: {half: 3, float: 3}
    facts: {works_in_place: false}
    effects: [{mask: full, counter_mode: ended, spoils: [comparison]}]
  ClampMax: {family: clamp, summary: "dst = min(src, scalarValue)", page: ../高阶API/数学计算/Clamp接口/ClampMax.md}
  ClampMin: {family: clamp, summary: "dst = max(src, scalarValue)", page: ../高阶API/数学计算/Clamp接口/ClampMin.md}
  Fmod:
    family: two-sources
    summary: dst = src0 - trunc(src0 / src1) * src1
    page: ../高阶API/数学计算/Fmod接口/Fmod.md
    header: math/fmod
    tmp_factors: {half: 8, float: 1}
    accuracy: library-sequence
    notes: ["Div may be 2 ulp off, so where the quotient is near a whole number the result may be off by src1."]
  Xor:
    family: two-sources
    summary: dst = src0 ^ src1
    page: ../高阶API/数学计算/Xor接口/Xor-82.md
    header: math/xor
    accuracy: library-sequence
    types: {a2: [int16_t, uint16_t]}
    derived: {live_nodes: "1", works_in_place: "False"}
  Power:
    family: two-sources
    summary: dst = src0 to the power src1. Either may be a scalar.
    page: ../高阶API/数学计算/Power接口/Power.md
    header: math/power
    accuracy: library-sequence
    types: {a2: [half, float, int32_t]}
    parameters: {src0Scalar: {type: T}, src1Scalar: {type: T}}
    overloads:
      exponent-own-space: [dst, src0, src1Scalar, sharedTmpBuffer, count, isReuseSource]
      exponent-framework-space: [dst, src0, src1Scalar, count, isReuseSource]
      base-own-space: [dst, src0Scalar, src1, sharedTmpBuffer, count, isReuseSource]
      base-framework-space: [dst, src0Scalar, src1, count, isReuseSource]
    forms:
      exponent-own-space: {overload: exponent-own-space}
      exponent-framework-space: {overload: exponent-framework-space}
      base-own-space: {overload: base-own-space}
      base-framework-space: {overload: base-framework-space}
    effects: [{mask: full, counter_mode: ended, spoils: [comparison, last_sum]}]
    out_of_reach:
      no source describes the result: ["src0Scalar == 'NaN'", "src1Scalar in ('NaN', 'least')"]
    derived:
      srcShape: (max(count, 2),)  # to the host, the shape (1,) is a scalar
      srcShape2: srcShape if "src0" in args and "src1" in args else (1,)
      typeIsInt: not T.is_float
      baseIsTensor: rank(srcShape) > 1 or srcShape[0] > 1
      expIsTensor: rank(srcShape2) > 1 or srcShape2[0] > 1
      live_nodes: (7 if typeIsInt else 5) - (baseIsTensor and expIsTensor) if typeIsInt or typeSize == 4 else 14
      extra_space: 0 if typeIsInt else 256
      least_space: live_nodes * 64 * typeSize + extra_space
      most_space: live_nodes * max(prod(srcShape) if baseIsTensor else prod(srcShape2), 64) * typeSize + extra_space
    host:
      sizes: void GetPowerMaxMinTmpSize(const ge::Shape& srcShape, const ge::Shape& srcShape2, bool typeIsInt, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
      factors: void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize, uint32_t& live_nodes, uint32_t& extra_space)
    notes:
      - A float result is exp(src1 * ln |src0|), so it is not exact even for small whole numbers.
      - Nothing is claimed for a NaN operand, or for the int32_t exponent -2^31, on which the vendor's loop does not end.
  AxpyInFloat:
    family: by-element
    summary: dst = src * scalarValue + dst, worked out in float
    page: ../高阶API/数学计算/Axpy接口/Axpy-80.md
    header: math/axpy
    tmp_factors: {half: 4, float: 1}
    written_as: Axpy
    executor: library
    accuracy: library-sequence
    slots: [U, T]
    types: {a2: [half, float, half -> float]}
    operands: {dst: {access: update, shape: count}, src: {access: read, type: U, shape: count}}
    parameters: {scalarValue: {type: U}}
    overloads: {own-space: [dst, src, scalarValue, sharedTmpBuffer, count, isReuseSource]}
    forms: {own-space: {overload: own-space}}
    facts: {works_in_place: false}
    derived:
      typeSize: U.size_of(1)
      least_space: live_nodes * 256 * (typeSize == 2)
      most_space: live_nodes * max(prod(srcShape) * typeSize, 256) * (typeSize == 2)
  CumSum:
    family: library
    summary: dst = the running sums of src, along each row or down each column
    page: ../高阶API/数学计算/CumSum接口/CumSum.md
    header: math/cumsum
    executor: cumulative-sum
    accuracy: library-sequence
    types: {a2: [half, float]}
    operands:
      dst: {access: write, shape: "outter, inner"}
      lastRow: {access: write, shape: inner * outputLastRow, may_be: "[src]"}
      src: {access: read, shape: "outter, inner"}
    parameters:
      outter: {type: uint32_t, unit: rows, default: 0}
      inner: {type: uint32_t, unit: elements, default: 0}
      isLastAxis: {type: bool, default: true, compile_time: true}
      isReuseSource: {type: bool, default: false, compile_time: true}
      outputLastRow: {type: bool, default: false, compile_time: true}
      algorithm:
        type: CumSumAlgorithm
        choices: [CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY]
        default: CUMSUM_ALGORITHM_LINEBYLINE
        compile_time: true
    structs:
      CumSumInfo: [outter, inner]
      CumSumConfig: [isLastAxis, isReuseSource, outputLastRow, algorithm]
    axes: {rows: [outter], columns: [inner]}
    configs: {CumSumConfig: {name: defaultCumSumConfig, values: {outputLastRow: true}}}
    overloads:
      own-space: [dst, lastRow, src, sharedTmpBuffer, CumSumInfo, CumSumConfig]
      framework-space: [dst, lastRow, src, CumSumInfo, CumSumConfig]
    forms: *spaces
    effects: [{mask: last-step}]
    facts: {works_in_place: true}
    derived:
      srcShape: (outter, inner)
      leaves_counter_mode: typeSize == 2 and not isLastAxis and not outputLastRow
      row_bytes: srcShape[1] * (6 if typeSize == 2 else 8)
      least_space: 16 * row_bytes if isLastAxis else prod(srcShape) * 4 * (typeSize == 2)
      most_space: round_up(srcShape[0], 16) * row_bytes if isLastAxis else least_space
    host:
      sizes: void GetCumSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isLastAxis, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
    unmodelled_calls:
      a CumSum along rows of more than 255 blocks, where the vendor's repeat count wraps,: isLastAxis and inner * typeSize > 255 * 32
    after_cann_8: [{args: {algorithm: CUMSUM_ALGORITHM_SKLANSKY}}]
    rules: [cumulative-sum-shape]
    notes:
      - The sums are kept in float, and each term is added in turn. On a2 the algorithm has no effect.
      - The source copies the last row out of dst at the end. So lastRow may start where src does, or be that very row.
      - Down the columns of half, with no last row, the source leaves counter mode on. Call SetMaskNorm after it.
