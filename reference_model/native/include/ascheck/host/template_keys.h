// The host's side of a templated kernel's tiling key. `ascheck/tiling.h` takes the key apart again.
#pragma once
#include "ascheck/host/types.h"

namespace ascheck {
struct KeyPart {
    int width;
    std::vector<uint64_t> numbers;  // if there are any, the key holds an index into them
};
KeyPart KeyNumbers(int width, int style, std::vector<int64_t> given);
uint64_t EncodeKey(const std::vector<KeyPart>& parts, std::vector<uint64_t> values);
}  // namespace ascheck

constexpr uint64_t INVALID_TILING_KEY = ~uint64_t{0};

#include "ascheck/key_constants.h"

#define ASCENDC_TPL_UINT_DECL(name, width, style, ...) ::ascheck::KeyNumbers(width, style, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(...) ::ascheck::KeyPart{1}
#define ASCENDC_TPL_DTYPE_DECL(...) ::ascheck::KeyPart{8}
#define ASCENDC_TPL_DATATYPE_DECL(...) ::ascheck::KeyPart{8}
#define ASCENDC_TPL_FORMAT_DECL(...) ::ascheck::KeyPart{8}
#define ASCENDC_TPL_KERNEL_TYPE_DECL(...) ::ascheck::KeyPart{8}
#define ASCENDC_TPL_ARGS_DECL(name, ...) static const std::vector<::ascheck::KeyPart> ascheck_key_parts{__VA_ARGS__};
#define GET_TPL_TILING_KEY(...) ::ascheck::EncodeKey(ascheck_key_parts, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
