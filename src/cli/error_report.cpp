#include "cli/error_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/text.h"
#include "host/inspect.h"
#include "runtime/code.h"
#include "runtime/errors.h"
#include "syntax/source_location.h"
#include "syntax/wtf8.h"

namespace retrace::cli {

namespace {

constexpr size_t kContext = 70;  // So many bytes of a line are shown on either side of the caret.

// White space that takes as many cells of a terminal as the text.
std::string blanks_under(std::string_view text) {
  std::string blanks;
  for (const char *cursor = text.data(), *end = cursor + text.size(); cursor < end;) {
    const char* start = cursor;
    bool is_tab = syntax::read_code_point(cursor, end) == '\t';
    blanks += is_tab ? "\t" : std::string(host::display_width({start, cursor}), ' ');
  }
  return blanks;
}

std::string show_place(SourcePlace place) {
  std::string_view text = place.source->text;
  syntax::SourceLocation location = syntax::locate(text, place.position);
  auto line_start = static_cast<size_t>(location.line_text.data() - text.data());
  auto [before, after] =
      Excerpt(location.line_text, std::max<size_t>(place.position, line_start) - line_start, kContext);
  std::string gutter = fmt::format("{:6}", location.line);
  return fmt::format("\n  --> {}:{}:{}\n{} | {}{}\n{} | {}^", place.source->name, location.line, location.column,
                     gutter, before, after, std::string(gutter.size(), ' '), blanks_under(before));
}

// Showing a value may run the program's code, such as a getter, which may throw in turn.
std::string show_value(Vm& vm, Value thrown) {
  Result<std::string> shown = host::inspect(vm, thrown);
  if (!shown.threw()) return shown.value();
  vm.take_exception();
  return describe_value(vm, thrown);
}

// How the loader or a timer came to call the program tells its author nothing.
void drop_library_frames(std::string& text) {
  constexpr std::string_view kFrame = "\n    at ";
  for (size_t start = text.find(kFrame); start != std::string::npos; start = text.find(kFrame, start)) {
    size_t end = std::min(text.find('\n', start + 1), text.size());
    std::string_view line = std::string_view(text).substr(start, end - start);
    if (line.find("node:internal/") == std::string::npos && line.find("node:timers:") == std::string::npos) {
      start = end;
    } else {
      text.erase(start, line.size() - (line.ends_with(" {") ? 2 : 0));
    }
  }
}

}  // namespace

std::string report_uncaught(Vm& vm, Value thrown) {
  std::optional<SourcePlace> place = place_of_exception(vm, thrown);
  std::string excerpt = place ? show_place(*place) : "";
  std::string text = show_value(vm, thrown);
  if (!thrown.is<ErrorObject>()) return "Uncaught " + text + excerpt + '\n';

  drop_library_frames(text);
  if (text.starts_with("ReferenceError: WebAssembly is not defined")) text += "\nRetrace does not support WebAssembly.";
  size_t stack = text.find("\n    at ");
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2), stack = text.npos;
  return text.insert(std::min(stack, text.size()), excerpt) + '\n';
}

}  // namespace retrace::cli
