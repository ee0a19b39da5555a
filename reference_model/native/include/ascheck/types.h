// The element types. half and bfloat16_t are values of two bytes that round once, to nearest even.
#pragma once
#include <cstdint>
#include <type_traits>

namespace ascheck {
template <int FractionBits> struct Float16 {
    uint16_t bits;
    Float16() = default;
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>>>
    constexpr Float16(Number value) : bits(Round(static_cast<long double>(value))) {}
    template <int Other> constexpr Float16(Float16<Other> value) : bits(Round(static_cast<float>(value))) {}

    constexpr operator float() const {
        const int exponent = (bits & 0x7FFF) >> FractionBits, fraction = bits & (kOne - 1);
        float size = fraction ? __builtin_nanf("") : __builtin_inff();
        if (exponent != 2 * kBias + 1) {
            size = (exponent ? kOne + fraction : fraction) * Power((exponent ? exponent : 1) - kBias - FractionBits);
        }
        return bits & 0x8000 ? -size : size;
    }
    constexpr Float16 operator-() const {
        Float16 negated = *this;
        negated.bits ^= 0x8000;
        return negated;
    }
    template <typename Other> Float16& operator+=(Other other) { return *this = *this + other; }
    template <typename Other> Float16& operator-=(Other other) { return *this = *this - other; }
    template <typename Other> Float16& operator*=(Other other) { return *this = *this * other; }
    template <typename Other> Float16& operator/=(Other other) { return *this = *this / other; }

private:
    static constexpr int kOne = 1 << FractionBits, kBias = (1 << (14 - FractionBits)) - 1;
    static constexpr double Power(int twos) {
        double power = 1;
        for (double base = twos < 0 ? 0.5 : 2; twos; twos /= 2, base *= base) power *= twos % 2 ? base : 1;
        return power;
    }
    static constexpr uint16_t Round(long double value) {
        if (value != value) return 0x7FFF;
        const uint16_t sign = __builtin_signbit(value) ? 0x8000 : 0;
        long double steps = (sign ? -value : value) / Power(1 - kBias - FractionBits);
        int binade = 0;
        for (; steps >= 2 * kOne && binade < 2 * kBias; ++binade) steps /= 2;
        if (binade == 2 * kBias) return sign | (2 * kBias + 1) * kOne;
        const int whole = static_cast<int>(steps);
        const bool up = steps - whole > 0.5 || (steps - whole == 0.5 && whole % 2);
        return sign | (binade * kOne + whole + up);
    }
};

#define ASCHECK_OPERATOR(op)                                                           \
    template <int Bits> constexpr Float16<Bits> operator op(Float16<Bits> a, Float16<Bits> b) { \
        return static_cast<double>(static_cast<float>(a)) op static_cast<float>(b);    \
    }
ASCHECK_OPERATOR(+) ASCHECK_OPERATOR(-) ASCHECK_OPERATOR(*) ASCHECK_OPERATOR(/)
#undef ASCHECK_OPERATOR
}  // namespace ascheck

using half = ascheck::Float16<10>;
using bfloat16_t = ascheck::Float16<7>;
using float16_t = half;
using float32_t = float;

namespace AscendC {
struct int4b_t {
    uint8_t bits;
    int4b_t() = default;
    constexpr int4b_t(int value) : bits(value & 15) {}
    constexpr operator int() const { return (bits ^ 8) - 8; }
};

template <typename T> struct TensorTrait { using LiteType = T; };
}  // namespace AscendC

namespace ascheck {
template <typename T> struct Element { using Type = T; static constexpr bool kTrait = false; };
template <typename T> struct Element<AscendC::TensorTrait<T>> { using Type = T; static constexpr bool kTrait = true; };
template <typename T> using Prim = typename Element<T>::Type;
template <typename T> constexpr int64_t kBits = std::is_same_v<Prim<T>, AscendC::int4b_t> ? 4 : 8 * sizeof(Prim<T>);

template <typename Given> constexpr const char* TypeName() {
    using T = std::remove_cv_t<Prim<Given>>;
    if constexpr (std::is_void_v<T>) return "";
    else if constexpr (std::is_same_v<T, half>) return "half";
    else if constexpr (std::is_same_v<T, bfloat16_t>) return "bfloat16_t";
    else if constexpr (std::is_same_v<T, AscendC::int4b_t>) return "int4b_t";
    else if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float" : "double";
    else {
        static_assert(std::is_integral_v<T>, "a tensor of this element type is not modelled");
        constexpr const char* names[2][4] = {{"uint8_t", "uint16_t", "uint32_t", "uint64_t"},
                                             {"int8_t", "int16_t", "int32_t", "int64_t"}};
        return names[std::is_signed_v<T>][__builtin_ctz(sizeof(T))];
    }
}
}  // namespace ascheck
