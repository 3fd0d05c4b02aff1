#include "runtime/utf8.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <string>

#include "base/lanes.h"
#include "runtime/characters.h"

namespace retrace {

namespace {

constexpr size_t kBlock = sizeof(ByteLanes);

// Copies a block of characters, unless one of them is not ASCII.
template <typename To, typename From>
[[gnu::always_inline]] inline bool copy_ascii_block(To* target, const From* source) {
  auto bytes = load_lanes<ByteLanes>(source);
  ByteLanes high_bytes{};
  if constexpr (sizeof(From) == 2) {
    auto rest = load_lanes<ByteLanes>(source + kBlock / 2);
    high_bytes = odd_bytes(bytes, rest);
    bytes = even_bytes(bytes, rest);
  }
  if (has_any_bit((bytes & 0x80) | high_bytes)) return false;
  if constexpr (sizeof(To) == 1) {
    store_lanes(target, bytes);
  } else {
    store_lanes(target, interleave_low(bytes, ByteLanes{}));
    store_lanes(target + kBlock / 2, interleave_high(bytes, ByteLanes{}));
  }
  return true;
}

// Copies the ASCII at the start of `source`, up to `limit` characters, and tells how much there was.
template <typename To, typename From>
[[gnu::always_inline]] inline size_t copy_ascii(To* target, const From* source, size_t limit) {
  size_t count = 0;
  while (count + kBlock <= limit && copy_ascii_block(target + count, source + count)) count += kBlock;
  for (; count < limit && source[count] < 0x80; ++count) target[count] = static_cast<To>(source[count]);
  return count;
}

// Sums a small weight over all bytes. The sum for a block fits a byte, so each lane of a vector can keep its own.
template <typename Weight>
[[gnu::always_inline]] inline size_t sum_of(std::span<const uint8_t> bytes, Weight weight) {
  constexpr size_t kSummed = 64;
  size_t total = 0;
  for (; bytes.size() >= kSummed; bytes = bytes.subspan(kSummed)) {
    uint8_t sum = 0;
    for (size_t index = 0; index < kSummed; ++index) sum += weight(bytes[index]);
    total += sum;
  }
  for (uint8_t byte : bytes) total += weight(byte);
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
  auto block = [&](size_t index) { return load_lanes<ByteLanes>(&bytes[count + index * kBlock]); };
  while (count + 4 * kBlock <= bytes.size() && !has_any_bit((block(0) | block(1) | block(2) | block(3)) & 0x80))
    count += 4 * kBlock;
  while (count + kBlock <= bytes.size() && !has_any_bit(block(0) & 0x80)) count += kBlock;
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
  if (units.empty()) return 0;
  // A trail surrogate after a lead takes one byte more, and not three.
  auto weigh = [](auto unit, auto previous, auto count) {
    auto is_paired = ((unit & 0xfc00) == 0xdc00) & ((previous & 0xfc00) == 0xd800);
    return count((unit >> 7) > 0) + count((unit >> 11) > 0) - 2 * count(is_paired);
  };
  auto count_one = [](int truth) { return truth; };
  size_t size = units.size() + weigh(units[0], 0, count_one), index = 1;
  using Units = Lanes<uint16_t, kBlock / 2>;
  constexpr size_t kSummed = 128;
  for (; index + kSummed <= units.size(); index += kSummed) {
    Units sums{};
    for (const char16_t *next = &units[index], *end = next + kSummed; next < end; next += kBlock / 2) {
      sums += weigh(load_lanes<Units>(next), load_lanes<Units>(next - 1),
                    [](auto mask) { return -reinterpret_cast<Units>(mask); });
    }
    for (size_t lane = 0; lane < kBlock / 2; ++lane) size += sums[lane];
  }
  for (; index < units.size(); ++index) size += weigh(units[index], units[index - 1], count_one);
  return size;
}

Transcoded encode_utf8(StringView text, std::span<uint8_t> output, LoneSurrogates lone) {
  return text.visit([&](auto units) { return encode(units, output, lone); });
}

}  // namespace retrace
