// The host's classes that tile a Matmul.
#pragma once
#include <cstdio>
#include <cstring>
#include <iostream>  // host code counts on the vendor's header for this

#include "ascheck/host/types.h"
#include "ascheck/matmul/tile_search.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
struct TCubeTiling : AscendC::tiling::TCubeTiling {
#define ASCHECK_ACCESSORS(name)                      \
    void set_##name(int32_t given) { name = given; } \
    int32_t get_##name() const { return name; }
    ASCHECK_CUBE_TILING_FIELDS(ASCHECK_ACCESSORS)
#undef ASCHECK_ACCESSORS
    size_t GetDataSize() const { return sizeof *this; }
    void SaveToBuffer(void* to, size_t capacity) const {
        if (capacity >= sizeof *this) std::memcpy(to, this, sizeof *this);
    }
};
}  // namespace optiling

namespace matmul_tiling {
enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64, DT_DOUBLE,
    DT_BOOL, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_BFLOAT16 = 33, DT_MAX = 40
};
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX
};
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32 };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
    MatmulConfigParams(int32_t type = 1, bool cache = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse order = MatrixTraverse::NOSET, bool byVector = false)
        : mmConfigType(type), enableL1CacheUB(cache), scheduleType(schedule), traverse(order), enVecND2NZ(byVector) {}
};

class MatmulApiTilingBase {
public:
    MatmulApiTilingBase() = default;
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC&) {}
    explicit MatmulApiTilingBase(const PlatformInfo& it) {
        SetBufferSpace(it.l1Size, it.l0CSize, it.ubSize);
        request_.l0a = it.l0ASize, request_.l0b = it.l0BSize;
    }
    virtual ~MatmulApiTilingBase() = default;

    // Tiles are whole fractals both ways, so they suit a transposed operand too.
    int32_t SetAType(TPosition at, CubeFormat format, DataType type, bool = false) { return Type(request_.a, at, format, type); }
    int32_t SetBType(TPosition at, CubeFormat format, DataType type, bool = false) { return Type(request_.b, at, format, type); }
    int32_t SetCType(TPosition at, CubeFormat format, DataType type) { return Type(request_.c, at, format, type); }
    int32_t SetBiasType(TPosition at, CubeFormat format, DataType type) { return Type(request_.bias, at, format, type); }
    int32_t EnableBias(bool isBias = false) { return request_.hasBias = isBias, 0; }
    int32_t SetBias(bool isBias = false) { return EnableBias(isBias); }
    int32_t SetDequantType(DequantType type) { return request_.hasQuantVector = type == DequantType::TENSOR, 0; }
    int32_t SetTraverse(MatrixTraverse order) { return tiling_.iterateOrder = order == MatrixTraverse::FIRSTN, 0; }

    int32_t SetShape(int32_t m, int32_t n, int32_t k) { return Set(&Axis::shape, m, n, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) { return tiling_.Kb = kb, Set(&Axis::original, m, n, ka); }
    int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return Set(&Axis::base, m, n, k); }
    int32_t SetSplitRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                          int32_t minK = -1) {
        return Set(&Axis::mostBase, maxM, maxN, maxK), Set(&Axis::leastBase, minM, minN, minK);
    }
    int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t biasTable = -1) {
        const auto limit = [](int64_t& size, int32_t given) { size = given < 0 ? size : std::min<int64_t>(size, given); };
        return limit(request_.l1, l1), limit(request_.l0c, l0c), limit(request_.ub, ub), limit(request_.biasTable, biasTable), 0;
    }

    int32_t SetBatchNum(int32_t count) { return tiling_.BatchNum = count, 0; }
    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { return Layout(&tiling_.ALayoutInfoB, {b, s, n, g, d}); }
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { return Layout(&tiling_.BLayoutInfoB, {b, s, n, g, d}); }
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { return Layout(&tiling_.CLayoutInfoB, {b, s, n, g, d}); }
    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
        return SetALayout(batchA, m, 1, 1, k), SetBLayout(batchB, n, 1, 1, k), SetCLayout(std::max(batchA, batchB), m, 1, 1, n);
    }

    // These tune the vendor's search for speed. Only the order of the tiles shows in a result.
    int32_t SetMadType(MatrixMadType) { return 0; }
    int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
    void SetMatmulConfigParams(const MatmulConfigParams& it) {
        if (it.traverse != MatrixTraverse::NOSET) SetTraverse(it.traverse);
    }
    template <typename... Fields> void SetMatmulConfigParams(Fields... fields) {
        SetMatmulConfigParams(static_cast<const MatmulConfigParams&>(MatmulConfigParams(fields...)));
    }

    int32_t GetBaseM() const { return tiling_.baseM; }
    int32_t GetBaseN() const { return tiling_.baseN; }
    int32_t GetBaseK() const { return tiling_.baseK; }

    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) {
        if (const char* obstacle = Search(request_, tiling_)) return std::fprintf(stderr, "GetTiling fails: %s\n", obstacle), -1;
        const auto whole = [](const Axis& it) { return it.original > 0 ? it.original : it.shape; };
        tiling_.M = whole(request_.m), tiling_.N = whole(request_.n), tiling_.Ka = whole(request_.k);
        if (request_.k.original < 1) tiling_.Kb = tiling_.Ka;
        tiling_.isBias = request_.hasBias;
        tiling_.batchM = tiling_.batchN = tiling_.singleBatchM = tiling_.singleBatchN = 1;
        return tiling = tiling_, 0;
    }

protected:
    using Axis = ascheck::matmul::Axis;
    int32_t Set(int64_t Axis::*field, int32_t m, int32_t n, int32_t k) {
        return request_.m.*field = m, request_.n.*field = n, request_.k.*field = k, 0;
    }
    ascheck::matmul::Request request_;
    AscendC::tiling::TCubeTiling tiling_;

private:
    static int32_t Layout(int32_t* fields, const int32_t (&sizes)[5]) { return std::memcpy(fields, sizes, sizeof sizes), 0; }
    static int32_t Type(ascheck::matmul::Operand& operand, TPosition at, CubeFormat format, DataType type) {
        using T = DataType;
        const bool isShort = type == T::DT_FLOAT16 || type == T::DT_BF16 || type == T::DT_BFLOAT16;
        operand.bits = type == T::DT_INT4 ? 4 : type == T::DT_INT8 || type == T::DT_UINT8 ? 8 : isShort ? 16 : 32;
        operand.isWhole = at == TPosition::TSCM, operand.isNz = format == CubeFormat::NZ;
        operand.inUb = at == TPosition::VECIN || at == TPosition::VECCALC;
        return 0;
    }
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
    int32_t SetDim(int32_t cores) { return cores > 0 ? request_.cores = std::min(cores, 65535), 0 : -1; }
    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return Set(&Axis::single, m, n, k); }
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return Set(&Axis::multiple, m, n, k); }
    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                           int32_t minK = -1) {
        return Set(&Axis::mostSingle, maxM, maxN, maxK), Set(&Axis::leastSingle, minM, minN, minK);
    }
    void EnableMultiCoreSplitK(bool splits) { request_.splitsK = splits; }
    void SetSplitK(bool splits) { EnableMultiCoreSplitK(splits); }

    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
        return m = tiling_.singleCoreM, n = tiling_.singleCoreN, k = tiling_.singleCoreK, m ? 0 : -1;
    }
    int32_t GetCoreNum(int32_t& cores, int32_t& alongM, int32_t& alongN) const {
        if (!(cores = tiling_.usedCoreNum)) return -1;
        alongM = ascheck::matmul::DivideUp(request_.m.Length(), tiling_.singleCoreM);
        return alongN = ascheck::matmul::DivideUp(request_.n.Length(), tiling_.singleCoreN), 0;
    }
};

// A core takes whole matrices of a batch.
class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
    int32_t GetCoreNum(int32_t& cores, int32_t& alongM, int32_t& alongN, int32_t& batchesM, int32_t& batchesN) const {
        return cores = alongM = alongN = batchesM = batchesN = 1, tiling_.usedCoreNum ? 0 : -1;
    }
};
}  // namespace matmul_tiling
