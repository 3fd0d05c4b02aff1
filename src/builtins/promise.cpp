// https://tc39.es/ecma262/#sec-promise-objects
#include "builtins/promise_combinators.h"
#include "builtins/spec.h"
#include "runtime/promise_resolution.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-promise-executor
Result<Value> promise_constructor(Vm& vm, const Call& call) {
  TRY(require_new(vm, call));
  if (!is_callable(call[0])) return vm.type_error("Promise resolver {} is not a function", call[0]);
  Promise* promise = TRY(create_from_constructor<Promise>(vm, call, Intrinsic::PromisePrototype));
  auto [resolve, reject] = ResolvingFunctions::create(vm, promise);
  if (call_function(vm, call[0], Value::undefined(), resolve, reject).threw()) {
    TRY(vm.poll());
    TRY(call_function(vm, reject, Value::undefined(), vm.take_exception()));
  }
  return promise;
}

// https://tc39.es/ecma262/#sec-promise.resolve
Result<Value> promise_static_resolve(Vm& vm, const Call& call) {
  return promise_resolve(vm, TRY(receiver_as<Object>(vm, call)), call[0]);
}

// https://tc39.es/ecma262/#sec-promise.reject
Result<Value> promise_reject(Vm& vm, const Call& call) {
  PromiseCapability* capability = TRY(PromiseCapability::create(vm, call.receiver()));
  TRY(capability->reject(vm, call[0]));
  return capability->promise();
}

// https://tc39.es/ecma262/#sec-promise.try
Result<Value> promise_try(Vm& vm, const Call& call) {
  PromiseCapability* capability = TRY(PromiseCapability::create(vm, call.receiver()));
  Result<Value> result = call_with_list(vm, call[0], Value::undefined(), call.arguments(1));
  if (result.threw()) return capability->reject_with_exception(vm);
  TRY(capability->resolve(vm, result.value()));
  return capability->promise();
}

// https://tc39.es/ecma262/#sec-promise.withResolvers
Result<Value> promise_with_resolvers(Vm& vm, const Call& call) {
  PromiseCapability* capability = TRY(PromiseCapability::create(vm, call.receiver()));
  auto [resolve, reject] = capability->functions(vm);
  Object* result = Object::create(vm, vm.intrinsic(Intrinsic::ObjectPrototype), 3);
  result->put_own(vm, Atom::promise, capability->promise());
  result->put_own(vm, Atom::resolve, resolve);
  result->put_own(vm, Atom::reject, reject);
  return result;
}

template <Combinator kCombinator>
Result<Value> promise_combine(Vm& vm, const Call& call) {
  return combine_promises(vm, call, kCombinator, promise_static_resolve);
}

template <typename... Handlers>
Result<Value> invoke_then(Vm& vm, Value promise, Handlers... handlers) {
  return call_function(vm, TRY(get_property(vm, promise, Atom::then)), promise, handlers...);
}

// https://tc39.es/ecma262/#sec-promise.prototype.catch
Result<Value> promise_catch(Vm& vm, const Call& call) {
  return invoke_then(vm, call.receiver(), Value::undefined(), call[0]);
}

// Brings back the outcome that a `finally` callback interrupted.
struct OutcomeThunk : NativeFunction {
  template <bool kIsRejected>
  static Result<Value> replay(Vm& vm, const Call& call) {
    Value outcome = static_cast<OutcomeThunk*>(call.callee())->outcome;
    return kIsRejected ? vm.throw_value(outcome) : Result<Value>(outcome);
  }

  Field<Value> outcome;
};

struct FinallyHandler : NativeFunction {
  template <bool kIsRejected>
  static Value create(Vm& vm, Value callback, Value constructor) {
    auto* handler = NativeFunction::create<FinallyHandler>(vm, handle<kIsRejected>, String::empty_string(), 1);
    handler->callback.set(vm, handler, callback);
    handler->constructor.set(vm, handler, constructor);
    return handler;
  }

  template <bool kIsRejected>
  static Result<Value> handle(Vm& vm, const Call& call) {
    auto* self = static_cast<FinallyHandler*>(call.callee());
    Value result = TRY(call_function(vm, self->callback, Value::undefined()));
    Object* promise = TRY(promise_resolve(vm, self->constructor, result));
    auto* thunk =
        NativeFunction::create<OutcomeThunk>(vm, OutcomeThunk::replay<kIsRejected>, String::empty_string(), 0);
    thunk->outcome.set(vm, thunk, call[0]);
    return invoke_then(vm, promise, thunk);
  }

  Field<Value> callback, constructor;
};

// https://tc39.es/ecma262/#sec-promise.prototype.finally
Result<Value> promise_finally(Vm& vm, const Call& call) {
  Object* promise = TRY(receiver_as<Object>(vm, call));
  Value constructor = TRY(species_constructor(vm, promise, Intrinsic::Promise));
  if (!is_callable(call[0])) return invoke_then(vm, promise, call[0], call[0]);
  return invoke_then(vm, promise, FinallyHandler::create<false>(vm, call[0], constructor),
                     FinallyHandler::create<true>(vm, call[0], constructor));
}

constexpr PropertySpec kStatics[]{
    method("all", promise_combine<Combinator::All>, 1),
    method("allSettled", promise_combine<Combinator::AllSettled>, 1),
    method("any", promise_combine<Combinator::Any>, 1),
    method("resolve", promise_static_resolve, 1),
    method("withResolvers", promise_with_resolvers, 0),
    method("race", promise_combine<Combinator::Race>, 1),
    method("reject", promise_reject, 1),
    method("try", promise_try, 1),
    getter(WellKnown::species, return_receiver, NativeId::PromiseSpecies),
};

constexpr PropertySpec kMethods[]{
    method("then", promise_then, 2),
    method("catch", promise_catch, 1),
    method("finally", promise_finally, 1),
    to_string_tag("Promise"),
};

}  // namespace

const ObjectSpec kPromiseSpec{
    .name = "Promise", .entry = promise_constructor, .length = 1, .is_constructor = true, .properties = kStatics};
const ObjectSpec kPromisePrototypeSpec{.properties = kMethods};

}  // namespace retrace
