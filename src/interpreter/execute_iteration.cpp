// `for...in`, and the iterator protocol of `for...of`, spreading and destructuring.
#include <unordered_set>

#include "interpreter/execute.h"
#include "interpreter/fast_paths.h"
#include "interpreter/subject.h"
#include "runtime/iteration.h"
#include "runtime/number.h"
#include "runtime/operations.h"

namespace retrace {

namespace {

// The keys that a `for...in` has yet to give: the indices below `dense_length`, and then `keys`.
struct Enumerator : Record {
  Object* object;
  ValueArray* keys;  // Of PropertyKey words. Null if there are none.
  Shape* shape;      // While the object has it, the object has the first `own_count` of `keys`.
  size_t own_count;
  size_t dense_length;
  size_t next;
};

bool has_plain_keys(Vm& vm, const Object* object) {
  const Shape* shape = object->shape(vm);
  return (shape->object_class().exotic == nullptr || object->kind == CellKind::Array) && !shape->is_sparse();
}

// How many enumerable names the prototypes have, if all that there is to enumerate is in the object's elements and in
// the shapes along a short chain.
std::optional<size_t> count_inherited_names(Vm& vm, Object* object) {
  constexpr size_t kMaxDepth = 16;
  if (!has_plain_keys(vm, object)) return std::nullopt;
  size_t count = 0;
  for (size_t depth = 0; (object = object->shape(vm)->prototype()) != nullptr; ++depth) {
    if (depth == kMaxDepth || !has_plain_keys(vm, object) || object->dense_length() != 0) return std::nullopt;
    count += object->shape(vm)->enumerable_names(vm)->size;
  }
  return count;
}

bool is_shadowed(Vm& vm, Object* object, const Object* holder, PropertyKey key) {
  for (; object != holder; object = object->shape(vm)->prototype()) {
    if (object->shape(vm)->find(key) || (object->is<Array>() && key == Atom::length)) return true;
  }
  return false;
}

ValueArray* with_inherited_names(Vm& vm, Object* object, ValueArray& own, size_t inherited_count) {
  ValueArray* keys = ValueArray::create(vm, own.size + inherited_count);
  keys->size = 0;
  for (Value name : own.values()) (*keys)[keys->size++].initialize(name);
  for (Object* holder = object; (holder = holder->shape(vm)->prototype()) != nullptr;) {
    for (Value name : holder->shape(vm)->enumerable_names(vm)->values()) {
      if (!is_shadowed(vm, object, holder, PropertyKey::from_word(name))) (*keys)[keys->size++].set(vm, keys, name);
    }
  }
  return keys;
}

// https://tc39.es/ecma262/#sec-enumerate-object-properties
Result<ValueArray*> collect_keys(Vm& vm, Object* object) {
  RootedValues visited(vm), enumerable(vm);
  std::unordered_set<uint64_t> shadowing;  // The first `indexed` of `visited`. Few prototypes have a key to look up.
  size_t indexed = 0;
  for (; object != nullptr; object = TRY(object->get_prototype(vm))) {
    TRY(vm.poll());
    size_t first_own = visited.size();
    TRY(object->own_keys(vm, visited));
    for (size_t index = first_own; index < visited.size(); ++index) {
      PropertyKey key = PropertyKey::from_word(visited[index]);
      if (key.is_symbol() || !TRY(object->get_own(vm, key)).is_enumerable()) continue;
      for (; indexed < first_own; ++indexed) shadowing.insert(visited[indexed].bits());
      if (!shadowing.contains(key.word().bits())) enumerable.push_back(key.word());
    }
  }
  ValueArray* keys = ValueArray::create(vm, enumerable.size());
  for (size_t index = 0; index < enumerable.size(); ++index) (*keys)[index].initialize(enumerable[index]);
  return keys;
}

// GetIterator, less the reading of `next`, with the expression's text in its error.
Result<Value> open_iterator(Vm& vm, Code& code, const void* op, Value iterable) {
  Value method = iterable.is_nullish() ? iterable : TRY(get_cached(vm, iterable, WellKnown::iterator));
  if (!is_callable(method)) return vm.type_error("{} is not iterable", subject_of(vm, code, op, iterable));
  Value iterator = TRY(call_function(vm, method, iterable));
  if (!iterator.is_object()) return vm.type_error("Result of the Symbol.iterator method is not an object");
  return iterator;
}

}  // namespace

Result<Value> execute(Vm& vm, Code&, const op::ForInStart&, Value value) {
  if (value.is_nullish()) return make_cell<Enumerator>(vm);
  Object* object = value.is_object() ? value.as_object() : TRY(to_object(vm, value));
  std::optional<size_t> inherited_count = count_inherited_names(vm, object);
  ValueArray* own = inherited_count ? object->shape(vm)->enumerable_names(vm) : nullptr;
  ValueArray* keys = !inherited_count       ? TRY(collect_keys(vm, object))
                     : *inherited_count > 0 ? with_inherited_names(vm, object, *own, *inherited_count)
                                            : own;
  auto* enumerator = make_cell<Enumerator>(vm);
  enumerator->object = object;
  enumerator->keys = keys;
  if (own != nullptr) {
    enumerator->shape = object->shape(vm);
    enumerator->own_count = own->size;
    enumerator->dense_length = object->dense_length();
  }
  return enumerator;
}

Result<Value> execute(Vm& vm, Code&, const op::ForInNext&, Value enumerator) {
  auto& state = *static_cast<Enumerator*>(enumerator.as_cell());
  Object* object = state.object;
  while (state.next < state.dense_length) {
    auto index = static_cast<uint32_t>(state.next++);
    if (!object->dense_element(index).is_empty() ||
        (index >= object->dense_length() && object->ordinary_get_own(vm, PropertyKey::from_index(index)))) {
      return int32_to_string(vm, static_cast<int32_t>(index));
    }
  }
  while (state.keys != nullptr && state.next - state.dense_length < state.keys->size) {
    PropertyKey key = PropertyKey::from_word((*state.keys)[state.next++ - state.dense_length]);
    if (object->shape(vm) == state.shape && state.next - state.dense_length <= state.own_count) return key.word();
    // A key that was deleted is skipped. A proxy would see the question, so it is not asked.
    if (object->kind == CellKind::Proxy || TRY(object->has(vm, key))) return key.to_value(vm);
  }
  return Value::empty();
}

Result<Value> execute(Vm& vm, Code& code, const op::GetIterator& op, Value iterable) {
  return open_iterator(vm, code, &op, iterable);
}

Result<Value> execute(Vm& vm, Code&, const op::IteratorStep&, Value iterator, Value next) {
  return iterator_step(vm, iterator.as_object(), next);
}

Result<Value> execute(Vm& vm, Code&, const op::IteratorSkip&, Value iterator, Value next) {
  return TRY(iterator_skip(vm, iterator.as_object(), next)) ? Value::undefined() : Value::empty();
}

Result<void> execute(Vm& vm, Code&, const op::IteratorClose& op, Value iterator) {
  Result<void> closed = iterator_close(vm, iterator.as_object());
  if (!closed.threw() || op.quietly == 0 || vm.is_terminating()) return closed;
  vm.take_exception();
  return {};
}

Result<void> execute(Vm& vm, Code&, const op::RequireIteratorResult&, Value value) {
  if (!value.is_object()) return vm.type_error("Iterator result {} is not an object", value);
  return {};
}

Result<void> execute(Vm& vm, Code& code, const op::AppendSpread& op, Value array, Value iterable) {
  auto* target = array.as<Array>();
  if (Array* source = as_plainly_iterable(vm, iterable)) {
    uint32_t count = source->dense_length();
    if (target->dense_length() + count > Object::kMaxDenseLength) return vm.range_error("Invalid array length");
    if (count > 0) target->reserve_elements(vm, target->dense_length() + count);
    for (Value element : source->elements()) target->push(vm, element.is_empty() ? Value::undefined() : element);
    return {};
  }
  Value iterator = TRY(open_iterator(vm, code, &op, iterable));
  Value next = TRY(get_cached(vm, iterator, Atom::next));
  for (;;) {
    Value element = TRY(iterator_step(vm, iterator.as_object(), next));
    if (element.is_empty()) return {};
    if (target->dense_length() == Object::kMaxDenseLength) return vm.range_error("Invalid array length");
    target->push(vm, element);
    TRY(vm.poll());
  }
}

}  // namespace retrace
