// CTRL, for the exported kernels alone. The model has the switches that this register holds, but no way to read them,
// so get_ctrl() is right only at the start of a launch. That is why kernel_operator.h leaves this file out.
#pragma once
#include "kernel_operator.h"

#ifndef ASCHECK_CTRL_AT_LAUNCH
#define ASCHECK_CTRL_AT_LAUNCH (1ULL << 48)
#endif

inline int64_t get_ctrl() { return ASCHECK_CTRL_AT_LAUNCH; }

inline void set_ctrl(uint64_t word) {
    using namespace AscendC;
    auto bit = [word](int at) -> bool { return word >> at & 1; };
    SetSaturationFlag<SaturationMode::FLOAT>(!bit(48));
    SetSaturationFlag<SaturationMode::INT>(bit(53));
    SetSaturationFlag<SaturationMode::CAST>(!bit(59));
    if (ASCEND_IS_AIC) {
        SetHF32Mode(bit(46));
        SetHF32TransMode(bit(47));
        SetMMLayoutTransform(bit(51));
    }
}
