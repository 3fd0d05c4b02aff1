// A whole run: what is preloaded, the program, the event loop, and the events of the end.
#pragma once

#include "host/launch.h"
#include "runtime/vm.h"

namespace retrace::host {

// The version of Node whose API this follows.
inline constexpr char kNodeVersion[] = "26.10.0";

// Gives the realm its globals, and runs. If this throws without an interrupt, the exception is one that nothing caught.
// Either way Host::exit_code has the status.
Result<void> run_program(Vm& vm, const Launch& launch);

// Unwinds the running script past all its handlers, with Interrupt::Exit.
Thrown request_exit(Vm& vm, int status);

}  // namespace retrace::host
