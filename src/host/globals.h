// What the host adds to a realm. Each global is made when a script first touches it.
#pragma once

#include "host/loader.h"

namespace retrace::host {

// console, process and global, and `loader` for imports.
void define_host_globals(Vm& vm, Loader& loader);

// https://github.com/tc39/test262/blob/main/INTERPRETING.md#host-defined-functions: print and $262.
void define_test262_globals(Vm& vm);

}  // namespace retrace::host
