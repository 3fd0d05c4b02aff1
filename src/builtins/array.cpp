// https://tc39.es/ecma262/#sec-array-constructor
#include "builtins/array_from_async.h"
#include "builtins/array_like.h"
#include "builtins/spec.h"
#include "runtime/iteration.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-array
Result<Value> array_constructor(Vm& vm, const Call& call) {
  bool is_derived = call.is_construct() && call.new_target != Value(call.callee());
  Object* prototype =
      is_derived ? TRY(prototype_from_constructor(vm, call.new_target, Intrinsic::ArrayPrototype)) : nullptr;
  if (call.count == 1 && call[0].is_number()) {
    auto length = static_cast<uint32_t>(TRY(to_int32(vm, call[0])));
    if (length != call[0].as_number()) return vm.range_error("Invalid array length");
    return Array::create_with_length(vm, length, prototype);
  }
  constexpr uint32_t kFirstCapacity = 5;  // What starts empty is usually filled next.
  if (!is_derived) return call.count == 0 ? Array::create(vm, kFirstCapacity) : Array::create(vm, call.arguments());
  Array* array = TRY(Array::create_with_length(vm, 0, prototype));
  for (uint32_t index = 0; index < call.count; ++index) TRY(create_element(vm, array, index, call[index]));
  return array;
}

// Whether `from` or `of`, called on this, makes a plain array.
bool makes_plain_array(Vm& vm, Value receiver) {
  return receiver == Value(vm.intrinsic(Intrinsic::Array)) || !is_constructor(receiver);
}

Result<Object*> create_with_length(Vm& vm, Value receiver, uint64_t length) {
  if (makes_plain_array(vm, receiver)) return Array::create_with_length(vm, length);
  const Value arguments[]{Value::integer(static_cast<int64_t>(length))};
  return construct_with_list(vm, receiver, arguments, receiver);
}

// Maps a value, if Array.from was given a function for that, and defines it.
Result<void> add_mapped(Vm& vm, const Call& call, Object* result, uint64_t index, Value value) {
  if (!call[1].is_undefined()) {
    value = TRY(call_function(vm, call[1], call[2], value, Value::integer(static_cast<int64_t>(index))));
  }
  return create_element(vm, result, index, value);
}

Result<Value> from_iterable(Vm& vm, const Call& call, Value method) {
  Object* result = makes_plain_array(vm, call.receiver())
                       ? Array::create(vm)
                       : TRY(construct_with_list(vm, call.receiver(), {}, call.receiver()));
  IteratorRecord record = TRY(get_iterator_from_method(vm, call[0], method));
  for (uint64_t index = 0;; ++index) {
    Value value = TRY(iterator_step(vm, record.iterator, record.next));
    if (value.is_empty()) {
      TRY(set_length(vm, result, index));
      return result;
    }
    if (add_mapped(vm, call, result, index, value).threw()) return iterator_close_and_rethrow(vm, record.iterator);
  }
}

Result<Value> from_array_like(Vm& vm, const Call& call) {
  Object* source = TRY(to_object(vm, call[0]));
  uint64_t length = TRY(get_length(vm, source));
  Object* result = TRY(create_with_length(vm, call.receiver(), length));
  for (uint64_t index = 0; index < length; ++index) {
    TRY(add_mapped(vm, call, result, index, TRY(get_element(vm, source, index))));
  }
  TRY(set_length(vm, result, length));
  return result;
}

// https://tc39.es/ecma262/#sec-array.from
Result<Value> array_from(Vm& vm, const Call& call) {
  if (!call[1].is_undefined()) {
    TRY(require_callable(vm, call[1]));
  } else if (Array* source = makes_plain_array(vm, call.receiver()) ? as_plainly_iterable(vm, call[0]) : nullptr) {
    return copy_plain_array(vm, source);
  }
  if (call[0].is_nullish()) return vm.type_error("{} is not iterable", call[0]);
  Value method = TRY(get_method(vm, call[0], WellKnown::iterator));
  return method.is_undefined() ? from_array_like(vm, call) : from_iterable(vm, call, method);
}

// https://tc39.es/ecma262/#sec-array.isarray
Result<Value> array_is_array(Vm& vm, const Call& call) { return Value::boolean(TRY(is_array(vm, call[0]))); }

// https://tc39.es/ecma262/#sec-array.of
Result<Value> array_of(Vm& vm, const Call& call) {
  Object* result = TRY(create_with_length(vm, call.receiver(), call.count));
  for (uint32_t index = 0; index < call.count; ++index) TRY(create_element(vm, result, index, call[index]));
  TRY(set_length(vm, result, call.count));
  return result;
}

constexpr PropertySpec kFunctions[]{
    method("isArray", array_is_array, 1, NativeId::ArrayIsArray),
    method("from", array_from, 1),
    method("of", array_of, 0),
    kSpeciesGetter,
};

}  // namespace

constexpr ObjectSpec kArraySpec{
    .name = "Array",
    .entry = array_constructor,
    .length = 1,
    .is_constructor = true,
    .id = NativeId::ArrayConstructor,
    .properties = kFunctions,
    .more_properties = kArrayFromAsyncProperties,
};

}  // namespace retrace
