rules:
  one-pipe:
    kind: lifetime
    checked_by: execution.binding
    statement: Exactly one TPipe is alive while a kernel uses the framework.
    evidence: documented
    source: TPipe/TPipe构造函数.md
  queue-position:
    kind: state
    checked_by: instructions.sync.events
    statement: A queue or TBuf needs positions that the target has, and that a pair of pipes connects.
    evidence: vendor-source
    source: GetQueEvt in impl/basic_api/kernel_event.h
  queue-initialised:
    kind: lifetime
    checked_by: instructions.queues.blocks
    statement: A queue or TBuf needs InitBuffer, and needs it again after the TPipe's Reset.
    evidence: documented
    source: TPipe/InitBuffer.md
    npu_check: ErrorBuffer0
  queue-form:
    kind: state
    checked_by: instructions.queues.blocks
    statement: >-
      A queue of depth 0 takes the in-place AllocTensor and DeQue, and no call that counts its tensors or
      names positions. Other depths take the returning forms.
    evidence: documented
    source: TQue/AllocTensor.md; TQue/DeQue.md; impl/basic_api/kernel_tquebind_impl.h
  queue-full:
    kind: state
    checked_by: instructions.queues.blocks
    statement: No more EnQues than the depth may be outstanding. The page promises false; the code overwrites.
    evidence: vendor-source
    source: impl/basic_api/kernel_tquebind_impl.h
  queue-empty:
    kind: state
    checked_by: instructions.queues.blocks
    statement: DeQue needs an earlier EnQue.
    evidence: documented
    source: TQue/DeQue.md
  no-free-block:
    kind: sync
    checked_by: instructions.queues.blocks
    statement: AllocTensor spins for ever when the queue has no free block.
    evidence: vendor-source
    source: impl/basic_api/kernel_tquebind_impl.h
  block-state:
    kind: state
    checked_by: instructions.queues.blocks
    statement: A block that waits in its queue cannot be handed on again.
    evidence: vendor-source
    source: impl/basic_api/kernel_tquebind_impl.h
    npu_check: ErrorBuffer2
  wrong-queue:
    kind: state
    checked_by: instructions.queues.blocks
    statement: A tensor goes only to the queue that it came from.
    evidence: vendor-source
    source: impl/basic_api/kernel_tquebind_impl.h
    npu_check: ErrorBuffer1
  use-after-free:
    kind: lifetime
    checked_by: execution.binding
    statement: A tensor may be used from its allocation until FreeTensor, or until the TPipe ends or is Reset.
    evidence: documented
    source: asc-tools docs/02_npu_check_en.md
    npu_check: ErrorRead1, ErrorWrite1
  double-free:
    kind: lifetime
    checked_by: instructions.queues.blocks
    statement: A tensor is freed once.
    evidence: documented
    source: asc-tools docs/02_npu_check_en.md
    npu_check: ErrorFree
  leak:
    kind: lifetime
    checked_by: instructions.queues.allocation
    statement: Each AllocTensor needs a FreeTensor before its TPipe or pool ends or is Reset.
    evidence: documented
    source: asc-tools docs/02_npu_check_en.md
    npu_check: ErrorLeak
  buffer-size-range:
    kind: range
    parameters: [num, len]
    min: 1
    max: 4294967295
    statement: A queue, TBuf or pool is not empty.
    evidence: vendor-source
    source: impl/basic_api/kernel_tpipe_impl.h; impl/basic_api/kernel_tbufpool_impl.h
  block-limit:
    kind: capacity
    checked_by: instructions.queues.allocation
    max: 64
    statement: A TPipe holds at most 64 blocks, TBufs included.
    evidence: documented
    source: TPipe/InitBuffer.md
  pool-initialised:
    kind: lifetime
    checked_by: instructions.queues.allocation
    statement: A pool needs InitBufPool, and needs it again after its Reset.
    evidence: vendor-source
    source: impl/basic_api/kernel_tbufpool_impl.h
    npu_check: ErrorBuffer4
  pool-capacity:
    kind: capacity
    checked_by: instructions.queues.allocation
    statement: What is taken from a pool must fit it.
    evidence: vendor-source
    source: impl/basic_api/kernel_tbufpool_impl.h
  pool-memory:
    kind: state
    checked_by: instructions.queues.allocation
    statement: A pool lies in UB or L1, with its queues, its children and any pool that it shares.
    evidence: documented
    source: TPipe/InitBufPool.md; TBufPool/InitBuffer-56.md
  pool-share-length:
    kind: capacity
    checked_by: instructions.queues.allocation
    statement: A sharing pool asks for no more than the length of the pool that it shares.
    evidence: documented
    source: TPipe/InitBufPool.md
  pool-slot-range:
    kind: range
    parameters: [bufIDSize]
    min: 1
    max: 16
    statement: A pool's table has at most 16 blocks.
    evidence: documented
    source: TBufPool/TBufPool构造函数.md
  pool-slots:
    kind: capacity
    checked_by: instructions.queues.allocation
    statement: A pool holds bufIDSize blocks. One more overruns its table unnoticed.
    evidence: documented
    source: TBufPool/TBufPool构造函数.md
  pool-in-place:
    kind: state
    checked_by: instructions.queues.allocation
    statement: A pool gives a queue of depth 0 no event IDs.
    evidence: vendor-source
    source: impl/basic_api/kernel_tbufpool_impl.h
