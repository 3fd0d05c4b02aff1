#include "runtime/watchpoint.h"

#include "runtime/vm.h"

namespace retrace {

void Watchpoint::fire(Vm& vm) {
  if ((flags & kFired) != 0) return;
  flags |= kFired;
  if ((flags & kHasCompiledCode) != 0) vm.compiler->on_fired(*this);
}

}  // namespace retrace
