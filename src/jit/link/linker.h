// What all the units of one Vm share, and what ties each of them to the watchpoints that it rests on.
#pragma once

#include <unordered_map>
#include <vector>

#include "jit/link/access_table.h"
#include "jit/link/contexts.h"
#include "jit/link/link.h"

namespace retrace::jit {

class LinkOwner;

class Linker : public Compiler {
 public:
  static Linker& of(Vm& vm) { return *static_cast<Linker*>(vm.compiler); }
  // Makes itself the Vm's compiler.
  explicit Linker(Vm& vm) : accesses(vm) { vm.compiler = this; }

  void on_fired(Watchpoint& watchpoint) final;

  AccessTable accesses;

 private:
  friend class LinkOwner;

  std::unordered_multimap<const Watchpoint*, LinkOwner*> dependents_;
};

enum class Countdown : uint8_t { Settle, OpenPoint, Stress, Count };

// What units belong to. They stand and fall together.
class LinkOwner {
 public:
  LinkOwner(const LinkOwner&) = delete;
  LinkOwner& operator=(const LinkOwner&) = delete;

  bool is_valid() const { return is_valid_; }
  void depend_on(Watchpoint* watchpoint);
  int32_t& countdown(Countdown which) { return countdowns_[static_cast<size_t>(which)]; }
  void restart_stress_countdown();

  virtual Contexts& contexts() = 0;
  virtual const void* loop_entry(Code&, uint32_t) { UNREACHABLE(); }
  // A variable that was constant in one run has another value in this one, or none yet.
  virtual void on_constant_changed() = 0;
  // Must lead to `renounce`.
  virtual void on_assumption_broken() = 0;

 protected:
  explicit LinkOwner(Vm& vm) : linker_(Linker::of(vm)) {}
  ~LinkOwner() { renounce(); }

  // It is no longer valid, and depends on nothing.
  void renounce();
  void for_each_watchpoint(const CellVisitor& visit) const;

 private:
  Linker& linker_;
  std::vector<const Watchpoint*> watchpoints_;
  std::array<int32_t, static_cast<size_t>(Countdown::Count)> countdowns_{};
  uint32_t stress_seed_ = 1;
  bool is_valid_ = true;
};

}  // namespace retrace::jit
