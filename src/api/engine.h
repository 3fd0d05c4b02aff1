// A Vm wired to the interpreter, the built-ins and the JIT, with a first realm.
#pragma once

#include <memory>

#include "runtime/vm.h"

namespace retrace {

class Engine {
 public:
  // `stack_base` is above every frame that will hold a value.
  Engine(const Options& options, const void* stack_base);

  Vm& vm() { return vm_; }

 private:
  std::unique_ptr<Compiler> compiler_;  // First, so that it outlives the cells that refer to it.
  Vm vm_;
};

}  // namespace retrace
