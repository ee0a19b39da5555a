// What a kernel's launcher asks of the runtime, beyond acl.
#pragma once
#include "acl/acl.h"

using rtError_t = int32_t;
using rtStream_t = void*;
constexpr rtError_t RT_ERROR_NONE = 0;

// The memory for flags between cores. The model needs none.
inline rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length) { return *address = *length = 0, RT_ERROR_NONE; }
