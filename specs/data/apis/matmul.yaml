# A Matmul object only collects settings until it computes. So a call record holds all of them, as `MatmulSettings`,
# and the object itself lives in the front ends: native/include/ascheck/matmul/object.h and ascendc/matmul.py.
families:
  matmul-call:
    member_of: Matmul
    targets: [a2]
    unmodelled_on: [310p]
    rules: [api-on-target]
  matmul:
    family: matmul-call
    pipe: FIX
    accuracy: cube-accumulator
    slots: [U, S, T]
    types:
      a2:
        - "half, float -> float"
        - "half, float -> half"
        - "half, float -> bfloat16_t"
        - "half, float -> int8_t"
        - "half, half -> float"
        - "half, half -> half"
        - "half, half -> bfloat16_t"
        - "bfloat16_t, float -> float"
        - "bfloat16_t, float -> half"
        - "bfloat16_t, float -> bfloat16_t"
        - "bfloat16_t, float -> int8_t"
        - "bfloat16_t, half -> float"
        - "bfloat16_t, half -> half"
        - "float, float -> float"
        - "float, float -> half"
        - "float, float -> bfloat16_t"
        - "float, half -> float"
        - "float, half -> half"
        - "float, half -> bfloat16_t"
        - "int8_t, int32_t -> int32_t"
        - "int8_t, int32_t -> half"
        - "int8_t, int32_t -> int8_t"
        - "int4b_t, int32_t -> int32_t"
        - "int4b_t, int32_t -> half"
    parameters:
      U: &type {type: typename}
      S: *type
      T: *type
      aFormat: &format {type: CubeFormat, default: ND, choices: [ND, NZ, ND_ALIGN, VECTOR]}
      bFormat: *format
      cFormat: *format
      aIsTrans: &off {type: bool, default: false}
      bIsTrans: *off
      isTransposeA: *off
      isTransposeB: *off
      intrinsicsCheck: *off
      isEnableChannelSplit: *off
      singleM: &size {type: int32_t, unit: elements}
      singleN: *size
      singleK: *size
      orgM: *size
      orgN: *size
      orgKa: *size
      orgKb: *size
      orgKc: {type: int32_t, unit: elements, default: 0}
      baseM: *size
      baseN: *size
      baseK: *size
      stepM: &one {type: int32_t, default: 1}
      stepN: *one
      depthA1: *one
      depthB1: *one
      dbL0A: *one
      dbL0B: *one
      dbL0C: *one
      isBias: &zero {type: int32_t, default: 0}
      iterateOrder: *zero
      tile: {type: uint32_t, unit: calls of Iterate before this one, default: 0}
      object: {type: uint8_t, unit: its place in REGIST_MATMUL_OBJ, default: 0, range: [0, 3]}
      enAtomic: {type: uint8_t, default: 0, range: [0, 3]}
      enSequentialWrite: *off
      enPartialSum: *off
      hasQuantScalar: *off
      quantScalar: {type: uint64_t, default: 0}
      sync: {type: bool, default: true}
    structs:
      MatmulSettings: [U, S, T, aFormat, bFormat, cFormat, aIsTrans, bIsTrans, isTransposeA, isTransposeB,
                       intrinsicsCheck, isEnableChannelSplit, singleM, singleN, singleK, orgM, orgN, orgKa, orgKb, orgKc,
                       baseM, baseN, baseK, stepM, stepN, depthA1, depthB1, dbL0A, dbL0B, dbL0C, isBias, iterateOrder,
                       object]
      MatmulOutput: [enAtomic, enSequentialWrite, hasQuantScalar, quantScalar, sync]
    derived:
      C0: U.elements_in(32)
      tiles: ceil_div(singleM, baseM) * ceil_div(singleN, baseN)
      is_scaled: T.bits == 8 or (T.is_float and not U.is_float)
      has_bias: "'bias' in args"
      by_column: "'quantTensor' in args"
      l0_copies: 2 if dbL0A == dbL0B == 2 else 1
      a_pitch: orgM if isTransposeA else orgKa
      b_pitch: orgKb if isTransposeB else orgN
    rules: [matmul-core, field-range, type-supported, matmul-shape, matmul-tiling, operand-position, operand-alignment,
            memory-capacity, tensor-extent, pipe-race]
    # The bytes of GM that the operands of a generated call may take. Each size then reaches past 16 bits.
    facts: {most_gm: 262144}
    axes:
      M: [singleM, orgM, baseM]
      N: [singleN, orgN, orgKc, baseN]
      K: [singleK, orgKa, orgKb, baseK]
      L1: [stepM, stepN, depthA1, depthB1]
    no_goals: {a kernel does not give it as it only counts the calls: [tile]}
    out_of_reach:
      the operands take more than the 256 KiB of GM that a generated Matmul may have:
        [2 * singleM + 64 > most_gm, 2 * singleN + 64 > most_gm, 2 * U.size_of(singleK) + 64 > most_gm,
         U.size_of(orgN) + 64 > most_gm, U.size_of(orgKa) + 64 > most_gm, U.size_of(orgKb) + 64 > most_gm,
         orgM + 64 > most_gm, T.size_of(orgKc) + 64 > most_gm]
      a tile is whole fractals: [baseK % (8 if U.bits == 32 else 16), baseK < 1]
      so large a tile exceeds L0C or L0A: [baseM > 2048, baseN > 2048, U.size_of(16 * baseK) > 65536]
      L1 holds 1,024 tiles of one fractal, and both operands have one: [stepM > 1023, stepN > 1023, depthA1 > 1023, depthB1 > 1023]
      the page allows only 1 and 2: ["dbL0A not in (1, 2)", "dbL0B not in (1, 2)", "dbL0C not in (1, 2)"]
      a row of int4b_t has an even length: [U.bits == 4 and orgN % 2, U.bits == 4 and orgKb % 2]
      only a C of floats in NZ is split: [isEnableChannelSplit and T.name != "float", isEnableChannelSplit and cFormat != "NZ"]
      no page describes a transposed VECTOR: [aFormat == "VECTOR" and isTransposeA]
      C is no VECTOR: [cFormat == "VECTOR"]
  matmul-product:
    family: matmul
    operands:
      a: &factor {access: read, type: U, memory: [GM, UB, L1]}
      b: *factor
      bias: {access: read, type: S, memory: [GM, UB]}
    rules: [matmul-capacity, matmul-formats, matmul-transpose, matmul-int4, matmul-bias, matmul-pitch, matmul-nz-shape]
    unmodelled_calls:
      A transposed operand in L1 that is not of 16 bits: >-
        U.bits != 16 and (a.space == 'L1' and isTransposeA or b.space == 'L1' and isTransposeB)

apis:
  IterateAll:
    family: matmul-product
    summary: c = a @ b + bias, over a core's whole share of singleM by singleN by singleK.
    page: 高阶API/矩阵计算/Matmul-Kernel侧接口/IterateAll.md
    unmodelled_calls:
      An atomic write of ND_ALIGN tiles that end within a block: >-
        enAtomic and cFormat == 'ND_ALIGN' and singleN > baseN and T.size_of(baseN) % 32
    operands:
      c: &c {access: write, memory: [GM, UB]}
      quantTensor: &words {access: read, type: uint64_t, memory: [GM]}
    overloads:
      plain: [c, a, b, MatmulSettings, MatmulOutput]
      bias: [c, a, b, bias, MatmulSettings, MatmulOutput]
      columns: [c, a, b, quantTensor, MatmulSettings, MatmulOutput]
      bias-columns: [c, a, b, bias, quantTensor, MatmulSettings, MatmulOutput]
    forms:
      plain: {overload: plain}
      bias: {overload: bias}
      columns: &columns {overload: columns, types: [half, int8_t]}
      bias-columns: {overload: bias-columns, types: [half, int8_t]}
    rules: [matmul-quant-set, quant-scale, uninitialised-to-gm]
    notes:
      - "[Matmul](../matmul.md) says how the object is used, and what of it is not modelled."
      - U is the type of a and b, and T that of c. S is that of the bias, and without one that of the sums.
      - A float sum is the true one, rounded once. Its bounds are those of Mmad.
      - On a cube core enSequentialWrite is ignored, as in the source.

  Iterate:
    family: matmul-product
    summary: Computes the next tile of baseM by baseN into L0C, from zero, the bias or the tile before.
    page: 高阶API/矩阵计算/Matmul-Kernel侧接口/Iterate.md
    pipe: M
    operands:
      localCmatrix: {access: update, memory: [L0C]}
    overloads:
      plain: [a, b, MatmulSettings, tile, enPartialSum]
      bias: [a, b, bias, MatmulSettings, tile, enPartialSum]
      own: [localCmatrix, a, b, MatmulSettings, tile, enPartialSum]
      own-bias: [localCmatrix, a, b, bias, MatmulSettings, tile, enPartialSum]
    forms:
      plain: {overload: plain}
      bias: {overload: bias}
      own: {overload: own, types: [float, int32_t]}
      own-bias: {overload: own-bias, types: [float, int32_t]}
    rules: [matmul-tile, matmul-partial-sum]
    no_goals:
      only GetTensorC reads it: [cFormat, isEnableChannelSplit]
      IterateAll has its goals, and is a loop over this call on the same object:
        &sizes [singleM, singleN, singleK, orgM, orgN, orgKa, orgKb, orgKc, depthA1, depthB1, dbL0A, dbL0B, dbL0C]
    unmodelled_calls: {enPartialSum with a bias: enPartialSum and "bias" in overload}
    after_cann_8: [{overloads: [own, own-bias]}]
    notes:
      - With iterateOrder 0 the tiles go down M, stepN columns of them at a time. With 1 they go along N, stepM rows at
        a time.
      - Without localCmatrix the tile lies at the start of L0C, which all the objects of a core share.

  GetTensorC:
    family: matmul
    summary: Moves the tile of the last Iterate to its place in c, or with enSequentialWrite to the start of c.
    page: 高阶API/矩阵计算/Matmul-Kernel侧接口/GetTensorC.md
    operands: {c: *c, quantTensor: *words}
    overloads:
      plain: [c, MatmulSettings, MatmulOutput, tile]
      columns: [c, quantTensor, MatmulSettings, MatmulOutput, tile]
    forms:
      plain: {overload: plain}
      columns: *columns
    rules: [matmul-call-order, matmul-tile, matmul-quant-set, quant-scale, uninitialised-to-gm]
    no_goals:
      only Iterate reads it: [aFormat, bFormat, aIsTrans, bIsTrans, isTransposeA, isTransposeB, intrinsicsCheck, baseK, isBias]
      IterateAll has its goals, and is a loop over this call on the same object: *sizes
    notes: [What a tensor in UB held beside the tile is lost.]

  REGIST_MATMUL_OBJ:
    family: matmul-call
    summary: In a mixed kernel, makes the cube core serve the Matmul calls of the block's vector cores.
    page: 高阶API/矩阵计算/Matmul-Kernel侧接口/REGIST_MATMUL_OBJ.md
    overloads: {plain: []}
    rules: [matmul-call-order]
    notes: [The cube core also does this core's copies from GM to L1.]
  SetTensorA:
    family: matmul-call
    aliases: [SetTensorB, SetBias]
    summary: Given a tensor in UB, copies it away at once for the cube core.
    page: 高阶API/矩阵计算/Matmul-Kernel侧接口/SetTensorA.md
    pipe: MTE3
    slots: [T]
    operands:
      src: {access: read, memory: [UB]}
    parameters:
      object: {type: uint8_t, range: [0, 3]}
      operand: {type: uint8_t, unit: "0 for A, 1 for B and 2 for the bias", range: [0, 2]}
    overloads: {plain: [src, object, operand]}
    rules: [matmul-core, field-range, operand-position, operand-alignment, memory-capacity, pipe-race]
  WaitIterateAll:
    family: matmul-call
    summary: Scalar code waits for the cube core to write the results that this core has asked for.
    page: 高阶API/矩阵计算/Matmul-Kernel侧接口/WaitIterateAll.md
    overloads: {plain: []}
