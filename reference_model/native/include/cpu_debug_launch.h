// Samples include this in CPU-debug mode, for `<<<...>>>`.
#pragma once
#include "kernel_operator.h"
