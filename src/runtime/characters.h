// Copying and hashing runs of characters of either width. Most runs are short, so these avoid calls and byte loops.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <type_traits>

#include "runtime/string.h"

namespace retrace {

constexpr bool is_digit(char32_t unit) { return unit - '0' < 10; }
constexpr bool is_surrogate(char32_t unit) { return (unit & ~0x7ffU) == 0xd800; }
constexpr bool is_lead_surrogate(char32_t unit) { return (unit & ~0x3ffU) == 0xd800; }
constexpr bool is_trail_surrogate(char32_t unit) { return (unit & ~0x3ffU) == 0xdc00; }

// What a digit is worth in any radix up to 36. Anything else gives 36.
constexpr int digit_value(char32_t unit) {
  if (is_digit(unit)) return static_cast<int>(unit - '0');
  char32_t letter = (unit | 0x20) - 'a';
  return letter < 26 ? static_cast<int>(letter) + 10 : 36;
}

// A lone surrogate stands for itself.
inline char32_t code_point_at(StringView text, uint32_t index) {
  char32_t unit = text[index];
  if (!is_lead_surrogate(unit) || index + 1 == text.length() || !is_trail_surrogate(text[index + 1])) return unit;
  return 0x10000 + ((unit & 0x3ff) << 10) + (text[index + 1] & 0x3ff);
}
constexpr uint32_t utf16_length(char32_t code_point) { return code_point > 0xffff ? 2 : 1; }

template <typename Char>
bool is_ascii(std::span<const Char> text) {
  Char all = 0;
  for (Char unit : text) all |= unit;
  return all < 0x80;
}

// The array index that the text spells, without a sign or leading zeros.
template <typename Char>
constexpr std::optional<uint32_t> parse_array_index(std::span<const Char> text) {
  if (text.empty() || !is_digit(text[0]) || text.size() > 10 || (text[0] == '0' && text.size() > 1)) return {};
  uint64_t index = 0;
  for (Char unit : text) {
    if (!is_digit(unit)) return {};
    index = index * 10 + (unit - '0');
  }
  if (index >= UINT32_MAX) return {};
  return static_cast<uint32_t>(index);
}

// Up to 32 bytes are two moves that may overlap.
[[gnu::always_inline]] inline void copy_bytes(void* target, const void* source, size_t size) {
  auto* to = static_cast<uint8_t*>(target);
  const auto* from = static_cast<const uint8_t*>(source);
  auto copy_ends = [&]<size_t kSize> [[gnu::always_inline]] () {
    std::memcpy(to, from, kSize);
    std::memcpy(to + size - kSize, from + size - kSize, kSize);
  };
  if (size < 4) {
    if (size == 0) return;
    to[0] = from[0], to[size / 2] = from[size / 2], to[size - 1] = from[size - 1];
  } else if (size <= 8) {
    copy_ends.template operator()<4>();
  } else if (size <= 16) {
    copy_ends.template operator()<8>();
  } else if (size <= 32) {
    copy_ends.template operator()<16>();
  } else {
    std::memcpy(to, from, size);
  }
}

// A Latin-1 target takes only text that fits.
template <typename Char>
[[gnu::always_inline]] inline void copy_characters(Char* target, StringView text) {
  if (text.is_wide() == (sizeof(Char) == 2)) [[likely]] {
    copy_bytes(target, text.data(), text.length() * sizeof(Char));
  } else {
    text.copy_to(target);
  }
}

// `kCount` characters in one word. Those below 256 give the same word at either width.
template <size_t kCount, typename Char>
constexpr uint64_t pack_characters(const Char* text) {
  uint64_t low = 0;
  uint64_t high = 0;
  if (sizeof(Char) == 1 && !std::is_constant_evaluated()) {
    std::memcpy(&low, text, kCount);
    return low;
  }
  for (size_t index = 0; index < kCount; ++index) {
    auto unit = static_cast<std::make_unsigned_t<Char>>(text[index]);
    low |= uint64_t{unit & 0xffU} << (8 * index);
    high |= uint64_t{unit} >> 8 << (8 * index);
  }
  return low ^ (high * 0xd6e8'feb8'6659'fd93);
}

// Never zero. Strings that differ only in their last digit get neighbouring hashes, so that going through numbered
// names misses the cache once in ten, however large the table is.
template <typename Char>
constexpr uint32_t hash_characters(std::span<const Char> characters) {
  const Char* text = characters.data();
  size_t length = characters.size();
  uint64_t state = length * 0xbf58'476d'1ce4'e5b9;
  auto mix = [&state](uint64_t word) {
    __uint128_t product = __uint128_t{state ^ word} * 0x9e37'79b9'7f4a'7c15;
    state = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  };
  uint64_t last = 0;  // With the last character in its top byte.
  if (length >= 8) {
    for (size_t index = 0; index + 8 < length; index += 8) mix(pack_characters<8>(text + index));
    last = pack_characters<8>(text + length - 8);
  } else if (length >= 4) {
    last = pack_characters<4>(text) ^ (pack_characters<4>(text + length - 4) << 32);
  } else if (length > 0) {
    last = pack_characters<1>(text) ^ (pack_characters<1>(text + length / 2) << 16) ^
           (pack_characters<1>(text + length - 1) << 32);
  }
  uint64_t digit = last >> 56 & 0xf;
  mix(last ^ digit << 56);
  return std::max(static_cast<uint32_t>((state ^ (state >> 32)) + digit), 1U);
}

inline uint32_t hash_characters(StringView text) {
  return text.visit([](auto characters) { return hash_characters(characters); });
}

inline String* single_character_string(Latin1 unit) {
  return const_cast<String*>(&kSingleCharacterStrings.strings[unit]);
}

}  // namespace retrace
