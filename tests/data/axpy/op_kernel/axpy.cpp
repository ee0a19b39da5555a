#include "axpy_data.h"
#include "kernel_operator.h"

using namespace AscendC;
using T = DTYPE_X;

__aicore__ void Compute(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, const AxpyData& data) {
    TPipe pipe;
    TBuf<> space;
    pipe.InitBuffer(space, 2048 * sizeof(T));
    LocalTensor<T> values = space.Get<T>(), added = values[1024];
    GlobalTensor<T> xGm, biasGm, yGm, workGm;
    xGm.SetGlobalBuffer((__gm__ T*)x), biasGm.SetGlobalBuffer((__gm__ T*)bias), yGm.SetGlobalBuffer((__gm__ T*)y);
    workGm.SetGlobalBuffer((__gm__ T*)GetUserWorkspace(workspace));
    const DataCopyExtParams all{1, uint32_t(data.count * sizeof(T)), 0, 0, 0};
    DataCopyPad(values, xGm, all, {false, 0, 0, 0});
    if (data.mistake == 11) DataCopy(added, xGm, AlignUp(data.count, 32 / sizeof(T)));
    PipeBarrier<PIPE_ALL>();
    if (bias) DataCopyPad(added, biasGm, all, {false, 0, 0, 0});
    Muls(values, values, T(data.alpha), data.count - (data.mistake == 5 && data.count > 70));
    PipeBarrier<PIPE_ALL>();
    if (data.hasBias) Add(values, values, added, data.count);
    PipeBarrier<PIPE_ALL>();
    if (data.mistake == 6) DataCopyPad(workGm, values, all);
    if (data.mistake == 7) DataCopyPad(xGm, values, all);
    while (data.mistake == 8) continue;
    if (data.mistake == 10) {
        DataCopy(yGm, values, data.count);
        return;
    }
    DataCopyPad(yGm, values, all);
}

extern "C" __global__ __aicore__ void axpy(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(AxpyData);
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(1)) {
        Compute(x, bias, y, workspace, data);
    } else if (TILING_KEY_IS(2)) {
        printf("the rare key\n");
        Compute(x, bias, y, workspace, data);
    }
}
