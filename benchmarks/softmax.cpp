// A softmax of rows of 64 floats, in the three stages of a usual kernel.
#include "kernel_operator.h"
using namespace AscendC;

constexpr int32_t LANES = 64, ROW_BYTES = LANES * sizeof(float);

class Softmax {
public:
    __aicore__ Softmax(GM_ADDR from, GM_ADDR to)
    {
        input.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(from));
        output.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(to));
        pipe.InitBuffer(arriving, 2, ROW_BYTES);
        pipe.InitBuffer(leaving, 2, ROW_BYTES);
        pipe.InitBuffer(scratch, 2 * ROW_BYTES);
        reduced = scratch.Get<float>();
        repeated = reduced[LANES];
        Duplicate(reduced, 0.0f, LANES);
    }

    __aicore__ void CopyIn(uint32_t row)
    {
        auto scores = arriving.AllocTensor<float>();
        DataCopy(scores, input[row * LANES], LANES);
        arriving.EnQue(scores);
    }

    __aicore__ void Compute()
    {
        auto scores = arriving.DeQue<float>();
        auto shares = leaving.AllocTensor<float>();
        WholeReduceMax(reduced, scores, LANES, 1, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
        Sub(shares, scores, InEveryLane(), LANES, 1, fromOneBlock);
        PipeBarrier<PIPE_V>();
        Exp(shares, shares, LANES);
        PipeBarrier<PIPE_V>();
        WholeReduceSum(reduced, shares, LANES, 1, 1, 1, 8);
        Div(shares, shares, InEveryLane(), LANES, 1, fromOneBlock);
        PipeBarrier<PIPE_V>();
        arriving.FreeTensor(scores);
        leaving.EnQue(shares);
    }

    __aicore__ void CopyOut(uint32_t row)
    {
        auto shares = leaving.DeQue<float>();
        DataCopy(output[row * LANES], shares, LANES);
        leaving.FreeTensor(shares);
    }

private:
    __aicore__ const LocalTensor<float>& InEveryLane()
    {
        PipeBarrier<PIPE_V>();
        Brcb(repeated, reduced, 1, {1, 8});
        PipeBarrier<PIPE_V>();
        return repeated;
    }

    TPipe pipe;
    TQue<TPosition::VECIN, 2> arriving;
    TQue<TPosition::VECOUT, 2> leaving;
    TBuf<TPosition::VECCALC> scratch;
    GlobalTensor<float> input, output;
    LocalTensor<float> reduced, repeated;
    const BinaryRepeatParams fromOneBlock{1, 1, 0, 8, 8, 0};
};

extern "C" __global__ __aicore__ void softmax(GM_ADDR x, GM_ADDR y, uint32_t rows)
{
    Softmax stages(x, y);
    for (uint32_t row = 0; row < rows; ++row) {
        stages.CopyIn(row);
        stages.Compute();
        stages.CopyOut(row);
    }
}
