// https://tc39.es/ecma262/#sec-reflect-object
#include "builtins/reflection.h"

namespace retrace {

namespace {

Result<Object*> target_of(Vm& vm, const Call& call) { return require_target(vm, call, "Reflect"); }

struct Member {
  Object* target;
  PropertyKey key;
};

Result<Member> member_of(Vm& vm, const Call& call) {
  Object* target = TRY(target_of(vm, call));
  return Member{target, TRY(to_property_key(vm, call[1]))};
}

// https://tc39.es/ecma262/#sec-reflect.apply
Result<Value> reflect_apply(Vm& vm, const Call& call) {
  return call_with_array_like(vm, TRY(require_callable(vm, call[0])), call[1], call[2]);
}

// https://tc39.es/ecma262/#sec-reflect.construct
Result<Value> reflect_construct(Vm& vm, const Call& call) {
  Value new_target = call.count > 2 ? call[2] : call[0];
  for (Value constructor : {call[0], new_target}) {
    if (!is_constructor(constructor)) return vm.type_error("{} is not a constructor", constructor);
  }
  RootedValues arguments(vm);
  TRY(list_from_array_like(vm, call[1], arguments));
  return construct_with_list(vm, call[0], arguments, new_target);
}

// https://tc39.es/ecma262/#sec-reflect.defineproperty
Result<Value> reflect_define_property(Vm& vm, const Call& call) {
  auto [target, key] = TRY(member_of(vm, call));
  return Value::boolean(
      TRY(target->define_own(vm, key, TRY(to_property_descriptor(vm, call[2])), OnFailure::ReturnFalse)));
}

// https://tc39.es/ecma262/#sec-reflect.deleteproperty
Result<Value> reflect_delete_property(Vm& vm, const Call& call) {
  auto [target, key] = TRY(member_of(vm, call));
  return Value::boolean(TRY(target->remove(vm, key, OnFailure::ReturnFalse)));
}

// https://tc39.es/ecma262/#sec-reflect.get
Result<Value> reflect_get(Vm& vm, const Call& call) {
  auto [target, key] = TRY(member_of(vm, call));
  return target->get(vm, key, call.count > 2 ? call[2] : target);
}

// https://tc39.es/ecma262/#sec-reflect.getownpropertydescriptor
Result<Value> reflect_get_own_property_descriptor(Vm& vm, const Call& call) {
  auto [target, key] = TRY(member_of(vm, call));
  return describe_own_property(vm, target, key);
}

// https://tc39.es/ecma262/#sec-reflect.getprototypeof
Result<Value> reflect_get_prototype_of(Vm& vm, const Call& call) {
  return prototype_value(vm, TRY(target_of(vm, call)));
}

// https://tc39.es/ecma262/#sec-reflect.has
Result<Value> reflect_has(Vm& vm, const Call& call) {
  auto [target, key] = TRY(member_of(vm, call));
  return Value::boolean(TRY(target->has(vm, key)));
}

// https://tc39.es/ecma262/#sec-reflect.isextensible
Result<Value> reflect_is_extensible(Vm& vm, const Call& call) {
  return Value::boolean(TRY(TRY(target_of(vm, call))->is_extensible(vm)));
}

// https://tc39.es/ecma262/#sec-reflect.ownkeys
Result<Value> reflect_own_keys(Vm& vm, const Call& call) {
  RootedValues key_words(vm);
  TRY(TRY(target_of(vm, call))->own_keys(vm, key_words));
  return array_of_keys(vm, key_words);
}

// https://tc39.es/ecma262/#sec-reflect.preventextensions
Result<Value> reflect_prevent_extensions(Vm& vm, const Call& call) {
  return Value::boolean(TRY(TRY(target_of(vm, call))->prevent_extensions(vm)));
}

// https://tc39.es/ecma262/#sec-reflect.set
Result<Value> reflect_set(Vm& vm, const Call& call) {
  auto [target, key] = TRY(member_of(vm, call));
  return Value::boolean(TRY(target->set(vm, key, call[2], call.count > 3 ? call[3] : target, OnFailure::ReturnFalse)));
}

// https://tc39.es/ecma262/#sec-reflect.setprototypeof
Result<Value> reflect_set_prototype_of(Vm& vm, const Call& call) {
  Object* target = TRY(target_of(vm, call));
  return Value::boolean(TRY(target->set_prototype(vm, TRY(require_prototype(vm, call[1])))));
}

constexpr PropertySpec kFunctions[]{
    method("apply", reflect_apply, 3, NativeId::ReflectApply),
    method("construct", reflect_construct, 2),
    method("defineProperty", reflect_define_property, 3),
    method("deleteProperty", reflect_delete_property, 2),
    method("get", reflect_get, 2),
    method("getOwnPropertyDescriptor", reflect_get_own_property_descriptor, 2),
    method("getPrototypeOf", reflect_get_prototype_of, 1),
    method("has", reflect_has, 2),
    method("isExtensible", reflect_is_extensible, 1),
    method("ownKeys", reflect_own_keys, 1),
    method("preventExtensions", reflect_prevent_extensions, 1),
    method("set", reflect_set, 3),
    method("setPrototypeOf", reflect_set_prototype_of, 2),
    to_string_tag("Reflect"),
};

}  // namespace

constexpr ObjectSpec kReflectSpec{.properties = kFunctions};

}  // namespace retrace
