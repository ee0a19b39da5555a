// TPipe, its queues and its pools. The model learns of each when it is first used.
#pragma once
#include "ascheck/tensors.h"

namespace AscendC {
using TBufHandle = uint8_t*;
}

namespace ascheck {
class Named {
public:
    Call Put(Call call, const char* argument) const { return call.Text(argument, kind_, number_); }

protected:
    explicit Named(const char* kind) : kind_(kind) {}
    bool IsNew() { return !number_ && (number_ = FreshNumber()); }
    const char* kind_;
    uint64_t number_ = 0;
};

class Blocks : public Named {
public:
    int64_t blockBytes = 0;

    // A pool of one's own places the blocks. A handle is the number of a slot in that pool.
    template <typename Pool>
    void InitBufHandle(Pool* pool, uint32_t index, AscendC::TBufHandle handle, uint32_t address, uint32_t len,
                       Where at = Here()) {
        Call call = Put(pool->Put(Call("InitBufHandle", "plain", at), "owner"), "que");
        call.Number("slot", uintptr_t(handle) + index).Number("address", address).Number("len", len).Send();
    }

protected:
    Blocks(const char* kind, AscendC::TPosition position) : Named(kind), position_(position) {}
    void Start(uint8_t num, uint32_t len, Where at) {
        blockBytes = (int64_t{len} + 31) / 32 * 32;
        Put(Call("InitStartBufHandle", "plain", at), "que").Number("num", num).Number("len", len).Send();
    }
    template <typename T> Call Bind(Call call, AscendC::LocalTensor<T>& tensor, int64_t size) const {
        tensor.window = {kind_, FreshNumber(), nullptr, 0, size};
        tensor.window.logical = int(position_);
        return Put(call, "que").Text("result", kind_, tensor.window.handle);
    }
    AscendC::TPosition position_;
};
}  // namespace ascheck

namespace AscendC {
using TEventID = int8_t;
struct DataCopyParams;

template <TPosition Source, TPosition Destination, int32_t Depth, auto Mask = 0> class TQueBind : public ascheck::Blocks {
    using Call = ascheck::Call;
    using Where = ascheck::Where;

public:
    TQueBind() : Blocks(ascheck::Name(Destination), Destination == TPosition::GM ? Source : Destination) {}
    void InitStartBufHandle(TBufHandle, uint8_t num, uint32_t len, Where at = ascheck::Here()) {
        Declare(at), Start(num, len, at);
    }
    void Declare(Where at) {
        if (!IsNew()) return;
        Call call = Put(Call(plain_ ? "TQue" : "TQueBind", "plain", at), "name").Number("depth", Depth);
        (plain_ ? call.Text("position", kind_) : Ends<Source, Destination>(call)).Send();
    }
    template <typename T> LocalTensor<T> AllocTensor(Where at = ascheck::Here()) {
        static_assert(Depth != 0, "[queue-form] a queue of depth 0 needs AllocTensor(tensor), which works in place");
        LocalTensor<T> tensor;
        Bind(Begin("AllocTensor", "returning", at), tensor, blockBytes).Send();
        return tensor;
    }
    template <typename T> void AllocTensor(LocalTensor<T>& tensor, Where at = ascheck::Here()) {
        static_assert(Depth == 0, "[queue-form] AllocTensor(tensor) works in place, and needs a queue of depth 0");
        Bind(Begin("AllocTensor", "in-place", at), tensor, blockBytes).Send();
    }
    template <typename T> bool EnQue(const LocalTensor<T>& tensor, Where at = ascheck::Here()) {
        return On(tensor, "EnQue", "plain", at).Send(), true;
    }
    template <TPosition From, TPosition To, typename T>
    bool EnQue(const LocalTensor<T>& tensor, Where at = ascheck::Here()) {
        return Ends<From, To>(On(tensor, "EnQue", "positions", at)).Send(), true;
    }
    template <typename T> LocalTensor<T> DeQue(Where at = ascheck::Here()) {
        static_assert(Depth != 0, "[queue-form] a queue of depth 0 needs DeQue(tensor), which works in place");
        LocalTensor<T> tensor;
        Bind(Begin("DeQue", "returning", at), tensor, blockBytes).Send();
        return tensor;
    }
    void DeQue(Where at = ascheck::Here()) { DeQue<uint8_t>(at); }  // without the vendor's handle to the block
    template <TPosition From, TPosition To, typename T> LocalTensor<T> DeQue(Where at = ascheck::Here()) {
        LocalTensor<T> tensor;
        Ends<From, To>(Bind(Begin("DeQue", "positions", at), tensor, blockBytes)).Send();
        return tensor;
    }
    template <typename T> void DeQue(LocalTensor<T>& tensor, Where at = ascheck::Here()) {
        static_assert(Depth == 0, "[queue-form] DeQue(tensor) works in place, and needs a queue of depth 0");
        On(tensor, "DeQue", "in-place", at).Send();
    }
    template <typename T> void FreeTensor(const LocalTensor<T>& tensor, Where at = ascheck::Here()) {
        On(tensor, "FreeTensor", "plain", at).Send();
    }
    void FreeAllEvent(Where at = ascheck::Here()) { Query("FreeAllEvent", at); }
    bool HasTensorInQue(Where at = ascheck::Here()) { return Query("HasTensorInQue", at); }
    int32_t GetTensorCountInQue(Where at = ascheck::Here()) { return Query("GetTensorCountInQue", at); }
    bool VacantInQue(Where at = ascheck::Here()) { return Query("VacantInQue", at); }
    bool HasIdleBuffer(Where at = ascheck::Here()) { return Query("HasIdleBuffer", at); }

protected:
    bool plain_ = false;

private:
    Call Begin(const char* api, const char* overload, Where at) { return Declare(at), Call(api, overload, at); }
    uint64_t Query(const char* api, Where at) { return Put(Begin(api, "plain", at), "que").Ask(); }
    template <typename T> Call On(const LocalTensor<T>& tensor, const char* api, const char* overload, Where at) {
        if (!tensor.window.handle) ascheck::Refuse("wrong-queue", "the tensor came from no queue", at);
        return Put(Begin(api, overload, at), "que").Text("tensor", tensor.window.position, tensor.window.handle);
    }
    template <TPosition From, TPosition To> static Call Ends(Call call) {
        return call.Text("srcPosition", ascheck::Name(From)).Text("dstPosition", ascheck::Name(To));
    }
};

template <TPosition Position, int32_t Depth, auto Mask = 0> class TQue : public TQueBind<Position, Position, Depth, Mask> {
public:
    TQue() { this->plain_ = true; }
};

template <TPosition Position = TPosition::LCM> class TBuf : public ascheck::Blocks {
    using Call = ascheck::Call;
    using Where = ascheck::Where;

public:
    TBuf() : Blocks("TBuf", Position) {}
    void InitStartBufHandle(TBufHandle, uint8_t num, uint32_t len, Where at = ascheck::Here()) {
        Declare(at), Start(num, len, at);
    }
    void Declare(Where at) {
        if (IsNew()) Put(Call("TBuf", "plain", at), "name").Text("position", ascheck::Name(Position)).Send();
    }
    template <typename T> LocalTensor<T> Get(Where at = ascheck::Here()) {
        LocalTensor<T> tensor;
        Declare(at);
        Bind(Call("Get", "whole", at), tensor, blockBytes).Send();
        return tensor;
    }
    // The vendor's TBuf inherits these from a queue. They hand out the one block, and order nothing.
    template <typename T> LocalTensor<T> AllocTensor(Where at = ascheck::Here()) { return Get<T>(at); }
    template <typename T> void FreeTensor(const LocalTensor<T>&) {}
    template <typename T>
    LocalTensor<T> Get(uint32_t count, Where at = ascheck::Here()) { return GetWithOffset<T>(count, 0, at); }
    template <typename T> LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset, Where at = ascheck::Here()) {
        const int64_t size = (count * ascheck::kBits<T> + 7) / 8;
        LocalTensor<T> tensor;
        Declare(at);
        Bind(Call("Get", "part", at), tensor, size).Number("len", size).Number("offset", offset).Send();
        return tensor;
    }
};
}  // namespace AscendC

namespace ascheck {
// What TPipe and TBufPool share.
template <typename Self> class Owner : public Named {
public:
    template <typename Queue> bool InitBuffer(Queue& que, uint8_t num, uint32_t len, Where at = ascheck::Here()) {
        return Give(que, "queue", len, at).Number("num", num).Send(), true;
    }
    template <AscendC::TPosition Position>
    bool InitBuffer(AscendC::TBuf<Position>& buf, uint32_t len, Where at = ascheck::Here()) {
        return Give(buf, "buffer", len, at).Send(), true;
    }
    template <typename Pool> bool InitBufPool(Pool& pool, uint32_t len, Where at = ascheck::Here()) {
        pool.Declare(at);
        return pool.Take(pool.Put(Begin("InitBufPool", "own", at), "bufPool").Number("len", len)), true;
    }
    template <typename Pool, typename Other>
    auto InitBufPool(Pool& pool, uint32_t len, Other& shared, Where at = ascheck::Here())
        -> decltype(shared.Declare(at), true) {
        pool.Declare(at), shared.Declare(at);
        Call call = pool.Put(Begin("InitBufPool", "shared", at), "bufPool");
        return pool.Take(shared.Put(call, "shareBuf").Number("len", len)), true;
    }
    void Reset(Where at = ascheck::Here()) { Begin("Reset", "plain", at).Send(); }

protected:
    using Named::Named;

private:
    Call Begin(const char* api, const char* overload, Where at) {
        static_cast<Self*>(this)->Declare(at);
        return Put(Call(api, overload, at), "owner");
    }
    template <typename Queue> Call Give(Queue& que, const char* overload, uint32_t len, Where at) {
        que.Declare(at);
        que.blockBytes = (int64_t{len} + 31) / 32 * 32;
        return que.Put(Begin("InitBuffer", overload, at), "que").Number("len", len);
    }
};
}  // namespace ascheck

namespace AscendC {
template <TPosition Position, uint32_t Slots = 4> class TBufPool : public ascheck::Owner<TBufPool<Position, Slots>> {
public:
    TBufPool() : ascheck::Owner<TBufPool>("TBufPool") {}
    void Declare(ascheck::Where at) {
        if (!this->IsNew()) return;
        ascheck::Call call = this->Put(ascheck::Call("TBufPool", "plain", at), "name");
        call.Text("position", ascheck::Name(Position)).Number("bufIDSize", Slots).Send();
    }
    void Take(ascheck::Call memory) { memory.Send(); }
};

class TPipe : public ascheck::Owner<TPipe> {
    using Call = ascheck::Call;
    using Where = ascheck::Where;

public:
    TPipe(Where at = ascheck::Here()) : Owner(""), made_(at) { Init(at); }
    TPipe(const TPipe&) = delete;
    ~TPipe() {
        if (ascheck::ThisCore().pipe == this) Destroy(made_);
    }
    void Declare(Where) {}
    void Init(Where at = ascheck::Here()) {
        if (ascheck::ThisCore().pipe == this) return Reset(at);
        Call("TPipe", "plain", at).Send();
        ascheck::ThisCore().pipe = this;
    }
    void Destroy(Where at = ascheck::Here()) {
        Call("Destroy", "plain", at).Ask();
        ascheck::ThisCore().pipe = nullptr;
    }
    void DestroyWithoutPipeAll(Where at = ascheck::Here()) {
        Call("DestroyWithoutPipeAll", "plain", at).Send();
        ascheck::ThisCore().pipe = nullptr;
    }
    template <typename T> void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t size, Where at = ascheck::Here()) {
        workspace.Put(Call("InitSpmBuffer", "count", at), "workspace").Number("bufferSize", size).Send();
    }
    void InitSpmBuffer(int32_t, Where at = ascheck::Here()) { ascheck::Refuse("", "an SPM buffer in L1 is not modelled", at); }
    // The size is a count or a DataCopyParams.
    template <typename T, typename Size = DataCopyParams>
    void WriteSpmBuffer(const LocalTensor<T>& src, const Size& size, int32_t offset = 0, Where at = ascheck::Here()) {
        Spill("WriteSpmBuffer", src, "src", size, offset, at);
    }
    template <typename T, typename Size = DataCopyParams>
    void ReadSpmBuffer(const LocalTensor<T>& dst, const Size& size, int32_t offset = 0, Where at = ascheck::Here()) {
        Spill("ReadSpmBuffer", dst, "dst", size, offset, at);
    }
    // These three reach the model even through a null GetTPipePtr(), so that it can say what is wrong.
    static TEventID FetchEventID(HardEvent event, Where at = ascheck::Here()) { return Take("FetchEventID", event, at); }
    template <HardEvent Event>
    static TEventID FetchEventID(Where at = ascheck::Here()) { return FetchEventID(Event, at); }
    template <HardEvent Event>
    static TEventID AllocEventID(Where at = ascheck::Here()) { return Take("AllocEventID", Event, at); }
    template <HardEvent Event> static void ReleaseEventID(TEventID id, Where at = ascheck::Here()) {
        Call("ReleaseEventID", "plain", at).Number("eventID", id).Text("event", ascheck::Name(Event)).Send();
    }

private:
    static TEventID Take(const char* api, HardEvent event, Where at) {
        return Call(api, "plain", at).Text("result", "").Text("event", ascheck::Name(event)).Ask();
    }
    template <typename T, typename Size>
    static void Spill(const char* api, const T& tensor, const char* name, const Size& size, int32_t offset, Where at) {
        Call call = tensor.Put(Call(api, std::is_class_v<Size> ? "params" : "count", at), name).Number("offset", offset);
        if constexpr (std::is_class_v<Size>) {
            call.Number("blockCount", size.blockCount).Number("blockLen", size.blockLen);
            call.Number("srcStride", size.srcStride).Number("dstStride", size.dstStride).Send();
        } else {
            call.Number("count", int32_t(size)).Send();
        }
    }
    Where made_;
};
}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(ascheck::ThisCore().pipe); }
namespace AscendC {
using ::GetTPipePtr;
}

// The members of a pool of one's own. Its InitBuffer is the kernel's.
#define EXTERN_IMPL_BUFPOOL(Pool, position, slots)                                                           \
private:                                                                                                     \
    AscendC::TBufPool<position, slots> ascheckPool_;                                                         \
    uint32_t ascheckAddress_ = 0, ascheckBlocks_ = 0;                                                        \
                                                                                                             \
public:                                                                                                      \
    static constexpr AscendC::TPosition poolPos = position;                                                  \
    ~Pool() {                                                                                                \
        if (ascheckBlocks_ && GetTPipePtr()) Reset();                                                        \
    }                                                                                                        \
    void Init() { ascheckAddress_ = ascheckBlocks_ = 0; }                                                    \
    void Reset(ascheck::Where at = ascheck::Here()) { ascheckPool_.Reset(at), Init(); }                      \
    AscendC::TBufHandle GetBufHandle(uint8_t slot) { return AscendC::TBufHandle(uintptr_t{slot}); }          \
    uint32_t GetCurAddr() { return ascheckAddress_; }                                                        \
    void SetCurAddr(uint32_t address) { ascheckAddress_ = address; }                                         \
    uint8_t GetCurBufSize() { return ascheckBlocks_; }                                                       \
    void SetCurBufSize(uint8_t blocks) { ascheckBlocks_ = blocks; }                                          \
    void Declare(ascheck::Where at) { ascheckPool_.Declare(at); }                                            \
    void Take(ascheck::Call memory) { ascheckAddress_ = memory.Ask(); }                                      \
    ascheck::Call Put(ascheck::Call call, const char* name) const { return ascheckPool_.Put(call, name); }
