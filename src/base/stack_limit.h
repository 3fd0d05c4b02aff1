// Everything that recurses on its input (parsers, calls, JSON) asks a StackLimit first, so that deep nesting ends in
// an error and never in a signal.
#pragma once

#include <cstdint>

namespace retrace {

struct StackLimit {
  uintptr_t address = 0;  // The stack grows down to here. Zero is no limit.

  [[gnu::always_inline]] bool exceeded() const { return stack_pointer() < address; }

  [[gnu::always_inline]] static uintptr_t stack_pointer() {
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  }
};

}  // namespace retrace
