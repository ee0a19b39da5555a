families:
  meeting:
    executor: cores
    rules: [api-on-target, deadlock, cores-race]

  cross-flag:
    family: meeting
    targets: [a2]
    parameters:
      flagId: {type: uint16_t}
    forms: {plain: {overload: plain}}
    rules: [cross-flag-count, cross-flag-mode]
    notes:
      - Mode 0 joins all cores of one kind, mode 1 a block's vector cores, and mode 2 a block's cube and vector cores.
      - Only the low 4 bits of flagId count. The kernel's type must be a mixed one, which the model does not check.

apis:
  SyncAll:
    family: meeting
    summary: Waits until every core has finished all that it issued before this call.
    page: 同步控制/核间同步/SyncAll.md
    operands:
      gmWorkspace: {access: scratch, type: int32_t, memory: [GM]}
      ubWorkspace: {access: scratch, type: int32_t}
    parameters:
      usedCores: {type: int32_t, default: 0}
      isAIVOnly: {type: bool, default: true, compile_time: true}
    overloads:
      hardware: [isAIVOnly]
      software: [gmWorkspace, ubWorkspace, usedCores, isAIVOnly]
    forms: {hardware: {overload: hardware, targets: [a2]}, software: {overload: software}}
    rules: [sync-space]
    notes: [The software form needs gmWorkspace to start as zeros. The model neither reads nor writes it.]
  CrossCoreSetFlag:
    family: cross-flag
    summary: Signals other cores once a pipe has finished what was issued to it.
    page: 同步控制/核间同步/CrossCoreSetFlag(ISASI).md
    parameters:
      modeId: {type: uint8_t, compile_time: true}
      pipe: {type: pipe_t, choices: [PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX], compile_time: true}
    overloads: {plain: [flagId, modeId, pipe]}
  CrossCoreWaitFlag:
    family: cross-flag
    summary: Issues nothing more until the flag has been signalled. Its template arguments have no effect.
    page: 同步控制/核间同步/CrossCoreWaitFlag(ISASI).md
    parameters:
      modeId: {type: uint8_t, default: 0, compile_time: true}
      pipe:
        type: pipe_t
        choices: [PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX]
        default: PIPE_S
        compile_time: true
    overloads: {plain: [flagId, modeId, pipe]}
  DataCacheCleanAndInvalid:
    executor: cores
    summary: Writes back and drops one 64-byte line of this core's scalar cache, or all of it.
    page: 缓存控制/DataCacheCleanAndInvalid.md
    targets: [310p, a2]
    slots: [T]
    operands: {dst: {access: read, memory: [GM, UB]}}
    parameters:
      entireType: {type: CacheLine, choices: [SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE], compile_time: true}
      dcciDst:
        type: DcciDst
        choices: [CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC]
        compile_time: true
    overloads:
      plain: [dst, entireType]
      directed: [dst, entireType, dcciDst]
    forms: {plain: {overload: plain}, directed: {overload: directed, targets: [a2]}}
    rules: [api-on-target, cache-line-shared, cache-not-flushed, cache-stale]
