#include "runtime/utf8.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "runtime/characters.h"

namespace retrace {

namespace {

constexpr size_t kBlock = 16;

template <size_t kCount, typename Char>
[[gnu::always_inline]] inline bool is_ascii_block(const Char* text) {
  constexpr uint64_t kHighBits = sizeof(Char) == 1 ? 0x8080'8080'8080'8080 : 0xff80'ff80'ff80'ff80;
  uint64_t all = 0;
#pragma GCC unroll 8
  for (size_t offset = 0; offset < kCount * sizeof(Char); offset += sizeof all) {
    uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const uint8_t*>(text) + offset, sizeof word);
    all |= word;
  }
  return (all & kHighBits) == 0;
}

// Copies the ASCII at the start of `source`, up to `limit` characters, and tells how much there was.
template <typename To, typename From>
[[gnu::always_inline]] inline size_t copy_ascii(To* __restrict target, const From* __restrict source, size_t limit) {
  size_t count = 0;
  for (; count + kBlock <= limit && is_ascii_block<kBlock>(source + count); count += kBlock) {
    for (size_t index = 0; index < kBlock; ++index) target[count + index] = static_cast<To>(source[count + index]);
  }
  for (; count < limit && source[count] < 0x80; ++count) target[count] = static_cast<To>(source[count]);
  return count;
}

// Sums a small weight over all characters. The sum for a block fits one character, so each lane of a vector keeps its
// own.
template <typename Char, typename Weight>
[[gnu::always_inline]] inline size_t sum_of(std::span<const Char> text, Weight weight) {
  constexpr size_t kSummed = 64;
  size_t total = 0;
  for (; text.size() >= kSummed; text = text.subspan(kSummed)) {
    Char sum = 0;
    for (size_t index = 0; index < kSummed; ++index) sum += weight(text[index]);
    total += sum;
  }
  for (Char unit : text) total += weight(unit);
  return total;
}

// False at the first malformed sequence. What comes before it fits an output that was measured as if all were well.
template <typename Char>
bool decode_well_formed(std::span<const uint8_t> bytes, Char* output) {
  size_t length = 0;
  for (size_t index = 0; index < bytes.size();) {
    if (bytes[index] < 0x80) {
      size_t count = copy_ascii(output + length, &bytes[index], bytes.size() - index);
      index += count, length += count;
      continue;
    }
    UChar32 code_point = 0;
    U8_NEXT(bytes, index, bytes.size(), code_point);
    if (code_point < 0) return false;
    U16_APPEND_UNSAFE(output, length, code_point);
  }
  return true;
}

template <typename Char>
String* try_decode(Vm& vm, std::span<const uint8_t> bytes, size_t length) {
  Char* characters = nullptr;
  String* text = String::allocate(vm, static_cast<uint32_t>(length), characters);
  return decode_well_formed(bytes, characters) ? text : nullptr;
}

String* decode_malformed(Vm& vm, std::span<const uint8_t> bytes, LoneSurrogates lone) {
  std::u16string units(bytes.size(), u'\0');
  uint32_t length = 0;
  for (size_t index = 0; index < bytes.size();) {
    UChar32 code_point = 0;
    if (lone == LoneSurrogates::Keep && bytes[index] == 0xed && index + 2 < bytes.size() &&
        U8_IS_TRAIL(bytes[index + 1]) && U8_IS_TRAIL(bytes[index + 2])) {
      U8_NEXT_UNSAFE(bytes, index, code_point);
    } else {
      U8_NEXT_OR_FFFD(bytes, index, bytes.size(), code_point);
    }
    U16_APPEND_UNSAFE(units, length, code_point);
  }
  return String::create(vm, {units.data(), length, true});
}

template <typename Char>
Transcoded encode(std::span<const Char> text, std::span<uint8_t> output, LoneSurrogates lone) {
  size_t read = 0, written = 0;
  while (read < text.size() && written < output.size()) {
    char32_t code_point = text[read];
    if (code_point < 0x80) {
      size_t count = copy_ascii(&output[written], &text[read], std::min(text.size() - read, output.size() - written));
      read += count, written += count;
      continue;
    }
    if (is_surrogate(code_point)) {
      code_point = code_point_at(text, static_cast<uint32_t>(read));
      if (is_surrogate(code_point) && lone == LoneSurrogates::Replace) code_point = 0xfffd;
    }
    size_t room = output.size() - written;
    if (room < 4 && room < (code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4)) break;
    read += utf16_length(code_point);
    U8_APPEND_UNSAFE(output, written, code_point);
  }
  return {read, written};
}

}  // namespace

size_t count_ascii(std::span<const uint8_t> bytes) {
  size_t count = 0;
  while (count + 64 <= bytes.size() && is_ascii_block<64>(&bytes[count])) count += 64;
  while (count + 8 <= bytes.size() && is_ascii_block<8>(&bytes[count])) count += 8;
  while (count < bytes.size() && bytes[count] < 0x80) ++count;
  return count;
}

bool is_utf8(std::span<const uint8_t> bytes) {
  for (size_t index = 0; index < bytes.size();) {
    if (bytes[index] < 0x80) {
      index += count_ascii(bytes.subspan(index));
      continue;
    }
    UChar32 code_point = 0;
    U8_NEXT(bytes, index, bytes.size(), code_point);
    if (code_point < 0) return false;
  }
  return true;
}

String* decode_utf8(Vm& vm, std::span<const uint8_t> bytes, LoneSurrogates lone) {
  size_t ascii = count_ascii(bytes);
  if (ascii == bytes.size()) return String::create(vm, bytes);
  std::span<const uint8_t> rest = bytes.subspan(ascii);
  size_t length = ascii + sum_of(rest, [](uint8_t byte) { return ((byte & 0xc0) != 0x80) + (byte >= 0xf0); });
  uint8_t highest = 0;
  for (uint8_t byte : rest) highest = std::max(highest, byte);
  String* text = nullptr;
  // Only malformed bytes measure longer than they are. A single character has a string of its own.
  if (length > 1 && length < bytes.size()) {
    text = highest <= 0xc3 ? try_decode<Latin1>(vm, bytes, length) : try_decode<char16_t>(vm, bytes, length);
  }
  return text != nullptr ? text : decode_malformed(vm, bytes, lone);
}

size_t utf8_size(StringView text) {
  if (!text.is_wide()) {
    std::span<const Latin1> rest = text.latin1().subspan(count_ascii(text.latin1()));
    return text.length() + sum_of(rest, [](Latin1 unit) { return unit >> 7; });
  }
  std::span<const char16_t> units = text.utf16();
  size_t size = units.size() + sum_of(units, [](char16_t unit) { return (unit >= 0x80) + (unit >= 0x800); });
  if (sum_of(units, [](char16_t unit) { return (unit & 0xfc00) == 0xd800; }) == 0) return size;
  // A pair takes four bytes, not six.
  uint32_t pairs = 0;
  for (size_t index = 1; index < units.size(); ++index) {
    pairs += static_cast<int>(is_lead_surrogate(units[index - 1])) & static_cast<int>(is_trail_surrogate(units[index]));
  }
  return size - 2 * size_t{pairs};
}

Transcoded encode_utf8(StringView text, std::span<uint8_t> output, LoneSurrogates lone) {
  return text.visit([&](auto units) { return encode(units, output, lone); });
}

}  // namespace retrace
