#include "runtime/dictionary.h"

#include "runtime/named_properties.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

// A key's watchpoint counts, in the top byte of its flags, how many came before it.
constexpr uint16_t kOneGeneration = 0x100;
constexpr uint16_t kMaxGenerations = 4;
// A program that computes its keys could otherwise make a prototype remember every key that it ever lacked.
constexpr uint32_t kMaxWatchedKeys = 1U << 15;

Watchpoint* find_watchpoint(Vm& vm, Object* watchpoints, PropertyKey key) {
  return static_cast<Watchpoint*>(find_named(vm, watchpoints, key).value.as_cell());
}

}  // namespace

void Dictionary::append(Vm& vm, Object* object, PropertyKey key, Property property) {
  Shape* shape = object->shape(vm);
  ASSERT(shape->is_dictionary());
  uint32_t slot = shape->slot_count_;
  if (shape->table_->is_full()) shape->table_.set(vm, shape, shape->table_->copy(vm, slot, slot + 1));
  if (shape->is_full()) object->grow_overflow(vm);
  shape->table_->append(vm, key, property.attributes);
  ++shape->slot_count_;
  shape->enumerable_names_.initialize(nullptr);
  object->slot(shape->location_of(slot)).set(vm, object, property.value);
  fire(vm, *shape, key);
}

void Dictionary::reserve(Vm& vm, Object* object, uint32_t room) {
  Shape* shape = object->shape(vm);
  if (room == 0) return;
  shape->table_.set(vm, shape, shape->table_->copy(vm, shape->slot_count_, shape->slot_count_ + room));
}

// Before a key moves, changes its attributes or goes.
Shape* Dictionary::uncached_shape(Vm& vm, Object* object) {
  Shape* shape = object->shape(vm);
  ASSERT(shape->is_dictionary());
  if ((shape->flags & Shape::kCached) == 0) return shape;
  shape = shape->clone(vm, shape->flags);
  object->set_shape(vm, shape);
  return shape;
}

void Dictionary::set_attributes(Vm& vm, Object* object, uint32_t slot, Attributes attributes) {
  Shape* shape = uncached_shape(vm, object);
  shape->table_->attributes(slot) = attributes;
  fire(vm, *shape, shape->key_at(slot));
}

void Dictionary::bury(Object* object, Shape& shape, uint32_t slot) {
  shape.table_->remove(slot);
  object->slot(shape.location_of(slot)).initialize(Value::empty());
}

void Dictionary::remove(Vm& vm, Object* object, uint32_t slot) {
  Shape* shape = uncached_shape(vm, object);
  fire(vm, *shape, shape->key_at(slot));
  bury(object, *shape, slot);
  compact_if_due(vm, object, *shape);
}

void Dictionary::remove_indexes_from(Vm& vm, Object* object, uint32_t first_index) {
  Shape* shape = uncached_shape(vm, object);
  for (uint32_t slot = 0; slot < shape->slot_count_; ++slot) {
    PropertyKey key = shape->key_at(slot);
    if (key.is_index() && key.as_index() >= first_index) bury(object, *shape, slot);
  }
  compact_if_due(vm, object, *shape);
}

void Dictionary::compact_if_due(Vm& vm, Object* object, Shape& shape) {
  constexpr uint32_t kToleratedTombstones = 6;
  const PropertyTable* old = shape.table_;
  uint32_t live = old->count() - old->tombstone_count();
  if (old->tombstone_count() <= live + kToleratedTombstones) return;

  PropertyTable* table = PropertyTable::create(vm, live * 2 + kToleratedTombstones + 1);
  for (uint32_t slot = 0; slot < old->count(); ++slot) {
    if (old->is_tombstone(slot)) continue;
    Field<Value>& source = object->slot(shape.location_of(slot));
    Value value = source;
    source.initialize(Value::empty());
    object->slot(shape.location_of(table->count())).set(vm, object, value);
    table->append(vm, old->key(slot), old->attributes(slot));
  }
  shape.table_.set(vm, &shape, table);
  shape.slot_count_ = live;
}

PropertyKey Dictionary::prototype_link() {
  static constexpr Symbol kLink{{{0, CellKind::Symbol, gc::kStatic, Symbol::kPrivate}}, nullptr};
  return const_cast<Symbol*>(&kLink);
}

Watchpoint* Dictionary::watch(Vm& vm, Shape& shape, PropertyKey key, Watchpoint* next) {
  ASSERT(shape.is_dictionary());
  if (shape.watchpoints_ == nullptr) shape.watchpoints_.set(vm, &shape, create_dictionary(vm));
  Object* watchpoints = shape.watchpoints_;
  uint16_t generation = 0;
  if (Watchpoint* known = find_watchpoint(vm, watchpoints, key)) {
    bool has_fired = (known->flags & Watchpoint::kFired) != 0;
    if (!has_fired && known->next == next) return known;
    generation = known->flags / kOneGeneration + (has_fired ? 1 : 0);
    if (generation >= kMaxGenerations) return nullptr;
  } else if (watchpoints->shape(vm)->slot_count() >= kMaxWatchedKeys && !shape.find(key)) {
    return nullptr;
  }
  Watchpoint* watchpoint = Watchpoint::create(vm);
  watchpoint->flags = generation * kOneGeneration;
  watchpoint->next.initialize(next);
  watchpoints->put_own(vm, key, watchpoint);
  return watchpoint;
}

void Dictionary::fire_watched(Vm& vm, const Shape& shape, PropertyKey key) {
  if (Watchpoint* watchpoint = find_watchpoint(vm, shape.watchpoints_, key)) watchpoint->fire(vm);
}

void Dictionary::fire_all(Vm& vm, Shape& shape) {
  Object* watchpoints = shape.watchpoints_;
  if (watchpoints == nullptr) return;
  const Shape* keys = watchpoints->shape(vm);
  for (uint32_t slot = 0; slot < keys->slot_count(); ++slot) {
    watchpoints->slot(keys->location_of(slot))->as<Watchpoint>()->fire(vm);
  }
}

}  // namespace retrace
