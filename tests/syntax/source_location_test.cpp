#include "syntax/source_location.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace retrace::syntax {
namespace {

TEST(SourceLocation, CountsLinesAndUtf16UnitsInAnyText) {
  // With the columns that each takes; none for a line end.
  constexpr std::pair<const char*, uint32_t> kPieces[] = {{"a", 1},  {"é", 1},    {"€", 1},     {"😀", 2},
                                                          {"\n", 0}, {"\r\n", 0}, {"\u2028", 0}};
  struct Expected {
    uint32_t position, line, column;
  };
  std::mt19937 random(1);
  std::string text = "\uFEFF";
  std::vector<Expected> expected;
  for (uint32_t line = 1, column = 1; text.size() < 20000;) {
    expected.push_back({static_cast<uint32_t>(text.size()), line, column});
    auto [piece, width] = kPieces[random() % (random() % 200 == 0 ? std::size(kPieces) : 4)];
    text += piece;
    line += width == 0 ? 1 : 0;
    column = width == 0 ? 1 : column + width;
  }
  LineTable table(text);
  for (auto [position, line, column] : expected) {
    SourceLocation found = table.locate(position);
    ASSERT_EQ(std::pair(found.line, found.column), std::pair(line, column)) << position;
  }
}

TEST(SourceLocation, GivesTheLineWithoutItsTerminator) {
  EXPECT_EQ(locate("one\rtwo\r\nthree", 5).line_text, "two");
  EXPECT_EQ(locate("one\n", 4).line, 2);
  EXPECT_EQ(locate("", 0).column, 1);
}

}  // namespace
}  // namespace retrace::syntax
