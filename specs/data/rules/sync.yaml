rules:
  event-id-range:
    kind: range
    parameters: [eventID]
    max: last-event-id
    statement: An event has 4 IDs on 910a and 8 on the other targets.
    evidence: documented
    source: 核内同步/SetFlag-WaitFlag(ISASI).md
  barrier-pipe:
    kind: choice
    parameters: [pipe]
    statement: PipeBarrier does not take PIPE_S; scalar code is already in order.
    evidence: documented
    source: 核内同步/PipeBarrier(ISASI).md
  flag-set-twice:
    kind: sync
    statement: A flag has one bit. Setting it again before a wait is undefined and can hang.
    evidence: documented
    source: 核内同步/SetFlag-WaitFlag(ISASI).md
    npu_check: ErrorSync4
  unpaired-flag:
    kind: sync
    statement: Each SetFlag needs a WaitFlag of the same event and ID.
    evidence: documented
    source: 核内同步/SetFlag-WaitFlag(ISASI).md
    npu_check: ErrorSync3
  deadlock:
    kind: sync
    statement: A wait that nothing can end makes the kernel time out.
    evidence: documented
    source: 核内同步/SetFlag-WaitFlag(ISASI).md
    npu_check: ErrorSync3
  pipe-race:
    kind: sync
    statement: >-
      Two accesses to a byte, one of them a write, need a flag or a barrier between them. The compiler
      supplies those within V, and between S and V, MTE2 or MTE3.
    evidence: documented
    source: 核内同步/关键特性说明.md
    npu_check: ErrorSync1, ErrorSync2
  cores-overlap:
    kind: sync
    statement: Two cores may write the same GM bytes only if both do so atomically.
    evidence: documented
    source: asc-tools docs/02_npu_check_en.md
  cores-race:
    kind: sync
    statement: A core must not read GM bytes that another core writes, as nothing orders the two.
    evidence: documented
    source: 同步控制/核间同步/SyncAll.md
  blocks-at-once:
    kind: sync
    statement: >-
      A barrier or signal between blocks needs them all to run at once. With more blocks than cores, the later ones
      cannot start until the earlier ones end, and the kernel hangs.
    evidence: documented
    source: 核间同步/SyncAll.md
  register-not-set:
    kind: state
    severity: warning
    statement: >-
      Registers outlast a kernel, so it must set each one that it uses. InitSocState, which TPipe calls, turns atomics
      off. On a2 it also sets normal mode, the full mask, and the boundary and padding of LoadData.
    evidence: documented
    source: InitSocState.md; InitSocStateImpl in impl/basic_api/kernel_utils_base.h
  sync-space:
    kind: capacity
    statement: >-
      Each workspace of a software barrier has 32 bytes for each core that takes part, and those cores exist. For
      IBSet, GM has that for each event and UB has 32 bytes. For turns, UB has 32 bytes more.
    evidence: documented
    source: 核间同步/SyncAll.md
  cross-flag-mode:
    kind: state
    targets: [a2]
    statement: A cross-core flag has mode 0, 1 or 2, and is set on one pipe other than the scalar one.
    evidence: documented
    source: 核间同步/CrossCoreSetFlag(ISASI).md
  cross-flag-count:
    kind: sync
    targets: [a2]
    statement: A cross-core flag counts to 15. So a signal must follow the wait that took the one 15 before it.
    evidence: documented
    source: 核间同步/CrossCoreSetFlag(ISASI).md
  cache-line-shared:
    kind: sync
    targets: [310p, a2]
    statement: >-
      Scalar code writes GM through its core's cache, in lines of 64 bytes. Of two cores that write in one line, the
      later write-back undoes the other's, unless the first has flushed and the second has waited for that.
    evidence: documented
    source: 缓存控制/DataCacheCleanAndInvalid.md
  cache-not-flushed:
    kind: sync
    targets: [310p, a2]
    statement: >-
      Until DataCacheCleanAndInvalid, copies and other cores may not see what scalar code wrote to GM, and its
      line's write-back may undo a copy.
    evidence: documented
    source: 缓存控制/DataCacheCleanAndInvalid.md
  cache-stale:
    kind: sync
    severity: warning
    statement: Scalar code may read an old value from its cache, until DataCacheCleanAndInvalid drops the line.
    evidence: documented
    source: 缓存控制/DataCacheCleanAndInvalid.md
  cores-rewrite:
    kind: sync
    severity: warning
    statement: Two cores write the same values to the same bytes in no order. That is harmless while they stay the same.
    evidence: documented
    source: 核间同步/SyncAll.md, which has every core clear the whole workspace
