// The `process` global: argv, exit and exitCode.
#pragma once

#include <span>
#include <string>

#include "runtime/vm.h"

namespace retrace::host {

// What `process` shows. The strings are made when a script first touches it.
struct ProcessState : Managed {
  static ProcessState& of(Vm& vm) { return vm.service<ProcessState>(Vm::Service::Host); }

  std::string program;  // Its path as given; empty if it is not a file.
  std::span<char* const> arguments;
  std::optional<int> exit_code;
};

Value create_process(Vm& vm, PropertyKey name);

// Unwinds the running script past all its handlers, with Interrupt::Exit.
Thrown request_exit(Vm& vm, int status);

}  // namespace retrace::host
