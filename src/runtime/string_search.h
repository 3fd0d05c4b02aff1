// Finding one string in another, in time linear in their lengths.
#pragma once

#include <cstdint>

#include "runtime/string.h"

namespace retrace {

inline constexpr int32_t kNotFound = -1;

// The first match that starts at or after `from`, which is at most the text's length.
int32_t find_substring(StringView text, StringView pattern, uint32_t from = 0);
// The last match that starts at or before `from`.
int32_t find_last_substring(StringView text, StringView pattern, uint32_t from);

}  // namespace retrace
