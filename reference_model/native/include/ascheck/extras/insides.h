// What lies behind the vendor's APIs, where its operator libraries reach past them. Each is the API that it serves.

// For DataCopyGM2UBImpl, DataCopyUB2GMImpl:
namespace AscendC {
template <typename T> void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& params, ascheck::Where at = ascheck::Here()) {
    DataCopy(ascheck::OnChip(dst), ascheck::OnPointer(src), params, at);
}
template <typename T> void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params, ascheck::Where at = ascheck::Here()) {
    DataCopy(ascheck::OnPointer(dst), ascheck::OnChip(src), params, at);
}
}
// For DataCopyPadGm2UBImpl, DataCopyPadUB2GMImpl:
namespace AscendC {
template <typename T, typename Params = DataCopyExtParams, typename Padding = DataCopyPadExtParams<T>>
void DataCopyPadGm2UBImpl(T* dst, T* src, const Params& params, const Padding& padding, ascheck::Where at = ascheck::Here()) {
    DataCopyPad(ascheck::OnChip(dst), ascheck::OnPointer(src), params, padding, at);
}
template <typename T, typename Params = DataCopyExtParams>
void DataCopyPadUB2GMImpl(T* dst, T* src, const Params& params, ascheck::Where at = ascheck::Here()) {
    DataCopyPad(ascheck::OnPointer(dst), ascheck::OnChip(src), params, at);
}
}
// For TransDataTo5HDImpl:
namespace AscendC {
template <typename T>
void TransDataTo5HDImpl(T* dst[16], T* src[16], const TransDataTo5HDParams& params, ascheck::Where at = ascheck::Here()) {
    TransDataTo5HD<T>((uint64_t*)dst, (uint64_t*)src, params, at);
}
template <typename T>
void TransDataTo5HDImpl(uint64_t dst[16], uint64_t src[16], const TransDataTo5HDParams& params, ascheck::Where at = ascheck::Here()) {
    TransDataTo5HD<T>(dst, src, params, at);
}
}
// For Load3DSetFMatrixCal, Load3DSetFMatrixBCal:
namespace AscendC {
inline void Load3DSetFMatrixCal(uint16_t height, uint16_t width, const uint8_t pads[4], ascheck::Where at = ascheck::Here()) {
    SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_LEFT, at);
}
inline void Load3DSetFMatrixBCal(uint16_t, uint16_t, const uint8_t[4], ascheck::Where at = ascheck::Here()) {
    ascheck::Refuse("", "FmatrixMode::FMATRIX_RIGHT is not modelled", at);
}
}
// For SetFixPipeConfig:
namespace AscendC {
template <typename T, bool setRelu>
void SetFixPipeConfig(const LocalTensor<T>& table, bool isUnitFlag = false, ascheck::Where at = ascheck::Here()) {
    if (setRelu) ascheck::Refuse("", "SetFixPipeConfig with setRelu is not modelled", at);
    SetFixPipeConfig<T>(table, isUnitFlag, at);
}
}
// For LoadData2DParamsV2:
// This form is for later chips. Shared headers keep it in a branch for them.
namespace AscendC {
struct LoadData2DParamsV2 {
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};
template <typename T, typename Params, std::enable_if_t<std::is_same_v<Params, LoadData2DParamsV2>, int> = 0>
void LoadData(const LocalTensor<T>&, const ascheck::Tensor<T>&, const Params&, ascheck::Where at = ascheck::Here()) {
    ascheck::Refuse("", "LoadData with LoadData2DParamsV2 is for later chips, and is not modelled", at);
}
}
// For g_tilingKey:
// A kernel that is built with no key may set its own.
inline uint64_t g_tilingKey;
inline uint64_t& TILING_KEY_VAR = g_tilingKey;
// For Barrier:
// It only keeps the compiler from moving memory accesses past it.
namespace AscendC {
inline void Barrier() { asm volatile("" ::: "memory"); }
}
// For OOMCheckAddrRange:
// It tells the vendor's own checker of a buffer's size, which the model knows.
namespace AscendC {
template <typename T> void OOMCheckAddrRange(T*, uint64_t) {}
}
