// What the generated kernels with a Matmul share. They run on cube cores alone.
#pragma once
#define ASCENDC_CUBE_ONLY
#include "lib/matmul_intf.h"

constexpr MatmulConfig NormalConfigWith(bool longRows, bool channelSplit, bool unitFlags)
{
    MatmulConfig config = CFG_NORM;
    config.intrinsicsCheck = longRows;
    config.isEnableChannelSplit = channelSplit;
    config.enUnitFlag = unitFlags;
    return config;
}

template <bool LongRows, bool ChannelSplit, bool UnitFlags>
constexpr MatmulConfig kMatmulConfig = NormalConfigWith(LongRows, ChannelSplit, UnitFlags);

__aicore__ inline TCubeTiling OneCoreTiling()
{
    TCubeTiling tiling = {};
    tiling.usedCoreNum = tiling.stepKa = tiling.stepKb = 1;
    return tiling;
}
