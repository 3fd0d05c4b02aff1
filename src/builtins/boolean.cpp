// https://tc39.es/ecma262/#sec-boolean-objects
#include "builtins/primitive_wrapper.h"
#include "builtins/spec.h"

namespace retrace {

namespace {

constexpr Entry kThisBoolean = this_primitive<CellKind::BooleanObject, &Value::is_boolean>;

// https://tc39.es/ecma262/#sec-boolean-constructor-boolean-value
Result<Value> boolean_constructor(Vm& vm, const Call& call) {
  return wrap_if_constructing(vm, call, Value::boolean(to_boolean(call[0])), Intrinsic::BooleanPrototype);
}

// https://tc39.es/ecma262/#sec-boolean.prototype.tostring
Result<Value> boolean_to_string(Vm& vm, const Call& call) { return to_string(vm, TRY(kThisBoolean(vm, call))); }

Object* create_prototype(Vm& vm, Object* parent) { return PrimitiveObject::create(vm, Value::boolean(false), parent); }

constexpr PropertySpec kMethods[]{method("toString", boolean_to_string, 0), method("valueOf", kThisBoolean, 0)};

}  // namespace

constinit const ObjectSpec kBooleanSpec{
    .name = "Boolean", .entry = boolean_constructor, .length = 1, .is_constructor = true};
constinit const ObjectSpec kBooleanPrototypeSpec{.properties = kMethods, .create = create_prototype};

}  // namespace retrace
