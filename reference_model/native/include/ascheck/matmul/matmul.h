// MatmulImpl, as a kernel writes it.
#pragma once
#include "ascheck/matmul/object.h"

namespace AscendC {
template <TPosition Position, int32_t Depth = 1, auto Mask = 0> using TSCM = TQueBind<Position, TPosition::TSCM, Depth, Mask>;

template <class AType, class BType, class CType, class BiasType = CType, const auto& Config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>, template <const auto&, typename...> class Policy = Impl::Detail::MatmulPolicy>
class MatmulImpl : public ascheck::matmul::Object {
    using Where = ascheck::Where;
    using DstT = typename CType::T;
    using SumT = typename GetMmDstType<typename AType::T>::Type;
    template <class Type> using TensorOf = ascheck::Tensor<typename Type::T>;
    static constexpr MatmulConfig kConfig = ToMatmulConfig(Config);

    static_assert(std::is_same_v<Policy<Config>, Impl::Detail::MatmulPolicy<Config>> ||
                      std::is_same_v<Policy<Config>, Impl::Detail::NBuffer33MatmulPolicy<Config>>,
                  "a triangular MatmulPolicy, or one of a kernel's own, is not modelled");
    static_assert(!kConfig.isPartialOutput, "isPartialOutput is not modelled");
    static_assert(!kConfig.intraBlockPartSum, "intraBlockPartSum is not modelled");
    static_assert(!kConfig.enableRelu, "enableRelu is not modelled");
    static_assert(!kConfig.doSpecialBasicBlock, "doSpecialBasicBlock is not modelled");
    static_assert(CType::pos != TPosition::TSCM && CType::pos != TPosition::A1, "a C in L1 is not modelled");

public:
    // Callbacks are refused as the kernel runs, since an operator may have them for only some of its tiling keys.
    MatmulImpl()
        : Object(kConfig, ascheck::matmul::MatrixOf<AType>(), ascheck::matmul::MatrixOf<BType>(),
                 ascheck::matmul::MatrixOf<CType>(), ascheck::matmul::MatrixOf<BiasType>(), ascheck::TypeName<SumT>()) {
        if (!std::is_same_v<Callbacks, MatmulCallBackFunc<>>) {
            ascheck::Refuse("", "a Matmul with callbacks is not modelled", ascheck::Here("a Matmul object", 0));
        }
    }

    void Init(const TCubeTiling* given, TPipe* = nullptr) {
        TCubeTiling tiling = given ? *given : TCubeTiling{};
        if constexpr (std::is_same_v<std::decay_t<decltype(Config)>, MatmulApiStaticTiling>) {
#define ASCHECK_FIXED(name) if (Config.name != -1) tiling.name = Config.name;
            ASCHECK_CUBE_TILING_FIELDS(ASCHECK_FIXED)
#undef ASCHECK_FIXED
        } else if (!given) {
            return;
        }
        Start(tiling);
    }

    void SetTensorA(const TensorOf<AType>& a, bool isTransposeA = false, Where at = ascheck::Here()) {
        Set(kA, a.window, isTransposeA, at);
    }
    void SetTensorB(const TensorOf<BType>& b, bool isTransposeB = false, Where at = ascheck::Here()) {
        Set(kB, b.window, isTransposeB, at);
    }
    void SetBias(const TensorOf<BiasType>& bias, Where at = ascheck::Here()) { Set(kBias, bias.window, false, at); }
    void SetTensorA(typename AType::T, Where at = ascheck::Here()) { ascheck::Refuse("", "a scalar A is not modelled", at); }
    void SetTensorB(typename BType::T, Where at = ascheck::Here()) { ascheck::Refuse("", "a scalar B is not modelled", at); }

    template <bool Sync = true>
    void IterateAll(const TensorOf<CType>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                    bool waitIterateAll = false, bool fakeMsg = false, Where at = ascheck::Here()) {
        static_assert(AType::layout == LayoutMode::NONE, "IterateAll with a LayoutMode is not modelled; IterateBatch is");
        static_assert(CType::pos != TPosition::CO1, "IterateAll into L0C is not modelled; Iterate is");
        if (!Sync && c.window.position) ascheck::Refuse("", "IterateAll<false> into UB is not modelled", at);
        Whole({c.window, enAtomic, enSequentialWrite, Sync}, waitIterateAll, fakeMsg, at);
    }
    template <bool Sync = true> bool Iterate(bool enPartialSum = false, Where at = ascheck::Here()) {
        static_assert(AType::layout == LayoutMode::NONE, "Iterate with a LayoutMode is not modelled; IterateBatch is");
        return Sync || !IsServed() ? NextTile(enPartialSum, nullptr, at) : NextTileOfWorkspace(enPartialSum, at);
    }
    template <bool Sync = true> bool Iterate(bool enPartialSum, const LocalTensor<SumT>& c, Where at = ascheck::Here()) {
        return NextTile(enPartialSum, &c.window, at);
    }

    template <bool Sync = true>
    void GetTensorC(const GlobalTensor<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false, Where at = ascheck::Here()) {
        Tile({c.window, enAtomic, enSequentialWrite, Sync}, at);
    }
    template <bool Sync = true>
    void GetTensorC(const LocalTensor<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false, Where at = ascheck::Here()) {
        if (usesWorkspace_) AsyncGetTensorC(c, at), WaitGetTensorC(at);
        else Tile({c.window, enAtomic, enSequentialWrite, true}, at);
    }
    template <bool Sync = true>
    void GetTensorC(const GlobalTensor<DstT>& gm, const LocalTensor<DstT>& c, uint8_t enAtomic = 0,
                    bool enSequentialWrite = false, Where at = ascheck::Here()) {
        GetTensorC<Sync>(gm, enAtomic, enSequentialWrite, at), CopyIn(c, gm, at), WaitGetTensorC(at);
    }
    template <bool Sync = true> GlobalTensor<DstT> GetTensorC(uint8_t = 0, bool = false, Where at = ascheck::Here()) {
        return TileInWorkspace<DstT>(at);
    }
    void AsyncGetTensorC(const LocalTensor<DstT>& c, Where at = ascheck::Here()) { CopyIn(c, TileInWorkspace<DstT>(at), at); }

    template <bool Sync = true, bool Awaited = false>
    void IterateBatch(const GlobalTensor<DstT>& c, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                      uint32_t strideA = 0, uint32_t strideB = 0, uint32_t = 0, bool enPartialSum = false,
                      uint8_t enAtomic = 0, Where at = ascheck::Here()) {
        const TCubeTiling tiling = tiling_;
        const bool reduces = tiling.CLayoutInfoG == 1 && (tiling.ALayoutInfoG != 1 || tiling.BLayoutInfoG != 1);
        if (!IsServed() || batchA != batchB || reduces || enSequentialWrite || strideA || strideB || enPartialSum) {
            ascheck::Refuse("", "IterateBatch is modelled only on a vector core, with equal batches and the defaults", at);
        }
        static_assert(AType::format == CubeFormat::ND && BType::format == CubeFormat::ND && CType::format == CubeFormat::ND &&
                          AType::pos == TPosition::GM && BType::pos == TPosition::GM && BiasType::pos == TPosition::GM,
                      "IterateBatch is not modelled for operands that are not ND in GM");
        const int64_t m = tiling.singleCoreM, n = tiling.singleCoreN, k = tiling.singleCoreK;
        const Steps a = StepsOf<AType>(&tiling.ALayoutInfoB, a_.isTransposed ? m : k, m * k);
        const Steps b = StepsOf<BType>(&tiling.BLayoutInfoB, b_.isTransposed ? k : n, k * n);
        const Steps to = StepsOf<CType>(&tiling.CLayoutInfoB, n, m * n);
        (a_.isTransposed ? tiling_.M : tiling_.Ka) = a.row, (b_.isTransposed ? tiling_.Kb : tiling_.N) = b.row, orgKc_ = to.row;
        const ascheck::Window firstA = a_.window, firstB = b_.window, firstBias = bias_.window;
        for (int64_t index = 0, settings = fresh_; index < batchA; ++index) {
            a_.window.offset = firstA.offset + index * a.matrix * sizeof(typename AType::T);
            b_.window.offset = firstB.offset + index * b.matrix * sizeof(typename BType::T);
            bias_.window.offset = firstBias.offset + index * n * kConfig.isBiasBatch * sizeof(typename BiasType::T);
            fresh_ = settings, Whole({c[index * to.matrix].window, enAtomic, false, Sync}, Awaited && !index, false, at);
        }
        a_.window = firstA, b_.window = firstB, tiling_ = tiling, orgKc_ = 0;
    }
    void WaitIterateBatch(Where at = ascheck::Here()) { WaitIterateAll(at); }

private:
    static void CopyIn(const LocalTensor<DstT>& c, const GlobalTensor<DstT>& from, Where at) {
        static_assert(CType::format != CubeFormat::ND_ALIGN, "ND_ALIGN to UB is not modelled");
        DataCopy(c, from, c.GetSize(), at);
    }

    // From row to row, and from matrix to matrix. `axes` are B, S, N, G and D.
    struct Steps { int64_t row, matrix; };
    template <class Type> static Steps StepsOf(const int32_t* axes, int64_t width, int64_t size) {
        const int64_t heads = int64_t{axes[2]} * axes[3] * axes[4];
        if (Type::layout == LayoutMode::BSNGD) return {heads, axes[4]};
        return Type::layout == LayoutMode::SBNGD ? Steps{heads * axes[0], axes[4]} : Steps{width, size};
    }
};
}  // namespace AscendC
