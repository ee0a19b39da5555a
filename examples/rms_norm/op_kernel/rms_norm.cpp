// Each core takes a run of rows, and works in float. Each BUG_ macro plants a mistake, for `check` to find.
#include "kernel_operator.h"

using namespace AscendC;

template <typename T> class RmsNorm {
public:
    __aicore__ RmsNorm(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, GM_ADDR workspace, const RmsNormTilingData& tiling)
        : columns(tiling.columns), tile(tiling.tile), epsilon(tiling.epsilon)
    {
        const uint32_t left = tiling.rows - GetBlockIdx() * tiling.rowsPerCore;
        rows = left < tiling.rowsPerCore ? left : tiling.rowsPerCore;
#ifdef BUG_LAST_CORE_OFFSET
        const uint64_t first = GetBlockIdx() * rows * columns;
#else
        const uint64_t first = GetBlockIdx() * tiling.rowsPerCore * columns;
#endif
        xGm.SetGlobalBuffer((__gm__ T*)x + first);
        yGm.SetGlobalBuffer((__gm__ T*)y + first);
        gammaGm.SetGlobalBuffer((__gm__ T*)gamma);
        waitingGm.SetGlobalBuffer((__gm__ float*)workspace + GetBlockIdx() * columns);
        pipe.InitBuffer(inputs, 2, tile * sizeof(T));
        pipe.InitBuffer(outputs, 1, tile * sizeof(T));
        pipe.InitBuffer(floats, 3 * tile * sizeof(float));
        weighted = floats.Get<float>();
        squares = weighted[tile];
        scratch = weighted[2 * tile];
    }

    __aicore__ void WholeRows()
    {
        for (uint32_t row = 0; row < rows; ++row) {
            Emit(row, 0, columns, Scale(Weigh(row, 0, columns)));
        }
    }

    __aicore__ void SplitRows()
    {
        for (uint32_t row = 0; row < rows; ++row) {
            float sum = 0;
            for (uint32_t start = 0; start < columns; start += tile) {
                sum += Weigh(row, start, Length(start));
                Order<HardEvent::V_MTE3>();
                DataCopyPad(waitingGm[start], weighted, Bytes<float>(Length(start)));
                Order<HardEvent::MTE3_V>();
            }
            Order<HardEvent::MTE3_MTE2>();
            for (uint32_t start = 0; start < columns; start += tile) {
                DataCopyPad(weighted, waitingGm[start], Bytes<float>(Length(start)), {false, 0, 0, 0});
#ifndef BUG_MISSING_FLAG
                Order<HardEvent::MTE2_V>();
#endif
                Emit(row, start, Length(start), Scale(sum));
                Order<HardEvent::V_MTE2>();
            }
        }
    }

private:
    // Leaves x * gamma in `weighted`, and gives the sum of x * x.
    __aicore__ float Weigh(uint32_t row, uint32_t start, uint32_t count)
    {
        Load(squares, xGm[row * columns + start], count);
        Load(weighted, gammaGm[start], count);
        Mul(weighted, weighted, squares, count);
        PipeBarrier<PIPE_V>();
        Mul(squares, squares, squares, count);
        PipeBarrier<PIPE_V>();
        ReduceSum(squares, squares, scratch, count);
        Order<HardEvent::V_S>();
        return squares.GetValue(0);
    }

    __aicore__ void Load(const LocalTensor<float>& to, const GlobalTensor<T>& from, uint32_t count)
    {
        LocalTensor<T> in = inputs.AllocTensor<T>();
        DataCopyPad(in, from, Bytes<T>(count), {false, 0, 0, 0});
        inputs.EnQue(in);
        in = inputs.DeQue<T>();
        Convert(to, in, RoundMode::CAST_NONE, count);
        inputs.FreeTensor(in);
    }

    __aicore__ void Emit(uint32_t row, uint32_t start, uint32_t count, float scale)
    {
        Muls(weighted, weighted, scale, count);
        PipeBarrier<PIPE_V>();
        LocalTensor<T> out = outputs.AllocTensor<T>();
        Convert(out, weighted, RoundMode::CAST_RINT, count);
        outputs.EnQue(out);
        out = outputs.DeQue<T>();
#ifdef BUG_LOST_TAIL
        DataCopy(yGm[row * columns + start], out, count);
#else
        DataCopyPad(yGm[row * columns + start], out, Bytes<T>(count));
#endif
        outputs.FreeTensor(out);
    }

    template <typename To, typename From>
    __aicore__ void Convert(const LocalTensor<To>& to, const LocalTensor<From>& from, RoundMode mode, uint32_t count)
    {
        if constexpr (sizeof(To) == sizeof(From)) {
            Muls(to, from, 1.0f, count);
        } else {
            Cast(to, from, mode, count);
        }
        PipeBarrier<PIPE_V>();
    }

    template <HardEvent Event> __aicore__ void Order()
    {
        const auto id = pipe.FetchEventID(Event);
        SetFlag<Event>(id);
        WaitFlag<Event>(id);
    }

    template <typename Element> __aicore__ static DataCopyExtParams Bytes(uint32_t count)
    {
        return {1, static_cast<uint32_t>(count * sizeof(Element)), 0, 0, 0};
    }
    __aicore__ uint32_t Length(uint32_t start) const { return columns - start < tile ? columns - start : tile; }
    __aicore__ float Scale(float sum) const { return 1.0f / sqrt(sum / static_cast<int32_t>(columns) + epsilon); }

    TPipe pipe;
    TQue<TPosition::VECIN, 1> inputs;
    TQue<TPosition::VECOUT, 1> outputs;
    TBuf<TPosition::VECCALC> floats;
    LocalTensor<float> weighted, squares, scratch;
    GlobalTensor<T> xGm, gammaGm, yGm;
    GlobalTensor<float> waitingGm;
    uint32_t rows, columns, tile;
    float epsilon;
};

extern "C" __global__ __aicore__ void rms_norm(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    RmsNorm<DTYPE_X> op(x, gamma, y, workspace, data);
    if (TILING_KEY_IS(1)) {
        op.WholeRows();
    } else if (TILING_KEY_IS(2)) {
        op.SplitRows();
    }
}
