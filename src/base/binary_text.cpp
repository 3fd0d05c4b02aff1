#include "base/binary_text.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace retrace {

namespace {

// The two digits for each twelve bits.
using DigitPairs = std::array<std::array<char, 2>, 4096>;

constexpr DigitPairs pairs_of(std::string_view digits) {
  DigitPairs pairs{};
  for (size_t bits = 0; bits < pairs.size(); ++bits) pairs[bits] = {digits[bits >> 6], digits[bits & 63]};
  return pairs;
}

constexpr DigitPairs kDigitPairs[]{pairs_of(kAlphabets[0]), pairs_of(kAlphabets[1])};

}  // namespace

void write_base64(std::span<const uint8_t> bytes, Alphabet alphabet, bool pads, uint8_t* output) {
  const DigitPairs& pairs = kDigitPairs[static_cast<size_t>(alphabet)];
  for (; bytes.size() >= sizeof(uint64_t); bytes = bytes.subspan(6), output += 8) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data(), sizeof word);
    word = __builtin_bswap64(word);
#pragma GCC unroll 4
    for (size_t place = 0; place < 4; ++place)
      std::memcpy(output + 2 * place, &pairs[word >> (52 - 12 * place) & 4095], 2);
  }
  std::string_view digits = kAlphabets[static_cast<size_t>(alphabet)];
  while (!bytes.empty()) {
    size_t count = std::min<size_t>(bytes.size(), 3);
    uint32_t chunk = 0;
    for (size_t place = 0; place < count; ++place) chunk |= bytes[place] << (16 - 8 * place);
    for (size_t place = 0; place <= count; ++place) *output++ = digits[chunk >> (18 - 6 * place) & 63];
    if (pads) output = std::fill_n(output, 3 - count, '=');
    bytes = bytes.subspan(count);
  }
}

void write_hex(std::span<const uint8_t> bytes, uint8_t* __restrict output) {
  auto digit = [](uint8_t value) { return static_cast<uint8_t>(value + (value < 10 ? '0' : 'a' - 10)); };
  for (size_t index = 0; index < bytes.size(); ++index) {
    output[2 * index] = digit(bytes[index] >> 4);
    output[2 * index + 1] = digit(bytes[index] & 15);
  }
}

}  // namespace retrace
