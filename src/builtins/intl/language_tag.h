// The syntax of language tags. https://tc39.es/ecma402/#sec-language-tags
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace retrace::intl {

std::string to_lower_case(std::string ascii);

// Nothing if the tag is not structurally valid.
std::optional<std::string> canonicalize_tag(const std::string& tag);
// Whether it could be the value of a key in a `-u-` extension, like "islamic-civil".
bool is_keyword_value(std::string_view text);

// These take a canonical tag.
std::string_view language_of(std::string_view tag);
std::string_view without_extensions(std::string_view tag);
// The value of a key of the `-u-` extension. A key that stands alone has the value "true".
std::optional<std::string> keyword_of(std::string_view tag, std::string_view key);

}  // namespace retrace::intl
