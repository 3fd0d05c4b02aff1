// The activation of a JavaScript function: this header, then its registers. It is on the native stack, or on
// Vm::frame_stack if the interpreter made the call without leaving its loop. Compiled loops run on the very frame that
// the interpreter made. A call that starts in compiled code has only the header, and only if it calls out. Built-ins
// have no frame.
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

// Tells what the numbers mean that compiled code leaves in a frame when it calls out.
class CompiledSites {
 public:
  // The calls that were inlined there, innermost first, and then the frame's own function.
  virtual void append_positions(uint32_t site, std::vector<CodePosition>& positions) const = 0;

 protected:
  ~CompiledSites() = default;
};

struct Frame {
  Frame* caller;
  Code* code;
  const CompiledSites* compiled;  // Null while it is interpreted.
  // Where it is; up to date whenever it can throw or call.
  union {
    const bytecode::Instruction* pc;
    uint32_t site;
  };
  const Call* call;  // Null in a frame that was resumed, or that is of a call which had been inlined.

  Value* registers() { return reinterpret_cast<Value*>(this + 1); }
  static constexpr size_t size_for(size_t register_count) { return sizeof(Frame) + register_count * sizeof(Value); }
  void append_positions(std::vector<CodePosition>& positions) const;  // Innermost first.
};

// The positions of up to `limit` running functions, innermost first, inlined calls included.
std::vector<CodePosition> walk_stack(const Frame* top, size_t limit);

}  // namespace retrace
