// https://tc39.es/ecma262/#sec-function-objects
#include <algorithm>

#include "builtins/reflection.h"
#include "interpreter/evaluate.h"
#include "runtime/bound_function.h"
#include "runtime/characters.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-function-p1-p2-pn-body
Result<Value> function_constructor(Vm& vm, const Call& call) {
  return create_dynamic_function(vm, call, DynamicFunctionKind::Normal);
}

Result<Value> return_undefined(Vm&, const Call&) { return Value::undefined(); }

Result<Object*> receiver_function(Vm& vm, const Call& call) {
  if (!is_callable(call.receiver())) return incompatible_receiver(vm, call);
  return call.receiver().as_object();
}

// https://tc39.es/ecma262/#sec-function.prototype.apply
Result<Value> function_apply(Vm& vm, const Call& call) {
  Object* function = TRY(receiver_function(vm, call));
  if (call[1].is_nullish()) return call_function(vm, function, call[0]);
  return call_with_array_like(vm, function, call[0], call[1]);
}

// https://tc39.es/ecma262/#sec-function.prototype.call
Result<Value> function_call(Vm& vm, const Call& call) {
  Object* function = TRY(receiver_function(vm, call));
  if (call.count == 0) return call_function(vm, function, Value::undefined());
  return invoke(vm, {call.slots + 1, call.count - 1});  // The receiver and the first argument are callee and `this`.
}

// https://tc39.es/ecma262/#sec-function.prototype.bind
Result<Value> function_bind(Vm& vm, const Call& call) {
  Object* target = TRY(receiver_function(vm, call));
  std::span<const Value> arguments = call.arguments(1);
  BoundFunction* bound = TRY(BoundFunction::create(vm, target, call[0], arguments));
  double length = 0;
  if (TRY(target->get_own(vm, Atom::length))) {
    Value target_length = TRY(target->get(vm, Atom::length));
    if (target_length.is_number())
      length = std::max(0.0, TRY(to_integer_or_infinity(vm, target_length)) - static_cast<double>(arguments.size()));
  }
  bound->put_own(vm, Atom::length, Value::number(length), kConfigurable);
  Value name = TRY(target->get(vm, Atom::name));
  String* suffix = name.is_string() ? name.as_string() : String::empty_string();
  bound->put_own(vm, Atom::name, TRY(String::concat(vm, vm.intern("bound "), suffix)), kConfigurable);
  return bound;
}

// Whether a built-in's name can stand in the NativeFunction syntax, as "abs", "get size" and "[Symbol.split]" can.
bool is_printable_name(std::string_view name) {
  if (name.starts_with("get ") || name.starts_with("set ")) name.remove_prefix(4);
  if (name.starts_with("[Symbol.") && name.ends_with(']')) name = name.substr(8, name.size() - 9);
  return !name.empty() && !is_digit(name[0]) &&
         std::ranges::all_of(name, [](char unit) { return digit_value(unit) < 36 || unit == '_' || unit == '$'; });
}

// https://tc39.es/ecma262/#sec-function.prototype.tostring
Result<Value> function_to_string(Vm& vm, const Call& call) {
  Object* function = TRY(receiver_function(vm, call));
  if (function->is<Closure>() && !static_cast<Closure*>(function)->code->info->is_built_in()) {
    const Code& code = *static_cast<Closure*>(function)->code;
    return String::from_utf8(
        vm, code.source->text.substr(code.info->source_start, code.info->source_end - code.info->source_start));
  }
  if (function->is<Closure>()) static_cast<Closure*>(function)->materialize(vm);
  Property name = function->ordinary_get_own(vm, Atom::name);
  std::string text = name && name.value.is_string() ? name.value.as_string()->view(vm).to_utf8() : "";
  return String::from_utf8(vm, "function " + (is_printable_name(text) ? text : "") + "() { [native code] }");
}

// https://tc39.es/ecma262/#sec-function.prototype-%symbol.hasinstance%
Result<Value> function_has_instance(Vm& vm, const Call& call) {
  return Value::boolean(TRY(ordinary_has_instance(vm, call.receiver(), call[0])));
}

// https://tc39.es/ecma262/#sec-%throwtypeerror%
// Other engines give sloppy functions a `caller` and `arguments`, and old libraries read them. Undefined tells them
// that the extension is not supported, where null would say that there is no caller.
Result<Value> throw_type_error(Vm& vm, const Call& call) {
  if (const auto* closure = call.receiver().as_if<Closure>()) {
    const bytecode::FunctionInfo& info = *closure->code->info;
    if (!info.is_strict && info.is_constructor()) return Value::undefined();
  }
  return vm.type_error(
      "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments "
      "objects for calls to them");
}

Object* create_throw_type_error(Vm& vm, Object*) {
  NativeFunction* function = NativeFunction::create(vm, throw_type_error, String::empty_string(), 0);
  set_integrity_level(vm, function, IntegrityLevel::Frozen).value();
  return function;
}

Value restricted_accessor(Vm& vm) {
  Object* thrower = vm.intrinsic(Intrinsic::ThrowTypeError);
  return Accessor::create(vm, thrower, thrower);
}

constexpr PropertySpec kMethods[]{
    computed("arguments", restricted_accessor, kAccessor | kConfigurable),
    computed("caller", restricted_accessor, kAccessor | kConfigurable),
    method("apply", function_apply, 2, NativeId::FunctionApply),
    method("bind", function_bind, 1),
    method("call", function_call, 1, NativeId::FunctionCall),
    method("toString", function_to_string, 0),
    method(WellKnown::hasInstance, function_has_instance, 1, NativeId::FunctionHasInstance, kFrozen),
};

}  // namespace

constexpr ObjectSpec kFunctionSpec{
    .name = "Function", .entry = function_constructor, .length = 1, .is_constructor = true};
constexpr ObjectSpec kFunctionPrototypeSpec{
    .name = "", .entry = return_undefined, .prototype = Intrinsic::ObjectPrototype, .properties = kMethods};
constexpr ObjectSpec kThrowTypeErrorSpec{.prototype = Intrinsic::FunctionPrototype, .create = create_throw_type_error};

}  // namespace retrace
