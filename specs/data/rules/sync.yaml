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
