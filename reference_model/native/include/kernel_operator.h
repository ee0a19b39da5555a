// Ascend C for the reference model. This is not the vendor's header, and builds nothing for a device.
#pragma once
#include <cassert>
#include <cstdio>
#include <cstdlib>

// `source.py` defines this so that each use shows in the preprocessor's output, then reads and removes them.
#ifndef ASCHECK_FACT
#define ASCHECK_FACT(...)
#endif

#define __aicore__ ASCHECK_FACT(ascheck_device)
#define __global__ ASCHECK_FACT(ascheck_global)
#define __gm__
#define __ubuf__ ASCHECK_FACT(ascheck_pointers)
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __vector__ ASCHECK_FACT(ascheck_cores 0, 1)
#define __cube__ ASCHECK_FACT(ascheck_cores 1, 0)
#define __mix__(cubes, vectors) ASCHECK_FACT(ascheck_cores cubes, vectors)
#define __inline__ inline
#define GM_ADDR uint8_t*
#define ASCEND_IS_AIC (ascheck::ThisCore().isCube)
#define ASCEND_IS_AIV (!ascheck::ThisCore().isCube)
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define __schedmode__(mode)
#define __kfc_workspace__
#define __forceinline__ inline
#define ASSERT(...)  // nothing, as on a device
#define ascendc_assert(holds, ...) \
    ((holds) ? void() : (std::fprintf(stderr, "%s:%d: assertion failed: %s\n", __FILE__, __LINE__, #holds), std::abort()))
#define ASSERT_MSG ascendc_assert
#ifndef NDEBUG
#undef assert  // the vendor's takes a message too
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif
// Only the vendor's CPU mode does anything for these.
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
#define PRELOAD(lines) {}  // of code, so it concerns time alone
#define __bf16 bfloat16_t

enum class pad_t { PAD_NONE };

#include "ascheck/framework.h"
#include "ascheck/launch.h"
#include "ascheck/scalar.h"
#include "ascheck/tiling.h"
#include "ascheck/tilings.h"

enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace ascheck {
constexpr bool kHasSplitCores = __NPU_ARCH__ == 2201;
}

namespace AscendC {
constexpr int32_t ONE_BLK_SIZE = 32, ONE_REPEAT_BYTE_SIZE = 256, BLOCK_CUBE = 16, MAX_REPEAT_TIMES = 255;
constexpr int32_t DEFAULT_BLK_STRIDE = 1, DEFAULT_REPEAT_STRIDE = 8, DEFAULT_C0_SIZE = 32;
constexpr int32_t DEFAULT_BLK_NUM = 8, HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_BYTE_BIT_SIZE = 8;
constexpr uint32_t TOTAL_UB_SIZE = (__NPU_ARCH__ == 2201 ? 192 : 256) << 10;
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint64_t FULL_MASK = ~uint64_t{0}, MASK_PLACEHOLDER = 0, MASK_PLACEHOLDER_LIST[2] = {0, 0};

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };
struct FixpipeConfig { CO2Layout format; };
constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ}, CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
struct IsResetLoad3dConfig {
    bool isSetFMatrix = true, isSetPadding = true;
};
constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
#ifdef ASCHECK_CORE_TYPE
#define g_coreType AscendC::ASCHECK_CORE_TYPE
#else
#define g_coreType (ASCEND_IS_AIC ? AscendC::AIC : AscendC::AIV)
#endif

inline int64_t GetBlockNum() { return ascheck::ThisCore().blocks; }
inline int64_t GetSubBlockIdx() { return ascheck::ThisCore().subBlock; }
inline int64_t GetTaskRatio() { return ascheck::ThisCore().subBlocks; }
inline int64_t GetSubBlockNum() { return GetTaskRatio(); }
inline int64_t GetTaskRation() { return GetTaskRatio(); }
inline int64_t GetBlockIdx() { return ascheck::ThisCore().block * GetTaskRatio() + GetSubBlockIdx(); }
}  // namespace AscendC

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }

#include "ascheck/spellings.h"

namespace ascheck {
template <typename T> auto Printable(T value) {
    if constexpr (std::is_class_v<T>) return static_cast<double>(static_cast<float>(value));
    else return value;
}
}  // namespace ascheck

namespace AscendC {
template <typename... Values> void PRINTF(const char* format, Values... values) {
    std::printf(format, ascheck::Printable(values)...);
}
template <typename First, typename... Values> void printf(const char* format, First first, Values... values) {
    PRINTF(format, first, values...);
}
using ::printf;

template <typename T> GemmTiling GetGemmTiling(uint32_t m, uint32_t k, uint32_t n) { return {m, k, n}; }
template <typename T> Conv2dTilling GetConv2dTiling(const Conv2dParams& params) {
    uint32_t rows = 1, taps = 1;
    for (int side = 0; side < 2; ++side) {
        const uint32_t padded = params.imgShape[side] + params.padList[2 - 2 * side] + params.padList[3 - 2 * side];
        const uint32_t reach = params.dilation[side] * (params.kernelShape[side] - 1) + 1;
        rows *= params.stride[side] ? (padded - reach) / params.stride[side] + 1 : 0;
        taps *= params.kernelShape[side];
    }
    return {rows, params.cin * taps, params.cout};
}
}  // namespace AscendC

// The functions of the high-level library that a source names are declared here, by `library.py`.
namespace ascheck_library {}
// `extras.py` puts here those parts of ascheck/extras that the source names.
namespace ascheck_extras {}
