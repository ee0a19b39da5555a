// A softmax of float rows, and a layer norm of half rows that is worked out in float. A row has 64 elements.
#include "kernel_operator.h"
using namespace AscendC;

constexpr int32_t WIDTH = 64;

struct Row {
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[4];
    LocalTensor<float> values, other, total;
    LocalTensor<half> halves;

    Row()
    {
        for (auto& buffer : buffers) pipe.InitBuffer(buffer, WIDTH * sizeof(float));
        values = buffers[0].Get<float>();
        other = buffers[1].Get<float>();
        total = buffers[2].Get<float>();
        halves = buffers[3].Get<half>();
        Duplicate(total, 0.0f, WIDTH);
    }

    float Read()
    {
        PipeBarrier<PIPE_ALL>();
        return total.GetValue(0);
    }

    float Sum(const LocalTensor<float>& terms)
    {
        WholeReduceSum(total, terms, WIDTH, 1, 1, 1, 8);
        return Read();
    }

    template <typename To, typename From>
    void Move(const To& to, const From& from)
    {
        PipeBarrier<PIPE_ALL>();
        DataCopy(to, from, WIDTH);
        PipeBarrier<PIPE_ALL>();
    }
};

template <typename T>
GlobalTensor<T> At(GM_ADDR address, uint32_t row)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address + row * WIDTH);
    return tensor;
}

extern "C" __global__ __aicore__ void softmax(GM_ADDR x, GM_ADDR y, uint32_t rows, uint32_t byScalar)
{
    Row r;
    for (uint32_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {
        r.Move(r.values, At<float>(x, row));
        WholeReduceMax(r.total, r.values, WIDTH, 1, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
        Adds(r.values, r.values, -r.Read(), WIDTH);
        Exp(r.values, r.values, WIDTH);
        if (byScalar) {
            Muls(r.values, r.values, 1.0f / r.Sum(r.values), WIDTH);
        } else {
            WholeReduceSum(r.total, r.values, WIDTH, 1, 1, 1, 8);
            Brcb(r.other, r.total, 1, {1, 8});
            Div(r.values, r.values, r.other, WIDTH, 1, {1, 1, 0, 8, 8, 0});
        }
        r.Move(At<float>(y, row), r.values);
    }
}

extern "C" __global__ __aicore__ void layer_norm(GM_ADDR x, GM_ADDR y, uint32_t rows, uint32_t byScalar)
{
    Row r;
    for (uint32_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {
        r.Move(r.halves, At<half>(x, row));
        Cast(r.values, r.halves, RoundMode::CAST_NONE, WIDTH);
        Adds(r.values, r.values, -r.Sum(r.values) / WIDTH, WIDTH);
        Mul(r.other, r.values, r.values, WIDTH);
        Duplicate(r.other, r.Sum(r.other) / WIDTH + 1e-5f, WIDTH);
        Sqrt(r.other, r.other, WIDTH);
        if (byScalar) {
            PipeBarrier<PIPE_ALL>();
            Muls(r.values, r.values, 1.0f / r.other.GetValue(0), WIDTH);
        } else {
            Div(r.values, r.values, r.other, WIDTH);
        }
        Cast(r.halves, r.values, RoundMode::CAST_RINT, WIDTH);
        r.Move(At<half>(y, row), r.halves);
    }
}
