// What the loops of one Vm share, and how a function's loops are found, loaded and saved.
#pragma once

#include <unordered_map>

#include "jit/trace/loop.h"

namespace retrace::jit {

class Forest {
 public:
  Forest(Vm& owner, Unit::ExitHandler handler)
      : vm(owner), policy(Policy::for_options(owner.options)), exit_handler(handler) {}

  // The first time, it starts from what the cache has.
  Loop& loop(Code& code, uint32_t index) {
    CompilerData* trees = FunctionFacts::of(code).loop(index).trees.get();
    return trees != nullptr ? static_cast<Loop&>(*trees) : add_loop(code, index);
  }
  // For Compiler::save.
  std::optional<std::vector<uint8_t>> save(Code& code);

  Vm& vm;
  const Policy policy;
  const Unit::ExitHandler exit_handler;
  std::unordered_multimap<const Watchpoint*, Tree*> dependents;  // The trees that each watchpoint would invalidate.

 private:
  Loop& add_loop(Code& code, uint32_t index);
};

}  // namespace retrace::jit
