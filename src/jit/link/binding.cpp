// Binding the links of a unit that was loaded. links.h has the rules.
#include <algorithm>
#include <numeric>

#include "jit/link/links.h"

namespace retrace::jit {

void Links::index_queries() {
  Pending& pending = pending_.emplace();
  pending.refusals.resize(slot_count());
  // A query is listed under each of its inputs.
  auto for_each_use = [&](auto&& visit) {
    for (auto index = static_cast<uint32_t>(queries_.size()); index-- > 0;) {
      const Query& query = queries_[index];

      visit(query.inputs[0], index);
      if (query.inputs[1] != kNoLink) visit(query.inputs[1], index);
    }
  };
  pending.first_use.resize(slot_count() + 1);
  for_each_use([&](LinkId input, uint32_t) { ++pending.first_use[input]; });
  std::inclusive_scan(pending.first_use.begin(), pending.first_use.end(), pending.first_use.begin());
  pending.uses.resize(pending.first_use.back());
  for_each_use([&](LinkId input, uint32_t index) { pending.uses[--pending.first_use[input]] = index; });
}

bool Links::bind_on_load() {
  index_queries();
  std::vector<const Query*> ready;
  for (const Query& query : queries_) {
    if (is_bound(query.inputs[0]) && is_bound(query.inputs[1])) ready.push_back(&query);
  }
  return conclude(std::ranges::all_of(ready, [&](const Query* query) { return verify(*query); }));
}

void Links::bind_lazily(LinkId id, uint64_t word) {
  PhaseScope phase(vm_.stats, Phase::Binding);
  RealmScope realm(vm_, owner_.contexts()[kRootContext].code->realm);
  // The code may be between allocating a cell and storing into it without a barrier.
  bool is_bound_now = vm_.without_collecting([&] {
    const Link& link = links_[id - kFirstSlot];
    if (link.source == Link::Source::Demanded) return conclude(bind(id, {LinkKind::Word}));
    Binding candidate = link.kind == LinkKind::Value ? Binding::of(Value::from_bits(word))
                        : word == 0                  ? Binding{}
                        : link.kind == LinkKind::Code
                            ? Binding::of(reinterpret_cast<Code*>(word))
                            : Binding::of(static_cast<Shape*>(vm_.cell_with_id(static_cast<uint32_t>(word))));
    return conclude(fits(id, candidate) && bind(id, candidate));
  });
  vm_.stats.count(is_bound_now ? "links.bound_lazily" : "links.refused");
  if (!is_bound_now && ++pending_->refusals[id] == UINT8_MAX) table_[id] = kAbandonedLink;
}

bool Links::is_taken(const Cell* cell) const {
  return std::ranges::find(bindings_, cell, &Binding::cell) != bindings_.end() ||
         std::ranges::count(shunned_, cell) != 0;
}

bool Links::shun(const Shape* shape) {
  if (std::ranges::find(bindings_, shape, &Binding::cell) != bindings_.end()) return false;
  shunned_.push_back(shape);
  vm_.write_barrier(owner_.contexts()[kRootContext].code);
  return true;
}

bool Links::fits(LinkId id, const Binding& candidate) {
  const Link& link = links_[id - kFirstSlot];
  if (candidate.kind != link.kind || is_taken(candidate.cell)) return false;
  if (link.kind == LinkKind::Code) return owner_.contexts().claim(vm_, link.hint, *static_cast<Code*>(candidate.cell));
  return hint_of(vm_, candidate) == link.hint;
}

bool Links::bind(LinkId id, const Binding& candidate) {
  if (is_bound(id))
    return binding(id).kind == candidate.kind &&
           (candidate.kind == LinkKind::Word || binding(id).word == candidate.word);
  const Link& link = links_[id - kFirstSlot];
  if (candidate.kind != link.kind || traits_of(vm_, candidate) != link.traits) return false;
  if (candidate.cell != nullptr && is_taken(candidate.cell)) return false;
  if (candidate.kind == LinkKind::Shape) static_cast<Shape*>(candidate.cell)->note_cached(vm_);
  bindings_[id - kFirstSlot] = candidate;
  pending_->bound.push_back(id);
  for (uint32_t use = pending_->first_use[id]; use < pending_->first_use[id + 1]; ++use) {
    const Query& query = queries_[pending_->uses[use]];
    if (is_bound(query.inputs[0]) && is_bound(query.inputs[1]) && !verify(query)) return false;
  }
  return true;
}

bool Links::verify(const Query& query) {
  std::optional<Reply> reply = reply_to(query);
  if (!reply && query.kind == QueryKind::ScopeConstant) owner_.on_constant_changed();
  if (!reply || reply->access != query.access || (reply->watch != nullptr && query.is_watched == 0)) return false;
  pending_->watchpoints.push_back(reply->watch);
  const Binding& result = reply->result;
  if (query.result != kNoLink ? bind(query.result, result)
                              : result.kind == LinkKind::None && result.word == query.constant)
    return true;
  if (query.kind == QueryKind::ScopeConstant || query.kind == QueryKind::GlobalValue) owner_.on_constant_changed();
  return false;
}

// Makes all that the attempt has bound visible to the code, or none of it.
bool Links::conclude(bool succeeded) {
  Pending& pending = *pending_;
  succeeded = succeeded &&
              std::ranges::all_of(pending.watchpoints,
                                  [](const Watchpoint* watch) { return watch == nullptr || watch->holds(); }) &&
              table_[static_cast<size_t>(FixedSlot::Valid)] != 0;
  for (LinkId id : pending.bound) {
    if (succeeded) {
      table_[id] = binding(id).word;
    } else {
      bindings_[id - kFirstSlot] = {};
    }
  }
  if (succeeded) {
    for (Watchpoint* watchpoint : pending.watchpoints) owner_.depend_on(watchpoint);
    vm_.write_barrier(owner_.contexts()[kRootContext].code);
  }
  pending.bound.clear();
  pending.watchpoints.clear();
  return succeeded;
}

}  // namespace retrace::jit
