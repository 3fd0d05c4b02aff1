// WTF-8 is UTF-8 that may also hold unpaired surrogates, so it can spell every JavaScript string. Source text, names
// and the values of literals are all WTF-8 until they become constants.
#pragma once

#include <string>
#include <string_view>

namespace retrace::syntax {

inline constexpr char32_t kLastCodePoint = 0x10FFFF;

// Reads one code point and steps past it. A malformed sequence gives U+FFFD.
char32_t read_code_point(const char*& cursor, const char* end);

// A trail surrogate joins a lead surrogate before it, so that equal strings have equal bytes.
void append_code_point(std::string& text, char32_t code_point);

std::u16string to_utf16(std::string_view text);
bool has_lone_surrogate(std::string_view text);

}  // namespace retrace::syntax
