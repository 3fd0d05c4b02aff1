// https://tc39.es/ecma262/#sec-properties-of-the-array-prototype-object
#include <algorithm>

#include "builtins/self_hosted.h"
#include "builtins/sequence.h"
#include "builtins/sort.h"
#include "builtins/spec.h"
#include "builtins/species.h"
#include "runtime/iteration.h"

namespace retrace {

namespace {

Result<Object*> receiver_to_object(Vm& vm, const Call& call) {
  if (call.receiver().is_object()) [[likely]]
    return call.receiver().as_object();
  if (call.receiver().is_nullish()) return incompatible_receiver(vm, call);
  return to_object(vm, call.receiver());
}

Result<Value> run_generically(Vm& vm, const Call& call, SequenceMethod* run) {
  Object* object = TRY(receiver_to_object(vm, call));
  return run(vm, call, {object, TRY(get_length(vm, object))});
}

// Makes an entry point of a method that starts with ToObject and LengthOfArrayLike.
template <SequenceMethod* Run>
Result<Value> on_array(Vm& vm, const Call& call) {
  if (auto* array = call.receiver().as_if<Array>()) [[likely]]
    return Run(vm, call, {array, array->length()});
  return run_generically(vm, call, Run);
}

Value number_of(uint64_t count) { return Value::integer(static_cast<int64_t>(count)); }

Result<void> require_safe_length(Vm& vm, uint64_t length) {
  if (length > kMaxSafeInteger) return vm.type_error("The array would be longer than 2^53 - 1");
  return {};
}

// ArrayCreate, for a result that is filled in order: it starts empty, with room for what is sure to come.
Result<Array*> create_to_fill(Vm& vm, uint64_t length, uint64_t room) {
  if (length > UINT32_MAX) return vm.range_error("Invalid array length");
  room = std::min<uint64_t>(room, Object::kMaxDenseLength);
  return Array::create(vm, vm.can_allocate(room * sizeof(Value)) ? static_cast<uint32_t>(room) : 0);
}

Result<Array*> create_for_copy(Vm& vm, Sequence source, uint64_t length, uint64_t added = 0) {
  return create_to_fill(vm, length, std::min(length, source.object->dense_length() + added));
}

Result<Object*> construct_species(Vm& vm, Value species, uint64_t length) {
  const Value arguments[]{number_of(length)};
  return construct_with_list(vm, species, arguments, species);
}

// ArraySpeciesCreate. A plain result is made by create_to_fill, so the caller sets any length but zero in the end.
Result<Object*> species_create(Vm& vm, Object* original, uint64_t length, uint64_t room) {
  Value species = TRY(array_species(vm, original));
  if (species.is_undefined()) return create_to_fill(vm, length, room);
  return construct_species(vm, species, length);
}

Result<Value> copy_range(Vm& vm, Object* source, uint64_t start, uint64_t count) {
  constexpr uint32_t kLeastRoom = 8;  // A mapped `arguments` has no dense elements.
  uint64_t room = std::min<uint64_t>(count, std::max(source->dense_length(), kLeastRoom));
  Object* result = TRY(species_create(vm, source, count, room));
  TRY(copy_elements(vm, source, start, count, result, 0, Holes::Keep));
  TRY(set_length(vm, result, count));
  return result;
}

// https://tc39.es/ecma262/#sec-array.prototype.concat
Result<Value> array_concat(Vm& vm, const Call& call) {
  Object* first = TRY(receiver_to_object(vm, call));
  uint64_t room = first->dense_length();
  for (Value item : call.arguments()) room += item.is<Array>() ? item.as_object()->dense_length() : 1;
  Object* result = TRY(species_create(vm, first, 0, room));
  uint64_t length = 0;
  for (uint32_t position = 0; position <= call.count; ++position) {
    Value item = position == 0 ? first : call[position - 1];
    bool spreads = TRY(is_concat_spreadable(vm, item));
    uint64_t count = spreads ? TRY(get_length(vm, item.as_object())) : 1;
    TRY(require_safe_length(vm, length + count));
    TRY(spreads ? copy_elements(vm, item.as_object(), 0, count, result, length, Holes::Keep)
                : create_element(vm, result, length, item));
    length += count;
  }
  TRY(set_length(vm, result, length));
  return result;
}

// https://tc39.es/ecma262/#sec-array.prototype.copywithin
Result<Value> array_copy_within(Vm& vm, const Call& call, Sequence array) {
  uint64_t to = TRY(to_relative_index(vm, call[0], array.length, 0));
  uint64_t from = TRY(to_relative_index(vm, call[1], array.length, 0));
  uint64_t end = TRY(to_relative_index(vm, call[2], array.length, array.length));
  uint64_t count = std::min(std::max(end, from) - from, array.length - to);
  TRY(move_elements(vm, array.object, from, to, count, from < to && to < from + count));
  return array.object;
}

// https://tc39.es/ecma262/#sec-array.prototype.fill
Result<Value> array_fill(Vm& vm, const Call& call, Sequence array) {
  uint64_t start = TRY(to_relative_index(vm, call[1], array.length, 0));
  uint64_t end = std::max(start, TRY(to_relative_index(vm, call[2], array.length, array.length)));
  if (is_plain_array(vm, array.object) && end <= array.object->dense_length()) {
    std::ranges::fill(array.object->elements().subspan(start, end - start), call[0]);
    if (call[0].is_cell()) note_elements_written(vm, array.object, start, end - start);
  } else {
    for (uint64_t index = start; index < end; ++index) TRY(set_element(vm, array.object, index, call[0]));
  }
  return array.object;
}

Result<uint64_t> flatten_into(Vm& vm, Object* target, uint64_t at, Sequence source, double depth);

// Gives the next index of the target.
Result<uint64_t> add_flattened(Vm& vm, Object* target, uint64_t at, Value element, double depth) {
  if (depth > 0 && element.is_object() && TRY(is_array(vm, element)))
    return flatten_into(vm, target, at, {element.as_object(), TRY(get_length(vm, element.as_object()))}, depth - 1);
  TRY(create_element(vm, target, at, element));
  return at + 1;
}

// https://tc39.es/ecma262/#sec-flattenintoarray
Result<uint64_t> flatten_into(Vm& vm, Object* target, uint64_t at, Sequence source, double depth) {
  TRY(vm.check_stack());
  TRY(vm.poll());
  for (uint64_t index = 0; index < source.length; ++index) {
    Value element = TRY(find_element(vm, source.object, index));
    if (!element.is_empty()) at = TRY(add_flattened(vm, target, at, element, depth));
  }
  return at;
}

// https://tc39.es/ecma262/#sec-array.prototype.flat
Result<Value> array_flat(Vm& vm, const Call& call, Sequence array) {
  double depth = call[0].is_undefined() ? 1 : TRY(to_integer_or_infinity(vm, call[0]));
  Object* result = TRY(species_create(vm, array.object, 0, array.object->dense_length()));
  TRY(flatten_into(vm, result, 0, array, depth));
  return result;
}

Result<Value> remove_one(Vm& vm, Sequence array, uint64_t index) {
  if (array.length == 0) {
    TRY(set_length(vm, array.object, 0));
    return Value::undefined();
  }
  Value element = TRY(get_element(vm, array.object, index));
  TRY(replace_elements(vm, array.object, array.length, index, 1, {}));
  return element;
}

// https://tc39.es/ecma262/#sec-array.prototype.pop
Result<Value> array_pop(Vm& vm, const Call& /*call*/, Sequence array) {
  // An element that is there is deleted without a look at the prototypes.
  Value last = array.object->is<Array>() ? peek_element(array.object, array.length - 1) : Value::empty();
  if (last.is_empty()) return remove_one(vm, array, array.length - 1);
  array.object->elements_[--array.object->elements_header().length] = Value::empty();
  return last;
}

// https://tc39.es/ecma262/#sec-array.prototype.shift
Result<Value> array_shift(Vm& vm, const Call& /*call*/, Sequence array) { return remove_one(vm, array, 0); }

Result<Value> insert_arguments(Vm& vm, const Call& call, Sequence array, uint64_t index) {
  TRY(require_safe_length(vm, array.length + call.count));
  TRY(replace_elements(vm, array.object, array.length, index, 0, call.arguments()));
  return number_of(array.length + call.count);
}

// https://tc39.es/ecma262/#sec-array.prototype.push
[[gnu::always_inline]] inline Result<Value> array_push(Vm& vm, const Call& call, Sequence array) {
  constexpr uint32_t kSmallLength = 1024;  // Growing such an array needs no look at the limits.
  ElementsHeader& header = array.object->elements_header();
  if (call.count != 1 || !is_plain_array(vm, array.object)) return insert_arguments(vm, call, array, array.length);
  if (header.length == header.capacity) [[unlikely]] {
    if (header.length >= kSmallLength) return insert_arguments(vm, call, array, array.length);
    static_cast<Array*>(array.object)->push(vm, call[0]);
  } else {
    array.object->set_dense_element(vm, header.length++, call[0]);
  }
  return Value::int32(static_cast<int32_t>(array.length + 1));
}

// https://tc39.es/ecma262/#sec-array.prototype.unshift
Result<Value> array_unshift(Vm& vm, const Call& call, Sequence array) { return insert_arguments(vm, call, array, 0); }

// https://tc39.es/ecma262/#sec-array.prototype.reverse
Result<Value> array_reverse(Vm& vm, const Call& /*call*/, Sequence array) {
  if (is_plain_array(vm, array.object)) {
    std::ranges::reverse(array.object->elements());
    note_elements_written(vm, array.object, 0, array.length);
    return array.object;
  }
  for (uint64_t lower = 0; lower < array.length / 2; ++lower) {
    uint64_t upper = array.length - 1 - lower;
    Value lower_element = TRY(find_element(vm, array.object, lower));
    Value upper_element = TRY(find_element(vm, array.object, upper));
    if (lower_element.is_empty() && upper_element.is_empty()) continue;
    TRY(put_element(vm, array.object, lower, upper_element));
    TRY(put_element(vm, array.object, upper, lower_element));
  }
  return array.object;
}

// https://tc39.es/ecma262/#sec-array.prototype.slice
Result<Value> array_slice(Vm& vm, const Call& call, Sequence array) {
  uint64_t start = TRY(to_relative_index(vm, call[0], array.length, 0));
  uint64_t end = TRY(to_relative_index(vm, call[1], array.length, array.length));
  return copy_range(vm, array.object, start, std::max(start, end) - start);
}

struct Splice {
  uint64_t start, count;
  std::span<const Value> items;
};

Result<Splice> read_splice_arguments(Vm& vm, const Call& call, uint64_t length) {
  uint64_t start = TRY(to_relative_index(vm, call[0], length, 0));
  uint64_t count = call.count == 0 ? 0 : length - start;
  if (call.count > 1) {
    count =
        static_cast<uint64_t>(std::clamp(TRY(to_integer_or_infinity(vm, call[1])), 0.0, static_cast<double>(count)));
  }
  TRY(require_safe_length(vm, length - count + call.arguments(2).size()));
  return Splice{start, count, call.arguments(2)};
}

// https://tc39.es/ecma262/#sec-array.prototype.splice
Result<Value> array_splice(Vm& vm, const Call& call, Sequence array) {
  Splice splice = TRY(read_splice_arguments(vm, call, array.length));
  Value removed = TRY(copy_range(vm, array.object, splice.start, splice.count));
  TRY(replace_elements(vm, array.object, array.length, splice.start, splice.count, splice.items));
  return removed;
}

Result<Value> spliced_copy(Vm& vm, Sequence array, const Splice& splice) {
  uint64_t length = array.length - splice.count + splice.items.size();
  Array* result = TRY(create_for_copy(vm, array, length, splice.items.size()));
  TRY(copy_elements(vm, array.object, 0, splice.start, result, 0, Holes::ReadThrough));
  uint64_t at = splice.start;
  for (Value item : splice.items) TRY(create_element(vm, result, at++, item));
  TRY(copy_elements(vm, array.object, splice.start + splice.count, length - at, result, at, Holes::ReadThrough));
  return result;
}

// https://tc39.es/ecma262/#sec-array.prototype.tospliced
Result<Value> array_to_spliced(Vm& vm, const Call& call, Sequence array) {
  return spliced_copy(vm, array, TRY(read_splice_arguments(vm, call, array.length)));
}

// https://tc39.es/ecma262/#sec-array.prototype.with
Result<Value> array_with(Vm& vm, const Call& call, Sequence array) {
  double index = TRY(to_index_from_either_end(vm, call[0], array.length));
  if (index < 0 || index >= static_cast<double>(array.length)) return vm.range_error("Invalid index: {}", call[0]);
  const Value items[]{call[1]};
  return spliced_copy(vm, array, {static_cast<uint64_t>(index), 1, items});
}

// https://tc39.es/ecma262/#sec-array.prototype.toreversed
Result<Value> array_to_reversed(Vm& vm, const Call& /*call*/, Sequence array) {
  Array* result = TRY(create_for_copy(vm, array, array.length));
  for (uint64_t index = 0; index < array.length; ++index) {
    TRY(create_element(vm, result, index, TRY(get_element(vm, array.object, array.length - 1 - index))));
  }
  return result;
}

// https://tc39.es/ecma262/#sec-array.prototype.tostring
Result<Value> array_to_string(Vm& vm, const Call& call) {
  Object* object = TRY(receiver_to_object(vm, call));
  Value join = TRY(object->get(vm, Atom::join));
  return call_function(vm, is_callable(join) ? join : vm.intrinsic(Intrinsic::ObjectToString), object);
}

// https://tc39.es/ecma262/#sec-createarrayiterator
template <IterationKind Kind>
Result<Value> array_iterate(Vm& vm, const Call& call) {
  return ArrayIterator::create(vm, TRY(receiver_to_object(vm, call)), Kind);
}

// https://tc39.es/ecma262/#sec-array.prototype-%symbol.unscopables%
Value create_unscopables(Vm& vm) {
  Object* names = Object::create(vm, nullptr, 16);
  for (const char* name : {"at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast", "findLastIndex",
                           "flat", "flatMap", "includes", "keys", "toReversed", "toSorted", "toSpliced", "values"}) {
    names->put_own(vm, vm.key(name), Value::boolean(true));
  }
  return names;
}

// What js/sequence.js leaves to C++.

// (number): ToLength.
Result<Value> measure(Vm& vm, const Call& call) { return number_of(TRY(to_length(vm, call[0]))); }

// (original, length): ArraySpeciesCreate.
Result<Value> create_like(Vm& vm, const Call& call) {
  auto length = static_cast<uint64_t>(call[1].as_number());
  Value species = TRY(array_species(vm, call[0].as_object()));
  if (species.is_undefined()) return Array::create_with_length(vm, length);
  return construct_species(vm, species, length);
}

// (target, index, element): adds the element, flattened by one level, and gives the next index.
Result<Value> collect(Vm& vm, const Call& call) {
  return number_of(TRY(add_flattened(vm, call[0].as_object(), static_cast<uint64_t>(call[1].as_number()), call[2], 1)));
}

// (receiver, method, comparator, copies)
Result<Value> sort(Vm& vm, const Call& call) {
  TRY(require_comparator(vm, call[2]));
  if (call[0].is_nullish()) return incompatible_receiver(vm, call[1], call[0]);
  Object* object = TRY(to_object(vm, call[0]));
  uint64_t length = TRY(get_length(vm, object));
  if (call[3].as_boolean()) {
    Object* original = std::exchange(object, TRY(create_for_copy(vm, {object, length}, length)));
    TRY(copy_elements(vm, original, 0, length, object, 0, Holes::ReadThrough));
  }
  TRY(sort_elements(vm, object, length, call[2]));
  return object;
}

constexpr SelfHostedModule::Native kNatives[]{
    {"measure", measure}, {"createLike", create_like}, {"collect", collect}, {"sortElements", sort}};
constexpr SelfHostedModule kCallingBack{"Array", kNatives};

Object* create_prototype(Vm& vm, Object* prototype) { return make_object<Array>(vm, prototype); }

constexpr PropertySpec kMethods[]{
    method("at", on_array<sequence_at>, 1),
    method("concat", array_concat, 1),
    method("copyWithin", on_array<array_copy_within>, 2),
    method("entries", array_iterate<IterationKind::Entries>, 0),
    method("every", kCallingBack, 1),
    method("fill", on_array<array_fill>, 1),
    method("filter", kCallingBack, 1),
    method("find", kCallingBack, 1),
    method("findIndex", kCallingBack, 1),
    method("findLast", kCallingBack, 1),
    method("findLastIndex", kCallingBack, 1),
    method("flat", on_array<array_flat>, 0),
    method("flatMap", kCallingBack, 1),
    method("forEach", kCallingBack, 1),
    method("includes", on_array<sequence_includes>, 1),
    method("indexOf", on_array<sequence_index_of>, 1),
    method("join", on_array<sequence_join>, 1),
    method("keys", array_iterate<IterationKind::Keys>, 0),
    method("lastIndexOf", on_array<sequence_last_index_of>, 1),
    method("map", kCallingBack, 1),
    method("pop", on_array<array_pop>, 0, NativeId::ArrayPop),
    method("push", on_array<array_push>, 1, NativeId::ArrayPush),
    method("reduce", kCallingBack, 1),
    method("reduceRight", kCallingBack, 1),
    method("reverse", on_array<array_reverse>, 0),
    method("shift", on_array<array_shift>, 0),
    method("slice", on_array<array_slice>, 2),
    method("some", kCallingBack, 1),
    method("sort", kCallingBack, 1),
    method("splice", on_array<array_splice>, 2),
    method("toLocaleString", on_array<sequence_to_locale_string>, 0),
    method("toReversed", on_array<array_to_reversed>, 0),
    method("toSorted", kCallingBack, 1),
    method("toSpliced", on_array<array_to_spliced>, 2),
    intrinsic("toString", Intrinsic::ArrayToString),
    method("unshift", on_array<array_unshift>, 1),
    intrinsic("values", Intrinsic::ArrayValues),
    method("with", on_array<array_with>, 2),
    intrinsic(WellKnown::iterator, Intrinsic::ArrayValues),
    computed(WellKnown::unscopables, create_unscopables, kConfigurable),
};

}  // namespace

constexpr ObjectSpec kArrayPrototypeSpec{.properties = kMethods, .create = create_prototype};
constexpr ObjectSpec kArrayToStringSpec{.name = "toString", .entry = array_to_string};
constexpr ObjectSpec kArrayValuesSpec{
    .name = "values", .entry = array_iterate<IterationKind::Values>, .id = NativeId::ArrayValues};

}  // namespace retrace
