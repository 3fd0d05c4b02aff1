#include "jit/ir/validator.h"
#include "jit/passes/passes.h"

namespace retrace::jit {

void optimize(Graph& graph) {
  for (auto* pass : {find_loop, hoist_invariants, eliminate_dead_code}) {
    pass(graph);
#ifndef NDEBUG
    validate(graph);
#endif
  }
}

}  // namespace retrace::jit
