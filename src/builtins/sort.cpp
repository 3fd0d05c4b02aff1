#include "builtins/sort.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "builtins/array_like.h"
#include "builtins/self_hosted.h"
#include "builtins/text_sort.h"

namespace retrace {

namespace {

uint32_t index_at(const Call& call, size_t position) {
  Value index = call[position];
  return static_cast<uint32_t>(index.is_int32() ? index.as_int32() : static_cast<int32_t>(index.as_double()));
}

// (target, at, source, first, last). Gives the end of what it wrote.
Result<Value> copy_items(Vm& vm, const Call& call) {
  Object* target = call[0].as_object();
  uint32_t at = index_at(call, 1), first = index_at(call, 3), count = index_at(call, 4) - first;
  std::memmove(target->elements_ + at, call[2].as_object()->elements_ + first, count * sizeof(Value));
  note_elements_written(vm, target, at, count);
  return Value::integer(at + count);
}

Result<Value> clone_items(Vm& vm, const Call& call) { return Array::create(vm, call[0].as_object()->elements()); }

// (first, middle, last, count): how deep in a perfectly balanced merge tree the boundary between two runs would be.
Result<Value> boundary_power(Vm&, const Call& call) {
  auto centre = [&](size_t from) {
    return (uint64_t{index_at(call, from) + index_at(call, from + 1)} << 31) / index_at(call, 3);
  };
  return Value::int32(std::countl_zero(static_cast<uint32_t>(centre(0) ^ centre(1))));
}

constexpr SelfHostedModule::Native kNatives[]{
    {"copyItems", copy_items}, {"cloneItems", clone_items}, {"boundaryPower", boundary_power}};
constexpr SelfHostedModule kMergeSort{"MergeSort", kNatives};

Result<void> sort_items(Vm& vm, Array* items, Value comparator) {
  if (!comparator.is_undefined()) {
    TRY(call_function(vm, self_hosted_function(vm, kMergeSort, "mergeSort"), Value::undefined(), items, comparator));
    return {};
  }
  // No store into `work` needs a barrier. It is filled while it is new, and later its values only change places; a
  // collection that makes it old makes them all old.
  uint32_t count = items->dense_length();
  ValueArray* work = ValueArray::create(vm, 2 * size_t{count});
  for (uint32_t index = 0; index < count; ++index) (*work)[index].initialize(items->elements_[index]);
  TRY(sort_as_text(vm, work, count));
  std::ranges::copy(work->values().first(count), items->elements_);
  note_elements_written(vm, items, 0, count);
  return {};
}

}  // namespace

Result<void> require_comparator(Vm& vm, Value comparator) {
  if (comparator.is_undefined() || is_callable(comparator)) return {};
  return vm.type_error("The comparison function must be either a function or undefined");
}

// https://tc39.es/ecma262/#sec-sortindexedproperties
Result<void> sort_elements(Vm& vm, Object* object, uint64_t length, Value comparator) {
  Object* present = object;
  if (!is_plain_array(vm, object) || length != object->dense_length()) {
    present = Array::create(vm);
    for (uint64_t index = 0; index < length; ++index) {
      Value element = TRY(find_element(vm, object, index));
      if (!element.is_empty()) TRY(create_element(vm, present, present->dense_length(), element));
      if (present->dense_length() == Object::kMaxDenseLength) return vm.range_error("Too many elements to sort");
    }
  }

  Array* items = Array::create(vm, present->dense_length());
  size_t undefined_count = 0;
  for (Value element : present->elements()) {
    if (element.is_undefined()) {
      ++undefined_count;
    } else if (!element.is_empty()) {
      items->push(vm, element);
    }
  }
  size_t count = items->dense_length();
  if (count > 1) TRY(sort_items(vm, items, comparator));

  uint64_t index = 0;
  for (; index < count; ++index) TRY(set_element(vm, object, index, items->elements_[index]));
  for (; index < count + undefined_count; ++index) TRY(set_element(vm, object, index, Value::undefined()));
  for (; index < length; ++index) TRY(delete_element(vm, object, index));
  return {};
}

}  // namespace retrace
