// Small helpers of the vendor's that kernels call, though the manual leaves most of them out.

// For Align:
namespace AscendC {
template <typename T> constexpr T Align(T size, T step) { return step ? (size + step - 1) / step * step : 0; }
}
// For AlignDown:
namespace AscendC {
template <typename T> constexpr T AlignDown(T size, T step) { return step ? size / step * step : 0; }
}
// For ConstCeil:
namespace AscendC {
constexpr uint32_t ConstCeil(uint32_t size, uint32_t step) { return DivCeil(size, step); }
}
// For GetScalarBitcodeValue:
namespace AscendC {
template <typename From, typename To> To GetScalarBitcodeValue(From value) {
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
// For Trap:
namespace AscendC {
[[noreturn]] inline void Trap(ascheck::Where at = ascheck::Here()) {
    std::fprintf(stderr, "%s:%d: Trap was called\n", at.file, at.line), std::abort();
}
}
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
