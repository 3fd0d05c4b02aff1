#include "jit/trace/tree.h"

#include <algorithm>

#include "jit/trace/forest.h"

namespace retrace::jit {

Trace::Trace(Tree& owner, Stitch from) : Unit(owner.loop.forest.vm, owner, from.parent), tree(owner), stitch(from) {}

uint64_t Trace::on_exit(uint32_t exit, const MachineState& state, void* frame) {
  return static_cast<uint32_t>(tree.loop.forest.exit_handler(*this, exit, state, *static_cast<Frame*>(frame)));
}

Tree::Tree(Loop& owner) : LinkOwner(owner.forest.vm), loop(owner) {}

void Tree::add(std::unique_ptr<Trace> trace, bool is_loaded) {
  const Policy& policy = loop.forest.policy;
  trace->exit_heat.resize(trace->exits().size());
  for (Heat& heat : trace->exit_heat) {
    bool is_blacklisted = heat.failures >= Policy::kMaxFailures;
    trace->exit_countdowns.push_back(is_blacklisted                       ? INT32_MAX
                                     : heat.steps >= loop.steps_to_be_hot ? 1
                                                                          : policy.exit_step);
  }
  CompiledCode description{.tier = Tier::Trace, .is_from_cache = is_loaded, .start = loop.position()};
  if (auto [parent, exit] = trace->stitch; parent != nullptr) {
    parent->announce_exit(exit, false);
    description.parent = parent->entry();
    description.parent_exit = exit;
    description.entries = parent->link_branch(exit, *trace);
  } else {
    description.is_merged = merges > 0;
  }
  trace->announce(std::move(description));
  traces_.push_back(std::move(trace));
  loop.forest.vm.write_barrier(&loop.code);
}

void Tree::invalidate() {
  renounce();
  for (const auto& trace : traces_) trace->invalidate();
}

Region& Tree::region() {
  if (!dormant_.empty()) region_.merge(dormant_.take_bound(all_links(), loop.contexts));
  return region_;
}

void Tree::start_settling() {
  countdown(Countdown::Settle) = loop.forest.policy.settle_time(region_.size() + dormant_.size(), merges);
}

std::vector<const Links*> Tree::all_links() const {
  std::vector<const Links*> links;
  links.reserve(traces_.size());
  for (const auto& trace : traces_) links.push_back(&trace->links);
  return links;
}

void Tree::save(Writer& writer) {
  writer(accepts_any_types, settle_steps, merges, static_cast<uint32_t>(traces_.size()));
  for (const auto& trace : traces_) {
    auto parent = static_cast<uint32_t>(std::ranges::find(traces_, trace->stitch.parent, &std::unique_ptr<Trace>::get) -
                                        traces_.begin());
    writer(parent, trace->stitch.exit, trace->start, trace->retries, trace->exit_heat);
    trace->save(writer);
  }
  writer(region_.entry_types, region_.closing_types, region_.callback);
  SavedRegion saved = dormant_;
  saved.add(region_.all_sites(), all_links());
  saved.save(writer);
}

bool Tree::load(Reader& reader) {
  is_from_cache = true;
  reader(accepts_any_types, settle_steps, merges);
  std::vector<Trace*> loaded;  // Null for those that are left out.
  for (uint32_t count = reader.count(); loaded.size() < count;) {
    std::unique_ptr<Trace> trace = load_trace(reader, loaded);
    if (loaded.emplace_back(trace.get()) != nullptr) add(std::move(trace), true);
    if (traces_.empty()) return false;
  }
  reader(region_.entry_types, region_.closing_types, region_.callback);
  dormant_.load(reader, [&](uint32_t saved) -> std::optional<uint32_t> {
    if (loaded[saved] == nullptr) return std::nullopt;
    return saved - std::count(loaded.begin(), loaded.begin() + saved, nullptr);
  });
  start_settling();
  return is_valid();
}

std::unique_ptr<Trace> Tree::load_trace(Reader& reader, std::span<Trace* const> earlier) {
  uint32_t parent = reader.count();
  Stitch stitch{earlier.empty() ? nullptr : earlier[parent], reader.count()};
  auto trace = std::make_unique<Trace>(*this, stitch);
  reader(trace->start, trace->retries, trace->exit_heat);
  bool is_installed = trace->load(reader);

  std::string_view rejection = !earlier.empty() && stitch.parent == nullptr  ? "traces.rejected.parent"
                               : !is_installed                               ? "traces.rejected.no_executable_memory"
                               : !trace->links.bind_on_load() || !is_valid() ? "traces.rejected.assumption"
                                                                             : "";
  Stats& stats = loop.forest.vm.stats;
  stats.count("traces.loaded");
  if (rejection.empty()) return trace;
  stats.count("traces.rejected");
  loop.note_setback(rejection);
  return nullptr;
}

void Tree::for_each_cell(const CellVisitor& visit) const {
  region_.for_each_cell(visit);
  for (const auto& trace : traces_) trace->links.for_each_cell(visit);
  for_each_watchpoint(visit);
}

Contexts& Tree::contexts() { return loop.contexts; }

const void* Tree::loop_entry(Code& code, uint32_t index) {
  Loop& called = loop.forest.loop(code, index);
  called.wake_trees();
  return &called.facts.entry;
}

void Tree::on_constant_changed() { loop.folds_primitives = false; }

void Tree::on_assumption_broken() {
  loop.note_setback("invalidations");
  loop.invalidate(*this);
}

}  // namespace retrace::jit
