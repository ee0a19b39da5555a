// y[r][c] = x[r][c] / the sum of row r. Rows have any length up to one repeat, and the cores take tiles in turn.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void row_shares(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(shape, tiling);
    using T = DTYPE_X;
    constexpr uint32_t perBlock = 32 / sizeof(T);
    const uint32_t rowBytes = shape.columns * sizeof(T);
    const uint8_t rowBlocks = DivCeil(shape.columns, perBlock);
    const uint32_t sumRows = AlignUp(shape.rowsPerTile, 8);

    GlobalTensor<T> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ T*)x);
    yGm.SetGlobalBuffer((__gm__ T*)y);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inputs;
    TQue<TPosition::VECOUT, 1> outputs;
    TBuf<TPosition::VECCALC> sumSpace, blockSpace;
    pipe.InitBuffer(inputs, 2, shape.rowsPerTile * rowBlocks * 32);
    pipe.InitBuffer(outputs, 2, shape.rowsPerTile * rowBlocks * 32);
    pipe.InitBuffer(sumSpace, sumRows * sizeof(T));
    pipe.InitBuffer(blockSpace, sumRows * 32);
    LocalTensor<T> sums = sumSpace.Get<T>(), blocks = blockSpace.Get<T>();

    const uint32_t step = GetBlockNum() * shape.rowsPerTile;
    for (uint32_t first = GetBlockIdx() * shape.rowsPerTile; first < shape.rows; first += step) {
        const uint16_t rows = shape.rows - first < shape.rowsPerTile ? shape.rows - first : shape.rowsPerTile;
        const DataCopyExtParams bursts{rows, rowBytes, 0, 0, 0};
        LocalTensor<T> in = inputs.AllocTensor<T>();
        DataCopyPad(in, xGm[first * shape.columns], bursts, DataCopyPadExtParams<T>{true, 0, 0, 0});
        inputs.EnQue(in);

        in = inputs.DeQue<T>();
        LocalTensor<T> out = outputs.AllocTensor<T>();
#ifdef SUM_WHOLE_BLOCKS  // the walk-through's bug: it trusts the padding value of 0
        WholeReduceSum(sums, in, rowBlocks * perBlock, rows, 1, 1, rowBlocks);
#else
        WholeReduceSum(sums, in, shape.columns, rows, 1, 1, rowBlocks);
#endif
        PipeBarrier<PIPE_V>();
        Brcb(blocks, sums, DivCeil(rows, 8), {1, 8});
        PipeBarrier<PIPE_V>();
        Div(out, in, blocks, shape.columns, rows, {1, 1, 0, rowBlocks, rowBlocks, 1});
        PipeBarrier<PIPE_V>();
        inputs.FreeTensor(in);
        outputs.EnQue(out);

        out = outputs.DeQue<T>();
        DataCopyPad(yGm[first * shape.columns], out, bursts);
        outputs.FreeTensor(out);
    }
}
