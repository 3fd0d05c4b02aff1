// The prototypes of generators and async generators, and the constructors of the functions that can suspend.
#include "interpreter/generator.h"

#include "builtins/spec.h"
#include "interpreter/evaluate.h"
#include "runtime/iteration.h"
#include "runtime/promise_resolution.h"

namespace retrace {

using bytecode::ResumeMode;

namespace {

// https://tc39.es/ecma262/#sec-properties-of-generator-prototype
template <ResumeMode kMode>
Result<Value> generator_resume(Vm& vm, const Call& call) {
  return TRY(receiver_as<Generator>(vm, call))->resume(vm, kMode, call[0]);
}

// Unlike other built-in iterators, a generator takes an argument and ends with a value.
Value make_generator_next(Vm& vm) {
  NextFunction* next = NextFunction::create(vm, NativeId::GeneratorNext, CellKind::Generator, Generator::step);
  next->entry = generator_resume<ResumeMode::Next>;
  next->put_own(vm, Atom::length, Value::int32(1), kConfigurable);
  return next;
}

// https://tc39.es/ecma262/#sec-properties-of-asyncgenerator-prototype
template <ResumeMode kMode>
Result<void> async_generator_request(Vm& vm, const Call& call, Promise* promise) {
  return TRY(receiver_as<AsyncGenerator>(vm, call))->request(vm, kMode, call[0], promise);
}

constexpr PropertySpec kGeneratorMethods[]{
    intrinsic("constructor", Intrinsic::GeneratorFunctionPrototype, kConfigurable),
    computed("next", make_generator_next),
    method("return", generator_resume<ResumeMode::Return>, 1),
    method("throw", generator_resume<ResumeMode::Throw>, 1),
    to_string_tag("Generator"),
};

constexpr PropertySpec kAsyncGeneratorMethods[]{
    intrinsic("constructor", Intrinsic::AsyncGeneratorFunctionPrototype, kConfigurable),
    method("next", promising<async_generator_request<ResumeMode::Next>>, 1),
    method("return", promising<async_generator_request<ResumeMode::Return>>, 1),
    method("throw", promising<async_generator_request<ResumeMode::Throw>>, 1),
    to_string_tag("AsyncGenerator"),
};

constexpr PropertySpec kGeneratorFunctionProperties[]{
    intrinsic("prototype", Intrinsic::GeneratorPrototype, kConfigurable),
    intrinsic("constructor", Intrinsic::GeneratorFunction, kConfigurable),
    to_string_tag("GeneratorFunction"),
};

constexpr PropertySpec kAsyncGeneratorFunctionProperties[]{
    intrinsic("prototype", Intrinsic::AsyncGeneratorPrototype, kConfigurable),
    intrinsic("constructor", Intrinsic::AsyncGeneratorFunction, kConfigurable),
    to_string_tag("AsyncGeneratorFunction"),
};

constexpr PropertySpec kAsyncFunctionProperties[]{
    intrinsic("constructor", Intrinsic::AsyncFunction, kConfigurable),
    to_string_tag("AsyncFunction"),
};

template <DynamicFunctionKind kKind>
constexpr ObjectSpec function_constructor(const char* name) {
  return {.name = name,
          .entry = [](Vm& vm, const Call& call) { return create_dynamic_function(vm, call, kKind); },
          .length = 1,
          .is_constructor = true,
          .prototype = Intrinsic::Function};
}

}  // namespace

const ObjectSpec kGeneratorPrototypeSpec{.prototype = Intrinsic::IteratorPrototype, .properties = kGeneratorMethods};
const ObjectSpec kAsyncGeneratorPrototypeSpec{.prototype = Intrinsic::AsyncIteratorPrototype,
                                              .properties = kAsyncGeneratorMethods};

const ObjectSpec kGeneratorFunctionSpec = function_constructor<DynamicFunctionKind::Generator>("GeneratorFunction");
const ObjectSpec kGeneratorFunctionPrototypeSpec{.prototype = Intrinsic::FunctionPrototype,
                                                 .properties = kGeneratorFunctionProperties};

const ObjectSpec kAsyncGeneratorFunctionSpec =
    function_constructor<DynamicFunctionKind::AsyncGenerator>("AsyncGeneratorFunction");
const ObjectSpec kAsyncGeneratorFunctionPrototypeSpec{.prototype = Intrinsic::FunctionPrototype,
                                                      .properties = kAsyncGeneratorFunctionProperties};

const ObjectSpec kAsyncFunctionSpec = function_constructor<DynamicFunctionKind::Async>("AsyncFunction");
const ObjectSpec kAsyncFunctionPrototypeSpec{.prototype = Intrinsic::FunctionPrototype,
                                             .properties = kAsyncFunctionProperties};

}  // namespace retrace
