// From a region of bytecode to IR.
#pragma once

#include <vector>

#include "jit/ir/graph.h"
#include "jit/link/unit.h"
#include "jit/lowering/exits.h"

namespace retrace::jit {

// The registers that were once speculated to hold an int32 all through a loop, and did not.
using Oracle = std::vector<uint8_t>;

// Code that starts at the loop's header, on a frame that fits its type map.
struct LoopStart {
  const Oracle* oracle;
  bool accepts_any_types;
};

// Code that starts where another unit exits, with the values where that leaves them.
struct BranchStart {
  const Unit* parent;
  uint32_t exit;
  Position position;
};

struct LoweringInput {
  const Contexts& contexts;
  uint32_t loop_index;
  const LoopFacts& loop;
  const Region& region;
  std::optional<LoopStart> loop_start{};
  std::optional<BranchStart> branch_start{};
  bool folds_primitives = true;  // Else only objects are taken from constant variables.
};

struct LoweringOutput {
  std::vector<ExitPoint> points;
  std::vector<ExitValue> parameters;
  // If there are any, the graph is not to be used: tell the oracle, and lower again.
  std::vector<Register> not_int32;
  bool is_type_unstable = false;  // It goes on in a sibling tree.
  uint32_t tree_calls = 0;
};

LoweringOutput lower(Vm& vm, const LoweringInput& input, Graph& graph, Links& links);

}  // namespace retrace::jit
