#include "syntax/source_location.h"

#include <algorithm>

#include "syntax/characters.h"
#include "syntax/wtf8.h"

namespace retrace::syntax {

namespace {

size_t terminator_length(std::string_view rest) {
  for (std::string_view terminator : {"\n", "\r\n", "\r", "\u2028", "\u2029"}) {
    if (rest.starts_with(terminator)) return terminator.size();
  }
  return 0;
}

}  // namespace

SourceLocation locate(std::string_view text, uint32_t position) { return LineTable(text).locate(position); }

LineTable::LineTable(std::string_view text) : text_(text) {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  uint32_t position = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  Line line{position, 0, true};
  while (position < text.size()) {
    size_t length = has_class(text[position], kMayEndLine) ? terminator_length(text.substr(position)) : 0;
    if (length == 0) {
      line.is_ascii &= is_ascii(text[position++]);
      continue;
    }
    lines_.push_back({line.start, position, line.is_ascii});
    position += length;
    line = {position, 0, true};
  }
  lines_.push_back({line.start, position, line.is_ascii});
}

SourceLocation LineTable::locate(uint32_t position) const {
  auto after = std::partition_point(lines_.begin() + 1, lines_.end(),
                                    [position](const Line& line) { return line.start <= position; });
  const Line& line = after[-1];
  std::string_view line_text = text_.substr(line.start, line.end - line.start);
  std::string_view before = line_text.substr(0, std::max(position, line.start) - line.start);
  size_t units = line.is_ascii ? before.size() : to_utf16(before).size();
  return {static_cast<uint32_t>(after - lines_.begin()), static_cast<uint32_t>(units + 1), line_text};
}

}  // namespace retrace::syntax
