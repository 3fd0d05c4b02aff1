// https://nodejs.org/api/util.html#utilinspectobject-options, with the default options. Text is UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "runtime/vm.h"

namespace retrace::host {

inline constexpr double kDefaultDepth = 2;

// Objects nested deeper than `depth` are only named. Accessors are shown, not called, and proxy traps do not run.
Result<std::string> inspect(Vm& vm, Value value, double depth = kDefaultDepth);

// Puts spaces after each line break.
std::string indent_lines(std::string_view text, size_t width);

}  // namespace retrace::host
