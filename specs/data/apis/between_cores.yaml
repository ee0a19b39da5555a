families:
  meeting:
    executor: cores
    rules: [api-on-target, deadlock, cores-race, blocks-at-once]

  cross-flag:
    family: meeting
    targets: [a2]
    parameters:
      flagId: {type: uint16_t}
    forms: {plain: {overload: plain}}
    rules: [cross-flag-count, cross-flag-mode]
    out_of_reach:
      &mixed needs a kernel with both kinds of core, which an export cannot hold: [modeId > 0]
    notes:
      - Mode 0 joins all cores of one kind, mode 1 a block's vector cores, and mode 2 a block's cube and vector cores.
      - Only the low 4 bits of flagId count. The kernel's type must be a mixed one, which the model does not check.

  in-software:
    family: meeting
    operands:
      gmWorkspace: {access: scratch, type: int32_t, memory: [GM]}
      ubWorkspace: {access: scratch, type: int32_t}
    rules: [sync-space]
    notes:
      - A form with workspaces finishes every pipe, then overwrites ubWorkspace with scalar code and copies. It borrows
        free event IDs from the TPipe, and its copies to GM need atomics off.

  mailbox:
    family: in-software
    parameters:
      blockIdx: {type: int32_t}
      eventID: {type: int32_t}
      isAIVOnly: {type: bool, default: true, compile_time: true}
    overloads: {plain: [gmWorkspace, ubWorkspace, blockIdx, eventID, isAIVOnly]}
    forms: {plain: {overload: plain}}
    out_of_reach:
      &too-many needs more cores than the target has: ["blockIdx >= target.cores['vector']"]
      *mixed : &is-mixed [target.has_split_cores and not isAIVOnly]
      its slots take more GM than a case may have: [32 * (eventID + 1) >= case_gm_bytes]
    notes: [gmWorkspace must start as zeros. The model neither reads nor writes it.]

  in-turn:
    family: in-software
    targets: [310p, a2]
    overloads: {plain: [gmWorkspace, ubWorkspace]}
    forms: {plain: {overload: plain}}

  group:
    family: meeting
    member_of: GroupBarrier
    targets: [a2]
    parameters: {barrier: {type: name}, index: {type: uint32_t}}
    overloads: {plain: [barrier, index]}
    forms: {plain: {overload: plain}}
    rules: [group-members]
    out_of_reach: {*too-many : ["index >= target.cores['vector']"]}

  uncached:
    executor: cores
    slots: [T]
    types: {a2: [int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t]}
    rules: [api-on-target, type-supported, operand-position]
    notes: [C++ gives a pointer. A core that reads the element learns what its writer knew to be finished.]

apis:
  SyncAll:
    family: in-software
    facts: {waits_for_cores: true}
    summary: Waits until every core has finished all that it issued before this call.
    page: 同步控制/核间同步/SyncAll.md
    parameters:
      usedCores: {type: int32_t, default: 0}
      isAIVOnly: {type: bool, default: true, compile_time: true}
    overloads:
      hardware: [isAIVOnly]
      software: [gmWorkspace, ubWorkspace, usedCores, isAIVOnly]
    forms: {hardware: {overload: hardware, targets: [a2]}, software: {overload: software}}
    out_of_reach: {*too-many : ["usedCores > target.cores['vector']"], *mixed : *is-mixed}
    notes:
      - The software form needs gmWorkspace to start as zeros. The model neither reads nor writes it.
      - The hardware form takes cross-core flag 14, or 11 to 13 with isAIVOnly false. The model does not report a
        kernel that uses those too. Neither form changes a register or flushes the scalar cache.
  CrossCoreSetFlag:
    family: cross-flag
    facts: {signals_cores: true}
    summary: Signals other cores once a pipe has finished what was issued to it.
    page: 同步控制/核间同步/CrossCoreSetFlag(ISASI).md
    parameters:
      modeId: {type: uint8_t, compile_time: true}
      pipe: {type: pipe_t, choices: [PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX], compile_time: true}
    overloads: {plain: [flagId, modeId, pipe]}
  CrossCoreWaitFlag:
    family: cross-flag
    facts: {waits_for_cores: true}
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
    rules: [api-on-target, cache-line-shared, cache-not-flushed, cache-stale, cache-stale-store]
    out_of_reach: {the page says that the target does not support it: [dcciDst == 'CACHELINE_ATOMIC']}
    notes: ["A GetValue that follows it may poll for another core's SetValue, and learns what that core knew."]
  IBSet:
    family: mailbox
    facts: {waits_for_cores: true}
    summary: Once every pipe has finished, fills the slot of blockIdx and eventID. It waits while that is full.
    page: 同步控制/核间同步/IBSet.md
  IBWait:
    family: mailbox
    facts: {waits_for_cores: true}
    summary: Waits until the slot of blockIdx and eventID is full, and empties it.
    page: 同步控制/核间同步/IBWait.md
  InitDetermineComputeWorkspace:
    family: in-turn
    summary: Gives core 0 the first turn.
    effects: [{mask: last-step}]
    notes:
      - Core 0 clears a block for each core with a Duplicate of a count, and leaves the mask as that does.
      - The next block of ubWorkspace counts the rounds, so the kernel must leave it alone. The model does not check.
    page: 同步控制/核间同步/InitDetermineComputeWorkspace.md
  WaitPreBlock:
    family: in-turn
    facts: {waits_for_cores: true}
    summary: Waits for this core's turn. Turns go round in the order of the cores.
    page: 同步控制/核间同步/WaitPreBlock.md
  NotifyNextBlock:
    family: in-turn
    summary: Once every pipe has finished, passes the turn on.
    effects: [{mask: last-step}]
    notes: ["It leaves the mask as a Duplicate of a count does: of one block, or on the last core of one for each core."]
    page: 同步控制/核间同步/NotifyNextBlock.md
  WriteGmByPassDCache:
    family: uncached
    summary: Writes one element of GM, past the scalar cache.
    after_cann_8: [{}]
    page: 标量计算/WriteGmByPassDCache(ISASI).md
    operands: {address: {access: write, memory: [GM]}}
    parameters: {value: {type: T}}
    overloads: {plain: [address, value]}
    forms: {plain: {overload: plain}}
    rules: [cores-race]
  ReadGmByPassDCache:
    family: uncached
    returns: T
    summary: Reads one element of GM, past the scalar cache.
    page: 标量计算/ReadGmByPassDCache(ISASI).md
    operands: {address: {access: read, memory: [GM]}}
    overloads: {plain: [address]}
  DataSyncBarrier:
    executor: cores
    summary: Finishes scalar code's earlier accesses. The model keeps those in order anyway, so it is never missed.
    page: 同步控制/核内同步/DataSyncBarrier(ISASI).md
    targets: [a2]
    parameters:
      memory: {type: MemDsbT, choices: [ALL, DDR, UB, SEQ], compile_time: true}
    overloads: {plain: [memory]}
    rules: [api-on-target]
  GroupBarrier:
    executor: cores
    member_of: GroupBarrier
    summary: Lets waitSize vector cores wait for arriveSize of them, round after round. It takes the last 1,600 bytes of UB.
    page: Cube分组管理（ISASI）/GroupBarrier/GroupBarrier构造函数.md
    targets: [a2]
    operands: {groupWorkspace: {access: scratch, type: uint8_t, memory: [GM]}}
    parameters:
      name: {type: name}
      arriveSize: {type: uint32_t}
      waitSize: {type: uint32_t}
      pipeMode: {type: PipeMode, choices: [SCALAR_MODE, MTE3_MODE], compile_time: true}
    overloads: {plain: [name, groupWorkspace, arriveSize, waitSize, pipeMode]}
    forms: {plain: {overload: plain}}
    rules: [api-on-target, group-space]
    out_of_reach: {*too-many : ["arriveSize > target.cores['vector']", "waitSize > target.cores['vector']"]}
    notes: [groupWorkspace must start as zeros. The model neither reads nor writes it.]
  Arrive:
    family: group
    summary: Once the last round's waits have ended, counts this core as arrived, after all that it has issued to MTE3.
    page: Cube分组管理（ISASI）/GroupBarrier/Arrive.md
    notes: &counts ["It counts with an atomic copy on MTE3, and leaves atomics off. Other pipes need a flag before it."]
  Wait:
    family: group
    summary: Waits until arriveSize cores have arrived in this round.
    page: Cube分组管理（ISASI）/GroupBarrier/Wait-75.md
    notes: *counts
  GetWorkspaceLen:
    executor: cores
    member_of: GroupBarrier
    summary: The bytes of GM that the barrier takes, which are 512 for each core of the larger group.
    page: Cube分组管理（ISASI）/GroupBarrier/GetWorkspaceLen.md
    targets: [a2]
    parameters: {barrier: {type: name}}
    overloads: {plain: [barrier]}
