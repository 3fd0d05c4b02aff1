// https://tc39.es/ecma262/#sec-properties-of-the-%typedarrayprototype%-object
//
// Any conversion of an argument may resize or detach the buffer, so memory is touched only after a fresh look at it.
#include <algorithm>
#include <cstring>

#include "builtins/self_hosted.h"
#include "builtins/sequence.h"
#include "builtins/sort.h"
#include "builtins/species.h"
#include "builtins/typed_array.h"
#include "builtins/typed_memory.h"
#include "runtime/array_buffer.h"
#include "runtime/iteration.h"
#include "runtime/raw_element.h"

namespace retrace {

namespace {

Result<TypedArray*> valid_receiver(Vm& vm, const Call& call) {
  TypedArray* array = TRY(receiver_as<TypedArray>(vm, call));
  TRY(array->require_in_bounds(vm));
  return array;
}

template <SequenceMethod* Run>
Result<Value> on_sequence(Vm& vm, const Call& call) {
  TypedArray* array = TRY(valid_receiver(vm, call));
  return Run(vm, call, {array, array->length});
}

Value number_of(uint64_t count) { return Value::integer(static_cast<int64_t>(count)); }

// https://tc39.es/ecma262/#typedarray-species-create
Result<TypedArray*> construct_species(Vm& vm, TypedArray* exemplar, std::span<const Value> arguments) {
  Value species = TRY(species_constructor(vm, exemplar, constructor_of(exemplar->type)));
  TypedArray* result = TRY(construct_typed_array(vm, species, arguments));
  TRY(require_same_content(vm, exemplar->type, result->type));
  return result;
}

Result<TypedArray*> species_create(Vm& vm, TypedArray* exemplar, uint64_t length) {
  if (has_default_species(vm, exemplar, constructor_of(exemplar->type))) {
    return TypedArray::create(vm, exemplar->type, length);
  }
  const Value arguments[]{number_of(length)};
  return construct_species(vm, exemplar, arguments);
}

Result<Value> typed_array_buffer(Vm& vm, const Call& call) {
  return TRY(receiver_as<TypedArray>(vm, call))->buffer.get();
}

Result<Value> typed_array_byte_length(Vm& vm, const Call& call) {
  return number_of(TRY(receiver_as<TypedArray>(vm, call))->bytes().size());
}

Result<Value> typed_array_byte_offset(Vm& vm, const Call& call) {
  const TypedArray* array = TRY(receiver_as<TypedArray>(vm, call));
  return number_of(array->is_out_of_bounds() ? 0 : array->byte_offset);
}

Result<Value> typed_array_length(Vm& vm, const Call& call) {
  return number_of(TRY(receiver_as<TypedArray>(vm, call))->length);
}

Result<Value> typed_array_tag(Vm& vm, const Call& call) {
  const auto* array = call.receiver().as_if<TypedArray>();
  return array == nullptr ? Value::undefined() : vm.intern(constructor_name(array->type));
}

// https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin
Result<Value> typed_array_copy_within(Vm& vm, const Call& call) {
  TypedArray* array = TRY(valid_receiver(vm, call));
  uint64_t length = array->length;
  uint64_t to = TRY(to_relative_index(vm, call[0], length, 0));
  uint64_t from = TRY(to_relative_index(vm, call[1], length, 0));
  uint64_t end = TRY(to_relative_index(vm, call[2], length, length));
  if (end <= from || to == length) return array;
  TRY(array->require_in_bounds(vm));
  length = std::min(length, array->length);
  if (std::max(from, to) >= length) return array;
  uint64_t count = std::min(end - from, length - std::max(from, to));
  std::memmove(array->address_of(to), array->address_of(from), count << element_shift(array->type));
  return array;
}

// https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill
Result<Value> typed_array_fill(Vm& vm, const Call& call) {
  TypedArray* array = TRY(valid_receiver(vm, call));
  uint64_t length = array->length;
  Value value = TRY(to_element_value(vm, array->type, call[0]));
  uint64_t start = TRY(to_relative_index(vm, call[1], length, 0));
  uint64_t end = TRY(to_relative_index(vm, call[2], length, length));
  TRY(array->require_in_bounds(vm));
  fill_memory(array, start, std::min(end, array->length), value);
  return array;
}

// https://tc39.es/ecma262/#sec-%typedarray%.prototype.reverse
template <bool Copies>
Result<Value> typed_array_reverse(Vm& vm, const Call& call) {
  TypedArray* array = TRY(valid_receiver(vm, call));
  if (Copies) array = TRY(copy_typed_array(vm, array, array->type));
  reverse_memory(array);
  return array;
}

// https://tc39.es/ecma262/#sec-%typedarray%.prototype.set
Result<Value> typed_array_set(Vm& vm, const Call& call) {
  TypedArray* target = TRY(receiver_as<TypedArray>(vm, call));
  double offset = TRY(to_integer_or_infinity(vm, call[1]));
  if (offset < 0) return vm.range_error("Offset is out of bounds");
  TRY(target->require_in_bounds(vm));
  auto room = static_cast<double>(target->length) - offset;

  Object* source = TRY(to_object(vm, call[0]));
  const auto* typed = Value(source).as_if<TypedArray>();
  if (typed != nullptr) TRY(typed->require_in_bounds(vm));
  uint64_t count = typed != nullptr ? typed->length : TRY(get_length(vm, source));
  if (static_cast<double>(count) > room) return vm.range_error("Offset is out of bounds");
  if (typed != nullptr) {
    TRY(require_same_content(vm, typed->type, target->type));
    convert_memory(vm, typed, target, static_cast<size_t>(offset));
  } else {
    TRY(set_from_array_like(vm, target, static_cast<size_t>(offset), source, count));
  }
  return Value::undefined();
}

// https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice
Result<Value> typed_array_slice(Vm& vm, const Call& call) {
  TypedArray* array = TRY(valid_receiver(vm, call));
  uint64_t length = array->length;
  uint64_t start = TRY(to_relative_index(vm, call[0], length, 0));
  uint64_t end = std::max(start, TRY(to_relative_index(vm, call[1], length, length)));
  TypedArray* result = TRY(species_create(vm, array, end - start));
  if (start == end) return result;
  TRY(array->require_in_bounds(vm));
  if (start >= array->length) return result;
  uint64_t count = std::min(end, array->length) - start;
  if (result->type != array->type) {
    for (uint64_t index = 0; index < count; ++index) TRY(result->set(vm, index, array->get(vm, start + index)));
    return result;
  }
  size_t size = count << element_shift(array->type);
  const uint8_t* from = array->address_of(start);
  if (result->buffer.get() != array->buffer.get()) {
    std::memcpy(result->data, from, size);
  } else {
    // A species may overlap its source, and then the order shows.
    for (size_t offset = 0; offset < size; ++offset) result->data[offset] = from[offset];
  }
  return result;
}

// https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray
Result<Value> typed_array_subarray(Vm& vm, const Call& call) {
  TypedArray* array = TRY(receiver_as<TypedArray>(vm, call));
  uint64_t length = array->length;
  uint64_t start = TRY(to_relative_index(vm, call[0], length, 0));
  uint64_t count = std::max(start, TRY(to_relative_index(vm, call[1], length, length))) - start;
  uint64_t offset = array->byte_offset + (start << element_shift(array->type));
  bool tracks = array->declared_length == TypedArray::kTracksBuffer && call[1].is_undefined();
  if (has_default_species(vm, array, constructor_of(array->type))) {
    return create_view(vm, array->type, array->buffer, offset, tracks ? std::nullopt : std::optional(count));
  }
  const Value arguments[]{array->buffer.get(), number_of(offset), number_of(count)};
  return construct_species(vm, array, std::span(arguments, tracks ? 2 : 3));
}

// https://tc39.es/ecma262/#sec-%typedarray%.prototype.with
Result<Value> typed_array_with(Vm& vm, const Call& call) {
  TypedArray* array = TRY(valid_receiver(vm, call));
  uint64_t length = array->length;
  double index = TRY(to_index_from_either_end(vm, call[0], length));
  Value value = TRY(to_element_value(vm, array->type, call[1]));
  if (index < 0 || index >= static_cast<double>(array->length)) return vm.range_error("Invalid index: {}", call[0]);
  TypedArray* result = TRY(TypedArray::create(vm, array->type, length));
  uint64_t kept = std::min(length, array->length);
  std::memcpy(result->data, array->data, kept << element_shift(array->type));
  for (; kept < length; ++kept) TRY(result->set(vm, kept, Value::undefined()));
  TRY(result->set(vm, static_cast<size_t>(index), value));
  return result;
}

template <IterationKind Kind>
Result<Value> typed_array_iterate(Vm& vm, const Call& call) {
  return ArrayIterator::create(vm, TRY(valid_receiver(vm, call)), Kind);
}

// What js/sequence.js leaves to C++.

// The first argument, which is the receiver of the method that the second names.
Result<TypedArray*> passed_receiver(Vm& vm, const Call& call) {
  auto* array = call[0].as_if<TypedArray>();
  if (array == nullptr) return incompatible_receiver(vm, call[1], call[0]);
  TRY(array->require_in_bounds(vm));
  return array;
}

Result<Value> measure(Vm& vm, const Call& call) { return number_of(TRY(passed_receiver(vm, call))->length); }

// (exemplar, length)
Result<Value> create_like(Vm& vm, const Call& call) {
  return species_create(vm, call[0].as<TypedArray>(), static_cast<uint64_t>(call[1].as_number()));
}

// (exemplar, array): a typed array of those elements.
Result<Value> collect(Vm& vm, const Call& call) {
  auto* elements = call[1].as<Array>();
  TypedArray* result = TRY(species_create(vm, call[0].as<TypedArray>(), elements->length()));
  TRY(set_from_array_like(vm, result, 0, elements, elements->length()));
  return result;
}

// (receiver, method, comparator, copies). https://tc39.es/ecma262/#sec-%typedarray%.prototype.sort
Result<Value> sort(Vm& vm, const Call& call) {
  TRY(require_comparator(vm, call[2]));
  TypedArray* array = TRY(passed_receiver(vm, call));
  if (call[3].as_boolean()) array = TRY(copy_typed_array(vm, array, array->type));
  if (call[2].is_undefined()) {
    sort_memory(array);
  } else {
    TRY(sort_elements(vm, array, array->length, call[2]));
  }
  return array;
}

constexpr SelfHostedModule::Native kNatives[]{
    {"measure", measure}, {"createLike", create_like}, {"collect", collect}, {"sortElements", sort}};
constexpr SelfHostedModule kCallingBack{"TypedArray", kNatives};

constexpr PropertySpec kMethods[]{
    method("at", on_sequence<sequence_at>, 1),
    getter("buffer", typed_array_buffer),
    getter("byteLength", typed_array_byte_length),
    getter("byteOffset", typed_array_byte_offset),
    method("copyWithin", typed_array_copy_within, 2),
    method("entries", typed_array_iterate<IterationKind::Entries>, 0),
    method("every", kCallingBack, 1),
    method("fill", typed_array_fill, 1),
    method("filter", kCallingBack, 1),
    method("find", kCallingBack, 1),
    method("findIndex", kCallingBack, 1),
    method("findLast", kCallingBack, 1),
    method("findLastIndex", kCallingBack, 1),
    method("forEach", kCallingBack, 1),
    method("includes", on_sequence<sequence_includes>, 1),
    method("indexOf", on_sequence<sequence_index_of>, 1),
    method("join", on_sequence<sequence_join>, 1),
    method("keys", typed_array_iterate<IterationKind::Keys>, 0),
    method("lastIndexOf", on_sequence<sequence_last_index_of>, 1),
    getter("length", typed_array_length, NativeId::TypedArrayLength),
    method("map", kCallingBack, 1),
    method("reduce", kCallingBack, 1),
    method("reduceRight", kCallingBack, 1),
    method("reverse", typed_array_reverse<false>, 0),
    method("set", typed_array_set, 1),
    method("slice", typed_array_slice, 2),
    method("some", kCallingBack, 1),
    method("sort", kCallingBack, 1),
    method("subarray", typed_array_subarray, 2),
    method("toLocaleString", on_sequence<sequence_to_locale_string>, 0),
    method("toReversed", typed_array_reverse<true>, 0),
    method("toSorted", kCallingBack, 1),
    intrinsic("toString", Intrinsic::ArrayToString),
    method("values", typed_array_iterate<IterationKind::Values>, 0),
    method("with", typed_array_with, 2),
    alias(WellKnown::iterator, "values"),
    getter(WellKnown::toStringTag, typed_array_tag),
};

}  // namespace

constexpr ObjectSpec kTypedArrayPrototypeSpec{.properties = kMethods};

}  // namespace retrace
