// How a call reaches the model. Nothing on this side computes what an instruction does.
#pragma once
#include <cstring>

#include "ascheck/types.h"

// The compiler's built-in variables. They are no macros, so that a kernel's own may shadow them.
extern int64_t block_idx, block_num;

namespace ascheck {
// The last parameter of every call. No braces of a kernel's own fit it, not even empty ones.
class Where {
    enum class Key {};
    constexpr Where(Key, const char* inFile, int inLine) : file(inFile), line(inLine) {}

public:
    const char* file;
    int line;
    static constexpr Where At(const char* file, int line) { return {Key{}, file, line}; }
};
// As a default argument, this is the caller's place.
constexpr Where Here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) { return Where::At(file, line); }

constexpr int kMostDimensions = 8;
// A pointer into UB is this plus the address, so its low 32 bits are as on a device.
constexpr uint64_t kUbWindow = uint64_t{1} << 36;
inline uint64_t ubStart;  // kUbWindow for a source that has such pointers, and otherwise 0

// A tensor of any type. It lies at `pointer` in GM, at a position, or on the block that `handle` names.
struct Window {
    const char* position = nullptr;
    uint64_t handle = 0;
    char* pointer = nullptr;
    int64_t offset = 0, size = -1;
    int dimensions = 0;
    uint32_t shape[kMostDimensions] = {};
    int logical = 0;  // its TPosition
    int originalDimensions = 0;
    uint32_t originalShape[kMostDimensions] = {};
};

struct Core {
    int64_t block, blocks, subBlock, subBlocks;
    bool isCube, isMixed;
    void* pipe;
    const void* matmul;  // the object whose tile is in L0C
};
Core& ThisCore();
uint64_t FreshNumber();

// The message is written as it is built. It travels with the next batch, or at once when it needs an answer.
class Call {
public:
    Call(const char* api, const char* overload, Where at);
    Call& Signed(const char* name, int64_t value);
    Call& Unsigned(const char* name, uint64_t value);
    Call& Flag(const char* name, bool value);
    Call& Text(const char* name, const char* text, uint64_t number = 0);
    Call& Words(const char* name, const uint64_t* words, int count);
    Call& Bits(const char* name, const char* type, uint64_t bits);
    Call& Place(const char* name, const Window& window, const char* type, bool trait);
    void Send();
    uint64_t Ask();

    template <typename T> Call& Number(const char* name, T value) {
        if constexpr (std::is_same_v<T, bool>) return Flag(name, value);
        else if constexpr (std::is_signed_v<T>) return Signed(name, value);
        else return Unsigned(name, value);
    }
    template <typename T> T AskFor() {
        const uint64_t bits = Ask();
        T value;
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }
    template <typename T> void AskIntoArray(T* results, int count) {
        const uint64_t bits = Ask();
        for (int at = 0; at < count; ++at) results[at] = uint16_t(bits >> 16 * at);
    }
    template <typename... T> void AskInto(T&... results) {
        const uint64_t bits = Ask();
        const char* next = reinterpret_cast<const char*>(&bits);
        ((std::memcpy(&results, next, sizeof results), next += sizeof results), ...);
    }
    template <typename T> Call& Scalar(const char* name, T value) {
        uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof value);
        return Bits(name, TypeName<T>(), bits);
    }
    template <int Count, typename T> Call& Array(const char* name, const T* values, uint64_t dropped = 0) {
        uint64_t words[Count];
        for (int at = 0; at < Count; ++at) words[at] = values[at] & ~dropped;
        return Words(name, words, Count);
    }

private:
    void Key(const char* name);
    size_t countAt_;
    Where at_ = Here();
};

[[noreturn]] void Refuse(const char* rule, const char* detail, Where at);

// Each block has `cubes` cube cores and `vectors` vector cores. With neither, the command line decides.
void RunCores(int64_t blocks, int cubes, int vectors, void (*onCube)(void*), void (*onVector)(void*), void* closure);
void LetOthersRun();
void FillTiling(const void* data, int site, size_t size);
size_t BytesFrom(const void* pointer);  // to the end of its GM buffer
// Only acl's calls reach device memory, and they tell the model what they write.
void* AllocateGm(size_t size, bool onDevice = false);
void HostWrites(const void* pointer, size_t size);
void FreeGm(void* pointer);
}  // namespace ascheck
