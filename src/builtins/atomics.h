// What a host's event loop must do for Atomics.waitAsync.
#pragma once

#include "runtime/vm.h"

namespace retrace {

// Sleeps until the earliest timeout of a pending wait, and fulfills its promise. False if no wait has a timeout.
Result<bool> time_out_next_async_wait(Vm& vm);

}  // namespace retrace
