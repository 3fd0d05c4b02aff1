// What the recorder notes about an instruction that is about to run.
#pragma once

#include "jit/lowering/region.h"

namespace retrace::jit {

struct Observation {
  Site site;
  Closure* callee = nullptr;  // What the instruction will call, if the lowering could inline that.
};

// Of the instruction at frame.pc. Runs no user code.
Observation observe(Vm& vm, Frame& frame);

}  // namespace retrace::jit
