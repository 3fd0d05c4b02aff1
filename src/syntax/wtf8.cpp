#include "syntax/wtf8.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>

namespace retrace::syntax {

namespace {

// The surrogate that these bytes start with, or zero.
char32_t leading_surrogate(const char* cursor, const char* end) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(cursor);
  if (end - cursor < 3 || bytes[0] != 0xED || (bytes[1] & 0xE0) != 0xA0 || !U8_IS_TRAIL(bytes[2])) return 0;
  return 0xD000 | (bytes[1] & 0x3F) << 6 | (bytes[2] & 0x3F);
}

}  // namespace

char32_t read_code_point(const char*& cursor, const char* end) {
  if (char32_t surrogate = leading_surrogate(cursor, end)) {
    cursor += 3;
    return surrogate;
  }
  ptrdiff_t length = 0;
  UChar32 code_point = 0;
  U8_NEXT_OR_FFFD(cursor, length, end - cursor, code_point);
  cursor += length;
  return code_point;
}

void append_code_point(std::string& text, char32_t code_point) {
  if (U16_IS_TRAIL(code_point) && text.size() >= 3) {
    const char* end = text.data() + text.size();
    if (char32_t lead = leading_surrogate(end - 3, end); U16_IS_LEAD(lead)) {
      text.resize(text.size() - 3);
      code_point = U16_GET_SUPPLEMENTARY(lead, code_point);
    }
  }
  uint8_t bytes[U8_MAX_LENGTH];
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, code_point);
  text.append(reinterpret_cast<const char*>(bytes), length);
}

std::u16string to_utf16(std::string_view text) {
  std::u16string units(text.size(), 0);
  size_t length = 0;
  for (const char *cursor = text.data(), *end = cursor + text.size(); cursor < end;) {
    char32_t code_point = U8_IS_SINGLE(*cursor) ? *cursor++ : read_code_point(cursor, end);
    U16_APPEND_UNSAFE(units, length, code_point);
  }
  units.resize(length);
  return units;
}

bool has_lone_surrogate(std::string_view text) {
  const char* end = text.data() + text.size();
  return std::ranges::any_of(text, [end](const char& byte) { return leading_surrogate(&byte, end) != 0; });
}

}  // namespace retrace::syntax
