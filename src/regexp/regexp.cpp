#include "regexp/regexp.h"

#include "regexp/parser.h"

namespace retrace::regexp {

std::string Flags::letters() const {
  std::string letters;
  for (size_t i = 0; i < kFlagLetters.size(); ++i) {
    if ((bits >> i & 1) != 0) letters += kFlagLetters[i];
  }
  return letters;
}

std::optional<Flags> parse_flags(std::string_view letters) {
  Flags flags;
  for (char letter : letters) {
    size_t index = kFlagLetters.find(letter);
    if (index == std::string_view::npos || (flags.bits >> index & 1) != 0) return std::nullopt;
    flags.bits |= 1 << index;
  }
  if (flags.has(kUnicode) && flags.has(kUnicodeSets)) return std::nullopt;
  return flags;
}

std::optional<std::string_view> check_syntax(std::u16string_view pattern, std::string_view flags, StackLimit limit) {
  std::optional<Flags> parsed = parse_flags(flags);
  if (!parsed) return "Invalid regular expression flags";
  // Case makes no pattern invalid, and its tables are the costly part of parsing.
  parsed->bits &= ~kIgnoreCase;
  return Parser(pattern, *parsed, limit).parse();
}

}  // namespace retrace::regexp
