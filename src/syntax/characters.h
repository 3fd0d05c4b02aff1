// The character classes of the lexical grammar. ASCII is decided by a table; only the rest asks ICU.
#pragma once

#include <array>
#include <cstdint>

namespace retrace::syntax {

enum CharacterClass : uint8_t {
  kWordStart = 1 << 0,
  kWordPart = 1 << 1,
  kMayEndLine = 1 << 2,  // A line end, or the first byte of U+2028 and U+2029.
};

inline constexpr std::array<uint8_t, 256> kCharacterClasses = [] {
  std::array<uint8_t, 256> classes{};
  for (int c = 'a'; c <= 'z'; ++c) classes[c] = classes[c - 'a' + 'A'] = kWordStart | kWordPart;
  classes['_'] = classes['$'] = kWordStart | kWordPart;
  for (int c = '0'; c <= '9'; ++c) classes[c] = kWordPart;
  for (int c : {0x0A, 0x0D, 0xE2}) classes[c] = kMayEndLine;
  return classes;
}();

constexpr bool has_class(char c, CharacterClass wanted) { return kCharacterClasses[static_cast<uint8_t>(c)] & wanted; }
constexpr bool is_ascii(char c) { return static_cast<uint8_t>(c) < 0x80; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Sixteen for a character that is no digit.
constexpr int digit_value(char c) {
  if (is_digit(c)) return c - '0';
  int lower = c | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

// The length of the line terminator at `cursor`, or zero. The text must end with a NUL.
constexpr int line_end_length(const char* cursor) {
  if (cursor[0] == '\n') return 1;
  if (cursor[0] == '\r') return cursor[1] == '\n' ? 2 : 1;
  return cursor[0] == '\xE2' && cursor[1] == '\x80' && (cursor[2] == '\xA8' || cursor[2] == '\xA9') ? 3 : 0;
}

}  // namespace retrace::syntax
