// The objects that wrap primitives. Only a String's is exotic: https://tc39.es/ecma262/#sec-string-exotic-objects
#include "runtime/elements.h"
#include "runtime/operations.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

bool is_length(PropertyKey key) { return key == Atom::length; }
String* text_of(Object* object) { return static_cast<PrimitiveObject*>(object)->primitive.as_string(); }

// https://tc39.es/ecma262/#sec-stringgetownproperty, and `length`.
Property string_own_property(Vm& vm, String* text, PropertyKey key) {
  if (is_length(key)) return {Value::integer(text->length()), kFrozen};
  if (!key.is_index() || key.as_index() >= text->length()) return {};
  return {String::from_code_unit(vm, text->view(vm)[key.as_index()]), kEnumerable};
}

Result<Property> string_get_own(Vm& vm, Object* object, PropertyKey key) {
  Property own = string_own_property(vm, text_of(object), key);
  return own ? own : object->ordinary_get_own(vm, key);
}

Result<bool> string_define_own(Vm& vm, Object* object, PropertyKey key, const PropertyDescriptor& descriptor) {
  Property own = string_own_property(vm, text_of(object), key);
  if (own) return static_cast<bool>(merge_descriptor(vm, own, false, descriptor));
  return object->ordinary_define_own(vm, key, descriptor);
}

Result<bool> string_remove(Vm& vm, Object* object, PropertyKey key) {
  return !string_own_property(vm, text_of(object), key) && object->ordinary_remove(vm, key);
}

Result<void> string_own_keys(Vm& vm, Object* object, RootedValues& key_words) {
  for (uint32_t index = 0; index < text_of(object)->length(); ++index) {
    key_words.push_back(PropertyKey::from_index(index).word());
  }
  own_keys_with_length(vm, object, key_words);
  return {};
}

constexpr ExoticMethods kStringMethods{.get_own = string_get_own,
                                       .define_own = string_define_own,
                                       .remove = string_remove,
                                       .own_keys = string_own_keys,
                                       .intercepts = is_length};

struct Wrapper {
  ObjectClass object_class;
  Intrinsic prototype;
};

const Wrapper& wrapper_for(Value primitive) {
  constexpr uint16_t kSize = sizeof(PrimitiveObject);
  static constexpr Wrapper kBoolean{{CellKind::BooleanObject, kSize, nullptr}, Intrinsic::BooleanPrototype};
  static constexpr Wrapper kNumber{{CellKind::NumberObject, kSize, nullptr}, Intrinsic::NumberPrototype};
  static constexpr Wrapper kString{{CellKind::StringObject, kSize, &kStringMethods}, Intrinsic::StringPrototype};
  static constexpr Wrapper kSymbol{{CellKind::SymbolObject, kSize, nullptr}, Intrinsic::SymbolPrototype};
  static constexpr Wrapper kBigInt{{CellKind::BigIntObject, kSize, nullptr}, Intrinsic::BigIntPrototype};
  ASSERT(!primitive.is_nullish() && !primitive.is_object());
  if (primitive.is_string()) return kString;
  if (primitive.is_number()) return kNumber;
  if (primitive.is_boolean()) return kBoolean;
  return primitive.is_symbol() ? kSymbol : kBigInt;
}

}  // namespace

PrimitiveObject* PrimitiveObject::create(Vm& vm, Value primitive, Object* prototype) {
  const Wrapper& wrapper = wrapper_for(primitive);
  Shape* shape = prototype != nullptr ? Shape::root(vm, wrapper.object_class, prototype, 0)
                                      : vm.realm->shape_for(vm, wrapper.object_class, wrapper.prototype);
  auto* object = make_object<PrimitiveObject>(vm, shape);
  object->primitive = primitive;
  return object;
}

Object* prototype_of_primitive(Vm& vm, Value primitive) { return vm.intrinsic(wrapper_for(primitive).prototype); }

Result<Value> get_property(Vm& vm, Value base, PropertyKey key) {
  if (base.is_object()) return base.as_object()->get(vm, key, base);
  if (base.is_nullish()) return vm.type_error("Cannot read properties of {} (reading '{}')", base, key);
  if (base.is_string()) {
    if (Property own = string_own_property(vm, base.as_string(), key)) return own.value;
  }
  return prototype_of_primitive(vm, base)->get(vm, key, base);
}

}  // namespace retrace
