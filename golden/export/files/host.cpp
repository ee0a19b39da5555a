// Runs the cases of one kernel, named by the macro KERNEL. run.sh starts it, and starts it again after a fault.
// On the model one program may hold several kernels, and ASCHECK_KERNEL then names them all.
//
// Exit status: 0 every case has been tried; 3 a case spoiled this process; 4 the host or the device cannot be used.
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "device.h"

namespace {
using Bytes = std::vector<uint8_t>;
using Settled = std::map<std::string, bool>;
constexpr size_t kToken = 32, kMostCores = 64;
constexpr uint8_t kPrefill = 0xCD;

struct Buffer {
    std::string name, role;
    size_t offset, size;
};
struct Case {
    std::string id;
    uint32_t cores;
    std::vector<Buffer> buffers;
    std::vector<uint64_t> table;
    size_t Size() const { return buffers.empty() ? 0 : buffers.back().offset + buffers.back().size; }
};

int journal;
size_t kernelsDone;
char timeoutLine[256];
std::string chipBefore;

std::string Setting(const char* name)
{
    const char* value = getenv(name);
    return value ? value : "";
}

std::string InResults(const std::string& name) { return Setting("ASCHECK_RESULTS") + "/" + name; }

// run.sh stops at this prefix, and blames no case. The exit status does not survive `ascheck run`.
[[noreturn]] void GiveUp(const std::string& why)
{
    fprintf(stderr, "cannot go on: %s\n", why.c_str());
    _exit(4);
}

bool WriteAll(int file, const void* data, size_t size)
{
    for (ssize_t done; size; size -= done, data = static_cast<const char*>(data) + done) {
        if ((done = write(file, data, size)) <= 0) {
            return false;
        }
    }
    return true;
}

void Note(const std::string& line)
{
    if (!WriteAll(journal, (line + "\n").c_str(), line.size() + 1)) {
        GiveUp(InResults("journal.txt: ") + strerror(errno));
    }
}

void OnAlarm(int)
{
    _exit(timeoutLine[0] && write(journal, timeoutLine, strlen(timeoutLine)) > 0 ? 3 : 4);
}

Settled ReadJournal()
{
    Settled settled;
    std::ifstream lines(InResults("journal.txt"));
    std::string line, state, id;
    while (std::getline(lines, line)) {
        std::istringstream words(line);
        if (words >> state >> id) {
            settled[id] = state != "start" && state != "not-built" && state != "stale" && state != "unsaved";
            chipBefore = state == "chip" ? id : chipBefore;
        }
    }
    return settled;
}

std::vector<Case> CasesLeft(const std::string& kernel, Settled& settled)
{
    std::ifstream plan("plans/" + kernel + ".txt");
    if (!plan) {
        GiveUp("cannot read the plan of " + kernel);
    }
    std::vector<Case> cases;
    Case next;
    for (size_t count; plan >> next.id >> next.cores >> count;) {
        next.buffers.resize(count);
        for (Buffer& it : next.buffers) {
            plan >> it.name >> it.role >> it.offset >> it.size;
        }
        plan >> count;
        next.table.resize(count);
        for (uint64_t& it : next.table) {
            plan >> it;
        }
        if (plan && !settled[next.id] && !fnmatch(Setting("ASCHECK_FILTER").c_str(), next.id.c_str(), 0)) {
            cases.push_back(next);
        }
    }
    return cases;
}

// The state of the case after its launch, with the runtime's code if it gave one.
std::string Launch(Device& device, const Case& it, Bytes& data, int seconds)
{
    static uint64_t launches;
    const uint64_t token[] = {0x6173636865636B21, ++launches, uint64_t(getpid()), 0};
    Bytes table(kToken + 8 * it.table.size()), done(kToken * it.cores, 0);
    memcpy(table.data(), token, kToken);
    memcpy(table.data() + kToken, it.table.data(), 8 * it.table.size());
    alarm(seconds + 1);
    const int code = device.Run(it.cores, data, table, done, seconds);
    alarm(0);
    if (code) {
        return (code == 507014 || code == 507034 || code == 507046 ? "timeout " : "fault ") + it.id + " " + std::to_string(code);
    }
    for (uint32_t core = 0; core < it.cores; ++core) {
        if (memcmp(done.data() + kToken * core, token, kToken)) {
            return "untouched " + it.id;
        }
    }
    return "done " + it.id;
}

void Store(const Case& it, const Bytes& data)
{
    mkdir(InResults(it.id).c_str(), 0777);
    for (const Buffer& buffer : it.buffers) {
        if (buffer.role != "in") {
            const std::string path = InResults(it.id + "/" + buffer.name + ".bin");
            const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
            if (file < 0 || !WriteAll(file, data.data() + buffer.offset, buffer.size) || close(file)) {
                const std::string cause = strerror(errno);
                Note("unsaved " + it.id + " " + cause);
                GiveUp(path + ": " + cause);
            }
        }
    }
}

Bytes Inputs(const Case& it)
{
    Bytes data(it.Size() + 1, kPrefill);
    for (const Buffer& buffer : it.buffers) {
        const std::string path = "cases/" + it.id + "/input/" + buffer.name + ".bin";
        std::ifstream file(path, std::ios::binary);
        if (buffer.role != "out" && !file.read(reinterpret_cast<char*>(data.data() + buffer.offset), buffer.size)) {
            GiveUp(path + " is missing or short");
        }
    }
    return data;
}

void RunCases(const std::vector<Case>& cases)
{
    if (cases.empty()) {
        return;
    }
    const int seconds = atoi(Setting("ASCHECK_SECONDS").c_str());
    size_t mostData = 1, mostTable = 2;
    for (const Case& it : cases) {
        mostData = std::max(mostData, it.Size() + 1);
        mostTable = std::max(mostTable, it.table.size());
    }
    Device device;
    if (int code = device.Open(atoi(Setting("ASCHECK_DEVICE").c_str()), mostData, kToken + 8 * mostTable, kToken * kMostCores)) {
        GiveUp("cannot open the device: error " + std::to_string(code));
    }
    const std::string chip = device.Chip();
    if (!chip.empty() && (" " + Setting("ASCHECK_SOCS") + " ").find(" " + chip + " ") == std::string::npos) {
        GiveUp("the chip is " + chip + ", and these cases are for " + Setting("ASCHECK_SOCS"));
    }
    if (!chipBefore.empty() && chip != chipBefore) {
        GiveUp("the chip is " + chip + ", and the results so far are from " + chipBefore + "; give another folder with -o");
    }
    // Shape 0 is empty, so this launch only copies the token.
    Bytes nothing(1);
    const std::string copied = Launch(device, {"copy-test", 1, {}, {0, 0}}, nothing, seconds);
    if (copied != "done copy-test") {
        GiveUp("the copy-only test failed: " + copied);
    }
    if (chip != chipBefore) {
        Note("chip " + (chipBefore = chip));
    }
    for (const Case& it : cases) {
        Bytes data = Inputs(it);
        snprintf(timeoutLine, sizeof timeoutLine, "timeout %s\n", it.id.c_str());
        Note("start " + it.id);
        const std::string state = Launch(device, it, data, seconds);
        if (state[0] == 'd') {
            Store(it, data);
        }
        Note(state);
        if (state[0] != 'd') {
            _exit(3);
        }
    }
    device.Close();
}
}  // namespace

int main()
{
    Settled settled = ReadJournal();
    journal = open(InResults("journal.txt").c_str(), O_WRONLY | O_APPEND);
    signal(SIGALRM, OnAlarm);
    signal(SIGXFSZ, SIG_IGN);  // so that a write fails with its cause
    std::istringstream kernels(Setting("ASCHECK_KERNEL"));
    for (std::string kernel; kernels >> kernel; ++kernelsDone) {
        RunCases(CasesLeft(kernel, settled));
    }
    return 0;
}
