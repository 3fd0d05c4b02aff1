#include "host/inspect_layout.h"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "syntax/wtf8.h"

namespace retrace::host {

namespace {

// These limits, and the shape of a grid, are Node's: programs compare its output.
constexpr double kMaxColumns = 15;
constexpr size_t kMinGridEntries = 7;
constexpr size_t kSeparatorWidth = 2;

// The bytes of the colour code that the text starts with, if it does.
size_t color_code_size(std::string_view text) {
  if (!text.starts_with("\x1b[")) return 0;
  size_t end = text.find_first_not_of("0123456789;", 2);
  return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 0;
}

// In UTF-16 code units, which is what has to fit on a line.
size_t length_of(std::string_view text, bool skips_colors) {
  size_t length = 0;
  for (char byte : text) length += !U8_IS_TRAIL(byte) + (static_cast<uint8_t>(byte) >= 0xf0);
  for (size_t at = 0; skips_colors && (at = text.find('\x1b', at)) != std::string_view::npos; ++at) {
    length -= color_code_size(text.substr(at));
  }
  return length;
}

size_t cells_of(UChar32 code) {
  constexpr UChar32 kSoftHyphen = 0xad;
  constexpr uint32_t kInvisible = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ME_MASK | U_GC_MN_MASK;
  if (code < 0x7f) return code >= ' ';
  if (code != kSoftHyphen && (U_GET_GC_MASK(code) & kInvisible) != 0) return 0;
  int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH || u_hasBinaryProperty(code, UCHAR_EMOJI_PRESENTATION) ? 2 : 1;
}

// Aims for a block that looks square, characters being 2.5 times as tall as wide.
size_t column_count(std::span<const size_t> widths, size_t entry_count, const InspectOptions& options,
                    size_t indentation) {
  double widest = 0;
  double total = 0;
  for (size_t width : widths) {
    widest = std::max(widest, static_cast<double>(width + kSeparatorWidth));
    total += static_cast<double>(width + kSeparatorWidth);
  }
  double room = options.break_length - static_cast<double>(indentation);
  bool one_dominates = total <= 5 * widest && widest > 6 + kSeparatorWidth;
  if (!(3 * widest < room) || one_dominates) return 1;
  double typical = std::max(widest - 3 - std::sqrt(widest - total / static_cast<double>(entry_count)), 1.0);
  double square = std::round(std::sqrt(2.5 * typical * static_cast<double>(widths.size())) / typical);
  return static_cast<size_t>(std::min({square, room / widest, 4 * options.compact, kMaxColumns}));
}

// Replaces the entries with rows, if that is worth it.
bool arrange_in_grid(Listing& listing, const InspectOptions& options, size_t indentation) {
  std::vector<std::string>& entries = listing.entries;
  if (listing.grid == Listing::Grid::None || entries.size() < kMinGridEntries || !(options.compact >= 1)) return false;
  bool is_truncated = options.max_array_length < static_cast<double>(entries.size());  // The last says by how much.
  std::vector<size_t> cells(entries.size() - is_truncated);
  for (size_t i = 0; i < cells.size(); ++i) cells[i] = display_width(entries[i]);
  size_t columns = column_count(cells, entries.size(), options, indentation);
  if (columns <= 1) return false;

  std::vector<size_t> widths(columns);
  for (size_t i = 0; i < cells.size(); ++i) widths[i % columns] = std::max(widths[i % columns], cells[i]);
  std::vector<std::string> rows;
  for (size_t i = 0; i < cells.size(); ++i) {
    std::string& row = i % columns == 0 ? rows.emplace_back() : rows.back();
    size_t padding = widths[i % columns] - cells[i];
    if (listing.grid == Listing::Grid::AlignRight) row.append(std::exchange(padding, 0), ' ');
    row += entries[i];
    if (i % columns != columns - 1 && i != cells.size() - 1) row.append(1, ',').append(padding + 1, ' ');
  }
  if (is_truncated) rows.push_back(std::move(entries.back()));
  entries = std::move(rows);
  return true;
}

// `width` is what the line holds besides the entries and their separators.
bool fits_on_line(const Listing& listing, const InspectOptions& options, size_t width) {
  for (const std::string& entry : listing.entries) {
    width += length_of(entry, options.colors) + (options.is_packed ? 1 : kSeparatorWidth);
    if (static_cast<double>(width) > options.break_length) return false;
    if ((!options.is_packed || std::isinf(options.break_length)) && entry.find('\n') != std::string::npos) return false;
  }
  return listing.base.find('\n') == std::string::npos;
}

std::string enclose(std::string text, std::string_view before, const Listing& listing, std::string_view between,
                    std::string_view after) {
  size_t size = text.size() + before.size() + after.size() + 1;
  for (const std::string& entry : listing.entries) size += entry.size() + 1 + between.size();
  text.reserve(size);
  text += before;
  for (const std::string& entry : listing.entries) {
    if (&entry != listing.entries.data()) (text += ',') += between;
    text += entry;
  }
  (text += after) += listing.close;
  return text;
}

char choose_quote(StringView text) {
  return text.visit([](auto units) {
    auto has = [&](std::string_view part) { return !std::ranges::search(units, part).empty(); };
    if (!has("'")) return '\'';
    if (!has("\"")) return '"';
    return has("`") || has("${") ? '\'' : '`';
  });
}

void append_escaped(std::string& out, StringView text, char mark) {
  constexpr std::string_view kControls = "\b\t\n\f\r\\", kControlNames = "btnfr\\";
  for (uint32_t next = 0; next < text.length();) {
    UChar32 code = 0;
    U16_NEXT(text, next, text.length(), code);
    if (code >= ' ' && code < 0x7f && code != '\\') {
      if (code == mark) out += '\\';
      out += static_cast<char>(code);
    } else if (code <= 0x9f) {
      size_t control = kControls.find(static_cast<char>(code));
      out += control != kControls.npos ? std::string{'\\', kControlNames[control]} : fmt::format("\\x{:02X}", code);
    } else if (U_IS_SURROGATE(code)) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      syntax::append_code_point(out, static_cast<char32_t>(code));
    }
  }
}

}  // namespace

std::string lay_out(Listing listing, const InspectOptions& options, size_t indentation, bool may_share_line) {
  constexpr size_t kMargin = 10;
  auto line_break = [&](size_t extra) { return '\n' + std::string(indentation + extra, ' '); };
  if (options.is_packed) {
    std::string start = listing.base.empty() ? listing.open : listing.open + ' ' + listing.base;
    if (fits_on_line(listing, options, 0)) return enclose(std::move(start), " ", listing, " ", " ");
    return enclose(start, start.size() == 1 ? " " : line_break(2), listing, line_break(2), " ");
  }
  size_t width = indentation + length_of(listing.base, false) + length_of(listing.open, false) + kMargin;
  std::string start = listing.base.empty() ? std::move(listing.open) : listing.base + ' ' + listing.open;
  if (!arrange_in_grid(listing, options, indentation) && may_share_line && fits_on_line(listing, options, width)) {
    return enclose(std::move(start), " ", listing, " ", " ");
  }
  std::string inner = line_break(2);
  return enclose(std::move(start), inner, listing, inner, line_break(0));
}

std::string escape(StringView text, char mark) {
  std::string escaped;
  append_escaped(escaped, text, mark);
  return escaped;
}

std::string quote(StringView text) {
  char mark = choose_quote(text);
  std::string quoted(1, mark);
  quoted.reserve(text.length() + 2);
  append_escaped(quoted, text, mark);
  quoted += mark;
  return quoted;
}

std::string group_digits(std::string_view number) {
  if (number.find_first_not_of("-.0123456789") != std::string_view::npos) return std::string(number);
  size_t first = number.starts_with('-');
  size_t point = std::min(number.find('.'), number.size());
  std::string grouped;
  for (size_t i = 0; i < number.size(); ++i) {
    if (i < point ? i > first && (point - i) % 3 == 0 : i > point + 1 && (i - point) % 3 == 1) grouped += '_';
    grouped += number[i];
  }
  return grouped;
}

std::string count_of(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string indent_lines(std::string text, size_t width) {
  if (width == 0 || text.find('\n') == std::string::npos) return text;
  std::string indented;
  for (char character : text) {
    indented += character;
    if (character == '\n') indented.append(width, ' ');
  }
  return indented;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  for (const char *cursor = text.data(), *end = cursor + text.size(); cursor < end;) {
    if (size_t size = *cursor == '\x1b' ? color_code_size({cursor, end}) : 0) {
      cursor += size;
    } else {
      width += cells_of(static_cast<UChar32>(syntax::read_code_point(cursor, end)));
    }
  }
  return width;
}

}  // namespace retrace::host
