# In a call record, a parameter of type `name` holds the name of a queue, pool or tensor. `owner` is
# a pool's name, or empty for the TPipe. `result` is the name that the call binds.
families:
  framework:
    executor: program
    member_of: TPipe
    parameters:
      name: {type: name}
      owner: {type: name, default: ""}
      que: {type: name}
      tensor: {type: name}
      result: {type: name}
      position: {type: TPosition, compile_time: true}
      srcPosition: {type: TPosition, compile_time: true}
      dstPosition: {type: TPosition, compile_time: true}
      depth: {type: int32_t, compile_time: true}
      len: {type: uint32_t, unit: bytes}
  queue-call:
    family: framework
    member_of: TQueBind
    rules: [queue-initialised]
    notes: [It uses no register and no work space. Flags are all that it issues to the pipes.]
  queue-query:
    family: queue-call
    overloads: {plain: [que]}

apis:
  TPipe:
    family: framework
    facts: {opens_pipe: true}
    summary: Owns a core's memory and event IDs. Making one calls InitSocState.
    page: 资源管理/Pipe和Que框架/TPipe/TPipe构造函数.md
    overloads: {plain: []}
    forms: {plain: {overload: plain}}
    rules: [one-pipe, leak, flag-set-twice]
    notes: ["On a cube core of a2 it takes IDs 0 to 2 of M_MTE1 and sets them, for the vendor's Matmul."]
  Destroy:
    family: framework
    facts: {ends_pipe: true}
    summary: Ends the TPipe, after every pipe has finished. The end of a kernel does the same.
    page: 资源管理/Pipe和Que框架/TPipe/Destroy.md
    overloads: {plain: []}
    forms: {plain: {overload: plain}}
    rules: [leak, use-after-free, deadlock]
    notes:
      - It first waits for the flags of freed blocks, and for those that the TPipe set. On 310p it ends by flushing the
        whole scalar cache.
  DestroyWithoutPipeAll:
    family: framework
    facts: {ends_pipe: true}
    summary: Ends the TPipe as Destroy does, but waits for no pipe beyond the flags of freed blocks.
    page: 资源管理/Pipe和Que框架/TPipe/DestroyWithoutPipeAll.md
    overloads: {plain: []}
    rules: [leak, use-after-free]
  PopStackBuffer:
    family: framework
    summary: Gives a tensor all the UB that the TPipe has not given out. It takes nothing, so a second call gets the same.
    page: 资源管理/临时空间管理/PopStackBuffer.md
    overloads: {plain: [position]}
    rules: [one-pipe, memory-capacity]
    notes: ["It is a free function. A high-level API with no work space of its own overwrites the same bytes."]
  TQue:
    family: framework
    member_of: TQue
    summary: A queue. Its depth is how many EnQues may be outstanding; depth 0 works in place.
    page: 资源管理/Pipe和Que框架/TQue/TQue简介.md
    overloads: {plain: [name, position, depth]}
    forms: {ordinary: {overload: plain}, in-place: {overload: plain}, prefetch: {overload: plain}}
    rules: [queue-position, queue-full, queue-form, pipe-race]
    out_of_reach: &depths {"counts tensors, of which a TPipe has at most 64": [not 0 <= depth <= 64]}
    notes: ["The page does not list VECCALC. Such a queue synchronises as TQueBind<VECIN, VECOUT> does."]
  TQueBind:
    family: framework
    member_of: TQueBind
    summary: A queue between two named positions.
    page: 资源管理/Pipe和Que框架/TQueBind/TQueBind简介.md
    overloads: {plain: [name, srcPosition, dstPosition, depth]}
    forms: {copy: {overload: plain}, compute: {overload: plain}}
    out_of_reach: *depths
    rules: [queue-position, pipe-race]
  TBuf:
    family: framework
    member_of: TBuf
    summary: One block of memory, with no queue calls and no synchronisation.
    page: 资源管理/Pipe和Que框架/TBuf/TBuf简介.md
    overloads: {plain: [name, position]}
    forms: {plain: {overload: plain}}
    rules: [queue-position, pipe-race]
  TBufPool:
    family: framework
    member_of: TBufPool
    summary: A stretch of UB or L1 from which queues and other pools take their memory.
    page: 资源管理/Pipe和Que框架/TBufPool/TBufPool简介.md
    parameters:
      bufIDSize: {type: uint32_t, default: 4, compile_time: true}
    overloads: {plain: [name, position, bufIDSize]}
    forms: {plain: {overload: plain}}
    rules: [pool-memory, pool-slot-range, pool-slots]
    notes:
      - Two rules of the manual are not enforced, by the vendor's code or here, and its own example breaks
        both. A child's bufIDSize should fit its parent's, and a call should not mix buffers of two pools.
  InitBuffer:
    family: framework
    summary: Gives a queue `num` blocks, or a TBuf one, each padded to 32 bytes.
    page: 资源管理/Pipe和Que框架/TPipe/InitBuffer.md
    parameters:
      num: {type: uint8_t, unit: blocks}
    overloads:
      queue: [owner, que, num, len]
      buffer: [owner, que, len]
    forms: {queue: {overload: queue}, buffer: {overload: buffer}, pooled: {overload: queue}}
    rules: [buffer-size-range, block-limit, memory-capacity, tensor-extent, pool-initialised, pool-capacity,
            pool-memory, pool-slots, pool-in-place, event-ids-exhausted]
    out_of_reach: {breaks block-limit: [num > 64]}
  InitBufPool:
    family: framework
    summary: Gives a pool its memory, padded to 32 bytes, or the start and whole length of another pool.
    page: 资源管理/Pipe和Que框架/TPipe/InitBufPool.md
    parameters:
      bufPool: {type: name}
      shareBuf: {type: name}
    overloads:
      own: [owner, bufPool, len]
      shared: [owner, bufPool, len, shareBuf]
    forms:
      own: {overload: own}
      shared: {overload: shared}
      nested: {overload: own}
      nested-shared: {overload: shared}
    rules: [buffer-size-range, memory-capacity, pool-initialised, pool-capacity, pool-memory, pool-share-length,
            pipe-race]
  Reset:
    family: framework
    summary: Waits for the flags of freed blocks, then empties the TPipe or a pool. It is no barrier.
    page: 资源管理/Pipe和Que框架/TPipe/Reset.md
    overloads: {plain: [owner]}
    forms: {pipe: {overload: plain}, pool: {overload: plain}}
    rules: [leak, pipe-race, pool-initialised]
    notes:
      - The TPipe's Reset calls InitSocState, and frees every event ID. A pool's changes no register.
      - After a pool's Reset its queues still work, but InitBuffer needs a new InitBufPool. The event IDs
        stay taken until the TPipe's Reset, unless FreeAllEvent came first.
  AllocTensor:
    family: queue-call
    summary: Takes the next free block, and waits for the flag that FreeTensor set on it.
    after_cann_8: [{overloads: [in-place]}]
    page: 资源管理/Pipe和Que框架/TQue/AllocTensor.md
    overloads: {returning: [que, result], in-place: [que, result]}
    forms: {returning: {overload: returning}, in-place: {overload: in-place}}
    rules: [queue-form, no-free-block]
  EnQue:
    family: queue-call
    summary: Hands a block on, and sets the queue's forward flag.
    page: 资源管理/Pipe和Que框架/TQue/EnQue.md
    overloads: {plain: [que, tensor], positions: [que, tensor, srcPosition, dstPosition]}
    forms: {plain: {overload: plain}, in-place: {overload: plain}, positions: {overload: positions}}
    rules: [queue-full, block-state, wrong-queue, use-after-free]
  DeQue:
    family: queue-call
    summary: Takes the oldest block handed on, and waits for its forward flag.
    after_cann_8: [{overloads: [in-place]}]
    page: 资源管理/Pipe和Que框架/TQue/DeQue.md
    overloads: {returning: [que, result], in-place: [que, tensor], positions: [que, result, srcPosition, dstPosition]}
    forms: {returning: {overload: returning}, in-place: {overload: in-place}, positions: {overload: positions}}
    rules: [queue-form, queue-empty, deadlock, pipe-race]
  FreeTensor:
    family: queue-call
    summary: Gives a block back, and sets the queue's backward flag.
    page: 资源管理/Pipe和Que框架/TQue/FreeTensor.md
    overloads: {plain: [que, tensor]}
    forms: {plain: {overload: plain}, in-place: {overload: plain}}
    rules: [double-free, wrong-queue, use-after-free, leak]
  FreeAllEvent:
    family: queue-query
    summary: Waits for a queue's backward flags and gives their IDs back.
    page: 资源管理/Pipe和Que框架/TQueBind/FreeAllEvent.md
    forms: {plain: {overload: plain}}
    rules: [queue-form]
  Get:
    family: queue-call
    member_of: TBuf
    summary: A tensor on a TBuf. GetWithOffset starts it further in.
    aliases: [GetWithOffset]
    page: 资源管理/Pipe和Que框架/TBuf/Get.md
    parameters:
      offset: {type: uint32_t, unit: bytes}
    overloads: {whole: [que, result], part: [que, result, len, offset]}
    forms: {whole: {overload: whole}, part: {overload: part}}
    out_of_reach:
      the page asks for whole blocks: [offset % 32]
      leaves no result to judge: [len == 0, "offset == target.memories['L1'].size"]
    rules: [tensor-extent]
  InitStartBufHandle:
    family: queue-call
    summary: For a pool of one's own (EXTERN_IMPL_BUFPOOL, in C++), empties a queue or TBuf for `num` new blocks.
    page: 资源管理/Pipe和Que框架/TQueBind/InitStartBufHandle.md
    parameters: {num: {type: uint8_t, unit: blocks}}
    overloads: {plain: [que, num, len]}
  InitBufHandle:
    family: queue-call
    summary: Gives that queue its next block, at an address which the pool's own code has chosen.
    page: 资源管理/Pipe和Que框架/TQueBind/InitBufHandle.md
    parameters: {slot: {type: uint32_t}, address: {type: uint32_t, unit: bytes}}
    overloads: {plain: [owner, que, slot, address, len]}
    rules: [buffer-size-range, pool-initialised, pool-memory, pool-capacity, pool-slots, pool-in-place]
  SetUserTag:
    family: framework
    member_of: LocalTensor
    summary: Keeps a number with a tensor's block, where it outlasts EnQue and DeQue.
    page: 数据结构/LocalTensor/SetUserTag.md
    parameters: {tag: {type: int32_t}}
    overloads: {plain: [tensor, tag]}
  GetUserTag:
    family: framework
    member_of: LocalTensor
    summary: That number. It is -1 until one is set.
    page: 数据结构/LocalTensor/GetUserTag.md
    overloads: {plain: [tensor]}
  HasTensorInQue:
    family: queue-query
    summary: Whether a block waits for DeQue.
    page: 资源管理/Pipe和Que框架/TQue/HasTensorInQue.md
  GetTensorCountInQue:
    family: queue-query
    summary: How many blocks wait for DeQue.
    page: 资源管理/Pipe和Que框架/TQue/GetTensorCountInQue.md
  VacantInQue:
    family: queue-query
    summary: Whether an EnQue would fit the depth.
    page: 资源管理/Pipe和Que框架/TQue/VacantInQue.md
  HasIdleBuffer:
    family: queue-query
    summary: Whether AllocTensor would find a free block.
    page: 资源管理/Pipe和Que框架/TQue/HasIdleBuffer.md
  InitSocState:
    executor: program
    summary: Sets the registers that the kernel before may have changed. A TPipe calls it.
    after_cann_8: [{}]
    page: 工具接口/系统初始化/InitSocState.md
    overloads: {plain: []}
    rules: [register-not-set]
    notes:
      - It turns atomics off. On a2 it also sets normal mode, and a vector core's full mask or a cube core's boundary
        and padding of LoadData, both 0. On 910a and 310p it leaves the mask as it is.
