// Other ways to write the calls that the specs declare.
#pragma once
#include "ascheck/apis.h"

namespace ascheck {
template <typename T> AscendC::GlobalTensor<T> OnPointer(T* pointer) {
    AscendC::GlobalTensor<T> tensor;
    return tensor.SetGlobalBuffer(pointer), tensor;
}
}  // namespace ascheck

namespace AscendC {

template <typename T> T ReadGmByPassDCache(T* address, ascheck::Where at = ascheck::Here()) {
    return ReadGmByPassDCache(ascheck::OnPointer(address), at);
}
template <typename T> void WriteGmByPassDCache(T* address, PrimT<T> value, ascheck::Where at = ascheck::Here()) {
    WriteGmByPassDCache(ascheck::OnPointer(address), value, at);
}

template <typename U, typename T, RoundMode roundMode> T Cast(U value, ascheck::Where at = ascheck::Here()) {
    return ScalarCast<U, T, roundMode>(value, at);
}

// With no type, these give the register: the sum's bits are its lowest, and the model has zeros above them.
inline int64_t GetReduceRepeatSumSpr(ascheck::Where at = ascheck::Here()) {
    return ascheck::Call("GetReduceRepeatSumSpr", "plain", at).Text("T", "float").Ask();
}
inline int64_t GetAccVal(ascheck::Where at = ascheck::Here()) { return GetReduceRepeatSumSpr(at); }

// `dst = a + b` takes all of dst, and `dst = a < b` all of a.
#define ASCHECK_OPERATOR(op, call)                                                         \
    template <typename T> auto operator op(const LocalTensor<T>& a, const LocalTensor<T>& b) { \
        return ascheck::Deferred{[=](const auto& dst, ascheck::Where at) { call; }};       \
    }
ASCHECK_OPERATOR(+, Add(dst, a, b, dst.GetSize(), at)) ASCHECK_OPERATOR(-, Sub(dst, a, b, dst.GetSize(), at))
ASCHECK_OPERATOR(*, Mul(dst, a, b, dst.GetSize(), at)) ASCHECK_OPERATOR(/, Div(dst, a, b, dst.GetSize(), at))
ASCHECK_OPERATOR(&, And(dst, a, b, dst.GetSize(), at)) ASCHECK_OPERATOR(|, Or(dst, a, b, dst.GetSize(), at))
#define ASCHECK_COMPARISON(op, mode) ASCHECK_OPERATOR(op, Compare(dst, a, b, CMPMODE::mode, a.GetSize(), at))
ASCHECK_COMPARISON(<, LT) ASCHECK_COMPARISON(>, GT) ASCHECK_COMPARISON(==, EQ)
ASCHECK_COMPARISON(<=, LE) ASCHECK_COMPARISON(>=, GE) ASCHECK_COMPARISON(!=, NE)
#undef ASCHECK_COMPARISON
#undef ASCHECK_OPERATOR

constexpr int NCHW_CONV_ADDR_LIST_SIZE = 16;

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16], const TransDataTo5HDParams& params,
                    ascheck::Where at = ascheck::Here()) {
    uint64_t to[16], from[16];
    for (int it = 0; it < 16; ++it) to[it] = dst[it].GetPhyAddr(0, at), from[it] = src[it].GetPhyAddr(0, at);
    TransDataTo5HD<T>(to, from, params, at);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src, const TransDataTo5HDParams& params,
                    ascheck::Where at = ascheck::Here()) {
    uint64_t to[16], from[16];
    for (int it = 0; it < 16; ++it) to[it] = dst.GetValue(it, at), from[it] = src.GetValue(it, at);
    TransDataTo5HD<T>(to, from, params, at);
}

// The elements are printed in one row, whatever the shape.
template <typename T> void DumpTensor(const ascheck::Tensor<T>& tensor, uint32_t desc, uint32_t count, const ShapeInfo&,
                                      ascheck::Where at = ascheck::Here()) {
    DumpTensor(tensor, desc, count, at);
}

// Launches run one after another in the model, so these hints to overlap them have nothing to do.
template <auto...> void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}

}  // namespace AscendC

namespace ascheck {
inline void Flag(const char* api, pipe_t from, pipe_t to, int64_t id, Where at) {
    char event[16];
    std::snprintf(event, sizeof event, "%s_%s", Name(from) + 5, Name(to) + 5);
    Call(api, "plain", at).Number("eventID", id).Text("event", event).Ask();
}
}  // namespace ascheck

// The compiler's intrinsics for order.
inline void pipe_barrier(pipe_t pipe, ascheck::Where at = ascheck::Here()) {
    ascheck::Call("PipeBarrier", "plain", at).Text("pipe", ascheck::Name(pipe)).Ask();
}
inline void set_flag(pipe_t from, pipe_t to, int64_t id, ascheck::Where at = ascheck::Here()) {
    ascheck::Flag("SetFlag", from, to, id, at);
}
inline void wait_flag(pipe_t from, pipe_t to, int64_t id, ascheck::Where at = ascheck::Here()) {
    ascheck::Flag("WaitFlag", from, to, id, at);
}
