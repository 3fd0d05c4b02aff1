#include "jit/trace/tree.h"

#include <algorithm>

namespace retrace::jit {

Trace& Tree::add(std::unique_ptr<Trace> trace) {
  for (const Watchpoint* watchpoint : trace->watchpoints()) {
    if (std::ranges::count(watchpoints_, watchpoint) != 0) continue;
    watchpoints_.push_back(watchpoint);
    dependents_.emplace(watchpoint, this);
  }
  return *traces_.emplace_back(std::move(trace));
}

void Tree::invalidate() {
  is_valid_ = false;
  forget_watchpoints();
  for (const auto& trace : traces_) trace->invalidate();
}

void Tree::forget_watchpoints() {
  for (const Watchpoint* watchpoint : std::exchange(watchpoints_, {})) {
    auto [first, last] = dependents_.equal_range(watchpoint);
    dependents_.erase(std::find_if(first, last, [&](const auto& entry) { return entry.second == this; }));
  }
}

void Tree::trace(gc::Marker& marker) const {
  region.trace(marker);
  for (const auto& trace : traces_) trace->trace(marker);
}

Loop& Loop::of(Code& code, uint32_t index) {
  std::unique_ptr<CompilerData>& trees = FunctionFacts::of(code).loop(index).trees;
  if (trees == nullptr) [[unlikely]]
    trees = std::make_unique<Loop>(code, index);
  return static_cast<Loop&>(*trees);
}

Loop::Loop(Code& function, uint32_t index)
    : code(function),
      facts(FunctionFacts::of(function).loop(index)),
      state(function.loops[index]),
      contexts(function),
      oracle(function.body->register_count) {}

void Loop::install(std::unique_ptr<Tree> tree, Tree* replaced) {
  trees_.insert(std::ranges::find(trees_, replaced, &std::unique_ptr<Tree>::get), std::move(tree));
  if (replaced != nullptr) return retire(*replaced);
  link_siblings();
}

void Loop::retire(Tree& tree) {
  tree.invalidate();
  auto place = std::ranges::find(trees_, &tree, &std::unique_ptr<Tree>::get);
  retired_.push_back(std::move(*place));
  trees_.erase(place);
  link_siblings();
}

void Loop::link_siblings() {
  facts.entry = retrace_no_tree;
  for (size_t index = trees_.size(); index-- > 0;) {
    Trace& root = trees_[index]->root();
    for (uint32_t exit = 0; exit < root.exits().size(); ++exit) {
      if (root.point_of(exit).kind == ExitKind::Mismatch) root.link_exit(exit, facts.entry);
    }
    facts.entry = root.entry();
  }
}

void Loop::wait(int32_t visits) {
  state.countdown = trees_.empty() ? visits : 0;
  mismatch_countdown_ = visits;
}

void Loop::blacklist() {
  facts.is_blacklisted = trees_.empty();
  wait(INT32_MAX);
}

void Loop::trace(gc::Marker& marker) {
  contexts.trace(marker);
  for (const auto& tree : trees_) tree->trace(marker);
  for (const auto& tree : retired_) tree->trace(marker);
}

}  // namespace retrace::jit
