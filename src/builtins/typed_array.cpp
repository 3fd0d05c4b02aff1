// https://tc39.es/ecma262/#sec-the-%typedarray%-intrinsic-object
// https://tc39.es/ecma262/#sec-typedarray-constructors
#include "builtins/typed_array.h"

#include "builtins/array_like.h"
#include "builtins/typed_memory.h"
#include "runtime/array_buffer.h"
#include "runtime/iteration.h"
#include "runtime/raw_element.h"

namespace retrace {

// clang-format off
#define ELEMENT_TYPES(TYPE)                                                                                            \
  TYPE(Int8) TYPE(Uint8) TYPE(Uint8Clamped) TYPE(Int16) TYPE(Uint16) TYPE(Int32) TYPE(Uint32) TYPE(Float16)            \
  TYPE(Float32) TYPE(Float64) TYPE(BigInt64) TYPE(BigUint64)
// clang-format on

namespace {

#define TYPE(name) #name "Array",
constexpr const char* kNames[]{ELEMENT_TYPES(TYPE)};
#undef TYPE

// An array of all that an iterable gives, or else the array-like itself.
Result<Object*> gather_values(Vm& vm, Value source) {
  if (Array* plain = as_plainly_iterable(vm, source)) return copy_plain_array(vm, plain);
  Value method = TRY(get_method(vm, source, WellKnown::iterator));
  if (method.is_undefined()) return to_object(vm, source);
  IteratorRecord record = TRY(get_iterator_from_method(vm, source, method));
  Array* values = Array::create(vm);
  for (;;) {
    Value value = TRY(iterator_step(vm, record.iterator, record.next));
    if (value.is_empty()) return values;
    values->push(vm, value);
  }
}

Result<void> require_aligned(Vm& vm, ElementType type, const char* what, uint64_t bytes) {
  if (bytes % element_size(type) == 0) return {};
  return vm.range_error("{} of {} should be a multiple of {}", what, constructor_name(type),
                        static_cast<double>(element_size(type)));
}

Result<Object*> derived_prototype(Vm& vm, const Call& call, ElementType type) {
  if (call.new_target == Value(call.callee())) return static_cast<Object*>(nullptr);
  return prototype_from_constructor(vm, call.new_target, prototype_of(type));
}

// https://tc39.es/ecma262/#sec-typedarray
Result<Value> construct_of_type(Vm& vm, const Call& call, ElementType type) {
  TRY(require_new(vm, call));
  if (!call[0].is_object()) {
    uint64_t length = TRY(to_index(vm, call[0]));
    return TypedArray::create(vm, type, length, TRY(derived_prototype(vm, call, type)));
  }
  Object* prototype = TRY(derived_prototype(vm, call, type));
  if (call[0].is<TypedArray>()) return copy_typed_array(vm, TRY(require_typed_array(vm, call[0])), type, prototype);
  if (auto* buffer = call[0].as_if<ArrayBuffer>()) {
    uint64_t offset = TRY(to_index(vm, call[1]));
    TRY(require_aligned(vm, type, "Start offset", offset));
    if (call[2].is_undefined()) return create_view(vm, type, buffer, offset, std::nullopt, prototype);
    return create_view(vm, type, buffer, offset, TRY(to_index(vm, call[2])), prototype);
  }
  Object* values = TRY(gather_values(vm, call[0]));
  uint64_t length = TRY(get_length(vm, values));
  TypedArray* array = TRY(TypedArray::create(vm, type, length, prototype));
  TRY(set_from_array_like(vm, array, 0, values, length));
  return array;
}

template <ElementType Type>
Result<Value> concrete_constructor(Vm& vm, const Call& call) {
  return construct_of_type(vm, call, Type);
}

Result<Value> abstract_constructor(Vm& vm, const Call& /*call*/) {
  return vm.type_error("Abstract class TypedArray not directly constructable");
}

Result<void> require_constructor(Vm& vm, Value value) {
  if (!is_constructor(value)) return vm.type_error("{} is not a constructor", value);
  return {};
}

Result<TypedArray*> construct_with_length(Vm& vm, Value constructor, uint64_t length) {
  const Value arguments[]{Value::integer(static_cast<int64_t>(length))};
  return construct_typed_array(vm, constructor, arguments);
}

// https://tc39.es/ecma262/#sec-%typedarray%.from
Result<Value> typed_array_from(Vm& vm, const Call& call) {
  TRY(require_constructor(vm, call.receiver()));
  if (!call[1].is_undefined()) TRY(require_callable(vm, call[1]));
  Object* values = TRY(gather_values(vm, call[0]));
  uint64_t length = TRY(get_length(vm, values));
  TypedArray* array = TRY(construct_with_length(vm, call.receiver(), length));
  if (call[1].is_undefined()) {
    TRY(set_from_array_like(vm, array, 0, values, length));
    return array;
  }
  for (uint64_t index = 0; index < length; ++index) {
    Value value = TRY(get_element(vm, values, index));
    Value position = Value::integer(static_cast<int64_t>(index));
    TRY(array->set(vm, index, TRY(call_function(vm, call[1], call[2], value, position))));
  }
  return array;
}

// https://tc39.es/ecma262/#sec-%typedarray%.of
Result<Value> typed_array_of(Vm& vm, const Call& call) {
  TRY(require_constructor(vm, call.receiver()));
  TypedArray* array = TRY(construct_with_length(vm, call.receiver(), call.count));
  for (uint32_t index = 0; index < call.count; ++index) TRY(array->set(vm, index, call[index]));
  return array;
}

constexpr PropertySpec kFunctions[]{
    method("from", typed_array_from, 1),
    method("of", typed_array_of, 0),
    kSpeciesGetter,
};

template <ElementType Type>
constexpr PropertySpec kElementSize[]{constant("BYTES_PER_ELEMENT", element_size(Type))};

template <ElementType Type>
constexpr ObjectSpec kConstructorSpec{
    .name = kNames[static_cast<size_t>(Type)],
    .entry = concrete_constructor<Type>,
    .length = 3,
    .is_constructor = true,
    .prototype = Intrinsic::TypedArray,
    .properties = kElementSize<Type>,
    .more_properties = Type == ElementType::Uint8 ? kUint8ArrayFunctions : std::span<const PropertySpec>(),
};

template <ElementType Type>
constexpr ObjectSpec kPrototypeSpec{
    .prototype = Intrinsic::TypedArrayPrototype,
    .properties = kElementSize<Type>,
    .more_properties = Type == ElementType::Uint8 ? kUint8ArrayMethods : std::span<const PropertySpec>(),
};

}  // namespace

const char* constructor_name(ElementType type) { return kNames[static_cast<size_t>(type)]; }

Result<TypedArray*> require_typed_array(Vm& vm, Value value) {
  auto* array = value.as_if<TypedArray>();
  if (array == nullptr) return vm.type_error("{} is not a typed array", value);
  TRY(array->require_in_bounds(vm));
  return array;
}

Result<void> require_same_content(Vm& vm, ElementType one, ElementType other) {
  if (holds_bigints(one) == holds_bigints(other)) return {};
  return vm.type_error("Cannot mix the elements of {} and {}", constructor_name(one), constructor_name(other));
}

Result<TypedArray*> create_view(Vm& vm, ElementType type, ArrayBuffer* buffer, uint64_t byte_offset,
                                std::optional<uint64_t> length, Object* prototype) {
  TRY(buffer->require_attached(vm));
  if (!length && !buffer->is_resizable) TRY(require_aligned(vm, type, "Byte length", buffer->byte_length));
  if (byte_offset > buffer->byte_length) {
    return vm.range_error("Start offset {} is outside the bounds of the buffer", static_cast<double>(byte_offset));
  }
  size_t room = (buffer->byte_length - byte_offset) >> element_shift(type);
  if (length > room) return vm.range_error("Invalid typed array length: {}", static_cast<double>(*length));
  size_t declared_length = length.value_or(buffer->is_resizable ? TypedArray::kTracksBuffer : room);
  return TypedArray::create(vm, type, buffer, byte_offset, declared_length, prototype);
}

Result<TypedArray*> copy_typed_array(Vm& vm, const TypedArray* source, ElementType type, Object* prototype) {
  TRY(require_same_content(vm, source->type, type));
  TypedArray* copy = TRY(TypedArray::create(vm, type, source->length, prototype));
  convert_memory(vm, source, copy, 0);
  return copy;
}

Result<TypedArray*> construct_typed_array(Vm& vm, Value constructor, std::span<const Value> arguments) {
  TypedArray* array = TRY(require_typed_array(vm, TRY(construct_with_list(vm, constructor, arguments, constructor))));
  if (arguments.size() == 1 && static_cast<double>(array->length) < arguments[0].as_number()) {
    return vm.type_error("The constructor gave a typed array that is too short");
  }
  return array;
}

Result<void> set_from_array_like(Vm& vm, TypedArray* target, size_t at, Object* source, uint64_t count) {
  ElementType type = target->type;
  for (uint64_t index = 0; index < count; ++index) {
    Value value = TRY(to_element_value(vm, type, TRY(get_element(vm, source, index))));
    if (at + index < target->length) store_element(type, target->address_of(at + index), value);
  }
  return {};
}

constexpr ObjectSpec kTypedArraySpec{
    .name = "TypedArray", .entry = abstract_constructor, .is_constructor = true, .properties = kFunctions};

#define TYPE(name)                                                               \
  constexpr ObjectSpec k##name##ArraySpec = kConstructorSpec<ElementType::name>; \
  constexpr ObjectSpec k##name##ArrayPrototypeSpec = kPrototypeSpec<ElementType::name>;
ELEMENT_TYPES(TYPE)
#undef TYPE

}  // namespace retrace
