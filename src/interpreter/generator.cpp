#include "interpreter/generator.h"

#include "interpreter/coroutine_state.h"
#include "runtime/code.h"
#include "runtime/conversions.h"
#include "runtime/iteration.h"
#include "runtime/operations.h"
#include "runtime/promise_resolution.h"
#include "runtime/vm.h"

namespace retrace {

using bytecode::ResumeMode;
using State = Coroutine::State;

Result<Generator*> Generator::create(Vm& vm, Value function, Coroutine* coroutine) {
  Object* prototype = TRY(prototype_from_constructor(vm, function, Intrinsic::GeneratorPrototype));
  auto* generator = make_object<Generator>(vm, prototype);
  generator->coroutine_ = coroutine;
  return generator;
}

// Gives what the body yields or returns.
[[gnu::always_inline]] inline Result<Value> Generator::advance(Vm& vm, ResumeMode mode, Value value) {
  Coroutine* coroutine = coroutine_;
  if (coroutine == nullptr || (mode != ResumeMode::Next && coroutine->state == State::Unstarted)) {
    coroutine_ = nullptr;
    if (mode == ResumeMode::Throw) return vm.throw_value(value);
    return mode == ResumeMode::Return ? value : Value::undefined();
  }
  if (coroutine->state == State::Running) return vm.type_error("Generator is already running");
  Result<Value> result = coroutine->resume(vm, mode, value);
  if (coroutine->state == State::Running) coroutine_ = nullptr;
  return result;
}

Result<Value> Generator::resume(Vm& vm, ResumeMode mode, Value value) {
  Value result = TRY(advance(vm, mode, value));
  if (coroutine_ != nullptr && coroutine_->state == State::YieldedResult) return result;
  return create_iterator_result(vm, result, coroutine_ == nullptr);
}

Result<Value> Generator::step(Vm& vm, Object* generator) {
  auto* self = static_cast<Generator*>(generator);
  Value result = TRY(self->advance(vm, ResumeMode::Next, Value::undefined()));
  if (self->coroutine_ == nullptr) return Value::empty();
  if (self->coroutine_->state == State::Yielded) return result;
  if (to_boolean(TRY(get_property(vm, result, Atom::done)))) return Value::empty();
  return get_property(vm, result, Atom::value);
}

// Its value is in `argument`. A return that finds the generator finished is also the job that awaits that value.
struct AsyncGenerator::Request : Job {
  Field<Request*> later;
  AsyncGenerator* generator;
  Promise* promise;
  ResumeMode mode;
};

Result<AsyncGenerator*> AsyncGenerator::create(Vm& vm, Value function, Coroutine* coroutine) {
  Object* prototype = TRY(prototype_from_constructor(vm, function, Intrinsic::AsyncGeneratorPrototype));
  auto* generator = make_object<AsyncGenerator>(vm, prototype);
  generator->coroutine_ = coroutine;
  coroutine->run = continue_body;
  return generator;
}

Result<void> AsyncGenerator::request(Vm& vm, ResumeMode mode, Value value, Promise* promise) {
  auto* request = Job::create<Request>(vm, continue_return);
  request->argument.initialize(value);
  request->generator = this;
  request->promise = promise;
  request->mode = mode;
  Request* earlier = last_;
  last_.set(vm, this, request);
  if (earlier != nullptr) {
    earlier->later.set(vm, earlier, request);
    return {};
  }
  first_.set(vm, this, request);
  return serve(vm);
}

// Answers requests until one has to wait, or none is left.
Result<void> AsyncGenerator::serve(Vm& vm) {
  while (Request* request = first_) {
    if (coroutine_ != nullptr && coroutine_->state == State::Unstarted && request->mode != ResumeMode::Next)
      coroutine_ = nullptr;
    if (coroutine_ != nullptr) {
      if (!TRY(conclude(vm, coroutine_->resume(vm, request->mode, request->argument)))) break;
    } else if (request->mode == ResumeMode::Next) {
      TRY(answer(vm, Value::undefined(), true));
    } else if (request->mode == ResumeMode::Throw) {
      TRY(answer(vm, vm.throw_value(request->argument), true));
    } else {
      if (!await_value(vm, request->argument, request).threw()) break;
      TRY(answer(vm, Thrown{}, true));
    }
  }
  return {};
}

// The body has stopped. Answers the first request, unless it stopped to await.
Result<bool> AsyncGenerator::conclude(Vm& vm, Result<Value> outcome) {
  if (coroutine_->state == State::Awaiting) return false;
  RealmScope realm(vm, coroutine_->code->realm);
  if (coroutine_->state == State::Running) coroutine_ = nullptr;
  TRY(answer(vm, outcome, coroutine_ == nullptr));
  return true;
}

// The request stays first until it is answered: resolving may run a `then` getter, which may make another.
Result<void> AsyncGenerator::answer(Vm& vm, Result<Value> outcome, bool done) {
  Request* request = first_;
  if (outcome.threw()) {
    TRY(request->promise->reject_with_exception(vm));
  } else {
    TRY(request->promise->resolve(vm, create_iterator_result(vm, outcome.value(), done)));
  }
  first_.set(vm, this, std::exchange(request->later, {}));
  if (first_.get() == nullptr) last_.initialize(nullptr);
  return {};
}

Result<void> AsyncGenerator::continue_body(Vm& vm, Job& job) {
  auto& coroutine = static_cast<Coroutine&>(job);
  auto* self = static_cast<AsyncGenerator*>(coroutine.owner.get());
  if (!TRY(self->conclude(vm, coroutine.resume_after_await(vm)))) return {};
  return self->serve(vm);
}

Result<void> AsyncGenerator::continue_return(Vm& vm, Job& job) {
  AsyncGenerator* self = static_cast<Request&>(job).generator;
  TRY(self->answer(vm, job.is_rejected() ? vm.throw_value(job.argument) : Result<Value>(job.argument.get()), true));
  return self->serve(vm);
}

}  // namespace retrace
