#include "builtins/promise_combinators.h"

#include "builtins/spec.h"
#include "runtime/iteration.h"
#include "runtime/promise_resolution.h"

namespace retrace {

namespace {

// One call of a combinator, while its promises settle.
struct Combination : Record {
  // Whether such an outcome is gathered with the others. Any other settles the whole at once.
  bool collects(bool is_rejected) const {
    return combinator == Combinator::AllSettled || combinator == (is_rejected ? Combinator::Any : Combinator::All);
  }

  Result<Value> receive(Vm& vm, uint32_t index, bool is_rejected, Value outcome) {
    if (!collects(is_rejected)) return is_rejected ? capability->reject(vm, outcome) : capability->resolve(vm, outcome);
    // Each element counts once, however often its functions are called.
    if (remaining == 0 || !outcomes->dense_element(index).is_empty()) return Value::undefined();
    if (combinator == Combinator::AllSettled) outcome = describe(vm, is_rejected, outcome);
    outcomes->set_dense_element(vm, index, outcome);
    if (--remaining > 0) return Value::undefined();
    return combinator == Combinator::Any ? capability->reject(vm, aggregate(vm)) : capability->resolve(vm, outcomes);
  }

  static Object* describe(Vm& vm, bool is_rejected, Value outcome) {
    Object* entry = Object::create(vm, vm.intrinsic(Intrinsic::ObjectPrototype), 2);
    entry->put_own(vm, Atom::status, vm.intern(is_rejected ? "rejected" : "fulfilled"));
    entry->put_own(vm, is_rejected ? Atom::reason : Atom::value, outcome);
    return entry;
  }

  Object* aggregate(Vm& vm) const {
    Object* prototype = vm.intrinsic(Intrinsic::AggregateErrorPrototype);
    Object* error = create_error(vm, prototype, vm.intern("All promises were rejected"));
    error->put_own(vm, Atom::errors, outcomes, kHidden);
    return error;
  }

  PromiseCapability* capability;
  Array* outcomes;   // A hole until that element has settled.
  size_t remaining;  // One more while the iterable lasts.
  Combinator combinator;
};

// Waits for a plain promise, in place of two functions and the promise that `then` would make.
struct ElementJob : Job {
  static Result<void> report(Vm& vm, Job& job) {
    auto& self = static_cast<ElementJob&>(job);
    TRY(self.combination->receive(vm, self.index, self.is_rejected(), self.argument));
    return {};
  }

  Combination* combination;
  uint32_t index;
};

struct ElementFunction : NativeFunction {
  template <bool kIsRejected>
  static Result<Value> report(Vm& vm, const Call& call) {
    auto* self = static_cast<ElementFunction*>(call.callee());
    return self->combination->receive(vm, self->index, kIsRejected, call[0]);
  }

  Field<Combination*> combination;
  uint32_t index;
};

Value handler_for(Vm& vm, Combination* combination, uint32_t index, bool is_rejected) {
  if (!combination->collects(is_rejected)) {
    ResolvingFunctions functions = combination->capability->functions(vm);
    return is_rejected ? functions.reject : functions.resolve;
  }
  Entry entry = is_rejected ? ElementFunction::report<true> : ElementFunction::report<false>;
  auto* function = NativeFunction::create<ElementFunction>(vm, entry, String::empty_string(), 1);
  function->combination.set(vm, function, combination);
  function->index = index;
  return function;
}

Result<void> add_element(Vm& vm, Combination* combination, Value promise) {
  uint32_t index = combination->outcomes->dense_length();
  if (index == Object::kMaxDenseLength) return vm.range_error("Too many promises to combine");
  combination->outcomes->push(vm, Value::empty());
  ++combination->remaining;
  if (combination->capability->is_native() && is_plain_promise(vm, promise)) {
    auto* job = Job::create<ElementJob>(vm, ElementJob::report);
    job->combination = combination;
    job->index = index;
    promise.as<Promise>()->subscribe(vm, job);
    return {};
  }
  Value then = TRY(get_property(vm, promise, Atom::then));
  TRY(call_function(vm, then, promise, handler_for(vm, combination, index, false),
                    handler_for(vm, combination, index, true)));
  return {};
}

Result<void> combine(Vm& vm, const Call& call, Combination* combination, Entry builtin_resolve) {
  Value constructor = call.receiver();
  Value resolve = TRY(constructor.as_object()->get(vm, Atom::resolve));
  bool is_builtin = TRY(require_callable(vm, resolve))->is<NativeFunction>() &&
                    resolve.as<NativeFunction>()->entry == builtin_resolve;
  TRY(iterate(vm, call[0], [&](Value value) -> Result<void> {
    Value promise =
        is_builtin ? TRY(promise_resolve(vm, constructor, value)) : TRY(call_function(vm, resolve, constructor, value));
    return add_element(vm, combination, promise);
  }));
  if (combination->combinator == Combinator::Race || --combination->remaining > 0) return {};
  if (combination->combinator == Combinator::Any) return vm.throw_value(combination->aggregate(vm));
  TRY(combination->capability->resolve(vm, combination->outcomes));
  return {};
}

}  // namespace

// https://tc39.es/ecma262/#sec-promise.all, and the three like it.
Result<Value> combine_promises(Vm& vm, const Call& call, Combinator combinator, Entry builtin_resolve) {
  PromiseCapability* capability = TRY(PromiseCapability::create(vm, call.receiver()));
  Array* outcomes = Array::create(vm);
  auto* combination = make_cell<Combination>(vm);
  combination->capability = capability;
  combination->outcomes = outcomes;
  combination->remaining = 1;
  combination->combinator = combinator;
  if (combine(vm, call, combination, builtin_resolve).threw()) return capability->reject_with_exception(vm);
  return capability->promise();
}

}  // namespace retrace
