#include "runtime/weak.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <vector>

#include "runtime/vm.h"

namespace retrace {

// A weak reference: a WeakRef's, or one registration.
struct WeakCell : Record {
  Cell* target() const { return reinterpret_cast<Cell*>(~hidden_target); }
  void set_target(const Cell* cell) { hidden_target = ~reinterpret_cast<uintptr_t>(cell); }

  uintptr_t hidden_target;
  Field<Value> held;  // What the callback gets. In a WeakRef, the target for as long as it must be kept, else Empty.
  Field<FinalizationRegistry*> registry;  // Null once unregistered.
  Field<Set*> same_token;
  Field<WeakCell*> next_kept;
};

namespace {

bool is_young(Value value) { return value.is_cell() && value.as_cell()->gc_state == 0; }

size_t home_slot(const Cell* key, size_t capacity) {
  uint64_t word = reinterpret_cast<uintptr_t>(key) * 0x9e37'79b9'7f4a'7c15;
  return ((word ^ (word >> 32)) * 0xd6e8'feb8'6659'fd93 >> 32) & (capacity - 1);
}

// Marks the values of entries as their tables and keys get marked. Going over what is left settles nearly all in a
// round or two. A chain would take a round per link, so after that each entry waits for the cell that it lacks.
class EphemeronSolver {
 public:
  void add(const gc::Marker& marker, const WeakTable* table, WeakTable::Entry entry) {
    if (entry.value.is_cell() && !entry.value.is_empty() && !marker.is_marked(entry.value.as_cell()))
      pending_.push_back({table, entry});
  }

  void advance(gc::Marker& marker) {
    if (round_++ < kScanningRounds) {
      std::erase_if(pending_, [&](const Ephemeron& ephemeron) { return try_mark(marker, ephemeron) == nullptr; });
      return;
    }
    marker.journal = &newly_marked_;
    while (!pending_.empty() || !newly_marked_.empty()) {
      for (const Ephemeron& ephemeron : pending_) {
        if (const Cell* lacking = try_mark(marker, ephemeron)) waiting_.emplace(lacking, ephemeron);
      }
      pending_.clear();
      for (const Cell* cell : newly_marked_) {
        auto [first, last] = waiting_.equal_range(cell);
        for (; first != last; ++first) pending_.push_back(first->second);
      }
      newly_marked_.clear();
    }
  }

 private:
  static constexpr int kScanningRounds = 4;

  struct Ephemeron {
    const WeakTable* table;
    WeakTable::Entry entry;
  };

  // Gives the cell that must be marked first, or null on success.
  static const Cell* try_mark(gc::Marker& marker, const Ephemeron& ephemeron) {
    if (!marker.is_marked(ephemeron.table)) return ephemeron.table;
    if (!marker.is_marked(ephemeron.entry.key)) return ephemeron.entry.key;
    marker.mark(ephemeron.entry.value.as_cell());
    return nullptr;
  }

  int round_ = 0;
  std::vector<Ephemeron> pending_;
  std::unordered_multimap<const Cell*, Ephemeron> waiting_;
  std::vector<const Cell*> newly_marked_;
};

// Cells that need attention when a collection ends, in the order they came.
template <typename T>
class Watched {
 public:
  void add(T* cell) { cells_.push_back(cell); }
  const std::vector<T*>& all() const { return cells_; }

  // Forgets the dead, and those that `keep` refuses.
  template <typename Filter>
  void sweep(const gc::Marker& marker, bool is_full, Filter keep) {
    auto dropped = [&](T* cell) { return !marker.is_marked(cell) || !keep(cell); };
    cells_.erase(std::remove_if(cells_.begin() + (is_full ? 0 : old_count_), cells_.end(), dropped), cells_.end());
    old_count_ = std::ssize(cells_);
  }

 private:
  std::vector<T*> cells_;
  ptrdiff_t old_count_ = 0;
};

struct WeakReferences : Managed {
  static constexpr size_t kMaxRecent = size_t{1} << 20;

  // This cell never gets a write barrier, so after its first collection it is traced only in a full one.
  void trace(gc::Marker&) { is_full = true; }

  void mark_ephemerons(gc::Marker& marker) {
    if (!solver.has_value()) {
      marker.mark(kept);
      gather_entries(marker, solver.emplace());
    }
    solver->advance(marker);
  }

  void gather_entries(const gc::Marker& marker, EphemeronSolver& into) const {
    if (!is_full) {
      for (auto [table, key] : recent) into.add(marker, table, {key, table->find(key)});
      return;
    }
    for (const WeakTable* table : tables.all()) {
      for (WeakTable::Entry entry : table->slots()) into.add(marker, table, entry);
    }
  }

  void sweep_weak(const gc::Marker& marker) {
    solver.reset();
    for (auto [table, key] : recent) {
      if (!marker.is_marked(key) && marker.is_marked(table)) table->remove(key);
    }
    recent.clear();
    tables.sweep(marker, is_full, [&](WeakTable* table) {
      if (is_full) table->remove_dead(marker);
      return true;
    });
    if (is_full) std::erase_if(due, [&](const WeakCell* cell) { return !marker.is_marked(cell); });
    cells.sweep(marker, is_full, [&](WeakCell* cell) {
      if (marker.is_marked(cell->target())) return true;
      cell->set_target(nullptr);
      if (cell->registry.get() != nullptr) due.push_back(cell);
      return false;
    });
    is_full = false;
  }

  Watched<WeakTable> tables;
  Watched<WeakCell> cells;
  std::vector<std::pair<WeakTable*, const Cell*>> recent;  // The entries whose key or value is young.
  std::vector<WeakCell*> due;                              // For their registry's callback.
  WeakCell* kept = nullptr;
  std::optional<EphemeronSolver> solver;  // During a collection.
  bool is_full = false;
};

WeakReferences& weak_references(Vm& vm) { return vm.service<WeakReferences>(Vm::Service::WeakRefs); }

WeakCell* make_weak_cell(Vm& vm, const Cell* target) {
  WeakReferences& references = weak_references(vm);
  auto* cell = make_cell<WeakCell>(vm);
  cell->set_target(target);
  references.cells.add(cell);
  return cell;
}

void retire(Vm& vm, WeakCell* cell) {
  cell->registry->cells->remove(vm, cell);
  cell->registry.initialize(nullptr);
  if (Set* same_token = cell->same_token) same_token->remove(vm, cell);
}

}  // namespace

// https://tc39.es/ecma262/#sec-canbeheldweakly
bool can_be_held_weakly(Value value) {
  return value.is_object() || (value.is_symbol() && (value.as_cell()->flags & Symbol::kRegistered) == 0);
}

std::span<WeakTable::Entry> WeakTable::slots() const {
  return {capacity_ == 0 ? nullptr : storage_->data<Entry>(), capacity_};
}

// The key's entry, or the free slot where it would go.
WeakTable::Entry* WeakTable::slot_for(const Cell* key) const {
  auto* entries = storage_->data<Entry>();
  size_t at = home_slot(key, capacity_);
  while (entries[at].key != key && entries[at].key != nullptr) at = (at + 1) & (capacity_ - 1);
  return entries + at;
}

Value WeakTable::find(const Cell* key) const { return count_ == 0 ? Value::empty() : slot_for(key)->value; }

void WeakTable::put(Vm& vm, const Cell* key, Value value) {
  constexpr size_t kMinCapacity = 8;
  WeakReferences& references = weak_references(vm);
  // Replacing entries over and over allocates nothing, so nothing else would empty the list.
  if (references.recent.size() >= WeakReferences::kMaxRecent) vm.collect(gc::Collection::Young);
  if (capacity_ == 0) references.tables.add(this);
  if (2 * count_ >= capacity_ || 32 * (count_ + kMinCapacity) < capacity_)
    resize(vm, std::max(kMinCapacity, std::bit_ceil(4 * count_)));
  Entry* entry = slot_for(key);
  count_ += entry->key == nullptr ? 1 : 0;
  *entry = {key, value};
  if (is_young(key) || is_young(value)) references.recent.emplace_back(this, key);
}

void WeakTable::resize(Vm& vm, size_t capacity) {
  Bytes* storage = Bytes::create(vm, capacity * sizeof(Entry));
  std::span<Entry> old = slots();
  storage_.set(vm, this, storage);
  capacity_ = capacity;
  for (const Entry& entry : old) {
    if (entry.key != nullptr) *slot_for(entry.key) = entry;
  }
}

bool WeakTable::remove(const Cell* key) {
  if (find(key).is_empty()) return false;
  // Later entries of the run move back, unless that would put them before their own first slot.
  auto* entries = storage_->data<Entry>();
  size_t mask = capacity_ - 1;
  auto hole = static_cast<size_t>(slot_for(key) - entries);
  for (size_t at = (hole + 1) & mask; entries[at].key != nullptr; at = (at + 1) & mask) {
    if (((at - home_slot(entries[at].key, capacity_)) & mask) < ((at - hole) & mask)) continue;
    entries[std::exchange(hole, at)] = Entry(entries[at]);
  }
  entries[hole] = {};
  --count_;
  return true;
}

void WeakTable::remove_dead(const gc::Marker& marker) {
  for (Entry& entry : slots()) {
    while (entry.key != nullptr && !marker.is_marked(entry.key)) remove(entry.key);
  }
}

void WeakRef::set_target(Vm& vm, Cell* target) {
  cell.set(vm, this, make_weak_cell(vm, target));
  dereference(vm);
}

// https://tc39.es/ecma262/#sec-weakrefderef
Value WeakRef::dereference(Vm& vm) {
  Cell* target = cell->target();
  if (target == nullptr) return Value::undefined();
  if (cell->held->is_empty()) {
    cell->held.set(vm, cell, target);
    cell->next_kept.set(vm, cell, std::exchange(weak_references(vm).kept, cell));
  }
  return target;
}

void clear_kept_objects(Vm& vm) {
  for (WeakCell* cell = std::exchange(weak_references(vm).kept, nullptr); cell != nullptr;) {
    WeakCell* next = cell->next_kept;
    cell->held.initialize(Value::empty());
    std::exchange(cell, next)->next_kept.initialize(nullptr);
  }
}

Result<void> FinalizationRegistry::add(Vm& vm, Cell* target, Value held, const Cell* token) {
  WeakCell* cell = make_weak_cell(vm, target);
  cell->held.initialize(held);
  cell->registry.initialize(this);
  if (cells.get() == nullptr) cells.set(vm, this, make_object<Set>(vm, nullptr));
  TRY(cells->put(vm, cell));
  if (token == nullptr) return {};
  if (find(token).is_empty()) put(vm, token, make_object<Set>(vm, nullptr));
  cell->same_token.set(vm, cell, find(token).as<Set>());
  return cell->same_token->put(vm, cell);
}

bool FinalizationRegistry::unregister(Vm& vm, const Cell* token) {
  Value found = find(token);
  if (found.is_empty()) return false;
  remove(token);
  Set* same_token = found.as<Set>();
  bool removes_any = same_token->size() > 0;
  Set::Cursor cursor;
  while (const Value* entry = same_token->next(cursor)) retire(vm, entry->as<WeakCell>());
  return removes_any;
}

// https://tc39.es/ecma262/#sec-cleanup-finalization-registry
Result<bool> run_finalization_callback(Vm& vm) {
  std::vector<WeakCell*>& due = weak_references(vm).due;
  while (!due.empty()) {
    WeakCell* cell = due.back();
    due.pop_back();
    FinalizationRegistry* registry = cell->registry;
    if (registry == nullptr) continue;
    retire(vm, cell);
    TRY(call_function(vm, registry->callback, Value::undefined(), cell->held.get()));
    return true;
  }
  return false;
}

}  // namespace retrace
