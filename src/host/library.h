// Node's built-in modules. lib/NAME.js is the module NAME: strict-mode CommonJS that sees `exports`, `require`,
// `module` and `binding`. The build compiles them all, and each runs when it is first required. Only the library itself
// can require what is in lib/internal.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/vm.h"

namespace retrace::host {

// A name has no "node:".
Result<Value> require_library(Vm& vm, std::string_view name);
Result<Value> library_export(Vm& vm, std::string_view module, std::string_view name);

template <typename... Arguments>
Result<Value> call_library(Vm& vm, std::string_view module, std::string_view name, Arguments... arguments) {
  return call_function(vm, TRY(library_export(vm, module, name)), Value::undefined(), arguments...);
}

bool is_library_loaded(Vm& vm, std::string_view name);

// The module that a program means by a specifier such as "fs" or "node:test", if it is a built-in one.
std::optional<std::string_view> builtin_module(std::string_view specifier);
std::vector<std::string> builtin_specifiers();

// Throws what the library's codedError() makes. `type` is a constructor.
Thrown throw_coded(Vm& vm, std::string_view code, std::string_view message, Intrinsic type = Intrinsic::Error);

}  // namespace retrace::host
