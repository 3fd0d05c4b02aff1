// The half of inspect() that sees only text: quoting strings, and fitting an object's entries to the line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/inspect.h"

namespace retrace::host {

// An object on its way to text, such as `Map(1) { 'a' => 1 }` or `[Function: f] { a: 1 }`.
struct Listing {
  enum class Grid : uint8_t { None, AlignLeft, AlignRight };  // For array elements, when there are many short ones.

  std::string base;             // Stands alone if there are no entries,
  std::string_view base_style;  // and then has this colour, if any.
  std::string open = "{";
  char close = '}';
  std::vector<std::string> entries;
  Grid grid = Grid::None;
};

std::string lay_out(Listing listing, const InspectOptions& options, size_t indentation, bool may_share_line);

std::string escape(StringView text, char mark);
std::string quote(StringView text);
std::string group_digits(std::string_view number);            // "1_234.567_8".
std::string count_of(uint64_t count, std::string_view noun);  // "1 item", "2 items".

}  // namespace retrace::host
