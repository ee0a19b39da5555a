// What the generated kernels share. It keeps to what both CANN 8.1 and CANN 9 have.
#pragma once
#include "kernel_operator.h"

using namespace AscendC;
using Numbers = __gm__ uint64_t*;

constexpr uint32_t kTokenBytes = 32;
constexpr IsResetLoad3dConfig kResets00 = {false, false}, kResets01 = {false, true}, kResets10 = {true, false};

template <typename T> struct Plain { using Type = T; };
template <typename T> struct Plain<TensorTrait<T>> { using Type = T; };

template <typename T> __aicore__ inline T FromBits(uint64_t bits)
{
    return *reinterpret_cast<T*>(&bits);
}

template <typename T> __aicore__ inline GlobalTensor<T> Gm(GM_ADDR address, uint64_t count)
{
    GlobalTensor<T> tensor;
    auto pointer = reinterpret_cast<__gm__ typename Plain<T>::Type*>(address);
    if (count) {
        tensor.SetGlobalBuffer(pointer, count);
    } else {
        tensor.SetGlobalBuffer(pointer);
    }
    return tensor;
}

template <typename T> __aicore__ inline LocalTensor<T> At(TPosition position, uint32_t address, uint32_t count)
{
    TBuffAddr place;
    place.logicPos = static_cast<uint8_t>(position);
    LocalTensor<T> tensor;
    tensor.SetAddr(place);
    tensor.InitBuffer(address, count);
    return tensor;
}

template <typename T> __aicore__ inline LocalTensor<T> Sized(LocalTensor<T> tensor, uint32_t count)
{
    tensor.SetSize(count);
    return tensor;
}

template <typename Tensor> __aicore__ inline Tensor Shaped(Tensor tensor, Numbers lengths, uint8_t count)
{
    uint32_t shape[8];
    for (uint8_t at = 0; at < count; ++at) {
        shape[at] = lengths[at];
    }
    tensor.SetShapeInfo(ShapeInfo(count, shape, count, shape, DataFormat::ND));
    return tensor;
}

// No case may depend on the registers that the one before it left.
__aicore__ inline void Begin()
{
    SetAtomicNone();
#if !ASCHECK_CUBE
#if ASCHECK_ARCH != 1001
    SetMaskNorm();
#endif
    ResetMask();
#endif
}

// Copies the host's token to this core's place. A launch can report success without having run.
__aicore__ inline void Complete(GM_ADDR table, GM_ADDR done)
{
    TPipe pipe;
    PipeBarrier<PIPE_ALL>();
    SetAtomicNone();
    auto held = At<int8_t>(ASCHECK_CUBE && ASCHECK_ARCH == 2201 ? TPosition::A1 : TPosition::VECIN, 0, kTokenBytes);
    DataCopy(held, Gm<int8_t>(table, kTokenBytes), kTokenBytes);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Gm<int8_t>(done + kTokenBytes * GetBlockIdx(), kTokenBytes), held, kTokenBytes);
    PipeBarrier<PIPE_ALL>();
}
