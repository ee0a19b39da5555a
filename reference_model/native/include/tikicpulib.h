// The launch macro and the allocator of the vendor's CPU-debug mode.
#pragma once
#include "kernel_operator.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE };

namespace ascheck {
inline int cubesPerBlock = 0, vectorsPerBlock = 0;
}

namespace AscendC {
inline void* GmAlloc(size_t size) { return ascheck::AllocateGm(size); }
inline void GmFree(void* pointer) { ascheck::FreeGm(pointer); }
inline void SetKernelMode(KernelMode mode) {
    ascheck::cubesPerBlock = mode != KernelMode::AIV_MODE;
    ascheck::vectorsPerBlock = mode == KernelMode::MIX_MODE ? 2 : mode == KernelMode::AIV_MODE;
}
}  // namespace AscendC

#define ICPU_RUN_KF(kernel, blocks, ...) \
    ascheck::Run(blocks, ascheck::cubesPerBlock, ascheck::vectorsPerBlock, \
                 [&] { ASCHECK_FACT(ascheck_calls) kernel(__VA_ARGS__); })
