// What pointers into the core's own memories need, and the intrinsics that are more than one call.

// For ascheck_pointers, ascheck_intrinsics, DataCopyGM2UBImpl, DataCopyUB2GMImpl, DataCopyPadGm2UBImpl, DataCopyPadUB2GMImpl:
namespace ascheck {
static const uint64_t kOpensUb = ubStart = kUbWindow;

// An address has no length, so the end of its memory is all that bounds the call.
template <typename T> auto OnChip(T* pointer, AscendC::TPosition position = AscendC::TPosition::VECCALC) {
    AscendC::LocalTensor<std::conditional_t<std::is_void_v<T>, uint8_t, std::remove_cv_t<T>>> tensor;
    return tensor.window = {Name(position), 0, nullptr, static_cast<uint32_t>(uintptr_t(pointer))}, tensor;
}
// For an intrinsic whose name gives the width of its elements, whatever its pointers' type.
template <typename T, typename Bits>
using Sized = std::conditional_t<!std::is_void_v<T> && sizeof(std::conditional_t<std::is_void_v<T>, char, T>) == sizeof(Bits), T, Bits>;
}
// For get_imm:
inline uint64_t get_imm(uint64_t address) { return ascheck::ubStart + address; }
// For vcmax, vcmin:
enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };
namespace ascheck {
inline AscendC::ReduceOrder OrderOf(Order_t order) {
    using To = AscendC::ReduceOrder;
    constexpr To orders[] = {To::ORDER_VALUE_INDEX, To::ORDER_INDEX_VALUE, To::ORDER_ONLY_VALUE, To::ORDER_ONLY_INDEX};
    return orders[order];
}
}
// For dcci:
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
inline void dcci(const volatile void* address, uint64_t isEntire, uint64_t to = CACHELINE_ALL,
                 ascheck::Where at = ascheck::Here()) {
    // All of the cache needs no address, and kernels give none.
    ascheck::Call call("DataCacheCleanAndInvalid", "directed", at);
    if (isEntire) AscendC::LocalTensor<uint8_t>(AscendC::TPosition::A1, 0, 0).Put(call, "dst");
    else ascheck::OnPointer((uint8_t*)address).Put(call, "dst");
    call.Text("entireType", ascheck::Name(AscendC::CacheLine(isEntire != 0)));
    call.Text("dcciDst", ascheck::Name(AscendC::DcciDst(to))).Ask();
}
// For ffts_cross_core_sync:
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t word, ascheck::Where at = ascheck::Here()) {
    ascheck::Call call("CrossCoreSetFlag", "plain", at);
    call.Number("flagId", word >> 8 & 15).Number("modeId", word >> 4 & 3).Text("pipe", ascheck::Name(pipe)).Send();
}
// For PAD_NONE:
constexpr pad_t PAD_NONE = pad_t::PAD_NONE;
// For addr_cal_mode_t, load_cbuf_to_ca, load_cbuf_to_cb, load_cbuf_to_ca_transpose, load_cbuf_to_cb_transpose:
enum addr_cal_mode_t { inc, dec };
// For dsb:
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
inline void dsb(mem_dsb_t memory, ascheck::Where at = ascheck::Here()) {
    ascheck::Call("DataSyncBarrier", "plain", at).Text("memory", ascheck::Name(AscendC::MemDsbT(memory))).Ask();
}
// For sbitset0, sbitset1:
constexpr uint64_t sbitset0(uint64_t word, int64_t bit) { return word & ~(uint64_t{1} << bit); }
constexpr uint64_t sbitset1(uint64_t word, int64_t bit) { return word | uint64_t{1} << bit; }
// For clz:
inline int64_t clz(uint64_t word, ascheck::Where at = ascheck::Here()) { return AscendC::ScalarCountLeadingZero(word, at); }
