// Each vector core has the cube multiply a run of rows into the workspace, and then finishes them tile by tile.
// Each BUG_ macro plants a mistake, for `check` to find.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

template <typename T> using InGm = matmul::MatmulType<TPosition::GM, CubeFormat::ND, T>;

template <typename T> __aicore__ inline GlobalTensor<T> At(GM_ADDR buffer, uint64_t offset)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)buffer + offset);
    return tensor;
}

template <HardEvent Event> __aicore__ inline void Order(TPipe& pipe)
{
    const auto id = pipe.FetchEventID(Event);
    SetFlag<Event>(id);
    WaitFlag<Event>(id);
}

template <bool WithRelu>
__aicore__ inline void Finish(TPipe& pipe, GlobalTensor<half> y, GlobalTensor<float> product, uint32_t total, uint32_t tile)
{
    TBuf<TPosition::VECCALC> wideSpace, narrowSpace;
    pipe.InitBuffer(wideSpace, tile * sizeof(float));
    pipe.InitBuffer(narrowSpace, tile * sizeof(half));
    LocalTensor<float> wide = wideSpace.Get<float>();
    LocalTensor<half> narrow = narrowSpace.Get<half>();
#ifdef BUG_LOST_TAIL
    total = total < tile ? total : total / tile * tile;
#endif
    for (uint32_t start = 0; start < total; start += tile) {
        const uint32_t count = total - start < tile ? total - start : tile;
        DataCopyPad(wide, product[start], DataCopyExtParams{1, count * 4, 0, 0, 0}, {false, 0, 0, 0});
        Order<HardEvent::MTE2_V>(pipe);
        if constexpr (WithRelu) {
            Relu(wide, wide, count);
            PipeBarrier<PIPE_V>();
        }
        Cast(narrow, wide, RoundMode::CAST_RINT, count);
        Order<HardEvent::V_MTE3>(pipe);
        DataCopyPad(y[start], narrow, DataCopyExtParams{1, count * 2, 0, 0, 0});
#ifndef BUG_MISSING_FLAG
        Order<HardEvent::MTE3_MTE2>(pipe);
#endif
    }
}

extern "C" __global__ __aicore__ void linear(GM_ADDR x, GM_ADDR w, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    TPipe pipe;
    matmul::Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>> cube;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), cube, &data.cube);

    const int64_t left = int64_t{data.rows} - GetBlockIdx() * data.rowsPerCore;
    if (left <= 0) {
        return;
    }
    const uint32_t rows = left < data.rowsPerCore ? left : data.rowsPerCore, n = data.cube.N, k = data.cube.Ka;
    const uint64_t first = GetBlockIdx() * data.rowsPerCore;
    const GlobalTensor<float> product = At<float>(workspace, first * n);
#ifdef BUG_LAST_CORE_OFFSET
    cube.SetTensorA(At<half>(x, GetBlockIdx() * rows * k));
#else
    cube.SetTensorA(At<half>(x, first * k));
#endif
    cube.SetTensorB(At<half>(w, 0));
    cube.SetBias(At<float>(bias, 0));
    cube.SetTail(rows, n);
    cube.IterateAll(product);
    cube.End();

    if (TILING_KEY_IS(1)) {
        Finish<false>(pipe, At<half>(y, first * n), product, rows * n, data.tile);
    } else if (TILING_KEY_IS(2)) {
        Finish<true>(pipe, At<half>(y, first * n), product, rows * n, data.tile);
    }
}
