// ECMAScript regular expressions, over plain Latin-1 and UTF-16 text.
//
//   source ─ parser ─ tree ─ emitter ─ Program ─ Matcher ─ the interpreter, or native code once the program is hot
//
// This header is all that a JavaScript parser needs. To match, see program.h and matcher.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/stack_limit.h"

namespace retrace::regexp {

// Bit n stands for kFlagLetters[n].
enum Flag : uint8_t {
  kHasIndices = 1 << 0,
  kGlobal = 1 << 1,
  kIgnoreCase = 1 << 2,
  kMultiline = 1 << 3,
  kDotAll = 1 << 4,
  kUnicode = 1 << 5,
  kUnicodeSets = 1 << 6,
  kSticky = 1 << 7,
};
inline constexpr std::string_view kFlagLetters = "dgimsuvy";

struct Flags {
  uint8_t bits = 0;

  constexpr bool has(Flag flag) const { return (bits & flag) != 0; }
  constexpr bool reads_code_points() const { return has(kUnicode) || has(kUnicodeSets); }
  std::string letters() const;
  bool operator==(const Flags&) const = default;
};

// Empty if a letter is unknown or repeated, or if both u and v are given.
std::optional<Flags> parse_flags(std::string_view letters);

// The early error of the literal /pattern/flags, if it has one. The message is a constant.
std::optional<std::string_view> check_syntax(std::u16string_view pattern, std::string_view flags, StackLimit limit);

}  // namespace retrace::regexp
