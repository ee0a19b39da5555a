// The rest of UB, and barriers between two groups of cores.

// For PopStackBuffer:
namespace AscendC {
template <typename T, TPosition position> bool PopStackBuffer(LocalTensor<T>& tensor, ascheck::Where at = ascheck::Here()) {
    const uint64_t rest = ascheck::Call("PopStackBuffer", "plain", at).Text("position", ascheck::Name(position)).Ask();
    return tensor.SetAddr({uint32_t(rest >> 32), uint32_t(rest), uint8_t(position)}), true;
}
}
// For GroupBarrier:
namespace AscendC {
template <PipeMode pipeMode> class GroupBarrier : ascheck::Named {
    using Call = ascheck::Call;
    using Where = ascheck::Where;

public:
    GroupBarrier(uint8_t* workspace, uint32_t arriveSize, uint32_t waitSize, Where at = ascheck::Here())
        : Named("GroupBarrier") {
        IsNew();
        Call call = ascheck::OnPointer(workspace).Put(Put(Call("GroupBarrier", "plain", at), "name"), "groupWorkspace");
        call.Number("arriveSize", arriveSize).Number("waitSize", waitSize).Text("pipeMode", ascheck::Name(pipeMode)).Send();
    }
    void Arrive(uint32_t index, Where at = ascheck::Here()) { Meet("Arrive", index, at); }
    void Wait(uint32_t index, Where at = ascheck::Here()) { Meet("Wait", index, at); }
    uint64_t GetWorkspaceLen(Where at = ascheck::Here()) { return Put(Call("GetWorkspaceLen", "plain", at), "barrier").Ask(); }

private:
    void Meet(const char* api, uint32_t index, Where at) {
        while (Put(Call(api, "plain", at), "barrier").Number("index", index).Ask()) ascheck::LetOthersRun();
    }
};
}
