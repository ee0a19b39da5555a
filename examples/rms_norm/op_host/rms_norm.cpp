// y = x / sqrt(mean(x * x) + epsilon) * gamma, along the last axis. Each BUG_ macro plants a mistake, for `check` to find.
#include "register/op_def_registry.h"
#include "rms_norm_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
constexpr uint32_t kWholeRows = 1, kSplitRows = 2;
constexpr uint32_t kTileUnit = 64;  // a repeat of floats

static uint32_t DivideUp(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit; }

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
    const uint32_t columns = context->GetInputShape(1)->GetStorageShape().GetShapeSize();
    if (x.IsScalar() || x.GetShapeSize() == 0 || x.GetDim(x.GetDimNum() - 1) != columns) {
        return ge::GRAPH_FAILED;
    }
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const uint32_t rows = x.GetShapeSize() / columns;
    const uint32_t rowsPerCore = DivideUp(rows, platform.GetCoreNumAiv());
    const uint32_t blocks = DivideUp(rows, rowsPerCore);

    // UB holds a tile of x, of gamma and of y, and three of floats.
    uint64_t ubBytes = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
    const uint32_t elementBytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
#ifdef BUG_TOO_LITTLE_UB
    const uint32_t columnBytes = 3 * elementBytes + 2 * sizeof(float);
#else
    const uint32_t columnBytes = 3 * elementBytes + 3 * sizeof(float);
#endif
    const uint32_t largestTile = ubBytes / columnBytes / kTileUnit * kTileUnit;
    const uint32_t tile = std::min(largestTile, DivideUp(columns, kTileUnit) * kTileUnit);

    // A row that is split waits in the workspace, as floats, until its sum is known.
    const bool isSplit = columns > tile;
#ifdef BUG_TOO_LITTLE_WORKSPACE
    const size_t waiting = size_t{blocks} * columns * elementBytes;
#else
    const size_t waiting = size_t{blocks} * columns * sizeof(float);
#endif
    context->GetWorkspaceSizes(1)[0] = isSplit ? platform.GetLibApiWorkSpaceSize() + waiting : 0;
#ifdef BUG_WRONG_KEY
    context->SetTilingKey(kWholeRows + kSplitRows * isSplit);
#else
    context->SetTilingKey(isSplit ? kSplitRows : kWholeRows);
#endif
    context->SetBlockDim(blocks);

    RmsNormTilingData data;
    data.set_rows(rows);
    data.set_columns(columns);
    data.set_rowsPerCore(rowsPerCore);
    data.set_tile(tile);
    data.set_epsilon(*context->GetAttrs()->GetFloat(0));
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

class RmsNorm : public OpDef {
public:
    explicit RmsNorm(const char* name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Input("gamma").ParamType(REQUIRED).Follow("x");
        Output("y").ParamType(REQUIRED).Follow("x");
        Attr("epsilon").AttrType(OPTIONAL).Float(1e-6f);
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};
OP_ADD(RmsNorm);
}  // namespace ops
