// What patterns need of the Unicode database. ICU is asked only about characters above Latin-1, and about properties.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regexp/char_set.h"

namespace retrace::regexp {

// Two characters match without regard to case when these agree. `unicode` is the flag u or v.
// https://tc39.es/ecma262/#sec-runtime-semantics-canonicalize-ch
char32_t canonicalize(char32_t c, bool unicode);

// Adds every character that canonicalizes like some member.
void close_over_case(CharSet& set, bool unicode);

bool is_identifier_start(char32_t c);
bool is_identifier_part(char32_t c);

// The value of a character class. Only the flag v allows strings.
struct ClassSet {
  CharSet chars;
  std::vector<std::u32string> strings;  // Sorted and distinct. None is one character long.
  bool may_have_strings = false;        // Decided by the syntax alone: such a class cannot be negated.
};

// \p{name=value}, or \p{value} if `name` is empty. Spelling is exact. Empty if ECMAScript has no such property.
std::optional<ClassSet> look_up_property(const std::string& name, const std::string& value);

}  // namespace retrace::regexp
