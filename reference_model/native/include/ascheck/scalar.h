// What a kernel's scalar code uses besides C++ itself.
#pragma once
#include <math.h>

#include "ascheck/tensors.h"

// The compiler has these built in. The empty pack makes them lose to any template of a kernel's own.
template <typename A, typename B, typename... None>
constexpr std::enable_if_t<!sizeof...(None), std::common_type_t<A, B>> min(A a, B b, None...) { return b < a ? b : a; }
template <typename A, typename B, typename... None>
constexpr std::enable_if_t<!sizeof...(None), std::common_type_t<A, B>> max(A a, B b, None...) { return a < b ? b : a; }

#define likely(condition) (condition)
#define unlikely(condition) (condition)

namespace AscendC {

template <typename A, typename B> using IsSameType = std::is_same<A, B>;
template <bool Which, typename A, typename B> using Conditional = std::conditional<Which, A, B>;
template <typename T, typename... Others> constexpr bool SupportType() { return (std::is_same_v<T, Others> || ...); }

namespace Std {
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::is_same, std::is_same_v;
using std::false_type, std::true_type, std::is_integral, std::is_integral_v, std::is_floating_point;
using ::max, ::min;
}  // namespace Std

constexpr uint32_t DivCeil(uint32_t size, uint32_t step) { return (size + step - 1) / step; }
constexpr uint32_t Ceil(uint32_t size, uint32_t step) { return DivCeil(size, step); }
constexpr uint32_t AlignUp(uint32_t size, uint32_t step) { return DivCeil(size, step) * step; }
constexpr int32_t CeilDivision(int32_t size, int32_t step) { return step ? (size + step - 1) / step : 0; }

constexpr float ToFloat(bfloat16_t value) { return value; }
constexpr bfloat16_t ToBfloat16(float value) { return value; }
constexpr float Cast(bfloat16_t value) { return value; }
constexpr bfloat16_t Cast(float value) { return value; }

// The model has no time.
inline int64_t GetSystemCycle() { return 0; }

template <typename T> class TensorDesc {
public:
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
    uint64_t GetDim() const { return dimensions_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t dimension) const { return shape_[dimension]; }
    T* GetDataPtr() const { return data_; }
    GlobalTensor<T> GetDataObj() const {
        GlobalTensor<T> tensor;
        uint64_t count = 1;
        for (uint32_t at = 0; at < dimensions_; ++at) count *= shape_[at];
        return tensor.SetGlobalBuffer(data_, count), tensor;
    }

private:
    friend class ListTensorDesc;
    uint64_t* shape_ = nullptr;
    T* data_ = nullptr;
    uint32_t dimensions_ = 0, index_ = 0;
};

// In 64-bit words: the byte offset of the pointers; for each tensor its rank, with a number in the high half, and its
// shape; then the pointers.
class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* data, uint32_t = ~0u, uint32_t = ~0u) { Init(data); }
    void Init(void* data, uint32_t = ~0u, uint32_t = ~0u) { words_ = static_cast<uint64_t*>(data); }
    uint32_t GetSize() const { return words_[1] >> 32 ? words_[1] >> 32 : (Pointers()[-Pitch()] >> 32) + 1; }
    template <typename T> T* GetDataPtr(uint32_t index) const { return reinterpret_cast<T*>(Pointers()[index]); }
    template <typename T> void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
        desc.dimensions_ = Rank(), desc.index_ = index, desc.data_ = GetDataPtr<T>(index);
        for (uint32_t at = 0; at < Rank(); ++at) desc.shape_[at] = words_[2 + index * Pitch() + at];
    }

private:
    uint32_t Rank() const { return words_[1]; }
    int64_t Pitch() const { return Rank() ? 1 + Rank() : 2; }
    uint64_t* Pointers() const { return words_ + words_[0] / 8; }
    uint64_t* words_ = nullptr;
};

}  // namespace AscendC
