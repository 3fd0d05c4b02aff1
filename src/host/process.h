// The `process` global: argv, exit and exitCode.
#pragma once

#include "host/host.h"

namespace retrace::host {

Value create_process(Vm& vm, PropertyKey name);

// Unwinds the running script past all its handlers, with Interrupt::Exit.
Thrown request_exit(Vm& vm, int status);

}  // namespace retrace::host
