families:
  cube:
    executor: cube
    rules: [api-on-target, core-kind, field-range]
  cube-data:
    family: cube
    accuracy: bit-copy
    traits: both
    slots: [T]
    rules: [type-supported, operand-position, operand-alignment, memory-capacity, tensor-extent, pipe-race,
            result-open]
  cube-copy:
    family: cube-data
    written_as: DataCopy
    parameters:
      count: {type: uint32_t, unit: elements}
      blockCount: {type: uint16_t, unit: bursts, default: 1, range: [0, 4095]}
      blockLen: {type: uint16_t, default: 0}
      srcStride: {type: uint16_t, default: 0}
      dstStride: {type: uint16_t, default: 0}

apis:
  DataCopyL1:
    family: cube-copy
    summary: Copies whole 32-byte blocks between GM and L1.
    page: 矩阵数据搬入至L1-Buffer/GMToL1高维切分数据搬运（DataCopy）.md
    types:
      "910a, 310p, a2": [half, float, double, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t]
      a2: [bfloat16_t]
    operands:
      dst: {access: write, memory: [L1, GM]}
      src: {access: read, memory: [L1, GM]}
    structs: &bursts
      DataCopyParams: [blockCount, blockLen, srcStride, dstStride]
    overloads: &counted
      count: [dst, src, count]
      params: [dst, src, DataCopyParams]
    forms:
      in-count: {overload: count, route: &in {src: GM, dst: L1, pipe: MTE2}}
      in-params: {overload: params, route: *in}
      out-count: {overload: count, route: &out {src: L1, dst: GM, pipe: MTE3}, targets: [a2]}
      out-params: {overload: params, route: *out, targets: [a2]}
    rules: [copy-rounds-down, empty-call, uninitialised-to-gm]
    out_of_reach: {"is less than a block, which leaves no result to judge": [T.size_of(count) < 32]}
    cpu_checks: [{parameters: [count], multiple: widest.elements_in(32), source: kernel_operator_data_copy_intf_impl.h}]

  DataCopyNd2Nz:
    family: cube-data
    written_as: DataCopy
    summary: Copies row-major matrices from GM into L1 as Nz, and fills each row's last block with zeros.
    page: 矩阵数据搬入至L1-Buffer/GMToL1随路转换-ND2NZ搬运（DataCopy）.md
    types:
      "310p, a2": [half, float, int16_t, int32_t]
      a2: [uint16_t, uint32_t, bfloat16_t, int4b_t, int8_t, uint8_t]
    operands:
      dst: {access: write, memory: [L1]}
      src: {access: read, memory: [GM]}
    parameters:
      ndNum: {type: uint16_t, default: 0, range: [0, 4095]}
      nValue: {type: uint16_t, unit: rows, default: 0, range: [0, 16384]}
      dValue: {type: uint16_t, unit: elements, default: 0}
      srcNdMatrixStride: {type: uint16_t, unit: elements, default: 0}
      srcDValue: {type: uint16_t, unit: elements, default: 0, range: [1, 65535]}
      dstNzC0Stride: {type: uint16_t, unit: blocks, default: 0, range: [1, 16384]}
      dstNzNStride: {type: uint16_t, unit: blocks, default: 0, range: [1, 16384]}
      dstNzMatrixStride: {type: uint16_t, unit: elements, default: 0, range: [0, 16384]}
    structs:
      Nd2NzParams: [ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride]
    overloads: {plain: [dst, src, Nd2NzParams]}
    forms: {plain: {overload: plain, route: *in}}
    unmodelled: {a2: [UB -> L1]}
    effects: [{targets: [310p], mask: unknown, counter_mode: unsupported}]  # there it is vector code
    rules: [writes-overlap, nd2nz-whole-blocks]
    out_of_reach:
      breaks nd2nz-whole-blocks wherever it counts: [dstNzMatrixStride % (32 // T.size_of(1))]
      "the source ignores it, so nothing is claimed": [dstNzNStride > 1 and not target.has_split_cores]
    notes:
      - For int4b_t the sizes and strides count bytes.
      - On 310p this is software. It needs a TPipe, reads each row in whole blocks, overwrites the last 8 KiB of
        UB and ignores dstNzNStride, so any value but 1 leaves the result open.
      - The manual lists uint16_t and uint32_t for 310p too. They do not compile with the headers of CANN 8.1 or 9.1,
        where the copy goes through Adds.

  DataCopyToTable:
    family: cube-copy
    summary: Copies from L1 to the bias table or the Fixpipe buffer.
    page: 矩阵数据搬入至L0-Buffer/L1ToBiasTable-Buffer数据搬运（DataCopy）.md
    slots: [U, T]
    types:
      a2:
        - {types: float, forms: [bias-count, bias-params]}
        - {types: int32_t, forms: [bias-count, bias-params]}
        - {types: half -> float, forms: [bias-params]}
        - {types: uint64_t, forms: [scales-count, scales-params]}
    operands:
      dst: {access: write, memory: [BT, FB]}
      src: {access: read, type: U, memory: [L1]}
    structs: *bursts
    overloads: *counted
    forms:
      bias-count: {overload: count, route: &bias {src: L1, dst: BT, pipe: MTE1}}
      bias-params: {overload: params, route: *bias}
      scales-count: {overload: count, route: &scales {src: L1, dst: FB, pipe: FIX}}
      scales-params: {overload: params, route: *scales}
    derived:
      table_unit: target.memories[dst.space].alignment
    rules: [copy-rounds-down]
    out_of_reach:
      is less than a unit, which leaves no result to judge: [U.size_of(count) < table_unit]
      "the pages disagree on the gaps, so nothing is claimed of several bursts":
        [blockCount > 1, srcStride >= 0, dstStride >= 0]
      does not fit the table:
        - T.size_of(U.size_of(count) // table_unit * U.elements_in(table_unit)) > target.memories[dst.space].size
        - T.size_of(U.elements_in(blockLen * table_unit)) > target.memories[dst.space].size
    notes:
      - blockLen counts 64 bytes of the source for the bias table, and 128 for the Fixpipe buffer.
      - The pages disagree on what a gap is, so more than one burst leaves the result open.

  BroadCastVecToMM:
    family: cube-data
    summary: Makes a fractal of 16 equal rows in L0C from each 16 elements in UB.
    page: 矩阵数据搬入至L0-Buffer/BroadCastVecToMM(ISASI).md
    types: {310p: [half, float, int32_t]}
    operands:
      dst: {access: write, memory: [L0C], aligned_elements: 256}
      src: {access: read}
    parameters:
      blockCount: {type: int32_t, range: [1, 255]}
      blockLen: {type: uint8_t, unit: 16 elements, range: [1, 255]}
      srcGap: {type: uint8_t, unit: blocks}
      dstGap: {type: uint8_t, unit: fractals}
    overloads: {plain: [dst, src, blockCount, blockLen, srcGap, dstGap]}
    forms: {plain: {overload: plain, route: {src: UB, dst: L0C, pipe: V}}}

  CheckLocalMemoryIA:
    executor: cube
    traits: older
    summary: Arms one of four watches on a range of UB. A watched access is an error.
    page: 调试接口/异常检测/CheckLocalMemoryIA(ISASI).md
    targets: [310p, a2]
    parameters:
      enableBit: {type: uint8_t, default: 0, range: [0, 3]}
      startAddr: {type: uint32_t, unit: blocks, default: 0, range: [0, 65535]}
      endAddr: {type: uint32_t, unit: blocks, default: 0, range: [0, 65535]}
      isScalarRead: &off {type: bool, default: false}
      isScalarWrite: *off
      isVectorRead: *off
      isVectorWrite: *off
      isMteRead: *off
      isMteWrite: *off
      isEnable: *off
    structs:
      CheckLocalMemoryIAParam: [enableBit, startAddr, endAddr, isScalarRead, isScalarWrite, isVectorRead,
                                isVectorWrite, isMteRead, isMteWrite, isEnable]
    overloads: {plain: [CheckLocalMemoryIAParam]}
    forms: {plain: {overload: plain}}
    rules: [api-on-target, field-range, watched-access]
    notes: [The range leaves out block startAddr and includes block endAddr.]
