// The graph engine's types, and the C library's checked copies, as host code uses them.
#pragma once
// Host code counts on what the vendor's headers happen to include.
#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ascheck/type_ids.h"

// A kernel has these names as macros. Where its #if may need them they stay, and the enums below do not compile.
#ifndef ASCHECK_ORIG_DTYPES
#define ASCHECK_HOST_TYPES
#undef DT_FLOAT
#undef DT_FLOAT16
#undef DT_INT8
#undef DT_INT32
#undef DT_UINT8
#undef DT_INT16
#undef DT_UINT16
#undef DT_UINT32
#undef DT_INT64
#undef DT_UINT64
#undef DT_DOUBLE
#undef DT_BOOL
#undef DT_BF16
#undef DT_INT4
#undef FORMAT_ND
#undef FORMAT_FRACTAL_NZ
#endif

using errno_t = int;
using UINT32 = uint32_t;
#define EOK 0

inline errno_t memcpy_s(void* to, size_t capacity, const void* from, size_t size) {
    return size > capacity ? ERANGE : (std::memcpy(to, from, size), EOK);
}
inline errno_t memset_s(void* to, size_t capacity, int byte, size_t size) {
    return std::memset(to, byte, std::min(size, capacity)), size > capacity ? ERANGE : EOK;
}

namespace ge {
using char_t = char;
using float32_t = float;
using graphStatus = uint32_t;
using Status = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649;
constexpr Status SUCCESS = 0, FAILED = 0xFFFFFFFF, PARAM_INVALID = 1343225857;
constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
constexpr int32_t kDataTypeSizeBitOffset = 1000;  // a size above this counts bits

#define ASCHECK_ENTRY(name, number, size) DT_##name = number,
enum DataType { ASCHECK_DATA_TYPES(ASCHECK_ENTRY) DT_MAX };
#undef ASCHECK_ENTRY
#define ASCHECK_ENTRY(name, number) FORMAT_##name = number,
enum Format { ASCHECK_FORMATS(ASCHECK_ENTRY) FORMAT_MAX = 0xFF };
#undef ASCHECK_ENTRY

int GetSizeByDataType(DataType type);
int64_t GetSizeInBytes(int64_t count, DataType type);
const char* GetFormatName(Format format);
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }

class AscendString {
public:
    AscendString(const char* text = "") : text_(text) {}
    const char* GetString() const { return text_.c_str(); }

private:
    std::string text_;
};

struct TypeUtils {
    static bool GetDataTypeLength(DataType type, uint32_t& length);
    static std::string DataTypeToSerialString(DataType type);
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
    static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
    static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
};

class Operator;
}  // namespace ge
