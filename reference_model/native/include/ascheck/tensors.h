// LocalTensor and GlobalTensor.
#pragma once
#include "ascheck/bridge.h"
#include "ascheck/enums.h"

namespace AscendC {
template <typename T> using PrimT = ascheck::Prim<T>;
using QuePosition = TPosition;
using TTagType = int32_t;
enum class Hardware { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT };
enum class CacheRwMode { READ = 1, WRITE, RW };
constexpr int K_MAX_DIM = ascheck::kMostDimensions, K_MAX_SHAPE_DIM = K_MAX_DIM;

struct ShapeInfo {
    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[K_MAX_DIM] = {}, originalShape[K_MAX_DIM] = {};
    DataFormat dataFormat = DataFormat::ND;
    ShapeInfo() = default;
    ShapeInfo(uint8_t count, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(count, sizes, count, sizes, format) {}
    ShapeInfo(uint8_t count, const uint32_t sizes[], uint8_t originalCount, const uint32_t original[], DataFormat format)
        : shapeDim(count), originalShapeDim(originalCount), dataFormat(format) {
        for (int at = 0; at < count && at < K_MAX_DIM; ++at) shape[at] = sizes[at];
        for (int at = 0; at < originalCount && at < K_MAX_DIM; ++at) originalShape[at] = original[at];
    }
};

struct SliceInfo {
    uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 1, shapeValue = 0;
    SliceInfo() = default;
    SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t burst, uint32_t length = 0)
        : startIndex(start), endIndex(end), stride(gap), burstLen(burst), shapeValue(length) {}
};

struct TBuffAddr {
    uint32_t dataLen = 0, bufferAddr = 0;
    uint8_t logicPos = 0;
};
}  // namespace AscendC

namespace ascheck {
// Of a tensor's insides, kernels set `address_.logicPos`. It lies over the tensor's window.
struct Address {
    struct Position {
        Window window;
        operator uint8_t() const { return window.logical; }
        void operator=(uint8_t position) {
            window.position = Name(static_cast<AscendC::TPosition>(position)), window.logical = position;
        }
    } logicPos;
};

template <typename T> class Tensor {
public:
    using PrimType = Prim<T>;
    union {
        Window window;
        Address address_;
    };
    constexpr Tensor() : window() {}

    PrimType GetValue(uint64_t index, Where at = Here()) const {
        Call call = Put(Call("GetValue", "plain", at), "src");
        return call.Number("index", index).Text("result", "value").template AskFor<PrimType>();
    }
    void SetValue(uint64_t index, PrimType value, Where at = Here()) const {
        Put(Call("SetValue", "plain", at), "dst").Number("index", index).Scalar("value", value).Send();
    }
    template <typename Given> void SetValue(uint64_t index, std::common_type_t<Given> value, Where at = Here()) const {
        SetValue(index, static_cast<PrimType>(value), at);
    }
    uint32_t GetSize(Where at = Here()) const {
        if (window.size >= 0 || !window.pointer) return window.size < 0 ? 0 : window.size * 8 / kBits<T>;
        return Put(Call("GetSize", "plain", at), "src").Ask();
    }
    void SetShapeInfo(const AscendC::ShapeInfo& info) {
        static_assert(!Element<T>::kTrait, "[trait-api] a TensorTrait tensor has no ShapeInfo");
        window.dimensions = info.shapeDim < kMostDimensions ? info.shapeDim : kMostDimensions;
        std::memcpy(window.shape, info.shape, sizeof window.shape);
        window.originalDimensions = info.originalShapeDim < kMostDimensions ? info.originalShapeDim : kMostDimensions;
        std::memcpy(window.originalShape, info.originalShape, sizeof window.originalShape);
    }
    AscendC::ShapeInfo GetShapeInfo(Where at = Here()) const {
        static_assert(!Element<T>::kTrait, "[trait-api] a TensorTrait tensor has no ShapeInfo");
        if (!window.dimensions) Refuse("slice-shape-known", "this tensor has been given no ShapeInfo", at);
        return AscendC::ShapeInfo(window.dimensions, window.shape, window.originalDimensions, window.originalShape,
                                  AscendC::DataFormat::ND);
    }
    Call Put(Call call, const char* name) const { return call.Place(name, window, TypeName<T>(), Element<T>::kTrait); }

    // What `tensor(index)` gives: it reads or writes when it is used.
    struct Cell {
        const Tensor& tensor;
        uint64_t index;
        Where at;
        operator PrimType() const { return tensor.GetValue(index, at); }
        template <typename Number, typename = std::enable_if_t<std::is_class_v<PrimType> && std::is_arithmetic_v<Number>>>
        explicit operator Number() const { return static_cast<Number>(tensor.GetValue(index, at)); }
        void operator=(PrimType value) const { tensor.SetValue(index, value, at); }
        void operator=(const Cell& other) const { *this = static_cast<PrimType>(other); }
#define ASCHECK_UPDATE(op) \
        template <typename Other> void operator op##=(Other other) const { *this = PrimType(PrimType(*this) op other); }
        ASCHECK_UPDATE(+) ASCHECK_UPDATE(-) ASCHECK_UPDATE(*) ASCHECK_UPDATE(/) ASCHECK_UPDATE(|) ASCHECK_UPDATE(&)
#undef ASCHECK_UPDATE
    };
    Cell operator()(uint64_t index, Where at = Here()) const { return {*this, index, at}; }

protected:
    void Skip(int64_t elements) {
        window.offset += elements * kBits<T> / 8;
        if (window.size >= 0) window.size = window.size > elements * kBits<T> / 8 ? window.size - elements * kBits<T> / 8 : 0;
    }
};

// What an operator on two tensors gives: the call, which waits for its destination.
template <typename Run> struct Deferred {
    Run run;
    Where at = Here("an operator on whole tensors", 0);
};
template <typename Run> Deferred(Run) -> Deferred<Run>;

// A softmax that is given no shape takes the two of its source's ShapeInfo.
template <typename Shape> Shape OrShapeOf(const Shape& given, const Window& src) {
    if ((given.srcM && given.srcK) || !src.dimensions || !src.originalDimensions) return given;
    Shape found{1, src.shape[src.dimensions - 1], 1, src.originalShape[src.originalDimensions - 1]};
    for (int at = 0; at < src.dimensions - 1; ++at) found.srcM *= src.shape[at];
    for (int at = 0; at < src.originalDimensions - 1; ++at) found.oriSrcM *= src.originalShape[at];
    return found;
}

inline void PutSlices(Call& call, const char* name, const AscendC::SliceInfo* slices, uint32_t count) {
    uint64_t words[5 * kMostDimensions];
    int used = 0;
    for (const AscendC::SliceInfo* it = slices; it < slices + count && used < 5 * kMostDimensions; ++it) {
        const uint32_t fields[] = {it->startIndex, it->endIndex, it->stride, it->burstLen, it->shapeValue};
        for (uint32_t field : fields) words[used++] = field;
    }
    call.Words(name, words, used);
}
}  // namespace ascheck

namespace AscendC {
template <typename T> class LocalTensor : public ascheck::Tensor<T> {
public:
    LocalTensor() = default;
    LocalTensor(TPosition position, uint32_t address, uint32_t count) {
        this->window.position = ascheck::Name(position), this->window.logical = int(position);
        InitBuffer(address, count);
    }
    template <typename Run> void operator=(const ascheck::Deferred<Run>& call) const { call.run(*this, call.at); }
    LocalTensor operator[](uint32_t offset) const {
        LocalTensor rest = *this;
        rest.Skip(offset);
        return rest;
    }
    template <typename Other> LocalTensor<Other> ReinterpretCast() const {
        LocalTensor<Other> other;
        other.window = this->window;
        return other;
    }
    uint64_t GetPhyAddr(uint32_t offset = 0, ascheck::Where at = ascheck::Here()) const {
        return ascheck::ubStart + (*this)[offset].Put(ascheck::Call("GetPhyAddr", "plain", at), "src").Ask();
    }
    void SetSize(uint32_t count) { this->window.size = (count * ascheck::kBits<T> + 7) / 8; }
    uint32_t GetLength() const { return this->window.size < 0 ? 0 : this->window.size; }
    void SetAddr(const TBuffAddr& address) {
        this->window = {ascheck::Name(static_cast<TPosition>(address.logicPos)), 0, nullptr, address.bufferAddr, address.dataLen};
        this->window.logical = address.logicPos;
    }
    template <typename Other> void SetAddrWithOffset(const LocalTensor<Other>& src, uint32_t offset) {
        this->window = src[offset].window;
    }
    void SetBufferLen(uint32_t bytes) { this->window.size = bytes; }
    int32_t GetPosition() const { return this->window.logical; }
    void SetUserTag(TTagType tag, ascheck::Where at = ascheck::Here()) { OnBlock("SetUserTag", at).Number("tag", tag).Send(); }
    TTagType GetUserTag(ascheck::Where at = ascheck::Here()) const { return OnBlock("GetUserTag", at).Ask(); }
    void InitBuffer(uint32_t address, uint32_t count) {
        this->window.offset = address;
        SetSize(count);
    }

private:
    ascheck::Call OnBlock(const char* api, ascheck::Where at) const {
        if (!this->window.handle) ascheck::Refuse("wrong-queue", "the tensor came from no queue, so it has no tag", at);
        return ascheck::Call(api, "plain", at).Text("tensor", this->window.position, this->window.handle);
    }
};

template <typename T> class GlobalTensor : public ascheck::Tensor<T> {
public:
    void SetGlobalBuffer(PrimT<T>* buffer) { this->window = {nullptr, 0, (char*)buffer}; }
    void SetGlobalBuffer(PrimT<T>* buffer, uint64_t count) {
        this->window = {nullptr, 0, (char*)buffer, 0, static_cast<int64_t>((count * ascheck::kBits<T> + 7) / 8)};
    }
    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest = *this;
        rest.Skip(offset);
        return rest;
    }
    template <auto...> void SetL2CacheHint(CacheMode) {}  // the model has no L2
    PrimT<T>* GetPhyAddr(uint64_t offset = 0) const {
        return (PrimT<T>*)(this->window.pointer + this->window.offset + offset * ascheck::kBits<T> / 8);
    }
};

// Hands out fixed addresses, one after another.
template <Hardware Memory = Hardware::UB> class LocalMemAllocator {
public:
    uint32_t GetCurAddr() const { return next_; }
    template <TPosition Position, typename T> LocalTensor<T> Alloc(uint32_t count) {
        LocalTensor<T> tensor(Position, next_, count);
        next_ += tensor.GetLength();
        return tensor;
    }
    template <TPosition Position, typename T, uint32_t Count> LocalTensor<T> Alloc() { return Alloc<Position, T>(Count); }
    template <typename T> LocalTensor<T> Alloc(uint32_t count) { return Alloc<kPositions[int(Memory)], T>(count); }
    template <typename T, uint32_t Count> LocalTensor<T> Alloc() { return Alloc<T>(Count); }

private:
    static constexpr TPosition kPositions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                               TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    uint32_t next_ = 0;
};
}  // namespace AscendC
