// What a launch does depends on the case that the journal says has started.
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

static int pendingCode;

int aclrtSynchronizeStreamWithTimeout(void*, int32_t) { return pendingCode; }

extern "C" uint32_t LAUNCH(uint32_t, void*, void*, void* table, void* done) {
    std::ifstream journal("results/journal.txt");
    std::string last;
    for (std::string line; std::getline(journal, line);) last = line;
    static bool copyTest = true;
    if (copyTest) last = "";
    copyTest = false;
    if (last == "start Add-00001") pendingCode = 507015;
    if (last == "start Add-00002") pendingCode = 507046;
    if (last == "start Add-00003") abort();
    while (last == "start Add-00004" || (last == "start Add-00006" && getenv("STAND_IN_STALLS"))) pause();
    if (last != "start Add-00005" && !getenv("STAND_IN_UNREGISTERED")) memcpy(done, table, 32);
    return 0;
}
