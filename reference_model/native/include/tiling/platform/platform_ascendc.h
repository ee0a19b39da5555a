// What host code can ask about the chip. The answers are those of the target's largest chip.
#pragma once
#include <cstdint>
#include <string>

#include "ascheck/chip.h"

enum class NpuArch : uint32_t {
    DAV_1001 = 1001, DAV_2002 = 2002, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3510 = 3510, DAV_5102 = 5102,
    DAV_RESV = 0xFFFF
};

namespace fe {
enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    void GetLocalMemSize(const LocalMemType& type, uint64_t& size) const;
    uint32_t GetCoreNum() const { return ascheck::chip::kVectorCores; }
    uint32_t GetCoreNumByType(const std::string& type) const {
        return type == "VectorCore" ? ascheck::chip::kVectorCores : ascheck::chip::kCubeCores;
    }
};
}  // namespace fe

namespace platform_ascendc {
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, AS31XM1, ASCEND031, ASCEND035, ASCEND310,
    ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A, HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, SD3403,
    KIRINX90, KIRIN9030, MC32DM11A, ASCEND350, ASCEND910_95 = ASCEND950, RESERVED_VERSION = 99999
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(const fe::PlatFormInfos*) {}

    uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    uint32_t GetCoreNumAic() const { return ascheck::chip::kCubeCores; }
    uint32_t GetCoreNumAiv() const { return ascheck::chip::kVectorCores; }
    uint32_t GetCoreNumVector() const { return 0; }  // the 310P's separate vector cores are not modelled
    NpuArch GetCurNpuArch() const { return NpuArch{__NPU_ARCH__}; }
    SocVersion GetSocVersion() const {
        return ByTarget(SocVersion::ASCEND910, SocVersion::ASCEND310P, SocVersion::ASCEND910B);
    }

    uint32_t GetLibApiWorkSpaceSize() const { return ByTarget(2, 2, 16) << 20; }
    uint32_t GetResCubeGroupWorkSpaceSize() const { return ByTarget(-1, -1, 1 << 20); }
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }

    // L2 and HBM are from CANN 8.1.RC1 data/platform_config, for Ascend910A, Ascend310P3 and Ascend910B2.
    void GetCoreMemSize(const CoreMemType& type, uint64_t& size) const {
        using namespace ascheck::chip;
        const uint64_t keptForMessages = ByTarget(0, 0, 256);
        const uint64_t sizes[] = {
            kL0ABytes, kL0BBytes, kL0CBytes, kL1Bytes - keptForMessages, ByTarget<uint64_t>(32, 16, 192) << 20,
            kUBBytes - reserved_, ByTarget<uint64_t>(0, 24'000'000'000, uint64_t{64} << 30), kFBBytes, kBTBytes, 0,
        };
        size = sizes[static_cast<int>(type)];
    }
    void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192 << static_cast<int>(size); }

    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        if (!cubes || cubes > vectors) return slices;
        const uint32_t ratio = vectors / cubes, blocks = (slices + ratio - 1) / ratio;
        return ratio == 2 && blocks > cubes ? 0 : blocks;
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        return CalcTschNumBlocks(slices, cubes, vectors);
    }

private:
    template <typename T> static constexpr T ByTarget(T on910a, T on310p, T onA2) {
        return __NPU_ARCH__ == 1001 ? on910a : __NPU_ARCH__ == 2002 ? on310p : onA2;
    }
    uint32_t reserved_ = 0;
};

class PlatformAscendCManager {
public:
    // The target of the run decides, whichever chip is named.
    static PlatformAscendC* GetInstance(const char* = nullptr) {
        static PlatformAscendC platform(nullptr);
        return &platform;
    }
};
}  // namespace platform_ascendc

inline void fe::PlatFormInfos::GetLocalMemSize(const LocalMemType& type, uint64_t& size) const {
    platform_ascendc::PlatformAscendC(this).GetCoreMemSize(static_cast<platform_ascendc::CoreMemType>(type), size);
}
