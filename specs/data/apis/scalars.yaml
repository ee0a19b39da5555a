families:
  element:
    member_of: LocalTensor
    executor: program
    pipe: S
    slots: [T]
    types: {"910a, 310p, a2": [half, float, int16_t, int32_t, int8_t, uint8_t, uint16_t, uint32_t, int64_t, uint64_t],
            a2: [bfloat16_t]}
    parameters:
      index: {type: uint32_t, unit: elements}
    forms: {plain: {overload: plain}}
    rules: [memory-capacity, tensor-extent]
    out_of_reach: {takes more GM than a case may have: [T.size_of(index + 1) > case_gm_bytes]}

  scalar-function:
    executor: scalar
    pipe: S
    accuracy: exact
    targets: [310p, a2]
    parameters: {result: {type: name, default: ""}}
    forms: {plain: {overload: plain}}
    rules: [api-on-target]
  of-bits:
    family: scalar-function
    returns: int64_t
    parameters: {valueIn: {type: uint64_t}}
    overloads: {plain: [valueIn, result]}
  of-one-bit:
    family: of-bits
    parameters: {countValue: {type: int32_t, range: [0, 1], compile_time: true}}
    overloads: {plain: [valueIn, countValue, result]}
    rules: [field-range]
  software-cast:
    family: scalar-function
    facts: {built_in: true}
    targets: [a2]
    overloads: {plain: [valueIn, result]}
    notes: ["C++ also writes it Cast(value). It is the vendor's software, so no saturation flag governs it."]

  launch:
    executor: program
    overloads: {plain: []}
    forms: {plain: {overload: plain}}
    rules: [cores-overlap, cores-race]

apis:
  TensorTrait:
    member_of: TensorTrait
    executor: program
    summary: An element type whose tensors carry no ShapeInfo. No result changes.
    page: 辅助数据结构/TensorTrait/TensorTrait简介.md
    slots: [T]
    types:
      "910a, 310p, a2": [half, float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t]
      "310p, a2": [int4b_t]
      a2: [bfloat16_t]
    overloads: {type: []}
    forms: {type: {overload: type}}
    rules: [trait-mixed, trait-type, trait-api, trait-lists-differ]
  GetValue:
    family: element
    summary: Reads one element, on the scalar pipe.
    page: 数据结构/LocalTensor/GetValue.md
    operands: {src: {access: read, memory: [UB, GM]}}
    parameters: {result: {type: name}}
    overloads: {plain: [src, index, result]}
    rules: [uninitialised-scalar, scalar-read-unordered]
  SetValue:
    family: element
    summary: Writes one element, on the scalar pipe.
    page: 数据结构/LocalTensor/SetValue.md
    operands: {dst: {access: write, memory: [UB, GM]}}
    parameters: {value: {type: T}}
    overloads: {plain: [dst, index, value]}
    notes: [On a GlobalTensor it goes through the scalar cache. See DataCacheCleanAndInvalid.]
  GetSize:
    member_of: LocalTensor
    executor: program
    summary: A tensor's length in elements.
    page: 数据结构/GlobalTensor/GetSize.md
    slots: [T]
    operands: {src: {access: read, memory: [UB, GM]}}
    overloads: {plain: [src]}
    rules: [size-not-set]
  GetPhyAddr:
    member_of: LocalTensor
    facts: {gives_pointer: true}
    summary: A tensor's address in its memory. C++ can cast it to a pointer, whose accesses are GetValue and SetValue.
    page: 数据结构/LocalTensor/GetPhyAddr.md
    slots: [T]
    operands: {src: {access: read}}
    overloads: {plain: [src]}
  DumpTensor:
    facts: {holds_scalar_code: "true"}
    summary: Prints a tensor's first elements, after every pipe has finished.
    page: 调试接口/上板打印/DumpTensor.md
    targets: [310p, a2]
    slots: [T]
    operands: {src: {access: read, memory: [UB, L1, L0C, GM]}}
    parameters: {desc: {type: uint32_t}, dumpSize: {type: uint32_t, unit: elements}}
    overloads: {plain: [src, desc, dumpSize]}
    rules: [api-on-target, operand-position]
  GetBlockIdx:
    family: launch
    facts: {built_in: true}
    summary: This core's index.
    page: 工具接口/系统资源与变量/GetBlockIdx.md
  GetBlockNum:
    family: launch
    facts: {built_in: true}
    summary: The number of cores in the launch.
    page: 工具接口/系统资源与变量/GetBlockNum.md
  CountLeadingZero:
    family: of-bits
    aliases: [ScalarCountLeadingZero]
    in_cann_8: ScalarCountLeadingZero
    summary: How many zeros lie above the highest 1. Of 0 it is 64.
    page: 标量计算/CountLeadingZero.md
  CountBitsCntSameAsSignBit:
    family: of-bits
    summary: How many bits below the sign equal it, up to the first that differs. Of 0 and of -1 it is -1.
    page: 标量计算/CountBitsCntSameAsSignBit.md
    parameters: {valueIn: {type: int64_t}}
  GetBitCount:
    family: of-one-bit
    aliases: [ScalarGetCountOfValue]
    in_cann_8: ScalarGetCountOfValue
    summary: How many of the 64 bits equal countValue.
    page: 标量计算/GetBitCount.md
  GetSFFValue:
    family: of-one-bit
    aliases: [ScalarGetSFFValue]
    in_cann_8: ScalarGetSFFValue
    summary: The place of the lowest bit that equals countValue, or -1.
    page: 标量计算/GetSFFValue.md
  ScalarCast:
    family: scalar-function
    returns: T
    summary: Rounds one float, on the scalar pipe.
    page: 标量计算/Cast（float转half-int32_t）.md
    slots: [U, T]
    template: [U, T, roundMode]
    types:
      "310p, a2":
        - {types: float -> half, modes: [CAST_ODD]}
        - {types: float -> int32_t, modes: [CAST_ROUND, CAST_CEIL, CAST_FLOOR, CAST_RINT]}
    parameters:
      valueIn: {type: U}
      U: {type: typename, compile_time: true}
      T: {type: typename, compile_time: true}
      roundMode: {type: RoundMode, choices: [CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_ODD], compile_time: true}
    overloads: {plain: [valueIn, U, T, roundMode, result]}
    rules: [type-supported, scalar-cast-mode]
    notes:
      - C++ also writes it Cast<U, T, roundMode>(value).
      - No page says what the scalar unit makes of a NaN, or of a value that the type cannot hold. That is undefined.
  ToBfloat16:
    family: software-cast
    returns: bfloat16_t
    summary: Rounds one float to the nearest even bfloat16_t.
    page: 标量计算/Cast（float转bfloat16_t）.md
    parameters: {valueIn: {type: float}}
  ToFloat:
    family: software-cast
    returns: float
    summary: Widens one bfloat16_t.
    page: 标量计算/Cast（多类型转float）.md
    parameters: {valueIn: {type: bfloat16_t}}
  DataCachePreload:
    executor: program
    summary: Takes one line of GM into the scalar cache, where it may then go stale.
    page: 缓存控制/DataCachePreload.md
    targets: [310p, a2]
    operands: {src: {access: read, type: uint64_t, memory: [GM]}}
    parameters: {cacheOffset: {type: int64_t, unit: bytes}}
    overloads: {plain: [src, cacheOffset]}
    rules: [api-on-target, operand-position]
    notes: [A line outside the tensor's buffer is not followed.]
