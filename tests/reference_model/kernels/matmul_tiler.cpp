// Tiles the requests in requests.txt, one to a line, and writes the fields of each tiling to tilings.bin.
#include <fstream>

#include "kernel_operator.h"
#include "tiling/tiling_api.h"
using namespace matmul_tiling;

int main() {
    std::ifstream requests("requests.txt");
    std::ofstream tilings("tilings.bin", std::ios::binary);
    for (int type, m, n, k, cores, baseM, multipleN, l1, splitsK; requests >> type >> m >> n >> k >> cores >> baseM >> multipleN >> l1 >> splitsK;) {
        MultiCoreMatmulTiling tiler(*platform_ascendc::PlatformAscendCManager::GetInstance());
        tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType(type)), tiler.SetBType(TPosition::GM, CubeFormat::ND, DataType(type));
        tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT), tiler.EnableBias(true);
        tiler.SetOrgShape(m, n, k), tiler.SetShape(-1, -1, k), tiler.SetDim(cores), tiler.EnableMultiCoreSplitK(splitsK);
        tiler.SetFixSplit(baseM), tiler.SetAlignSplit(-1, multipleN, -1), tiler.SetBufferSpace(l1);
        optiling::TCubeTiling tiling;
        char bytes[200];
        tiler.GetTiling(tiling), tiling.SaveToBuffer(bytes, sizeof bytes), tilings.write(bytes, tiling.GetDataSize());
    }
}
