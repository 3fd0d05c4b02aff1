// https://tc39.es/ecma262/#sec-properties-of-the-object-prototype-object
#include "builtins/reflection.h"
#include "runtime/enumeration.h"

namespace retrace {

namespace {

Result<Property> receiver_property(Vm& vm, const Call& call) {
  PropertyKey key = TRY(to_property_key(vm, call[0]));
  return TRY(to_object(vm, call.receiver()))->get_own(vm, key);
}

// https://tc39.es/ecma262/#sec-object.prototype.hasownproperty
Result<Value> has_own_property(Vm& vm, const Call& call) {
  return Value::boolean(static_cast<bool>(TRY(receiver_property(vm, call))));
}

// https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable
Result<Value> property_is_enumerable(Vm& vm, const Call& call) {
  Property property = TRY(receiver_property(vm, call));
  return Value::boolean(property && property.is_enumerable());
}

// https://tc39.es/ecma262/#sec-object.prototype.isprototypeof
Result<Value> is_prototype_of(Vm& vm, const Call& call) {
  if (!call[0].is_object()) return Value::boolean(false);
  return Value::boolean(TRY(inherits_from(vm, call[0].as_object(), TRY(to_object(vm, call.receiver())))));
}

// https://tc39.es/ecma262/#sec-object.prototype.tolocalestring
Result<Value> object_to_locale_string(Vm& vm, const Call& call) {
  return call_function(vm, TRY(get_property(vm, call.receiver(), Atom::toString)), call.receiver());
}

const char* built_in_description(const Object* object) {
  switch (object->kind) {
    case CellKind::Arguments:
    case CellKind::MappedArguments:
      return "[object Arguments]";
    case CellKind::Error:
      return "[object Error]";
    case CellKind::BooleanObject:
      return "[object Boolean]";
    case CellKind::NumberObject:
      return "[object Number]";
    case CellKind::StringObject:
      return "[object String]";
    case CellKind::Date:
      return "[object Date]";
    case CellKind::RegExp:
      return "[object RegExp]";
    default:
      return object->is_callable() ? "[object Function]" : "[object Object]";
  }
}

// https://tc39.es/ecma262/#sec-object.prototype.tostring
// The results are atoms, since programs go on to compare them with literals.
Result<Value> object_to_string(Vm& vm, const Call& call) {
  if (call.receiver().is_nullish())
    return vm.intern(call.receiver().is_null() ? "[object Null]" : "[object Undefined]");
  Object* object = TRY(to_object(vm, call.receiver()));
  const char* description = TRY(is_array(vm, object)) ? "[object Array]" : built_in_description(object);
  Value tag = TRY(object->get(vm, WellKnown::toStringTag));
  if (!tag.is_string()) return vm.intern(description);
  StringBuilder text(vm);
  text.append("[object ");
  text.append(tag.as_string());
  text.append(u']');
  return text.finish();
}

// https://tc39.es/ecma262/#sec-object.prototype.valueof
Result<Value> object_value_of(Vm& vm, const Call& call) { return to_object(vm, call.receiver()); }

// https://tc39.es/ecma262/#sec-object.prototype.__proto__
Result<Value> get_proto(Vm& vm, const Call& call) { return prototype_value(vm, TRY(to_object(vm, call.receiver()))); }

Result<Value> set_proto(Vm& vm, const Call& call) {
  if (call.receiver().is_nullish()) return incompatible_receiver(vm, call);
  if (call.receiver().is_object() && (call[0].is_object() || call[0].is_null())) {
    TRY(set_prototype_or_throw(vm, call.receiver().as_object(), call[0].as_if<Object>()));
  }
  return Value::undefined();
}

// https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__
template <Value PropertyDescriptor::* Half>
Result<Value> define_accessor(Vm& vm, const Call& call) {
  Object* object = TRY(to_object(vm, call.receiver()));
  PropertyDescriptor descriptor{.enumerable = true, .configurable = true};
  descriptor.*Half = TRY(require_callable(vm, call[1]));
  TRY(object->define_own(vm, TRY(to_property_key(vm, call[0])), descriptor, OnFailure::Throw));
  return Value::undefined();
}

// https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__
template <Value Accessor::* Half>
Result<Value> look_up_accessor(Vm& vm, const Call& call) {
  Object* object = TRY(to_object(vm, call.receiver()));
  PropertyKey key = TRY(to_property_key(vm, call[0]));
  for (; object != nullptr; object = TRY(object->get_prototype(vm))) {
    TRY(vm.poll());
    if (Property property = TRY(object->get_own(vm, key)))
      return property.is_accessor() ? property.accessor().*Half : Value::undefined();
  }
  return Value::undefined();
}

Object* create_object_prototype(Vm& vm, Object*) {
  auto* object = make_object<Object>(vm, nullptr);
  object->flags = Object::kImmutablePrototype;
  return object;
}

constexpr PropertySpec kMethods[]{
    method("__defineGetter__", define_accessor<&PropertyDescriptor::getter>, 2),
    method("__defineSetter__", define_accessor<&PropertyDescriptor::setter>, 2),
    method("hasOwnProperty", has_own_property, 1),
    method("__lookupGetter__", look_up_accessor<&Accessor::getter>, 1),
    method("__lookupSetter__", look_up_accessor<&Accessor::setter>, 1),
    method("isPrototypeOf", is_prototype_of, 1),
    method("propertyIsEnumerable", property_is_enumerable, 1),
    intrinsic("toString", Intrinsic::ObjectToString),
    method("valueOf", object_value_of, 0),
    accessor("__proto__", get_proto, set_proto),
    method("toLocaleString", object_to_locale_string, 0),
};

}  // namespace

constexpr ObjectSpec kObjectPrototypeSpec{.properties = kMethods, .create = create_object_prototype};
constexpr ObjectSpec kObjectToStringSpec{.name = "toString", .entry = object_to_string};

}  // namespace retrace
