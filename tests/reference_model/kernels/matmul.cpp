// c = a @ b + bias in a mixed kernel, by the way that WAY names. Each vector core has half of the rows.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
using namespace matmul;

enum Way {
    kWhole, kByTiles, kThroughWorkspace, kFromUb, kFromL1, kTwiceWithOneBias, kSplitK,
    kWithoutWaiting, kOrgShapeTooLate, kWithoutWorkspace, kTileBeforeIterate, kUnregistered, kSameRows
};
constexpr int kM = 64, kN = 48, kK = 32, kRows = kM / 2, kBaseM = 16, kBaseN = 32;
template <typename T, TPosition At = TPosition::GM, CubeFormat Format = CubeFormat::ND> using Type = MatmulType<At, Format, T>;

extern "C" __global__ __aicore__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, GM_ADDR workspace, int way) {
    TCubeTiling tiling;
    tiling.M = kM, tiling.N = tiling.singleCoreN = kN, tiling.Ka = tiling.Kb = tiling.singleCoreK = kK;
    tiling.singleCoreM = kRows, tiling.baseM = kBaseM, tiling.baseN = kBaseN, tiling.baseK = 16;
    tiling.isBias = tiling.stepM = tiling.stepN = tiling.depthA1 = tiling.depthB1 = 1;
    TPipe pipe;
    Matmul<Type<half>, Type<half>, Type<float, TPosition::VECIN>, Type<float>> mm;
    Matmul<Type<half, TPosition::TSCM, CubeFormat::NZ>, Type<half>, Type<float>> fromL1;
    if (way == kUnregistered) {
        if ASCEND_IS_AIC return;
        mm.Init(&tiling);
    } else {
        REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling, fromL1, &tiling);
    }
    const int row = GetBlockIdx() * kRows;
    GlobalTensor<half> left, right;
    GlobalTensor<float> added, out, room;
    left.SetGlobalBuffer((half*)a + row * kK), right.SetGlobalBuffer((half*)b), added.SetGlobalBuffer((float*)bias);
    out.SetGlobalBuffer((float*)c + (way == kSameRows ? 0 : row * kN));
    room.SetGlobalBuffer((float*)workspace + GetBlockIdx() * 4 * kBaseM * kBaseN);
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, kBaseM * kBaseN * sizeof(float));
    mm.SetTensorA(left), mm.SetTensorB(right), mm.SetBias(added);

    if (way == kByTiles || way == kThroughWorkspace || way == kWithoutWorkspace) {
        if (way == kThroughWorkspace) mm.SetWorkspace(room);
        for (int tile = 0; way == kByTiles ? mm.Iterate() : mm.Iterate<false>(); ++tile) {
            LocalTensor<float> held = queue.AllocTensor<float>();
            mm.GetTensorC(held, 0, true);
            queue.EnQue(held), held = queue.DeQue<float>();
            const uint16_t blocks = (tile < 2 ? kBaseN : kN - kBaseN) / 8;
            DataCopy(out[tile % 2 * kBaseM * kN + tile / 2 * kBaseN], held, {kBaseM, blocks, 0, uint16_t(kN / 8 - blocks)});
            queue.FreeTensor(held);
        }
    } else if (way == kFromUb) {
        LocalTensor<half> held = queue.AllocTensor<half>();
        DataCopy(held, left, kRows * kK);
        queue.EnQue(held), held = queue.DeQue<half>();
        mm.SetTensorA(held);
        queue.FreeTensor(held), held = queue.AllocTensor<half>();
        DataCopy(held, right, kRows * kK);  // the Matmul has its copy
        mm.IterateAll(out);
        queue.FreeTensor(held);
    } else if (way == kFromL1) {
        TSCM<TPosition::GM> shared;
        pipe.InitBuffer(shared, 1, kRows * kK * sizeof(half));
        LocalTensor<half> held = shared.AllocTensor<half>();
        DataCopy(held, left, Nd2NzParams{1, kRows, kK, 0, kK, kRows, 1, 0});
        shared.EnQue(held), held = shared.DeQue<half>();
        fromL1.SetTensorA(held), fromL1.SetTensorB(right), fromL1.SetBias(added), fromL1.IterateAll(out);
        shared.FreeTensor(held);
    } else if (way == kSplitK) {
        mm.SetTail(-1, -1, kK / 2), mm.IterateAll<false>(out);
        mm.SetTensorA(left[kK / 2]), mm.SetTensorB(right[kK / 2 * kN]), mm.IterateAll<false>(out, 1, false, true);
        mm.WaitIterateAll();
    } else if (way == kTileBeforeIterate) {
        mm.GetTensorC(out);
    } else {
        if (way == kOrgShapeTooLate) mm.SetOrgShape(kM, kN, kK);
        way == kWithoutWaiting ? mm.IterateAll<false>(out) : mm.IterateAll(out);
        if (way == kTwiceWithOneBias) mm.SetTensorA(left), mm.IterateAll(out, 1);
    }
    if (way == kWhole || way == kSplitK || way == kWithoutWaiting) {
        LocalTensor<float> held = queue.AllocTensor<float>();
        DataCopy(held, out, 8);
        queue.FreeTensor(held);
    }
    mm.End();
}
