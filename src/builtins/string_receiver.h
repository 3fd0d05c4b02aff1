// The first step of nearly every method of String.prototype.
#pragma once

#include "builtins/spec.h"

namespace retrace {

// RequireObjectCoercible, then ToString.
inline Result<String*> receiver_to_string(Vm& vm, const Call& call) {
  Value receiver = call.receiver();
  if (receiver.is_string()) [[likely]]
    return receiver.as_string();
  if (receiver.is_nullish()) return incompatible_receiver(vm, call);
  return to_string_slowly(vm, receiver);
}

}  // namespace retrace
