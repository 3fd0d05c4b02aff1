// The pipeline: lower a region, optimize it, generate its code, and install that.
#pragma once

#include <memory>

#include "jit/trace/tree.h"

namespace retrace::jit {

class TraceCompiler {
 public:
  TraceCompiler(Vm& vm, Unit::ExitHandler handler) : vm_(vm), handler_(handler) {}

  // Each gives null if there is no room for the code, or what it assumed has already changed.
  std::unique_ptr<Trace> compile_root(Tree& tree);
  std::unique_ptr<Trace> compile_branch(const Trace& parent, uint32_t exit, const Region& region);

  int32_t stress_countdown = 0;

 private:
  std::unique_ptr<Trace> compile(Tree& tree, LoweringInput input);

  Vm& vm_;
  Unit::ExitHandler handler_;
  std::optional<Backend> backend_;  // Made when first needed.
};

}  // namespace retrace::jit
