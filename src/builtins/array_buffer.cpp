// https://tc39.es/ecma262/#sec-arraybuffer-objects
// https://tc39.es/ecma262/#sec-sharedarraybuffer-objects
//
// With one agent, a shared buffer is one that cannot be detached and cannot shrink.
#include "runtime/array_buffer.h"

#include <algorithm>
#include <cstring>

#include "builtins/spec.h"

namespace retrace {

namespace {

using BufferMethod = Result<Value>(Vm&, const Call&, ArrayBuffer*);

template <CellKind Kind, BufferMethod* Run>
Result<Value> on_kind(Vm& vm, const Call& call) {
  if (!call.receiver().is_kind(Kind)) return incompatible_receiver(vm, call);
  return Run(vm, call, call.receiver().as<ArrayBuffer>());
}
template <BufferMethod* Run>
constexpr Entry kOnUnshared = on_kind<CellKind::ArrayBuffer, Run>;
template <BufferMethod* Run>
constexpr Entry kOnShared = on_kind<CellKind::SharedArrayBuffer, Run>;

// https://tc39.es/ecma262/#sec-getarraybuffermaxbytelengthoption
Result<std::optional<uint64_t>> read_maximum(Vm& vm, Value options) {
  Value maximum = options.is_object() ? TRY(options.as_object()->get(vm, vm.key("maxByteLength"))) : Value::undefined();
  if (maximum.is_undefined()) return std::nullopt;
  return TRY(to_index(vm, maximum));
}

Thrown exceeds_maximum(Vm& vm) { return vm.range_error("The length exceeds the buffer's maxByteLength"); }

// https://tc39.es/ecma262/#sec-arraybuffer-length
template <typename Buffer, Intrinsic Prototype>
Result<Value> buffer_constructor(Vm& vm, const Call& call) {
  TRY(require_new(vm, call));
  uint64_t length = TRY(to_index(vm, call[0]));
  std::optional<uint64_t> maximum = TRY(read_maximum(vm, call[1]));
  if (maximum && length > *maximum) return exceeds_maximum(vm);
  Buffer* buffer = TRY(create_from_constructor<Buffer>(vm, call, Prototype));
  TRY(buffer->allocate(vm, length, maximum));
  return buffer;
}

// https://tc39.es/ecma262/#sec-arraybuffer.isview
Result<Value> buffer_is_view(Vm& /*vm*/, const Call& call) {
  return Value::boolean(call[0].is_kind(CellKind::TypedArray) || call[0].is_kind(CellKind::DataView));
}

Result<Value> buffer_byte_length(Vm& /*vm*/, const Call& /*call*/, ArrayBuffer* buffer) {
  return Value::integer(static_cast<int64_t>(buffer->byte_length));
}

Result<Value> buffer_max_byte_length(Vm& /*vm*/, const Call& /*call*/, ArrayBuffer* buffer) {
  return Value::integer(static_cast<int64_t>(buffer->max_byte_length));
}

Result<Value> buffer_detached(Vm& /*vm*/, const Call& /*call*/, ArrayBuffer* buffer) {
  return Value::boolean(buffer->is_detached());
}

Result<Value> buffer_resizable(Vm& /*vm*/, const Call& /*call*/, ArrayBuffer* buffer) {
  return Value::boolean(buffer->is_resizable);
}

// https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize
// https://tc39.es/ecma262/#sec-sharedarraybuffer.prototype.grow
Result<Value> buffer_resize(Vm& vm, const Call& call, ArrayBuffer* buffer) {
  if (!buffer->is_resizable) return vm.type_error("The buffer was created without a maxByteLength");
  uint64_t length = TRY(to_index(vm, call[0]));
  TRY(buffer->require_attached(vm));
  if (length > buffer->max_byte_length) return exceeds_maximum(vm);
  if (buffer->is_shared() && length < buffer->byte_length) return vm.range_error("A SharedArrayBuffer cannot shrink");
  TRY(buffer->resize(vm, length));
  return Value::undefined();
}

// https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice
Result<Value> buffer_slice(Vm& vm, const Call& call, ArrayBuffer* buffer) {
  TRY(buffer->require_attached(vm));
  uint64_t length = buffer->byte_length;
  uint64_t start = TRY(to_relative_index(vm, call[0], length, 0));
  uint64_t count = std::max(start, TRY(to_relative_index(vm, call[1], length, length))) - start;

  Value species =
      TRY(species_constructor(vm, buffer, buffer->is_shared() ? Intrinsic::SharedArrayBuffer : Intrinsic::ArrayBuffer));
  const Value arguments[]{Value::integer(static_cast<int64_t>(count))};
  Object* made = TRY(construct_with_list(vm, species, arguments, species));
  if (made->kind != buffer->kind || made == buffer) {
    return vm.type_error("The species constructor did not give a new buffer of the same kind");
  }
  auto* copy = static_cast<ArrayBuffer*>(made);
  TRY(copy->require_attached(vm));
  if (copy->byte_length < count) return vm.type_error("The species constructor gave a buffer that is too short");

  TRY(buffer->require_attached(vm));
  if (start < buffer->byte_length) {
    std::memcpy(copy->data, buffer->data + start, std::min(count, buffer->byte_length - start));
  }
  return copy;
}

// https://tc39.es/ecma262/#sec-arraybuffercopyanddetach
template <bool StaysResizable>
Result<Value> buffer_transfer(Vm& vm, const Call& call, ArrayBuffer* buffer) {
  uint64_t length = call[0].is_undefined() ? buffer->byte_length : TRY(to_index(vm, call[0]));
  TRY(buffer->require_attached(vm));
  if (!StaysResizable || !buffer->is_resizable) return buffer->transfer(vm, length, std::nullopt);
  if (length > buffer->max_byte_length) return exceeds_maximum(vm);
  return buffer->transfer(vm, length, buffer->max_byte_length);
}

constexpr PropertySpec kFunctions[]{method("isView", buffer_is_view, 1), kSpeciesGetter};
constexpr PropertySpec kMethods[]{
    getter("byteLength", kOnUnshared<buffer_byte_length>),
    getter("detached", kOnUnshared<buffer_detached>),
    getter("maxByteLength", kOnUnshared<buffer_max_byte_length>),
    getter("resizable", kOnUnshared<buffer_resizable>),
    method("resize", kOnUnshared<buffer_resize>, 1),
    method("slice", kOnUnshared<buffer_slice>, 2),
    method("transfer", kOnUnshared<buffer_transfer<true>>, 0),
    method("transferToFixedLength", kOnUnshared<buffer_transfer<false>>, 0),
    to_string_tag("ArrayBuffer"),
};

constexpr PropertySpec kSharedFunctions[]{kSpeciesGetter};
constexpr PropertySpec kSharedMethods[]{
    getter("byteLength", kOnShared<buffer_byte_length>), method("grow", kOnShared<buffer_resize>, 1),
    getter("growable", kOnShared<buffer_resizable>),     getter("maxByteLength", kOnShared<buffer_max_byte_length>),
    method("slice", kOnShared<buffer_slice>, 2),         to_string_tag("SharedArrayBuffer"),
};

}  // namespace

constexpr ObjectSpec kArrayBufferSpec{
    .name = "ArrayBuffer",
    .entry = buffer_constructor<ArrayBuffer, Intrinsic::ArrayBufferPrototype>,
    .length = 1,
    .is_constructor = true,
    .properties = kFunctions,
};
constexpr ObjectSpec kArrayBufferPrototypeSpec{.properties = kMethods};

constexpr ObjectSpec kSharedArrayBufferSpec{
    .name = "SharedArrayBuffer",
    .entry = buffer_constructor<SharedArrayBuffer, Intrinsic::SharedArrayBufferPrototype>,
    .length = 1,
    .is_constructor = true,
    .properties = kSharedFunctions,
};
constexpr ObjectSpec kSharedArrayBufferPrototypeSpec{.properties = kSharedMethods};

}  // namespace retrace
