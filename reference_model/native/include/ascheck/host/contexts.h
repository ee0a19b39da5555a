// What the framework hands to an operator's InferShape, InferDataType and tiling functions.
#pragma once
#include "ascheck/host/types.h"
#include "tiling/platform/platform_ascendc.h"

namespace gert {
struct Shape {
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() = default;
    Shape(std::initializer_list<int64_t> dims) {
        for (int64_t it : dims) AppendDim(it);
    }
    bool operator==(const Shape& other) const {
        return rank_ == other.rank_ && std::equal(dims_, dims_ + rank_, other.dims_);
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }
    const int64_t& operator[](size_t at) const { return dims_[at]; }
    int64_t& operator[](size_t at) { return dims_[at]; }

    int64_t GetShapeSize() const { return std::accumulate(dims_, dims_ + rank_, int64_t{1}, std::multiplies<>()); }
    bool IsScalar() const { return !rank_; }
    void SetScalar() { rank_ = 0; }
    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank; }
    int64_t GetDim(size_t at) const { return at < kMaxDimNum ? dims_[at] : kInvalidDimValue; }
    // As in the vendor's shape.h, the rank grows to `at` and not past it.
    void SetDim(size_t at, int64_t size) {
        if (at < kMaxDimNum) dims_[at] = size, rank_ = std::max(rank_, at);
    }
    Shape& AppendDim(int64_t size) {
        if (rank_ < kMaxDimNum) dims_[rank_++] = size;
        return *this;
    }

private:
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
};

// Only plain formats are run, so a tensor is stored in its own shape.
struct StorageShape {
    Shape origin, storage;
    const Shape& GetOriginShape() const { return origin; }
    const Shape& GetStorageShape() const { return storage; }
    const Shape& GetShape() const { return origin; }
    Shape& MutableOriginShape() { return origin; }
    Shape& MutableStorageShape() { return storage; }
};

struct StorageFormat {
    ge::Format format;
    ge::Format GetOriginFormat() const { return format; }
    ge::Format GetStorageFormat() const { return format; }
};

struct CompileTimeTensorDesc : StorageFormat {
    ge::DataType type;
    ge::DataType GetDataType() const { return type; }
    const StorageFormat& GetFormat() const { return *this; }
};

// It has data only where the definition says that the host depends on its values.
struct Tensor : CompileTimeTensorDesc {
    StorageShape shape;
    const void* data = nullptr;
    const StorageShape& GetShape() const { return shape; }
    const Shape& GetOriginShape() const { return shape.origin; }
    const Shape& GetStorageShape() const { return shape.storage; }
    int64_t GetShapeSize() const { return shape.storage.GetShapeSize(); }
    size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), type); }
    const void* GetAddr() const { return data; }
    template <typename T> const T* GetData() const { return static_cast<const T*>(data); }
};

struct ContinuousVector {
    size_t size;
    const void* data;
    size_t GetSize() const { return size; }
    size_t GetCapacity() const { return size; }
    const void* GetData() const { return data; }
};
template <typename T> struct TypedContinuousVector : ContinuousVector {
    const T* GetData() const { return static_cast<const T*>(data); }
};
struct ContinuousVectorVector : ContinuousVector {
    const ContinuousVector* Get(size_t at) const {
        return at < size ? static_cast<const ContinuousVector*>(data) + at : nullptr;
    }
};

struct RuntimeAttrs {
    std::vector<const void*> values;
    size_t GetAttrNum() const { return values.size(); }
    template <typename T> const T* GetAttrPointer(size_t at) const {
        return at < values.size() ? static_cast<const T*>(values[at]) : nullptr;
    }
    auto GetInt(size_t at) const { return GetAttrPointer<int64_t>(at); }
    auto GetFloat(size_t at) const { return GetAttrPointer<float>(at); }
    auto GetBool(size_t at) const { return GetAttrPointer<bool>(at); }
    auto GetStr(size_t at) const { return GetAttrPointer<char>(at); }
    auto GetListInt(size_t at) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(at); }
    auto GetListFloat(size_t at) const { return GetAttrPointer<TypedContinuousVector<float>>(at); }
    auto GetListListInt(size_t at) const { return GetAttrPointer<ContinuousVectorVector>(at); }
};

class TilingData {
public:
    size_t GetCapacity() const { return sizeof data_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }
    void* GetData() { return data_; }
    const void* GetData() const { return data_; }
    template <typename T> ge::graphStatus Append(const T& value) { return Append(&value, 1); }
    template <typename T> ge::graphStatus Append(const T* values, size_t count) {
        if (memcpy_s(data_ + size_, sizeof data_ - size_, values, count * sizeof(T))) return ge::GRAPH_FAILED;
        return size_ += count * sizeof(T), ge::GRAPH_SUCCESS;
    }

private:
    size_t size_ = 0;
    alignas(64) uint8_t data_[1 << 16] = {};
};
}  // namespace gert

namespace ascheck {
// One call of an operator: what it is given, and what its tiling function sets.
struct Node {
    std::string name;
    std::vector<gert::Tensor*> declared;  // by the definition's order, with null for an absent input
    std::vector<gert::Tensor*> inputs, outputs;
    gert::RuntimeAttrs attributes;
    fe::PlatFormInfos platform;
    void* compileInfo = nullptr;
    gert::TilingData tiling;
    uint64_t key = 0;
    uint32_t blocks = 0;
    size_t workspaces[16] = {}, workspaceCount = 0;
};
extern Node node;

inline gert::Tensor* At(const std::vector<gert::Tensor*>& tensors, size_t at) {
    return at < tensors.size() ? tensors[at] : nullptr;
}
}  // namespace ascheck

// Get...Input... counts the inputs that are present; the other three count those of the definition.
#define ASCHECK_INPUT_GETTERS(What, from)                                                                 \
    auto GetInput##What(size_t at) const { return from(ascheck::At(ascheck::node.inputs, at)); }          \
    auto GetOptionalInput##What(size_t at) const { return from(ascheck::At(ascheck::node.declared, at)); } \
    auto GetRequiredInput##What(size_t at) const { return GetOptionalInput##What(at); }                   \
    auto GetDynamicInput##What(size_t at, size_t within) const { return GetOptionalInput##What(within ? -1 : at); }

namespace gert {
class KernelContext {};

struct ComputeNodeInfo {
    size_t GetInputsNum() const { return ascheck::node.inputs.size(); }
    size_t GetIrInputsNum() const { return ascheck::node.declared.size(); }
    size_t GetOutputsNum() const { return ascheck::node.outputs.size(); }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t at) const { return ascheck::At(ascheck::node.inputs, at); }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t at) const { return ascheck::At(ascheck::node.outputs, at); }
};

class ExtendedKernelContext : public KernelContext {
    static const CompileTimeTensorDesc* Desc(const Tensor* it) { return it; }
    static const Tensor* Itself(const Tensor* it) { return it; }

public:
    ASCHECK_INPUT_GETTERS(Desc, Desc)
    ASCHECK_INPUT_GETTERS(Tensor, Itself)
    auto GetOutputDesc(size_t at) const { return Desc(ascheck::At(ascheck::node.outputs, at)); }
    size_t GetComputeNodeInputNum() const { return ascheck::node.inputs.size(); }
    size_t GetComputeNodeOutputNum() const { return ascheck::node.outputs.size(); }
    const ComputeNodeInfo* GetComputeNodeInfo() const {
        static const ComputeNodeInfo info;
        return &info;
    }
    const RuntimeAttrs* GetAttrs() const { return &ascheck::node.attributes; }
    const char* GetNodeName() const { return ascheck::node.name.c_str(); }
    const char* GetNodeType() const { return GetNodeName(); }
};

class InferShapeContext : public ExtendedKernelContext {
    static Shape* Of(Tensor* it) { return it ? &it->shape.origin : nullptr; }
    static const Shape* Given(Tensor* it) { return Of(it); }

public:
    ASCHECK_INPUT_GETTERS(Shape, Given)
    Shape* GetOutputShape(size_t at) { return Of(ascheck::At(ascheck::node.outputs, at)); }
};

class InferDataTypeContext : public ExtendedKernelContext {
    static ge::DataType Of(const Tensor* it) { return it ? it->type : ge::DT_UNDEFINED; }

public:
    ASCHECK_INPUT_GETTERS(DataType, Of)
    ge::DataType GetOutputDataType(size_t at) const { return Of(ascheck::At(ascheck::node.outputs, at)); }
    ge::graphStatus SetOutputDataType(size_t at, ge::DataType type) {
        Tensor* output = ascheck::At(ascheck::node.outputs, at);
        return output ? (output->type = type, ge::GRAPH_SUCCESS) : ge::GRAPH_FAILED;
    }
};

// Ranges are for graphs with unknown shapes. Such a function must compile, and is never called.
template <typename T> struct Range {
    T *least, *most;
    T* GetMin() const { return least; }
    T* GetMax() const { return most; }
    void SetMin(T* it) { least = it; }
    void SetMax(T* it) { most = it; }
};
struct InferShapeRangeContext : ExtendedKernelContext {
    const Range<Shape>* GetInputShapeRange(size_t) const { return nullptr; }
    Range<Shape>* GetOutputShapeRange(size_t) { return nullptr; }
};

struct TilingParseContext : ExtendedKernelContext {
    fe::PlatFormInfos* GetPlatformInfo() const { return &ascheck::node.platform; }
    const char* GetCompiledJson() const { return "{}"; }
    template <typename T> T* GetCompiledInfo() { return static_cast<T*>(ascheck::node.compileInfo); }
};

class TilingContext : public ExtendedKernelContext {
    static const StorageShape* Of(const Tensor* it) { return it ? &it->shape : nullptr; }

public:
    ASCHECK_INPUT_GETTERS(Shape, Of)
    const StorageShape* GetOutputShape(size_t at) const { return Of(ascheck::At(ascheck::node.outputs, at)); }
    fe::PlatFormInfos* GetPlatformInfo() const { return &ascheck::node.platform; }
    template <typename T = void> const T* GetCompileInfo() const { return static_cast<T*>(ascheck::node.compileInfo); }
    int32_t GetDeterministic() const { return 0; }

    ge::graphStatus SetTilingKey(uint64_t key) { return ascheck::node.key = key, ge::GRAPH_SUCCESS; }
    uint64_t GetTilingKey() const { return ascheck::node.key; }
    ge::graphStatus SetBlockDim(uint32_t blocks) { return ascheck::node.blocks = blocks, ge::GRAPH_SUCCESS; }
    uint32_t GetBlockDim() const { return ascheck::node.blocks; }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }

    TilingData* GetRawTilingData() { return &ascheck::node.tiling; }
    template <typename T> T* GetTilingData() {
        if (sizeof(T) > GetRawTilingData()->GetCapacity()) return nullptr;
        GetRawTilingData()->SetDataSize(sizeof(T));
        return static_cast<T*>(GetRawTilingData()->GetData());
    }
    size_t* GetWorkspaceSizes(size_t count) {
        if (count > std::size(ascheck::node.workspaces)) return nullptr;
        return ascheck::node.workspaceCount = count, ascheck::node.workspaces;
    }
    size_t GetWorkspaceNum() const { return ascheck::node.workspaceCount; }

    // These steer the runtime's scheduling, which the model does not have.
    ge::graphStatus SetScheduleMode(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetNeedAtomic(bool) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetLocalMemorySize(uint32_t) { return ge::GRAPH_SUCCESS; }
};
}  // namespace gert
#undef ASCHECK_INPUT_GETTERS
