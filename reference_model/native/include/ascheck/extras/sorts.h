// Of the sorts with a SortConfig, which only later chips have, host code for a2 may still name these.

// For SortConfig, SortType, GetSortMaxMinTmpSize:
namespace AscendC {
enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};
template <typename T, bool Reuse, const SortConfig& Config, typename... Arguments> void Sort(Arguments&&...) {
    static_assert(!sizeof(T), "Sort with a SortConfig is for the Ascend 950, and is not modelled");
}
template <typename T, typename U, bool Reuse, const SortConfig& Config, typename... Arguments> void Sort(Arguments&&...) {
    Sort<T, Reuse, Config>();
}
template <typename Shape, typename Type>
void GetSortMaxMinTmpSize(const Shape&, Type, Type, bool, const SortConfig&, uint32_t& most, uint32_t& least) {
    std::fprintf(stderr, "warning: GetSortMaxMinTmpSize is for later chips. Here the vendor's leaves both sizes unset, "
                         "and the model gives 0. Use GetSortTmpSize.\n");
    most = least = 0;
}
}
