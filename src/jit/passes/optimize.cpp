#include "jit/ir/validator.h"
#include "jit/passes/passes.h"

namespace retrace::jit {

namespace {

void run(Graph& graph, std::initializer_list<void (*)(Graph&)> passes) {
  for (auto* pass : passes) {
    pass(graph);
#ifndef NDEBUG
    validate(graph);
#endif
  }
}

}  // namespace

void optimize(Graph& graph) {
  run(graph, {find_loops, sink_allocations, hoist_invariants, remove_checks, eliminate_dead_code});
}

void tidy(Graph& graph) { run(graph, {find_loops, eliminate_dead_code}); }

}  // namespace retrace::jit
