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
    facts: {operation: Add}
    summary: Later copies to GM add to what is there.
    page: 原子操作/SetAtomicAdd.md
    types: {910a: [float], 310p: [half, float, int16_t], a2: [half, bfloat16_t, float, int8_t, int16_t, int32_t]}
  SetAtomicMax:
    family: atomic
    facts: {operation: Max}
    summary: Later copies to GM keep the larger value.
    page: 原子操作/SetAtomicMax(ISASI).md
  SetAtomicMin:
    family: atomic
    facts: {operation: Min}
    summary: Later copies to GM keep the smaller value.
    page: 原子操作/SetAtomicMin(ISASI).md
  SetAtomicNone:
    family: launch
    aliases: [DisableDmaAtomic]
    facts: {operation: ""}
    summary: Later copies to GM overwrite again.
    page: 原子操作/DisableDmaAtomic.md
