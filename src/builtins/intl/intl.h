// What the locale-sensitive methods of other built-ins need of ECMA-402. Each is the same as making the Intl object
// from `locales` and `options`, and using it once.
#pragma once

#include "runtime/string.h"

namespace retrace::intl {

enum class DateParts : uint8_t { Date, Time, Both };

Result<Value> compare_strings(Vm& vm, String* left, String* right, Value locales, Value options);
Result<Value> format_number(Vm& vm, Value numeric, Value locales, Value options);
Result<Value> format_date(Vm& vm, double time, DateParts parts, Value locales, Value options);
// The language, if it changes case in a way of its own. Else "".
Result<const char*> language_for_case(Vm& vm, Value locales);

}  // namespace retrace::intl
