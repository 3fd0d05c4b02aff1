// From compiled code back to the interpreter. The root frame gets the registers that were newer than it. Each inlined
// call gets a real frame, and is run to its end, innermost first; so by the time that compiled code returns, only the
// root frame is left, and exits never deepen the stack.
#pragma once

#include "jit/link/unit.h"
#include "jit/lowering/exits.h"

namespace retrace::jit {

struct TakenExit {
  const Unit& unit;
  uint32_t number;
  const MachineState& state;
  const ExitPoint& point;
  const Contexts& contexts;
};

class ResumeListener {
 public:
  // The frame is complete, and goes on at its pc next. The first frame to be reported is the one that exited.
  virtual void on_resume(Frame& frame) = 0;

 protected:
  ~ResumeListener() = default;
};

// Gives the offset at which the root frame goes on, or kTreeThrew if an exception leaves it.
int32_t rebuild_frames(Vm& vm, const TakenExit& exit, Frame& root, ResumeListener& listener);

}  // namespace retrace::jit
