// The base class of the tiling classes in the vendor's operator libraries.
#pragma once
#include "ascheck/host/tiling_data.h"
#include "ascheck/host/utilities.h"

#define ASCENDC_EXTERN_C

namespace Ops::Base {
struct AiCoreParams {
    uint64_t ubSize = 0, numBlocks = 0, blockDim = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};
struct CompileInfoCommon {
    uint32_t aivNum, aicNum;
    uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
    int64_t coreNum;
    int32_t socVersion;
};

class TilingBaseClass {
    using Step = ge::graphStatus (TilingBaseClass::*)();

    ge::graphStatus Take(std::initializer_list<Step> steps) {
        for (Step step : steps) {
            if (const ge::graphStatus status = (this->*step)()) return status;
        }
        return ge::GRAPH_SUCCESS;
    }

public:
    explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
    virtual ~TilingBaseClass() = default;
    virtual void Reset(gert::TilingContext* context) { context_ = context; }

    // GRAPH_PARAM_INVALID tells a library's registry to try its next class.
    ge::graphStatus DoTiling() {
        using Self = TilingBaseClass;
        if (const auto status = Take({&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo})) return status;
        if (!IsCapable()) return ge::GRAPH_PARAM_INVALID;
        const auto status = Take({&Self::DoOpTiling, &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling});
        return status ? status : context_->SetTilingKey(GetTilingKey());
    }

protected:
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;
    virtual void DumpTilingInfo() {}

    static uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) {
        return cubes && cubes <= vectors ? CeilDiv(slices, vectors / cubes) : slices;
    }

    gert::TilingContext* context_;
    std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
    uint32_t blockDim_ = 0, numBlocks_ = 0;
    uint64_t workspaceSize_ = 0, tilingKey_ = 0;
    AiCoreParams aicoreParams_;
};
}  // namespace Ops::Base
