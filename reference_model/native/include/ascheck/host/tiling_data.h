// The host's lists of tiling fields. Each is a plain struct, laid out as the vendor's tilingdata_base.h lays it out.
#pragma once
#include "ascheck/host/types.h"

namespace ascheck {
int RegisterTilingData(const char* op);
}

#define BEGIN_TILING_DATA_DEF(name)                                                          \
    class alignas(8) name {                                                                  \
    public:                                                                                  \
        size_t GetDataSize() const { return sizeof(*this); }                                 \
        void SaveToBuffer(void* to, size_t capacity) const { memcpy_s(to, capacity, this, sizeof(*this)); }
#define TILING_DATA_FIELD_DEF(type, name)                    \
    type name##_ = 0;                                        \
    void set_##name(type given) { name##_ = given; }         \
    type get_##name() const { return name##_; }
#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                  \
    type name##_[count] = {};                                                         \
    void set_##name(const type* given) { std::memmove(name##_, given, sizeof name##_); } \
    type* get_##name() { return name##_; }
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) alignas(8) type name = {};
#define END_TILING_DATA_DEF };
#define REGISTER_TILING_DATA_CLASS(op, name) static int ascheck_data_##op##name = ::ascheck::RegisterTilingData(#op);
