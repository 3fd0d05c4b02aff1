// What all async iterators inherit, and the methods of one that wraps a synchronous iterator.
#include "builtins/spec.h"
#include "runtime/async_iteration.h"
#include "runtime/promise_resolution.h"

namespace retrace {

namespace {

struct Disposal : Job {
  static Result<void> finish(Vm& vm, Job& job) {
    Promise* promise = static_cast<Disposal&>(job).promise;
    job.is_rejected() ? promise->reject(vm, job.argument) : promise->fulfill(vm, Value::undefined());
    return {};
  }

  Promise* promise;
};

// https://tc39.es/proposal-explicit-resource-management/#sec-%asynciteratorprototype%-@@asyncdispose
Result<void> async_iterator_dispose(Vm& vm, const Call& call, Promise* promise) {
  Value method = TRY(get_method(vm, call.receiver(), Atom::return_));
  if (method.is_undefined()) return promise->resolve(vm, Value::undefined());
  Value result = TRY(call_function(vm, method, call.receiver()));
  auto* disposal = Job::create<Disposal>(vm, Disposal::finish);
  disposal->promise = promise;
  return await_value(vm, result, disposal);
}

// https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation
struct Continuation : Job {
  static Result<void> start(Vm& vm, Promise* promise, Value value, bool done, Object* close_on_rejection) {
    auto* job = Job::create<Continuation>(vm, finish);
    job->promise = promise;
    job->to_close = done ? nullptr : close_on_rejection;
    job->done = done;
    return await_value(vm, value, job).threw() ? job->close_and_rethrow(vm) : Result<void>();
  }

  static Result<void> start(Vm& vm, Promise* promise, Value result, Object* close_on_rejection) {
    if (!result.is_object()) return vm.type_error("Iterator result {} is not an object", result);
    bool done = to_boolean(TRY(get_property(vm, result, Atom::done)));
    return start(vm, promise, TRY(get_property(vm, result, Atom::value)), done, close_on_rejection);
  }

  static Result<void> finish(Vm& vm, Job& job) {
    auto& self = static_cast<Continuation&>(job);
    if (!self.is_rejected()) return self.promise->resolve(vm, create_iterator_result(vm, self.argument, self.done));
    vm.exception = self.argument;
    static_cast<void>(self.close_and_rethrow(vm));
    return self.promise->reject_with_exception(vm);
  }

  Thrown close_and_rethrow(Vm& vm) const {
    return to_close != nullptr ? iterator_close_and_rethrow(vm, to_close) : Thrown{};
  }

  Promise* promise;
  Object* to_close;
  bool done;
};

IteratorRecord source_of(const Call& call) { return call.receiver().as<AsyncFromSyncIterator>()->source; }

// https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%.next
Result<void> from_sync_next(Vm& vm, const Call& call, Promise* promise) {
  auto [iterator, next] = source_of(call);
  return Continuation::start(vm, promise, TRY(call_with_list(vm, next, iterator, call.arguments())), iterator);
}

// https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%.return
Result<void> from_sync_return(Vm& vm, const Call& call, Promise* promise) {
  Object* iterator = source_of(call).iterator;
  Value method = TRY(get_method(vm, iterator, Atom::return_));
  if (method.is_undefined()) return promise->resolve(vm, create_iterator_result(vm, call[0], true));
  return Continuation::start(vm, promise, TRY(call_with_list(vm, method, iterator, call.arguments())), nullptr);
}

// https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%.throw
Result<void> from_sync_throw(Vm& vm, const Call& call, Promise* promise) {
  Object* iterator = source_of(call).iterator;
  Value method = TRY(get_method(vm, iterator, Atom::throw_));
  if (method.is_undefined()) {
    TRY(iterator_close(vm, iterator));
    return vm.type_error("The iterator does not provide a 'throw' method");
  }
  return Continuation::start(vm, promise, TRY(call_with_list(vm, method, iterator, call.arguments())), iterator);
}

constexpr PropertySpec kMethods[]{
    method(WellKnown::asyncIterator, return_receiver, 0),
    method(WellKnown::asyncDispose, promising<async_iterator_dispose>, 0),
};

constexpr PropertySpec kFromSyncMethods[]{
    method("next", promising<from_sync_next>, 1),
    method("return", promising<from_sync_return>, 1),
    method("throw", promising<from_sync_throw>, 1),
};

}  // namespace

const ObjectSpec kAsyncIteratorPrototypeSpec{.properties = kMethods};
const ObjectSpec kAsyncFromSyncIteratorPrototypeSpec{.prototype = Intrinsic::AsyncIteratorPrototype,
                                                     .properties = kFromSyncMethods};

}  // namespace retrace
