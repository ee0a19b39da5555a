// The log and check macros of the vendor's operator libraries. Errors are printed, as they tell why a shape is refused.
#pragma once
#include "ascheck/host/contexts.h"

namespace ascheck {
// Libraries pass a std::string for a %s, and all kinds of things for a name.
template <typename T> auto Loggable(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) return value.c_str();
    else return value;
}
template <typename... Values> void LogError(const char* file, int line, const std::string& format, const Values&... values) {
    std::printf("%s:%d: ", file, line), std::printf(format.c_str(), Loggable(values)...), std::puts("");
}
template <typename... Values> void LogInvalid(const char* file, int line, const Values&... values) {
    std::cout << file << ':' << line << ": invalid";
    ((std::cout << ' ' << values), ...) << std::endl;
}
}  // namespace ascheck

enum { DLOG_DEBUG, DLOG_INFO, DLOG_WARN, DLOG_ERROR };
enum { OP = 63 };  // the log's module
inline int CheckLogLevel(int, int level) { return level == DLOG_ERROR; }

#ifndef unlikely
#define likely(holds) (holds)
#define unlikely(holds) (holds)
#endif

#define OP_LOGE(who, ...) ::ascheck::LogError(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGW(...) ((void)0)
#define OP_LOGI(...) ((void)0)
#define OP_LOGD(...) ((void)0)
#define OP_EVENT(...) ((void)0)
#define D_OP_LOGE OP_LOGE
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGD OP_LOGD
#define REPORT_INNER_ERR_MSG(...) ((void)0)  // it comes beside a line of the log
#define REPORT_INNER_ERROR REPORT_INNER_ERR_MSG
#define REPORT_CALL_ERROR REPORT_INNER_ERR_MSG
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OPS_LOG_E OP_LOGE
#define OPS_LOG_E_WITHOUT_REPORT OP_LOGE
#define OPS_LOG_W OP_LOGW
#define OPS_LOG_I OP_LOGI
#define OPS_LOG_D OP_LOGD
#define OPS_REPORT_VECTOR_INNER_ERR OP_LOGE
#define OPS_REPORT_CUBE_INNER_ERR OP_LOGE
#define VECTOR_INNER_ERR_REPORT_TILIING OP_LOGE
#define VECTOR_INFER_SHAPE_INNER_ERR_REPORT OP_LOGE
#define CUBE_INNER_ERR_REPORT OP_LOGE

// Each of these gets a name, what was given, and what is allowed or why.
#define ASCHECK_INVALID(who, ...) ::ascheck::LogInvalid(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_FORMAT ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_LISTSIZE ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_SHAPE ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_SHAPEDIM ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_SHAPESIZE ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_STRIDE ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_TENSORNUM ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_VALUE ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON ASCHECK_INVALID
#define OP_LOGE_WITH_INVALID_ATTR ASCHECK_INVALID
#define OP_LOGE_WITH_INVALID_INPUT ASCHECK_INVALID
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE ASCHECK_INVALID

#define OP_CHECK_IF(fails, log, leave) \
    do {                               \
        if (fails) {                   \
            log;                       \
            leave;                     \
        }                              \
    } while (0)
#define OP_CHECK OP_CHECK_IF
#define OP_TILING_CHECK OP_CHECK_IF
#define OPS_CHECK OP_CHECK_IF
#define OPS_ERR_IF OP_CHECK_IF
#define OP_LOGE_IF(fails, result, who, ...) OP_CHECK_IF(fails, OP_LOGE(who, __VA_ARGS__), return result)
#define OPS_LOG_E_IF(fails, who, result, ...) OP_LOGE_IF(fails, result, who, __VA_ARGS__)
#define OPS_LOG_E_IF_NULL(who, pointer, leave) OP_CHECK_IF(!(pointer), OP_LOGE(who, #pointer " is null"), leave)
#define OPS_CHECK_NULL_WITH_CONTEXT_RET(who, pointer, result) OPS_LOG_E_IF_NULL(who, pointer, return result)
#define OP_CHECK_NULL_WITH_CONTEXT(who, pointer) OPS_LOG_E_IF_NULL(who, pointer, return ge::GRAPH_FAILED)
#define OPS_CHECK_NULL_WITH_CONTEXT OP_CHECK_NULL_WITH_CONTEXT

namespace Ops::Base {
inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::GetFormatName(format); }
inline std::string ToString(const gert::Shape& shape) {
    std::string text;
    for (size_t at = 0; at < shape.GetDimNum(); ++at) text += (at ? ", " : "") + std::to_string(shape[at]);
    return "[" + text + "]";
}
}  // namespace Ops::Base
