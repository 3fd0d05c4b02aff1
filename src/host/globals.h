// What the host adds to a realm. Each global is made when a script first touches it.
#pragma once

#include "runtime/vm.h"

namespace retrace::host {

void define_host_globals(Vm& vm);
void define_gc_global(Vm& vm);  // For --expose-gc.

// https://github.com/tc39/test262/blob/main/INTERPRETING.md#host-defined-functions: print and $262.
void define_test262_globals(Vm& vm);

}  // namespace retrace::host
