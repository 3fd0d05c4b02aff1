// https://tc39.es/ecma262/#sec-properties-of-the-object-constructor
#include "builtins/reflection.h"
#include "runtime/comparison.h"
#include "runtime/enumeration.h"
#include "runtime/iteration.h"
#include "runtime/property_cache.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-object-value
Result<Value> object_constructor(Vm& vm, const Call& call) {
  if (call.is_construct() && call.new_target != Value(call.callee())) {
    return Object::create(vm, TRY(prototype_from_constructor(vm, call.new_target, Intrinsic::ObjectPrototype)));
  }
  return call[0].is_nullish() ? Object::create(vm) : to_object(vm, call[0]);
}

// https://tc39.es/ecma262/#sec-object.assign
Result<Value> object_assign(Vm& vm, const Call& call) {
  Object* target = TRY(to_object(vm, call[0]));
  for (Value source : call.arguments(1)) {
    if (source.is_nullish()) continue;
    TRY(for_each_enumerable(
        vm, TRY(to_object(vm, source)), KeyTypes::StringsAndSymbols, [&](PropertyKey key, Value value) {
          bool is_table = key.is_index() || target->shape(vm)->is_dictionary();
          return is_table ? target->set(vm, key, value) : set_cached(vm, target, key, value, OnFailure::Throw);
        }));
  }
  return target;
}

// https://tc39.es/ecma262/#sec-objectdefineproperties
Result<Value> define_all(Vm& vm, Object* object, Value properties) {
  RootedValues key_words(vm), roots(vm);
  std::vector<PropertyDescriptor> descriptors;
  TRY(for_each_enumerable(vm, TRY(to_object(vm, properties)), KeyTypes::StringsAndSymbols,
                          [&](PropertyKey key, Value value) -> Result<void> {
                            PropertyDescriptor descriptor = TRY(to_property_descriptor(vm, value));
                            key_words.push_back(key.word());
                            descriptors.push_back(descriptor);
                            roots.insert(roots.end(), {descriptor.value, descriptor.getter, descriptor.setter});
                            return {};
                          }));
  for (size_t index = 0; index < descriptors.size(); ++index) {
    TRY(object->define_own(vm, PropertyKey::from_word(key_words[index]), descriptors[index], OnFailure::Throw));
  }
  return object;
}

// https://tc39.es/ecma262/#sec-object.create
Result<Value> object_create(Vm& vm, const Call& call) {
  Object* object = Object::create(vm, TRY(require_prototype(vm, call[0])));
  return call[1].is_undefined() ? object : define_all(vm, object, call[1]);
}

// https://tc39.es/ecma262/#sec-object.defineproperties
Result<Value> object_define_properties(Vm& vm, const Call& call) {
  return define_all(vm, TRY(require_target(vm, call, "Object")), call[1]);
}

// https://tc39.es/ecma262/#sec-object.defineproperty
Result<Value> object_define_property(Vm& vm, const Call& call) {
  Object* object = TRY(require_target(vm, call, "Object"));
  PropertyKey key = TRY(to_property_key(vm, call[1]));
  TRY(object->define_own(vm, key, TRY(to_property_descriptor(vm, call[2])), OnFailure::Throw));
  return object;
}

// https://tc39.es/ecma262/#sec-enumerableownproperties
template <IterationKind Kind>
Result<Value> object_list(Vm& vm, const Call& call) {
  Object* object = TRY(to_object(vm, call[0]));
  Array* list = Array::create(vm, object->shape(vm)->slot_count());
  TRY(for_each_enumerable(vm, object, KeyTypes::Strings, [&](PropertyKey key, Value value) -> Result<void> {
    if constexpr (Kind == IterationKind::Entries) value = Array::create(vm, std::array{key.to_value(vm), value});
    list->push(vm, value);
    return {};
  }));
  return list;
}

// https://tc39.es/ecma262/#sec-object.keys
Result<Value> object_keys(Vm& vm, const Call& call) {
  Object* object = TRY(to_object(vm, call[0]));
  Shape* shape = object->shape(vm);
  if (shape_lists_keys(object, *shape)) return Array::create(vm, shape->enumerable_names(vm)->values());
  RootedValues key_words(vm);
  TRY(enumerable_own_keys(vm, object, key_words));
  return array_of_keys(vm, key_words);
}

// https://tc39.es/ecma262/#sec-object.freeze and https://tc39.es/ecma262/#sec-object.seal
template <IntegrityLevel Level>
Result<Value> object_restrict(Vm& vm, const Call& call) {
  if (call[0].is_object() && !TRY(set_integrity_level(vm, call[0].as_object(), Level))) {
    return vm.type_error("Cannot {} {}", Level == IntegrityLevel::Frozen ? "freeze" : "seal", call[0]);
  }
  return call[0];
}

// https://tc39.es/ecma262/#sec-object.isfrozen and https://tc39.es/ecma262/#sec-object.issealed
template <IntegrityLevel Level>
Result<Value> object_is_restricted(Vm& vm, const Call& call) {
  return Value::boolean(!call[0].is_object() || TRY(test_integrity_level(vm, call[0].as_object(), Level)));
}

// https://tc39.es/ecma262/#sec-object.fromentries
Result<Value> object_from_entries(Vm& vm, const Call& call) {
  Object* object = Object::create(vm);
  TRY(iterate(vm, call[0], [&](Value entry) -> Result<void> {
    if (!entry.is_object()) return vm.type_error("Iterator value {} is not an entry object", entry);
    Value key = TRY(entry.as_object()->get(vm, PropertyKey::from_index(0)));
    Value value = TRY(entry.as_object()->get(vm, PropertyKey::from_index(1)));
    return object->create_data_property(vm, TRY(to_property_key(vm, key)), value);
  }));
  return object;
}

// https://tc39.es/ecma262/#sec-object.getownpropertydescriptor
Result<Value> object_get_own_property_descriptor(Vm& vm, const Call& call) {
  Object* object = TRY(to_object(vm, call[0]));
  return describe_own_property(vm, object, TRY(to_property_key(vm, call[1])));
}

// https://tc39.es/ecma262/#sec-object.getownpropertydescriptors
Result<Value> object_get_own_property_descriptors(Vm& vm, const Call& call) {
  Object* object = TRY(to_object(vm, call[0]));
  RootedValues key_words(vm);
  TRY(object->own_keys(vm, key_words));
  Object* descriptors = Object::create(vm);
  for (Value word : key_words) {
    Value descriptor = TRY(describe_own_property(vm, object, PropertyKey::from_word(word)));
    if (!descriptor.is_undefined()) descriptors->put_own(vm, PropertyKey::from_word(word), descriptor);
  }
  return descriptors;
}

// https://tc39.es/ecma262/#sec-getownpropertykeys
template <bool WantsSymbols>
Result<Value> object_get_own_keys(Vm& vm, const Call& call) {
  RootedValues key_words(vm);
  TRY(TRY(to_object(vm, call[0]))->own_keys(vm, key_words));
  std::erase_if(key_words, [](Value word) { return word.is_symbol() != WantsSymbols; });
  return array_of_keys(vm, key_words);
}

// https://tc39.es/ecma262/#sec-object.getprototypeof
Result<Value> object_get_prototype_of(Vm& vm, const Call& call) {
  return prototype_value(vm, TRY(to_object(vm, call[0])));
}

// https://tc39.es/ecma262/#sec-object.groupby
Result<Value> object_group_by(Vm& vm, const Call& call) {
  if (call[0].is_nullish()) return vm.type_error("Object.groupBy called on null or undefined");
  Object* callback = TRY(require_callable(vm, call[1]));
  Object* groups = Object::create(vm, nullptr);
  int64_t index = 0;
  TRY(iterate(vm, call[0], [&](Value item) -> Result<void> {
    Value name = TRY(call_function(vm, callback, Value::undefined(), item, Value::integer(index++)));
    PropertyKey key = TRY(to_property_key(vm, name));
    if (Property group = groups->ordinary_get_own(vm, key)) {
      group.value.as<Array>()->push(vm, item);
    } else {
      groups->put_own(vm, key, Array::create(vm, std::array{item}));
    }
    return {};
  }));
  return groups;
}

// https://tc39.es/ecma262/#sec-object.hasown
Result<Value> object_has_own(Vm& vm, const Call& call) {
  Object* object = TRY(to_object(vm, call[0]));
  return Value::boolean(static_cast<bool>(TRY(object->get_own(vm, TRY(to_property_key(vm, call[1]))))));
}

// https://tc39.es/ecma262/#sec-object.is
Result<Value> object_is(Vm& vm, const Call& call) { return Value::boolean(same_value(vm, call[0], call[1])); }

// https://tc39.es/ecma262/#sec-object.isextensible
Result<Value> object_is_extensible(Vm& vm, const Call& call) {
  return Value::boolean(call[0].is_object() && TRY(call[0].as_object()->is_extensible(vm)));
}

// https://tc39.es/ecma262/#sec-object.preventextensions
Result<Value> object_prevent_extensions(Vm& vm, const Call& call) {
  if (call[0].is_object() && !TRY(call[0].as_object()->prevent_extensions(vm))) {
    return vm.type_error("Cannot prevent extensions of {}", call[0]);
  }
  return call[0];
}

// https://tc39.es/ecma262/#sec-object.setprototypeof
Result<Value> object_set_prototype_of(Vm& vm, const Call& call) {
  if (call[0].is_nullish()) return vm.type_error("Object.setPrototypeOf called on null or undefined");
  Object* prototype = TRY(require_prototype(vm, call[1]));
  if (call[0].is_object()) TRY(set_prototype_or_throw(vm, call[0].as_object(), prototype));
  return call[0];
}

constexpr PropertySpec kFunctions[]{
    method("assign", object_assign, 2),
    method("create", object_create, 2),
    method("defineProperties", object_define_properties, 2),
    method("defineProperty", object_define_property, 3),
    method("entries", object_list<IterationKind::Entries>, 1),
    method("freeze", object_restrict<IntegrityLevel::Frozen>, 1),
    method("fromEntries", object_from_entries, 1),
    method("getOwnPropertyDescriptor", object_get_own_property_descriptor, 2),
    method("getOwnPropertyDescriptors", object_get_own_property_descriptors, 1),
    method("getOwnPropertyNames", object_get_own_keys<false>, 1),
    method("getOwnPropertySymbols", object_get_own_keys<true>, 1),
    method("getPrototypeOf", object_get_prototype_of, 1),
    method("groupBy", object_group_by, 2),
    method("hasOwn", object_has_own, 2),
    method("is", object_is, 2),
    method("isExtensible", object_is_extensible, 1),
    method("isFrozen", object_is_restricted<IntegrityLevel::Frozen>, 1),
    method("isSealed", object_is_restricted<IntegrityLevel::Sealed>, 1),
    method("keys", object_keys, 1),
    method("preventExtensions", object_prevent_extensions, 1),
    method("seal", object_restrict<IntegrityLevel::Sealed>, 1),
    method("setPrototypeOf", object_set_prototype_of, 2),
    method("values", object_list<IterationKind::Values>, 1),
};

}  // namespace

constexpr ObjectSpec kObjectSpec{
    .name = "Object", .entry = object_constructor, .length = 1, .is_constructor = true, .properties = kFunctions};

}  // namespace retrace
