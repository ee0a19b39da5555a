#include "../op_kernel/axpy_data.h"
#include "log/log.h"
#include "register/op_impl_registry.h"

struct Chip { uint32_t cores; };

static ge::graphStatus Parse(gert::TilingParseContext* context) {
    context->GetCompiledInfo<Chip>()->cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Infer(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    if (*context->GetAttrs()->GetInt(1) == 9) context->GetOutputShape(0)->AppendDim(2);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext* context) {
    const gert::RuntimeAttrs* attrs = context->GetAttrs();
    const int64_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize(), mistake = *attrs->GetInt(1);
    OP_CHECK_IF(count > 1000, OP_LOGE(context, "%ld elements are too many", count), return ge::GRAPH_FAILED);
    AxpyData* data = context->GetTilingData<AxpyData>();
    *data = {uint32_t(count), *attrs->GetFloat(0), int32_t(mistake), context->GetOptionalInputShape(1) != nullptr};
    for (size_t at = 0; at < attrs->GetListInt(2)->GetSize(); ++at) data->alpha += attrs->GetListInt(2)->GetData()[at];
    if (std::string(attrs->GetStr(3)) == "negated") data->alpha = -data->alpha;
    if (mistake == 1 && count >= 37) *static_cast<volatile int*>(nullptr) = 0;
    while (mistake == 2) continue;
    context->SetBlockDim(mistake == 3 ? 0 : context->GetCompileInfo<Chip>()->cores / 48);
    context->SetTilingKey(mistake == 4 ? 7 : count == 777 ? 2 : 1);
    context->GetWorkspaceSizes(1)[0] = (16 << 20) + 64;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Axpy).InferShape(Infer);
IMPL_OP_OPTILING(Axpy).Tiling(Tile).TilingParse<Chip>(Parse);
