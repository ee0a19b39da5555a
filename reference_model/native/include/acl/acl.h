// The few host calls that samples make. A launch has ended when it returns, so a stream is only a token.
#pragma once
#include <cstdlib>

#include "ascheck/bridge.h"

using aclError = int;
using aclrtStream = void*;
using aclrtContext = void*;
using aclFloat16 = uint16_t;
constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_ERROR_INVALID_PARAM = 100000;
enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST, ACL_MEMCPY_DEVICE_TO_DEVICE
};

inline aclError aclInit(const char*) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline aclError aclrtSetDevice(int32_t) { return ACL_SUCCESS; }
inline aclError aclrtResetDevice(int32_t) { return ACL_SUCCESS; }
inline aclError aclrtCreateStream(aclrtStream* stream) { return *stream = stream, ACL_SUCCESS; }
inline aclError aclrtSynchronizeStream(aclrtStream) { return ACL_SUCCESS; }
inline aclError aclrtSynchronizeStreamWithTimeout(aclrtStream, int32_t) { return ACL_SUCCESS; }
inline aclError aclrtSetOpExecuteTimeOut(uint32_t) { return ACL_SUCCESS; }
inline const char* aclrtGetSocName() {
    return __NPU_ARCH__ == 1001 ? "Ascend910A" : __NPU_ARCH__ == 2002 ? "Ascend310P3" : "Ascend910B1";
}
inline aclError aclrtDestroyStream(aclrtStream) { return ACL_SUCCESS; }
inline aclError aclrtCreateContext(aclrtContext* context, int32_t) { return *context = context, ACL_SUCCESS; }
inline aclError aclrtDestroyContext(aclrtContext) { return ACL_SUCCESS; }
inline float aclFloat16ToFloat(aclFloat16 bits) { return __builtin_bit_cast(half, bits); }
inline aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }

inline aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy) {
    return size ? (*pointer = ascheck::AllocateGm(size, true), ACL_SUCCESS) : ACL_ERROR_INVALID_PARAM;
}
inline aclError aclrtFree(void* pointer) { return ascheck::FreeGm(pointer), ACL_SUCCESS; }
inline aclError aclrtMallocHost(void** pointer, size_t size) {
    return size && (*pointer = std::calloc(size, 1)) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}
inline aclError aclrtFreeHost(void* pointer) { return std::free(pointer), ACL_SUCCESS; }
inline aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind) {
    return size <= room ? (ascheck::HostWrites(to, size), std::memmove(to, from, size), ACL_SUCCESS) : ACL_ERROR_INVALID_PARAM;
}
inline aclError aclrtMemset(void* to, size_t room, int32_t value, size_t size) {
    return size <= room ? (ascheck::HostWrites(to, size), std::memset(to, value, size), ACL_SUCCESS) : ACL_ERROR_INVALID_PARAM;
}
