// Time values to and from text.
#pragma once

#include <cstdint>

#include "runtime/string.h"

namespace retrace {

enum class DateFormat : uint8_t { Full, Date, Time, Utc, Iso };

String* format_date(Vm& vm, double time, DateFormat format);  // NaN gives "Invalid Date".

// Reads the ISO format of the specification, and otherwise what V8 accepts. Gives NaN for anything else.
double parse_date(Vm& vm, StringView text);

}  // namespace retrace
