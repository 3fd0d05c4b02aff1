// https://tc39.es/ecma262/#sec-atomics-object
//
// An engine is one agent, and shares its buffers with no other. So every access is atomic as it is, and only this
// agent's own `notify` can end a wait early.
#include "builtins/atomics.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <thread>
#include <vector>

#include "builtins/typed_array.h"
#include "runtime/array_buffer.h"
#include "runtime/promise.h"
#include "runtime/raw_element.h"

namespace retrace {

namespace {

// The element that the first two arguments name.
struct Element {
  // https://tc39.es/ecma262/#sec-revalidateatomicaccess
  Result<uint8_t*> address(Vm& vm) const {
    TRY(array->require_in_bounds(vm));
    if (index >= array->length) return vm.range_error("Invalid atomic access index");
    return array->address_of(index);
  }

  // ToBigInt, or ToIntegerOrInfinity.
  Result<Value> convert(Vm& vm, Value value) const {
    if (holds_bigints(array->type)) return to_bigint(vm, value);
    return Value::number(TRY(to_integer_or_infinity(vm, value)) + 0.0);
  }

  Result<uint64_t> to_bits(Vm& vm, Value value) const {
    uint64_t bits = 0;
    store_element(array->type, &bits, TRY(convert(vm, value)));
    return bits;
  }

  Result<uint64_t> load_bits(Vm& vm) const {
    uint64_t bits = 0;
    std::memcpy(&bits, TRY(address(vm)), element_size(array->type));
    return bits;
  }

  // After load_bits. Gives the value that was there.
  Value exchange(Vm& vm, uint64_t bits) const {
    Value old = array->get(vm, index);
    std::memcpy(array->address_of(index), &bits, element_size(array->type));
    return old;
  }

  TypedArray* array;
  size_t index;
};

enum class Use : uint8_t { Access, Notify, Wait };

// https://tc39.es/ecma262/#sec-validateatomicaccessonintegertypedarray
Result<Element> find_element(Vm& vm, const Call& call, Use use = Use::Access) {
  TypedArray* array = TRY(require_typed_array(vm, call[0]));
  bool is_fit = use == Use::Access ? !holds_floats(array->type) && array->type != ElementType::Uint8Clamped
                                   : array->type == ElementType::Int32 || array->type == ElementType::BigInt64;
  if (!is_fit) return vm.type_error("This atomic operation cannot be used on a {}", constructor_name(array->type));
  if (use == Use::Wait && !array->buffer->is_shared()) return vm.type_error("Waiting needs a SharedArrayBuffer");
  size_t length = array->length;
  uint64_t index = TRY(to_index(vm, call[1]));
  if (index >= length) return vm.range_error("Invalid atomic access index");
  return Element{array, index};
}

// https://tc39.es/ecma262/#sec-atomicreadmodifywrite
Result<Value> read_modify_write(Vm& vm, const Call& call, uint64_t (*modify)(uint64_t, uint64_t)) {
  Element element = TRY(find_element(vm, call));
  uint64_t operand = TRY(element.to_bits(vm, call[2]));
  return element.exchange(vm, modify(TRY(element.load_bits(vm)), operand));
}

template <typename Operation>
Result<Value> atomics_apply(Vm& vm, const Call& call) {
  return read_modify_write(vm, call, [](uint64_t old, uint64_t operand) { return Operation()(old, operand); });
}

Result<Value> atomics_exchange(Vm& vm, const Call& call) {
  return read_modify_write(vm, call, [](uint64_t /*old*/, uint64_t operand) { return operand; });
}

// https://tc39.es/ecma262/#sec-atomics.compareexchange
Result<Value> atomics_compare_exchange(Vm& vm, const Call& call) {
  Element element = TRY(find_element(vm, call));
  uint64_t expected = TRY(element.to_bits(vm, call[2]));
  uint64_t replacement = TRY(element.to_bits(vm, call[3]));
  uint64_t old = TRY(element.load_bits(vm));
  return element.exchange(vm, old == expected ? replacement : old);
}

// https://tc39.es/ecma262/#sec-atomics.load
Result<Value> atomics_load(Vm& vm, const Call& call) {
  Element element = TRY(find_element(vm, call));
  TRY(element.address(vm));
  return element.array->get(vm, element.index);
}

// https://tc39.es/ecma262/#sec-atomics.store
Result<Value> atomics_store(Vm& vm, const Call& call) {
  Element element = TRY(find_element(vm, call));
  Value value = TRY(element.convert(vm, call[2]));
  TRY(element.address(vm));
  TRY(element.array->set(vm, element.index, value));
  return value;
}

// https://tc39.es/ecma262/#sec-atomics.islockfree
Result<Value> atomics_is_lock_free(Vm& vm, const Call& call) {
  double size = TRY(to_integer_or_infinity(vm, call[0]));
  return Value::boolean(size == 1 || size == 2 || size == 4 || size == 8);
}

// https://tc39.es/ecma262/#sec-atomics.pause
Result<Value> atomics_pause(Vm& /*vm*/, const Call& /*call*/) { return Value::undefined(); }

using Milliseconds = std::chrono::duration<double, std::milli>;

double now() { return Milliseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

Result<void> sleep_until(Vm& vm, double deadline) {
  constexpr double kPollInterval = 10;
  for (double left = deadline - now(); left > 0; left = deadline - now()) {
    TRY(vm.poll());
    std::this_thread::sleep_for(Milliseconds(std::min(left, kPollInterval)));
  }
  return {};
}

struct Waiter {
  const ArrayBuffer* buffer;  // Kept alive, so that the address stays its own.
  const uint8_t* address;
  Promise* promise;
  double deadline;
};

struct AsyncWaiters : Managed {
  void trace(gc::Marker& marker) const {
    for (const Waiter& waiter : list) {
      marker.mark(waiter.buffer);
      marker.mark(waiter.promise);
    }
  }

  std::vector<Waiter> list;  // In order of arrival.
};

AsyncWaiters& async_waiters(Vm& vm) { return vm.service<AsyncWaiters>(Vm::Service::AtomicsWaiters); }

struct Wait {
  Element element;
  bool is_equal;
  double timeout;
};

// https://tc39.es/ecma262/#sec-dowait
Result<Wait> read_wait(Vm& vm, const Call& call) {
  Element element = TRY(find_element(vm, call, Use::Wait));
  uint64_t expected = TRY(element.to_bits(vm, call[2]));
  double timeout = TRY(to_number(vm, call[3]));
  return Wait{element, TRY(element.load_bits(vm)) == expected, std::isnan(timeout) ? INFINITY : timeout};
}

Result<Value> atomics_wait(Vm& vm, const Call& call) {
  Wait wait = TRY(read_wait(vm, call));
  if (!wait.is_equal) return vm.intern("not-equal");
  TRY(sleep_until(vm, now() + wait.timeout));
  return vm.intern("timed-out");
}

Result<Value> atomics_wait_async(Vm& vm, const Call& call) {
  Wait wait = TRY(read_wait(vm, call));
  bool is_async = wait.is_equal && wait.timeout > 0;
  Value outcome = is_async ? Value(Promise::create(vm)) : vm.intern(wait.is_equal ? "timed-out" : "not-equal");
  if (is_async) {
    AsyncWaiters& waiters = async_waiters(vm);
    waiters.list.push_back(
        {wait.element.array->buffer, TRY(wait.element.address(vm)), outcome.as<Promise>(), now() + wait.timeout});
    vm.write_barrier(&waiters);
  }
  Object* result = Object::create(vm);
  result->put_own(vm, vm.key("async"), Value::boolean(is_async));
  result->put_own(vm, Atom::value, outcome);
  return result;
}

// https://tc39.es/ecma262/#sec-atomics.notify
Result<Value> atomics_notify(Vm& vm, const Call& call) {
  Element element = TRY(find_element(vm, call, Use::Notify));
  double limit = call[2].is_undefined() ? INFINITY : TRY(to_integer_or_infinity(vm, call[2]));
  if (!element.array->buffer->is_shared()) return Value::int32(0);
  const uint8_t* address = TRY(element.address(vm));
  std::vector<Waiter>& list = async_waiters(vm).list;
  int32_t count = 0;
  for (const Waiter& waiter : list) {
    if (waiter.address != address || count >= limit) continue;
    waiter.promise->fulfill(vm, vm.intern("ok"));
    ++count;
  }
  std::erase_if(list, [](const Waiter& waiter) { return !waiter.promise->is_pending(); });
  return Value::int32(count);
}

constexpr PropertySpec kFunctions[]{
    method("add", atomics_apply<std::plus<>>, 3),
    method("and", atomics_apply<std::bit_and<>>, 3),
    method("compareExchange", atomics_compare_exchange, 4),
    method("exchange", atomics_exchange, 3),
    method("isLockFree", atomics_is_lock_free, 1),
    method("load", atomics_load, 2),
    method("notify", atomics_notify, 3),
    method("or", atomics_apply<std::bit_or<>>, 3),
    method("pause", atomics_pause, 0),
    method("store", atomics_store, 3),
    method("sub", atomics_apply<std::minus<>>, 3),
    method("wait", atomics_wait, 4),
    method("waitAsync", atomics_wait_async, 4),
    method("xor", atomics_apply<std::bit_xor<>>, 3),
    to_string_tag("Atomics"),
};

}  // namespace

Result<bool> time_out_next_async_wait(Vm& vm) {
  std::vector<Waiter>& list = async_waiters(vm).list;
  auto next = std::ranges::min_element(list, {}, &Waiter::deadline);
  if (next == list.end() || std::isinf(next->deadline)) return false;
  TRY(sleep_until(vm, next->deadline));
  next->promise->fulfill(vm, vm.intern("timed-out"));
  list.erase(next);
  return true;
}

constexpr ObjectSpec kAtomicsSpec{.properties = kFunctions};

}  // namespace retrace
