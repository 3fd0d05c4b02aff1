#include "host/inspect_layout.h"

#include <fmt/core.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "host/inspect.h"

namespace retrace::host {

namespace {

// These limits, and the shape of a grid, are Node's: programs compare its output.
constexpr size_t kLineWidth = 80;
constexpr size_t kMaxColumns = 12;
constexpr size_t kMinGridEntries = 7;
constexpr uint32_t kMaxStringLength = 10000;
constexpr uint32_t kMinWrappedLength = 17;
constexpr size_t kSeparatorWidth = 2;

size_t width_of(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); }));
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

// Aims for a block that looks square, characters being 2.5 times as tall as wide.
size_t column_count(std::span<const std::string> cells, size_t entry_count, size_t indentation) {
  size_t widest = 0;
  size_t total = 0;
  for (const std::string& cell : cells) {
    widest = std::max(widest, width_of(cell) + kSeparatorWidth);
    total += width_of(cell) + kSeparatorWidth;
  }
  bool one_dominates = total <= 5 * widest && widest > 6 + kSeparatorWidth;
  if (3 * widest + indentation >= kLineWidth || one_dominates) return 1;
  double slack = static_cast<double>(widest) - static_cast<double>(total) / static_cast<double>(entry_count);
  double typical = std::max(static_cast<double>(widest) - 3 - std::sqrt(slack), 1.0);
  auto square = static_cast<size_t>(std::round(std::sqrt(2.5 * typical * static_cast<double>(cells.size())) / typical));
  return std::min({square, (kLineWidth - indentation) / widest, kMaxColumns});
}

// Replaces the entries with rows, if that is worth it.
bool arrange_in_grid(Listing& listing, size_t indentation) {
  if (listing.grid == Listing::Grid::None || listing.entries.size() < kMinGridEntries) return false;
  std::span<const std::string> cells(listing.entries.data(), listing.entries.size() - listing.is_truncated);
  size_t columns = column_count(cells, listing.entries.size(), indentation);
  if (columns <= 1) return false;

  std::vector<size_t> widths(columns);
  for (size_t i = 0; i < cells.size(); ++i) widths[i % columns] = std::max(widths[i % columns], width_of(cells[i]));
  std::vector<std::string> rows;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i % columns == 0) rows.emplace_back();
    std::string padding(widths[i % columns] - width_of(cells[i]), ' ');
    bool ends_row = i % columns == columns - 1 || i == cells.size() - 1;
    if (listing.grid == Listing::Grid::AlignRight) rows.back() += std::exchange(padding, "");
    rows.back() += cells[i];
    if (!ends_row) rows.back() += ", " + padding;
  }
  if (listing.is_truncated) rows.push_back(listing.entries.back());
  listing.entries = std::move(rows);
  return true;
}

bool fits_on_line(const Listing& listing, size_t indentation) {
  constexpr size_t kMargin = 10;
  size_t width = indentation + width_of(listing.base) + width_of(listing.open) + kMargin;
  for (const std::string& entry : listing.entries) {
    if (entry.find('\n') != std::string::npos) return false;
    width += width_of(entry) + kSeparatorWidth;
  }
  return width <= kLineWidth && listing.base.find('\n') == std::string::npos;
}

char choose_quote(std::u16string_view text) {
  auto has = [&](std::u16string_view part) { return text.find(part) != std::u16string_view::npos; };
  if (!has(u"'")) return '\'';
  if (!has(u"\"")) return '"';
  return has(u"`") || has(u"${") ? '\'' : '`';
}

}  // namespace

std::string lay_out(Listing listing, size_t indentation, bool may_share_line) {
  if (listing.entries.empty()) return listing.base.empty() ? listing.open + listing.close : listing.base;
  std::string start = listing.base.empty() ? listing.open : listing.base + ' ' + listing.open;
  if (!arrange_in_grid(listing, indentation) && may_share_line && fits_on_line(listing, indentation)) {
    return fmt::format("{} {} {}", start, join(listing.entries, ", "), listing.close);
  }
  std::string line_break = '\n' + std::string(indentation, ' ');
  return fmt::format("{0}{1}  {2}{1}{3}", start, line_break, join(listing.entries, ',' + line_break + "  "),
                     listing.close);
}

std::string quote(StringView text) {
  constexpr std::string_view kControls = "\b\t\n\f\r\\", kControlNames = "btnfr\\";
  std::u16string units = text.to_utf16();
  char mark = choose_quote(units);
  std::string quoted(1, mark);
  for (uint32_t next = 0; next < text.length();) {
    uint32_t start = next;
    UChar32 code = 0;
    U16_NEXT(units, next, text.length(), code);
    if (size_t control = code < 0x80 ? kControls.find(static_cast<char>(code)) : kControls.npos;
        control != kControls.npos) {
      quoted += {'\\', kControlNames[control]};
    } else if (code == mark) {
      quoted += {'\\', mark};
    } else if (code < ' ' || (code >= 0x7f && code <= 0x9f)) {
      quoted += fmt::format("\\x{:02X}", code);
    } else if (U_IS_SURROGATE(code)) {
      quoted += fmt::format("\\u{:04x}", code);
    } else {
      quoted += text.substring(start, next - start).to_utf8();
    }
  }
  return quoted + mark;
}

std::string quote_wrapped(StringView text, size_t indentation) {
  if (text.length() > kMaxStringLength) {
    return quote_wrapped(text.substring(0, kMaxStringLength), indentation) + "... " +
           count_of(text.length() - kMaxStringLength, "more character");
  }
  if (text.length() < kMinWrappedLength || text.length() + indentation + 4 <= kLineWidth) return quote(text);
  std::vector<std::string> lines;
  for (uint32_t start = 0, end = 1; end <= text.length(); ++end) {
    if (text[end - 1] != '\n' && end < text.length()) continue;
    lines.push_back(quote(text.substring(start, end - start)));
    start = end;
  }
  return join(lines, " +\n" + std::string(indentation + 2, ' '));
}

std::string count_of(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string indent_lines(std::string_view text, size_t width) {
  std::string indented;
  for (char character : text) {
    indented += character;
    if (character == '\n') indented.append(width, ' ');
  }
  return indented;
}

}  // namespace retrace::host
