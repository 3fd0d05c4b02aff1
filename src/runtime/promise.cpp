#include "runtime/promise.h"

#include "runtime/async_context.h"
#include "runtime/operations.h"
#include "runtime/promise_resolution.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

void deliver(Vm& vm, const Promise* promise, Job* job) {
  job->flags = (job->flags & ~Job::kRejected) | (promise->is_rejected() ? Job::kRejected : 0);
  job->argument.set(vm, job, promise->result());
  enqueue_as_it_is(vm, job);
}

void settle(Vm& vm, Promise* promise, uint16_t state, Value result) {
  ASSERT(promise->is_pending());
  Job* earliest = nullptr;
  for (auto* job = static_cast<Job*>(promise->contents->as_cell()); job != nullptr;) {
    Job* earlier = job->next;
    job->next.set(vm, job, earliest);
    earliest = std::exchange(job, earlier);
  }
  promise->flags |= state;
  promise->contents.set(vm, promise, result);
  while (earliest != nullptr) {
    Job* job = std::exchange(earliest, earliest->next);
    job->next.initialize(nullptr);
    deliver(vm, promise, job);
  }
}

// https://tc39.es/ecma262/#sec-newpromiseresolvethenablejob. The thenable starts out in `argument`.
struct ThenableJob : Job {
  static Result<void> call_then(Vm& vm, Job& job) {
    auto& self = static_cast<ThenableJob&>(job);
    if (is_builtin_then(vm, self.then) && is_plain_promise(vm, self.argument)) {
      self.run = adopt;
      self.argument->as<Promise>()->subscribe(vm, &self);
      return {};
    }
    auto [resolve, reject] = ResolvingFunctions::create(vm, self.promise);
    if (!call_function(vm, self.then, self.argument, resolve, reject).threw()) return {};
    TRY(vm.poll());
    TRY(call_function(vm, reject, Value::undefined(), vm.take_exception()));
    return {};
  }

  static Result<void> adopt(Vm& vm, Job& job) {
    Promise* promise = static_cast<ThenableJob&>(job).promise;
    if (!job.is_rejected()) return promise->resolve(vm, job.argument);
    promise->reject(vm, job.argument);
    return {};
  }

  Promise* promise;
  Value then;
};

}  // namespace

Promise* Promise::create(Vm& vm) { return vm.make<Promise>(Intrinsic::PromisePrototype); }

// https://tc39.es/ecma262/#sec-promise-resolve-functions
Result<void> Promise::resolve(Vm& vm, Value resolution) {
  if (!resolution.is_object()) {
    fulfill(vm, resolution);
    return {};
  }
  Result<Value> then = resolution == Value(this) ? vm.type_error("Chaining cycle detected for promise")
                                                 : read_then(vm, resolution.as_object());
  if (then.threw()) return reject_with_exception(vm);
  if (!retrace::is_callable(then.value())) {
    fulfill(vm, resolution);
    return {};
  }
  auto* job = Job::create<ThenableJob>(vm, ThenableJob::call_then);
  job->argument.initialize(resolution);
  job->promise = this;
  job->then = then.value();
  enqueue_job(vm, job);
  return {};
}

void Promise::fulfill(Vm& vm, Value value) { settle(vm, this, kFulfilled, value); }

void Promise::reject(Vm& vm, Value reason) {
  settle(vm, this, kRejected, reason);
  if (!is_handled()) track_rejection(vm, this);
}

Result<void> Promise::reject_with_exception(Vm& vm) {
  TRY(vm.poll());
  reject(vm, vm.take_exception());
  return {};
}

void Promise::subscribe(Vm& vm, Job* job) {
  mark_handled();
  job = in_async_context(vm, job);
  if (!is_pending()) return deliver(vm, this, job);
  job->next.set(vm, job, static_cast<Job*>(contents->as_cell()));
  contents.set(vm, this, job);
}

}  // namespace retrace
