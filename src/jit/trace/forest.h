// What the loops of one Vm share, and how a function's loops are found, loaded and saved.
#pragma once

#include <functional>

#include "jit/trace/loop.h"

namespace retrace::jit {

class Forest {
 public:
  using ExitHandler = std::function<int32_t(Trace&, uint32_t exit, const MachineState&, Frame&)>;

  Forest(Vm& owner, ExitHandler handler)
      : vm(owner), policy(Policy::for_options(owner.options)), exit_handler(std::move(handler)) {}

  // The first time, it starts from what the cache has.
  Loop& loop(Code& code, uint32_t index) {
    CompilerData* trees = FunctionFacts::of(code).loop(index).trees.get();
    return trees != nullptr ? static_cast<Loop&>(*trees) : add_loop(code, index);
  }
  bool save(Code& code, Writer& writer);  // Gives whether there is anything new.

  Vm& vm;
  const Policy policy;
  const ExitHandler exit_handler;

 private:
  Loop& add_loop(Code& code, uint32_t index);
};

}  // namespace retrace::jit
