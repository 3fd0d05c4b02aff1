// An inline cache for C++: what reading one key gave for the last shape seen. It is a member of a record, and is how a
// built-in learns in a few loads that a method it would call is still the original.
#pragma once

#include "runtime/property_access.h"
#include "runtime/vm.h"

namespace retrace {

class CachedRead {
 public:
  // The value of a data property, or undefined if there is no property. Empty if finding out might run user code.
  Value peek(Vm& vm, const Cell* owner, Object* object, PropertyKey key) {
    update(vm, owner, object->shape(vm), key);
    if (kind_ == PropertyAccess::Kind::OwnSlot) return object->slot(location_);
    return kind_ == PropertyAccess::Kind::Constant ? value_.get() : Value::empty();
  }

  // The same for all objects of a shape, so Empty for an own property too.
  Value peek_inherited(Vm& vm, const Cell* owner, Shape* shape, PropertyKey key) {
    update(vm, owner, shape, key);
    return kind_ == PropertyAccess::Kind::Constant ? value_.get() : Value::empty();
  }

  // The getter that reading would call. Empty if there is none, or it is not known.
  Value peek_getter(Vm& vm, const Cell* owner, Object* object, PropertyKey key) {
    update(vm, owner, object->shape(vm), key);
    if (kind_ == PropertyAccess::Kind::OwnAccessor) return object->slot(location_)->as<Accessor>()->getter;
    return kind_ == PropertyAccess::Kind::Accessor ? value_.get() : Value::empty();
  }

  Result<Value> get(Vm& vm, const Cell* owner, Object* object, PropertyKey key) {
    Value value = peek(vm, owner, object, key);
    if (!value.is_empty()) [[likely]]
      return value;
    return object->get(vm, key);
  }

 private:
  void update(Vm& vm, const Cell* owner, Shape* shape, PropertyKey key) {
    if (shape != shape_ || (watch_.get() != nullptr && !watch_->holds())) [[unlikely]]
      analyze(vm, owner, shape, key);
  }
  void analyze(Vm& vm, const Cell* owner, Shape* shape, PropertyKey key);

  Field<Shape*> shape_;
  Field<Watchpoint*> watch_;
  Field<Value> value_;
  alignas(8) SlotLocation location_;
  alignas(8) PropertyAccess::Kind kind_;
};

}  // namespace retrace
