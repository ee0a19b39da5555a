# The activations that work element by element.
families:
  gelu:
    family: function
    accuracy: library-sequence
    header: activation/gelu
    parameters:
      highPrecision: {type: bool, default: false, compile_time: true}
      highPerformance: {type: bool, default: false, compile_time: true}
    operands: {src: {access: read, shape: count}}
    overloads:
      own-space: [dst, src, sharedTmpBuffer, count, highPrecision, highPerformance]
      framework-space: [dst, src, count, highPrecision, highPerformance]
    facts: {counted_by: ""}
    derived: {live_nodes: "3", least_space: "768", most_space: "max(12 * prod(srcShape), 768)"}
    host:
      sizes: void GetGeluMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& most_space, uint32_t& least_space)
      most: uint32_t GetGeluMaxTmpSize(const ge::Shape& srcShape, uint32_t typeSize) -> most_space
      least: uint32_t GetGeluMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize) -> least_space
      factors: ""
    notes:
      - With highPrecision, half is worked out in float. With highPerformance, the 9-bit Reciprocal stands for Div.
      - It may work in place.

  swish:
    family: by-element
    accuracy: library-sequence
    operands: {src: {access: read, shape: count}}
    forms: {count: {overload: count}}
    tmp_factors: {half: 0, float: 0}
    facts: {works_in_place: false}
    exempt_from: {tmp-minimum: []}
    host:
      sizes: void Get{}TmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& most_space, uint32_t& least_space)
      factors: ""

  gated:
    family: two-sources
    accuracy: library-sequence

apis:
  Sigmoid:
    family: function
    accuracy: library-sequence
    summary: dst = 1 / (1 + exp(-src)), with each step in the type of src
    page: ../高阶API/激活函数/Sigmoid接口/Sigmoid.md
    header: activation/sigmoid
    tmp_factors: {half: 1, float: 1}
    host: {factors: ""}
    rules: [in-place-undocumented]
  Gelu:
    family: gelu
    summary: dst = src * sigmoid(1.5958 * (src + 0.044715 * src^3)), which is the tanh form of GELU
    page: ../高阶API/激活函数/Gelu接口/Gelu.md
  FasterGelu:
    family: gelu
    summary: dst = src * sigmoid(1.702 * src)
    page: ../高阶API/激活函数/Gelu接口/FasterGelu.md
  FasterGeluV2:
    family: gelu
    summary: dst = src * (0.5 + sign(src) * (0.5 - 0.1444 * (min(|0.7071 * src|, 1.769) - 1.769)^2))
    page: ../高阶API/激活函数/Gelu接口/FasterGeluV2.md
    notes: ["In half without highPrecision, 0 gives NaN: the 1e-12 that keeps the sign from 0 / 0 is itself 0."]
  Silu:
    family: swish
    summary: dst = src / (1 + exp(-src)), with each step in the type of src
    page: ../高阶API/激活函数/Silu接口/Silu.md
    header: activation/silu
    overloads: {count: [dst, src, count, isReuseSource]}
  Swish:
    family: swish
    summary: dst = src / (1 + exp(-scalarValue * src)), with each step in the type of src
    page: ../高阶API/激活函数/Swish接口/Swish.md
    header: activation/swish
    parameters: {scalarValue: {type: T}}
    overloads: {count: [dst, src, count, scalarValue, isReuseSource]}
  GeGLU:
    family: gated
    summary: dst = src0 * Gelu(src1), worked out in float
    page: ../高阶API/激活函数/GeGLU接口/GeGLU.md
    header: activation/geglu
    tmp_factors: {half: 4, float: 0}
  SwiGLU:
    family: gated
    summary: dst = src0 * src1 / (1 + exp(-scalarValue * src1)), worked out in float
    page: ../高阶API/激活函数/SwiGLU接口/SwiGLU.md
    header: activation/swiglu
    tmp_factors: {half: 6, float: 0}
    parameters: {scalarValue: {type: float}}
    overloads:
      own-space: [dst, src0, src1, scalarValue, sharedTmpBuffer, count, isReuseSource]
      framework-space: [dst, src0, src1, scalarValue, count, isReuseSource]
    host:
      sizes: void GetSwiGLUMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& most_space, uint32_t& least_space, bool isReuseSource)
  ReGlu:
    family: gated
    summary: dst = src0 * max(src1, 0), worked out in float
    page: ../高阶API/激活函数/ReGlu接口/ReGlu.md
    header: activation/reglu
    types: {a2: [half, bfloat16_t, float]}
    tmp_factors: {half: 6, bfloat16_t: 6, float: 1}
    facts: {counted_by: ""}
    derived: {most_space: "256 if typeSize == 4 else live_nodes * max(prod(srcShape) * typeSize, 256)"}
    host: {factors: ""}
