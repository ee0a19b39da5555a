# A setter writes no memory, so its cases show its effect through the APIs that it `governs`.
families:
  setter:
    executor: setter
    pipe: S
    rules: [api-on-target]
  mask-setter:
    family: setter
    governs: [Add, Mul, Abs, Adds, Not, Cast, Duplicate, Copy]
  mask-mode:
    family: mask-setter
    overloads: {plain: []}
    forms: {plain: {overload: plain}}

apis:
  SetVectorMask:
    family: mask-setter
    summary: Sets the mask register, for calls whose isSetMask is false.
    page: Memory矢量计算/掩码操作/SetVectorMask.md
    parameters:
      T: {type: typename, compile_time: true}
      len: {type: int32_t, unit: lanes}
      maskHigh: {type: uint64_t}
      maskLow: {type: uint64_t}
      maskMode: {type: MaskMode, choices: [NORMAL, COUNTER], default: NORMAL, compile_time: true}
    overloads:
      len: [len, T, maskMode]
      words: [maskHigh, maskLow, T, maskMode]
    forms:
      register-mask: {overload: len, args: &normal {maskMode: NORMAL}}
      register-bits: {overload: words, args: *normal}
      counter: {overload: len, targets: [310p, a2], args: &counter {maskMode: COUNTER}}
      counter-words: {overload: words, targets: [310p, a2], args: *counter}
    facts: {register: mask}
    rules: [count-range, register-not-set]
    out_of_reach:
      leaves no result to judge: [len == 0]
      the register has 128 bits: [maskMode == 'NORMAL' and len > 128]
      so many lanes do not fit UB without a stride of 0: [2 * len > target.scratch_start]
    notes:
      - The high word comes first here, but last in an API's own mask array.
  ResetMask:
    family: mask-mode
    summary: Sets every bit of the mask register.
    page: Memory矢量计算/掩码操作/ResetMask.md
    facts: {register: mask}
    out_of_reach: {repeats the same call: [after == 'ResetMask']}
    notes: [The page leaves out 910a. The page of SetVectorMask requires the call there and the source has it.]
  SetMaskCount:
    family: mask-mode
    summary: Enters counter mode, where the mask register holds an element count.
    page: Memory矢量计算/掩码操作/SetMaskCount.md
    targets: [310p, a2]
    rules: [counter-mode-left-on]
  SetMaskNorm:
    family: mask-mode
    summary: Returns to normal mode, where the mask register holds one bit for each lane.
    page: Memory矢量计算/掩码操作/SetMaskNorm.md
    targets: [310p, a2]
  SetDeqScale:
    family: setter
    summary: Sets the scale from int32_t to half, or the scale, offset and sign with which CastDequant makes bytes.
    page: Memory矢量计算/类型转换/寄存器配置说明/SetDeqScale.md
    targets: [310p, a2]
    parameters:
      scale: {type: half}
      floatScale: {type: float}
      offset: {type: int16_t}
      signMode: {type: bool}
    overloads: {half: [scale], word: [floatScale, offset, signMode]}
    forms: {half: {overload: half}}
    governs: [Cast, AddDeqRelu]
    facts: {register: scale}
  SetSaturationFlag:
    family: setter
    summary: Turns saturation on or off for half results (FLOAT), integer arithmetic (INT) or casts (CAST).
    after_cann_8: [{}, {args: {mode: INT}}]
    page: 特殊寄存器访问/SetSaturationFlag(ISASI).md
    targets: [a2]
    parameters:
      mode: {type: SaturationMode, choices: [FLOAT, INT, CAST], compile_time: true}
      enableSat: {type: bool}
    overloads: {plain: [enableSat, mode]}
    forms:
      FLOAT: {overload: plain, args: {mode: FLOAT}}
      INT: {overload: plain, args: {mode: INT}}
      CAST: {overload: plain, args: {mode: CAST}}
    governs: [Add, Sub, Mul, Muls, FusedMulAdd, Cast]
    notes: ["The page omits INT. The a2 source of asc-devkit's master accepts it, and its branch 9.1.0 lacks it."]
  GetSaturationFlag:
    family: scalar-function
    returns: bool
    summary: Whether saturation is on for half results (FLOAT), integer arithmetic (INT) or casts (CAST).
    after_cann_8: [{}, {args: {mode: INT}}]
    page: 特殊寄存器访问/GetSaturationFlag(ISASI).md
    targets: [a2]
    parameters:
      mode: {type: SaturationMode, choices: [FLOAT, INT, CAST], compile_time: true}
    overloads: {plain: [mode, result]}
    notes: &inherited ["Until this kernel sets it, the answer is what the model assumes of a launch."]
  SetCtrlSpr:
    family: setter
    summary: Sets bit 48 of CTRL. With 0 half results saturate, as after SetSaturationFlag<FLOAT>(true).
    after_cann_8: [{}]
    page: 特殊寄存器访问/SetCtrlSpr(ISASI).md
    targets: [a2]
    parameters:
      startBit: &bit {type: int8_t, compile_time: true}
      endBit: *bit
      value: {type: int64_t}
    overloads: {plain: [value, startBit, endBit]}
    forms: {plain: {overload: plain}}
    governs: [Add, Sub, Mul, Muls, FusedMulAdd]
    rules: [ctrl-bits]
  GetCtrlSpr:
    family: scalar-function
    returns: int64_t
    summary: Bit 48 of CTRL.
    after_cann_8: [{}]
    page: 特殊寄存器访问/GetCtrlSpr(ISASI).md
    targets: [a2]
    parameters: {startBit: *bit, endBit: *bit}
    overloads: {plain: [startBit, endBit, result]}
    rules: [ctrl-bits]
    notes: *inherited
