// One launch, through acl or through the vendor's CPU-debug library.
#pragma once
#include <cstring>
#include <string>
#include <vector>

#define ASCHECK_JOIN(a, b) a##b
#define ASCHECK_LAUNCHER(kernel) ASCHECK_JOIN(aclrtlaunch_, kernel)

#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"

extern "C" __global__ __aicore__ void KERNEL(GM_ADDR data, GM_ADDR table, GM_ADDR done);

class Device {
public:
    int Open(int, size_t data, size_t table, size_t done)
    {
        const size_t sizes[] = {data, table, done};
        for (int at = 0; at < 3; ++at) {
            gm_[at] = static_cast<uint8_t*>(AscendC::GmAlloc(sizes[at]));
        }
        AscendC::SetKernelMode(ASCHECK_CUBE ? KernelMode::AIC_MODE : KernelMode::AIV_MODE);
        return 0;
    }
    std::string Chip() { return ""; }
    int Run(uint32_t cores, std::vector<uint8_t>& data, std::vector<uint8_t>& table, std::vector<uint8_t>& done, int)
    {
        memcpy(gm_[0], data.data(), data.size());
        memcpy(gm_[1], table.data(), table.size());
        memcpy(gm_[2], done.data(), done.size());
        ICPU_RUN_KF(KERNEL, cores, gm_[0], gm_[1], gm_[2]);
        memcpy(data.data(), gm_[0], data.size());
        memcpy(done.data(), gm_[2], done.size());
        return 0;
    }
    void Close()
    {
        for (uint8_t* it : gm_) {
            AscendC::GmFree(it);
        }
    }

private:
    uint8_t* gm_[3];
};
#else
#include "acl/acl.h"

// The build makes this stub from the kernel.
extern "C" uint32_t ASCHECK_LAUNCHER(KERNEL)(uint32_t blockDim, aclrtStream stream, void* data, void* table, void* done);

class Device {
public:
    int Open(int id, size_t data, size_t table, size_t done)
    {
        const size_t sizes[] = {data, table, done};
        id_ = id;
        int code = aclInit(nullptr);
        code = code ? code : aclrtSetDevice(id);
        code = code ? code : aclrtCreateStream(&stream_);
        for (int at = 0; at < 3 && !code; ++at) {
            code = aclrtMalloc(&gm_[at], sizes[at], ACL_MEM_MALLOC_HUGE_FIRST);
        }
        return code;
    }
    std::string Chip()
    {
        const char* name = aclrtGetSocName();
        return name ? name : "unknown";
    }
    int Run(uint32_t cores, std::vector<uint8_t>& data, std::vector<uint8_t>& table, std::vector<uint8_t>& done, int seconds)
    {
        aclrtSetOpExecuteTimeOut(seconds);  // not every chip has this, and the wait below has its own limit
        int code = Send(0, data);
        code = code ? code : Send(1, table);
        code = code ? code : Send(2, done);
        code = code ? code : ASCHECK_LAUNCHER(KERNEL)(cores, stream_, gm_[0], gm_[1], gm_[2]);
        code = code ? code : aclrtSynchronizeStreamWithTimeout(stream_, 1000 * seconds);
        code = code ? code : Fetch(0, data);
        return code ? code : Fetch(2, done);
    }
    void Close()
    {
        for (void* it : gm_) {
            aclrtFree(it);
        }
        aclrtDestroyStream(stream_);
        aclrtResetDevice(id_);
        aclFinalize();
    }

private:
    int Send(int at, const std::vector<uint8_t>& bytes)
    {
        return aclrtMemcpy(gm_[at], bytes.size(), bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE);
    }
    int Fetch(int at, std::vector<uint8_t>& bytes)
    {
        return aclrtMemcpy(bytes.data(), bytes.size(), gm_[at], bytes.size(), ACL_MEMCPY_DEVICE_TO_HOST);
    }
    int id_;
    aclrtStream stream_;
    void* gm_[3];
};
#endif
