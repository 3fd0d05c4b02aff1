#include "builtins/reflection.h"

#include <algorithm>
#include <array>

#include "interpreter/mapped_arguments.h"

namespace retrace {

namespace {

// Whether reading the object as a list would give just its dense elements, and run no user code.
bool is_packed_list(Vm& vm, Object* object) {
  Value length = object->is<Array>()                   ? Value::integer(static_cast<Array*>(object)->length())
                 : object->kind == CellKind::Arguments ? object->ordinary_get_own(vm, Atom::length).value
                                                       : Value::empty();
  return length == Value::integer(object->dense_length()) && std::ranges::none_of(object->elements(), &Value::is_empty);
}

}  // namespace

std::string callee_name(Vm& vm, const Call& call) {
  Property name = call.callee()->ordinary_get_own(vm, Atom::name);
  return name && name.value.is_string() ? name.value.as_string()->view(vm).to_utf8() : "anonymous";
}

Result<Object*> require_target(Vm& vm, const Call& call, const char* owner) {
  if (call[0].is_object()) return call[0].as_object();
  return vm.type_error("{}.{} called on non-object", owner, callee_name(vm, call));
}

Result<Object*> require_prototype(Vm& vm, Value value) {
  if (!value.is_object() && !value.is_null())
    return vm.type_error("Object prototype may only be an Object or null: {}", value);
  return value.as_if<Object>();
}

Result<Value> prototype_value(Vm& vm, Object* object) {
  Object* prototype = TRY(object->get_prototype(vm));
  return prototype != nullptr ? prototype : Value::null();
}

Result<void> set_prototype_or_throw(Vm& vm, Object* object, Object* prototype) {
  if (TRY(object->set_prototype(vm, prototype))) return {};
  if (object->kind == CellKind::Proxy) return vm.type_error("'setPrototypeOf' on proxy: trap returned falsish");
  if (!object->shape(vm)->is_extensible()) return vm.type_error("{} is not extensible", object);
  if ((object->flags & Object::kImmutablePrototype) != 0)
    return vm.type_error("Immutable prototype object 'Object.prototype' cannot have its prototype set");
  return vm.type_error("Cyclic __proto__ value");
}

Result<Value> describe_own_property(Vm& vm, Object* object, PropertyKey key) {
  Property property = TRY(object->get_own(vm, key));
  return property ? from_property_descriptor(vm, PropertyDescriptor::of(property)) : Value::undefined();
}

Result<Value> call_with_array_like(Vm& vm, Object* function, Value receiver, Value array_like) {
  if (const Object* object = array_like.as_if<Object>();
      object != nullptr && is_packed_list(vm, array_like.as_object())) {
    return call_with_list(vm, function, receiver, object->elements());
  }
  if (array_like.is_kind(CellKind::MappedArguments)) {
    std::array<Value, 16> few;
    uint32_t count = 0;
    while (count < few.size() && !(few[count] = peek_mapped_argument(array_like.as_object(), count)).is_empty())
      ++count;
    if (array_like.as_object()->ordinary_get_own(vm, Atom::length).value == Value::integer(count))
      return call_with_list(vm, function, receiver, std::span(few).first(count));
  }
  RootedValues arguments(vm);
  TRY(list_from_array_like(vm, array_like, arguments));
  return call_with_list(vm, function, receiver, arguments);
}

Array* array_of_keys(Vm& vm, RootedValues& key_words) {
  for (Value& word : key_words) word = PropertyKey::from_word(word).to_value(vm);
  return Array::create(vm, key_words);
}

}  // namespace retrace
