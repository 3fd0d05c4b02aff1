// Turns a position, which is a byte offset, into the line and column that people read.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace retrace::syntax {

struct SourceLocation {
  uint32_t line;               // From 1.
  uint32_t column;             // From 1, in UTF-16 units, as source maps count. A byte order mark is not counted.
  std::string_view line_text;  // Without its terminator.
};

SourceLocation locate(std::string_view text, uint32_t position);

// For many look-ups in one text, which must outlive the table.
class LineTable {
 public:
  explicit LineTable(std::string_view text);
  SourceLocation locate(uint32_t position) const;

 private:
  struct Line {
    uint32_t start, end;
  };

  uint32_t units_before(uint32_t position) const;

  std::string_view text_;
  std::vector<Line> lines_;
  std::vector<uint32_t> checkpoints_;  // The UTF-16 units before each block of text: a minified line is endless.
};

}  // namespace retrace::syntax
