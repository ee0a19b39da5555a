// A Matmul object. It collects settings, and gives the model all of them with each product.
#pragma once
#include "ascheck/matmul/config.h"

namespace ascheck::matmul {
struct Matrix {
    const char* type;
    CubeFormat format;
    bool mayTranspose, isShared, isInL1;
    bool isTransposed = false;
    Window window;
    bool IsSet() const { return window.position || window.pointer; }
};

template <class Type> Matrix MatrixOf() {
    using AscendC::TPosition;
    const bool isInL1 = Type::pos == TPosition::TSCM || Type::pos == TPosition::A1 || Type::pos == TPosition::B1;
    return {TypeName<typename Type::T>(), Type::format, Type::isTrans, Type::ibShare, isInL1};
}

// All that does not depend on the element types. On a vector core it is `served`: the block's cube core computes.
class Object {
public:
    void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
    void SetOrgShape(int m, int n, int ka, int kb, int kc = 0) {
        tiling_.M = m, tiling_.N = n, tiling_.Ka = ka, tiling_.Kb = kb, orgKc_ = kc;
        if (IsServed()) lost_ |= fresh_, fresh_ = 0;  // its message clears the settings that wait for the next one
    }
    void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
    void SetTail(int m = -1, int n = -1, int k = -1) {
        const auto set = [&](int32_t& size, int given) {
            if (given != -1 && given != size) size = given, fresh_ |= kTail;
        };
        set(tiling_.singleCoreM, m), set(tiling_.singleCoreN, n), set(tiling_.singleCoreK, k);
        if (lost_ & kTail) Refresh(kTail);
    }
    void DisableBias() { bias_.window = {}, lost_ &= ~kBias; }
    void ClearBias() { DisableBias(); }
    void SetQuantScalar(uint64_t word) { quantScalar_ = word, hasQuantScalar_ = true, quantVector_ = {}; }
    void SetQuantVector(const Tensor<uint64_t>& words) { quantVector_ = words.window; }
    template <typename T> void SetWorkspace(const AscendC::GlobalTensor<T>& room) { workspace_ = (char*)room.GetPhyAddr(); }
    template <typename T> void SetWorkspace(const T* room, int) { workspace_ = (char*)room; }
    void SetHF32(bool enable = false, int32_t transMode = 0, Where at = Here()) {
        if (IsServed()) Refuse("", "SetHF32 on a vector core is not modelled", at);
        AscendC::SetHF32Mode(enable, at), AscendC::SetHF32TransMode(transMode == 1, at);
    }
    void WaitIterateAll(Where at = Here()) {
        if (!IsServed()) return;
        Require(awaited_-- > 0, "no IterateAll<false> with waitIterateAll is under way", at);
        WaitForTheCube(at);
        if (SharesBoth()) MeetTheOtherVectorCore(at);
    }
    void WaitGetTensorC(Where at = Here()) {
        const AscendC::TEventID id = AscendC::TPipe::FetchEventID<AscendC::HardEvent::MTE2_V>(at);
        AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(id, at), AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(id, at);
    }

    // These hand out buffers that the model has no need of, or data for the callbacks that it refuses.
    void End() {}
    void SetLocalWorkspace(const AscendC::LocalTensor<uint8_t>&) {}
    void SetUserDefInfo(uint64_t) {}
    void SetSelfDefineData(uint64_t) {}
    void SetSubBlockIdx(uint8_t index) { subBlock_ = index; }
    uint8_t GetSubBlockIdx() const { return subBlock_; }

    uint8_t placeInRegistration = 0;

protected:
    enum Setting { kA = 1, kB = 2, kBias = 4, kTail = 8 };
    struct Output {
        const Window& c;
        uint8_t atomic;
        bool isSequential, waits;
    };

    Object(const MatmulConfig& config, Matrix a, Matrix b, Matrix c, Matrix bias, const char* sumType)
        : config_(config), a_(a), b_(b), c_(c), bias_(bias), sumType_(sumType) {}

    static bool IsServed() { return !ThisCore().isCube; }
    static void Require(bool holds, const char* otherwise, Where at) {
        if (!holds) Refuse("matmul-call-order", otherwise, at);
    }
    void Start(const TCubeTiling& tiling) {
        tiling_ = tiling, orgKc_ = fresh_ = lost_ = 0, hasTiling_ = true;
        if (config_.iterateOrder != IterateOrder::UNDEF) tiling_.iterateOrder = int(config_.iterateOrder);
    }

    void Set(Setting which, const Window& window, bool isTransposed, Where at) {
        Matrix& it = which == kA ? a_ : which == kB ? b_ : bias_;
        it.window = window, it.isTransposed = isTransposed, Refresh(which);
        if (!window.position || !IsServed() || it.isInL1) return;
        Call call("SetTensorA", "plain", at);
        call.Place("src", window, it.type, false).Number("object", placeInRegistration).Number("operand", which / 2).Send();
        it.window = {"VECOUT", 0, nullptr, 0, window.size};  // the kernel may now free its tensor
    }

    void Whole(const Output& output, bool isAwaited, bool isFake, Where at) {
        Require(Restarts(at), "IterateAll needs SetTensorA or SetTensorB since the last product", at);
        tilesDone_ = Tiles(), ThisCore().matmul = nullptr, awaited_ += !output.waits && isAwaited && IsServed();
        if (SharesBoth()) MeetTheOtherVectorCore(at);
        if (!isFake && !(SharesBoth() && ThisCore().subBlock)) {
            Call call = Begin("IterateAll", HasBias() ? HasQuantVector() ? "bias-columns" : "bias" : Scales(), at);
            PutFactors(call), PutOutput(call, output), Finish(call, output.waits);
        }
        if (SharesBoth() && output.waits) MeetTheOtherVectorCore(at);
    }

    bool NextTile(bool isPartialSum, const Window* own, Where at) {
        if (config_.scheduleType == ScheduleType::OUTER_PRODUCT || config_.doSpecialMDL || SharesBoth()) {
            Refuse("", "Iterate with OUTER_PRODUCT, SpecialMDL or two shared operands is not modelled; IterateAll is", at);
        }
        if (!Restarts(at) && tilesDone_ == Tiles()) return false;
        Call call = Begin("Iterate", own ? HasBias() ? "own-bias" : "own" : HasBias() ? "bias" : "plain", at);
        if (own) call.Place("localCmatrix", *own, sumType_, false);
        PutFactors(call), call.Number("tile", tilesDone_++).Flag("enPartialSum", isPartialSum).Send();
        return ThisCore().matmul = own ? nullptr : this, true;
    }

    void Tile(const Output& output, Where at) {
        Require(ThisCore().matmul == this, "no tile of this Matmul waits in L0C", at);
        Call call = Begin("GetTensorC", Scales(), at);
        PutOutput(call, output), Finish(call.Number("tile", tilesDone_ - 1), output.waits);
        ThisCore().matmul = nullptr;
    }

    // The first Iterate<false> has all tiles computed into the workspace. The later ones only count.
    bool NextTileOfWorkspace(bool isPartialSum, Where at) {
        if (!(fresh_ & (kA | kB))) return ++tilesCounted_ < Tiles();
        if (isPartialSum) Refuse("", "Iterate<false> with enPartialSum is not modelled", at);
        Require(workspace_, "Iterate<false> needs SetWorkspace", at);
        Whole({{nullptr, 0, workspace_}, 0, true, false}, false, false, at);
        return tilesCounted_ = tilesTaken_ = 0, usesWorkspace_ = true;
    }

    template <typename T> AscendC::GlobalTensor<T> TileInWorkspace(Where at) {
        Require(usesWorkspace_ && tilesTaken_ < Tiles(), "no tile of an Iterate<false> is left in the workspace", at);
        if (!tilesTaken_) WaitForTheCube(at);
        const int64_t room = int64_t{tiling_.baseM} * tiling_.baseN;
        AscendC::GlobalTensor<T> tile;
        return tile.SetGlobalBuffer((T*)workspace_ + room * tilesTaken_++, room), tile;
    }

    void Refresh(int settings) { fresh_ |= settings, lost_ &= ~settings; }
    bool HasBias() const { return bias_.IsSet() && config_.enableSetBias; }

    MatmulConfig config_;
    TCubeTiling tiling_;
    Matrix a_, b_, c_, bias_;
    int32_t orgKc_ = 0, fresh_ = 0, lost_ = 0;
    bool usesWorkspace_ = false;

private:
    bool SharesBoth() const { return a_.isShared && b_.isShared && IsServed(); }
    bool HasQuantVector() const { return quantVector_.pointer || quantVector_.position; }
    const char* Scales() const { return HasQuantVector() ? "columns" : "plain"; }
    int64_t Tiles() const {
        const auto count = [](int64_t size, int64_t base) { return base > 0 ? (size + base - 1) / base : 0; };
        return count(tiling_.singleCoreM, tiling_.baseM) * count(tiling_.singleCoreN, tiling_.baseN);
    }
    static void WaitForTheCube(Where at) { Call("WaitIterateAll", "plain", at).Ask(); }
    // When they share both operands, the first vector core asks for the product, and both wait for it.
    static void MeetTheOtherVectorCore(Where at) {
        if (ThisCore().subBlocks < 2) return;
        AscendC::CrossCoreSetFlag<1, PIPE_MTE3>(9, at), AscendC::CrossCoreWaitFlag(9, at);
    }

    // Whether new operands start the tiles anew. A served Matmul then has a bias only if that is new too.
    bool Restarts(Where at) {
        if (config_.enableMixDualMaster && ThisCore().isMixed) Refuse("", "enableMixDualMaster is not modelled", at);
        Require(hasTiling_, "this Matmul has no tiling; give one to REGIST_MATMUL_OBJ or Init", at);
        Require(!lost_, "SetOrgShape must come before SetTensorA, SetTensorB, SetBias and SetTail", at);
        Require(a_.IsSet() && b_.IsSet(), "a product needs SetTensorA and SetTensorB", at);
        if (!(fresh_ & (IsServed() ? kA | kB : kA | kB | kBias))) return false;
        if (IsServed() && !(fresh_ & kBias)) DisableBias();
        return fresh_ = tilesDone_ = 0, usesWorkspace_ = false, true;
    }

    Call Begin(const char* api, const char* overload, Where at) const {
        static const char* formats[] = {"ND", "NZ", "ZN", "ZZ", "NN", "ND_ALIGN", "SCALAR", "VECTOR"};
        Call call(api, overload, at);
        call.Text("U", a_.type).Text("S", HasBias() ? bias_.type : sumType_).Text("T", c_.type);
        call.Text("aFormat", formats[int(a_.format)]).Flag("aIsTrans", a_.mayTranspose).Flag("isTransposeA", a_.isTransposed);
        call.Text("bFormat", formats[int(b_.format)]).Flag("bIsTrans", b_.mayTranspose).Flag("isTransposeB", b_.isTransposed);
        call.Text("cFormat", formats[int(c_.format)]).Flag("isEnableChannelSplit", config_.isEnableChannelSplit);
        call.Flag("intrinsicsCheck", config_.intrinsicsCheck).Number("object", placeInRegistration);
        const TCubeTiling& it = tiling_;
        call.Number("singleM", it.singleCoreM).Number("singleN", it.singleCoreN).Number("singleK", it.singleCoreK);
        call.Number("orgM", it.M).Number("orgN", it.N).Number("orgKa", it.Ka).Number("orgKb", it.Kb).Number("orgKc", orgKc_);
        call.Number("baseM", it.baseM).Number("baseN", it.baseN).Number("baseK", it.baseK);
        call.Number("stepM", it.stepM).Number("stepN", it.stepN).Number("depthA1", it.depthA1).Number("depthB1", it.depthB1);
        call.Number("dbL0A", it.dbL0A).Number("dbL0B", it.dbL0B).Number("dbL0C", it.dbL0C);
        return call.Number("isBias", it.isBias).Number("iterateOrder", it.iterateOrder);
    }
    void PutFactors(Call& call) const {
        call.Place("a", a_.window, a_.type, false).Place("b", b_.window, b_.type, false);
        if (HasBias()) call.Place("bias", bias_.window, bias_.type, false);
    }
    void PutOutput(Call& call, const Output& it) const {
        call.Place("c", it.c, c_.type, false).Number("enAtomic", it.atomic).Flag("enSequentialWrite", it.isSequential);
        call.Flag("hasQuantScalar", hasQuantScalar_).Number("quantScalar", quantScalar_).Flag("sync", it.waits);
        if (HasQuantVector()) call.Place("quantTensor", quantVector_, "uint64_t", false);
    }
    // After a wait, scalar code may look at the result through a raw pointer.
    static void Finish(Call& call, bool waits) { waits && IsServed() ? void(call.Ask()) : call.Send(); }

    const char* sumType_;
    Window quantVector_;
    uint64_t quantScalar_ = 0;
    char* workspace_ = nullptr;
    int64_t tilesDone_ = 0, tilesCounted_ = 0, tilesTaken_ = 0, awaited_ = 0;
    bool hasTiling_ = false, hasQuantScalar_ = false;
    uint8_t subBlock_ = 0;
};
}  // namespace ascheck::matmul
