// The numerals of StringToNumber, parseInt, parseFloat and JSON, all correctly rounded.
#pragma once

#include <cstdint>

#include "runtime/string.h"

namespace retrace {

// The numeral that some text starts with. If there is none, the length is zero and the value NaN.
struct Numeral {
  double value;
  uint32_t length;
};

Numeral parse_decimal(StringView text);            // A StrDecimalLiteral: it may be signed, and may be Infinity.
Numeral parse_digits(StringView text, int radix);  // Digits alone.

StringView trim_start(StringView text);
StringView trim_end(StringView text);

}  // namespace retrace
