#include "builtins/intl/parts.h"

#include <algorithm>

#include "builtins/intl/service.h"

namespace retrace::intl {

namespace {

StringView view_of(const icu::UnicodeString& text) {
  return {text.getBuffer(), static_cast<uint32_t>(text.length()), true};
}

// For each position, the last span that covers it, or null.
std::vector<const Span*> paint(const std::vector<Span>& spans, size_t length) {
  std::vector<const Span*> owners(length);
  for (const Span& span : spans) std::fill(owners.begin() + span.start, owners.begin() + span.end, &span);
  return owners;
}

}  // namespace

Result<String*> to_js_string(Vm& vm, const icu::UnicodeString& text) {
  if (text.isBogus() != 0 || view_of(text).length() > String::kMaxLength)
    return vm.range_error("Invalid string length");
  return String::create(vm, view_of(text));
}

icu::UnicodeString to_icu_string(StringView text) {
  icu::UnicodeString copy;
  auto length = static_cast<int32_t>(text.length());
  text.copy_to(copy.getBuffer(length));
  copy.releaseBuffer(length);
  return copy;
}

Array* create_parts(Vm& vm, const icu::UnicodeString& text, std::vector<Span> fields, const Annotation& annotation) {
  StringView view = view_of(text);
  std::ranges::stable_sort(fields, {}, [](const Span& span) { return span.start - span.end; });
  std::vector<const Span*> types = paint(fields, view.length()), notes = paint(annotation.spans, view.length());
  Array* parts = Array::create(vm);
  for (uint32_t start = 0, end = 0; start < view.length(); start = end) {
    while (end < view.length() && types[end] == types[start] && notes[end] == notes[start]) ++end;
    Description part(vm);
    part.add("type", types[start] != nullptr ? types[start]->label : "literal");
    part.add("value", String::create(vm, view.substring(start, end - start)));
    part.add(annotation.name, notes[start] != nullptr ? notes[start]->label : annotation.fallback);
    parts->push(vm, part.object());
  }
  return parts;
}

Annotation sources_of(const icu::FormattedValue& range, int32_t span_category) {
  auto label = [](const icu::ConstrainedFieldPosition& end) { return end.getField() == 0 ? "startRange" : "endRange"; };
  return {"source", "shared", spans_of(range, span_category, label)};
}

}  // namespace retrace::intl
