// Matmul and REGIST_MATMUL_OBJ. They depend on whether ASCENDC_CUBE_ONLY is defined by the time of this header.
#pragma once
#include "ascheck/matmul/matmul.h"

namespace AscendC {
template <class AType, class BType, class CType, class BiasType = CType, const auto& Config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>, template <const auto&, typename...> class Policy = Impl::Detail::MatmulPolicy>
using Matmul = MatmulImpl<AType, BType, CType, BiasType, Config, Callbacks, Policy>;
}

namespace ascheck::matmul {
// Each object may be followed by its tiling.
template <int Place> void InitEach() { static_assert(Place <= 4, "REGIST_MATMUL_OBJ takes at most 4 objects"); }
template <int Place, typename Matmul, typename Next = std::nullptr_t, typename... Rest>
void InitEach(Matmul& object, Next&& next = nullptr, Rest&&... rest) {
    object.placeInRegistration = Place;
    if constexpr (std::is_base_of_v<Object, std::decay_t<Next>>) object.Init(nullptr), InitEach<Place + 1>(next, rest...);
    else object.Init(next), InitEach<Place + 1>(rest...);
}

// Whether this is the cube core of a mixed kernel, which from here on only serves the vector cores.
inline bool StartsServing(Where at = Here()) {
    if (ThisCore().isMixed && !ThisCore().isCube) Call("REGIST_MATMUL_OBJ", "plain", at).Send();
    return ThisCore().isMixed && ThisCore().isCube;
}
}  // namespace ascheck::matmul

// A kernel that does not name its cores gets those that its Matmul needs, as from the vendor's compiler.
#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) ASCHECK_FACT(ascheck_needs 1, 0)::ascheck::matmul::InitEach<0>(__VA_ARGS__)
#else
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
    ASCHECK_FACT(ascheck_needs 1, 2)            \
    ::ascheck::matmul::InitEach<0>(__VA_ARGS__); \
    if (::ascheck::matmul::StartsServing()) return
#endif
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
