// What the generated kernels share. It keeps to what both CANN 8.1 and CANN 9 have.
#pragma once
#include "kernel_operator.h"
#if ASCHECK_ARCH == 2201 && __has_include("ascheck/control.h")
#include "ascheck/control.h"
#endif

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

// LocalTensor::InitBuffer is marked for removal, and the constructor that replaces it is not in 8.1. In CPU mode both
// refuse a tensor that is empty or starts inside a block, which some APIs allow.
template <typename T> __aicore__ inline LocalTensor<T> At(TPosition position, uint32_t address, uint32_t bytes)
{
    TBuffAddr place = {};
    place.logicPos = static_cast<uint8_t>(position);
    place.bufferAddr = address;
    place.dataLen = bytes;
#ifdef ASCENDC_CPU_DEBUG
    place.dataLen = bytes ? bytes : 32;  // it gives no address for an empty tensor
    place.absAddr = ConstDefiner::Instance().hardwareCpuBufferMap.at(GetPhyType(position)) + address;
#endif
    LocalTensor<T> tensor;
    tensor.SetAddr(place);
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

// A kernel inherits the registers that the one before it left. The switches in CTRL can be read, so a case runs with
// those that its golden was made under, and then puts back what it found. CANN 8.1 has no SetSaturationFlag.
class Switches {
public:
#if ASCHECK_ARCH == 2201
    __aicore__ inline Switches() : found_(get_ctrl()) { set_ctrl((found_ & ~kAll) | kKeepsInfinity); }
    __aicore__ inline ~Switches() { set_ctrl((get_ctrl() & ~kAll) | (found_ & kAll)); }

private:
    static constexpr uint64_t kHf32 = 3ULL << 46, kKeepsInfinity = 1ULL << 48, kMmadLayout = 1ULL << 51;
    static constexpr uint64_t kIntegersClamp = 1ULL << 53, kCastsWrap = 1ULL << 59;
    static constexpr uint64_t kAll = kHf32 | kKeepsInfinity | kMmadLayout | kIntegersClamp | kCastsWrap;
    uint64_t found_;
#else
    __aicore__ inline Switches() {}
#endif
};

// The older chips have both units in each core.
#define ASCHECK_HAS_VECTOR (!ASCHECK_CUBE || ASCHECK_ARCH != 2201)
#define ASCHECK_HAS_CUBE (ASCHECK_CUBE || ASCHECK_ARCH != 2201)

// The other registers that have a default, which a case and the card's next user may both rely on. The rest, such as
// the deq scale and the feature map, have none and cannot be read, so every kernel must set them before it uses them.
__aicore__ inline void SetDefaults()
{
    SetAtomicNone();
#if ASCHECK_HAS_VECTOR && ASCHECK_ARCH != 1001
    SetMaskNorm();
    for (uint8_t number = 0; number < 4; ++number) {
        CheckLocalMemoryIAParam watch;
        watch.enableBit = number;
        CheckLocalMemoryIA(watch);
    }
#endif
#if ASCHECK_HAS_VECTOR
    ResetMask();
#endif
#if ASCHECK_HAS_CUBE && ASCHECK_ARCH != 1001
    SetLoadDataBoundary(0);
    SetLoadDataPaddingValue<uint16_t>(0);
#endif
#if ASCHECK_CUBE && ASCHECK_ARCH == 2201
    SetLoadDataRepeat(LoadDataRepeatParam(0, 1, 0));
#endif
}

// Resets the registers, and copies the host's token to this core's place: a launch can report success and not run.
__aicore__ inline void Complete(GM_ADDR table, GM_ADDR done)
{
    TPipe pipe;
    PipeBarrier<PIPE_ALL>();
    SetDefaults();
    auto held = At<int8_t>(ASCHECK_HAS_VECTOR ? TPosition::VECIN : TPosition::A1, 0, kTokenBytes);
    DataCopy(held, Gm<int8_t>(table, kTokenBytes), kTokenBytes);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Gm<int8_t>(done + kTokenBytes * GetBlockIdx(), kTokenBytes), held, kTokenBytes);
    PipeBarrier<PIPE_ALL>();
}
