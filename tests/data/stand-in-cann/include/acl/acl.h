// Stands in for acl, on the host's own memory.
#pragma once
#include <cstdint>
#include <cstdlib>
#include <cstring>

using aclrtStream = void*;
enum { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST };

int aclrtSynchronizeStreamWithTimeout(aclrtStream, int32_t);
inline int aclInit(const char*) { return 0; }
inline int aclFinalize() { return 0; }
inline int aclrtSetDevice(int id) { return id == 0 ? 0 : 107001; }
inline int aclrtResetDevice(int) { return 0; }
inline int aclrtCreateStream(aclrtStream*) { return 0; }
inline int aclrtDestroyStream(aclrtStream) { return 0; }
inline int aclrtSetOpExecuteTimeOut(uint32_t) { return 0; }
inline const char* aclrtGetSocName() { return getenv("STAND_IN_CHIP") ? getenv("STAND_IN_CHIP") : "Ascend910B3"; }
inline int aclrtMalloc(void** pointer, size_t size, int) { return !(*pointer = malloc(size)); }
inline int aclrtFree(void* pointer) { return free(pointer), 0; }
inline int aclrtMemcpy(void* to, size_t, const void* from, size_t size, int) { return memcpy(to, from, size), 0; }
