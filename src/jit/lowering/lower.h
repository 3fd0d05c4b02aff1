// From bytecode and evidence to IR, for each of the drivers.
#pragma once

#include <vector>

#include "jit/evidence/callbacks.h"
#include "jit/evidence/region.h"
#include "jit/evidence/saved_region.h"
#include "jit/ir/graph.h"
#include "jit/link/unit.h"

namespace retrace::jit {

class Evidence {
 public:
  // Null if the instruction never ran.
  virtual const Site* site_at(Position position) = 0;
  // The context in which to inline this call, if it is to be. `callbacks` has the code of each argument that is known
  // to be a closure.
  virtual std::optional<uint32_t> inlined_context(Position call, Code& callee, std::span<Code* const> callbacks) = 0;
  // By register. May be empty.
  virtual std::span<const TypeSet> types_at_header(uint32_t /*context*/, uint32_t /*loop*/) { return {}; }
  // Whether the call there is to count down, and then exit for its callee to be looked at.
  virtual bool is_open_point(Position) { return false; }

 protected:
  ~Evidence() = default;
};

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
};

// A trace ends with its loop's iteration, and calls the trees of inner loops.
struct TraceScope {
  uint32_t loop_index;
  const LoopFacts& loop;
  const Region& region;
  std::optional<LoopStart> loop_start{};
  std::optional<BranchStart> branch_start{};
};

// The code is only for when this variable holds a closure of that function. Otherwise it exits at once.
struct Specialization {
  Variable variable;
  Code* callee;
  // The same for a callback which that closure has captured.
  Variable captured{};
  Code* captured_callee = nullptr;
};

struct LoweringInput {
  Contexts& contexts;
  Evidence& evidence;
  // With neither of these, the code runs a whole call.
  const TraceScope* trace = nullptr;
  std::optional<uint32_t> continues_at{};  // It takes a frame over at this offset, until that returns or suspends.
  std::span<const Specialization> specializations{};
  bool counts_down = false;      // At its start and in its loops, to a Settle exit.
  bool trusts_constants = true;  // To be the same in every run, and to be there in time.
};

struct LoweringOutput {
  std::vector<ExitPoint> points;
  std::vector<ExitValue> parameters;
  SavedRegion::Sites sites_with_cells;
  // If there are any, the graph is not to be used: tell the oracle, and lower again.
  std::vector<Register> not_int32;
  bool is_type_unstable = false;  // It goes on in a sibling tree.
  uint32_t tree_calls = 0;
};

LoweringOutput lower(Vm& vm, const LoweringInput& input, Graph& graph, Links& links);

BackendOptions backend_options(Vm& vm, const Links& links);

}  // namespace retrace::jit
