// The pipeline for an entry point: lower it here, queue the rest, and install the code when that is done.
#pragma once

#include "jit/function/function.h"

namespace retrace::jit {

class FunctionCompiler {
 public:
  explicit FunctionCompiler(Vm& vm);

  // The entry point has a pending unit afterwards, unless it is hopeless.
  void start(EntryPoint& entry, bool is_baseline);
  void install_if_done(EntryPoint& entry);
  void finish(EntryPoint& entry);

 private:
  std::unique_ptr<FunctionUnit> lower_unit(EntryPoint& entry, bool is_baseline);

  Vm& vm_;
  CompileQueue queue_;
};

}  // namespace retrace::jit
