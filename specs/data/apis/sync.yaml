# `holds_scalar_code` says in C++ when scalar code goes on only after the pipes that the call waits for.
families:
  flag:
    executor: program
    page: 同步控制/核内同步/SetFlag-WaitFlag(ISASI).md
    parameters:
      event: &event
        type: HardEvent
        compile_time: true
        choices: [MTE2_V, V_MTE2, MTE3_V, V_MTE3, V_V, MTE3_MTE2, MTE2_MTE3, S_V, V_S, S_MTE2, MTE2_S, S_MTE3,
                  MTE3_S, MTE2_MTE1, MTE1_MTE2, MTE1_M, M_MTE1, M_V, V_M, MTE3_MTE1, MTE1_MTE3, MTE1_V, V_MTE1,
                  MTE2_M, M_MTE2, M_FIX, FIX_M, MTE2_FIX, FIX_MTE2, FIX_S, M_S, FIX_MTE3, MTE1_FIX, FIX_MTE1,
                  FIX_FIX]
      eventID: {type: int32_t}
    overloads: {plain: [eventID, event]}
    forms: {fixed-id: {overload: plain}, allocated-id: {overload: plain}}
    rules: [event-id-range, flag-set-twice, unpaired-flag, deadlock, pipe-race, flag-path]
    out_of_reach: &no-path
      no core of the target has a path for this event:
        - target.has_split_cores and event in ('M_V', 'V_M', 'MTE1_V', 'V_MTE1', 'FIX_S')
        - not target.has_split_cores and 'FIX' in event
        - event == 'M_S'
    notes: [It changes no register and does not flush the scalar cache.]
  event-id:
    member_of: TPipe
    executor: program
    parameters:
      event: *event
      eventID: {type: TEventID}
      result: {type: name}
    overloads: {plain: [result, event]}
    forms: {plain: {overload: plain}}
    rules: [event-ids-exhausted]
    out_of_reach: *no-path

apis:
  SetFlag:
    family: flag
    facts: {flag_step: 1}
    summary: Raises a flag once the first pipe of the event has finished its earlier work.
  WaitFlag:
    family: flag
    facts: {flag_step: -1, holds_scalar_code: ascheck::IsWaitedForByScalar(event)}
    summary: Stalls the second pipe of the event until the flag is raised, then lowers it.
  PipeBarrier:
    executor: program
    facts: {holds_scalar_code: pipe == PIPE_ALL}
    summary: Finishes a pipe's earlier work before its later work.
    page: 同步控制/核内同步/PipeBarrier(ISASI).md
    parameters:
      pipe:
        type: pipe_t
        compile_time: true
        choices: [PIPE_ALL, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_MTE1, PIPE_M, PIPE_FIX]
    overloads: {plain: [pipe]}
    forms: {plain: {overload: plain}}
    rules: [barrier-pipe, pipe-race]
    out_of_reach: {the target has no such pipe: [pipe == 'PIPE_FIX' and not target.has_split_cores]}
    notes: [It changes no register and does not flush the scalar cache.]
  AllocEventID:
    family: event-id
    summary: Takes the lowest free ID of an event.
    page: 资源管理/Pipe和Que框架/TPipe/AllocEventID.md
  FetchEventID:
    family: event-id
    facts: {reserves_nothing: true}
    summary: Gives the lowest free ID of an event, and reserves nothing.
    page: 资源管理/Pipe和Que框架/TPipe/FetchEventID.md
    rules: [flag-set-twice]
  ReleaseEventID:
    family: event-id
    summary: Gives back an ID of AllocEventID.
    page: 资源管理/Pipe和Que框架/TPipe/ReleaseEventID.md
    overloads: {plain: [eventID, event]}
    rules: [event-id-taken]
