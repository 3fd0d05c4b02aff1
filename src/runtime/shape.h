// A shape is all that a guard needs to know about an object: its class, prototype, inline capacity and extensibility,
// and its keys in order with their attributes. Objects built the same way share one, through transitions.
//
// A dictionary shape belongs to one object. It gains keys in place, so it proves where a present key is, but never that
// a key is absent; any other change gives the object a new shape, if this one was ever handed to a cache (note_cached).
// Prototypes are dictionaries, and what they hold is assumed through watchpoints instead.
//
// Only a full collection frees a shared or a cached shape, and so lets its id be used again.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/field.h"
#include "runtime/property.h"
#include "runtime/property_table.h"

namespace retrace {

struct ExoticMethods;

// What all objects of one C++ type have in common. See kClassOf.
struct ObjectClass {
  CellKind kind;
  uint16_t size;                // Inline slots start here.
  const ExoticMethods* exotic;  // Null for ordinary objects.
};

// Where a property's value is: `offset` bytes into the object, or into its overflow storage.
struct SlotLocation {
  uint32_t offset : 31;
  uint32_t is_inline : 1;
};

struct ShapeEntry {
  uint32_t slot;
  Attributes attributes;
};

class Shape : public CellOf<CellKind::Shape> {
 public:
  static constexpr uint16_t kDictionary = 1;
  static constexpr uint16_t kNotExtensible = 2;  // Such an object is sparse, so dense elements are always plain.
  static constexpr uint16_t kPrototype = 4;      // Of a dictionary whose object is some object's prototype.
  static constexpr uint16_t kSparse = 8;         // Indexed properties are keys here, and there are no dense elements.
  static constexpr uint16_t kCached = 16;        // Of a dictionary: something relies on where its keys are.
  static constexpr uint32_t kMaxInlineCapacity = 29;

  // The shared shape with no keys. The capacity is rounded up to fill the cell. Turns `prototype` (may be null) into
  // one.
  static Shape* root(Vm& vm, const ObjectClass& object_class, Object* prototype, uint32_t inline_capacity);
  // The transition from a shared shape.
  Shape* with_property(Vm& vm, PropertyKey key, Attributes attributes);

  // False once objects with this many keys had better be dictionaries, and for a dictionary.
  bool can_transition() const;
  // The same keys with other flags: a transition, or the dictionary that takes this one's place.
  Shape* with_flags(Vm& vm, uint16_t new_flags);
  Shape* with_prototype(Vm& vm, Object* prototype);
  // A dictionary with the keys of this shared shape, and room for `room` in all.
  Shape* to_dictionary(Vm& vm, uint32_t room) const;
  // The shared shape that gave this one by with_property, else null.
  Shape* without_last_property() const;
  // Call before assuming that a dictionary with this id still has a key. The functions of property_access.h do.
  void note_cached(gc::Heap& heap);

  std::optional<ShapeEntry> find(PropertyKey key) const {
    uint32_t slot = table_->find(key, slot_count_);
    if (slot == PropertyTable::kNotFound) return std::nullopt;
    return ShapeEntry{slot, table_->attributes(slot)};
  }
  // In a dictionary, the key of a slot that was deleted has an Empty word.
  PropertyKey key_at(uint32_t slot) const { return table_->key(slot); }
  Attributes attributes_at(uint32_t slot) const { return table_->attributes(slot); }
  bool has_index_keys() const { return table_->index_key_count() > 0; }
  // The enumerable string keys, in order; not to be changed. An object has them all while it has this shape.
  ValueArray* enumerable_names(Vm& vm);

  static constexpr size_t prototype_offset() { return offsetof(Shape, prototype_); }  // For compiled code.
  uint32_t id() const { return id_; }
  const ObjectClass& object_class() const { return *class_; }
  Object* prototype() const { return prototype_; }
  uint32_t slot_count() const { return slot_count_; }
  uint32_t inline_capacity() const { return inline_capacity_; }
  size_t object_size() const { return class_->size + inline_capacity_ * sizeof(Value); }
  bool is_dictionary() const { return (flags & kDictionary) != 0; }
  bool is_extensible() const { return (flags & kNotExtensible) == 0; }
  bool is_prototype() const { return (flags & kPrototype) != 0; }
  bool is_sparse() const { return (flags & kSparse) != 0; }
  // Storing a new element needs nothing but room, provided that no prototype has indexed properties.
  bool has_plain_elements() const { return (flags & (kNotExtensible | kPrototype | kSparse)) == 0; }

  SlotLocation location_of(uint32_t slot) const {
    bool is_inline = slot < inline_capacity_;
    size_t offset =
        is_inline ? class_->size + slot * sizeof(Value) : sizeof(Cell) + (slot - inline_capacity_) * sizeof(Value);
    return {static_cast<uint32_t>(offset), is_inline};
  }
  // Overflow storage has room for 0, 3, 7, 15... slots, so a shared shape tells whether one more makes it grow.
  bool is_full() const {
    if (slot_count_ < inline_capacity_) return false;
    uint32_t overflow = slot_count_ - inline_capacity_;
    return overflow != 1 && std::has_single_bit(overflow + 1);
  }

 private:
  friend class Dictionary;

  static Shape* create(gc::Heap& heap, const ObjectClass& object_class, Object* prototype, uint32_t inline_capacity);
  Shape* clone(gc::Heap& heap, uint16_t new_flags) const;

  const ObjectClass* class_;
  Field<Object*> prototype_;
  Field<PropertyTable*> table_;  // Shared along a chain of transitions: each shape sees its first slot_count_ entries.
  alignas(8) uint32_t id_;
  alignas(8) uint32_t slot_count_;
  alignas(8) uint32_t inline_capacity_;
  Field<ValueArray*> enumerable_names_;
  Field<Shape*> parent_;  // Of a shared shape.
  // Most shared shapes have one transition, and most prototypes one root shape. That one needs no table.
  Field<Shape*> first_child_;
  // Of a dictionary.
  Field<Object*> watchpoints_;    // By key.
  Field<Shape*> instance_shape_;  // What `new` makes with this prototype.
};

}  // namespace retrace
