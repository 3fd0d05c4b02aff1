// The pipeline: lower a region, optimize it, generate its code, and install that.
#pragma once

#include <optional>

#include "jit/trace/forest.h"

namespace retrace::jit {

class TraceCompiler {
 public:
  explicit TraceCompiler(Vm& vm) : vm_(vm) {}

  // Adds the trace to its tree: as its root, if there is no stitch. Null if there is no room for the code, or what it
  // assumed has already changed. The tree need not be installed yet, but nothing may collect until it is.
  Trace* compile(Tree& tree, const Region& region, Stitch stitch = {});

 private:
  Trace* try_compile(Tree& tree, const LoweringInput& input, Stitch stitch);

  Vm& vm_;
  std::optional<Backend> backend_;  // Made when first needed.
};

}  // namespace retrace::jit
