// ICU's text as a string, or cut into the parts that formatToParts gives.
#pragma once

#include <unicode/formattedvalue.h>
#include <unicode/unistr.h>

#include <string_view>
#include <vector>

#include "runtime/vm.h"

namespace retrace::intl {

enum class Output : bool { Text, Parts };

struct Span {
  int32_t start, end;
  std::string_view label;
};

// A second property of parts, such as `source`. Outside the spans it has the fallback, or is left out if that is empty.
struct Annotation {
  const char* name = nullptr;
  std::string_view fallback{};
  std::vector<Span> spans{};
};

Result<String*> to_js_string(Vm& vm, const icu::UnicodeString& text);
icu::UnicodeString to_icu_string(StringView text);

// Fields may nest, and the innermost gives a part its type. What is in none is a "literal".
Array* create_parts(Vm& vm, const icu::UnicodeString& text, std::vector<Span> fields,
                    const Annotation& annotation = {});

// The fields of one category. `label` takes the ICU field's position, and may give an empty view to leave it out.
std::vector<Span> spans_of(const icu::FormattedValue& value, int32_t category, auto label) {
  std::vector<Span> spans;
  icu::ConstrainedFieldPosition position;
  for (UErrorCode status = U_ZERO_ERROR; value.nextPosition(position, status) != 0;) {
    std::string_view name = position.getCategory() == category ? label(position) : std::string_view();
    if (!name.empty()) spans.push_back({position.getStart(), position.getLimit(), name});
  }
  return spans;
}

// Which end of a range each part comes from.
Annotation sources_of(const icu::FormattedValue& range, int32_t span_category);

}  // namespace retrace::intl
