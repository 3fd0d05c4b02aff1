// The collector's client: what the roots are, how each kind of cell is traced, and what is weak.
#include "runtime/vm.h"

#include "runtime/atom_table.h"
#include "runtime/observer.h"
#include "runtime/transition_table.h"

namespace retrace {

RootedValues::RootedValues(Vm& vm) : link_(&vm.rooted_), next_(vm.rooted_) {
  if (next_ != nullptr) next_->link_ = &next_;
  vm.rooted_ = this;
}

RootedValues::~RootedValues() {
  *link_ = next_;
  if (next_ != nullptr) next_->link_ = link_;
}

Vm::Vm(const Options& engine_options, const RuntimeHooks& runtime_hooks, const void* stack_base)
    : gc::Heap(*this, {.limit = engine_options.heap_limit, .stress = engine_options.stress == Stress::Gc}),
      stack_limit{reinterpret_cast<uintptr_t>(stack_base) - engine_options.stack_size},
      options(engine_options),
      hooks(runtime_hooks),
      frame_stack(engine_options.stack_size / 4),
      atoms_(std::make_unique<AtomTable>()),
      transitions_(std::make_unique<TransitionTable>()) {
  set_stack_base(stack_base);
  set_side_stack(&frame_stack);
  if (options.stats) stats.enable();
  no_indexed_prototypes = Watchpoint::create(*this);
}

Vm::~Vm() {
  for (Managed* cell : young_managed_) cell->methods->destroy(cell);
  for (Managed* cell : old_managed_) cell->methods->destroy(cell);
}

void Vm::adopt(Managed* cell, const Managed::Methods& methods) {
  cell->kind = CellKind::Managed;
  cell->methods = &methods;
  young_managed_.push_back(cell);
  if (methods.mark_ephemerons != nullptr || methods.sweep_weak != nullptr) weak_managed_.push_back(cell);
}

void Vm::collection_started() { phase_before_collection_ = stats.enter(Phase::Collecting); }

// Frames are on the stacks, which the collector scans by itself.
void Vm::mark_roots(gc::Marker& marker) {
  marker.mark(realm);
  marker.mark_word(exception.bits());
  marker.mark(no_indexed_prototypes);
  for (const Managed* cell : services_) marker.mark(cell);
  for (const RootedValues* list = rooted_; list != nullptr; list = list->next_) {
    marker.mark_words(list->data(), list->data() + list->size());
  }
  if (compiler != nullptr) compiler->mark_roots(marker);
  if (cache != nullptr) cache->mark_roots(marker);
}

void Vm::trace(Cell* cell, gc::Marker& marker) {
  if (cell->kind >= CellKind::Object) return static_cast<Object*>(cell)->trace(*this, marker);
  switch (cell->kind) {
    case CellKind::Bytes:
    case CellKind::BigInt:
      return;
    case CellKind::String:
      return static_cast<String*>(cell)->trace(marker);
    case CellKind::PropertyTable:
      return static_cast<PropertyTable*>(cell)->trace(marker);
    case CellKind::Managed: {
      auto* managed = static_cast<Managed*>(cell);
      if (managed->methods->trace != nullptr) managed->methods->trace(managed, marker);
      return;
    }
    default:
      return marker.mark_words(cell + 1, reinterpret_cast<uint8_t*>(cell) + size_of(cell));
  }
}

void Vm::mark_ephemerons(gc::Marker& marker) {
  for (Managed* cell : weak_managed_) {
    if (marker.is_marked(cell) && cell->methods->mark_ephemerons != nullptr)
      cell->methods->mark_ephemerons(cell, marker);
  }
}

void Vm::sweep(gc::Collection collection, const gc::Marker& marker) {
  if (observer != nullptr) observer->on_sweep(marker);
  std::erase_if(weak_managed_, [&](const Managed* cell) { return !marker.is_marked(cell); });
  for (Managed* cell : weak_managed_) {
    if (cell->methods->sweep_weak != nullptr) cell->methods->sweep_weak(cell, marker);
  }

  auto destroy_if_dead = [&](Managed* cell) {
    bool is_dead = !marker.is_marked(cell);
    if (is_dead) cell->methods->destroy(cell);
    if (!is_dead && marker.is_full() && cell->methods->sweep_old != nullptr) cell->methods->sweep_old(cell, marker);
    return is_dead;
  };
  if (collection == gc::Collection::Full) {
    std::erase_if(old_managed_, destroy_if_dead);
    atoms_->sweep(marker);
    transitions_->sweep(marker);
  }
  for (Managed* cell : young_managed_) {
    if (!destroy_if_dead(cell)) old_managed_.push_back(cell);
  }
  young_managed_.clear();

  stats.count(collection == gc::Collection::Full ? "collections.full" : "collections.young");
  stats.enter(phase_before_collection_);
}

void Vm::limit_exceeded() {
  Interrupt none = Interrupt::None;
  interrupt.compare_exchange_strong(none, Interrupt::OutOfMemory);
}

}  // namespace retrace
