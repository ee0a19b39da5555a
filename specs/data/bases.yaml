# What a golden element can rest on. Stored files refer to these names, so never reuse one for
# another meaning. Page names are those of the asc-devkit manual (docs/zh/api).
bases:
  # Known rules
  page-formula:
    evidence: documented
    statement: The result is the formula on the API's page.
    source: the API's page
  bit-copy:
    evidence: documented
    statement: A move or a fill changes no bit, NaN payloads included.
    source: the DataCopy, Copy and Duplicate pages
  special-values:
    evidence: documented
    statement: >-
      Infinities, NaN and signed zeros follow IEEE 754, except that Relu gives +0 for -0, LeakyRelu
      multiplies -0, a float-to-float Cast gives +0 for -0, and a Cast to an integer gives 0 for NaN.
    source: 附录/Memory矢量计算接口边界值汇总.md; 附录/Mmad接口边界值汇总.md
  float-saturation:
    evidence: documented
    statement: When saturating, a half or bfloat16 result of ±inf becomes ±MAX and NaN becomes +0.
    source: SetSaturationFlag(ISASI).md; 附录/Memory矢量计算接口边界值汇总.md
  two-roundings:
    evidence: documented
    statement: Multiply-add rounds and saturates the product to the destination type before it adds.
    source: 复合计算/概述.md; 附录/Memory矢量计算接口边界值汇总.md
  integer-wrap:
    evidence: documented
    statement: Integer arithmetic wraps by default on a2.
    source: 附录/Memory矢量计算接口边界值汇总.md
  cast-rounding:
    evidence: documented
    statement: Cast rounds by its mode, and CAST_NONE acts as CAST_RINT.
    source: 数据结构/precision_conversion.md
  cast-overflow:
    evidence: documented
    statement: A Cast to an integer clamps. With CAST saturation off it keeps the low bits.
    source: 数据结构/precision_conversion.md; SetSaturationFlag(ISASI).md
  sign-keeping-shift:
    evidence: documented
    statement: A signed left shift keeps the sign bit and drops the bits below it.
    source: 逻辑计算/ShiftLeft.md
  deq-relu-sequence:
    evidence: vendor-source
    statement: >-
      On a2 AddDeqRelu is a sequence: an int32 add, a conversion to float, three float multiplies, a
      conversion to half and a maximum with 0. It leaves the floats in src0 and the halves in src1.
    source: impl/basic_api/dav_c220/kernel_operator_vec_binary_impl.h; the same in CANN 8.1.RC1
  atomic-any-order:
    evidence: documented
    statement: >-
      Atomic updates land in any order. Up to 5 are bounded by trying every order; for k more, the error
      is at most k u / (1 - k u) times the sum of the magnitudes, where u is the unit roundoff.
    source: 原子操作/关键特性说明.md; Higham, Accuracy and Stability of Numerical Algorithms, section 4.2
  pairwise-sum:
    evidence: documented
    statement: >-
      A sum is a tree of pairs within each repeat, then over the repeats' sums. At depth d its error is at
      most d u / (1 - d u) times the sum of the magnitudes, whichever elements are paired.
    source: 归约操作/Mean接口/Mean.md; Higham, Accuracy and Stability of Numerical Algorithms, section 4.2
  mean-by-reciprocal:
    evidence: vendor-source
    statement: Mean and ReduceMean multiply the sum by 1/n rounded to the accumulator's type. The pages speak of division.
    source: impl/adv_api/detail/reduce/mean/mean_common_impl.h
  arc-series:
    evidence: vendor-source
    statement: >-
      Asin and Acos follow the vendor's sequence of vector calls, a series up to x^15. The bounds of its
      Sqrt and Div are carried through each later step.
    source: impl/adv_api/detail/math/asin/asin_common_impl.h; acos/acos_common_impl.h
  tree-sum:
    evidence: documented
    statement: Within a block or a repeat, neighbours are added, then neighbouring sums. Each sum rounds and saturates.
    source: 归约计算/ReduceDataBlock.md; 附录/Memory矢量计算接口边界值汇总.md
  comparison:
    evidence: documented
    statement: A comparison follows IEEE 754, except that NE is false when an operand is NaN.
    source: >-
      附录/Memory矢量计算接口边界值汇总.md. A 910B4 agrees on 81 pairs of special values, in 6 modes, for half and float
      (github.com/fangfangssj/kda, ordered_compare_alone_cannot_propagate_nan_prefix_state.md).
  stepwise-progression:
    evidence: vendor-source
    statement: Scalar code writes the first block. Each later block, and then each repeat, adds a step to the one before.
    source: impl/basic_api/dav_c220/kernel_operator_vec_createvecindex_impl.h; impl/adv_api/detail/index
  sine-series:
    evidence: vendor-source
    statement: Sin and Cos follow the vendor's sequence in float, which takes off multiples of pi and ends in x^9.
    source: impl/adv_api/detail/math/sin/sin_common_impl.h; cos/cos_common_impl.h
  library-sequence:
    evidence: vendor-source
    statement: >-
      The function follows the vendor's sequence of basic calls, and not the true value of its formula. The bounds of
      Exp, Ln, Sqrt and Div are carried through each later step.
    source: the function's folder in impl/adv_api/detail

  # Results that the vendor leaves open
  not-described:
    evidence: documented
    undefined: true
    statement: No page or source fixes this element, or they disagree on it.
    source: the notes on the API's reference page, and docs/numerics.md
  outside-domain:
    evidence: documented
    undefined: true
    statement: >-
      Asin and Acos are invalid outside [-1, 1], Acosh outside [1, 65504], Atanh unless 0.001 < |x| < 0.99, Sin, Cos, Tan
      and Asinh past ±65504, and on 310p Floor, Ceil and Trunc past ±2^31.
    source: 数学计算/Asin接口/Asin.md, and the pages of the others
  sum-overflow:
    evidence: documented
    undefined: true
    statement: A sum meets inf or NaN, or may overflow on the way, so its result depends on the order.
    source: 原子操作/关键特性说明.md; 归约操作/Mean接口/Mean.md
  uninitialised:
    evidence: documented
    undefined: true
    statement: The element comes from memory that nothing had written, from temporary space, or from a fractal's padding.
    source: TQue/AllocTensor.md
  follows-inexact:
    evidence: documented
    undefined: true
    statement: An operand was itself bounded, undefined, or a NaN read as another type.
    source: follows from the operand's own basis
  relu-sum-overflow:
    evidence: documented
    undefined: true
    statement: No page says whether an int16 AddRelu or SubRelu that overflows wraps or clamps.
    source: 复合计算/AddRelu.md
  unsaturated-cast:
    evidence: documented
    undefined: true
    statement: >-
      With CAST saturation off, no page gives the integer for inf or NaN, or says whether the switch
      reaches AddReluCast and SubReluCast.
    source: SetSaturationFlag(ISASI).md
  relu-cast-nan:
    evidence: documented
    undefined: true
    statement: >-
      For NaN in float-to-half AddReluCast and SubReluCast the vendor's table gives 0, while its
      general rule keeps NaN.
    source: 附录/Memory矢量计算接口边界值汇总.md
  illegal-under-profile:
    evidence: documented
    undefined: true
    statement: Under a reading in the chip's profile the case breaks a rule, as when that reading reaches past a tensor.
    source: follows from the rule, and from the profile

  # Assumptions
  nearest-even:
    evidence: assumed
    statement: Float addition, subtraction and multiplication round to nearest, ties to even.
    source: No page names the mode. The manual claims IEEE 754 results, and its multiply-add examples fit.
    alternatives:
      away: ties away from zero
      toward-zero: toward zero
    probed_by: [Add, Mul]
  two-ulp:
    evidence: observed
    observed_on: [a2]
    ulps: 2
    statement: >-
      Exp, Ln, Sqrt and Div lie within 2 ulp of the correctly rounded result and have its sign.
      A true result of 0, inf or NaN is exact, as are a plain overflow and the tabulated Exp(0) and Exp(-MAX).
    source: >-
      No bound is documented. On a 910B4, float Div(1, Sqrt(x)) errs by at most 5.96e-8 on 251 inputs, where correct
      rounding of both gives 1.19e-7 (github.com/fangfangssj/kda, rsqrt_fast_approximation_use_sqrt_reciprocal.md).
      On a 910B3, float Div is off by 1 ulp (github.com/hicann/pypto-gym, rfc/0008-a2-family.md). No run covers Ln, or half.
    alternatives:
      correct: correctly rounded
      one-ulp: within 1 ulp
      loose: within 16 ulp
    narrower: [correct, one-ulp]
    refuted: [correct]
    otherwise: more than 16 ulp
    probed_by: [Exp, Ln, Sqrt, Div]
  estimate-table:
    evidence: observed
    observed_on: [a2]
    statement: Reciprocal and Rsqrt give 9 significant bits, from the tables of Arm's FRECPE and FRSQRTE.
    source: >-
      The tables reproduce all 20 values printed in the vendor's manuals and three published from A2
      and A3 devices. They also give every digit of a 910B4's worst errors on 251 floats
      (github.com/fangfangssj/kda, rsqrt_fast_approximation_use_sqrt_reciprocal.md). Most of the 512 entries have
      never been seen.
    alternatives:
      cut: the same cells with their values rounded down
      refined: an estimate refined to 2 ulp
    refuted: [cut, refined]
    otherwise: another table
    probed_by: [Reciprocal, Rsqrt]
  subnormals-kept:
    evidence: observed
    observed_on: [a2]
    statement: Subnormal operands and results are kept.
    source: >-
      The boundary tables print subnormal results, and the 2201-to-3510 migration guide lists their
      loss as new. A 910B4 keeps the smallest and the largest subnormal as operands of Sqrt and Rsqrt
      (github.com/fangfangssj/kda, rsqrt_fast_approximation_use_sqrt_reciprocal.md). No run shows a subnormal
      result, and nothing covers 910a or 310p.
    alternatives:
      operands: operands flushed to zero
      results: results flushed to zero
      both: both flushed
    refuted: [operands, both]
    probed_by: [Mul, Add]
  default-inf-nan:
    evidence: assumed
    targets: [a2]
    statement: On a2 a kernel starts with half and bfloat16 saturation off.
    source: >-
      The boundary tables say so, but SetCtrlSpr(ISASI).md gives saturation as the default. The
      runtime can set either mode.
    alternatives:
      saturating: saturation is on at launch
    probed_by: [Add, Mul]
  integer-saturation-switch:
    evidence: assumed
    targets: [a2]
    statement: Integer arithmetic clamps under SaturationMode::INT, and under no other switch.
    source: The tables show clamping but name no switch. The a2 source has INT, which the page omits.
    alternatives:
      float-too: FLOAT also clamps integers
      no-effect: INT has no effect
    probed_by: [Add, Mul]
  older-special-values:
    evidence: assumed
    targets: [910a, 310p]
    statement: On 910a and 310p, inf, NaN, signed zeros and Cast overflow act as on a2 when saturating.
    source: The tables cover A2 and A3 only. The older chips are documented only to saturate.
    alternatives:
      clamped-first: inf and NaN operands are saturated first
      nan-is-max: NaN gives MAX
    probed_by: [Add, Mul]
  older-float-unsaturated:
    evidence: assumed
    targets: [910a, 310p]
    statement: On 910a and 310p a float result may be inf or NaN; only half saturates.
    source: Documented for a2 alone.
    alternatives:
      saturates: float saturates too
    probed_by: [Add, Mul]
  older-integer-wrap:
    evidence: observed
    observed_on: [310p]
    targets: [910a, 310p]
    statement: On 910a and 310p integer arithmetic wraps.
    source: >-
      Documented for a2 alone. On a 310P3, an int16 Add of -32768 and -1 turns positive
      (github.com/Atlas-Ascend-Fork/cannbot-knowledge, int16_rne_chain_underflow_false_carry.md).
    alternatives:
      clamps: it clamps
    refuted: [clamps]
    probed_by: [Add, Mul]
  zero-order:
    evidence: assumed
    statement: Max and Min take -0 as less than +0, whichever operand holds it.
    source: The tables give (+0, -0) but not (-0, +0).
    alternatives:
      first: of -0 and +0 the first operand wins
      second: the second wins
    probed_by: [Max, Min]
  ieee-zero-sign:
    evidence: assumed
    statement: >-
      A Cast to float keeps -0 from half and bfloat16, and a saturating multiply-add gives +0 for the
      sum of +0 and -0.
    source: The tables print the other sign in these places, against their own rule.
    alternatives:
      printed: the printed signs are real
    probed_by: [Cast, MulAddDst]
  integral-zero-sign:
    evidence: assumed
    targets: [a2]
    statement: A float-to-float Cast gives +0 for a negative number that rounds to zero.
    source: The tables give +0 for -0 and show no other case.
    alternatives:
      negative: it gives -0
    probed_by: [Cast]
  directed-overflow:
    evidence: assumed
    targets: [a2]
    statement: A Cast to a float type that overflows while rounding toward zero, or to odd, gives ±MAX.
    source: IEEE 754. The tables name no rounding mode.
    alternatives:
      infinite: it gives ±inf
    probed_by: [Cast]
  relu-cast-sum-rounded:
    evidence: assumed
    statement: AddReluCast and SubReluCast round the sum to the source type before they convert it.
    source: The pages give the formula and no intermediate type.
    alternatives:
      exact: the exact sum is converted
    probed_by: [AddReluCast, SubReluCast]
  deq-float-steps:
    evidence: assumed
    targets: [310p, a2]
    statement: >-
      Cast from int32 to half, and AddDeqRelu on 310p, scale in float and then round to half, as the
      a2 sequence for AddDeqRelu does.
    source: The pages give x / 2^17 * scale * 2^17 and no intermediate type.
    alternatives:
      once: one rounding of the exact product
      half-first: x / 2^17 is rounded to half first
    probed_by: [Cast]
  shift-by-width:
    evidence: assumed
    statement: A shift by the type's whole width moves every bit out; a signed value keeps its sign.
    source: The pages allow that count and show no result.
    alternatives:
      modulo: the count is taken modulo the width
    probed_by: [ShiftLeft, ShiftRight]
  repeats-in-order:
    evidence: assumed
    statement: Where several repeats write one element, the last repeat wins.
    source: SIMD计算说明/高维切分.md allows such strides and does not say what remains.
    alternatives:
      first: the first repeat wins
    otherwise: any of the repeats may win
    probed_by: [Adds, Abs]
  counter-ignores-repeats:
    evidence: assumed
    targets: [310p, a2]
    statement: In counter mode a call does its whole count even when repeatTime is 0.
    source: 掩码/接口内设置Mask.md says that repeatTime is ignored there, and Add.md that 0 makes a call do nothing.
    alternatives:
      nothing: the call does nothing
    probed_by: [Adds]
  scalar-code-monotone:
    evidence: assumed
    of_kernels: true
    statement: >-
      A scalar that a kernel's own C++ works out from bounded values lies between its results for the ends of those
      values, and the kernel makes the same calls for every value between those ends.
    source: The model cannot see C++ arithmetic, so it runs the kernel again with the ends. The host rounds as IEEE 754 says.
    otherwise: the C++ has a peak, a pole or a branch between the ends, or the device's scalar unit rounds otherwise
  narrowing-in-place:
    evidence: assumed
    statement: A narrowing call may write over its source when both start together with block stride 1.
    source: The general rule forbids partial overlap, but Cast.md warns of widening alone.
    otherwise: the result is corrupted
    probed_by: [Cast, AddReluCast]
  atomic-arithmetic:
    evidence: assumed
    statement: An atomic add rounds to nearest, ties to even, and wraps integers, as vector Add does.
    source: The atomic tables cover special values of half alone.
    alternatives:
      away: ties away from zero
      toward-zero: toward zero
      clamps: integers clamp
    moot: {910a: [clamps]}
    probed_by: [SetAtomicAdd]
  disabled-lanes-add-zero:
    evidence: assumed
    statement: In the tree of a sum, a disabled lane keeps its place and adds nothing.
    source: The page draws the tree for a full mask only.
    alternatives:
      packed: the enabled lanes close up first
    probed_by: [WholeReduceSum]
  sum-across-repeats:
    evidence: assumed
    statement: >-
      ReduceSum adds the repeats' sums with at least the type's precision: one by one in the count form on a2, and
      else as a tree. Whatever the pairing, the error is within the bound for that depth.
    source: 归约计算/ReduceSum.md gives the shape, but not the accumulator's type or the place of a tail.
    otherwise: the accumulator truncates, or is narrower
    probed_by: [ReduceSum]
  dequant-as-fixpipe:
    evidence: assumed
    targets: [310p, a2]
    statement: CastDequant rounds the product to even and clamps it to 9 bits before it adds the offset, as Fixpipe does.
    source: The two share the layout of their word. The page gives only cast(src * scale + offset).
    alternatives:
      offset-first: the offset is added before any rounding or clamping
    probed_by: [CastDequant]
  mul-cast-product-rounded:
    evidence: assumed
    targets: [310p, a2]
    statement: MulCast rounds the product to half before it rounds it to an integer.
    source: The page gives only cast(src0 * src1).
    alternatives:
      once: the exact product is rounded once
    probed_by: [MulCast]
