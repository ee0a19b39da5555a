families:
  unary-float:
    family: unary
    types: {"910a, 310p, a2": [half, float]}

apis:
  Exp:
    family: unary-float
    summary: dst = e ^ src
    page: Memory矢量计算/基础算术/Exp.md
    accuracy: two-ulp
  Ln:
    family: unary-float
    summary: dst = ln(src)
    page: Memory矢量计算/基础算术/Ln.md
    accuracy: two-ulp
  Abs:
    family: unary-float
    summary: dst = abs(src)
    page: Memory矢量计算/基础算术/Abs.md
  Reciprocal:
    family: unary-float
    summary: dst = 1 / src, to 9 significant bits
    page: Memory矢量计算/基础算术/Reciprocal.md
    accuracy: estimate-table
    notes: [The page calls a zero operand unpredictable. The boundary tables give ±inf and are followed.]
  Sqrt:
    family: unary-float
    summary: dst = sqrt(src)
    page: Memory矢量计算/基础算术/Sqrt.md
    accuracy: two-ulp
    notes: &roots [The page calls operands of 0 or less unpredictable. The boundary tables list them and are followed.]
  Rsqrt:
    family: unary-float
    summary: dst = 1 / sqrt(src), to 9 significant bits
    page: Memory矢量计算/基础算术/Rsqrt.md
    accuracy: estimate-table
    notes: *roots
  Not:
    family: unary
    summary: dst = ~src
    page: Memory矢量计算/逻辑计算/Not.md
    traits: older
    types: {"910a, 310p, a2": [int16_t, uint16_t]}
  Relu:
    family: unary
    summary: dst = max(src, 0)
    page: Memory矢量计算/基础算术/Relu.md
    types: {910a: [half], "310p, a2": [half, float, int32_t]}
