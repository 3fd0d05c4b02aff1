// Checks a graph against the op table and the rules of SSA. Builds with assertions run it after every pass.
#pragma once

#include "jit/ir/graph.h"

namespace retrace::jit {

void validate(const Graph& graph);

}  // namespace retrace::jit
