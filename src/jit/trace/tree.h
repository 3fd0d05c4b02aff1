// A tree is a root trace and the branch traces that were stitched to its exits. They are invalidated, saved and
// replaced together. Merging a tree replaces it with one whose root covers all their paths.
#pragma once

#include <memory>
#include <vector>

#include "jit/evidence/saved_region.h"
#include "jit/lowering/lower.h"
#include "jit/trace/policy.h"

namespace retrace::jit {

class Loop;
class Tree;

// Where a trace is stitched on. The root has no parent.
struct Stitch {
  struct Trace* parent = nullptr;
  uint32_t exit = 0;
};

struct Trace final : Unit {
  Trace(Tree& owner, Stitch from);
  ~Trace() override { withdraw(); }
  uint64_t on_exit(uint32_t exit, const MachineState& state, void* frame) override;

  Tree& tree;
  Stitch stitch;
  Position start;
  uint32_t retries = 0;  // How many traces in a row gave up at this same start, before this one.

  std::vector<Heat> exit_heat;
  std::vector<int32_t> exit_countdowns;
};

class Tree final : public LinkOwner {
 public:
  explicit Tree(Loop& owner);

  Trace& root() const { return *traces_.front(); }
  size_t trace_count() const { return traces_.size(); }
  // Stitches it on, if it is a branch.
  void add(std::unique_ptr<Trace> trace, bool is_loaded = false);
  void invalidate();

  // The union of all that was recorded, as far as it speaks of things that exist in this run.
  Region& region();
  void start_settling();

  void save(Writer& writer);
  // False if its root cannot run. A branch that cannot is left out.
  bool load(Reader& reader);
  void for_each_cell(const CellVisitor& visit) const;

  Contexts& contexts() override;
  const void* loop_entry(Code& code, uint32_t index) override;
  void on_assumption_broken() override;
  void on_constant_changed() override;

  Loop& loop;
  bool accepts_any_types = false;
  bool is_from_cache = false;
  uint8_t settle_steps = 0;
  uint32_t merges = 0;

 private:
  std::unique_ptr<Trace> load_trace(Reader& reader, std::span<Trace* const> earlier);
  std::vector<const Links*> all_links() const;

  std::vector<std::unique_ptr<Trace>> traces_;
  Region region_;
  SavedRegion dormant_;
};

}  // namespace retrace::jit
