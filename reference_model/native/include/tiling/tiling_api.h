// The host's side of the high-level library.
#pragma once
#include "ascheck/host/functions.h"
#include "ascheck/matmul/tiler.h"
#include "tiling/platform/platform_ascendc.h"
