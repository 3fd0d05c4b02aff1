// What reading or writing a key does to every object of a shape. Inline caches and the compilers both ask here, so
// that they cannot disagree. An answer is good while the object has the shape and `watch`, if any, holds.
#pragma once

#include "runtime/object.h"
#include "runtime/watchpoint.h"

namespace retrace {

struct PropertyAccess {
  enum class Kind : uint8_t {
    Uncacheable,
    OwnSlot,      // A data property at `location`; writable, for a store.
    OwnAccessor,  // The Accessor is at `location`.
    Constant,     // A read gives `value`: inherited, or undefined because there is no such property.
    Accessor,     // Call `value`, an inherited getter or setter.
    AddSlot,      // A store goes to `location`, growing the overflow storage first if `grows`, and sets `new_shape`.
  };

  [[gnu::always_inline]] bool holds() const { return watch == nullptr || watch->holds(); }

  Kind kind = Kind::Uncacheable;
  bool grows = false;
  SlotLocation location{};
  Value value{};
  Shape* new_shape = nullptr;
  Watchpoint* watch = nullptr;
};

// The key is a name or a symbol. These run no user code. Stores to a prototype are never cacheable, and neither is an
// inherited key that keeps being overwritten.
PropertyAccess analyze_get(Vm& vm, Shape* shape, PropertyKey key);
PropertyAccess analyze_set(Vm& vm, Shape* shape, PropertyKey key);
PropertyAccess analyze_define(Vm& vm, Shape* shape, PropertyKey key);         // CreateDataProperty.
PropertyAccess analyze_private_field(Vm& vm, Shape* shape, PropertyKey key);  // Adding one.
// A read that starts at a prototype, as for a primitive: Constant, Accessor or Uncacheable.
PropertyAccess analyze_inherited(Vm& vm, Object* prototype, PropertyKey key);
// Fires when any object from `prototype` up gets another prototype. Null if one of them is exotic about that.
Watchpoint* watch_prototype_chain(Vm& vm, Object* prototype);

}  // namespace retrace
