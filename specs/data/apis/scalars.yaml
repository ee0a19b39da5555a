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
