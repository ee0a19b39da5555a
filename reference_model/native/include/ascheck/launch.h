// Starting a kernel: from `<<<...>>>`, from ICPU_RUN_KF, or from the command line.
#pragma once
#include <utility>
#ifdef ASCHECK_HALF
#include <typeinfo>
#endif

#include "ascheck/tiling.h"

namespace ascheck {
using CoreBody = void (*)(void*);
template <typename Body> void RunBody(void* closure) { (*static_cast<Body*>(closure))(); }

// A source that asks which core it is on is built twice. The cube cores' build makes its launches known by their types.
bool OfferCubeHalf(const char* launch, CoreBody body);
CoreBody CubeHalf(const char* launch);
#if ASCHECK_HALF == 1
template <typename Body> const bool kIsOffered = OfferCubeHalf(typeid(Body).name(), RunBody<Body>);
#endif

template <typename Body> void Run(int64_t blocks, int cubes, int vectors, Body body) {
#if ASCHECK_HALF == 1
    (void)kIsOffered<Body>;
#elif ASCHECK_HALF == 2
    RunCores(blocks, cubes, vectors, CubeHalf(typeid(Body).name()), RunBody<Body>, &body);
#else
    RunCores(blocks, cubes, vectors, RunBody<Body>, RunBody<Body>, &body);
#endif
}

// The vendor's launch takes any pointer for a buffer, and for a struct that the kernel has by value.
struct AnyPointer {
    void* address;
    template <typename T> operator T*() const { return static_cast<T*>(address); }
    template <typename T, typename = std::enable_if_t<std::is_class_v<T>>> operator T&() const { return *(T*)address; }
};
template <typename T> auto Loosened(T argument) {
    if constexpr (std::is_pointer_v<T>) return AnyPointer{(void*)argument};
    else return argument;
}

// `kernel<<<config>>>(arguments)` is rewritten as `Launch(call, cubes, vectors, config)(arguments)`.
template <typename Kernel, typename... Ignored>
auto Launch(Kernel kernel, int cubes, int vectors, int64_t blocks, Ignored...) {
    return [=](auto... arguments) {
        constexpr bool fits = std::is_invocable_v<Kernel, decltype(arguments)...>;
        if constexpr (fits) Run(blocks, cubes, vectors, [&] { kernel(arguments...); });
        else Run(blocks, cubes, vectors, [&] { kernel(Loosened(arguments)...); });
    };
}

void RequireArguments(int count);
void StartOperator();
int64_t BlocksAskedFor();
void* BufferArgument(int index);
long double NumberArgument(int index, const char* type, long double lowest, long double highest, bool whole);

template <typename T> T Argument(int index) {
    using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_class_v<Pointee> && !std::is_convertible_v<double, Pointee>) {
        Pointee& data = Tiling<-1, Pointee>(BufferArgument(index));
        if constexpr (std::is_pointer_v<T>) return &data;
        else return data;
    } else if constexpr (std::is_pointer_v<T>) {
        return static_cast<T>(BufferArgument(index));
    } else if constexpr (std::is_integral_v<T>) {
        const long double half = std::is_same_v<T, bool> ? 1 : uint64_t{1} << (8 * sizeof(T) - 1);
        const long double lowest = std::is_signed_v<T> ? -half : 0;
        return static_cast<T>(NumberArgument(index, TypeName<T>(), lowest, lowest + 2 * half - 1, true));
    } else {
        static_assert(std::is_convertible_v<double, T>, "a kernel parameter must be a pointer or a number");
        return static_cast<T>(NumberArgument(index, TypeName<T>(), -__builtin_infl(), __builtin_infl(), false));
    }
}

template <typename... Parameters, typename Kernel, size_t... Index>
void RunWithArguments(void (*)(Parameters...), Kernel kernel, int cubes, int vectors, std::index_sequence<Index...>) {
    RequireArguments(sizeof...(Parameters));
    StartOperator();
    Launch(kernel, cubes, vectors, BlocksAskedFor())(Argument<Parameters>(Index)...);
}

// `call` names the kernel in its code, so that each of two builds calls its own.
template <typename... Parameters, typename Kernel>
void RunEntry(void (*kernel)(Parameters...), Kernel call, int cubes, int vectors) {
    RunWithArguments(kernel, call, cubes, vectors, std::index_sequence_for<Parameters...>());
}
}  // namespace ascheck
