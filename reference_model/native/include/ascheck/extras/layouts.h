// Shapes, strides and coordinates. They are C++ alone, and issue no call.

// For Std, MakeShape, MakeStride, MakeCoord, MakeLayout, Crd2Idx, is_layout:
namespace AscendC::Std {
using std::declval, std::forward, std::move, std::integral_constant, std::bool_constant, std::is_base_of, std::is_base_of_v;
using std::is_convertible, std::is_convertible_v, std::is_floating_point_v, std::is_const, std::is_pointer, std::is_void;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_pointer, std::remove_pointer_t;
using std::remove_reference, std::remove_reference_t, std::index_sequence, std::make_index_sequence;
template <size_t Value> using Int = std::integral_constant<size_t, Value>;
template <typename... T> struct tuple {};
template <typename First, typename... Rest> struct tuple<First, Rest...> {
    First first{};
    tuple<Rest...> rest;
    constexpr tuple() = default;
    constexpr tuple(const First& head, const Rest&... tail) : first(head), rest{tail...} {}
};
template <size_t Index, typename... T> constexpr auto get(const tuple<T...>& all) {
    if constexpr (Index == 0) return all.first;
    else return get<Index - 1>(all.rest);
}
template <typename... T> constexpr tuple<T...> make_tuple(const T&... all) { return {all...}; }
template <typename T> struct tuple_size;
template <typename... T> struct tuple_size<tuple<T...>> : Int<sizeof...(T)> {};
template <typename T> constexpr size_t tuple_size_v = tuple_size<T>::value;
template <size_t Index, typename T> struct tuple_element { using type = decltype(get<Index>(declval<T>())); };
}  // namespace AscendC::Std
// For MakeShape, MakeStride, MakeCoord, MakeLayout, Crd2Idx, is_layout:
namespace AscendC {
template <typename... T> using Shape = Std::tuple<T...>;
template <typename... T> using Stride = Std::tuple<T...>;
template <typename... T> using Coord = Std::tuple<T...>;
template <typename... T> constexpr Shape<T...> MakeShape(const T&... all) { return {all...}; }
template <typename... T> constexpr Stride<T...> MakeStride(const T&... all) { return {all...}; }
template <typename... T> constexpr Coord<T...> MakeCoord(const T&... all) { return {all...}; }
}  // namespace AscendC

namespace ascheck {
template <typename T> constexpr int kRank = -1;  // of a number
template <typename... T> constexpr int kRank<AscendC::Std::tuple<T...>> = sizeof...(T);
template <typename T> constexpr int64_t ElementsOf(const T& shape) {
    if constexpr (kRank<T> > 0) return ElementsOf(shape.first) * ElementsOf(shape.rest);
    else if constexpr (kRank<T> == 0) return 1;
    else return shape;
}
}  // namespace ascheck

namespace AscendC {
// One number for several dimensions counts through the first of them fastest.
template <typename C, typename S, typename D> constexpr int64_t Crd2Idx(const C& coord, const S& shape, const D& stride) {
    using ascheck::kRank;
    if constexpr (kRank<S> < 0) return coord * stride;
    else if constexpr (kRank<S> == 0) return 0;
    else if constexpr (kRank<C> > 0) {
        return Crd2Idx(coord.first, shape.first, stride.first) + Crd2Idx(coord.rest, shape.rest, stride.rest);
    } else if constexpr (kRank<S> == 1) return Crd2Idx(coord, shape.first, stride.first);
    else {
        const int64_t size = ascheck::ElementsOf(shape.first);
        return Crd2Idx(coord % size, shape.first, stride.first) + Crd2Idx(coord / size, shape.rest, stride.rest);
    }
}

template <typename ShapeType, typename StrideType> class Layout {
public:
    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}
    constexpr const Layout& layout() const { return *this; }
    constexpr const ShapeType& GetShape() const { return shape_; }
    constexpr const StrideType& GetStride() const { return stride_; }
    constexpr int64_t GetSize() const { return ascheck::ElementsOf(shape_); }
    template <typename C> constexpr int64_t operator()(const C& coord) const { return Crd2Idx(coord, shape_, stride_); }

private:
    ShapeType shape_;
    StrideType stride_;
};
template <typename S, typename D> constexpr Layout<S, D> MakeLayout(const S& shape, const D& stride) { return {shape, stride}; }
template <typename C, typename S, typename D> constexpr int64_t Crd2Idx(const C& coord, const Layout<S, D>& layout) {
    return layout(coord);
}
template <typename T> struct is_layout : std::false_type {};
template <typename S, typename D> struct is_layout<Layout<S, D>> : std::true_type {};
}  // namespace AscendC
