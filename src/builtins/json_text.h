// Finding the characters that cannot stand for themselves in a JSON string, eight at a time where possible.
#pragma once

#include <bit>
#include <cstdint>

#include "runtime/characters.h"

namespace retrace {

constexpr bool is_json_special(char16_t unit) { return unit < ' ' || unit == '"' || unit == '\\'; }

// The lowest bit that is set lies in the first special byte.
constexpr uint64_t json_special_bytes(uint64_t word) {
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  // Flipping bit 1 moves the quote to just after the control characters, which stay among themselves.
  return (((word ^ (kOnes * 2)) - kOnes * 0x21) | ((word ^ (kOnes * '\\')) - kOnes)) & ~word & (kOnes * 0x80);
}

template <typename Char>
[[gnu::always_inline]] inline const Char* skip_plain_json(const Char* at, const Char* end) {
  if constexpr (sizeof(Char) == 1) {
    for (; end - at >= 8; at += 8) {
      if (uint64_t special = json_special_bytes(pack_characters<8>(at))) return at + std::countr_zero(special) / 8;
    }
  }
  while (at < end && !is_json_special(*at)) ++at;
  return at;
}

// Whether none is special. The loads overlap rather than end in a loop over bytes.
inline bool is_plain_json(std::span<const Latin1> characters) {
  const Latin1* text = characters.data();
  size_t length = characters.size();
  if (length < 4) return skip_plain_json(text, text + length) == text + length;
  if (length < 8)
    return json_special_bytes(pack_characters<4>(text) | pack_characters<4>(text + length - 4) << 32) == 0;
  for (size_t index = 0; index + 8 < length; index += 8) {
    if (json_special_bytes(pack_characters<8>(text + index)) != 0) return false;
  }
  return json_special_bytes(pack_characters<8>(text + length - 8)) == 0;
}

}  // namespace retrace
