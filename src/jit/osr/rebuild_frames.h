// From compiled code back to the interpreter. The root frame gets the registers that were newer than it. Each inlined
// call gets a real frame, and is run to its end, innermost first; so by the time that compiled code returns, only the
// root frame is left, and exits never deepen the stack.
#pragma once

#include "interpreter/interpreter.h"
#include "jit/link/unit.h"

namespace retrace::jit {

struct TakenExit {
  const Unit& unit;
  uint32_t number;
  const MachineState& state;
};

class ResumeListener {
 public:
  // The frame has what it needs to go on, or to unwind, at its pc. The first frame to be reported is the one that
  // exited.
  virtual void on_resume(Frame& frame, const Context& context, Resume how) = 0;
  // Whether the root frame of a call is to go on through Compiler::on_hot_frame.
  virtual bool has_continuation() const { return false; }

 protected:
  ~ResumeListener() = default;
};

// Gives the offset at which the root frame goes on, or kTreeThrew if an exception leaves it.
int32_t rebuild_frames(Vm& vm, const TakenExit& exit, Frame& root, ResumeListener& listener);
// For code that was called, and has no root frame yet. Runs that to its end too.
Result<Value> finish_call(Vm& vm, const TakenExit& exit, const Call& call, ResumeListener& listener);

}  // namespace retrace::jit
