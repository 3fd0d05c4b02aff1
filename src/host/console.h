// https://nodejs.org/api/console.html
#pragma once

#include <span>
#include <string>

#include "runtime/vm.h"

namespace retrace::host {

Value create_console(Vm& vm, PropertyKey name);

// https://nodejs.org/api/util.html#utilformatformat-args, in UTF-8.
Result<std::string> format_values(Vm& vm, std::span<const Value> values);

}  // namespace retrace::host
