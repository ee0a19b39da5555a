// Small helpers of the vendor's that kernels call, though the manual leaves most of them out.

// For Align:
namespace AscendC {
template <typename T> constexpr T Align(T size, T step) { return step ? (size + step - 1) / step * step : 0; }
}
// For AlignDown:
namespace AscendC {
template <typename T> constexpr T AlignDown(T size, T step) { return step ? size / step * step : 0; }
}
// For Ceil:
namespace AscendC {
template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0> constexpr T Ceil(T size, T step) { return (size + step - 1) / step; }
}
// For CeilAlign:
namespace AscendC {
template <typename T> constexpr T CeilAlign(T size, T step) { return (size + step - 1) / step * step; }
constexpr uint16_t CeilAlign(uint16_t size, uint16_t step) { return AlignUp(size, step); }
}
// For CeilDiv:
// The vendor's has 16 bits too, so a larger size is cut.
namespace AscendC {
constexpr uint16_t CeilDiv(uint16_t size, uint16_t step) { return DivCeil(size, step); }
}
// For IsSameTypeV:
namespace AscendC {
template <typename A, typename B> constexpr bool IsSameTypeV = std::is_same_v<A, B>;
}
// For TrueType, FalseType:
namespace AscendC {
using TrueType = std::true_type;
using FalseType = std::false_type;
}
// For GetShapeSize:
namespace AscendC {
inline uint64_t GetShapeSize(const ShapeInfo& info) {
    uint64_t size = 1;
    for (int at = 0; at < info.shapeDim; ++at) size *= info.shape[at];
    return size;
}
}
// For TQueSync:
namespace AscendC {
template <pipe_t from, pipe_t to> struct TQueSync {
    void SetFlag(TEventID id, ascheck::Where at = ascheck::Here()) { set_flag(from, to, id, at); }
    void WaitFlag(TEventID id, ascheck::Where at = ascheck::Here()) { wait_flag(from, to, id, at); }
};
}
// For SetSysWorkSpacePtr:
inline void SetSysWorkSpacePtr(uint8_t* workspace) { AscendC::SetSysWorkspace(workspace); }
// For ConstCeil:
namespace AscendC {
constexpr uint32_t ConstCeil(uint32_t size, uint32_t step) { return DivCeil(size, step); }
}
// For GetScalarBitcodeValue:
namespace AscendC {
template <typename From, typename To = uint64_t> To GetScalarBitcodeValue(From value) {
    To bits{};
    return std::memcpy(&bits, &value, min(sizeof bits, sizeof value)), bits;
}
}
// For AscendCUtils:
namespace AscendC {
struct AscendCUtils {
    using Where = ascheck::Where;
    template <typename T, bool isSetMask = true>
    static void SetMask(uint64_t maskHigh, uint64_t maskLow, Where at = ascheck::Here()) {
        if (isSetMask) SetVectorMask<T>(maskHigh, maskLow, at);
    }
    template <typename T, bool isSetMask = true> static void SetMask(int32_t len, Where at = ascheck::Here()) {
        if (isSetMask) SetVectorMask<T>(len, at);
    }
    template <typename T> static void SetMaskCount(Where at = ascheck::Here()) { AscendC::SetMaskCount(at); }
    template <typename T> static void SetMaskNorm(Where at = ascheck::Here()) { AscendC::SetMaskNorm(at); }
    static void ResetMask(Where at = ascheck::Here()) { AscendC::ResetMask(at); }
    static void SetOverflow(uint64_t keepsInf, Where at = ascheck::Here()) {
        SetSaturationFlag<SaturationMode::FLOAT>(keepsInf != 1, at);
    }
    static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
    static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static constexpr int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
    static constexpr int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }
};
}
// For get_subblockid, get_subblockdim:
inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
// For Async:
namespace AscendC {
enum class EngineType { AIC = 1, AIV = 2 };
template <EngineType engine, auto function, typename... Arguments> void Async(Arguments... arguments) {
    if (ascheck::ThisCore().isCube == (engine == EngineType::AIC)) function(arguments...);
}
}
// For Trap, trap:
namespace AscendC {
[[noreturn]] inline void Trap(ascheck::Where at = ascheck::Here()) {
    std::fprintf(stderr, "%s:%d: Trap was called\n", at.file, at.line), std::abort();
}
}
// For trap:
[[noreturn]] inline void trap(ascheck::Where at = ascheck::Here()) { AscendC::Trap(at); }
// For DumpAccChkPoint:
namespace AscendC {
template <typename Tensor> void DumpAccChkPoint(const Tensor& tensor, uint32_t desc, uint32_t offset, uint32_t count,
                                                ascheck::Where at = ascheck::Here()) {
    DumpTensor(tensor[offset], desc, count, at);
}
}
// For ICachePreLoad, GetICachePreloadStatus, PrintTimeStamp, MetricsProfStart, MetricsProfStop:
// These concern time alone, and the model has none. So a preload of code has always finished.
namespace AscendC {
inline void ICachePreLoad(int64_t) {}
inline int64_t GetICachePreloadStatus() { return 0; }
inline void PrintTimeStamp(uint32_t) {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
}
// For NotifyEvent, WaitEvent:
namespace AscendC {
template <pipe_t pipe> void NotifyEvent(uint16_t flagId, ascheck::Where at = ascheck::Here()) {
    CrossCoreSetFlag<2, pipe>(flagId, at);
}
template <pipe_t pipe = PIPE_S> void WaitEvent(uint16_t flagId, ascheck::Where at = ascheck::Here()) {
    CrossCoreWaitFlag<0, pipe>(flagId, at);
}
}
// For SetSyncBaseAddr, set_ffts_base_addr:
// Flags between cores need no memory in the model.
inline void set_ffts_base_addr(uint64_t) {}
namespace AscendC {
inline void SetSyncBaseAddr(uint64_t) {}
}
// For RepeatReduceSum:
namespace AscendC {
template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                     int32_t /* dstBlkStride */, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride,
                     ascheck::Where at = ascheck::Here()) {
    WholeReduceSum<T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, at);
}
}
// For copy_data_align64:
inline void copy_data_align64(uint8_t* to, const uint8_t* from, uint64_t bytes) { std::memcpy(to, from, bytes); }
// For FixpipeParams:
// Shared headers keep this older form in the branch for cores that never call it.
namespace AscendC {
template <typename T = int32_t> struct FixpipeParams {
    FixpipeParams(uint16_t count = 1, uint16_t length = 1, uint16_t srcGap = 0, uint32_t dstGap = 0)
        : cburstNum(count), burstLen(length), srcStride(srcGap), dstStride(dstGap) {}
    uint16_t cburstNum, burstLen, srcStride;
    uint32_t dstStride;
    struct { QuantMode_t quantPre; uint64_t deqScalar; } quantParams = {};
    struct { bool nz2ndEn; uint16_t ndNum, srcNdStride, dstNdStride, originalNSize; } nz2ndParams = {};
    bool reluEn = false;
    uint8_t unitFlag = 0;
};
template <typename Dst, typename T>
void Fixpipe(const Dst&, const LocalTensor<T>&, const FixpipeParams<T>&, ascheck::Where at = ascheck::Here()) {
    ascheck::Refuse("", "Fixpipe with FixpipeParams is not modelled; with FixpipeParamsV220 it is", at);
}
template <typename Dst, typename T, typename Scales>
void Fixpipe(const Dst& dst, const LocalTensor<T>& src, const Scales&, const FixpipeParams<T>& params,
             ascheck::Where at = ascheck::Here()) {
    Fixpipe(dst, src, params, at);
}
}
