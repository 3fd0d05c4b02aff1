#include "runtime/async_iteration.h"

#include "runtime/operations.h"
#include "runtime/promise.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

// Gives a synchronous dispose method a promise: what it returns is not awaited, and what it throws is a rejection.
struct DisposeAdapter : NativeFunction {
  static Result<Value> dispose(Vm& vm, const Call& call) {
    Promise* promise = Promise::create(vm);
    if (call_function(vm, static_cast<DisposeAdapter*>(call.callee())->method, call.receiver()).threw()) {
      TRY(promise->reject_with_exception(vm));
    } else {
      promise->fulfill(vm, Value::undefined());
    }
    return promise;
  }

  Field<Value> method;
};

}  // namespace

AsyncFromSyncIterator* AsyncFromSyncIterator::create(Vm& vm, IteratorRecord source) {
  auto* iterator = vm.make<AsyncFromSyncIterator>(Intrinsic::AsyncFromSyncIteratorPrototype);
  iterator->source = source;
  return iterator;
}

// https://tc39.es/ecma262/#sec-getiterator
Result<Value> get_async_iterator_object(Vm& vm, Value iterable) {
  if (iterable.is_nullish()) return Value::empty();
  Value method = TRY(get_method(vm, iterable, WellKnown::asyncIterator));
  if (method.is_undefined()) {
    method = TRY(get_method(vm, iterable, WellKnown::iterator));
    if (method.is_undefined()) return Value::empty();
    return AsyncFromSyncIterator::create(vm, TRY(get_iterator_from_method(vm, iterable, method)));
  }
  Value iterator = TRY(call_function(vm, method, iterable));
  if (!iterator.is_object()) return vm.type_error("Result of the Symbol.asyncIterator method is not an object");
  return iterator;
}

// https://tc39.es/ecma262/#sec-getdisposemethod
Result<Value> get_dispose_method(Vm& vm, Value resource, bool is_async) {
  if (resource.is_nullish()) return Value::undefined();
  if (resource.is_object()) {
    Value method = is_async ? TRY(get_method(vm, resource, WellKnown::asyncDispose)) : Value::undefined();
    if (!method.is_undefined()) return method;
    method = TRY(get_method(vm, resource, WellKnown::dispose));
    if (!method.is_undefined()) {
      if (!is_async) return method;
      auto* adapter = NativeFunction::create<DisposeAdapter>(vm, DisposeAdapter::dispose, String::empty_string(), 0);
      adapter->method.set(vm, adapter, method);
      return adapter;
    }
  }
  return Value::empty();
}

Object* create_suppressed_error(Vm& vm, Value error, Value suppressed) {
  Object* result = create_error(vm, vm.intrinsic(Intrinsic::SuppressedErrorPrototype),
                                String::create(vm, "An error was suppressed during disposal"));
  result->put_own(vm, Atom::error, error, kHidden);
  result->put_own(vm, Atom::suppressed, suppressed, kHidden);
  return result;
}

}  // namespace retrace
