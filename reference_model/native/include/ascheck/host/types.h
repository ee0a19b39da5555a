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

// Name, number and size.
#define ASCHECK_DATA_TYPES(X)                                                                                    \
    X(FLOAT, 0, 4) X(FLOAT16, 1, 2) X(INT8, 2, 1) X(INT32, 3, 4) X(UINT8, 4, 1) X(INT16, 6, 2) X(UINT16, 7, 2)   \
    X(UINT32, 8, 4) X(INT64, 9, 8) X(UINT64, 10, 8) X(DOUBLE, 11, 8) X(BOOL, 12, 1) X(STRING, 13, -1)            \
    X(DUAL_SUB_INT8, 14, 1) X(DUAL_SUB_UINT8, 15, 1) X(COMPLEX64, 16, 8) X(COMPLEX128, 17, 16) X(QINT8, 18, 1)   \
    X(QINT16, 19, 2) X(QINT32, 20, 4) X(QUINT8, 21, 1) X(QUINT16, 22, 2) X(RESOURCE, 23, 8)                      \
    X(STRING_REF, 24, -1) X(DUAL, 25, 5) X(VARIANT, 26, 8) X(BF16, 27, 2) X(UNDEFINED, 28, -1) X(INT4, 29, 1004) \
    X(UINT1, 30, 1001) X(INT2, 31, 1002) X(UINT2, 32, 1002) X(COMPLEX32, 33, 4) X(HIFLOAT8, 34, 1)               \
    X(FLOAT8_E5M2, 35, 1) X(FLOAT8_E4M3FN, 36, 1) X(FLOAT8_E8M0, 37, 1) X(FLOAT6_E3M2, 38, 1006)                 \
    X(FLOAT6_E2M3, 39, 1006) X(FLOAT4_E2M1, 40, 1004) X(FLOAT4_E1M2, 41, 1004)
#define ASCHECK_FORMATS(X)                                                                                  \
    X(NCHW, 0) X(NHWC, 1) X(ND, 2) X(NC1HWC0, 3) X(FRACTAL_Z, 4) X(NC1HWC0_C04, 12) X(FRACTAL_Z_C04, 13)    \
    X(CHWN, 14) X(HWCN, 16) X(NDHWC, 27) X(FRACTAL_ZZ, 28) X(FRACTAL_NZ, 29) X(NCDHW, 30) X(DHWCN, 31)      \
    X(NDC1HWC0, 32) X(FRACTAL_Z_3D, 33) X(NC, 35) X(DHWNC, 36) X(RESERVED, 40) X(ALL, 41) X(NULL, 42)       \
    X(NCL, 47) X(FRACTAL_NZ_C0_16, 50) X(FRACTAL_NZ_C0_32, 51)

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

#define ASCHECK_ENTRY(name, number, size) C_DT_##name = number,
enum C_DataType { ASCHECK_DATA_TYPES(ASCHECK_ENTRY) };
#undef ASCHECK_ENTRY
#define ASCHECK_ENTRY(name, number) C_FORMAT_##name = number,
enum C_Format { ASCHECK_FORMATS(ASCHECK_ENTRY) };
#undef ASCHECK_ENTRY
