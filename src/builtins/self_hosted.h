// Built-ins that call back are written in JavaScript, in src/builtins/js, so that the compilers can see through them.
//
// Each file is a module, compiled when the engine is built. Its body never runs. A realm makes the module's scope when
// it first needs one of its functions, and fills that with closures for the declarations and with C++ functions for
// the variables of `export let`. A function's bytecode is read at its first call.
//
// Scripts cannot tell: the code may name no global, and has intrinsics (see bytecode/generate_calls.cpp) for what it
// would otherwise look up. Stack traces show a method, by the name of its module, and none of what it is made of.
#pragma once

#include <span>
#include <string_view>

#include "runtime/vm.h"

namespace retrace {

struct SelfHostedModule {
  struct Native {
    std::string_view name;
    Entry entry;
  };

  std::string_view name;
  std::span<const Native> natives;  // Those of its own. Some others are given to every module that declares them.
};

// The current realm's closure of an exported function.
Closure* self_hosted_function(Vm& vm, const SelfHostedModule& module, std::string_view name);
// The same, made fit to be seen by scripts.
Closure* self_hosted_method(Vm& vm, const SelfHostedModule& module, std::string_view name, uint32_t length);

}  // namespace retrace
