rules:
  cores-overlap:
    kind: sync
    checked_by: machine.pipes
    statement: Two cores may write the same GM bytes only if both do so atomically.
    evidence: documented
    source: asc-tools docs/02_npu_check_en.md
  cores-race:
    kind: sync
    checked_by: machine.pipes
    statement: A core must not read GM bytes that another core writes, as nothing orders the two.
    evidence: documented
    source: 同步控制/核间同步/SyncAll.md
  cores-rewrite:
    kind: sync
    checked_by: machine.pipes
    severity: warning
    statement: Two cores write the same values to the same bytes in no order. That is harmless while they stay the same.
    evidence: documented
    source: 核间同步/SyncAll.md, which has every core clear the whole workspace
  blocks-at-once:
    kind: sync
    checked_by: instructions.between_cores
    statement: >-
      A barrier or signal between blocks needs them all to run at once. With more blocks than cores, the later ones
      cannot start until the earlier ones end, and the kernel hangs.
    evidence: documented
    source: 核间同步/SyncAll.md
  sync-space:
    kind: capacity
    clauses: [{parameters: [blockIdx, eventID, usedCores], min: 0}]
    checked_by: instructions.between_cores  # the sizes, which follow from the launch
    statement: >-
      Each workspace of a software barrier has 32 bytes for each core that takes part, and those cores exist. For
      IBSet, GM has that for each event and UB has 32 bytes. For turns, UB has 32 bytes more.
    evidence: documented
    source: 核间同步/SyncAll.md
  cross-flag-mode:
    kind: choice
    clauses:
      - {parameters: [modeId], max: 2}
      - {parameters: [pipe], choices: 'api.parameters["pipe"].choices'}
    targets: [a2]
    statement: A cross-core flag has mode 0, 1 or 2, and is set on one pipe other than the scalar one.
    evidence: documented
    source: 核间同步/CrossCoreSetFlag(ISASI).md
  cross-flag-count:
    kind: sync
    checked_by: machine.signals
    targets: [a2]
    statement: A cross-core flag counts to 15. So a signal must follow the wait that took the one 15 before it.
    evidence: documented
    source: 核间同步/CrossCoreSetFlag(ISASI).md
  cache-line-shared:
    kind: sync
    checked_by: machine.scalar_cache
    targets: [310p, a2]
    statement: >-
      Scalar code writes GM through its core's cache, in lines of 64 bytes. Of two cores that write in one line, the
      later write-back undoes the other's, unless the first has flushed and the second has waited for that.
      A store also clashes with any copy that is still writing in its line, though their bytes differ. The model
      takes an MTE3_S flag as the cure, as its source does, though other reports doubt it.
    evidence: documented
    source: >-
      缓存控制/DataCacheCleanAndInvalid.md; for the copy, a 310P3 in github.com/fangfangssj/kda,
      dav_m200_scalar_store_mte3_sector_drops_32b_block.md
  cache-stale-store:
    kind: sync
    checked_by: machine.scalar_cache
    targets: [310p, a2]
    statement: >-
      A store makes the cache write its whole line back. So once anything else has written in a line that scalar code
      has touched, DataCacheCleanAndInvalid must drop the line before the next store.
    evidence: observed
    source: an A3 in github.com/hw-native-sys/pypto/issues/2005
  cache-not-flushed:
    kind: sync
    checked_by: machine.scalar_cache
    targets: [310p, a2]
    statement: >-
      Until DataCacheCleanAndInvalid, copies and other cores may not see what scalar code wrote to GM, and its
      line's write-back may undo a copy.
    evidence: documented
    source: 缓存控制/DataCacheCleanAndInvalid.md
  cache-stale:
    kind: sync
    checked_by: machine.core
    severity: warning
    statement: Scalar code may read an old value from its cache, until DataCacheCleanAndInvalid drops the line.
    evidence: documented
    source: 缓存控制/DataCacheCleanAndInvalid.md
  group-space:
    kind: capacity
    clauses:
      - {parameters: [pipeMode], choices: [MTE3_MODE]}
      - {parameters: [arriveSize, waitSize], min: 1, max: 50}
      - {parameters: [groupWorkspace.address], multiple: 512}
      - {parameters: [groupWorkspace.size], min: "512 * max(arriveSize, waitSize)"}
    statement: A GroupBarrier works through MTE3, on 512 aligned bytes of GM for each core of its larger group.
    evidence: documented
    source: GroupBarrier/GroupBarrier构造函数.md
  group-members:
    kind: range
    checked_by: instructions.between_cores
    statement: A core's index lies within its group, and the last 1,600 bytes of UB are as the GroupBarrier left them.
    evidence: documented
    source: GroupBarrier/Arrive.md; GroupBarrier/GroupBarrier构造函数.md
