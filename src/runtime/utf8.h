// UTF-8 to and from strings. Most text is ASCII with a few other characters, so both ways copy runs of ASCII in blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/string.h"

namespace retrace {

// Replace makes each U+FFFD, as UTF-8 demands. Keep is WTF-8.
enum class LoneSurrogates : bool { Replace, Keep };

// How many bytes at the start are ASCII.
size_t count_ascii(std::span<const uint8_t> bytes);
bool is_utf8(std::span<const uint8_t> bytes);

// Each maximal part of a malformed sequence becomes U+FFFD. At most String::kMaxLength bytes.
String* decode_utf8(Vm& vm, std::span<const uint8_t> bytes, LoneSurrogates lone = LoneSurrogates::Replace);

struct Transcoded {
  size_t read = 0, written = 0;
};

size_t utf8_size(StringView text);
// As many whole characters as fit.
Transcoded encode_utf8(StringView text, std::span<uint8_t> output, LoneSurrogates lone = LoneSurrogates::Replace);

}  // namespace retrace
