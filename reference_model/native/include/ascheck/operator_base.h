// The arithmetic that the vendor's operator libraries take from the toolkit, on the host and in a kernel.
#pragma once
#include <cstdint>

namespace Ops::Base {
template <typename T> constexpr T FloorDiv(T x, T y) { return y ? x / y : x; }
template <typename T> constexpr T CeilDiv(T x, T y) { return y ? x / y + (x % y != 0 && (x < 0) == (y < 0)) : x; }
template <typename T> constexpr T FloorAlign(T x, T unit) { return unit ? x / unit * unit : 0; }
template <typename T> constexpr T CeilAlign(T x, T unit) { return CeilDiv(x, unit) * unit; }
constexpr uint32_t GetUbBlockSize() { return 32; }
}  // namespace Ops::Base
