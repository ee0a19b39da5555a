// The shape that the library's host functions take, and what the specs' formulas need in C++.
#pragma once
#include <optional>
#include <string_view>

#include "ascheck/enums.h"
#include "ascheck/host/tiling_data.h"
#include "ascheck/host/types.h"
#include "ascheck/tilings.h"
#include "tiling/platform/platform_ascendc.h"

// The members of a tiling struct of the library, as host code has it.
#define ASCHECK_TILING_FIELD(type, name)             \
    void set_##name(type given) { name = given; } \
    type get_##name() const { return name; }
#define ASCHECK_SAVING                                  \
    size_t GetDataSize() const { return sizeof *this; } \
    void SaveToBuffer(void* to, size_t capacity) const { memcpy_s(to, capacity, this, sizeof *this); }

namespace ge {
class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}
    size_t GetDimNum() const { return dims_.size(); }
    int64_t GetDim(size_t at) const { return at < dims_.size() ? dims_[at] : 0; }
    graphStatus SetDim(size_t at, int64_t size) { return at < dims_.size() ? dims_[at] = size, GRAPH_SUCCESS : GRAPH_FAILED; }
    std::vector<int64_t> GetDims() const { return dims_; }
    int64_t GetShapeSize() const {
        return std::accumulate(dims_.begin(), dims_.end(), int64_t{!dims_.empty()}, std::multiplies<>());
    }

private:
    std::vector<int64_t> dims_;
};
}  // namespace ge

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC

namespace ascheck::formulas {
using Numbers = std::vector<int64_t>;

struct Target {
    std::string_view name;
    int64_t host_ub_size;
};

struct Type {
    std::string_view name;  // only of the floats, as sizes tell the integers apart
    int64_t bits;
    int64_t size_of(int64_t elements) const { return (elements * bits + 7) / 8; }
    int64_t elements_in(int64_t size) const { return size * 8 / bits; }
};

inline Numbers Taken(const ge::Shape& shape) { return shape.GetDims(); }
inline Type Taken(ge::DataType type) {
    const std::string_view name = type == ge::DT_FLOAT ? "float" : type == ge::DT_FLOAT16 ? "half" : type == ge::DT_BF16 ? "bfloat16_t" : "";
#define ASCHECK_ENTRY(ignored, number, size) \
    if (type == number) return {name, size > ge::kDataTypeSizeBitOffset ? size - ge::kDataTypeSizeBitOffset : size * 8};
    ASCHECK_DATA_TYPES(ASCHECK_ENTRY)
#undef ASCHECK_ENTRY
    return {name, 0};
}
template <typename T> auto Taken(const T& value) {
    if constexpr (std::is_enum_v<T>) return std::string_view(ascheck::Name(value));
    else if constexpr (std::is_integral_v<T>) return static_cast<int64_t>(value);
    else return value;
}

inline int64_t At(const Numbers& all, int64_t at) { return all.at(at < 0 ? at + all.size() : at); }
inline Numbers Slice(const Numbers& all, std::optional<int64_t> first, std::optional<int64_t> stop) {
    const int64_t size = all.size();
    const auto place = [&](int64_t at) { return all.begin() + std::clamp<int64_t>(at < 0 ? at + size : at, 0, size); };
    return Numbers(place(first.value_or(0)), std::max(place(first.value_or(0)), place(stop.value_or(size))));
}

template <typename... T> int64_t min_(T... values) { return std::min<int64_t>({values...}); }
template <typename... T> int64_t max_(T... values) { return std::max<int64_t>({values...}); }
inline int64_t bool_(int64_t number) { return number != 0; }
inline int64_t rank_(const Numbers& all) { return all.size(); }
inline int64_t prod_(const Numbers& all) { return std::accumulate(all.begin(), all.end(), int64_t{1}, std::multiplies<>()); }
inline int64_t gcd_(int64_t one, int64_t other) { return std::gcd(one, other); }
inline int64_t ceil_div_(int64_t number, int64_t divisor) { return (number + divisor - 1) / divisor; }
inline int64_t round_up_(int64_t number, int64_t unit) { return ceil_div_(number, unit) * unit; }
inline int64_t largest_divisor_(int64_t number, int64_t most) {
    while (most > 1 && number % most) --most;
    return max_(most, 1);
}
inline int64_t power_of_two_(int64_t number) { return number > 1 ? 2 * power_of_two_(number / 2) : 1; }
inline int64_t halved_to_(int64_t number, int64_t most) { return number > most ? halved_to_(number / 2, most) : number; }
inline int64_t float_bits_(float number) {
    uint32_t bits;
    std::memcpy(&bits, &number, sizeof bits);
    return bits;
}
}  // namespace ascheck::formulas

// Only the host program of an operator keeps a list of them.
[[gnu::weak]] int ascheck::RegisterTilingData(const char*) { return 0; }
