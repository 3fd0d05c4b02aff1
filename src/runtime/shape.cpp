#include "runtime/shape.h"

#include <algorithm>

#include "runtime/elements.h"
#include "runtime/named_properties.h"
#include "runtime/transition_table.h"
#include "runtime/vm.h"

namespace retrace {

Shape* Shape::create(gc::Heap& heap, const ObjectClass& object_class, Object* prototype, uint32_t inline_capacity) {
  auto* shape = make_cell<Shape>(heap);
  shape->class_ = &object_class;
  shape->prototype_.initialize(prototype);
  shape->table_.initialize(PropertyTable::empty());
  shape->id_ = heap.id_of(shape);
  shape->inline_capacity_ = inline_capacity;
  return shape;
}

Shape* Shape::clone(gc::Heap& heap, uint16_t new_flags) const {
  Shape* shape = create(heap, *class_, prototype_, inline_capacity_);
  shape->flags = new_flags & ~kCached;
  shape->table_ = table_;
  shape->slot_count_ = slot_count_;
  shape->watchpoints_ = watchpoints_;
  shape->instance_shape_ = instance_shape_;
  if (is_dictionary()) shape->first_child_ = first_child_;
  return shape;
}

Shape* Shape::root(Vm& vm, const ObjectClass& object_class, Object* prototype, uint32_t inline_capacity) {
  size_t size =
      gc::Heap::usable_size(object_class.size + std::min(inline_capacity, kMaxInlineCapacity) * sizeof(Value));
  inline_capacity = std::min(static_cast<uint32_t>((size - object_class.size) / sizeof(Value)), kMaxInlineCapacity);
  if (prototype != nullptr && !prototype->shape(vm)->is_prototype()) prototype->become_prototype(vm);
  Shape* owner = prototype != nullptr ? prototype->shape(vm) : nullptr;
  Shape* first = owner != nullptr ? owner->first_child_.get() : nullptr;
  if (first != nullptr && first->class_ == &object_class && first->inline_capacity_ == inline_capacity) return first;
  bool is_first = owner != nullptr && first == nullptr;
  TransitionTable::Key key{prototype, reinterpret_cast<uintptr_t>(&object_class), inline_capacity};
  if (Shape* known = is_first ? nullptr : vm.transitions().find(key)) return known;

  Shape* shape = create(vm, object_class, prototype, inline_capacity);
  if (is_exotic_about_indexes(object_class)) shape->flags = kSparse;
  if (is_first) {
    owner->first_child_.set(vm, owner, shape);
    vm.tenure(shape);
  } else {
    vm.transitions().add(vm, key, shape);
  }
  return shape;
}

Shape* Shape::with_property(Vm& vm, PropertyKey key, Attributes attributes) {
  ASSERT(!is_dictionary() && !key.is_index());
  Shape* first = first_child_;
  TransitionTable::Key transition{this, key.word().bits(), attributes};
  if (first != nullptr) {
    if (first->key_at(slot_count_) == key && first->attributes_at(slot_count_) == attributes) return first;
    if (Shape* known = vm.transitions().find(transition)) return known;
  }

  PropertyTable* table = table_;
  if (table->count() != slot_count_ || table->is_full()) table = table->copy(vm, slot_count_, slot_count_ + 1);
  table->append(vm, key, attributes);
  Shape* child = clone(vm, flags);
  child->table_.initialize(table);
  child->parent_.initialize(this);
  ++child->slot_count_;
  if (first == nullptr) {
    first_child_.set(vm, this, child);
  } else {
    vm.transitions().add(vm, transition, child);
  }
  return child;
}

bool Shape::can_transition() const {
  // An object that was allocated large is a record whose keys the program spells out. A small one that keeps growing is
  // more likely a map.
  constexpr uint32_t kRecordCapacity = 16, kMaxRecordKeys = 1024, kMaxKeys = 64;
  return !is_dictionary() && slot_count_ < (inline_capacity_ >= kRecordCapacity ? kMaxRecordKeys : kMaxKeys);
}

Shape* Shape::with_flags(Vm& vm, uint16_t new_flags) {
  if (new_flags == flags) return this;
  if (is_dictionary()) return clone(vm, new_flags);
  TransitionTable::Key transition{this, 0, new_flags};
  if (Shape* known = vm.transitions().find(transition)) return known;
  Shape* child = clone(vm, new_flags);
  child->parent_.initialize(this);
  vm.transitions().add(vm, transition, child);
  return child;
}

Shape* Shape::with_prototype(Vm& vm, Object* prototype) {
  if (!is_dictionary())
    return replay_shape(vm, *this, prototype, [this](uint32_t slot) { return attributes_at(slot); });
  if (prototype != nullptr) prototype->become_prototype(vm);
  Shape* shape = clone(vm, flags);
  shape->prototype_.initialize(prototype);
  return shape;
}

Shape* Shape::to_dictionary(Vm& vm, uint32_t room) const {
  ASSERT(!is_dictionary());
  PropertyTable* table = table_->copy(vm, slot_count_, std::max(room, slot_count_));
  Shape* shape = clone(vm, flags | kDictionary);
  shape->table_.initialize(table);
  return shape;
}

Shape* Shape::without_last_property() const {
  return parent_ != nullptr && parent_->slot_count_ < slot_count_ ? parent_.get() : nullptr;
}

void Shape::note_cached(gc::Heap& heap) {
  if ((flags & (kDictionary | kCached)) != kDictionary) return;
  flags |= kCached;
  heap.tenure(this);
}

ValueArray* Shape::enumerable_names(Vm& vm) {
  if (enumerable_names_ != nullptr) return enumerable_names_;
  note_cached(vm);
  auto is_listed = [this](uint32_t slot) { return (attributes_at(slot) & kEnumerable) != 0 && key_at(slot).is_name(); };
  size_t count = 0;
  for (uint32_t slot = 0; slot < slot_count_; ++slot) count += is_listed(slot) ? 1 : 0;
  ValueArray* names = ValueArray::create(vm, count);
  for (uint32_t slot = 0, next = 0; slot < slot_count_; ++slot) {
    if (is_listed(slot)) (*names)[next++].initialize(key_at(slot).word());
  }
  enumerable_names_.set(vm, this, names);
  return names;
}

}  // namespace retrace
