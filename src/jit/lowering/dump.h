// Traces as text, for --dump.
#pragma once

#include <string>

#include "jit/trace/tree.h"

namespace retrace::jit {

// Such as `primes (sieve.js:3)`.
std::string describe(const Contexts& contexts, Position position);
// Each instruction, with what was seen there.
std::string print(const Contexts& contexts, const Region& region);
std::string print(const Graph& graph, const Contexts& contexts, const Links& links, std::span<const ExitPoint> points);

}  // namespace retrace::jit
