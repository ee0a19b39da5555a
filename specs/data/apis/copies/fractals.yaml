families:
  fractal-copy:
    executor: irregular
    written_as: DataCopy
    accuracy: bit-copy
    traits: both
    slots: [T]
    unmodelled_on: [310p]
    rules: [api-on-target, type-supported, operand-alignment, memory-capacity, tensor-extent, field-range, empty-call,
            writes-overlap, uninitialised-to-gm]

apis:
  DataCopyNd2NzToUb:
    family: fractal-copy
    summary: Copies a row-major matrix from GM into UB as Nz.
    page: Memory矢量计算/数据搬运/GM与UB数据搬运/GMToUB随路转换ND2NZ搬运(DataCopy).md
    types: {a2: [half, bfloat16_t, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, float]}
    operands:
      dst: {access: write}
      src: {access: read, memory: [GM]}
    parameters:
      ndNum: {type: uint16_t, default: 0, range: [0, 4095]}
      nValue: {type: uint16_t, unit: rows, default: 0, range: [0, 16384]}
      dValue: {type: uint16_t, unit: elements, default: 0}
      srcNdMatrixStride: {type: uint16_t, unit: elements, default: 0}
      srcDValue: {type: uint16_t, unit: elements, default: 0, range: [1, 65535]}
      dstNzC0Stride: {type: uint16_t, unit: blocks, default: 0, range: [1, 16384]}
      dstNzNStride: {type: uint16_t, unit: blocks, default: 0, range: [1, 16384]}
      dstNzMatrixStride: {type: uint16_t, unit: elements, default: 0}
    structs:
      Nd2NzParams: [ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride]
    overloads: {plain: [dst, src, Nd2NzParams]}
    forms:
      plain:
        overload: plain
        route: {src: GM, dst: UB, pipe: MTE2}
        types: [half, bfloat16_t, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t]
    unmodelled_calls:
      a copy of floats to UB as Nz: T.name == "float"
      a copy to UB as Nz with several matrices or a stride between them:
        ndNum > 1 or srcNdMatrixStride or dstNzMatrixStride
      a copy to UB as Nz with gaps between the rows: dstNzNStride > 1 or (nValue > 255 and srcDValue != dValue)
      a copy to UB as Nz whose rows are not whole blocks: T.size_of(dValue) % 32
    out_of_reach:
      counts only with several matrices or with gaps between the rows, which are not modelled:
        [srcNdMatrixStride == 0, dstNzMatrixStride == 0, dstNzNStride == 1]
    notes: [This is the vendor's software. It is modelled where that agrees with the page.]
  DataCopyNz2Nd:
    family: fractal-copy
    summary: Copies Nz matrices from UB to GM as rows. A strip has 16 elements, whatever their type.
    page: Memory矢量计算/数据搬运/GM与UB数据搬运/UBToGM随路转换NZ2ND搬运(DataCopy).md
    types: {a2: [half, bfloat16_t, int16_t, uint16_t, int32_t, uint32_t, float]}
    operands:
      dst: {access: write, memory: [GM]}
      src: {access: read}
    parameters:
      ndNum: {type: uint16_t, default: 1, range: [0, 4095]}
      nValue: {type: uint16_t, unit: rows, default: 0, range: [1, 8192]}
      dValue: {type: uint16_t, unit: elements, default: 0, range: [1, 8192]}
      srcNdMatrixStride: {type: uint16_t, unit: 256 elements, default: 1, range: [0, 512]}
      srcNStride: {type: uint16_t, unit: 16 elements, default: 0, range: [0, 4096]}
      dstDStride: {type: uint16_t, unit: elements, default: 0, range: [1, 65535]}
      dstNdMatrixStride: {type: uint16_t, unit: elements, default: 1}
    structs:
      Nz2NdParamsFull: [ndNum, nValue, dValue, srcNdMatrixStride, srcNStride, dstDStride, dstNdMatrixStride]
    overloads: {rows: [dst, src, Nz2NdParamsFull]}
    forms: {plain: {overload: rows, route: {src: UB, dst: GM, pipe: MTE3}}}
    cpu_checks:
      - {parameters: ["256 * srcNdMatrixStride % widest.size_of(nValue)"], max: 0, when: ndNum > 1,
         source: DataCopyUB2GMNZ2NDImpl in dav_c220/kernel_operator_data_copy_impl.h}
    rules: [operand-position, nz2nd-whole-strips]
    out_of_reach:
      is less than a row, so it writes the same bytes twice: [dstDStride < 16, dstNdMatrixStride < 16]
    notes: [The page asks for strides of at least 1 between matrices. The source takes 0.]
