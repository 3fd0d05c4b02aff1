#include "cli/report/listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/text.h"

namespace retrace::cli::report {

namespace {

constexpr size_t kLongestLine = 200;  // In bytes. A longer one is shown in pieces.
constexpr size_t kPieceSize = 96, kLongestSnippet = 120, kSnippetReach = 48;
constexpr size_t kWholeRows = 30, kHottestRows = 12, kContextRows = 2;

// A line, or a piece of a long one: its start and end in the text.
using Row = std::pair<uint32_t, uint32_t>;

Row line_at(const File& file, uint32_t position) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string_view line = file.locate(position).line_text;
  if (line.data() == file.text.data() && line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  auto start = static_cast<uint32_t>(line.data() - file.text.data());
  return {start, start + line.size()};
}

bool is_long(Row line) { return line.second - line.first > kLongestLine; }

// The pieces count from the start of the stretch, and end with it.
Row row_at(const Stretch& stretch, uint32_t position) {
  const File& file = *stretch.start.file;
  Row line = line_at(file, position);
  if (!is_long(line)) return line;
  uint32_t origin = position >= stretch.start.position ? std::max(line.first, stretch.start.position) : line.first;
  auto boundary = [&](size_t at) {
    while (at < line.second && (static_cast<uint8_t>(file.text[at]) & 0xc0) == 0x80) ++at;
    return static_cast<uint32_t>(std::min<size_t>(at, line.second));
  };
  size_t start = origin + (std::max(position, origin) - origin) / kPieceSize * kPieceSize;
  return {boundary(start), boundary(start + kPieceSize)};
}

std::optional<Row> row_after(const Stretch& stretch, Row row) {
  std::string_view text = stretch.start.file->text;
  // The terminator of a line is up to three bytes.
  for (uint32_t next = row.second; next <= std::min<size_t>({row.second + 3, stretch.end, text.size()}); ++next) {
    if (Row found = row_at(stretch, next); found.first > row.first) return found;
  }
  return std::nullopt;
}

std::optional<Row> row_before(const Stretch& stretch, Row row) {
  return row.first > stretch.start.position ? std::optional(row_at(stretch, row.first - 1)) : std::nullopt;
}

std::map<Row, double> choose_rows(const Stretch& stretch) {
  std::map<Row, double> times, shown;
  for (auto [position, time] : stretch.by_position) times[row_at(stretch, position)] += time;
  auto show = [&](Row row) { shown[row] = times.contains(row) ? times[row] : 0; };
  auto show_from = [&](std::optional<Row> row, size_t count, auto step) {
    for (; row && count > 0; --count, row = step(stretch, *row)) show(*row);
    return !row;
  };
  Row first = row_at(stretch, stretch.start.position);
  if (!show_from(first, kWholeRows, row_after)) shown.clear(), show(first);

  std::vector<std::pair<Row, double>> hottest(times.begin(), times.end());
  std::ranges::stable_sort(hottest, std::greater(), &std::pair<Row, double>::second);
  hottest.resize(std::min(hottest.size(), kHottestRows));
  for (auto [row, time] : hottest) {
    size_t count = is_long(line_at(*stretch.start.file, row.first)) ? 1 : 1 + kContextRows;
    show_from(row, count, row_before);
    show_from(row, count, row_after);
  }
  return shown;
}

size_t indentation_of(std::string_view text) { return std::min(text.find_first_not_of(" \t"), text.size()); }

}  // namespace

std::string escape(std::string_view text) {
  std::string html;
  for (char byte : printable(text)) {
    if (std::string_view("<>&\"'").find(byte) == std::string_view::npos) {
      html += byte;
    } else {
      html += fmt::format("&#{};", int{byte});
    }
  }
  return html;
}

std::string format_time(double milliseconds) {
  if (milliseconds >= 1000) return fmt::format("{:.2f} s", milliseconds / 1000);
  return fmt::format("{:.{}f} ms", milliseconds, milliseconds >= 100 ? 0 : 1);
}

std::string format_line(Place place) {
  syntax::SourceLocation location = place.file->locate(place.position);
  std::string line = std::to_string(int64_t{location.line} + place.file->line_offset);
  return location.line_text.size() > kLongestLine ? fmt::format("{}:{}", line, location.column) : line;
}

std::string render_snippet(Place place) {
  auto [start, end] = line_at(*place.file, place.position);
  std::string_view line = std::string_view(place.file->text).substr(start, end - start);
  size_t indentation = indentation_of(line);
  Excerpt excerpt(line.substr(indentation), place.position - std::min<size_t>(place.position, start + indentation),
                  line.size() - indentation <= kLongestSnippet ? line.size() : kSnippetReach);
  // The mark covers a word, or else one character.
  std::string_view after = excerpt.after;
  auto is_in_word = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte > 127;
  };
  size_t length = std::max<size_t>(std::ranges::find_if_not(after, is_in_word) - after.begin(), after.empty() ? 0 : 1);
  return fmt::format("<code>{}<mark>{}</mark>{}</code>", escape(excerpt.before), escape(after.substr(0, length)),
                     escape(after.substr(length)));
}

std::string render_listing(const Stretch& stretch) {
  const File& file = *stretch.start.file;
  std::map<Row, double> rows = choose_rows(stretch);
  auto text_of = [&](Row row) { return std::string_view(file.text).substr(row.first, row.second - row.first); };
  size_t margin = SIZE_MAX;
  for (auto [row, time] : rows) {
    if (indentation_of(text_of(row)) < text_of(row).size()) margin = std::min(margin, indentation_of(text_of(row)));
  }

  std::string html = "<div class=listing><table>";
  Row expected = rows.begin()->first;
  for (auto [row, time] : rows) {
    if (row != expected) html += "<tr class=gap><td><td>⋮<td>";
    expected = row_after(stretch, row).value_or(row);
    std::string_view text = text_of(row);
    html += time > 0 ? fmt::format("<tr style=\"--heat:{:.2f}\"><td>{}", time / stretch.time, format_time(time))
                     : "<tr><td>";
    html += fmt::format("<td>{}<td>{}", format_line({&file, row.first}),
                        escape(text.substr(std::min(margin, text.size()))));
  }
  return html + "</table></div>";
}

}  // namespace retrace::cli::report
