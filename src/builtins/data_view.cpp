// https://tc39.es/ecma262/#sec-dataview-objects
#include "builtins/data_view.h"

#include <bit>

#include "builtins/spec.h"
#include "runtime/array_buffer.h"
#include "runtime/raw_element.h"

namespace retrace {

namespace {

Result<void> require_range(Vm& vm, size_t buffer_length, uint64_t offset, uint64_t length) {
  if (offset + length > buffer_length) return vm.range_error("The DataView would be outside the bounds of its buffer");
  return {};
}

// https://tc39.es/ecma262/#sec-dataview-buffer-byteoffset-bytelength
Result<Value> data_view_constructor(Vm& vm, const Call& call) {
  TRY(require_new(vm, call));
  auto* buffer = call[0].as_if<ArrayBuffer>();
  if (buffer == nullptr) return vm.type_error("First argument to DataView constructor must be an ArrayBuffer");
  uint64_t offset = TRY(to_index(vm, call[1]));
  TRY(buffer->require_attached(vm));
  size_t buffer_length = buffer->byte_length;
  TRY(require_range(vm, buffer_length, offset, 0));
  uint64_t length = TRY(to_index(vm, call[2]));
  TRY(require_range(vm, buffer_length, offset, length));

  DataView* view = TRY(create_from_constructor<DataView>(vm, call, Intrinsic::DataViewPrototype));
  TRY(buffer->require_attached(vm));
  TRY(require_range(vm, buffer->byte_length, offset, length));
  view->buffer.set(vm, view, buffer);
  view->byte_offset = offset;
  view->declared_length = call[2].is_undefined() ? TypedArray::kTracksBuffer : length;
  return view;
}

Result<Value> data_view_buffer(Vm& vm, const Call& call) { return TRY(receiver_as<DataView>(vm, call))->buffer.get(); }

Result<Value> data_view_byte_length(Vm& vm, const Call& call) {
  return Value::integer(static_cast<int64_t>(TRY(TRY(receiver_as<DataView>(vm, call))->byte_length(vm))));
}

Result<Value> data_view_byte_offset(Vm& vm, const Call& call) {
  const DataView* view = TRY(receiver_as<DataView>(vm, call));
  TRY(view->byte_length(vm));
  return Value::integer(static_cast<int64_t>(view->byte_offset));
}

Result<uint64_t> to_offset(Vm& vm, Value value) {
  if (value.is_int32() && value.as_int32() >= 0) [[likely]]
    return value.as_int32();
  return to_index(vm, value);
}

static_assert(std::endian::native == std::endian::little);

// Turns the low `size` bytes from the machine's order to the one asked for, or back.
uint64_t in_byte_order(uint64_t bytes, size_t size, Value little_endian) {
  return to_boolean(little_endian) ? bytes : __builtin_bswap64(bytes) >> (64 - 8 * size);
}

// https://tc39.es/ecma262/#sec-getviewvalue
template <ElementType Type>
Result<Value> data_view_get(Vm& vm, const Call& call) {
  const DataView* view = TRY(receiver_as<DataView>(vm, call));
  uint64_t bytes = 0;
  std::memcpy(&bytes, TRY(view->address_of(vm, TRY(to_offset(vm, call[0])), element_size(Type))), element_size(Type));
  bytes = in_byte_order(bytes, element_size(Type), call[1]);
  return load_element(vm, Type, &bytes);
}

// https://tc39.es/ecma262/#sec-setviewvalue
template <ElementType Type>
Result<Value> data_view_set(Vm& vm, const Call& call) {
  const DataView* view = TRY(receiver_as<DataView>(vm, call));
  uint64_t offset = TRY(to_offset(vm, call[0]));
  uint64_t bytes = 0;
  store_element(Type, &bytes, TRY(to_element_value(vm, Type, call[1])));
  bytes = in_byte_order(bytes, element_size(Type), call[2]);
  std::memcpy(TRY(view->address_of(vm, offset, element_size(Type))), &bytes, element_size(Type));
  return Value::undefined();
}

#define ACCESSORS(type) \
  method("get" #type, data_view_get<ElementType::type>, 1), method("set" #type, data_view_set<ElementType::type>, 2)

constexpr PropertySpec kMethods[]{
    getter("buffer", data_view_buffer),
    getter("byteLength", data_view_byte_length),
    getter("byteOffset", data_view_byte_offset),
    ACCESSORS(Int8),
    ACCESSORS(Uint8),
    ACCESSORS(Int16),
    ACCESSORS(Uint16),
    ACCESSORS(Int32),
    ACCESSORS(Uint32),
    ACCESSORS(Float16),
    ACCESSORS(Float32),
    ACCESSORS(Float64),
    ACCESSORS(BigInt64),
    ACCESSORS(BigUint64),
    to_string_tag("DataView"),
};

#undef ACCESSORS

}  // namespace

constexpr ObjectSpec kDataViewSpec{
    .name = "DataView", .entry = data_view_constructor, .length = 1, .is_constructor = true};
constexpr ObjectSpec kDataViewPrototypeSpec{.properties = kMethods};

}  // namespace retrace
