#include "syntax/source_location.h"

#include <algorithm>

#include "syntax/characters.h"

namespace retrace::syntax {

namespace {

constexpr uint32_t kBlockSize = 1024;

// A byte that starts a character is one unit, or two if the character needs a surrogate pair.
uint32_t count_units(std::string_view text) {
  uint32_t units = 0;
  for (unsigned char byte : text) units += ((byte & 0xC0) != 0x80 ? 1 : 0) + (byte >= 0xF0 ? 1 : 0);
  return units;
}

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
  uint32_t start = position;
  while (position < text.size()) {
    size_t length = has_class(text[position], kMayEndLine) ? terminator_length(text.substr(position)) : 0;
    if (length == 0) {
      ++position;
      continue;
    }
    lines_.push_back({start, position});
    start = position += length;
  }
  lines_.push_back({start, position});

  checkpoints_.push_back(0);
  for (size_t block = 0; block + kBlockSize <= text.size(); block += kBlockSize) {
    checkpoints_.push_back(checkpoints_.back() + count_units(text.substr(block, kBlockSize)));
  }
}

uint32_t LineTable::units_before(uint32_t position) const {
  uint32_t rest = position % kBlockSize;
  return checkpoints_[position / kBlockSize] + count_units(text_.substr(position - rest, rest));
}

SourceLocation LineTable::locate(uint32_t position) const {
  auto after = std::partition_point(lines_.begin() + 1, lines_.end(),
                                    [position](const Line& line) { return line.start <= position; });
  const Line& line = after[-1];
  uint32_t units = units_before(std::clamp(position, line.start, line.end)) - units_before(line.start);
  return {static_cast<uint32_t>(after - lines_.begin()), units + 1, text_.substr(line.start, line.end - line.start)};
}

}  // namespace retrace::syntax
