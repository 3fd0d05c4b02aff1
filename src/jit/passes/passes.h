// The optimizer. Folding, common subexpressions, narrowing and load forwarding have happened already, in the Builder.
#pragma once

#include "jit/ir/graph.h"

namespace retrace::jit {

void find_loops(Graph& graph);
void sink_allocations(Graph& graph);
void hoist_invariants(Graph& graph);
void remove_checks(Graph& graph);
void eliminate_dead_code(Graph& graph);

void optimize(Graph& graph);
// Only what the back end needs.
void tidy(Graph& graph);

}  // namespace retrace::jit
