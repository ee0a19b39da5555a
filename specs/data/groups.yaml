# What `Api.group` gives, which programs written for release 0.1 compare. For any other API it is its family's name.
groups:
  between-cores:
    apis: [SyncAll, CrossCoreSetFlag, CrossCoreWaitFlag, DataCacheCleanAndInvalid, IBSet, IBWait,
           InitDetermineComputeWorkspace, WaitPreBlock, NotifyNextBlock, WriteGmByPassDCache, ReadGmByPassDCache,
           DataSyncBarrier]
  cast:
    apis: [Cast]
  compare-and-select:
    apis: [Compare, CompareScalar, CompareToRegister, GetCmpMask, Select]
  cores-and-atomics:
    apis: [GetBlockIdx, GetBlockNum, SetAtomicAdd, SetAtomicMax, SetAtomicMin, SetAtomicNone]
  cube-compute:
    apis: [Mmad, MmadWithSparse, SetHF32Mode, SetHF32TransMode, SetMMLayoutTransform, SetMMRowMajor, SetMMColumnMajor,
           Gemm, Conv2D]
  cube-loads:
    apis: [InitConstValue, LoadData, LoadDataWithTranspose, LoadDataWithSparse, LoadUnzipIndex, LoadDataUnzip,
           SetAippFunctions, LoadImageToLocal, SetFmatrix, SetLoadDataBoundary, SetLoadDataRepeat,
           SetLoadDataPaddingValue]
  cube-moves:
    apis: [DataCopyL1, DataCopyNd2Nz, DataCopyToTable, BroadCastVecToMM, CheckLocalMemoryIA]
  cube-output:
    apis: [Fixpipe, DataCopyL0C, SetFixPipeConfig, SetFixpipeNz2ndFlag, SetFixpipePreQuantFlag, DataCopyEnhanced]
  high-level:
    apis: [Asin, Acos, Sin, Cos, Floor, Ceil, Trunc, Log, Mean]
  moves:
    apis: [Duplicate, Copy, DataCopy]
  one-operand:
    apis: [Exp, Ln, Abs, Reciprocal, Sqrt, Rsqrt, Not, Relu]
  padded-moves:
    apis: [DataCopyPad, DataCopyPadShort, SetPadValue, InitGlobalMemory, InitOutput]
  pipes:
    apis: [SetFlag, WaitFlag, PipeBarrier, AllocEventID, FetchEventID, ReleaseEventID]
  queues:
    apis: [TPipe, Destroy, TQue, TQueBind, TBuf, TBufPool, InitBuffer, InitBufPool, Reset, AllocTensor, EnQue, DeQue,
           FreeTensor, FreeAllEvent, Get, HasTensorInQue, GetTensorCountInQue, VacantInQue, HasIdleBuffer]
  rearranging:
    apis: [Gather, Gatherb, GatherMask, GatherMaskByTensor, Brcb, Transpose, TransposeLayout, TransDataTo5HD,
           CreateVecIndex, ArithProgression, CastDequant, GetPhyAddr, DumpTensor]
  reductions:
    apis: [WholeReduceSum, WholeReduceMax, WholeReduceMin, BlockReduceSum, BlockReduceMax, BlockReduceMin,
           PairReduceSum, ReduceRepeat, ReduceDataBlock, ReducePairElem, ReduceSum, ReduceMax, ReduceMin,
           GetReduceRepeatSumSpr]
  tensors:
    apis: [TensorTrait, ShapeInfo, GetValue, SetValue, GetSize]
  two-operand:
    apis: [Add, Sub, Mul, Div, Max, Min, And, Or, AddRelu, AddReluCast, AddDeqRelu, SubRelu, SubReluCast, MulAddDst,
           FusedMulAdd, FusedMulAddRelu, MulCast]
  vector-state:
    apis: [SetVectorMask, ResetMask, SetMaskCount, SetMaskNorm, SetDeqScale, SetSaturationFlag]
  with-scalar:
    apis: [Adds, Muls, Maxs, Mins, ShiftLeft, ShiftRight, LeakyRelu, Axpy]
