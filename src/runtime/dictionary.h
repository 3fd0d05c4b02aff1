// The operations on a shape that belongs to one object, and so can be changed in place.
//
// A dictionary also owns the watchpoints on its object's keys, which are made on demand. On a prototype, one holds
// while its key stays absent, or keeps its value and attributes. On any other dictionary, only absence can be watched.
#pragma once

#include "runtime/object.h"
#include "runtime/watchpoint.h"

namespace retrace {

class Dictionary {
 public:
  // These take an object whose shape is a dictionary, and fire the key's watchpoint.
  static void append(Vm& vm, Object* object, PropertyKey key, Property property);
  static void set_attributes(Vm& vm, Object* object, uint32_t slot, Attributes attributes);
  static void remove(Vm& vm, Object* object, uint32_t slot);  // Other keys may move to other slots.

  static void remove_indexes_from(Vm& vm, Object* object, uint32_t first_index);
  static void reserve(Vm& vm, Object* object, uint32_t room);  // For that many more keys.
  // A young shape that serves one object. Caching it would keep it until a full collection.
  static bool is_fleeting(const Shape& shape) {
    return (shape.flags & (Shape::kDictionary | Shape::kPrototype | Shape::kCached)) == Shape::kDictionary &&
           shape.gc_state == 0;
  }
  static const PropertyTable& table(const Shape& shape) { return *shape.table_; }

  // The watchpoint of a key, resting on `next`. Null if the key has changed too often to be worth watching.
  static Watchpoint* watch(Vm& vm, Shape& shape, PropertyKey key, Watchpoint* next);
  static PropertyKey prototype_link();  // A key that stands for the object's own prototype.
  static void fire(Vm& vm, const Shape& shape, PropertyKey key) {
    if (shape.watchpoints_ != nullptr) fire_watched(vm, shape, key);
  }
  static void fire_all(Vm& vm, Shape& shape);

  static Field<Shape*>& instance_shape(Shape& prototype_shape) { return prototype_shape.instance_shape_; }

 private:
  static Shape* uncached_shape(Vm& vm, Object* object);
  static void bury(Object* object, Shape& shape, uint32_t slot);
  static void compact_if_due(Vm& vm, Object* object, Shape& shape);
  static void fire_watched(Vm& vm, const Shape& shape, PropertyKey key);
};

}  // namespace retrace
