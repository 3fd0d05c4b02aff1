// Functions, and the one way to call them. A closure and a built-in have the same kind of entry point.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>

#include "runtime/native_id.h"
#include "runtime/object.h"

namespace retrace {

class Code;
class Realm;

// The slots are the caller's, and stay alive for the call: callee, this, then the arguments.
struct Call {
  static constexpr uint32_t kCalleeSlot = 0, kThisSlot = 1, kFirstArgument = 2;
  // This much from `slots` on is mapped memory, however few they are, so compiled code can read before it counts.
  static constexpr size_t kReadableBytes = 512;

  Value* slots;
  uint32_t count;                         // Of arguments.
  Value new_target = Value::undefined();  // An object in a [[Construct]].

  Object* callee() const { return slots[kCalleeSlot].as_object(); }
  Value receiver() const { return slots[kThisSlot]; }
  Value operator[](size_t index) const { return index < count ? slots[kFirstArgument + index] : Value::undefined(); }
  std::span<const Value> arguments(size_t first = 0) const {
    return {slots + kFirstArgument + first, first < count ? count - first : 0};
  }
  bool is_construct() const { return !new_target.is_undefined(); }
};

using Entry = Result<Value> (*)(Vm&, const Call&);

// `length`, `name` and `prototype` are made when first touched. Until then the closure has its Code's first shape,
// whose class intercepts just those keys. A class constructor gets no `prototype` this way: its definition puts one.
struct Closure : CellOf<CellKind::Closure, Object> {
  static Closure* create(Vm& vm, Code* code, Value scope);
  static Shape* first_shape(Vm& vm, const Code& code);  // For Code::closure_shape to keep.
  void materialize(Vm& vm);                             // Makes them now, if need be, and moves to an ordinary shape.
  // Its `prototype`, if that is an object and is still where it was made: after `length` and `name`. Else null.
  Object* usual_prototype(const gc::Heap& heap) {
    constexpr uint32_t kSlot = 2;
    const Shape* own_shape = shape(heap);
    if (own_shape->slot_count() <= kSlot || own_shape->key_at(kSlot) != Atom::prototype) return nullptr;
    return slot(own_shape->location_of(kSlot))->as_if<Object>();
  }

  Code* code;
  Value scope;  // A Scope, or undefined.
};

// Derive from this to give a built-in closure its state.
struct NativeFunction : Object {
  static constexpr CellKind kKind = CellKind::NativeFunction;
  static constexpr bool matches(CellKind kind) { return kind >= CellKind::NativeFunction; }

  template <std::derived_from<NativeFunction> T = NativeFunction>
  static T* create(Vm& vm, Entry entry, String* name, uint32_t length) {
    return static_cast<T*>(create(vm, kClassOf<T>, entry, name, length));
  }
  static NativeFunction* create(Vm& vm, const ObjectClass& object_class, Entry entry, String* name, uint32_t length);

  Entry entry;  // Serves both [[Call]] and [[Construct]].
  Realm* realm;
  NativeId id;
};

inline bool is_callable(Value value) { return value.is_object() && value.as_object()->is_callable(); }
inline bool is_constructor(Value value) { return value.is_object() && value.as_object()->is_constructor(); }

// Both throw a TypeError if slots[0] is not fit. `construct` puts a base constructor's new object in slots[1].
Result<Value> invoke(Vm& vm, const Call& call);
Result<Value> construct(Vm& vm, const Call& call);

template <std::convertible_to<Value>... Arguments>
Result<Value> call_function(Vm& vm, Value callee, Value receiver, Arguments... arguments) {
  Value slots[]{callee, receiver, Value(arguments)...};
  return invoke(vm, {slots, sizeof...(arguments)});
}
Result<Value> call_with_list(Vm& vm, Value callee, Value receiver, std::span<const Value> arguments);
Result<Object*> construct_with_list(Vm& vm, Value callee, std::span<const Value> arguments, Value new_target);

// The shape of the objects that `new` makes for a base constructor whose new.target has this `prototype`.
Shape* instance_shape(Vm& vm, Code& constructor, Object* prototype);

}  // namespace retrace
