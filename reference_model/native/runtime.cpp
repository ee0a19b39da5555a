// The kernel's side of the bridge: messages to the model, GM, and cores that take turns.
//
// A frame is a 32-bit length and a MessagePack array of messages; `protocol.py` has their fields.
#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "ascheck/launch.h"

extern "C" char __executable_start[], _end[];  // from the linker: around the program's own variables

int64_t block_idx, block_num;

namespace ascheck {
namespace {
enum Tag { kIssue, kLaunch, kCoreEnds, kAllocate, kRefusal, kCrash, kTiling, kHostWrites, kPointer, kDecode, kUnwatched };
constexpr size_t kHeadBytes = 9, kBatchBytes = 16 << 10, kGuardBytes = size_t{1} << 30, kStackBytes = 8 << 20;
constexpr int kCallsPerTurn = 64, kMostBuffers = 4096, kMostCores = 128;
constexpr char kNoMemory[] = "the host is out of memory or address space; each GM buffer reserves 2 GiB of addresses";

int toModel, fromModel, gmFile;
uint8_t batch[4 * kBatchBytes];
size_t used = kHeadBytes, complete = kHeadBytes;
uint32_t messages;
bool callIsInGm;  // whether a tensor of the call that is being written lies there
volatile sig_atomic_t writing;

void Byte(int value) { batch[used++] = value; }
void BigEndian(uint64_t value, int size) {
    while (size--) Byte(value >> 8 * size);
}
void Whole(uint64_t value) { value < 128 ? Byte(value) : (Byte(0xCF), BigEndian(value, 8)); }
void Integer(int64_t value) { value >= 0 ? Whole(value) : (Byte(0xD3), BigEndian(value, 8)); }
void Chars(const char* text, int marker = 0xDA) {
    const size_t size = strnlen(text, 4096);
    Byte(marker), BigEndian(size, 2);
    memcpy(batch + used, text, size);
    used += size;
}
void Numbered(const char* text, uint64_t number) {
    char name[64];
    Chars(number ? (snprintf(name, sizeof name, "%s#%llu", text, (unsigned long long)number), name) : text);
}
void Place(Where at) { Chars(at.file, 0xC5), Whole(at.line); }
void Begin(Tag tag, int fields) {
    used = complete;
    Byte(0x90 | (fields + 1)), Byte(tag);
}
void End() { complete = used, ++messages; }

void Flush() {
    writing = 1;
    const size_t size = complete;
    used = 0;
    BigEndian(size - 4, 4), Byte(0xDD), BigEndian(messages, 4);
    for (size_t sent = 0; sent < size;) {
        const ssize_t more = write(toModel, batch + sent, size - sent);
        if (more <= 0) _exit(1);
        sent += more;
    }
    complete = used, messages = 0, writing = 0;
}
uint64_t Answer() {
    uint64_t answer;
    End(), Flush();
    if (read(fromModel, &answer, sizeof answer) != sizeof answer) _exit(1);
    return answer;
}

// Each buffer ends where a gap of unmapped addresses begins, so that a raw access past it faults.
struct Buffer {
    char *mapping, *start;
    size_t mapped;
    uint64_t number;
    bool holdsTiling, isWatched;
} buffers[kMostBuffers];
int bufferCount;

Buffer* BufferNear(const void* pointer) {
    for (Buffer* it = buffers; it < buffers + bufferCount; ++it) {
        if (uintptr_t(pointer) - uintptr_t(it->mapping - kGuardBytes) < it->mapped + 2 * kGuardBytes) return it;
    }
    return nullptr;
}
char* Reserve(size_t size) {
    void* start = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) Refuse("", kNoMemory, Here("", 0));
    return static_cast<char*>(start);
}
char* Map(uint64_t fileOffset, size_t size) {
    if (bufferCount == kMostBuffers) Refuse("", "a program may hold at most 4096 GM buffers", Here("", 0));
    const size_t page = sysconf(_SC_PAGESIZE), mapped = (size / page + 1) * page;
    char* mapping = Reserve(mapped + 2 * kGuardBytes) + kGuardBytes;
    if (mmap(mapping, mapped, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, gmFile, fileOffset) == MAP_FAILED) {
        Refuse("", "GM cannot be mapped into the kernel's process", Here("", 0));
    }
    buffers[bufferCount++] = {mapping, mapping + mapped - size, mapped, fileOffset};
    return mapping + mapped - size;
}

struct Fiber {
    Core core;
    ucontext_t context;
    char* stack;
    int64_t number;  // among the cores of all blocks
    bool done;
} fibers[kMostCores], *running;
ucontext_t scheduler;
CoreBody cubeBody, vectorBody;
void* fiberClosure;
int callsThisTurn;

void RunFiber() {
    (running->core.isCube ? cubeBody : vectorBody)(fiberClosure);
    running->done = true;
}
void StartFiber(Fiber& fiber, int64_t block, int64_t blocks, int inBlock, int cubes, int vectors) {
    const bool isCube = inBlock < cubes;
    fiber.core = {block, blocks, isCube ? inBlock : inBlock - cubes, isCube ? cubes : vectors, isCube, cubes && vectors};
    fiber.number = block * (cubes + vectors) + inBlock;
    if (!fiber.stack) {
        fiber.stack = Reserve(2 * kStackBytes) + kStackBytes;
        if (mprotect(fiber.stack, kStackBytes, PROT_READ | PROT_WRITE)) Refuse("", kNoMemory, Here("", 0));
    }
    getcontext(&fiber.context);
    fiber.context.uc_stack.ss_sp = fiber.stack, fiber.context.uc_stack.ss_size = kStackBytes;
    fiber.context.uc_link = &scheduler, fiber.done = false;
    makecontext(&fiber.context, RunFiber, 0);
}
void CountCall() {
    if (++callsThisTurn == kCallsPerTurn) LetOthersRun();
}

#include "pointers.h"

void OnSignal(int number, siginfo_t* info, void* context) {
    if (writing) _exit(1);
    if (IsRawAccess(number, info->si_addr, context)) return;
    const Buffer* buffer = number == SIGSEGV || number == SIGBUS ? BufferNear(info->si_addr) : nullptr;
    Begin(kCrash, 3), Whole(number), Integer(buffer ? buffer->number : -1);
    Integer(buffer ? static_cast<char*>(info->si_addr) - buffer->start : 0);
    End(), Flush(), _exit(1);
}

const char* Setting(const char* name, int index = -1) {
    char variable[64];
    snprintf(variable, sizeof variable, index < 0 ? "ASCHECK_%s" : "ASCHECK_%s%d", name, index);
    if (!getenv(variable)) fputs("this program runs only under `ascheck run`\n", stderr), _exit(2);
    return getenv(variable);
}

__attribute__((constructor(101))) void Connect() {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    sscanf(Setting("FILES"), "%d %d %d", &toModel, &fromModel, &gmFile);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    static char spareStack[1 << 18];
    stack_t spare = {};
    spare.ss_sp = spareStack, spare.ss_size = sizeof spareStack;
    sigaltstack(&spare, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = OnSignal, action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGTERM, SIGVTALRM};
    for (int number : numbers) sigaction(number, &action, nullptr);
    atexit(Flush);
    void* const window = reinterpret_cast<void*>(kUbWindow);  // kept free, so that every access there faults
    mmap(window, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
}

[[noreturn]] void RefuseArgument(int index, const char* wanted) {
    char text[256];
    snprintf(text, sizeof text, "argument %d must be %s", index + 1, wanted);
    Refuse("", text, Here("", 0));
}
}  // namespace

void Refuse(const char* rule, const char* detail, Where at) {
    Begin(kRefusal, 4), Place(at), Chars(rule), Chars(detail), Answer(), _exit(1);
}
void RefuseChoice(const char* detail) { Refuse("", detail, Here("", 0)); }
Core& ThisCore() {
    if (!running) Refuse("", "an Ascend C call was made outside a kernel", Here("", 0));
    return running->core;
}
uint64_t FreshNumber() {
    static uint64_t last;
    return ++last;
}

Call::Call(const char* api, const char* overload, Where at) {
    if (!running) Refuse("", "an Ascend C call was made outside a kernel", at);
    Begin(kIssue, 8), Whole(running->number), ascheck::Place(at), Chars(api), Chars(overload), Byte(0xDE);
    countAt_ = used + 1 - complete;
    BigEndian(0, 2);
    at_ = at, callIsInGm = false;
}
void Call::Key(const char* name) { ++batch[complete + countAt_], Chars(name); }
Call& Call::Signed(const char* name, int64_t value) { return Key(name), Integer(value), *this; }
Call& Call::Unsigned(const char* name, uint64_t value) { return Key(name), Whole(value), *this; }
Call& Call::Flag(const char* name, bool value) { return Key(name), Byte(0xC2 + value), *this; }
Call& Call::Text(const char* name, const char* text, uint64_t number) { return Key(name), Numbered(text, number), *this; }
Call& Call::Words(const char* name, const uint64_t* words, int count) {
    Key(name), Byte(0xDC), BigEndian(count, 2);
    while (count--) Whole(*words++);
    return *this;
}
Call& Call::Bits(const char* name, const char* type, uint64_t bits) {
    Key(name), Byte(0x83), Chars("type"), Chars("scalar"), Chars("dtype"), Chars(type), Chars("bits"), Whole(bits);
    return *this;
}
Call& Call::Place(const char* name, const Window& window, const char* type, bool trait) {
    const Buffer* buffer = window.position ? nullptr : BufferNear(window.pointer);
    if (!window.position && !buffer) {
        if (window.pointer >= __executable_start && window.pointer < _end) {
            Refuse("", "a tensor on a table that the source itself defines is not modelled; pass the table as an argument", at_);
        }
        char text[128];
        snprintf(text, sizeof text, window.pointer ? "%s points into no live GM buffer" : "%s has been given no memory", name);
        Refuse("memory-capacity", text, at_);
    }
    // A GlobalTensor's length only feeds GetSize. What bounds an access is the buffer itself.
    const bool sized = !buffer && window.size >= 0;
    callIsInGm |= buffer != nullptr;
    Key(name), Byte(0x84 + sized + trait + (window.dimensions > 0)), Chars("type"), Chars("tensor"), Chars("base");
    buffer ? Numbered("GM", buffer->number + 1) : Numbered(window.position, window.handle);
    Chars("dtype"), Chars(type), Chars("offset"), Integer(window.offset + (buffer ? window.pointer - buffer->start : 0));
    if (sized) Chars("size"), Whole(window.size);
    if (trait) Chars("trait"), Byte(0xC3);
    if (window.dimensions) Chars("shape"), Byte(0x90 | window.dimensions);
    for (int at = 0; at < window.dimensions; ++at) Whole(window.shape[at]);
    return *this;
}
void Call::Send() {
    Byte(0xC2), Byte(0xC2 + callIsInGm), End();
    if (complete >= kBatchBytes) Flush();
    CountCall();
}
uint64_t Call::Ask() {
    Byte(0xC3), Byte(0xC2 + callIsInGm);
    const uint64_t answer = Answer();
    return CountCall(), answer;
}

void RunCores(int64_t blocks, int cubes, int vectors, CoreBody onCube, CoreBody onVector, void* closure) {
    if (running) Refuse("", "a kernel cannot launch another", Here("", 0));
    Begin(kLaunch, 3), Integer(blocks), Whole(cubes), Whole(vectors);
    const uint64_t answer = Answer();
    cubes = answer >> 8 & 0xFF, vectors = answer & 0xFF;
    gmAccessesLeft = answer >> 32, WatchGm(true);
    cubeBody = onCube, vectorBody = onVector, fiberClosure = closure;
    const int perBlock = cubes + vectors, count = (answer >> 16 & 0xFFFF) * perBlock;
    int64_t started[kMostCores] = {};  // blocks, for each core of a block
    const auto start = [&](int at) {
        StartFiber(fibers[at], started[at % perBlock]++, blocks, at % perBlock, cubes, vectors);
    };
    for (int at = 0; at < count; ++at) start(at);
    for (int left = count, at = 0; left; at = (at + 1) % count) {
        if (fibers[at].done) continue;
        running = fibers + at, callsThisTurn = 0;
        block_idx = running->core.block, block_num = blocks;
        swapcontext(&scheduler, &running->context);
        if (!running->done) continue;
        Begin(kCoreEnds, 1), Whole(running->number), Answer();
        if (started[at % perBlock] < blocks) start(at);
        else --left;
    }
    running = nullptr, WatchGm(false);
}

struct Offer {
    const char* launch;
    CoreBody body;
    Offer* next;
}* offers;
bool OfferCubeHalf(const char* launch, CoreBody body) { return offers = new Offer{launch, body, offers}; }
CoreBody CubeHalf(const char* launch) {
    for (const Offer* it = offers; it; it = it->next) {
        if (!strcmp(it->launch, launch)) return it->body;
    }
    Refuse("", "a launch stands in code that is compiled for vector cores alone", Here("", 0));
}

void LetOthersRun() { swapcontext(&running->context, &scheduler); }

void FillTiling(const void* data, int site, size_t size) {
    Buffer* buffer = BufferNear(data);
    if (!buffer || buffer->start != data) return;
    Begin(kTiling, 3), Whole(buffer->number), Integer(site), Whole(size), Answer();
    buffer->holdsTiling = true, Expose(*buffer, true);
}

size_t BytesFrom(const void* pointer) {
    const Buffer* buffer = BufferNear(pointer);
    return buffer ? buffer->mapping + buffer->mapped - static_cast<const char*>(pointer) : 0;
}

void* AllocateGm(size_t size, bool onDevice) {
    return Begin(kAllocate, 2), Whole(size), Byte(0xC2 + onDevice), Map(Answer(), size);
}

void HostWrites(const void* pointer, size_t size) {
    const Buffer* buffer = BufferNear(pointer);
    if (!buffer || pointer < buffer->start) return;
    Begin(kHostWrites, 3), Whole(buffer->number), Whole(static_cast<const char*>(pointer) - buffer->start), Whole(size);
    Answer();
}
void FreeGm(void* pointer) {
    Buffer* buffer = BufferNear(pointer);
    if (!buffer || buffer->start != pointer) return;
    // The addresses stay reserved, so that a later use faults and cannot reach another buffer.
    mmap(buffer->mapping, buffer->mapped, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_FIXED | MAP_NORESERVE, -1, 0);
    *buffer = buffers[--bufferCount];
}

int64_t BlocksAskedFor() { return atoll(Setting("BLOCKS")); }
void RequireArguments(int count) {
    char text[128];
    snprintf(text, sizeof text, "the kernel takes %d arguments, and was given %s", count, Setting("ARGUMENTS"));
    if (count != atoi(Setting("ARGUMENTS"))) Refuse("", text, Here("", 0));
}
void* BufferArgument(int index) {
    if (!strcmp(Setting("ARGUMENT", index), "null")) return nullptr;
    unsigned long long fileOffset, size;
    if (sscanf(Setting("ARGUMENT", index), "@%llu %llu", &fileOffset, &size) != 2) RefuseArgument(index, "a buffer");
    for (Buffer* it = buffers; it < buffers + bufferCount; ++it) {
        if (it->number == fileOffset) return it->start;
    }
    char* start = Map(fileOffset, size);
    return BufferNear(start)->holdsTiling = strstr(Setting("ARGUMENT", index), "tiling"), start;
}
// The vendor's wrapper gives an operator's kernel the user's part of the workspace, as its last argument but one.
void StartOperator() {
    if (!getenv("ASCHECK_KEY")) return;
    tilingKey = strtoull(Setting("KEY"), nullptr, 10);
    userWorkspace = static_cast<uint8_t*>(BufferArgument(atoi(Setting("ARGUMENTS")) - 2));
    systemWorkspace = userWorkspace - AscendC::RESERVED_WORKSPACE;
    setenv("GCOV_PREFIX", Setting("COUNTS"), 1), setenv("GCOV_PREFIX_STRIP", "999", 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);  // standard output is the report's
    const long long microseconds = atof(Setting("SECONDS")) * 1e6;
    const itimerval limit = {{}, {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}
long double NumberArgument(int index, const char* type, long double lowest, long double highest, bool whole) {
    char *rest, wanted[64];
    const long double value = strtold(Setting("ARGUMENT", index), &rest);
    snprintf(wanted, sizeof wanted, "a number that %s holds", type);
    if (*rest || value < lowest || value > highest) RefuseArgument(index, wanted);
    if (whole && (value != value || value != (value < 0 ? (long double)(int64_t)value : (long double)(uint64_t)value))) {
        RefuseArgument(index, wanted);
    }
    return value;
}
}  // namespace ascheck
