// Part of runtime.cpp: turns each access through a raw pointer into messages, at no cost to other code.
//
// While cores run, no page of GM or of the UB window is accessible. A fault tells the address, and the model tells what
// the instruction does. It then runs alone, in one step, on a page that holds what the model answered.
constexpr size_t kWindowBytes = size_t{1} << 32, kPieceBytes = 8;
constexpr int kMostFrames = 12;
int64_t gmAccessesLeft;

bool IsInUb(const void* address) { return uintptr_t(address) - kUbWindow < kWindowBytes; }

void Expose(Buffer& buffer, bool isExposed) {
    const int access = isExposed ? PROT_READ | PROT_WRITE : PROT_NONE;
    const int flags = MAP_FIXED | (isExposed ? MAP_SHARED : MAP_PRIVATE | MAP_ANON | MAP_NORESERVE);
    if (buffer.isWatched != isExposed) return;
    if (mmap(buffer.mapping, buffer.mapped, access, flags, isExposed ? gmFile : -1, buffer.number * isExposed) == MAP_FAILED) {
        Refuse("", kNoMemory, Here("", 0));
    }
    buffer.isWatched = !isExposed;
}

#ifdef __x86_64__
void WatchGm(bool isOn) {
    for (Buffer* it = buffers; it < buffers + bufferCount; ++it) Expose(*it, !isOn || it->holdsTiling);
}

struct Access {
    char *from, *to;
    size_t size;
    void* frames[kMostFrames];
    int depth;
} step;
constexpr greg_t kTrapFlag = 0x100;

// A fault may come while a call is half written, as when its parameters lie in GM.
struct Aside {
    uint8_t bytes[8 << 10];
    size_t size = used - complete;
    Aside() { memcpy(bytes, batch + complete, size); }
    ~Aside() { memcpy(batch + complete, bytes, size), used = complete + size; }
};

// Null for memory of the kernel's own.
char* Watched(void* address) {
    const Buffer* buffer = BufferNear(address);
    return IsInUb(address) || (buffer && buffer->isWatched) ? static_cast<char*>(address) : nullptr;
}
bool Fits(const char* start) {
    const Buffer* it = BufferNear(start);
    return !start || IsInUb(start) || (start >= it->start && start + step.size <= it->mapping + it->mapped);
}
void Protect(int access) {
    for (char* start : {step.from, step.to}) {
        const size_t lead = uintptr_t(start) % getpagesize();
        if (start) mprotect(start - lead, lead + step.size, access);
    }
}
void PutFrames() {
    Byte(0x90 | step.depth);
    for (int at = 0; at < step.depth; ++at) {
        Dl_info found = {"", nullptr};
        dladdr(step.frames[at], &found);
        Byte(0x92), Chars(found.dli_fname, 0xC5), Whole(uintptr_t(step.frames[at]) - uintptr_t(found.dli_fbase));
    }
}
void Tell(char* start, bool stores) {
    const Buffer* buffer = BufferNear(start);
    for (size_t done = 0, size; start && done < step.size; done += size) {
        uint64_t bits = 0;
        size = step.size < kPieceBytes ? step.size : kPieceBytes;
        Begin(kPointer, 6), Whole(running->number), PutFrames(), Integer(buffer ? buffer->number : -1);
        Whole(start + done - (buffer ? buffer->start : reinterpret_cast<char*>(kUbWindow))), Whole(size);
        if (stores) memcpy(&bits, start + done, size), Whole(bits), End();
        else Byte(0xC0), bits = Answer(), memcpy(start + done, &bits, size);
        if (complete >= kBatchBytes) Flush();
    }
}
uint64_t Decoded(const uint8_t* code) {
    static struct { const uint8_t* code; uint64_t answer; } known[1024];
    auto& it = known[uintptr_t(code) % 1024];
    if (it.code == code) return it.answer;
    Begin(kDecode, 1), Byte(0xC4), Byte(15);
    for (int at = 0; at < 15; ++at) Byte(code[at]);
    return (it = {code, Answer()}).answer;
}

// Whether the fault was an access that the model takes. `address` may become that of the other operand.
bool StartAccess(void*& address, greg_t* registers) {
    if (!running || step.size || !Watched(address)) return false;
    const Aside aside;
    void* const code = reinterpret_cast<void*>(registers[REG_RIP]);
    const uint64_t decoded = Decoded(static_cast<uint8_t*>(code));
    const bool reads = decoded >> 8 & 1, writes = decoded >> 9 & 1, isString = decoded >> 10 & 1;
    step.size = decoded & 0xFF;
    step.from = reads ? Watched(isString ? reinterpret_cast<void*>(registers[REG_RSI]) : address) : nullptr;
    step.to = writes ? Watched(isString ? reinterpret_cast<void*>(registers[REG_RDI]) : address) : nullptr;
    if (!Fits(step.from) || !Fits(step.to)) return address = Fits(step.from) ? step.to : step.from, false;
    if (!IsInUb(address) && !gmAccessesLeft--) {
        Begin(kUnwatched, 0), Answer(), WatchGm(false);
        return step.size = 0, true;
    }
    // The faulting instruction, then the calls that led to it.
    void* stack[kMostFrames + 8];
    const int found = backtrace(stack, kMostFrames + 8);
    step.frames[0] = code, step.depth = 1;
    for (int at = 0, isPast = 0; at < found && step.depth < kMostFrames; isPast |= stack[at++] == code) {
        if (isPast) step.frames[step.depth++] = static_cast<char*>(stack[at]) - 1;
    }
    Protect(PROT_READ | PROT_WRITE), Tell(step.from, false);
    return registers[REG_EFL] |= kTrapFlag, true;
}
bool FinishAccess(greg_t* registers) {
    if (!step.size) return false;
    const Aside aside;
    Tell(step.to, true), Protect(PROT_NONE);
    return step.size = 0, registers[REG_EFL] &= ~kTrapFlag, true;
}
bool IsRawAccess(int signal, void*& address, void* context) {
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    return signal == SIGSEGV ? StartAccess(address, registers) : signal == SIGTRAP && FinishAccess(registers);
}

// The C library's may store under a mask, which hides how many bytes it writes.
extern "C" void* memset(void* to, int value, size_t size) noexcept {
    void* next = to;
    asm volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(value) : "memory");
    return to;
}
#else
void WatchGm(bool) {}
bool IsRawAccess(int signal, void*& address, void*) {
    if (signal == SIGSEGV && IsInUb(address)) Refuse("", "pointers into UB are modelled on x86-64 hosts only", Here("", 0));
    return false;
}
#endif
