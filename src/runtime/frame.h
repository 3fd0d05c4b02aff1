// The activation of a JavaScript function: this header, then its registers. It is on the native stack, or on
// Vm::frame_stack if the interpreter made the call without leaving its loop. Compiled loops run on the very frame that
// the interpreter made. Built-ins have no frame.
#pragma once

#include <cstdint>
#include <vector>

#include "bytecode/ops.h"
#include "runtime/value.h"

namespace retrace {

struct Call;
class Code;

struct CodePosition {
  Code* code;
  uint32_t offset;
};

// Where compiled code is while it calls out: the frame's own function first, then each call inlined into it.
using InlinedPositions = std::vector<CodePosition>;

struct Frame {
  Frame* caller;
  Code* code;
  const bytecode::Instruction* pc;   // The instruction being run; up to date whenever it can throw or call.
  const InlinedPositions* compiled;  // If not null, this supersedes `pc`.
  const Call* call;                  // Null in a frame that was rebuilt or resumed.

  Value* registers() { return reinterpret_cast<Value*>(this + 1); }
  static constexpr size_t size_for(size_t register_count) { return sizeof(Frame) + register_count * sizeof(Value); }
};

// The positions of up to `limit` running functions, innermost first, inlined calls included.
std::vector<CodePosition> walk_stack(const Frame* top, size_t limit);

}  // namespace retrace
