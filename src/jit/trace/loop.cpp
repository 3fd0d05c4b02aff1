#include "jit/trace/loop.h"

#include <algorithm>

#include "jit/trace/forest.h"

namespace retrace::jit {

namespace {

Writer image_of(Tree& tree) {
  Writer writer;
  tree.save(writer);
  return writer;
}

}  // namespace

Loop::Loop(Forest& owner, Code& function, uint32_t loop_index)
    : forest(owner),
      code(function),
      index(loop_index),
      facts(FunctionFacts::of(function).loop(index)),
      state(function.loops[index]),
      contexts(function),
      oracle(function.body->register_count),
      steps_to_be_hot(owner.policy.steps) {}

void Loop::note_setback(std::string_view counter) const { count_setback(forest.vm, counter, position()); }

void Loop::install(std::unique_ptr<Tree> tree, Tree* replaced) {
  trees_.insert(std::ranges::find(trees_, replaced, &std::unique_ptr<Tree>::get), std::move(tree));
  if (replaced != nullptr) retired_.push_back(take(*replaced));
  for (auto& fallen : std::exchange(fallen_, {})) retired_.push_back(std::move(fallen));
  link_siblings();
  forest.vm.write_barrier(&code);
}

void Loop::invalidate(Tree& tree) {
  // One that is still being compiled or loaded will find out.
  if (std::ranges::count(trees_, &tree, &std::unique_ptr<Tree>::get) == 0) return tree.invalidate();
  // Cached code runs from the first entry, so it meets changes that came before it was first compiled. It may well fit
  // how things are now.
  if (tree.is_from_cache && invalidations_ < Policy::kMaxRevivals) sleeping_.push_back(image_of(tree));
  fallen_.push_back(take(tree));
  link_siblings();
  wait(!sleeping_.empty() ? 0 : Policy::backed_off(forest.policy.loop_step, invalidations_));
  ++invalidations_;
}

std::unique_ptr<Tree> Loop::take(Tree& tree) {
  tree.invalidate();
  auto place = std::ranges::find(trees_, &tree, &std::unique_ptr<Tree>::get);
  std::unique_ptr<Tree> taken = std::move(*place);
  trees_.erase(place);
  return taken;
}

void Loop::load_sleeping_trees() {
  PhaseScope phase(forest.vm.stats, Phase::Loading);
  forest.vm.stats.count("trees.revived", sleeping_.size());
  for (const Writer& image : std::exchange(sleeping_, {})) load_tree(image.bytes());
  wait(forest.policy.loop_step);
}

void Loop::link_siblings() {
  facts.entry = retrace_no_tree;
  for (size_t place = trees_.size(); place-- > 0;) {
    Trace& root = trees_[place]->root();
    for (uint32_t exit = 0; exit < root.exits().size(); ++exit) {
      if (root.point_of(exit).kind == ExitKind::Mismatch) root.link_exit(exit, facts.entry);
    }
    facts.entry = root.entry();
  }
}

// With no tree to enter, the interpreter does the counting.
void Loop::wait(int32_t visits) {
  if (facts.is_untraced && forest.vm.options.jit == JitMode::All) return;
  state.countdown = trees_.empty() ? visits : 0;
  countdown_ = trees_.empty() ? 0 : visits;
}

bool Loop::is_due() {
  if (heat.failures >= Policy::kMaxFailures) return blacklist(), false;
  if (state.countdown > 0 || --countdown_ > 0) return false;
  wait(forest.policy.loop_step);
  return warm_up(heat.steps);
}

bool Loop::warm_up(uint8_t& steps) {
  if (steps >= steps_to_be_hot) return true;
  has_news = true;
  return ++steps == steps_to_be_hot;
}

void Loop::hurry() {
  heat.steps = steps_to_be_hot;
  wait(0);
}

void Loop::blacklist() {
  facts.is_untraced = trees_.empty();
  wait(INT32_MAX);
}

void Loop::hand_over() {
  if (facts.is_untraced) return;
  note_setback("loops.handed_over");
  while (!trees_.empty()) retired_.push_back(take(*trees_.back()));
  for (auto& fallen : std::exchange(fallen_, {})) retired_.push_back(std::move(fallen));
  sleeping_.clear();
  link_siblings();
  facts.is_untraced = has_news = true;
  state.countdown = 0;
}

std::optional<TreeCallback> Loop::callback_in(Frame& frame) {
  if (!forest.vm.options.specializes) return std::nullopt;
  for (const CallbackGroup& group : find_callbacks(code)) {
    auto is_inside = [&](const CallbackGroup::Use& use) { return !facts.is_left_at(use.offset); };

    std::vector<Variable> homes = group.homes_at(FunctionFacts::of(code), facts.first_offset());
    if (homes.empty() || std::ranges::none_of(group.uses, is_inside)) continue;
    // What a scope that was made once holds is no callback, but a function that the program has declared.
    Value holder = frame.registers()[homes[0].reg];
    if (group.variable.reg == bytecode::kScopeRegister && (homes[0].scope_from(holder).flags & Scope::kFirst) != 0)
      continue;
    const Closure* callback = homes[0].closure_in(holder);
    if (!can_specialize_on(callback, code)) continue;
    if (trees_.size() >= Policy::kMaxCallbacks) break;
    TreeCallback picked{homes[0], contexts.name(forest.vm, *callback->code)};
    if (std::optional<Variable> captured = nearest_captured_callback(*callback->code)) {
      if (const Closure* inner = captured->closure_in(callback->scope); can_specialize_on(inner, code))
        picked.captured = *captured, picked.captured_context = contexts.name(forest.vm, *inner->code);
    }
    return picked;
  }
  return std::nullopt;
}

bool Loop::has_its_last_sibling_next(const Region& region) const {
  auto is_alike = [&](const auto& tree) { return tree->region().callback == region.callback; };
  return static_cast<size_t>(std::ranges::count_if(trees_, is_alike)) + 1 >= Policy::kMaxSiblings;
}

void Loop::save(Writer& writer) {
  writer(Heat{heat.steps, heat.failures, heat.leaves}, facts.is_untraced, growths, folds_primitives,
         hoists_from_branches, oracle);
  const std::vector<std::unique_ptr<Tree>>& kept = trees_.empty() && sleeping_.empty() ? fallen_ : trees_;
  // Contexts only ever pile up. Starting over now and then keeps them bounded.
  if ((kept.empty() && sleeping_.empty()) || contexts.size() > Policy::kMaxSavedContexts ||
      !contexts.save(*forest.vm.cache, writer))
    return;
  for (const auto& tree : kept) writer.nest(image_of(*tree).bytes());
  for (const Writer& image : sleeping_) writer.nest(image.bytes());
}

void Loop::load(Reader& reader) {
  reader(heat, facts.is_untraced, growths, folds_primitives, hoists_from_branches, oracle);
  if (!reader.is_at_end()) contexts.load(reader);
  while (!reader.is_at_end()) load_tree(reader.nested());
  if (heat.failures >= Policy::kMaxFailures) return blacklist();
  wait(heat.steps >= steps_to_be_hot ? 0 : forest.policy.loop_step);
}

void Loop::load_tree(std::span<const uint8_t> bytes) {
  auto tree = std::make_unique<Tree>(*this);
  Reader reader(bytes);
  // Nothing marks what the tree binds until it is installed.
  if (forest.vm.without_collecting([&] { return tree->load(reader); })) install(std::move(tree));
}

void Loop::trace(gc::Marker& marker) {
  contexts.trace(marker);
  if (marker.is_full() && !FunctionFacts::of(code).is_on_stack) return;
  for (const auto* trees : {&trees_, &fallen_, &retired_}) {
    for (const auto& tree : *trees) tree->for_each_cell([&](const Cell* cell) { marker.mark(cell); });
  }
}

void Loop::sweep_old(const gc::Marker& marker) {
  if (FunctionFacts::of(code).is_on_stack) return;
  auto has_lost_a_cell = [&](const std::unique_ptr<Tree>& tree) {
    bool has_lost = false;
    tree->for_each_cell([&](const Cell* cell) { has_lost |= !marker.is_marked(cell); });
    return has_lost;
  };
  retired_.clear();
  std::erase_if(fallen_, has_lost_a_cell);
  // All siblings go together, so that they keep their order.
  if (std::ranges::none_of(trees_, has_lost_a_cell)) return;
  for (const auto& tree : std::exchange(trees_, {})) sleeping_.push_back(image_of(*tree));
  link_siblings();
  wait(0);
}

}  // namespace retrace::jit
