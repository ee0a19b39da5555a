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
