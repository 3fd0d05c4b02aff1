#include "base/binary_text.h"

#include <algorithm>

#include "base/base64_blocks.h"
#include "base/lanes.h"

namespace retrace {

void write_base64(std::span<const uint8_t> bytes, Alphabet alphabet, bool pads, uint8_t* output) {
  size_t blocks = write_base64_blocks(bytes, alphabet, output);
  bytes = bytes.subspan(blocks * kBase64BlockBytes);
  output += blocks * kBase64BlockDigits;
  std::string_view digits = kAlphabets[static_cast<size_t>(alphabet)];
  auto write = [&](uint32_t chunk, size_t digit_count) {
    for (size_t place = 0; place < digit_count; ++place) *output++ = digits[chunk >> (18 - 6 * place) & 63];
  };
  for (; bytes.size() >= 3; bytes = bytes.subspan(3)) write(bytes[0] << 16 | bytes[1] << 8 | bytes[2], 4);
  if (bytes.empty()) return;
  write(bytes[0] << 16 | (bytes.size() > 1 ? bytes[1] << 8 : 0), bytes.size() + 1);
  if (pads) std::fill_n(output, 3 - bytes.size(), '=');
}

void write_hex(std::span<const uint8_t> bytes, uint8_t* output) {
  auto digits_of = [](ByteLanes values) {
    return values + '0' +
           (reinterpret_cast<ByteLanes>(reinterpret_cast<Lanes<int8_t, 16>>(values) > 9) & ('a' - '0' - 10));
  };
  for (; bytes.size() >= sizeof(ByteLanes); bytes = bytes.subspan(sizeof(ByteLanes)), output += 2 * sizeof(ByteLanes)) {
    auto block = load_lanes<ByteLanes>(bytes.data());
    ByteLanes high = digits_of(block >> 4), low = digits_of(block & 15);
    store_lanes(output, interleave_low(high, low));
    store_lanes(output + sizeof(ByteLanes), interleave_high(high, low));
  }
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (uint8_t byte : bytes) {
    *output++ = kDigits[byte >> 4];
    *output++ = kDigits[byte & 15];
  }
}

}  // namespace retrace
