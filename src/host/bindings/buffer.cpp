// Transcoding, copying and searching for Buffer and the text codecs. Ranges are clamped here, and checked in
// JavaScript.
#include <algorithm>
#include <cstring>
#include <functional>

#include "host/bindings/registry.h"
#include "host/encoding.h"
#include "host/growing_bytes.h"
#include "runtime/typed_array.h"
#include "runtime/utf8.h"

namespace retrace::host {

namespace {

Value count_of(size_t count) { return Value::integer(static_cast<int64_t>(count)); }

// (bytes, encoding, start, end)
Result<Value> decode_bytes(Vm& vm, const Call& call) {
  return decode(vm, bytes_of(call[0], call[2], call[3]), encoding_of(call[1]));
}

// (text, encoding)
Result<Value> byte_length(Vm& vm, const Call& call) {
  return count_of(encoded_size(call[0].as_string()->view(vm), encoding_of(call[1])));
}

// (text, encoding, target, start, end) gives the number of bytes written.
Result<Value> encode_text(Vm& vm, const Call& call) {
  StringView text = call[0].as_string()->view(vm);
  return count_of(encode(text, encoding_of(call[1]), bytes_of(call[2], call[3], call[4])));
}

// (text, encoding) gives an ArrayBuffer of just the right size.
Result<Value> encode_whole(Vm& vm, const Call& call) {
  StringView text = call[0].as_string()->view(vm);
  Encoding encoding = encoding_of(call[1]);
  GrowingBytes bytes;
  if (size_t size = encoded_size(text, encoding); size > 0) {
    if (encoding == Encoding::Utf8 && size == text.length()) encoding = Encoding::Latin1;  // ASCII is only copied.
    bytes.commit(encode(text, encoding, bytes.room(size)));
  }
  return bytes.release(vm);
}

// (text, target) gives { read, written }.
Result<Value> encode_into(Vm& vm, const Call& call) {
  Transcoded progress = encode_utf8(call[0].as_string()->view(vm), bytes_of(call[1]));
  Object* result = Object::create(vm);
  result->put_own(vm, vm.key("read"), count_of(progress.read));
  result->put_own(vm, vm.key("written"), count_of(progress.written));
  return result;
}

// (target, targetStart, source, start, end) gives the number of bytes that fitted.
Result<Value> copy(Vm& /*vm*/, const Call& call) {
  std::span<uint8_t> target = bytes_of(call[0], call[1], Value::undefined());
  std::span<uint8_t> source = bytes_of(call[2], call[3], call[4]);
  size_t size = std::min(target.size(), source.size());
  if (size > 0) std::memmove(target.data(), source.data(), size);
  return count_of(size);
}

// (one, other, oneStart, oneEnd, otherStart, otherEnd) gives -1, 0 or 1.
Result<Value> compare(Vm& /*vm*/, const Call& call) {
  std::span<const uint8_t> one = bytes_of(call[0], call[2], call[3]), other = bytes_of(call[1], call[4], call[5]);
  size_t common = std::min(one.size(), other.size());
  int64_t order = common == 0 ? 0 : std::memcmp(one.data(), other.data(), common);
  if (order == 0) order = std::ssize(one) - std::ssize(other);
  return Value::int32(static_cast<int>(order > 0) - static_cast<int>(order < 0));
}

// (target, start, end, pattern, encoding) gives false if the pattern has no bytes.
Result<Value> fill(Vm& vm, const Call& call) {
  InputBytes pattern(vm, call[3], encoding_of(call[4]));
  std::span<uint8_t> target = bytes_of(call[0], call[1], call[2]);
  if (pattern.empty() || target.empty()) return Value::boolean(target.empty());
  size_t filled = std::min(pattern.size(), target.size());
  std::memmove(target.data(), pattern.data(), filled);
  for (; filled < target.size(); filled *= 2) {
    std::memcpy(&target[filled], target.data(), std::min(filled, target.size() - filled));
  }
  return Value::boolean(true);
}

// (bytes, start, end, pattern, encoding, isBackward) gives a position counted from `start`, or -1. The pattern is not
// empty, and may be a byte.
Result<Value> search(Vm& vm, const Call& call) {
  InputBytes input(vm, call[3], encoding_of(call[4]));
  auto byte = static_cast<uint8_t>(call[3].as_int32());
  std::span<const uint8_t> pattern = call[3].is_int32() ? std::span<const uint8_t>(&byte, 1) : input;
  std::span<const uint8_t> bytes = bytes_of(call[0], call[1], call[2]);
  if (pattern.empty() || pattern.size() > bytes.size()) return Value::int32(-1);
  const void* found = nullptr;
  if (!call[5].as_boolean()) {
    found = memmem(bytes.data(), bytes.size(), pattern.data(), pattern.size());
  } else if (pattern.size() == 1) {
    found = memrchr(bytes.data(), pattern[0], bytes.size());
  } else {
    auto [first, last] = std::boyer_moore_searcher(pattern.rbegin(), pattern.rend())(bytes.rbegin(), bytes.rend());
    if (first != last) found = std::to_address(last.base());
  }
  return Value::integer(found == nullptr ? -1 : static_cast<const uint8_t*>(found) - bytes.data());
}

// (bytes, width)
Result<Value> swap(Vm& /*vm*/, const Call& call) {
  auto width = static_cast<size_t>(call[1].as_int32());
  for (std::span<uint8_t> rest = bytes_of(call[0]); rest.size() >= width; rest = rest.subspan(width)) {
    std::ranges::reverse(rest.first(width));
  }
  return call[0];
}

Result<Value> holds_ascii(Vm& /*vm*/, const Call& call) {
  return Value::boolean(count_ascii(bytes_of(call[0])) == bytes_of(call[0]).size());
}

Result<Value> holds_utf8(Vm& /*vm*/, const Call& call) { return Value::boolean(is_utf8(bytes_of(call[0]))); }

// The keys of a typed array, less its elements.
Result<Value> named_keys(Vm& vm, const Call& call) {
  RootedValues keys(vm);
  TRY(to_object(vm, call[0]))->ordinary_own_keys(vm, keys);
  return Array::create(vm, keys);
}

// These two know the objects of other realms, as `instanceof` does not.
Result<Value> is_any_array_buffer(Vm& /*vm*/, const Call& call) { return Value::boolean(call[0].is<ArrayBuffer>()); }

Result<Value> is_uint8_array(Vm& /*vm*/, const Call& call) {
  return Value::boolean(call[0].is<TypedArray>() && call[0].as<TypedArray>()->type == ElementType::Uint8);
}

constexpr PropertySpec kFunctions[]{
    method("byteLength", byte_length, 2),
    method("compare", compare, 6),
    method("copy", copy, 5),
    method("decode", decode_bytes, 4),
    method("encode", encode_text, 5),
    method("encodeInto", encode_into, 2),
    method("encodeWhole", encode_whole, 2),
    method("fill", fill, 5),
    method("isAnyArrayBuffer", is_any_array_buffer, 1),
    method("isAscii", holds_ascii, 1),
    method("isUint8Array", is_uint8_array, 1),
    method("isUtf8", holds_utf8, 1),
    method("namedKeys", named_keys, 1),
    method("search", search, 6),
    method("swap", swap, 2),
    constant("maxLength", ArrayBuffer::kMaxByteLength),
    constant("maxStringLength", String::kMaxLength),
};

}  // namespace

extern constexpr Binding kBufferBinding = kFunctions;

}  // namespace retrace::host
