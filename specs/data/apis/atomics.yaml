families:
  atomic:
    executor: program
    slots: [T]
    parameters:
      T: {type: typename, compile_time: true}
    overloads: {plain: [T]}
    forms: {one-core: {overload: plain}, cores: {overload: plain}}
    types: {a2: [half, bfloat16_t, float, int8_t, int16_t, int32_t]}
    rules: [api-on-target, type-supported, cores-overlap, atomic-left-on]
    notes: ["The mode reaches every later copy to GM. GM is not cleared, and T, not the tensor, gives the type."]

apis:
  SetAtomicAdd:
    family: atomic
    facts: {operation: Add, register: atomic}
    summary: Later copies to GM add to what is there.
    page: 原子操作/SetAtomicAdd.md
    types: {910a: [float], 310p: [half, float, int16_t], a2: [half, bfloat16_t, float, int8_t, int16_t, int32_t]}
    out_of_reach: {repeats the same call: [after == 'SetAtomicAdd' and target.name == '910a']}
  SetAtomicMax:
    family: atomic
    facts: {operation: Max, register: atomic}
    summary: Later copies to GM keep the larger value.
    page: 原子操作/SetAtomicMax(ISASI).md
  SetAtomicMin:
    family: atomic
    facts: {operation: Min, register: atomic}
    summary: Later copies to GM keep the smaller value.
    page: 原子操作/SetAtomicMin(ISASI).md
  SetAtomicNone:
    family: launch
    aliases: [DisableDmaAtomic]
    facts: {operation: "", register: atomic}
    out_of_reach: {repeats the same call: [after == 'SetAtomicNone']}
    summary: Later copies to GM overwrite again.
    page: 原子操作/DisableDmaAtomic.md
  SetAtomicType:
    executor: setter
    pipe: S
    summary: Changes the type in which the atomic mode works.
    page: 原子操作/SetAtomicType.md
    slots: [T]
    types: {310p: [half, float, int16_t], a2: [half, bfloat16_t, float, int8_t, int16_t, int32_t]}
    parameters: {T: {type: typename, compile_time: true}}
    overloads: {plain: [T]}
    forms: {plain: {overload: plain}}
    facts: {register: atomic}
    rules: [api-on-target, type-supported]
    out_of_reach: {"with no mode on, it starts one whose operation is unknown": [after == 'SetAtomicNone']}
    notes:
      - The same bits hold the type and turn the mode on. So with no mode on, it starts one whose operation is unknown.
        The model adds, and warns at the next copy to GM.
  SetStoreAtomicConfig:
    family: scalar-function
    summary: Sets the mode of the compiler's atomic scalar stores. No modelled call obeys it.
    page: 原子操作/SetStoreAtomicConfig(ISASI).md
    targets: [a2]
    parameters:
      type:
        type: AtomicDtype
        choices: [ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16]
        compile_time: true
      op: {type: AtomicOp, choices: [ATOMIC_SUM], compile_time: true}
    overloads: {plain: [type, op]}
    governs: [GetStoreAtomicConfig]
  GetStoreAtomicConfig:
    family: scalar-function
    summary: The numbers of the type and of the operation that SetStoreAtomicConfig set. Python returns the pair.
    page: 原子操作/GetStoreAtomicConfig(ISASI).md
    targets: [a2]
    parameters:
      atomicType: {type: uint16_t&, default: 0}
      atomicOp: {type: uint16_t&, default: 0}
    overloads: {plain: [atomicType, atomicOp, result]}
    rules: [store-atomic-set]
