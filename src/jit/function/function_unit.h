// The machine code for one entry point of one variant of a function.
#pragma once

#include <memory>

#include "jit/evidence/saved_region.h"
#include "jit/function/compile_queue.h"
#include "jit/link/unit.h"

namespace retrace::jit {

class Profile;
struct EntryPoint;

// A unit as it is saved, which can be bound afresh at any time.
struct UnitImage {
  std::shared_ptr<Contexts> contexts;
  ByteSpan bytes;
  std::shared_ptr<const Writer> storage{};  // Unless the bytes are the cache's.
};

class FunctionUnit final : public LinkOwner, public Unit {
 public:
  FunctionUnit(Vm& vm, EntryPoint& owner, std::shared_ptr<Contexts> contexts)
      : LinkOwner(vm), Unit(vm, *this, nullptr), entry_point(owner), contexts_(std::move(contexts)) {}
  ~FunctionUnit() override { withdraw(); }

  bool load(const UnitImage& image);  // False if it cannot run.
  const UnitImage& image();
  void invalidate();
  // The cells that it was compiled for and has bound, so far as nobody has had them yet.
  Region take_evidence();
  Profile& profile_at(Position position);  // The one that its evidence for that place came from.
  void for_each_cell(const CellVisitor& visit) const;

  Contexts& contexts() override { return *contexts_; }
  void on_constant_changed() override;
  void on_assumption_broken() override;
  uint64_t on_exit(uint32_t exit, const MachineState& state, void* argument) override;

  EntryPoint& entry_point;
  // Until it is installed.
  std::shared_ptr<CompileJob> job;
  std::vector<ExitPoint> points;

  SavedRegion evidence;
  uint32_t site_count = 0;
  bool is_baseline = false;
  bool is_from_cache = false;
  std::vector<uint32_t> exits_taken;  // Each that has counted against it.

 private:
  std::shared_ptr<Contexts> contexts_;
  std::optional<UnitImage> image_;
  ByteSpan saved_evidence_;
};

}  // namespace retrace::jit
