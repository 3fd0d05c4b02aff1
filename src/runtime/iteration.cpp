#include "runtime/iteration.h"

#include "runtime/cached_read.h"
#include "runtime/conversions.h"
#include "runtime/operations.h"
#include "runtime/typed_array.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

struct IterationState : Record {
  CachedRead iterator_method, next, return_method, done, value;
  // Arrays have caches of their own, which other iterables do not displace.
  CachedRead array_iterator_method, array_next, array_return;
  Field<Shape*> result_shape;
};

IterationState& iteration_state(Vm& vm) { return vm.realm->state<IterationState>(vm, Realm::State::Iterator); }

bool is_builtin_of_realm(Vm& vm, Value value, NativeId id) {
  if (value.is_empty() || !value.is_kind(CellKind::NativeFunction)) return false;
  return value.as<NativeFunction>()->id == id && value.as<NativeFunction>()->realm == vm.realm;
}

// The step function that calling `next` on this iterator would come down to, if any.
NextFunction::Step direct_step(Vm& vm, const Object* iterator, Value next) {
  if (!next.is_object() || &next.as_object()->shape(vm)->object_class() != &kClassOf<NextFunction>) return nullptr;
  const auto* function = next.as<NextFunction>();
  return function->iterator_kind == iterator->kind && function->realm == vm.realm ? function->step : nullptr;
}

Result<Value> call_next_function(Vm& vm, const Call& call) {
  const auto* function = static_cast<NextFunction*>(call.callee());
  if (!call.receiver().is_kind(function->iterator_kind)) {
    return vm.type_error("next method called on incompatible receiver {}", call.receiver());
  }
  Value value = TRY(function->step(vm, call.receiver().as_object()));
  return create_iterator_result(vm, value.is_empty() ? Value::undefined() : value, value.is_empty());
}

Result<Object*> require_result(Vm& vm, Value result) {
  if (!result.is_object()) return vm.type_error("Iterator result {} is not an object", result);
  return result.as_object();
}

// The next result object, or null at the end.
Result<Object*> next_result(Vm& vm, Object* iterator, Value next) {
  Object* result = TRY(require_result(vm, TRY(call_function(vm, next, iterator))));
  IterationState& state = iteration_state(vm);
  return to_boolean(TRY(state.done.get(vm, &state, result, Atom::done))) ? nullptr : result;
}

Result<Object*> call_iterator_method(Vm& vm, Value iterable, Value method) {
  if (iterable.is_object() && is_builtin_of_realm(vm, method, NativeId::ArrayValues)) {
    return ArrayIterator::create(vm, iterable.as_object(), IterationKind::Values);
  }
  if (!is_callable(method)) return vm.type_error("{} is not iterable", iterable);
  Value iterator = TRY(call_function(vm, method, iterable));
  if (!iterator.is_object()) return vm.type_error("Result of the Symbol.iterator method is not an object");
  return iterator.as_object();
}

Result<IteratorRecord> with_next_method(Vm& vm, Object* iterator) {
  IterationState& state = iteration_state(vm);
  CachedRead& next = iterator->is<ArrayIterator>() ? state.array_next : state.next;
  return IteratorRecord{iterator, TRY(next.get(vm, &state, iterator, Atom::next))};
}

Result<uint64_t> length_to_iterate(Vm& vm, Object* target) {
  if (target->is<Array>()) return static_cast<Array*>(target)->length();
  if (!target->is<TypedArray>()) return length_of_array_like(vm, target);
  TRY(static_cast<TypedArray*>(target)->require_in_bounds(vm));
  return static_cast<TypedArray*>(target)->length;
}

[[gnu::noinline]] Result<Value> step_slowly(Vm& vm, ArrayIterator* iterator) {
  if (iterator->target->is_undefined()) return Value::empty();
  TRY(vm.poll());
  Object* target = iterator->target->as_object();
  Value position = iterator->index;
  auto index = static_cast<int64_t>(position.as_number());
  if (static_cast<uint64_t>(index) >= TRY(length_to_iterate(vm, target))) {
    iterator->target.initialize(Value::undefined());
    return Value::empty();
  }
  iterator->index = Value::integer(index + 1);
  auto kind = static_cast<IterationKind>(iterator->iteration.as_int32());
  if (kind == IterationKind::Keys) return position;

  Value element = target->is<TypedArray>() ? static_cast<TypedArray*>(target)->get(vm, index)
                  : position.is_int32()    ? target->dense_element(static_cast<uint32_t>(index))
                                           : Value::empty();
  if (element.is_empty()) element = TRY(target->get(vm, PropertyKey::from_integer(vm, index)));
  if (kind == IterationKind::Values) return element;
  const Value entry[]{position, element};
  return Array::create(vm, entry);
}

}  // namespace

ArrayIterator* ArrayIterator::create(Vm& vm, Object* target, IterationKind kind) {
  auto* iterator = vm.make<ArrayIterator>(Intrinsic::ArrayIteratorPrototype);
  iterator->target.initialize(target);
  iterator->index = Value::int32(0);
  iterator->iteration = Value::int32(static_cast<int32_t>(kind));
  return iterator;
}

// https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next
Result<Value> ArrayIterator::step(Vm& vm, Object* iterator) {
  auto* self = static_cast<ArrayIterator*>(iterator);
  if (self->iteration == Value::int32(static_cast<int32_t>(IterationKind::Values)) && self->target->is<Array>() &&
      self->index.is_int32()) {
    Value element = self->target->as_object()->dense_element(self->index.as_int32());
    if (!element.is_empty()) {
      self->index = Value::int32(self->index.as_int32() + 1);
      return element;
    }
  }
  return step_slowly(vm, self);
}

NextFunction* NextFunction::create(Vm& vm, NativeId id, CellKind iterator_kind, Step step) {
  auto* function = NativeFunction::create<NextFunction>(vm, call_next_function, atom(Atom::next), 0);
  function->id = id;
  function->step = step;
  function->iterator_kind = iterator_kind;
  return function;
}

Result<Object*> get_iterator_object(Vm& vm, Value iterable) {
  Value method = Value::undefined();
  if (iterable.is_object()) {
    IterationState& state = iteration_state(vm);
    CachedRead& read = iterable.is<Array>() ? state.array_iterator_method : state.iterator_method;
    method = TRY(read.get(vm, &state, iterable.as_object(), WellKnown::iterator));
  } else if (!iterable.is_nullish()) {
    method = TRY(get_property(vm, iterable, WellKnown::iterator));
  }
  return call_iterator_method(vm, iterable, method);
}

Result<IteratorRecord> get_iterator(Vm& vm, Value iterable) {
  return with_next_method(vm, TRY(get_iterator_object(vm, iterable)));
}

Result<IteratorRecord> get_iterator_from_method(Vm& vm, Value iterable, Value method) {
  return with_next_method(vm, TRY(call_iterator_method(vm, iterable, method)));
}

Result<Value> iterator_step(Vm& vm, Object* iterator, Value next) {
  TRY(vm.poll());
  if (NextFunction::Step step = direct_step(vm, iterator, next)) return step(vm, iterator);
  Object* result = TRY(next_result(vm, iterator, next));
  if (result == nullptr) return Value::empty();
  IterationState& state = iteration_state(vm);
  return state.value.get(vm, &state, result, Atom::value);
}

Result<bool> iterator_skip(Vm& vm, Object* iterator, Value next) {
  TRY(vm.poll());
  if (NextFunction::Step step = direct_step(vm, iterator, next)) return !TRY(step(vm, iterator)).is_empty();
  return TRY(next_result(vm, iterator, next)) != nullptr;
}

Result<void> iterator_close(Vm& vm, Object* iterator) {
  IterationState& state = iteration_state(vm);
  CachedRead& read = iterator->is<ArrayIterator>() ? state.array_return : state.return_method;
  Value method = TRY(read.get(vm, &state, iterator, Atom::return_));
  if (!method.is_nullish()) TRY(require_result(vm, TRY(call_function(vm, method, iterator))));
  return {};
}

Thrown iterator_close_and_rethrow(Vm& vm, Object* iterator) {
  if (vm.is_terminating()) return {};
  Value exception = vm.take_exception();
  static_cast<void>(iterator_close(vm, iterator));
  return vm.throw_value(exception);
}

Object* create_iterator_result(Vm& vm, Value value, bool done) {
  IterationState& state = iteration_state(vm);
  if (state.result_shape.get() == nullptr) [[unlikely]] {
    Shape* empty = Shape::root(vm, kClassOf<Object>, vm.intrinsic(Intrinsic::ObjectPrototype), 2);
    Shape* with_value = empty->with_property(vm, Atom::value, kDefaultAttributes);
    state.result_shape.set(vm, &state, with_value->with_property(vm, Atom::done, kDefaultAttributes));
  }
  const Shape* shape = state.result_shape;
  Object* result = make_object(vm, shape);
  result->slot(shape->location_of(0)).initialize(value);
  result->slot(shape->location_of(1)).initialize(Value::boolean(done));
  return result;
}

Array* as_plainly_iterable(Vm& vm, Value value) {
  auto* array = value.as_if<Array>();
  if (array == nullptr || array->shape(vm)->is_sparse() || !vm.no_indexed_prototypes->holds()) return nullptr;
  IterationState& state = iteration_state(vm);
  Value method = state.array_iterator_method.peek(vm, &state, array, WellKnown::iterator);
  if (!is_builtin_of_realm(vm, method, NativeId::ArrayValues)) return nullptr;
  Shape* iterator = vm.realm->shape_for(vm, kClassOf<ArrayIterator>, Intrinsic::ArrayIteratorPrototype);
  Value next = state.array_next.peek_inherited(vm, &state, iterator, Atom::next);
  bool is_plain = is_builtin_of_realm(vm, next, NativeId::ArrayIteratorNext) &&
                  state.array_return.peek_inherited(vm, &state, iterator, Atom::return_).is_undefined();
  return is_plain ? array : nullptr;
}

Result<void> iterable_to_list(Vm& vm, Value iterable, RootedValues& list) {
  if (const Array* array = as_plainly_iterable(vm, iterable)) {
    list.reserve(list.size() + array->dense_length());
    for (Value element : array->elements()) list.push_back(element.is_empty() ? Value::undefined() : element);
    return {};
  }
  return iterate(vm, iterable, [&](Value value) -> Result<void> {
    // The list is outside the heap, so the heap's limit would not stop an endless iterator.
    if (list.size() >= Object::kMaxDenseLength || !vm.can_allocate(list.size() * sizeof(Value))) {
      return vm.range_error("The iterable has too many values");
    }
    list.push_back(value);
    return {};
  });
}

}  // namespace retrace
