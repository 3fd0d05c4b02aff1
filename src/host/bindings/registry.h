// The C++ half of the library. `binding('name')` gives an object that is made, at first use, from a constant table:
//
//   constexpr PropertySpec kProperties[]{method("now", now, 0)};
//   extern constexpr Binding kTimersBinding = kProperties;
//
// Each has a row in registry.cpp. Only the library calls these functions, and it checks users' arguments first.
#pragma once

#include <span>
#include <string_view>

#include "builtins/spec.h"

namespace retrace::host {

using Binding = std::span<const PropertySpec>;

Result<Value> get_binding(Vm& vm, std::string_view name);

}  // namespace retrace::host
