// https://tc39.es/ecma262/#sec-iterator-objects: the constructor, Iterator.from, and the methods that consume one.
#include <cmath>

#include "builtins/iterator_helper.h"
#include "runtime/comparison.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-iterator
Result<Value> iterator_constructor(Vm& vm, const Call& call) {
  TRY(require_new(vm, call));
  if (call.new_target == Value(call.callee()))
    return vm.type_error("Abstract class Iterator not directly constructable");
  return Object::create(vm, TRY(prototype_from_constructor(vm, call.new_target, Intrinsic::IteratorPrototype)));
}

struct IteratorWrapper : CellOf<CellKind::IteratorWrapper, Object> {
  IteratorRecord source;
};

// https://tc39.es/ecma262/#sec-iterator.from
Result<Value> iterator_from(Vm& vm, const Call& call) {
  IteratorRecord source =
      TRY(call[0].is_string() ? get_iterator_flattenable(vm, call[0]) : get_iterator_of_object(vm, call[0]));
  if (TRY(ordinary_has_instance(vm, vm.intrinsic(Intrinsic::Iterator), source.iterator))) return source.iterator;
  auto* wrapper = vm.make<IteratorWrapper>(Intrinsic::IteratorWrapperPrototype);
  wrapper->source = source;
  return wrapper;
}

Result<Value> wrapper_next(Vm& vm, const Call& call) {
  IteratorRecord source = TRY(receiver_as<IteratorWrapper>(vm, call))->source;
  return call_function(vm, source.next, source.iterator);
}

Result<Value> wrapper_return(Vm& vm, const Call& call) {
  Object* iterator = TRY(receiver_as<IteratorWrapper>(vm, call))->source.iterator;
  Value method = TRY(get_method(vm, iterator, Atom::return_));
  if (method.is_undefined()) return create_iterator_result(vm, Value::undefined(), true);
  return call_function(vm, method, iterator);
}

// The first value for which the callback's answer is `wanted`, after closing the iterator; else Empty.
Result<Value> search(Vm& vm, const Call& call, bool wanted) {
  CallbackSource source = TRY(CallbackSource::open(vm, call));
  for (;;) {
    Value value = TRY(source.step(vm));
    if (value.is_empty()) return value;
    if (to_boolean(TRY(source.apply(vm, value))) != wanted) continue;
    TRY(iterator_close(vm, source.record.iterator));
    return value;
  }
}

Result<Value> iterator_some(Vm& vm, const Call& call) {
  return Value::boolean(!TRY(search(vm, call, true)).is_empty());
}
Result<Value> iterator_every(Vm& vm, const Call& call) {
  return Value::boolean(TRY(search(vm, call, false)).is_empty());
}

Result<Value> iterator_find(Vm& vm, const Call& call) {
  Value found = TRY(search(vm, call, true));
  return found.is_empty() ? Value::undefined() : found;
}

Result<Value> iterator_for_each(Vm& vm, const Call& call) {
  CallbackSource source = TRY(CallbackSource::open(vm, call));
  for (;;) {
    Value value = TRY(source.step(vm));
    if (value.is_empty()) return Value::undefined();
    TRY(source.apply(vm, value));
  }
}

// https://tc39.es/ecma262/#sec-iterator.prototype.reduce
Result<Value> iterator_reduce(Vm& vm, const Call& call) {
  CallbackSource source = TRY(CallbackSource::open(vm, call));
  Value accumulator = call[1];
  if (call.count < 2) {
    accumulator = TRY(source.step(vm));
    if (accumulator.is_empty()) return vm.type_error("Reduce of a done iterator with no initial value");
    source.count = 1;
  }
  for (;;) {
    Value value = TRY(source.step(vm));
    if (value.is_empty()) return accumulator;
    accumulator = TRY(source.apply(vm, accumulator, value));
  }
}

Result<Value> iterator_to_array(Vm& vm, const Call& call) {
  IteratorRecord source = TRY(get_iterator_direct(vm, TRY(receiver_as<Object>(vm, call))));
  for (Array* array = Array::create(vm);;) {
    Value value = TRY(iterator_step(vm, source.iterator, source.next));
    if (value.is_empty()) return array;
    array->push(vm, value);
  }
}

// https://tc39.es/proposal-iterator-includes/
Result<Value> iterator_includes(Vm& vm, const Call& call) {
  double to_skip = call[1].is_undefined() ? 0 : call[1].is_number() ? call[1].as_number() : NAN;
  IteratorRecord source = TRY(receiver_iterator(vm, call, [&]() -> Result<void> {
    if (std::trunc(to_skip) != to_skip) return vm.type_error("{} is not an integer", call[1]);
    if (to_skip < 0 || (to_skip > kMaxSafeInteger && !std::isinf(to_skip)))
      return vm.range_error("Invalid number of elements to skip: {}", to_skip);
    return {};
  }));
  for (;; --to_skip) {
    Value value = TRY(iterator_step(vm, source.iterator, source.next));
    if (value.is_empty()) return Value::boolean(false);
    if (to_skip > 0 || !same_value_zero(vm, value, call[0])) continue;
    TRY(iterator_close(vm, source.iterator));
    return Value::boolean(true);
  }
}

Result<Value> iterator_dispose(Vm& vm, const Call& call) {
  Value method = TRY(get_method(vm, call.receiver(), Atom::return_));
  if (!method.is_undefined()) TRY(call_function(vm, method, call.receiver()));
  return Value::undefined();
}

// https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties
template <auto kKey>
Result<Value> set_on_heir(Vm& vm, const Call& call) {
  Object* object = TRY(receiver_as<Object>(vm, call));
  if (object == vm.intrinsic(Intrinsic::IteratorPrototype))
    return vm.type_error("Cannot assign to read only property '{}' of Iterator.prototype", PropertyKey(kKey));
  bool is_present = static_cast<bool>(TRY(object->get_own(vm, kKey)));
  TRY(is_present ? object->set(vm, kKey, call[0]) : object->create_data_property(vm, kKey, call[0]));
  return Value::undefined();
}

Result<Value> get_constructor(Vm& vm, const Call&) { return vm.intrinsic(Intrinsic::Iterator); }
Result<Value> get_tag(Vm& vm, const Call&) { return vm.intern("Iterator"); }

constexpr PropertySpec kStatics[]{method("from", iterator_from, 1)};

constexpr PropertySpec kMethods[]{
    accessor("constructor", get_constructor, set_on_heir<Atom::constructor>),
    method("reduce", iterator_reduce, 1),
    method("toArray", iterator_to_array, 0),
    method("forEach", iterator_for_each, 1),
    method("some", iterator_some, 1),
    method("every", iterator_every, 1),
    method("find", iterator_find, 1),
    method("includes", iterator_includes, 1),
    method(WellKnown::iterator, return_receiver, 0),
    method(WellKnown::dispose, iterator_dispose, 0),
    accessor(WellKnown::toStringTag, get_tag, set_on_heir<WellKnown::toStringTag>),
};

constexpr PropertySpec kWrapperMethods[]{method("next", wrapper_next, 0), method("return", wrapper_return, 0)};

}  // namespace

const ObjectSpec kIteratorSpec{.name = "Iterator",
                               .entry = iterator_constructor,
                               .is_constructor = true,
                               .properties = kStatics,
                               .more_properties = kIteratorCombinators};
const ObjectSpec kIteratorPrototypeSpec{.properties = kMethods, .more_properties = kIteratorAdapters};
const ObjectSpec kIteratorWrapperPrototypeSpec{.prototype = Intrinsic::IteratorPrototype,
                                               .properties = kWrapperMethods};

}  // namespace retrace
