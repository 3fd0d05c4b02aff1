// Memory that C++ and scripts both use in place.
#include "api/core.h"
#include "runtime/array_buffer.h"
#include "runtime/typed_array.h"

namespace retrace::api::detail {

namespace {

struct ElementInfo {
  ElementType type;
  const char* description;
};

// By Element.
constexpr ElementInfo kElements[]{
    {ElementType::Uint8, "an ArrayBuffer or a typed array"},
    {ElementType::Int8, "an Int8Array"},
    {ElementType::Uint8, "a Uint8Array"},
    {ElementType::Int16, "an Int16Array"},
    {ElementType::Uint16, "a Uint16Array"},
    {ElementType::Int32, "an Int32Array"},
    {ElementType::Uint32, "a Uint32Array"},
    {ElementType::Float32, "a Float32Array"},
    {ElementType::Float64, "a Float64Array"},
    {ElementType::BigInt64, "a BigInt64Array"},
    {ElementType::BigUint64, "a BigUint64Array"},
};

}  // namespace

Result<Value> share(const Realm& realm, Element element, std::span<std::byte> bytes, std::shared_ptr<void> owner) {
  return enter(realm.global(), [&](Core& core, Vm& vm, RawValue) -> RawResult<RawValue> {
    ElementType type = kElements[static_cast<size_t>(element)].type;
    if (bytes.empty()) return TypedArray::create(vm, type, 0);
    if (bytes.size() > ArrayBuffer::kMaxByteLength) return vm.range_error("A buffer must be smaller than 4 GiB");
    ArrayBuffer* buffer = ArrayBuffer::borrow(vm, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()},
                                              Owned::create(core, std::move(owner)));
    return TypedArray::create(vm, type, buffer, 0, bytes.size() / element_size(type));
  });
}

Result<std::span<std::byte>> view(const Value& value, Element element) {
  const ElementInfo& wanted = kElements[static_cast<size_t>(element)];
  const auto* array = peek(value).as_if<TypedArray>();
  if (array != nullptr && (element == Element::Byte || array->type == wanted.type))
    return std::as_writable_bytes(array->bytes());
  const auto* buffer = peek(value).as_if<ArrayBuffer>();
  if (buffer != nullptr && element == Element::Byte)
    return std::as_writable_bytes(std::span(buffer->data, buffer->byte_length));
  return mismatch(value, wanted.description);
}

}  // namespace retrace::api::detail
