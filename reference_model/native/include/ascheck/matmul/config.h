// What a Matmul is told at compile time. Most of it only tunes the vendor's code for speed, and has no reader here.
#pragma once
#include "../../kernel_tiling/kernel_tiling.h"  // ours, though a project may have one of that name

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
    ITERATE_MODE_NORMAL = 1, ITERATE_MODE_ALL = 2, ITERATE_MODE_BATCH = 4, ITERATE_MODE_N_BATCH = 8, ITERATE_MODE_DEFAULT = 255
};

// Kernels fill these by position, so the order of the fields is the vendor's.
struct MatmulConfig {
    bool doNorm, doBasicBlock, doMultiDataLoad;
    uint32_t basicM, basicN, basicK;
    bool intrinsicsCheck, isNBatch, enVecND2NZ, doSpecialBasicBlock;
    uint32_t doMTE2Preload, singleCoreM, singleCoreN, singleCoreK, stepM, stepN, baseMN, singleCoreMN;
    bool enUnitFlag = true, isPerTensor, hasAntiQuantOffset, doIBShareNorm, doSpecialMDL, enableInit = true;
    BatchMode batchMode;
    bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true, enableSetTail = true;
    bool enableQuantVector = true, enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true, enableUBReuse, enableL1CacheUB, intraBlockPartSum;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType;
    bool enableDoubleCache, isBiasBatch = true, enableStaticPadZeros, isPartialOutput, enableMixDualMaster, isA2B2Shared;
    bool isEnableChannelSplit, enableKdimReorderLoad, isCO1Shared;
    uint32_t sharedCO1BufferSize = 64 << 10;
    BatchOutMode bmmOutMode;
    bool enableL1BankConflictOptimise, enableRelu;
};
struct MatmulShapeParams { uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK; };
struct MatmulQuantParams { bool isPerTensor, hasAntiQuantOffset; };
struct MatmulBiasParams { bool enableSetBias = true; };
struct MatmulBatchParams {
    bool isNBatch;
    BatchMode batchMode;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode;
};
struct MatmulFuncParams {
    bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
    uint32_t doMTE2Preload;
    IterateOrder iterateOrder;
    ScheduleType scheduleType;
    bool enableReuse = true, enableUBReuse, isPartialOutput, isA2B2Shared, isEnableChannelSplit, enableKdimReorderLoad;
    bool enableL1BankConflictOptimise, enableRelu;
};

namespace ascheck::matmul {
constexpr MatmulConfig Template(bool MatmulConfig::*kind, bool intrinsicsCheck, bool isNBatch) {
    MatmulConfig it{};
    return it.*kind = true, it.intrinsicsCheck = intrinsicsCheck, it.isNBatch = isNBatch, it;
}
constexpr void Apply(MatmulConfig& it, const MatmulShapeParams& given) {
    it.singleCoreM = given.singleCoreM, it.singleCoreN = given.singleCoreN, it.singleCoreK = given.singleCoreK;
    it.basicM = given.basicM, it.basicN = given.basicN, it.basicK = given.basicK;
}
constexpr void Apply(MatmulConfig&, const MatmulQuantParams&) {}
constexpr void Apply(MatmulConfig& it, const MatmulBiasParams& given) { it.enableSetBias = given.enableSetBias; }
constexpr void Apply(MatmulConfig& it, const MatmulBatchParams& given) {
    it.isNBatch = given.isNBatch, it.batchMode = given.batchMode, it.isBiasBatch = given.isBiasBatch;
    it.bmmOutMode = given.bmmOutMode;
}
constexpr void Apply(MatmulConfig& it, const MatmulFuncParams& given) {
    it.intrinsicsCheck = given.intrinsicsCheck, it.iterateOrder = given.iterateOrder, it.scheduleType = given.scheduleType;
    it.isPartialOutput = given.isPartialOutput, it.isEnableChannelSplit = given.isEnableChannelSplit;
    it.enableRelu = given.enableRelu;
}
}  // namespace ascheck::matmul

constexpr MatmulConfig GetNormalConfig(
    bool intrinsicsLimit = false, bool batchLoop = false, bool = false, BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1,
    bool = true, IterateOrder order = IterateOrder::UNDEF, ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool = true,
    bool dualMaster = false, BatchOutMode outMode = SINGLE_BATCH) {
    MatmulConfig it = ascheck::matmul::Template(&MatmulConfig::doNorm, intrinsicsLimit, batchLoop);
    it.batchMode = batchMode, it.iterateOrder = order, it.scheduleType = schedule, it.enableMixDualMaster = dualMaster;
    return it.bmmOutMode = outMode, it;
}
constexpr MatmulConfig GetMDLConfig(
    bool intrinsicsLimit = false, bool batchLoop = false, uint32_t = 0, bool = false, bool = false, bool = false, bool = false,
    bool = true, bool = true, bool = false, bool dualMaster = false, bool = false, bool = false) {
    MatmulConfig it = ascheck::matmul::Template(&MatmulConfig::doMultiDataLoad, intrinsicsLimit, batchLoop);
    return it.enableMixDualMaster = dualMaster, it;
}
constexpr MatmulConfig GetSpecialMDLConfig(
    bool intrinsicsLimit = false, bool batchLoop = false, uint32_t = 0, bool = false, bool = false, bool = false) {
    return ascheck::matmul::Template(&MatmulConfig::doSpecialMDL, intrinsicsLimit, batchLoop);
}
constexpr MatmulConfig GetBasicConfig(
    uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false, bool batchLoop = false, BatchMode = {}) {
    MatmulConfig it = ascheck::matmul::Template(&MatmulConfig::doBasicBlock, intrinsicsLimit, batchLoop);
    return it.basicM = basicM, it.basicN = basicN, it.basicK = basicK, it;
}
constexpr MatmulConfig GetIBShareNormConfig(
    bool intrinsicsLimit = false, bool batchLoop = false, bool = false, BatchMode = {}, bool = false, bool = true) {
    return ascheck::matmul::Template(&MatmulConfig::doIBShareNorm, intrinsicsLimit, batchLoop);
}

constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig(), CFG_IBSHARE_NORM = GetIBShareNormConfig();
constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

template <MatmulConfigMode Mode, typename... Parts> constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
    const MatmulConfig templates[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
    MatmulConfig it = templates[int(Mode)];
    return (ascheck::matmul::Apply(it, parts), ...), it;
}

// A field of -1 is left to the tiling that Init gets.
struct MatmulApiStaticTiling {
#define ASCHECK_FIELD(name) int32_t name = -1;
    ASCHECK_CUBE_TILING_FIELDS(ASCHECK_FIELD)
#undef ASCHECK_FIELD
    MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {
constexpr const MatmulConfig& ToMatmulConfig(const MatmulConfig& it) { return it; }
constexpr const MatmulConfig& ToMatmulConfig(const MatmulApiStaticTiling& it) { return it.cfg; }

template <TPosition Position, CubeFormat Format, typename Element, bool IsTrans = false, LayoutMode Layout = LayoutMode::NONE,
          bool IbShare = false, TPosition Source = TPosition::GM>
struct MatmulType {
    using T = Element;
    static constexpr TPosition pos = Position, srcPos = Source;
    static constexpr CubeFormat format = Format;
    static constexpr LayoutMode layout = Layout;
    static constexpr bool isTrans = IsTrans, ibShare = IbShare;
};

template <typename T> struct GetMmDstType {
    using Type = std::conditional_t<ascheck::kBits<T> <= 8, int32_t, float>;
};

template <auto CopyOut = nullptr, auto CopyA = nullptr, auto CopyB = nullptr> struct MatmulCallBackFunc {};

// It keeps one tile of each operand in L1, where the vendor's keeps as many as fit.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t = 0) {
    MatmulApiStaticTiling it;
    it.cfg = config;
    if (!(config.basicM && config.basicN && config.basicK)) return it;
    it.baseM = config.basicM, it.baseN = config.basicN, it.baseK = config.basicK, it.isBias = config.enableSetBias;
    it.dbL0A = it.dbL0B = 1;
    if (!(config.singleCoreM && config.singleCoreN && config.singleCoreK)) return it;
    it.M = it.singleCoreM = config.singleCoreM, it.N = it.singleCoreN = config.singleCoreN;
    it.Ka = it.Kb = it.singleCoreK = config.singleCoreK, it.iterateOrder = 0;
    it.stepM = it.stepN = it.stepKa = it.stepKb = it.depthA1 = it.depthB1 = it.dbL0C = 1;
    return it;
}

namespace Impl {
constexpr int32_t QUEUE_DEPTH = 1;
}
namespace Impl::Detail {
template <const auto& Config, typename... Types> struct MatmulPolicy {};
template <const auto& Config, typename... Types> struct NBuffer33MatmulPolicy : MatmulPolicy<Config, Types...> {};
template <const auto& Config, typename... Types> struct TrianUpperMatmulPolicy {};
template <const auto& Config, typename... Types> struct TrianLowerMatmulPolicy {};
}  // namespace Impl::Detail
}  // namespace AscendC

namespace matmul {
using namespace AscendC;
}
