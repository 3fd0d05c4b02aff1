// The optimizer. Folding, common subexpressions, narrowing and load forwarding have happened already, in the Builder.
#pragma once

#include "jit/ir/graph.h"

namespace retrace::jit {

void find_loop(Graph& graph);
void hoist_invariants(Graph& graph);
void eliminate_dead_code(Graph& graph);

void optimize(Graph& graph);

}  // namespace retrace::jit
