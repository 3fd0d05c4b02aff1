// The root collation of ASCII text, without ICU. English, and most other languages, leave it as it is.
#pragma once

#include <optional>

#include "runtime/string.h"

namespace retrace::intl {

struct AsciiOrder {
  // -1, 0 or 1. Nothing if a character that matters is a control, or not ASCII.
  std::optional<int> compare(StringView left, StringView right) const;

  bool is_numeric = false;  // Runs of digits compare as numbers.
  bool ignores_case = false;
};

}  // namespace retrace::intl
