// V8's stack trace interface: https://v8.dev/docs/stack-trace-api. A trace is kept on its object under a private name,
// and `stack` is an accessor that formats it when it is first read.
#pragma once

#include <span>

#include "runtime/errors.h"

namespace retrace {

struct StackTrace : Record {
  struct Entry {
    enum class Kind : uint32_t { Call, Construct, Await };

    Code* code;
    uint32_t offset;
    Kind kind;

    CodePosition position() const { return {code, offset}; }
  };

  static StackTrace* of(Vm& vm, Object* object);  // Its own, or null.

  std::span<Entry> entries() { return {reinterpret_cast<Entry*>(this + 1), count}; }

  Field<Value> stack;           // Empty until it is read or written.
  Field<Source*> fault_source;  // Of a syntax error or a failed import.
  size_t fault_position;
  size_t count;
};

// Gives an extensible object a `stack` for the running code. If `boundary` is not null, its innermost call and the
// calls inside that are left out.
void attach_stack_trace(Vm& vm, Object* object, const Code* boundary);

}  // namespace retrace
