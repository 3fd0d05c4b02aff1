#include "runtime/scope_watch.h"

#include <unordered_map>

#include "runtime/vm.h"

namespace retrace {

namespace {

struct WatchedVariables : Managed {
  struct Variable {
    const Scope* scope;
    Watchpoint* watchpoint;  // Null once it has changed.
  };

  void trace(gc::Marker& marker) const {
    for (const auto& [address, variable] : variables) marker.mark(variable.watchpoint);
  }
  void sweep_old(const gc::Marker& marker) {
    std::erase_if(variables, [&](const auto& entry) { return !marker.is_marked(entry.second.scope); });
  }

  std::unordered_map<const void*, Variable> variables;
};

WatchedVariables& watched_in(Vm& vm) { return vm.service<WatchedVariables>(Vm::Service::ScopeWatch); }

}  // namespace

Watchpoint* watch_variable(Vm& vm, Scope& scope, uint32_t slot) {
  if ((scope.flags & Scope::kFirst) == 0) return nullptr;
  WatchedVariables& watched = watched_in(vm);
  if (auto known = watched.variables.find(&scope.slot(slot)); known != watched.variables.end())
    return known->second.watchpoint;
  Watchpoint* watchpoint = Watchpoint::create(vm);
  if ((scope.flags & Scope::kWatched) == 0) vm.tenure(&scope);
  scope.flags |= Scope::kWatched;
  watched.variables.insert({&scope.slot(slot), {&scope, watchpoint}});
  vm.write_barrier(&watched);
  return watchpoint;
}

void note_variable_changes(Vm& vm, Scope& scope, uint32_t slot) {
  WatchedVariables::Variable& variable = watched_in(vm).variables[&scope.slot(slot)];
  variable.scope = &scope;
  if (Watchpoint* watchpoint = std::exchange(variable.watchpoint, nullptr)) watchpoint->fire(vm);
}

}  // namespace retrace
