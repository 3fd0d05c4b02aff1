// The properties that live in an object's slots: names, symbols, and the indexes of a sparse object. These functions
// check nothing and run no user code. They keep the shape and the watchpoints right.
#pragma once

#include "runtime/dictionary.h"
#include "runtime/vm.h"

namespace retrace {

inline Property property_at(Object* object, const Shape& shape, ShapeEntry entry) {
  return {object->slot(shape.location_of(entry.slot)), entry.attributes};
}

inline Property find_named(const gc::Heap& heap, Object* object, PropertyKey key) {
  const Shape* shape = object->shape(heap);
  std::optional<ShapeEntry> entry = shape->find(key);
  return entry ? property_at(object, *shape, *entry) : Property{};
}

// The class's methods, if they have a say about this key.
inline const ExoticMethods* exotic_for(const Shape& shape, PropertyKey key) {
  const ExoticMethods* exotic = shape.object_class().exotic;
  if (exotic == nullptr) [[likely]]
    return nullptr;
  if (key.is_index()) return exotic;
  return key.is_private() || (exotic->intercepts != nullptr && !exotic->intercepts(key)) ? nullptr : exotic;
}

inline bool is_lazy_closure(const Shape& shape) {
  return shape.object_class().kind == CellKind::Closure && shape.object_class().exotic != nullptr;
}

// The shape to derive a new one from. A closure's own keys must come before any other.
inline Shape* settled_shape(Vm& vm, Object* object) {
  if (object->is<Closure>()) static_cast<Closure*>(object)->materialize(vm);
  return object->shape(vm);
}

Object* create_dictionary(Vm& vm);  // With no prototype, for the engine's own maps.

void add_named(Vm& vm, Object* object, PropertyKey key, Property property);  // The key is absent.
// Gives a bare object the properties of another in one step, if they are all enumerable data properties with names.
// Otherwise gives false, and changes nothing.
bool copy_plain_properties(Vm& vm, Object* target, Object* source);
void overwrite_named(Vm& vm, Object* object, PropertyKey key, uint32_t slot, Value value);
void replace_named(Vm& vm, Object* object, PropertyKey key, ShapeEntry entry, Property property);
void remove_named(Vm& vm, Object* object, uint32_t slot);
// Takes attributes away from every key but the private ones.
void restrict_named(Vm& vm, Object* object, Attributes removed);

// The shared shape with the keys and flags of `model`, but this prototype, and the attributes that a function of the
// slot gives.
template <typename AttributesOf>
Shape* replay_shape(Vm& vm, const Shape& model, Object* prototype, AttributesOf attributes_of) {
  Shape* shape = Shape::root(vm, model.object_class(), prototype, model.inline_capacity());
  for (uint32_t slot = 0; slot < model.slot_count(); ++slot) {
    shape = shape->with_property(vm, model.key_at(slot), attributes_of(slot));
  }
  return shape->with_flags(vm, model.flags);
}

}  // namespace retrace
