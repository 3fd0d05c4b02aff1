// Base64 in blocks of 24 bytes and 32 digits, where the processor has AVX2. Both tell how many blocks they did, which
// may be none, and leave the rest to the caller.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/binary_text.h"

namespace retrace {

inline constexpr size_t kBase64BlockBytes = 24, kBase64BlockDigits = 32;

size_t write_base64_blocks(std::span<const uint8_t> bytes, Alphabet alphabet, uint8_t* output);
// Takes both alphabets, and stops before a block with anything else in it.
size_t read_base64_blocks(std::span<const uint8_t> digits, std::span<uint8_t> output);

}  // namespace retrace
