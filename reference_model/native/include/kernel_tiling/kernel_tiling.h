// The library's tiling structs, as a kernel has them.
#pragma once
#include "ascheck/matmul/cube_tiling.h"
#include "kernel_operator.h"

using AscendC::tiling::TCubeTiling;
namespace matmul {}
