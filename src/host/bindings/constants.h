// Groups of named integers, such as `fs.constants`, from the headers that define them.
#pragma once

#include <span>

#include "host/bindings/registry.h"

namespace retrace::host {

struct NamedInteger {
  const char* name;
  int64_t value;
};

#define NAMED(constant) {#constant, constant}

// With no prototype, and with properties that cannot be changed.
Value create_constants(Vm& vm, std::span<const NamedInteger> group);

// A function for a binding's table, so that a group costs nothing until it is asked for.
template <const auto& kGroup>
Result<Value> constants_in(Vm& vm, const Call& /*call*/) {
  return create_constants(vm, kGroup);
}

}  // namespace retrace::host
