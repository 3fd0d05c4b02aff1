// https://nodejs.org/api/process.html#processenv
#pragma once

#include "runtime/vm.h"

namespace retrace::host {

// It reads like any object. What is stored in it becomes a string, and reaches the process's own environment too.
Object* create_environment(Vm& vm);

}  // namespace retrace::host
