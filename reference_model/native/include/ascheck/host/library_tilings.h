// kernel_tiling.h, as host code sees it through a header that it shares with its kernel.
#pragma once
#include "ascheck/matmul/cube_tiling.h"

using AscendC::tiling::TCubeTiling;
