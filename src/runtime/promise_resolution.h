// How promises meet scripts: resolving functions, capabilities, `then` and `await`. Each has a short way, taken while
// nothing that it would look up on a promise has been changed.
#pragma once

#include "runtime/function.h"
#include "runtime/promise.h"

namespace retrace {

// Whether this is a promise of the current realm whose `then`, `constructor` and species are the built-in ones.
bool is_plain_promise(Vm& vm, Value value);
bool is_builtin_then(Vm& vm, Value function);
Result<Value> read_then(Vm& vm, Object* resolution);

struct ResolvingFunctions {
  static ResolvingFunctions create(Vm& vm, Promise* promise);  // Without a promise, they do nothing.

  Value resolve, reject;
};

// https://tc39.es/ecma262/#sec-promisecapability-records
class PromiseCapability : public Record {
 public:
  static Result<PromiseCapability*> create(Vm& vm, Value constructor);

  Object* promise() const { return promise_; }
  bool is_native() const { return (flags & kNative) != 0; }  // Then settling it never throws, and gives undefined.
  ResolvingFunctions functions(Vm& vm);

  Result<Value> resolve(Vm& vm, Value resolution);
  Result<Value> reject(Vm& vm, Value reason);
  Result<Value> reject_with_exception(Vm& vm);  // IfAbruptRejectPromise: gives the promise.

 private:
  static constexpr uint16_t kNative = 1, kResolved = 2;

  static Result<Value> receive_functions(Vm& vm, const Call& call);
  Promise* claim();

  Field<Object*> promise_;
  Field<Value> resolve_, reject_;  // For a native promise, Empty until they are asked for.
};

Result<Object*> promise_resolve(Vm& vm, Value constructor, Value value);  // PromiseResolve.
Result<Value> promise_then(Vm& vm, const Call& call);                     // Promise.prototype.then.

// Await, for a job: it runs once the value has settled.
Result<void> await_value(Vm& vm, Value value, Job* job);

// An Entry that gives a promise, which kStart arranges to settle, or which is rejected with what it throws.
template <Result<void> (*kStart)(Vm&, const Call&, Promise*)>
Result<Value> promising(Vm& vm, const Call& call) {
  Promise* promise = Promise::create(vm);
  if (kStart(vm, call, promise).threw()) TRY(promise->reject_with_exception(vm));
  return promise;
}

}  // namespace retrace
