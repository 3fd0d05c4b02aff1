#include "jit/link/linker.h"

#include <algorithm>

namespace retrace::jit {

void Linker::on_fired(Watchpoint& watchpoint) {
  accesses.on_fired(watchpoint);
  for (auto entry = dependents_.find(&watchpoint); entry != dependents_.end(); entry = dependents_.find(&watchpoint))
    entry->second->on_assumption_broken();
}

void LinkOwner::depend_on(Watchpoint* watchpoint) {
  for (; watchpoint != nullptr && is_valid_; watchpoint = watchpoint->next) {
    if (std::ranges::find(watchpoints_, watchpoint) != watchpoints_.end()) continue;
    watchpoint->flags |= Watchpoint::kHasCompiledCode;
    watchpoints_.push_back(watchpoint);
    linker_.dependents_.emplace(watchpoint, this);
  }
}

void LinkOwner::restart_stress_countdown() {
  stress_seed_ = stress_seed_ * 1664525 + 1013904223;
  countdown(Countdown::Stress) = static_cast<int32_t>(stress_seed_ >> 26);
}

void LinkOwner::renounce() {
  is_valid_ = false;
  for (const Watchpoint* watchpoint : std::exchange(watchpoints_, {})) {
    auto [first, last] = linker_.dependents_.equal_range(watchpoint);
    linker_.dependents_.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == this; }));
  }
}

void LinkOwner::for_each_watchpoint(const CellVisitor& visit) const { std::ranges::for_each(watchpoints_, visit); }

}  // namespace retrace::jit
