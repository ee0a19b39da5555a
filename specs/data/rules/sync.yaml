rules:
  event-id-range:
    kind: range
    parameters: [eventID]
    max: target.event_ids - 1
    statement: An event has 4 IDs on 910a and 8 on the other targets.
    evidence: documented
    source: 核内同步/SetFlag-WaitFlag(ISASI).md
  barrier-pipe:
    kind: choice
    choices: api.parameters["pipe"].choices
    parameters: [pipe]
    statement: PipeBarrier does not take PIPE_S; scalar code is already in order.
    evidence: documented
    source: 核内同步/PipeBarrier(ISASI).md
  flag-set-twice:
    kind: sync
    checked_by: machine.pipes
    statement: >-
      A flag has one bit. Setting it again before a wait is undefined and can hang. On a cube core of a2, a TPipe
      sets IDs 0 to 2 of M_MTE1 itself, and waits for them at its end.
    evidence: documented
    source: 核内同步/SetFlag-WaitFlag(ISASI).md
    npu_check: ErrorSync4
  unpaired-flag:
    kind: sync
    checked_by: machine.pipes
    statement: Each SetFlag needs a WaitFlag of the same event and ID.
    evidence: documented
    source: 核内同步/SetFlag-WaitFlag(ISASI).md
    npu_check: ErrorSync3
  flag-path:
    kind: sync
    checked_by: instructions.sync.flags
    severity: warning
    statement: >-
      Only some pairs of pipes have a path for flags. Along any other a flag may order nothing, as M_S did on a 310P3.
      The model goes on as if it had worked.
    evidence: documented
    source: >-
      核内同步/核内同步能力概述.md; github.com/Atlas-Ascend-Fork/cannbot-knowledge,
      fixpipe_reads_l0c_before_mmad_drain_partial.md
  unit-flag-left-set:
    kind: sync
    checked_by: machine.pipes
    targets: [a2]
    statement: >-
      The unit flags of L0C outlast a kernel, and one that stays set stalls a later kernel's Mmad. A Fixpipe with
      unitFlag 3 clears those of the fractals that it reads, and SetFixPipeConfig can clear them all.
    evidence: observed
    source: github.com/hw-native-sys/pypto/pull/2396; UnitFlag.md
  deadlock:
    kind: sync
    checked_by: machine.pipes
    statement: A wait that nothing can end makes the kernel time out.
    evidence: documented
    source: 核内同步/SetFlag-WaitFlag(ISASI).md
    npu_check: ErrorSync3
  pipe-race:
    kind: sync
    checked_by: machine.pipes
    statement: >-
      Two accesses to a byte, one of them a write, need a flag or a barrier between them. The compiler
      supplies those within V, and between S and V, MTE2 or MTE3.
    evidence: documented
    source: 核内同步/关键特性说明.md
    npu_check: ErrorSync1, ErrorSync2
  event-ids-exhausted:
    kind: capacity
    checked_by: instructions.sync.events
    statement: >-
      An event has 4 IDs on 910a and 8 elsewhere. A block holds one from EnQue to DeQue, and one from
      FreeTensor to its next AllocTensor or to FreeAllEvent.
    evidence: vendor-source
    source: TQue/TQue简介.md; impl/basic_api/kernel_tpipe_impl.h
  event-id-taken:
    kind: state
    checked_by: instructions.sync.events
    statement: ReleaseEventID takes an ID that AllocEventID gave.
    evidence: documented
    source: TPipe/ReleaseEventID.md
