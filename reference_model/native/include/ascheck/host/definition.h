// OpDef and the IMPL_OP macros. They keep what they are told, for `host/main.cpp` to report and to call.
#pragma once
#include <deque>

#include "ascheck/host/contexts.h"

#define ASCHECK_JOIN_NOW(a, b) a##b
#define ASCHECK_JOIN(a, b) ASCHECK_JOIN_NOW(a, b)
// A setting that bears on the vendor's build or on a graph, and not on one launch.
#define ASCHECK_IGNORED(Class, Name) \
    template <typename... Any> Class& Name(Any...) { return *this; }

namespace ascheck {
struct Functions {
    ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*inferType)(gert::InferDataTypeContext*) = nullptr;
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    std::function<ge::graphStatus(gert::TilingParseContext*)> parse;
    std::set<int32_t> inputsRead;
};
Functions& FunctionsOf(const char* op);

// A JSON value for each type of attribute.
std::string Json(bool value);
std::string Json(int64_t value);
std::string Json(float value);
std::string Json(const std::string& value);
template <typename T> std::string Json(const std::vector<T>& values) {
    std::string text;
    for (const T& it : values) text += (text.empty() ? "" : ",") + Json(it);
    return "[" + text + "]";
}
}  // namespace ascheck

namespace gert {
enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
    using Self = OpImplRegisterV2;
    ascheck::Functions* functions_;

public:
    explicit OpImplRegisterV2(const char* op) : functions_(&ascheck::FunctionsOf(op)) {}
    Self& InferShape(ge::graphStatus (*it)(InferShapeContext*)) { return functions_->inferShape = it, *this; }
    Self& InferDataType(ge::graphStatus (*it)(InferDataTypeContext*)) { return functions_->inferType = it, *this; }
    Self& Tiling(ge::graphStatus (*it)(TilingContext*), size_t = 0) { return functions_->tiling = it, *this; }
    template <typename Info, typename Context> Self& TilingParse(ge::graphStatus (*parse)(Context*)) {
        functions_->parse = [parse](TilingParseContext* it) { return ascheck::node.compileInfo = new Info(), parse(it); };
        return *this;
    }
    Self& InputsDataDependency(std::initializer_list<int32_t> inputs) { return functions_->inputsRead.insert(inputs), *this; }
    Self& TilingInputsDataDependency(std::initializer_list<int32_t> inputs, std::initializer_list<TilingPlacement> = {}) {
        return InputsDataDependency(inputs);
    }
    ASCHECK_IGNORED(Self, InferShapeRange)
    ASCHECK_IGNORED(Self, InferOutDataTypeSameWithFirstInput)
    ASCHECK_IGNORED(Self, GenSimplifiedKey)
};
}  // namespace gert

#define IMPL_OP(op) static gert::OpImplRegisterV2 ASCHECK_JOIN(ascheck_impl_, __COUNTER__) = gert::OpImplRegisterV2(#op)
#define IMPL_OP_INFERSHAPE(op) IMPL_OP(op)
#define IMPL_OP_OPTILING(op) IMPL_OP(op)
#define DEVICE_IMPL_OP_OPTILING(op) IMPL_OP(op)

namespace ops {
enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    double value;
    template <typename T> ScalarVar(ScalarType, T number) : value(number) {}
};

struct OpParamDef {
    std::string name, follows;
    Option option = REQUIRED;
    std::vector<ge::DataType> types;
    std::vector<ge::Format> formats;
    std::vector<float> initial;
    bool typesCombine = false, isRead = false, isShapedByKernel = false;

    OpParamDef& ParamType(Option it) { return option = it, *this; }
    OpParamDef& DataType(std::vector<ge::DataType> it) { return types = it, *this; }
    OpParamDef& DataTypeList(std::vector<ge::DataType> it) { return typesCombine = true, DataType(it); }
    OpParamDef& Format(std::vector<ge::Format> it) { return formats = it, *this; }
    OpParamDef& FormatList(std::vector<ge::Format> it) { return Format({it.at(0)}); }
    OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
        if (what == FollowType::ALL || what == FollowType::DTYPE) follows = input;
        return *this;
    }
    OpParamDef& ValueDepend(Option, DependScope = DependScope::ALL) { return isRead = true, *this; }
    OpParamDef& OutputShapeDependOnCompute() { return isShapedByKernel = true, *this; }
    OpParamDef& InitValue(uint64_t) { return initial = {0}, *this; }
    OpParamDef& InitValue(const ScalarVar& it) { return initial = {float(it.value)}, *this; }
    OpParamDef& InitValue(const std::vector<ScalarVar>& values) {
        for (const ScalarVar& it : values) initial.push_back(it.value);
        return *this;
    }
    OpParamDef& UnknownShapeFormat(std::vector<ge::Format>) { return *this; }
    OpParamDef& DataTypeForBinQuery(std::vector<ge::DataType>) { return *this; }
    OpParamDef& FormatForBinQuery(std::vector<ge::Format>) { return *this; }
    ASCHECK_IGNORED(OpParamDef, AutoContiguous)
    ASCHECK_IGNORED(OpParamDef, IgnoreContiguous)
    ASCHECK_IGNORED(OpParamDef, Scalar)
    ASCHECK_IGNORED(OpParamDef, ScalarList)
    ASCHECK_IGNORED(OpParamDef, To)
    ASCHECK_IGNORED(OpParamDef, Version)
    ASCHECK_IGNORED(OpParamDef, Comment)
};

#define ASCHECK_ATTRIBUTE(Kind, ...)                        \
    OpAttrDef& Kind() { return kind = #Kind, *this; }       \
    OpAttrDef& Kind(__VA_ARGS__ it) { return usual = ascheck::Json(it), Kind(); }
struct OpAttrDef {
    std::string name, kind = "Int", usual = "null";
    ASCHECK_ATTRIBUTE(Bool, bool)
    ASCHECK_ATTRIBUTE(Int, int64_t)
    ASCHECK_ATTRIBUTE(Float, float)
    ASCHECK_ATTRIBUTE(String, std::string)
    ASCHECK_ATTRIBUTE(ListBool, std::vector<bool>)
    ASCHECK_ATTRIBUTE(ListInt, std::vector<int64_t>)
    ASCHECK_ATTRIBUTE(ListFloat, std::vector<float>)
    ASCHECK_ATTRIBUTE(ListListInt, std::vector<std::vector<int64_t>>)
    ASCHECK_IGNORED(OpAttrDef, AttrType)
    ASCHECK_IGNORED(OpAttrDef, Version)
    ASCHECK_IGNORED(OpAttrDef, Comment)
};
#undef ASCHECK_ATTRIBUTE

template <typename T> T& AscheckNamed(std::deque<T>& all, const char* name) {
    for (T& it : all) {
        if (it.name == name) return it;
    }
    return all.emplace_back(T{name});
}

struct OpAICoreConfig {
    std::deque<OpParamDef> inputs_, outputs_;
    std::map<std::string, std::string> settings_;

    OpAICoreConfig(const char* = nullptr) {}
    OpParamDef& Input(const char* name) { return AscheckNamed(inputs_, name); }
    OpParamDef& Output(const char* name) { return AscheckNamed(outputs_, name); }
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) { return settings_[key] = value, *this; }
    ASCHECK_IGNORED(OpAICoreConfig, DynamicCompileStaticFlag)
    ASCHECK_IGNORED(OpAICoreConfig, DynamicFormatFlag)
    ASCHECK_IGNORED(OpAICoreConfig, DynamicRankSupportFlag)
    ASCHECK_IGNORED(OpAICoreConfig, DynamicShapeSupportFlag)
    ASCHECK_IGNORED(OpAICoreConfig, NeedCheckSupportFlag)
    ASCHECK_IGNORED(OpAICoreConfig, PrecisionReduceFlag)
};

struct OpAICoreDef {
    gert::OpImplRegisterV2 functions;
    std::map<std::string, OpAICoreConfig> chips;

    OpAICoreDef& SetTiling(ge::graphStatus (*it)(gert::TilingContext*)) { return functions.Tiling(it), *this; }
    OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {}) { return chips[chip] = config, *this; }
    ASCHECK_IGNORED(OpAICoreDef, SetCheckSupport)
    ASCHECK_IGNORED(OpAICoreDef, SetOpSelectFormat)
    ASCHECK_IGNORED(OpAICoreDef, SetOpSupportInfo)
    ASCHECK_IGNORED(OpAICoreDef, SetOpSpecInfo)
    ASCHECK_IGNORED(OpAICoreDef, SetParamGeneralize)
    ASCHECK_IGNORED(OpAICoreDef, LaunchWithZeroEleOutputTensors)
};

struct OpDef {
    OpAICoreConfig common_;
    std::deque<OpAttrDef> attributes_;
    OpAICoreDef core_;

    explicit OpDef(const char* name) : core_{gert::OpImplRegisterV2(name)} {}
    OpParamDef& Input(const char* name) { return common_.Input(name); }
    OpParamDef& Output(const char* name) { return common_.Output(name); }
    OpAttrDef& Attr(const char* name) { return AscheckNamed(attributes_, name); }
    OpAICoreDef& AICore() { return core_; }
    OpDef& SetInferShape(ge::graphStatus (*it)(gert::InferShapeContext*)) { return core_.functions.InferShape(it), *this; }
    OpDef& SetInferDataType(ge::graphStatus (*it)(gert::InferDataTypeContext*)) {
        return core_.functions.InferDataType(it), *this;
    }
    ASCHECK_IGNORED(OpDef, SetInferShapeRange)
    ASCHECK_IGNORED(OpDef, FormatMatchMode)
    ASCHECK_IGNORED(OpDef, EnableFallBack)
    ASCHECK_IGNORED(OpDef, Comment)
};
}  // namespace ops

namespace ascheck {
int Define(const char* name, ops::OpDef (*make)());
}
#define OP_ADD(op, ...) static int ascheck_added_##op = ::ascheck::Define(#op, []() -> ::ops::OpDef { return op(#op); })
