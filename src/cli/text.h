// A program's names and source text, made fit to show.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "runtime/frame.h"

namespace retrace::cli {

// Gives the text as UTF-8, with its control characters, which a terminal would obey, as spaces. Tabs stay.
std::string printable(std::string_view text);

std::string format_count(uint64_t count);                    // "1,024"
std::string counted(uint64_t count, std::string_view noun);  // "1 byte", "1,024 bytes"

// The part of a line within `reach` bytes of a place in it, in whole characters. A minified file is one endless line.
struct Excerpt {
  Excerpt(std::string_view line, size_t place, size_t reach);

  std::string before, after;  // Printable, with an ellipsis where the line goes on.
};

// Printable and short, such as "Shape.area" or "(anonymous)". The function is prepared.
std::string display_name(Code& code);
// Where in its source an instruction is. A header stands for its loop.
uint32_t source_position(CodePosition position);
// The same for where compiled code is entered, which may be the function as a whole.
uint32_t entry_position(CodePosition entry);

}  // namespace retrace::cli
