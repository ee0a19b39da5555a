// Runs an operator's host code once: `host ANSWERS SECONDS` describes it, and with a request on standard input tiles it.
//
// Each answer is a line of JSON, written at once, so that a crash leaves the earlier ones. `program.py` has the fields.
#include <execinfo.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "ascheck/host/definition.h"
#include "ascheck/host/template_keys.h"
#include "ascheck/host/tiling_data.h"
#include "ascheck/host/utilities.h"

namespace ge {
int GetSizeByDataType(DataType type) {
#define SIZE(name, number, size) if (type == number) return size;
    ASCHECK_DATA_TYPES(SIZE)
    return -1;
}
int64_t GetSizeInBytes(int64_t count, DataType type) {
    const int size = GetSizeByDataType(type);
    return size > kDataTypeSizeBitOffset ? (count * (size - kDataTypeSizeBitOffset) + 7) / 8 : count * size;
}
bool TypeUtils::GetDataTypeLength(DataType type, uint32_t& length) {
    return GetSizeByDataType(type) > 0 && (length = GetSizeByDataType(type));
}
std::string TypeUtils::DataTypeToSerialString(DataType type) {
#define TYPE_NAME(name, number, size) if (type == number) return "DT_" #name;
    ASCHECK_DATA_TYPES(TYPE_NAME)
    return "DT_UNDEFINED";
}
const char* GetFormatName(Format format) {
#define FORMAT_NAME(name, number) if (format == number) return #name;
    ASCHECK_FORMATS(FORMAT_NAME)
    return "RESERVED";
}
}  // namespace ge

namespace Ops::Base {
bool BroadcastShape(const gert::Shape* one, const gert::Shape* other, gert::Shape* both) {
    if (one->GetDimNum() < other->GetDimNum()) std::swap(one, other);
    gert::Shape result = *one;
    for (size_t at = 0, lead = one->GetDimNum() - other->GetDimNum(); at < other->GetDimNum(); ++at) {
        int64_t& size = result[lead + at];
        if (size == 1) size = (*other)[at];
        else if ((*other)[at] != 1 && (*other)[at] != size) return false;
    }
    return *both = result, true;
}
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    for (size_t at = 0; at < context->GetComputeNodeOutputNum(); ++at) *context->GetOutputShape(at) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
    gert::Shape* result = context->GetOutputShape(0);
    for (size_t at = 0; at < context->GetComputeNodeInputNum(); ++at) {
        if (!BroadcastShape(result, context->GetInputShape(at), result)) return ge::GRAPH_FAILED;
    }
    return ge::GRAPH_SUCCESS;
}
}  // namespace Ops::Base

namespace ascheck {
Node node;

namespace {
// The operator's own static objects register here, and may be made before ours.
template <typename T> T& Registry() {
    static T all;
    return all;
}
using Definitions = std::map<std::string, ops::OpDef (*)()>;
using DataClasses = std::vector<std::string>;
using Fields = std::vector<std::pair<std::string, std::string>>;

FILE* answers;

std::string Object(const Fields& fields) {
    std::string text;
    for (const auto& [name, value] : fields) text += (text.empty() ? "" : ",") + Json(name) + ":" + value;
    return "{" + text + "}";
}
template <typename Items, typename Show> std::string List(const Items& items, Show show) {
    std::string text;
    for (const auto& it : items) text += (text.empty() ? "" : ",") + show(it);
    return "[" + text + "]";
}
void Answer(const Fields& fields) { std::fprintf(answers, "%s\n", Object(fields).c_str()), std::fflush(answers); }
std::string TypeName(ge::DataType type) { return Json(ge::TypeUtils::DataTypeToSerialString(type)); }

std::string Describe(const ops::OpParamDef& it) {
    return Object({
        {"name", Json(it.name)},
        {"optional", Json(it.option == ops::OPTIONAL)},
        {"is_list", Json(it.option == ops::DYNAMIC)},
        {"types", List(it.types, TypeName)},
        {"formats", List(it.formats, [](ge::Format format) { return Json(std::string(ge::GetFormatName(format))); })},
        {"types_combine", Json(it.typesCombine)},
        {"follows", Json(it.follows)},
        {"is_read", Json(it.isRead)},
        {"is_shaped_by_kernel", Json(it.isShapedByKernel)},
        {"initial", Json(it.initial)},
    });
}

std::string Describe(const std::string& chip, const ops::OpAICoreConfig& config) {
    Fields settings;
    for (const auto& [name, value] : config.settings_) settings.emplace_back(name, Json(value));
    const auto each = [](const ops::OpParamDef& it) { return Describe(it); };
    return Object({{"chip", Json(chip)}, {"inputs", List(config.inputs_, each)},
                   {"outputs", List(config.outputs_, each)}, {"settings", Object(settings)}});
}

void Describe(const std::string& name, const ops::OpDef& op) {
    const Functions& functions = FunctionsOf(name.c_str());
    Answer({
        {"name", Json(name)},
        {"common", Describe("", op.common_)},
        {"chips", List(op.core_.chips, [](const auto& it) { return Describe(it.first, it.second); })},
        {"attributes", List(op.attributes_, [](const ops::OpAttrDef& it) {
             return Object({{"name", Json(it.name)}, {"kind", Json(it.kind)}, {"default", it.usual}});
         })},
        {"inputs_read", List(functions.inputsRead, [](int64_t at) { return Json(at); })},
        {"has_tiling", Json(functions.tiling != nullptr)},
        {"data_classes", Json(Registry<DataClasses>())},
    });
}

template <typename T> T Read() {
    T value{};
    return std::cin >> value, value;
}

// A length, and then each byte as a number. It is never freed, as the process is about to end.
const void* ReadBytes() {
    const auto size = Read<size_t>();
    auto* bytes = new uint8_t[size + 8]();
    std::generate_n(bytes, size, Read<int>);
    return size ? bytes : nullptr;
}

// A depth of 0 is a number or a text, 1 a list, and 2 a list of lists.
const void* ReadAttribute(int depth) {
    if (!depth) return ReadBytes();
    const auto size = Read<size_t>();
    if (depth == 1) return new gert::ContinuousVector{size, ReadBytes()};
    auto* rows = new gert::ContinuousVector[size];
    std::generate_n(rows, size, [] { return *static_cast<const gert::ContinuousVector*>(ReadAttribute(1)); });
    return new gert::ContinuousVector{size, rows};
}

// Null for an absent input. A rank of -1 leaves an output's shape to InferShape.
gert::Tensor* ReadTensor(bool* isShaped = nullptr) {
    const auto type = Read<std::string>();
    if (type == "absent") return nullptr;
    const auto format = Read<std::string>();
    auto* tensor = new gert::Tensor();
#define READ_TYPE(name, number, size) if (type == "DT_" #name) tensor->type = ge::DT_##name;
#define READ_FORMAT(name, number) if (format == #name) tensor->format = ge::FORMAT_##name;
    ASCHECK_DATA_TYPES(READ_TYPE)
    ASCHECK_FORMATS(READ_FORMAT)
    const int rank = Read<int>();
    for (int at = 0; at < rank; ++at) tensor->shape.storage.AppendDim(Read<int64_t>());
    if (isShaped) *isShaped = rank >= 0;
    tensor->shape.origin = tensor->shape.storage, tensor->data = ReadBytes();
    return tensor;
}

template <typename Context, typename Function> void Call(const char* stage, const Function& function) {
    Context context;
    Answer({{"stage", Json(std::string(stage))}});
    if (function(&context) != ge::GRAPH_SUCCESS) Answer({{"refused", "true"}}), std::exit(0);
}

std::string Dimensions(const gert::Shape& shape) {
    return Json(std::vector<int64_t>(&shape[0], &shape[0] + std::min(shape.GetDimNum(), shape.kMaxDimNum)));
}

// What the host infers is reported. The tiling function sees what the caller gave, as it does under aclnn.
void Infer(const Functions& functions, bool isShaped) {
    std::vector<gert::Tensor> given;
    for (gert::Tensor* it : node.outputs) given.push_back(*it), it->shape.origin = {};
    if (functions.inferType) {
        Call<gert::InferDataTypeContext>("InferDataType", functions.inferType);
        Answer({{"inferred_types", List(node.outputs, [](gert::Tensor* it) { return TypeName(it->type); })}});
    }
    if (functions.inferShape) {
        Call<gert::InferShapeContext>("InferShape", functions.inferShape);
        Answer({{"inferred_shapes", List(node.outputs, [](gert::Tensor* it) { return Dimensions(it->shape.origin); })}});
    }
    for (size_t at = 0; at < given.size(); ++at) {
        const gert::Shape inferred = (functions.inferShape ? node.outputs[at] : node.inputs.at(0))->shape.origin;
        *node.outputs[at] = given[at];
        if (!isShaped) node.outputs[at]->shape = {inferred, inferred};
    }
    Answer({{"shapes", List(node.outputs, [](gert::Tensor* it) { return Dimensions(it->shape.origin); })}});
}

void Tile() {
    Registry<Definitions>().at(node.name)();
    bool isShaped = false;
    for (int left = Read<int>(); left--;) {
        node.declared.push_back(ReadTensor());
        if (node.declared.back()) node.inputs.push_back(node.declared.back());
    }
    for (int left = Read<int>(); left--;) node.outputs.push_back(ReadTensor(&isShaped));
    for (int left = Read<int>(); left--;) node.attributes.values.push_back(ReadAttribute(Read<int>()));
    const Functions& functions = FunctionsOf(node.name.c_str());
    if (!node.outputs.empty()) Infer(functions, isShaped);
    if (functions.parse) Call<gert::TilingParseContext>("TilingParse", functions.parse);
    Call<gert::TilingContext>("the tiling function", functions.tiling);
    const auto* first = static_cast<const uint8_t*>(node.tiling.GetData());
    const std::vector<int64_t> bytes(first, first + std::min(node.tiling.GetDataSize(), node.tiling.GetCapacity()));
    Answer({{"key", std::to_string(node.key)}, {"blocks", std::to_string(node.blocks)},
            {"workspace", std::to_string(node.workspaces[0])}, {"data", Json(bytes)}, {"finished", "true"}});
}

// The first two frames are this handler's. Past the third, an address is that of the instruction after a call.
void OnSignal(int number) {
    void* frames[32];
    const int count = backtrace(frames, 32), file = fileno(answers);
    dprintf(file, "{\"frames\":[");
    for (int at = 2; at < count; ++at) dprintf(file, "%s%zu", at > 2 ? "," : "", size_t(frames[at]) - (at > 2));
    dprintf(file, "]}\n");
    raise(number);
}

void Watch(double seconds) {
    static char spareStack[1 << 16];
    const stack_t spare = {spareStack, 0, sizeof spareStack};
    sigaltstack(&spare, nullptr);
    void* frame;
    backtrace(&frame, 1);  // its first call loads a library, which a handler must not do
    struct sigaction action = {};
    action.sa_handler = OnSignal, action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM}) sigaction(number, &action, nullptr);
    const itimerval limit = {{}, {time_t(seconds), suseconds_t(std::fmod(seconds, 1) * 1e6)}};
    setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}
}  // namespace

Functions& FunctionsOf(const char* op) { return Registry<std::map<std::string, Functions>>()[op]; }
int Define(const char* name, ops::OpDef (*make)()) { return Registry<Definitions>()[name] = make, 0; }
int RegisterTilingData(const char* op) { return Registry<DataClasses>().push_back(op), 0; }

std::string Json(bool value) { return value ? "true" : "false"; }
std::string Json(int64_t value) { return std::to_string(value); }
// As text, since JSON has no infinity.
std::string Json(float value) {
    char text[32];
    return std::snprintf(text, sizeof text, "\"%.9g\"", value), text;
}
std::string Json(const std::string& value) {
    std::string text = "\"";
    for (unsigned char it : value) {
        char escaped[8];
        std::snprintf(escaped, sizeof escaped, it < ' ' || it == '"' || it == '\\' ? "\\u%04x" : "%c", it);
        text += escaped;
    }
    return text + '"';
}

KeyPart KeyNumbers(int width, int style, std::vector<int64_t> given) {
    KeyPart part{width};
    size_t at = 0;
    if (style != ASCENDC_TPL_UI_LIST) {  // first the number of ranges, then both ends of each
        for (at = 1; at < 1 + 2 * size_t(given[0]); at += 2) {
            for (int64_t it = given.at(at); it <= given.at(at + 1); ++it) part.numbers.push_back(it);
        }
    }
    part.numbers.insert(part.numbers.end(), given.begin() + at, given.end());
    return part;
}

uint64_t EncodeKey(const std::vector<KeyPart>& parts, std::vector<uint64_t> values) {
    uint64_t key = 0;
    for (size_t at = 0, shift = 0; at < std::min(parts.size(), values.size()); shift += parts[at++].width) {
        const std::vector<uint64_t>& numbers = parts[at].numbers;
        const size_t index = std::find(numbers.begin(), numbers.end(), values[at]) - numbers.begin();
        if (shift + parts[at].width > 64 || (index && index == numbers.size())) return INVALID_TILING_KEY;
        key |= (numbers.empty() ? values[at] : index) << shift;
    }
    return key;
}
}  // namespace ascheck

int main(int, char** arguments) {
    using namespace ascheck;
    answers = std::fopen(arguments[1], "w");
    setvbuf(stdout, nullptr, _IOLBF, 0);
    Watch(std::atof(arguments[2]));
    if (std::cin >> node.name) return Tile(), 0;
    for (const auto& [name, make] : Registry<Definitions>()) Describe(name, make());
}
