#include "cli/text.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "runtime/call_site.h"
#include "syntax/wtf8.h"

namespace retrace::cli {

std::string printable(std::string_view text) {
  std::string copy;
  for (const char *cursor = text.data(), *end = cursor + text.size(); cursor < end;) {
    char32_t character = syntax::read_code_point(cursor, end);
    bool is_control = character != '\t' && u_isISOControl(static_cast<UChar32>(character));
    syntax::append_code_point(copy, is_control ? U' ' : U_IS_SURROGATE(character) ? U'\uFFFD' : character);
  }
  return copy;
}

std::string format_count(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3;) digits.insert(end -= 3, ",");
  return digits;
}

std::string counted(uint64_t count, std::string_view noun) {
  return format_count(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

Excerpt::Excerpt(std::string_view line, size_t place, size_t reach) {
  constexpr std::string_view kEllipsis = "...";
  place = std::min(place, line.size());
  size_t start = place - std::min(place, reach), end = std::min(line.size(), place + reach);
  while (start < place && U8_IS_TRAIL(line[start])) ++start;
  while (end > place && end < line.size() && U8_IS_TRAIL(line[end])) --end;
  before = std::string(start > 0 ? kEllipsis : "") + printable(line.substr(start, place - start));
  after = printable(line.substr(place, end - place)) + std::string(end < line.size() ? kEllipsis : "");
}

std::string display_name(Code& code) {
  constexpr size_t kLongestName = 80;
  if (code.info == code.source->top_level.get()) return "(top level)";
  CallSite site({&code, 0, StackTrace::Entry::Kind::Call});
  std::string name = code.info->name.empty() ? site.method_name() : code.info->name;
  if (name.empty()) return "(anonymous)";
  return Excerpt(site.type_name().empty() ? name : site.type_name() + '.' + name, 0, kLongestName).after;
}

uint32_t source_position(CodePosition position) {
  const bytecode::FunctionBody& body = *position.code->body;
  auto loop = std::ranges::find(body.loops, position.offset, &bytecode::Loop::header);
  auto next = std::ranges::lower_bound(body.positions, position.offset, {}, &bytecode::PositionEntry::offset);
  if (loop != body.loops.end() && next != body.positions.end() && next->offset < loop->end) return next->position;
  return std::max(position.code->info->source_start, body.position_of(position.offset).position);
}

uint32_t entry_position(CodePosition entry) {
  bool is_call = entry.offset == 0 && entry.code->start->opcode != bytecode::Opcode::LoopHeader;
  return is_call ? entry.code->info->source_start : source_position(entry);
}

}  // namespace retrace::cli
