// Error and its subclasses. https://tc39.es/ecma262/#sec-error-objects
#include <algorithm>

#include "builtins/spec.h"
#include "runtime/code.h"
#include "runtime/iteration.h"
#include "runtime/stack_trace.h"

namespace retrace {

namespace {

const Code* code_of(Value function) { return function.is<Closure>() ? function.as<Closure>()->code : nullptr; }

// The constructor that `new` named, if it is a subclass whose chain of `super` calls led here. Its trace starts at the
// `new`, as a plain Error's does.
const Code* subclass_being_constructed(Vm& vm, const Call& call) {
  constexpr size_t kMaxDepth = 16;
  const Code* subclass = code_of(call.new_target);
  if (subclass == nullptr) return nullptr;
  std::vector<CodePosition> innermost = walk_stack(vm.top_frame, kMaxDepth);
  return std::ranges::find(innermost, subclass, &CodePosition::code) != innermost.end() ? subclass : nullptr;
}

Result<Object*> construct_error(Vm& vm, const Call& call, Intrinsic fallback, Value message, Value options) {
  Object* prototype = TRY(prototype_from_constructor(vm, call.new_target, fallback));
  Object* error = allocate_error(vm, prototype, subclass_being_constructed(vm, call));
  if (!message.is_undefined()) error->put_own(vm, Atom::message, TRY(to_string(vm, message)), kHidden);
  if (options.is_object() && TRY(options.as_object()->has(vm, Atom::cause)))
    error->put_own(vm, Atom::cause, TRY(options.as_object()->get(vm, Atom::cause)), kHidden);
  return error;
}

// https://tc39.es/ecma262/#sec-error-message
template <Intrinsic Prototype>
Result<Value> error_constructor(Vm& vm, const Call& call) {
  return construct_error(vm, call, Prototype, call[0], call[1]);
}

// https://tc39.es/ecma262/#sec-aggregate-error
Result<Value> aggregate_error_constructor(Vm& vm, const Call& call) {
  Object* error = TRY(construct_error(vm, call, Intrinsic::AggregateErrorPrototype, call[1], call[2]));
  RootedValues errors(vm);
  TRY(iterable_to_list(vm, call[0], errors));
  error->put_own(vm, Atom::errors, Array::create(vm, errors), kHidden);
  return error;
}

// https://tc39.es/proposal-explicit-resource-management/#sec-suppressederror
Result<Value> suppressed_error_constructor(Vm& vm, const Call& call) {
  Object* error = TRY(construct_error(vm, call, Intrinsic::SuppressedErrorPrototype, call[2], Value::undefined()));
  error->put_own(vm, Atom::error, call[0], kHidden);
  error->put_own(vm, Atom::suppressed, call[1], kHidden);
  return error;
}

// https://tc39.es/ecma262/#sec-error.iserror
Result<Value> error_is_error(Vm&, const Call& call) { return Value::boolean(call[0].is<ErrorObject>()); }

// https://v8.dev/docs/stack-trace-api#stack-trace-collection-for-custom-exceptions
Result<Value> error_capture_stack_trace(Vm& vm, const Call& call) {
  Object* object = call[0].as_if<Object>();
  if (object == nullptr || object->kind == CellKind::Proxy) return vm.type_error("Invalid argument {}", call[0]);
  // Whatever would refuse the accessor refuses this first.
  TRY(object->define_own(vm, Atom::stack, {.configurable = true}, OnFailure::Throw));
  attach_stack_trace(vm, object, code_of(call[1]));
  return Value::undefined();
}

// https://tc39.es/ecma262/#sec-error.prototype.tostring
Result<Value> error_prototype_to_string(Vm& vm, const Call& call) {
  TRY(vm.check_stack());
  return error_to_string(vm, TRY(receiver_as<Object>(vm, call)));
}

constexpr PropertySpec kErrorStatics[]{
    method("captureStackTrace", error_capture_stack_trace, 2),
    method("isError", error_is_error, 1),
    {.key = "stackTraceLimit", .kind = PropertySpec::Kind::Number, .attributes = kDefaultAttributes, .number = 10},
};

constexpr PropertySpec kErrorPrototypeProperties[]{
    text("name", "Error"),
    text("message", ""),
    method("toString", error_prototype_to_string, 0),
};

}  // namespace

constinit const ObjectSpec kErrorSpec{.name = "Error",
                                      .entry = error_constructor<Intrinsic::ErrorPrototype>,
                                      .length = 1,
                                      .is_constructor = true,
                                      .properties = kErrorStatics};
constinit const ObjectSpec kErrorPrototypeSpec{.properties = kErrorPrototypeProperties};

#define ERROR_SUBCLASS(Name, constructor, arity)                                                                    \
  constinit const ObjectSpec k##Name##Spec{                                                                         \
      .name = #Name, .entry = constructor, .length = arity, .is_constructor = true, .prototype = Intrinsic::Error}; \
  constexpr PropertySpec k##Name##Properties[]{text("name", #Name), text("message", "")};                           \
  constinit const ObjectSpec k##Name##PrototypeSpec{.prototype = Intrinsic::ErrorPrototype,                         \
                                                    .properties = k##Name##Properties};
#define NATIVE_ERROR(Name) ERROR_SUBCLASS(Name, error_constructor<Intrinsic::Name##Prototype>, 1)

NATIVE_ERROR(EvalError)
NATIVE_ERROR(RangeError)
NATIVE_ERROR(ReferenceError)
NATIVE_ERROR(SyntaxError)
NATIVE_ERROR(TypeError)
NATIVE_ERROR(URIError)
ERROR_SUBCLASS(AggregateError, aggregate_error_constructor, 2)
ERROR_SUBCLASS(SuppressedError, suppressed_error_constructor, 3)

#undef NATIVE_ERROR
#undef ERROR_SUBCLASS

}  // namespace retrace
