// What the high-level library offers a kernel beside its functions.
// For NLCFG_NOBETA, NLCFG_NOGAMMA, NLCFG_NOOPT:
namespace AscendC {
constexpr NormalizeConfig NLCFG_NOBETA{ReducePattern::AR, -1, true, false}, NLCFG_NOGAMMA{ReducePattern::AR, -1, false, true},
    NLCFG_NOOPT{ReducePattern::AR, -1, true, true};
}
// For SoftMaxFlashV2TilingFunc, SoftmaxFlashV2:
namespace AscendC {
// The kernel's own tiler. A pass takes as many rows as the space holds, in whole groups where it can.
constexpr tiling::SoftMaxTiling SoftMaxFlashV2TilingFunc(
    const SoftMaxShapeInfo& shape, uint32_t typeSize, uint32_t sumTypeSize, uint32_t space, bool /* isUpdate */ = false,
    bool isBasicBlock = false, bool /* isDataFormatNZ */ = false, bool isFlashOutputBrc = false) {
    const uint32_t rows = shape.srcM, columns = shape.srcK, lanes = 32 / sumTypeSize;
    const bool inBlocks = isBasicBlock && columns % 64 == 0 && rows % 8 == 0, isHalf = typeSize == 2;
    const uint32_t fitting = space / 4 / (lanes + 64 + isHalf * (columns + lanes * !inBlocks));
    uint32_t split = fitting < rows ? fitting : rows;
    if (inBlocks && split > 8) {
        while (split % 8 || rows % split) --split;
        while (split * columns >= 16384) split /= 2;
    }
    const uint32_t group = isFlashOutputBrc && isHalf ? 16 : 8;
    if (split < rows && split > group) split -= split % group;
    const uint32_t passes = split ? rows / split : 0, tail = split ? rows % split : 0;
    return {rows,  columns, rows * columns, rows,   lanes, rows * lanes,   split,       columns, split * columns,
            split, lanes,   split * lanes,  passes, tail,  tail * columns, tail * lanes};
}
}
// For Pattern:
namespace AscendC::Pattern::Reduce {
struct AR { static constexpr ReducePattern kChoice = ReducePattern::AR; };
struct RA { static constexpr ReducePattern kChoice = ReducePattern::RA; };
}
