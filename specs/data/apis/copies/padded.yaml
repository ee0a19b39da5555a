families:
  padded:
    family: vector-unit
    page: Memory矢量计算/数据搬运/GM与UB数据搬运/GMToUB非对齐数据搬运(DataCopyPad).md
    traits: neither
    types: &every
      a2: [half, bfloat16_t, float, double, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t]
    operands:
      dst: {access: write, memory: [UB, GM], aligned_elements: 0}
      src: {access: read, memory: [UB, GM], aligned_elements: 0}
    parameters:
      blockCount: {type: uint16_t, unit: bursts, default: 1, range: [0, 4095]}
      isPad: {type: bool, default: false}
      leftPadding: {type: uint8_t, unit: elements, default: 0}
      rightPadding: {type: uint8_t, unit: elements, default: 0}
    forms:
      pad-in: {overload: pad-in, route: {src: GM, dst: UB, pipe: MTE2}}
      pad-out: {overload: pad-out, route: {src: UB, dst: GM, pipe: MTE3}}
    derived: {has_work: blockCount and blockLen}
    rules: [pad-length, pad-size, pad-wide-value, atomic-whole-elements, uninitialised-to-gm]
    cpu_checks: [{parameters: [dst.size, src.size], multiple: 32, source: impl/basic_api/utils/kernel_check_data_copy_overflow.h}]
    notes:
      - A gap counts bytes in GM and blocks in UB, where each burst is first filled up to whole blocks.
      - With no padding, the filler repeats the burst's first element, whatever isPad says. With padding, it is
        paddingValue if isPad, else the value of SetPadValue, else undefined.

  gm-fill:
    family: vector-unit
    page: ../高阶API/张量变换/Fill-97.md
    traits: neither
    operands: {dst: {access: write, memory: [GM]}}
    parameters:
      size: {type: uint64_t, unit: elements}
      value: {type: T, default: 0}
    overloads: {plain: [dst, size, value]}
    forms: {plain: {overload: plain}}
    effects: [{mask: full, counter_mode: ended}]
    facts: {least_space: 32, borrows_ub: true}
    rules: [tmp-minimum]
    notes: ["It works in the UB above what the TPipe has given out, and leaves MTE3 running."]

apis:
  DataCopyPad:
    family: padded
    summary: Copies bursts of any length between GM and UB.
    parameters:
      blockLen: {type: uint32_t, unit: bytes, default: 0, range: [0, 2097151]}
      srcStride: {type: uint32_t, default: 0}
      dstStride: {type: uint32_t, default: 0}
      rsv: {type: uint32_t, default: 0}
      paddingValue: {type: T, default: 0}
    structs:
      DataCopyExtParams: [blockCount, blockLen, srcStride, dstStride, rsv]
      DataCopyPadExtParams: [isPad, leftPadding, rightPadding, paddingValue]
    overloads:
      pad-in: [dst, src, DataCopyExtParams, DataCopyPadExtParams]
      pad-out: [dst, src, DataCopyExtParams]
    out_of_reach:
      is reserved, and the page gives it no value but 0: [rsv > 0]
      breaks pad-wide-value wherever it is used: [T.bits == 64 and paddingValue != '0']
  DataCopyPadShort:
    family: padded
    written_as: DataCopyPad
    summary: The older overloads, with 16-bit fields, and the padding value as bits.
    parameters:
      blockLen: {type: uint16_t, unit: bytes, default: 0}
      srcStride: {type: uint16_t, default: 0}
      dstStride: {type: uint16_t, default: 0}
      paddingValue: {type: uint64_t, default: 0}
    structs:
      DataCopyParams: [blockCount, blockLen, srcStride, dstStride]
      DataCopyPadParams: [isPad, leftPadding, rightPadding, paddingValue]
    overloads:
      pad-in: [dst, src, DataCopyParams, DataCopyPadParams]
      pad-out: [dst, src, DataCopyParams]
    cpu_checks: [{parameters: [paddingValue], max: 0, source: impl/basic_api/kernel_operator_data_copy_check.h}]
  SetPadValue:
    summary: Sets what DataCopyPad pads with when isPad is false.
    page: Memory矢量计算/数据搬运/GM与UB数据搬运/寄存器配置说明/SetPadValue(ISASI).md
    slots: [T]
    types: {a2: [half, bfloat16_t, float, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t]}
    parameters: {T: {type: typename, compile_time: true}, padValue: {type: T}}
    overloads: {plain: [padValue, T]}
    forms: {plain: {overload: plain}}
    governs: [DataCopyPad]
    facts: {register: filler}
    rules: [api-on-target]
  InitGlobalMemory:
    family: gm-fill
    shares_name: Fill
    summary: Fills GM with a value. Its new name is Fill.
    types: {a2: &filled [half, float, int16_t, uint16_t, int32_t, uint32_t]}
    effects: [{mask: full, counter_mode: ended, ends_with: [MTE3_MTE3]}]
    facts: {most_space: 65280}  # 255 repeats
    notes: ["On 310p it is not modelled, as the source there writes whole blocks."]
  InitOutput:
    family: gm-fill
    summary: Fills GM with a value. It has no page, and is known from the source.
    types: {a2: *filled}
    facts: {most_space: 8160}  # 255 blocks
