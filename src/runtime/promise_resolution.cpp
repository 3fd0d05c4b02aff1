#include "runtime/promise_resolution.h"

#include <cstring>

#include "runtime/cached_read.h"
#include "runtime/operations.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

struct ResolvingFunction;

struct PromiseState : Record {
  bool is_plain() const {
    return species.get() != nullptr && species->holds() && constructor->holds() && then->holds();
  }

  Field<Watchpoint*> then, constructor, species;  // Null until promises were found to be plain.
  CachedRead then_of_resolution;
  Field<ResolvingFunction*> model_function;
};

PromiseState& promise_state(Vm& vm) { return vm.realm->state<PromiseState>(vm, Realm::State::Promise); }

[[gnu::noinline]] bool renew(Vm& vm, PromiseState& state) {
  using Kind = PropertyAccess::Kind;
  Object* prototype = vm.intrinsic(Intrinsic::PromisePrototype);
  PropertyAccess then = analyze_inherited(vm, prototype, Atom::then);
  if (then.kind != Kind::Constant || !is_builtin_then(vm, then.value)) return false;

  Object* promise_constructor = vm.intrinsic(Intrinsic::Promise);
  PropertyAccess constructor = analyze_inherited(vm, prototype, Atom::constructor);
  if (constructor.kind != Kind::Constant || constructor.value != Value(promise_constructor)) return false;

  // Only what is inherited can be watched, so this asks as a subclass would.
  promise_constructor->become_prototype(vm);
  PropertyAccess species = analyze_inherited(vm, promise_constructor, WellKnown::species);
  const auto* getter = species.kind == Kind::Accessor ? species.value.as_if<NativeFunction>() : nullptr;
  if (getter == nullptr || getter->id != NativeId::PromiseSpecies) return false;

  state.then.set(vm, &state, then.watch);
  state.constructor.set(vm, &state, constructor.watch);
  state.species.set(vm, &state, species.watch);
  return true;
}

// Calling either function of a pair disarms both.
struct ResolvingFunction : NativeFunction {
  static Promise* claim(const Call& call) {
    auto* self = static_cast<ResolvingFunction*>(call.callee());
    Promise* promise = self->promise;
    self->promise.initialize(nullptr);
    self->twin->promise.initialize(nullptr);
    return promise;
  }

  Field<Promise*> promise;
  Field<ResolvingFunction*> twin;
};

Result<Value> resolve_function(Vm& vm, const Call& call) {
  if (Promise* promise = ResolvingFunction::claim(call)) TRY(promise->resolve(vm, call[0]));
  return Value::undefined();
}

Result<Value> reject_function(Vm& vm, const Call& call) {
  if (Promise* promise = ResolvingFunction::claim(call)) promise->reject(vm, call[0]);
  return Value::undefined();
}

// A copy of a model, which spares each `new Promise` the search for a shape.
ResolvingFunction* make_resolving_function(Vm& vm, Entry entry, Promise* promise) {
  PromiseState& state = promise_state(vm);
  if (state.model_function.get() == nullptr) [[unlikely]]
    state.model_function.set(vm, &state,
                             NativeFunction::create<ResolvingFunction>(vm, entry, String::empty_string(), 1));
  constexpr size_t kSize = sizeof(ResolvingFunction) + 2 * sizeof(Value);  // With `length` and `name`.
  ASSERT(gc::Heap::usable_size(kSize) == state.model_function->shape(vm)->object_size());
  auto* function = static_cast<ResolvingFunction*>(std::memcpy(vm.allocate(kSize), state.model_function, kSize));
  function->gc_state = 0;
  function->entry = entry;
  function->promise.initialize(promise);
  return function;
}

struct CapabilityExecutor : NativeFunction {
  Field<PromiseCapability*> capability;
};

// https://tc39.es/ecma262/#sec-newpromisereactionjob
struct Reaction : Job {
  static Result<void> react(Vm& vm, Job& job) {
    auto& self = static_cast<Reaction&>(job);
    bool is_rejected = self.is_rejected();
    Value outcome = self.argument;
    if (Value handler = is_rejected ? self.on_rejected : self.on_fulfilled; is_callable(handler)) {
      Result<Value> result = call_function(vm, handler, Value::undefined(), outcome);
      is_rejected = result.threw();
      if (is_rejected) TRY(vm.poll());
      outcome = is_rejected ? vm.take_exception() : result.value();
    }
    if (self.derived->is<Promise>()) [[likely]] {
      auto* promise = static_cast<Promise*>(self.derived);
      if (!is_rejected) return promise->resolve(vm, outcome);
      promise->reject(vm, outcome);
      return {};
    }
    auto* capability = static_cast<PromiseCapability*>(self.derived);
    TRY(is_rejected ? capability->reject(vm, outcome) : capability->resolve(vm, outcome));
    return {};
  }

  Value on_fulfilled, on_rejected;
  Cell* derived;  // A Promise that nothing else can settle, or a PromiseCapability.
};

void add_reaction(Vm& vm, Promise* promise, const Call& call, Cell* derived) {
  auto* reaction = Job::create<Reaction>(vm, Reaction::react);
  reaction->on_fulfilled = call[0];
  reaction->on_rejected = call[1];
  reaction->derived = derived;
  promise->subscribe(vm, reaction);
}

}  // namespace

bool is_builtin_then(Vm& vm, Value function) {
  const auto* native = function.as_if<NativeFunction>();
  return native != nullptr && native->entry == promise_then && native->realm == vm.realm;
}

bool is_plain_promise(Vm& vm, Value value) {
  if (!value.is<Promise>()) return false;
  if (value.as_cell()->shape_id != vm.realm->shape_for(vm, kClassOf<Promise>, Intrinsic::PromisePrototype)->id())
    return false;
  PromiseState& state = promise_state(vm);
  return state.is_plain() || renew(vm, state);
}

Result<Value> read_then(Vm& vm, Object* resolution) {
  PromiseState& state = promise_state(vm);
  return state.then_of_resolution.get(vm, &state, resolution, Atom::then);
}

ResolvingFunctions ResolvingFunctions::create(Vm& vm, Promise* promise) {
  ResolvingFunction* resolve = make_resolving_function(vm, resolve_function, promise);
  ResolvingFunction* reject = make_resolving_function(vm, reject_function, promise);
  reject->twin.initialize(resolve);
  resolve->twin.set(vm, resolve, reject);
  return {resolve, reject};
}

// https://tc39.es/ecma262/#sec-newpromisecapability
Result<PromiseCapability*> PromiseCapability::create(Vm& vm, Value constructor) {
  auto* capability = make_cell<PromiseCapability>(vm);
  if (constructor == Value(vm.intrinsic(Intrinsic::Promise))) {
    capability->flags = kNative;
    capability->promise_.set(vm, capability, Promise::create(vm));
    return capability;
  }
  if (!is_constructor(constructor)) return vm.type_error("{} is not a constructor", constructor);
  capability->resolve_.initialize(Value::undefined());
  capability->reject_.initialize(Value::undefined());
  auto* executor = NativeFunction::create<CapabilityExecutor>(vm, receive_functions, String::empty_string(), 2);
  executor->capability.set(vm, executor, capability);
  Value arguments[]{executor};
  capability->promise_.set(vm, capability, TRY(construct_with_list(vm, constructor, arguments, constructor)));
  if (!is_callable(capability->resolve_) || !is_callable(capability->reject_))
    return vm.type_error("Promise resolve or reject function is not callable");
  return capability;
}

Result<Value> PromiseCapability::receive_functions(Vm& vm, const Call& call) {
  PromiseCapability* self = static_cast<CapabilityExecutor*>(call.callee())->capability;
  if (!self->resolve_->is_undefined() || !self->reject_->is_undefined())
    return vm.type_error("Promise executor has already been called");
  self->resolve_.set(vm, self, call[0]);
  self->reject_.set(vm, self, call[1]);
  return Value::undefined();
}

Promise* PromiseCapability::claim() {
  bool was_resolved = (flags & kResolved) != 0;
  flags |= kResolved;
  return was_resolved ? nullptr : static_cast<Promise*>(promise());
}

ResolvingFunctions PromiseCapability::functions(Vm& vm) {
  if (resolve_->is_empty()) {
    auto [resolve, reject] = ResolvingFunctions::create(vm, claim());
    resolve_.set(vm, this, resolve);
    reject_.set(vm, this, reject);
  }
  return {resolve_, reject_};
}

Result<Value> PromiseCapability::resolve(Vm& vm, Value resolution) {
  if (!resolve_->is_empty()) return call_function(vm, resolve_, Value::undefined(), resolution);
  if (Promise* promise = claim()) TRY(promise->resolve(vm, resolution));
  return Value::undefined();
}

Result<Value> PromiseCapability::reject(Vm& vm, Value reason) {
  if (!reject_->is_empty()) return call_function(vm, reject_, Value::undefined(), reason);
  if (Promise* promise = claim()) promise->reject(vm, reason);
  return Value::undefined();
}

Result<Value> PromiseCapability::reject_with_exception(Vm& vm) {
  TRY(vm.poll());
  TRY(reject(vm, vm.take_exception()));
  return promise();
}

// https://tc39.es/ecma262/#sec-promise-resolve
Result<Object*> promise_resolve(Vm& vm, Value constructor, Value value) {
  bool is_native = constructor == Value(vm.intrinsic(Intrinsic::Promise));
  if (auto* promise = value.as_if<Promise>()) {
    if (is_native && is_plain_promise(vm, value)) return promise;
    if (TRY(promise->get(vm, Atom::constructor)) == constructor) return promise;
  }
  if (is_native) {
    Promise* promise = Promise::create(vm);
    TRY(promise->resolve(vm, value));
    return promise;
  }
  PromiseCapability* capability = TRY(PromiseCapability::create(vm, constructor));
  TRY(capability->resolve(vm, value));
  return capability->promise();
}

// https://tc39.es/ecma262/#sec-promise.prototype.then
Result<Value> promise_then(Vm& vm, const Call& call) {
  auto* promise = call.receiver().as_if<Promise>();
  if (promise == nullptr)
    return vm.type_error("Method Promise.prototype.then called on incompatible receiver {}", call.receiver());
  if (is_plain_promise(vm, promise)) [[likely]] {
    Promise* derived = Promise::create(vm);
    add_reaction(vm, promise, call, derived);
    return derived;
  }
  Value constructor = TRY(species_constructor(vm, promise, Intrinsic::Promise));
  PromiseCapability* capability = TRY(PromiseCapability::create(vm, constructor));
  add_reaction(vm, promise, call, capability);
  return capability->promise();
}

// https://tc39.es/ecma262/#await
Result<void> await_value(Vm& vm, Value value, Job* job) {
  if (!value.is_object()) {
    job->flags &= ~Job::kRejected;
    job->argument.set(vm, job, value);
    enqueue_job(vm, job);
    return {};
  }
  if (!is_plain_promise(vm, value)) value = TRY(promise_resolve(vm, vm.intrinsic(Intrinsic::Promise), value));
  value.as<Promise>()->subscribe(vm, job);
  return {};
}

}  // namespace retrace
