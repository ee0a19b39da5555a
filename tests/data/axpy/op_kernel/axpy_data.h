#pragma once
#include <cstdint>

struct AxpyData {
    uint32_t count;
    float alpha;
    int32_t mistake;
    bool hasBias;
};
