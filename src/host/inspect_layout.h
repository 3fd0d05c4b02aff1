// The half of inspect() that sees only text: quoting strings, and fitting an object's entries to the line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/string.h"

namespace retrace::host {

// An object on its way to text, such as `Map(1) { 'a' => 1 }` or `[Function: f] { a: 1 }`.
struct Listing {
  enum class Grid : uint8_t { None, AlignLeft, AlignRight };  // For array elements, when there are many short ones.

  std::string base;  // Stands alone if there are no entries.
  std::string open = "{";
  char close = '}';
  std::vector<std::string> entries;
  Grid grid = Grid::None;
  bool is_truncated = false;  // The last entry only says how many more there are.
};

std::string lay_out(Listing listing, size_t indentation, bool may_share_line);

std::string quote(StringView text);
// The same, cut short if very long, and with one literal for each line if it does not fit on one.
std::string quote_wrapped(StringView text, size_t indentation);

std::string count_of(uint64_t count, std::string_view noun);  // "1 item", "2 items".

}  // namespace retrace::host
