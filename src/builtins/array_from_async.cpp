// https://tc39.es/ecma262/#sec-array.fromasync, an async function written as one step for each of its awaits.
#include "builtins/array_from_async.h"

#include "runtime/async_iteration.h"
#include "runtime/promise_resolution.h"

namespace retrace {

namespace {

class FromAsync : public Job {
 public:
  static Result<Value> start(Vm& vm, const Call& call) {
    Promise* promise = Promise::create(vm);
    auto* self = Job::create<FromAsync>(vm, resume);
    self->promise_ = promise;
    self->mapper_ = call[1];
    self->mapper_this_ = call[2];
    if (self->begin(vm, call.receiver(), call[0]).threw()) TRY(promise->reject_with_exception(vm));
    return promise;
  }

 private:
  enum class Awaiting : uint8_t { IteratorResult, Item, MappedItem, Closing };

  static Result<void> resume(Vm& vm, Job& job) {
    auto& self = static_cast<FromAsync&>(job);
    return self.proceed(vm).threw() ? self.promise_->reject_with_exception(vm) : Result<void>();
  }

  bool is_iterating() const { return !next_->is_empty(); }

  Result<void> await(Vm& vm, Value value, Awaiting what) {
    awaiting_ = what;
    return await_value(vm, value, this);
  }

  Result<void> begin(Vm& vm, Value constructor, Value items) {
    if (!mapper_.is_undefined()) TRY(require_callable(vm, mapper_));
    Value method = TRY(get_method(vm, items, WellKnown::asyncIterator));
    bool is_sync = method.is_undefined();
    if (is_sync) method = TRY(get_method(vm, items, WellKnown::iterator));
    if (method.is_undefined()) {
      source_.set(vm, this, TRY(to_object(vm, items)));
      length_ = Value::integer(static_cast<int64_t>(TRY(length_of_array_like(vm, source_))));
    } else {
      IteratorRecord record = TRY(get_iterator_from_method(vm, items, method));
      source_.set(vm, this, is_sync ? AsyncFromSyncIterator::create(vm, record) : record.iterator);
      next_.set(vm, this, is_sync ? TRY(source_->get(vm, Atom::next)) : record.next);
      length_ = Value::int32(0);
    }
    if (is_constructor(constructor)) {
      result_.set(vm, this,
                  TRY(construct_with_list(vm, constructor, {&length_, is_iterating() ? 0U : 1U}, constructor)));
    } else {
      result_.set(vm, this, TRY(Array::create_with_length(vm, static_cast<uint64_t>(length_.as_number()))));
    }
    return fetch(vm);
  }

  Result<void> fetch(Vm& vm) {
    if (is_iterating()) return await(vm, TRY(call_function(vm, next_, source_.get())), Awaiting::IteratorResult);
    if (static_cast<double>(index_) == length_.as_number()) return finish(vm);
    return await(vm, TRY(source_->get(vm, PropertyKey::from_integer(vm, index_))), Awaiting::Item);
  }

  Result<void> proceed(Vm& vm) {
    if (awaiting_ == Awaiting::Closing) return vm.throw_value(error_);
    if (is_rejected()) {
      vm.exception = argument;
      return awaiting_ == Awaiting::MappedItem ? close(vm) : Thrown{};
    }
    if (awaiting_ == Awaiting::MappedItem) return store(vm, argument);
    Value item = argument;
    if (awaiting_ == Awaiting::IteratorResult) {
      if (!item.is_object()) return vm.type_error("Iterator result {} is not an object", item);
      if (to_boolean(TRY(get_property(vm, item, Atom::done)))) return finish(vm);
      item = TRY(get_property(vm, item, Atom::value));
    }
    if (mapper_.is_undefined()) return store(vm, item);
    Result<Value> mapped = call_function(vm, mapper_, mapper_this_, item, Value::integer(static_cast<int64_t>(index_)));
    if (mapped.threw() || await(vm, mapped.value(), Awaiting::MappedItem).threw()) return close(vm);
    return {};
  }

  Result<void> store(Vm& vm, Value item) {
    if (result_->create_data_property(vm, PropertyKey::from_integer(vm, index_++), item).threw()) return close(vm);
    return fetch(vm);
  }

  Result<void> finish(Vm& vm) {
    TRY(result_->set(vm, Atom::length, Value::integer(static_cast<int64_t>(index_))));
    return promise_->resolve(vm, result_.get());
  }

  // AsyncIteratorClose, with an exception pending, which wins.
  Result<void> close(Vm& vm) {
    if (!is_iterating() || vm.is_terminating()) return Thrown{};
    error_.set(vm, this, vm.take_exception());
    Result<Value> method = get_method(vm, source_.get(), Atom::return_);
    if (!method.threw() && !method.value().is_undefined()) {
      Result<Value> result = call_function(vm, method.value(), source_.get());
      if (!result.threw() && !await(vm, result.value(), Awaiting::Closing).threw()) return {};
    }
    return vm.throw_value(error_);
  }

  Promise* promise_;
  Value mapper_, mapper_this_;
  Field<Object*> source_, result_;
  Field<Value> next_;  // Empty if the source is an array-like, of length_.
  Value length_;
  Field<Value> error_;
  uint64_t index_;
  Awaiting awaiting_;
};

}  // namespace

constinit const PropertySpec kArrayFromAsyncProperties[1]{method("fromAsync", FromAsync::start, 1)};

}  // namespace retrace
