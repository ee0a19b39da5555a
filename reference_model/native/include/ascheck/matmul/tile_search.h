// Chooses a legal tiling that keeps all that the caller asked for. The vendor's search chooses other tiles.
#pragma once
#include <algorithm>
#include <tuple>
#include <vector>

#include "ascheck/chip.h"
#include "ascheck/matmul/cube_tiling.h"

namespace ascheck::matmul {
// What the caller asked of M, N or K. Below 1 means nothing.
struct Axis {
    int64_t original = -1, shape = -1, single = -1, leastSingle = -1, mostSingle = -1, multiple = -1;
    int64_t base = -1, leastBase = -1, mostBase = -1;
    int64_t Length() const { return shape > 0 ? shape : original; }
};

struct Operand {
    int64_t bits = 32;
    bool isWhole = false;  // a core has all of it in L1 or UB already
    bool isNz = false, inUb = false;
    int64_t C0() const { return 256 / bits; }
};

struct Request {
    Axis m, n, k;
    Operand a, b, c, bias;
    int64_t cores = 1, l1 = chip::kL1Bytes - 256, l0c = chip::kL0CBytes, ub = chip::kUBBytes;
    int64_t l0a = chip::kL0ABytes, l0b = chip::kL0BBytes, biasTable = chip::kBTBytes;
    bool hasBias = false, hasQuantVector = false, splitsK = false;
};

constexpr int64_t DivideUp(int64_t size, int64_t step) { return (size + step - 1) / step; }
constexpr int64_t RoundUp(int64_t size, int64_t step) { return DivideUp(size, step) * step; }
constexpr bool IsWithin(int64_t size, int64_t least, int64_t most) { return size >= least && (most < 1 || size <= most); }

// The shares of an axis that a core may have, with at most this many cores along it.
inline std::vector<int64_t> Shares(const Axis& axis, int64_t cores, int64_t fractal) {
    if (axis.single > 0) return {std::min(axis.single, axis.Length())};
    std::vector<int64_t> found;
    const int64_t step = axis.multiple > 0 ? axis.multiple : axis.base > 0 ? axis.base : fractal;
    for (int64_t parts = 1; parts <= cores; ++parts) {
        int64_t share = RoundUp(std::max(DivideUp(axis.Length(), parts), axis.leastSingle), step);
        if (axis.multiple < 1 || !IsWithin(share, 0, axis.mostSingle)) share = std::min(share, axis.Length());
        if (IsWithin(share, axis.leastSingle, axis.mostSingle)) found.push_back(share);
    }
    // Kernels with such a limit loop over their shares, so these may outnumber the cores.
    if (found.empty() && axis.mostSingle >= std::max(step, axis.leastSingle)) found.push_back(axis.mostSingle / step * step);
    return found;
}

// The least work for each core wins, and then the least to load. Tails count against a split, since many kernels
// have no code for them.
inline bool SplitAmongCores(const Request& it, AscendC::tiling::TCubeTiling& tiling) {
    const int64_t widest = std::max({int64_t{16}, it.a.C0(), it.c.isNz ? it.c.C0() : 0});
    const int64_t m = it.m.Length(), n = it.n.Length(), k = it.k.Length();
    std::tuple<bool, double, int64_t, int64_t> best;
    tiling.usedCoreNum = 0;
    for (int64_t depth : Shares(it.k, it.splitsK ? it.cores : 1, widest)) {
        for (int64_t rows : Shares(it.m, it.a.isWhole ? 1 : it.cores, widest)) {
            for (int64_t columns : Shares(it.n, it.b.isWhole ? 1 : it.cores, widest)) {
                const int64_t shares = DivideUp(m, rows) * DivideUp(n, columns) * (it.splitsK ? DivideUp(k, depth) : 1);
                const double work = double(rows) * columns * depth * (m % rows || n % columns || k % depth ? 1.5 : 1);
                const int64_t loads = columns <= it.n.base ? 0 : rows + columns;  // one tile wide, it loads all once
                const auto cost = std::tuple(shares > it.cores, shares > it.cores ? shares : work, loads, rows);
                if (tiling.usedCoreNum && !(cost < best)) continue;
                best = cost, tiling.usedCoreNum = std::min(shares, it.cores);
                tiling.singleCoreM = rows, tiling.singleCoreN = columns, tiling.singleCoreK = depth;
            }
        }
    }
    return tiling.usedCoreNum > 0;
}

// The sides that a tile may have, the best first: those that leave no tail, and then the longer.
inline std::vector<int64_t> Sides(const Axis& axis, int64_t single, int64_t fractal, int64_t usual) {
    if (axis.base > 0) return {axis.base};
    std::vector<int64_t> found;
    const int64_t least = RoundUp(std::max(axis.leastBase, fractal), fractal);
    for (int64_t side = std::max(least, std::min(RoundUp(single, fractal), usual)); side >= least; side -= fractal) {
        if (IsWithin(side, least, axis.mostBase)) found.push_back(side);
    }
    std::stable_partition(found.begin(), found.end(), [&](int64_t it) { return it >= single || (single % it == 0 && it >= 64); });
    return found;
}

inline bool TryTile(const Request& it, int64_t rows, int64_t columns, int64_t depth, AscendC::tiling::TCubeTiling& tiling) {
    const int64_t a = RoundUp(rows, it.a.C0()) * depth * it.a.bits / 8, b = RoundUp(columns, it.b.C0()) * depth * it.b.bits / 8;
    const int64_t c = rows * columns * 4, inUb = it.c.inUb ? rows * columns * it.c.bits / 8 : 0;
    const int64_t beside = columns * (it.hasBias * it.bias.bits / 8 + it.hasQuantVector * 8);
    if (a > it.l0a || b > it.l0b || c > it.l0c || inUb > it.ub || a + b + beside > it.l1) return false;
    if (it.hasBias && it.biasTable && columns * 4 > it.biasTable) return false;
    tiling.baseM = rows, tiling.baseN = columns, tiling.baseK = depth;
    tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.dbL0C = 1;
    tiling.dbL0A = 1 + (2 * a <= it.l0a), tiling.dbL0B = 1 + (2 * b <= it.l0b);
    tiling.depthA1 = tiling.depthB1 = 1 + (2 * (a + b) + beside <= it.l1);
    tiling.shareL1Size = tiling.depthA1 * (a + b) + beside, tiling.shareL0CSize = c;
    return true;
}

// Gives what stands in the way, or else null.
inline const char* Search(const Request& it, AscendC::tiling::TCubeTiling& tiling) {
    if (std::min({it.m.Length(), it.n.Length(), it.k.Length()}) < 1) return "M, N and K must be set, and above 0";
    if (!SplitAmongCores(it, tiling)) return "no share of a core keeps the ranges that were set";
    const int64_t c0 = std::max<int64_t>(16, it.a.C0());
    for (const Axis* axis : {&it.m, &it.n, &it.k}) {
        if (axis->base > 0 && axis->base % 16) return "baseM, baseN and baseK must be multiples of 16";
    }
    if (it.m.base > RoundUp(tiling.singleCoreM, 16) && it.m.base > RoundUp(it.m.Length(), 16)) return "baseM exceeds M";
    if (it.n.base > RoundUp(tiling.singleCoreN, c0) && it.n.base > RoundUp(it.n.Length(), c0)) return "baseN exceeds N";
    if (it.k.base > 0 && it.k.base % it.a.C0()) return "baseK must be a multiple of 32 bytes";
    for (int64_t rows : Sides(it.m, tiling.singleCoreM, c0, 128)) {
        for (int64_t columns : Sides(it.n, tiling.singleCoreN, std::max(c0, it.c.isNz ? it.c.C0() : 0), 256)) {
            for (int64_t depth : Sides(it.k, tiling.singleCoreK, c0, 4 * it.a.C0())) {
                if (TryTile(it, rows, columns, depth, tiling)) return nullptr;
            }
        }
    }
    return "no tile fits the buffers and keeps the sizes that were set";
}
}  // namespace ascheck::matmul
