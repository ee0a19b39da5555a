// y = x @ w + bias, with or without ReLU. Each BUG_ macro plants a mistake, for `check` to find.
#include "linear_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {
constexpr uint32_t kPlain = 1, kWithRelu = 2;
constexpr uint32_t kFractalRows = 16, kTileUnit = 64;

static uint32_t DivideUp(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit; }

static bool TileProduct(const platform_ascendc::PlatformAscendC& platform, int32_t m, int32_t n, int32_t k, TCubeTiling& cube)
{
    using namespace matmul_tiling;
    MatmulApiTiling tiler(platform);
    tiler.SetAType(TPosition::GM, CubeFormat::ND, matmul_tiling::DataType::DT_FLOAT16);
    tiler.SetBType(TPosition::GM, CubeFormat::ND, matmul_tiling::DataType::DT_FLOAT16);
    tiler.SetCType(TPosition::GM, CubeFormat::ND, matmul_tiling::DataType::DT_FLOAT);
    tiler.SetBiasType(TPosition::GM, CubeFormat::ND, matmul_tiling::DataType::DT_FLOAT);
    tiler.SetShape(m, n, k);
    tiler.SetOrgShape(m, n, k);
    tiler.SetBias(true);
    return tiler.GetTiling(cube) != -1;
}

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
    const uint32_t m = x.GetDim(0), k = x.GetDim(1), n = context->GetInputShape(1)->GetStorageShape().GetDim(1);
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const uint32_t rowsPerCore = DivideUp(DivideUp(m, platform.GetCoreNumAiv()), kFractalRows) * kFractalRows;

    LinearTilingData data;
    if (k > UINT16_MAX || n > UINT16_MAX || !TileProduct(platform, std::min(m, rowsPerCore), n, k, data.cube)) {
        return ge::GRAPH_FAILED;
    }

    // The product waits in the workspace as floats. UB holds a tile of it, and that tile as half.
    uint64_t ubBytes = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
#ifdef BUG_TOO_LITTLE_UB
    const uint32_t largestTile = ubBytes / sizeof(float) / kTileUnit * kTileUnit;
#else
    const uint32_t largestTile = ubBytes / (sizeof(float) + sizeof(uint16_t)) / kTileUnit * kTileUnit;
#endif
#ifdef BUG_TOO_LITTLE_WORKSPACE
    const size_t productBytes = size_t{std::min(m, rowsPerCore)} * n * sizeof(float);
#else
    const size_t productBytes = size_t{m} * n * sizeof(float);
#endif
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + productBytes;
#ifdef BUG_WRONG_KEY
    context->SetTilingKey(kPlain);
#else
    context->SetTilingKey(*context->GetAttrs()->GetBool(0) ? kWithRelu : kPlain);
#endif
    context->SetBlockDim(DivideUp(DivideUp(m, rowsPerCore), 2));  // a block has two vector cores

    data.set_rows(m);
    data.set_rowsPerCore(rowsPerCore);
    data.set_tile(std::min(largestTile, DivideUp(std::min(m, rowsPerCore) * n, kTileUnit) * kTileUnit));
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = {context->GetInputShape(0)->GetDim(0), context->GetInputShape(1)->GetDim(1)};
    return ge::GRAPH_SUCCESS;
}

class Linear : public OpDef {
public:
    explicit Linear(const char* name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Input("w").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Input("bias").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Attr("relu").AttrType(REQUIRED).Bool();
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};
OP_ADD(Linear);
}  // namespace ops
