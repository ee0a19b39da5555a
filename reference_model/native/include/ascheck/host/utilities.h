// The small helpers that the vendor's operator libraries take from the toolkit.
#pragma once
#include "ascheck/host/logging.h"
#include "ascheck/operator_base.h"

namespace Ops::Base {
template <typename Context> uint32_t GetUbBlockSize(Context*) { return 32; }
template <typename Context> uint32_t GetAivCoreNum(Context*) { return ascheck::chip::kVectorCores; }
template <typename Context> uint32_t GetAicCoreNum(Context*) { return ascheck::chip::kCubeCores; }
template <typename Context> uint32_t GetUbSize(Context*) { return ascheck::chip::kUBBytes; }

template <typename Context> bool IsRegbaseSocVersion(Context*) { return false; }

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    static const gert::Shape one = {1};
    return shape.IsScalar() ? one : shape;
}

// An input of 32 or 64 bits whose values the host depends on.
inline bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t input, gert::Shape& values) {
    const gert::Tensor* tensor = context->GetInputTensor(input);
    if (!tensor || !tensor->data || (tensor->type != ge::DT_INT32 && tensor->type != ge::DT_INT64)) return false;
    values = {};
    for (int64_t at = 0; at < tensor->GetShapeSize(); ++at) {
        values.AppendDim(tensor->type == ge::DT_INT32 ? tensor->GetData<int32_t>()[at] : tensor->GetData<int64_t>()[at]);
    }
    return true;
}
template <typename Context> bool GetConstIntToShape(Context* context, int64_t input, gert::Shape& values) {
    return GetConstIntToShape(static_cast<const gert::ExtendedKernelContext*>(context), input, values);
}
template <typename T> bool GetConstInt(const gert::ExtendedKernelContext* context, int64_t input, T& value) {
    gert::Shape values;
    return GetConstIntToShape(context, input, values) && (value = values[0], true);
}

inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
inline bool IsUnknownShape(const gert::Shape& shape) {
    return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM);
}
inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
    shape.SetDimNum(rank), std::fill_n(&shape[0], rank, ge::UNKNOWN_DIM);
}

bool BroadcastShape(const gert::Shape* one, const gert::Shape* other, gert::Shape* both);
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
}  // namespace Ops::Base
