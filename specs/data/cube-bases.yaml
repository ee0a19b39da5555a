# The bases of the cube unit. As in bases.yaml, stored files refer to these names.
bases:
  fractal-layout:
    evidence: documented
    statement: The load places each element by the formulas of its page.
    source: 矩阵计算分形介绍/关键分形格式详解.md; the API's page
  window-layout:
    evidence: vendor-source
    statement: A 3Dv2 load unrolls and transposes as the vendor's reference script does.
    source: LoadData_3D.md; examples/.../load_data_l12l0/scripts/load3d.py
  integer-product:
    evidence: documented
    statement: An integer matrix product that cannot overflow is exact.
    source: Mmad计算/Mmad.md
  quantisation:
    evidence: vendor-source
    statement: >-
      Fixpipe multiplies by a scale of 19 bits, or by 0 under ReLU where the input is negative. For bytes it clamps
      to -256..255, rounds ties to even, adds the offset and saturates. The two casts round ties to even.
    source: 随路量化.md; 随路量化与随路ReLU场景组合.md; examples/.../fixpipe_l0c2gm/scripts
  either-zero:
    evidence: documented
    statement: >-
      No page gives the sign of a zero from Mmad, from ReLU or a scale on the way out, from a reduction of zeros, or
      from Floor, Ceil and Trunc on 310p. Both pass.
    source: Mmad计算/Mmad.md; 随路ReLU.md
  l0c-to-ub-source:
    evidence: vendor-source
    statement: On 910a a copy from L0C to UB acts as on 310p. The page lists it for 310p alone.
    source: impl/basic_api/dav_c100/kernel_operator_data_copy_impl.h
  tiled-sequence:
    evidence: vendor-source
    statement: Gemm and Conv2D are loads and Mmads over tiles of k, where an initial value of 1 accumulates.
    source: impl/basic_api/kernel_operator_gemm_base_impl.h; kernel_operator_conv2d_base_impl.h
  matmul-sequence:
    evidence: vendor-source
    statement: >-
      A Matmul is loads, Mmads over tiles of k that start from the bias, and a Fixpipe for each tile of the result.
    source: impl/adv_api/detail/matmul/scheduler; impl/adv_api/detail/matmul/stage

  cube-open:
    evidence: documented
    undefined: true
    statement: The call is allowed, but no page or source says what it puts here.
    source: the notes on the API's reference page
  cube-overflow:
    evidence: documented
    undefined: true
    statement: >-
      A sum may overflow on the way, or inf or NaN meets a conversion or a unit that may saturate. The step at which
      the unit saturates is not public.
    source: 附录/Mmad接口边界值汇总.md
  hf32-tie:
    evidence: documented
    undefined: true
    statement: An operand is a tie under NEAREST_ZERO, which one page rounds toward zero and another away from it.
    source: SetHF32TransMode.md; Matmul-Kernel侧接口/SetHF32.md
  sparse-index:
    evidence: documented
    undefined: true
    statement: A pair of sparse indices is not in the manual's table, or its second weight should be zero.
    source: 矩阵计算分形介绍/辅助矩阵分形格式详解.md

  cube-accumulator:
    evidence: assumed
    statement: >-
      A float Mmad adds its terms in any order and rounds in any direction, but keeps at least the precision of its
      result. So a sum in which no step can round is exact, and any other lies within d e / (1 - d e) times the sum
      of the magnitudes, where d is k + 1 and e is the result's epsilon.
    source: The order and the width are not public. The bound is that of Higham, section 3.1, for faithful rounding.
    alternatives:
      fused: from C in ascending k, rounding once for each product
      ascending: the same, but a product of floats is rounded before it is added
      fours: from C, rounding once for each 4 products
      sixteens: from C, rounding once for each 16 products
      c-last: ascending k from zero, with C added last
      half-sums: sums rounded to half
      short-operands: operands rounded to bfloat16
    moot: {910a: [ascending], 310p: [ascending]}
    narrower: [ascending, fused, fours, sixteens, c-last]
    probed_by: [Mmad]
  k-padding-ignored:
    evidence: assumed
    statement: An integer Mmad sums k terms, whatever fills the rest of its operands' last fractals.
    source: >-
      Mmad计算/Mmad.md says that the padding takes no part. github.com/tile-ai/tilelang-ascend/pull/1723 says that an
      int8 Mmad sums it.
    alternatives:
      summed: k is rounded up to whole fractals
    probed_by: [Mmad]
  bias-widening:
    evidence: assumed
    statement: A half bias widens exactly on its way to the bias table, and blockLen counts its bytes before that.
    source: The page gives the unit and not its side. The vendor's mmad sample sizes it by the source.
    alternatives:
      widened: blockLen counts the widened bytes
    probed_by: [DataCopyToTable]
  hf32-width:
    evidence: observed
    observed_on: [a2]
    statement: HF32 keeps 11 fraction bits.
    source: >-
      Through PyTorch, all 256 products from a 910B4 match operands rounded to 11 bits (github.com/fangfangssj/kda,
      hf32_mode_requires_fresh_process_numeric_fingerprint.md). The matmul golden of Huawei's msit_opcheck also
      clears 12 bits. The manual gives 10 bits, for the 950 only.
    alternatives:
      ten: 10 fraction bits
    refuted: [ten]
    probed_by: [SetHF32Mode]
  traversal-only:
    evidence: assumed
    statement: SetMMLayoutTransform changes the order of the work and no byte of the result.
    source: The page speaks of the direction of the computation alone.
    otherwise: the fractals of dst change places
    probed_by: [SetMMLayoutTransform]
  sparse-addressing:
    evidence: assumed
    statement: >-
      startIndex moves the indices with the weights, the hidden buffer mirrors the addresses of L0B, and a k that
      is no multiple of 64 pads fm to 32 and the weights to 32 rows.
    source: The pages show whole fractals from index 0 alone.
    alternatives:
      from-zero: the indices always start at 0
    otherwise: fm is padded to 64
    probed_by: [LoadDataWithSparse, MmadWithSparse]
  quant-float-steps:
    evidence: assumed
    targets: [310p, a2]
    statement: A scaled input is rounded to float, then so is its product, then the result; each time ties to even.
    source: The vendor's scripts compute in float. No page gives the intermediate type.
    alternatives:
      once: one rounding of the exact product
      truncated: the product is truncated to float
    probed_by: [Fixpipe, DataCopyEnhanced]
  quant-shift-floors:
    evidence: assumed
    targets: [310p, a2]
    statement: The shift of a quantisation word rounds down, and saturates to int16.
    source: The vendor's script for REQ8 does so, but it misreads the shift itself.
    alternatives:
      nearest: it rounds to nearest
      wraps: it keeps the low 16 bits
    probed_by: [Fixpipe, DataCopyEnhanced]
  older-quantisation:
    evidence: assumed
    targets: [910a, 310p]
    moot: {910a: [short-scale]}
    statement: >-
      From L0C to UB the steps are those of Fixpipe, with all 32 bits of the scale. ReLU comes after the scale and
      before the offset, and a result in half rounds ties to even and saturates.
    source: The page gives the fields of the word, and no rounding.
    alternatives:
      short-scale: the scale loses its low 13 bits
      away: ties away from zero
    otherwise: the offset is added before the clamp
    probed_by: [DataCopyEnhanced]
  older-output-layout:
    evidence: assumed
    targets: [910a, 310p]
    statement: >-
      BLOCK_MODE_VECTOR reads the first row of each fractal. sidStoreMode 0 writes each row of bytes to the low
      addresses of a block, 1 to the high ones, and 2 packs the rows. VDEQ has 16 scales for each burst.
    source: The page gives the units, and draws the rest in figures.
    alternatives:
      consecutive: consecutive rows are read
      swapped: the two halves are swapped
    moot: {910a: [swapped]}
    otherwise: mode 2 merges two fractals
    probed_by: [DataCopyEnhanced]
  window-steps:
    evidence: assumed
    targets: [910a, 310p]
    statement: >-
      In 3Dv1, repeatMode 0 goes through the filter's columns, rows and then C1, and mode 1 moves on by 16 windows.
    source: The page says this in words and figures, with no formula.
    alternatives:
      rows-first: 3Dv1 goes through the filter's rows first
    probed_by: [LoadData]
  window-repeats:
    evidence: assumed
    targets: [310p, a2]
    statement: In 3Dv2, repeats join into one matrix, and fewer channels than C0 lie packed.
    source: The page says this in words and figures, with no formula.
    otherwise: each repeat is a matrix of its own
    probed_by: [SetLoadDataRepeat, LoadData]
  boundary-wraps:
    evidence: assumed
    statement: Past the boundary a 3D load reads at its address less the boundary.
    source: The page says only that reading restarts at the beginning of L1.
    otherwise: each row restarts at 0
    probed_by: [SetLoadDataBoundary]
  unzip-format:
    evidence: assumed
    statement: 310p reads the vendor encoder's mode A, with 4 engines, chunks of 64 bytes and entries of 8 bytes.
    source: The encoder is public, but no decoder or test vector is. The 310p source reads such entries.
    otherwise: the encoder's mode B
    probed_by: [LoadDataUnzip]
  image-steps:
    evidence: assumed
    statement: >-
      An image is cropped, swapped, converted and then padded, with rows end to end. Four pixels share their chroma,
      a mirror repeats the edge, and a half result is computed in float and rounded once.
    source: The vendor's software version for the 950, in impl/basic_api/dav_3510/kernel_operator_mm_impl.h.
    alternatives:
      skips-edge: a mirror skips the edge
      half-steps: each step rounds to half
    otherwise: chroma is interpolated
    probed_by: [LoadImageToLocal]
  image-colour:
    evidence: assumed
    statement: >-
      Colour conversion subtracts cscBiasIn from YUV, or adds cscBiasOut to the result for RGB. It shifts right by
      8, rounding down, and clamps to a byte.
    source: The formula of the AscendCL manual. The Ascend C page swaps the two biases, and gives no rounding.
    alternatives:
      swapped: the biases are swapped
      nearest: it rounds to nearest
      wraps: it wraps
    probed_by: [LoadImageToLocal]
