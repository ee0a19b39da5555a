// The host program and its kernels as one source for `ascheck run`, with the launch stub that CANN would make.
#include KERNEL_FILE
#define KERNEL Current
#include "host.cpp"

extern "C" uint32_t ASCHECK_LAUNCHER(KERNEL)(uint32_t blockDim, aclrtStream, void* data, void* table, void* done)
{
    void (*const functions[])(GM_ADDR, GM_ADDR, GM_ADDR) = {KERNELS};  // in the order of ASCHECK_KERNEL
    const auto kernel = functions[kernelsDone];
    ascheck::FillTiling(table, -1, 0);  // it is constant, so its many reads need no check
    ascheck::Run(blockDim, ASCHECK_CUBE, !ASCHECK_CUBE, [&] { kernel((GM_ADDR)data, (GM_ADDR)table, (GM_ADDR)done); });
    return 0;
}
// `ascheck run` looks for this declaration, to know that the source is a program.
int main();
