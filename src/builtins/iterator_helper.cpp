#include "builtins/iterator_helper.h"

namespace retrace {

namespace {

struct IteratorHelper : CellOf<CellKind::IteratorHelper, Object> {
  static constexpr uint16_t kStarted = 0x100, kRunning = 0x200;

  Result<void> require_suspended(Vm& vm) const {
    if ((flags & kRunning) != 0) return vm.type_error("Iterator helper is already running");
    return vm.check_stack();  // Helpers can be stacked to any height.
  }

  Producer* producer;  // Null once finished.
};

// https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next
Result<Value> helper_step(Vm& vm, Object* iterator) {
  auto* helper = static_cast<IteratorHelper*>(iterator);
  TRY(helper->require_suspended(vm));
  if (helper->producer == nullptr) return Value::empty();
  helper->flags |= IteratorHelper::kStarted | IteratorHelper::kRunning;
  Result<Value> result = helper->producer->advance_entry(vm, helper->producer);
  helper->flags &= ~IteratorHelper::kRunning;
  if (result.threw() || result.value().is_empty()) helper->producer = nullptr;
  return result;
}

// https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return
Result<Value> helper_return(Vm& vm, const Call& call) {
  IteratorHelper* helper = TRY(receiver_as<IteratorHelper>(vm, call));
  TRY(helper->require_suspended(vm));
  if (Producer* producer = std::exchange(helper->producer, nullptr)) {
    if ((helper->flags & IteratorHelper::kStarted) != 0) helper->flags |= IteratorHelper::kRunning;
    Result<void> closed = producer->close_entry(vm, producer);
    helper->flags &= ~IteratorHelper::kRunning;
    TRY(closed);
  }
  return create_iterator_result(vm, Value::undefined(), true);
}

Value make_helper_next(Vm& vm) {
  return NextFunction::create(vm, NativeId::IteratorHelperNext, CellKind::IteratorHelper, helper_step);
}

constexpr PropertySpec kMethods[]{
    computed("next", make_helper_next),
    method("return", helper_return, 0),
    to_string_tag("Iterator Helper"),
};

}  // namespace

const ObjectSpec kIteratorHelperPrototypeSpec{.prototype = Intrinsic::IteratorPrototype, .properties = kMethods};

Object* create_iterator_helper(Vm& vm, Producer* producer) {
  auto* helper = vm.make<IteratorHelper>(Intrinsic::IteratorHelperPrototype);
  helper->producer = producer;
  return helper;
}

Result<IteratorRecord> get_iterator_direct(Vm& vm, Object* iterator) {
  return IteratorRecord{iterator, TRY(get_property(vm, iterator, Atom::next))};
}

// https://tc39.es/ecma262/#sec-getiteratorflattenable
Result<IteratorRecord> get_iterator_flattenable(Vm& vm, Value value) {
  Value method = TRY(get_method(vm, value, WellKnown::iterator));
  if (!method.is_undefined()) return get_iterator_from_method(vm, value, method);
  if (!value.is_object()) return vm.type_error("{} is not iterable", value);
  return get_iterator_direct(vm, value.as_object());
}

Result<IteratorRecord> get_iterator_of_object(Vm& vm, Value value) {
  if (!value.is_object()) return vm.type_error("{} is not an iterable object or an iterator", value);
  return get_iterator_flattenable(vm, value);
}

Result<CallbackSource> CallbackSource::open(Vm& vm, const Call& call) {
  return CallbackSource{TRY(receiver_iterator(vm, call, [&] { return require_callable(vm, call[0]); })), call[0]};
}

}  // namespace retrace
