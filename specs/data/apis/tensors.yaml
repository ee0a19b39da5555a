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
  ShapeInfo:
    member_of: ShapeInfo
    executor: shape
    summary: A tensor's shape. The slice form of DataCopy takes it where shapeValue is 0.
    page: 辅助数据结构/ShapeInfo.md
    targets: [310p, a2]
    overloads: {type: []}
    forms: {in-slice: {overload: type}, out-slice: {overload: type}}
    governs: [DataCopy]
    notes: [Tensors on 910a carry a ShapeInfo too, but no modelled call reads it there.]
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
