// Looks at an instruction that the interpreter is about to run, and then at how it turned out.
#pragma once

#include "jit/evidence/site.h"

namespace retrace::jit {

// Adds to the site. Gives the closure that the instruction will call, if that is plain to see.
Closure* observe(Vm& vm, Frame& frame, Site& site);
// The frame has got to its next instruction without an exception.
void observe_outcome(Frame& frame, Site& site);

}  // namespace retrace::jit
