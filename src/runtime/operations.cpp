#include "runtime/operations.h"

#include <algorithm>

#include "runtime/bound_function.h"
#include "runtime/code.h"
#include "runtime/conversions.h"
#include "runtime/elements.h"
#include "runtime/enumeration.h"
#include "runtime/named_properties.h"
#include "runtime/property_cache.h"
#include "runtime/proxy.h"
#include "runtime/typed_array.h"

namespace retrace {

namespace {

// More would not fit on the stack of the function that they are meant for.
constexpr uint64_t kMaxListLength = uint64_t{1} << 24;

// Empty if the object lacks the key.
Result<Value> get_if_present(Vm& vm, Object* object, PropertyKey key) {
  return TRY(object->has(vm, key)) ? object->get(vm, key) : Value::empty();
}

Result<std::optional<bool>> get_flag(Vm& vm, Object* object, PropertyKey key) {
  Value value = TRY(get_if_present(vm, object, key));
  return value.is_empty() ? std::optional<bool>() : to_boolean(value);
}

Result<Value> get_accessor_function(Vm& vm, Object* object, PropertyKey key, const char* role) {
  Value value = TRY(get_if_present(vm, object, key));
  if (value.is_empty() || value.is_undefined() || is_callable(value)) return value;
  return vm.type_error("{} must be a function: {}", role, value);
}

}  // namespace

Result<Value> get_method(Vm& vm, Value base, PropertyKey key) {
  Value method = TRY(base.is_object() && !key.is_index() ? get_cached(vm, base, key) : get_property(vm, base, key));
  if (method.is_nullish()) return Value::undefined();
  if (!is_callable(method)) return vm.type_error("Property '{}' of {} is not a function", key, base);
  return method;
}

Result<uint64_t> length_of_array_like(Vm& vm, Object* object) {
  if (object->is<Array>()) return static_cast<Array*>(object)->length();
  return to_length(vm, TRY(object->get(vm, Atom::length)));
}

// https://tc39.es/ecma262/#sec-createlistfromarraylike
Result<void> list_from_array_like(Vm& vm, Value array_like, RootedValues& list) {
  if (!array_like.is_object()) return vm.type_error("{} is not an array-like object", array_like);
  Object* object = array_like.as_object();
  uint64_t length = TRY(length_of_array_like(vm, object));
  if (length > kMaxListLength) return vm.range_error("Too many elements for a list: {}", static_cast<double>(length));
  list.reserve(list.size() + length);
  const auto* typed = array_like.as_if<TypedArray>();
  for (uint32_t index = 0; index < length; ++index) {
    bool is_in_memory = typed != nullptr && index < typed->length;
    list.push_back(is_in_memory ? typed->get(vm, index) : TRY(object->get(vm, PropertyKey::from_index(index))));
  }
  return {};
}

Result<bool> is_array(Vm& vm, Value value) {
  while (value.is<Proxy>()) value = TRY(value.as<Proxy>()->live_target(vm));
  return value.is<Array>();
}

// https://tc39.es/ecma262/#sec-instanceofoperator
Result<bool> instance_of(Vm& vm, Value value, Value target) {
  if (!target.is_object()) return vm.type_error("Right-hand side of 'instanceof' is not an object");
  Value method = TRY(get_method(vm, target, WellKnown::hasInstance));
  if (method.is_undefined()) {
    if (!is_callable(target)) return vm.type_error("Right-hand side of 'instanceof' is not callable");
  } else if (!method.is<NativeFunction>() || method.as<NativeFunction>()->id != NativeId::FunctionHasInstance) {
    return to_boolean(TRY(call_function(vm, method, target, value)));
  }
  return ordinary_has_instance(vm, target, value);
}

// https://tc39.es/ecma262/#sec-ordinaryhasinstance
Result<bool> ordinary_has_instance(Vm& vm, Value constructor, Value value) {
  if (!is_callable(constructor)) return false;
  if (const auto* bound = constructor.as_if<BoundFunction>()) {
    TRY(vm.check_stack());
    return instance_of(vm, value, bound->target);
  }
  if (!value.is_object()) return false;
  Value prototype = TRY(constructor.as_object()->get(vm, Atom::prototype));
  if (!prototype.is_object())
    return vm.type_error("Function has non-object prototype {} in instanceof check", prototype);
  return inherits_from(vm, value.as_object(), prototype.as_object());
}

Result<bool> inherits_from(Vm& vm, Object* object, const Object* prototype) {
  for (;;) {
    if (object->is<Proxy>()) [[unlikely]] {
      TRY(vm.poll());  // Proxies can make the chain endless.
      object = TRY(object->get_prototype(vm));
    } else {
      object = object->shape(vm)->prototype();
    }
    if (object == nullptr || object == prototype) return object != nullptr;
  }
}

// https://tc39.es/ecma262/#sec-speciesconstructor
Result<Value> species_constructor(Vm& vm, Object* object, Intrinsic fallback) {
  Value constructor = TRY(object->get(vm, Atom::constructor));
  if (constructor.is_undefined()) return vm.intrinsic(fallback);
  if (!constructor.is_object()) return vm.type_error("The .constructor property is not an object");
  Value species = TRY(constructor.as_object()->get(vm, WellKnown::species));
  if (species.is_nullish()) return vm.intrinsic(fallback);
  if (!is_constructor(species)) return vm.type_error("object.constructor[Symbol.species] is not a constructor");
  return species;
}

// https://tc39.es/ecma262/#sec-getfunctionrealm
Result<Realm*> function_realm(Vm& vm, Object* function) {
  for (;;) {
    switch (function->kind) {
      case CellKind::Closure:
        return static_cast<Closure*>(function)->code->realm;
      case CellKind::NativeFunction:
        return static_cast<NativeFunction*>(function)->realm;
      case CellKind::BoundFunction:
        function = static_cast<BoundFunction*>(function)->target;
        break;
      case CellKind::Proxy:
        function = TRY(static_cast<Proxy*>(function)->live_target(vm));
        break;
      default:
        return vm.realm;
    }
  }
}

Result<Object*> prototype_from_constructor(Vm& vm, Value new_target, Intrinsic fallback) {
  if (new_target.is_undefined()) return vm.intrinsic(fallback);
  Value prototype = TRY(new_target.as_object()->get(vm, Atom::prototype));
  if (prototype.is_object()) return prototype.as_object();
  return TRY(function_realm(vm, new_target.as_object()))->intrinsic(vm, fallback);
}

// https://tc39.es/ecma262/#sec-setintegritylevel
Result<bool> set_integrity_level(Vm& vm, Object* object, IntegrityLevel level) {
  if (!TRY(object->prevent_extensions(vm))) return false;
  bool is_freezing = level == IntegrityLevel::Frozen;
  if (object->shape(vm)->object_class().exotic == nullptr || object->is<Array>()) {
    restrict_named(vm, object, is_freezing ? kConfigurable | kWritable : kConfigurable);
    if (is_freezing && object->is<Array>()) object->flags |= kArrayLengthIsReadOnly;
    return true;
  }
  RootedValues key_words(vm);
  TRY(object->own_keys(vm, key_words));
  for (Value word : key_words) {
    PropertyKey key = PropertyKey::from_word(word);
    PropertyDescriptor descriptor{.configurable = false};
    if (is_freezing) {
      Property current = TRY(object->get_own(vm, key));
      if (!current) continue;
      if (!current.is_accessor()) descriptor.writable = false;
    }
    TRY(object->define_own(vm, key, descriptor, OnFailure::Throw));
  }
  return true;
}

// https://tc39.es/ecma262/#sec-testintegritylevel
Result<bool> test_integrity_level(Vm& vm, Object* object, IntegrityLevel level) {
  if (TRY(object->is_extensible(vm))) return false;
  Attributes forbidden = level == IntegrityLevel::Frozen ? kConfigurable | kWritable : kConfigurable;
  RootedValues key_words(vm);
  TRY(object->own_keys(vm, key_words));
  for (Value word : key_words) {
    Property property = TRY(object->get_own(vm, PropertyKey::from_word(word)));
    if (property && (property.attributes & forbidden) != 0) return false;
  }
  return true;
}

Result<void> enumerable_own_keys(Vm& vm, Object* object, RootedValues& key_words) {
  Shape* shape = object->shape(vm);
  if (shape_lists_keys(object, *shape)) {
    std::span<const Value> names = shape->enumerable_names(vm)->values();
    key_words.insert(key_words.end(), names.begin(), names.end());
    return {};
  }
  size_t kept = key_words.size();
  TRY(object->own_keys(vm, key_words));
  for (size_t next = kept; next < key_words.size(); ++next) {
    PropertyKey key = PropertyKey::from_word(key_words[next]);
    if (key.is_symbol()) continue;
    Property property = TRY(object->get_own(vm, key));
    if (property && property.is_enumerable()) key_words[kept++] = key.word();
  }
  key_words.resize(kept);
  return {};
}

// https://tc39.es/ecma262/#sec-copydataproperties
Result<void> copy_data_properties(Vm& vm, Object* target, Value source, std::span<const Value> excluded_key_words) {
  if (source.is_nullish()) return {};
  if (source.is_object() && excluded_key_words.empty() && copy_plain_properties(vm, target, source.as_object()))
    return {};
  return for_each_enumerable(
      vm, TRY(to_object(vm, source)), KeyTypes::StringsAndSymbols,
      [&](PropertyKey key) { return std::ranges::find(excluded_key_words, key.word()) == excluded_key_words.end(); },
      [&](PropertyKey key, Value value) { return target->create_data_property(vm, key, value); });
}

// https://tc39.es/ecma262/#sec-topropertydescriptor
Result<PropertyDescriptor> to_property_descriptor(Vm& vm, Value value) {
  if (!value.is_object()) return vm.type_error("Property description must be an object: {}", value);
  Object* object = value.as_object();
  PropertyDescriptor descriptor;
  descriptor.enumerable = TRY(get_flag(vm, object, Atom::enumerable));
  descriptor.configurable = TRY(get_flag(vm, object, Atom::configurable));
  descriptor.value = TRY(get_if_present(vm, object, Atom::value));
  descriptor.writable = TRY(get_flag(vm, object, Atom::writable));
  descriptor.getter = TRY(get_accessor_function(vm, object, Atom::get, "Getter"));
  descriptor.setter = TRY(get_accessor_function(vm, object, Atom::set, "Setter"));
  if (descriptor.is_accessor() && descriptor.is_data()) {
    return vm.type_error(
        "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute");
  }
  return descriptor;
}

// https://tc39.es/ecma262/#sec-frompropertydescriptor
Object* from_property_descriptor(Vm& vm, const PropertyDescriptor& descriptor) {
  Object* object = Object::create(vm);
  auto add = [&](Atom name, Value value) {
    if (!value.is_empty()) add_named(vm, object, name, {value, kDefaultAttributes});
  };
  auto boxed = [](std::optional<bool> flag) { return flag ? Value::boolean(*flag) : Value::empty(); };
  add(Atom::value, descriptor.value);
  add(Atom::writable, boxed(descriptor.writable));
  add(Atom::get, descriptor.getter);
  add(Atom::set, descriptor.setter);
  add(Atom::enumerable, boxed(descriptor.enumerable));
  add(Atom::configurable, boxed(descriptor.configurable));
  return object;
}

String* type_of(Value value) {
  if (value.is_number()) return atom(Atom::number);
  if (!value.is_cell())
    return atom(value.is_undefined() ? Atom::undefined : value.is_null() ? Atom::object : Atom::boolean);
  if (value.is_object()) return atom(value.as_object()->is_callable() ? Atom::function : Atom::object);
  return atom(value.is_string() ? Atom::string : value.is_symbol() ? Atom::symbol : Atom::bigint);
}

}  // namespace retrace
