// Bytes as the library passes them, and the encodings of Node's Buffer.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "runtime/string.h"

namespace retrace::host {

// lib/internal/encodings.js has the same numbers.
enum class Encoding : uint8_t { Utf8, Utf16, Latin1, Ascii, Base64, Base64Url, Hex };

inline Encoding encoding_of(Value number) {
  return number.is_int32() ? static_cast<Encoding>(number.as_int32()) : Encoding::Utf8;
}

// The memory of a typed array, a DataView or a buffer. Anything else has none.
std::span<uint8_t> bytes_of(Value value);
// The part from `start` to `end`, as far as it exists. Either may be undefined.
std::span<uint8_t> bytes_of(Value value, Value start, Value end);

Result<String*> decode(Vm& vm, std::span<const uint8_t> bytes, Encoding encoding);
Result<void> require_string_length(Vm& vm, size_t length);

// Exact, unless the text is base64 or hex with other characters in it. Then it is an upper bound.
size_t encoded_size(StringView text, Encoding encoding);
// Writes as much as fits, and tells how many bytes that was.
size_t encode(StringView text, Encoding encoding, std::span<uint8_t> output);

// The bytes of an argument that may also be a string. They are copied only if the string must be transcoded.
class InputBytes : public std::span<const uint8_t> {
 public:
  InputBytes(Vm& vm, Value data, Encoding encoding = Encoding::Utf8);

 private:
  std::unique_ptr<uint8_t[]> copy_;
};

}  // namespace retrace::host
