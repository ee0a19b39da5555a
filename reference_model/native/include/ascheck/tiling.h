// Tiling data, tiling keys and the workspace.
#pragma once
#include <initializer_list>

#include "ascheck/bridge.h"
#include "ascheck/key_constants.h"
#include "ascheck/type_ids.h"

// The model finds each struct's layout under this name in the program's debug information.
template <int Site, typename T> struct ascheck_tiling_use { T value; };

namespace ascheck {
#if ASCHECK_HALF == 1  // the two builds of a mixed kernel count their sites apart
constexpr int kFirstSite = 1 << 20;
#else
constexpr int kFirstSite = 0;
#endif

// If `data` is the `tiling` argument, the model writes the given values there, laid out as T.
template <int Site, typename T> T& Tiling(const void* data) {
    auto* use = (ascheck_tiling_use<Site, T>*)data;
    FillTiling(data, Site, sizeof(T));
    return use->value;
}

// One ASCENDC_TPL_*_DECL. A key holds the value itself, or for a list of numbers the index in it.
struct KeyField {
    int width, count = 0;
    long long numbers[260] = {};
    constexpr KeyField(int bits) : width(bits) {}
    template <typename... Number> constexpr KeyField(int bits, int style, Number... given) : width(bits) {
        const long long all[] = {static_cast<long long>(given)...};
        size_t at = 0;
        if (style != 1) {  // first the number of ranges, then both ends of each
            for (at = 1; at < 1 + 2 * size_t(all[0]); at += 2) {
                for (long long it = all[at]; it <= all[at + 1] && count < 256; ++it) numbers[count++] = it;
            }
        }
        while (at < sizeof...(given) && count < 256) numbers[count++] = all[at++];
    }
};

// The declaration may stand in any namespace, so it makes itself known through a friend.
struct KeyTag { friend constexpr auto KeyFields(KeyTag); };
template <const KeyField* Fields> struct KeyDeclaration { friend constexpr auto KeyFields(KeyTag) { return Fields; } };

template <unsigned long long Key, int Index, typename Tag = KeyTag> constexpr long long KeyArgument() {
    constexpr const KeyField* fields = KeyFields(Tag());
    constexpr auto bits = [&] {
        int shift = 0;
        for (int at = 0; at < Index; ++at) shift += fields[at].width;
        return Key >> shift & ((1ull << fields[Index].width) - 1);
    }();
    static_assert(!fields[Index].count || bits < fields[Index].count, "--tiling-key is none that ASCENDC_TPL_ARGS_DECL allows");
    return fields[Index].count ? fields[Index].numbers[bits] : bits;
}

template <long long Id> struct TypeOfId;

}  // namespace ascheck

#define ASCHECK_TYPE_ID(name, id, type) \
    template <> struct ascheck::TypeOfId<id> { using Type = type; };
ASCHECK_TYPE_ID(FLOAT, 0, float) ASCHECK_TYPE_ID(FLOAT16, 1, half) ASCHECK_TYPE_ID(INT8, 2, int8_t)
ASCHECK_TYPE_ID(INT32, 3, int32_t) ASCHECK_TYPE_ID(UINT8, 4, uint8_t) ASCHECK_TYPE_ID(INT16, 6, int16_t)
ASCHECK_TYPE_ID(UINT16, 7, uint16_t) ASCHECK_TYPE_ID(UINT32, 8, uint32_t) ASCHECK_TYPE_ID(INT64, 9, int64_t)
ASCHECK_TYPE_ID(UINT64, 10, uint64_t) ASCHECK_TYPE_ID(DOUBLE, 11, double) ASCHECK_TYPE_ID(BOOL, 12, bool)
ASCHECK_TYPE_ID(BF16, 27, bfloat16_t)
#undef ASCHECK_TYPE_ID

// Macros, as kernels compare them with ORIG_DTYPE_* in #if. Host code has enums of these names.
#ifndef ASCHECK_HOST_TYPES
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_BF16 27
#define DT_INT4 29
#define FORMAT_ND 2
#define FORMAT_FRACTAL_NZ 29
#endif

#define __tiling_data_ptr__
#define ASCHECK_SITE (__COUNTER__ + ::ascheck::kFirstSite)
#define GET_TILING_DATA_WITH_STRUCT(type, name, data) type name = ::ascheck::Tiling<ASCHECK_SITE, type>(data);
#define GET_TILING_DATA(name, data) GET_TILING_DATA_WITH_STRUCT(ASCHECK_TILING_STRUCT, name, data)
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, data) type* name = &::ascheck::Tiling<ASCHECK_SITE, type>(data);
#define GET_TILING_DATA_MEMBER(type, member, name, data) \
    GET_TILING_DATA_WITH_STRUCT(type, name##_whole, data) auto& name = name##_whole.member;
#define COPY_TILING_WITH_STRUCT(type, from, name) \
    const type name##_copy = *(const type*)(from); \
    const type* name = &name##_copy;
#define COPY_TILING_WITH_ARRAY(type, count, from, name) const type(*name)[count] = (const type(*)[count])(from);
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

#define REGISTER_TILING_DEFAULT(...) ASCHECK_FACT(ascheck_tiling __VA_ARGS__)
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING
#define KERNEL_TASK_TYPE_DEFAULT(...) KERNEL_TASK_TYPE(, __VA_ARGS__)
#define KERNEL_TASK_TYPE(...) ASCHECK_FACT(ascheck_task __VA_ARGS__)

#define ASCENDC_TPL_UINT_DECL(name, ...) ::ascheck::KeyField{__VA_ARGS__}
#define ASCENDC_TPL_BOOL_DECL(...) ::ascheck::KeyField(1)
#define ASCENDC_TPL_DTYPE_DECL(...) ::ascheck::KeyField(8)
#define ASCENDC_TPL_DATATYPE_DECL(...) ::ascheck::KeyField(8)
#define ASCENDC_TPL_FORMAT_DECL(...) ::ascheck::KeyField(8)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(...) ::ascheck::KeyField(8)
#define ASCENDC_TPL_ARGS_DECL(name, ...)                                      \
    constexpr ::ascheck::KeyField ascheck_key_fields[] = {__VA_ARGS__}; \
    static_assert(sizeof(::ascheck::KeyDeclaration<ascheck_key_fields>));

namespace ascheck {
inline uint8_t* systemWorkspace;
// These two are set where the operator's host code decides the launch.
inline uint8_t* userWorkspace;
inline uint64_t tilingKey;
}

inline uint8_t* GetSysWorkSpacePtr() { return ascheck::systemWorkspace; }

namespace AscendC {
constexpr size_t RESERVED_WORKSPACE = (__NPU_ARCH__ == 2201 ? 16 : 2) << 20;
using ::GetSysWorkSpacePtr;

inline void SetSysWorkspace(uint8_t* workspace) { ascheck::systemWorkspace = workspace; }
inline void SetSysWorkspaceForce(uint8_t* workspace) { SetSysWorkspace(workspace); }

// A buffer too small to begin with the system's part is taken to be the user's part alone.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
    if (ascheck::userWorkspace) return ascheck::userWorkspace;
    return workspace + (ascheck::BytesFrom(workspace) >= RESERVED_WORKSPACE ? RESERVED_WORKSPACE : 0);
}
}  // namespace AscendC
