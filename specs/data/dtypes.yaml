dtypes:
  half: {kind: float, bits: 16, precision: 11, numpy: float16, aliases: [float16, fp16, f16]}
  bfloat16_t: {kind: float, bits: 16, precision: 8, numpy: bfloat16, aliases: [bfloat16, bf16]}
  float: {kind: float, bits: 32, precision: 24, numpy: float32, aliases: [float32, fp32, f32]}
  double: {kind: float, bits: 64, precision: 53, numpy: float64, aliases: [float64, fp64, f64]}
  int4b_t: {kind: signed, bits: 4, numpy: int4, aliases: [int4, int4_t, i4, s4]}
  int8_t: {kind: signed, bits: 8, numpy: int8, aliases: [int8, i8, s8]}
  uint8_t: {kind: unsigned, bits: 8, numpy: uint8, aliases: [uint8, u8]}
  int16_t: {kind: signed, bits: 16, numpy: int16, aliases: [int16, i16, s16]}
  uint16_t: {kind: unsigned, bits: 16, numpy: uint16, aliases: [uint16, u16]}
  int32_t: {kind: signed, bits: 32, numpy: int32, aliases: [int32, i32, s32]}
  uint32_t: {kind: unsigned, bits: 32, numpy: uint32, aliases: [uint32, u32]}
  int64_t: {kind: signed, bits: 64, numpy: int64, aliases: [int64, i64, s64]}
  uint64_t: {kind: unsigned, bits: 64, numpy: uint64, aliases: [uint64, u64]}
