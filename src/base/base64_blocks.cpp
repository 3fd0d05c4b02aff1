#include "base/base64_blocks.h"

#ifdef __x86_64__
#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "base/lanes.h"

// The header declares a function with C's name for bool.
#define _Bool bool  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
#include <sys/platform/x86.h>

namespace retrace {

namespace {

using Block = Lanes<int8_t, 32>;
using Table = Lanes<int8_t, 16>;
using Groups = Lanes<uint32_t, 8>;  // Three bytes, or their four digits, in each.

// Looks up each index, which is below 16. One with its top bit set gives zero.
[[gnu::target("avx2")]] Block look_up(Table table, Block indices) {
  return reinterpret_cast<Block>(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(reinterpret_cast<__m128i>(table)),
                                                     reinterpret_cast<__m256i>(indices)));
}

[[gnu::target("avx2")]] void write_blocks(const uint8_t* bytes, size_t count, std::string_view alphabet,
                                          uint8_t* output) {
  // What to add to a value: for a capital, for a small letter, for each decimal digit, and for the last two.
  constexpr int8_t kDecimal = '0' - 52;
  Table offsets{'A',
                'a' - 26,
                kDecimal,
                kDecimal,
                kDecimal,
                kDecimal,
                kDecimal,
                kDecimal,
                kDecimal,
                kDecimal,
                kDecimal,
                kDecimal,
                static_cast<int8_t>(alphabet[62] - 62),
                static_cast<int8_t>(alphabet[63] - 63)};
  for (; count > 0; --count, bytes += kBase64BlockBytes, output += kBase64BlockDigits) {
    // The halves overlap, so that nothing past the block is read.
    auto halves = reinterpret_cast<Block>(_mm256_set_m128i(load_lanes<__m128i>(bytes + 8), load_lanes<__m128i>(bytes)));
    auto group = reinterpret_cast<Groups>(__builtin_shufflevector(halves, halves, 2, 1, 0, 0, 5, 4, 3, 3, 8, 7, 6, 6,
                                                                  11, 10, 9, 9, 22, 21, 20, 20, 25, 24, 23, 23, 28, 27,
                                                                  26, 26, 31, 30, 29, 29));
    auto values = reinterpret_cast<Block>((group >> 18 & 0x3f) | (group >> 4 & 0x3f00) | (group << 10 & 0x3f'0000) |
                                          (group << 24 & 0x3f00'0000));
    auto past_letters =
        reinterpret_cast<Block>(_mm256_subs_epu8(reinterpret_cast<__m256i>(values), _mm256_set1_epi8(51)));
    Block digits = values + look_up(offsets, past_letters - (values > 25));
    std::memcpy(output, &digits, sizeof digits);
  }
}

[[gnu::target("avx2")]] size_t read_blocks(const uint8_t* text, size_t count, uint8_t* output) {
  // By the rows and columns of ASCII: which characters are digits, and what to add to each for its value.
  constexpr Table kBitOfRow{0, 0, 1, 2, 4, 8, 16, 32};
  constexpr Table kRowsOfColumn{42, 62, 62, 62, 62, 62, 62, 62, 62, 62, 60, 21, 20, 21, 20, 29};
  constexpr Table kOffsetOfRow{0, 0, 0, 52 - '0', -'A', -'A', 26 - 'a', 26 - 'a'};
  constexpr Table kOffsetOfSign{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 62 - '+', 0, 62 - '-', 0, 63 - '/'};
  size_t done = 0;
  for (; done < count; ++done, text += kBase64BlockDigits, output += kBase64BlockBytes) {
    Block digits;
    std::memcpy(&digits, text, sizeof digits);
    Block rows = reinterpret_cast<Block>(reinterpret_cast<Groups>(digits) >> 4) & 15;
    Block is_other = (look_up(kRowsOfColumn, digits) & look_up(kBitOfRow, rows)) == 0;
    if (_mm256_movemask_epi8(reinterpret_cast<__m256i>(is_other)) != 0) break;
    Block values = digits + look_up(kOffsetOfRow, rows) + ((rows == 2) & look_up(kOffsetOfSign, digits)) +
                   ((digits == '_') & int8_t{63 - ('_' - 'A')});
    __m256i twelves = _mm256_maddubs_epi16(reinterpret_cast<__m256i>(values), _mm256_set1_epi16(0x0140));
    auto groups = reinterpret_cast<Block>(_mm256_madd_epi16(twelves, _mm256_set1_epi32(0x0001'1000)));
    auto halves = reinterpret_cast<Groups>(__builtin_shufflevector(groups, groups, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13,
                                                                   12, 0, 0, 0, 0, 18, 17, 16, 22, 21, 20, 26, 25, 24,
                                                                   30, 29, 28, 16, 16, 16, 16));
    auto bytes = reinterpret_cast<__m256i>(__builtin_shufflevector(halves, halves, 0, 1, 2, 4, 5, 6, 0, 0));
    store_lanes(output, _mm256_castsi256_si128(bytes));
    store_lanes(output + 16, _mm256_extract_epi64(bytes, 2));
  }
  return done;
}

}  // namespace

// The C library has already asked the processor, which is slow to answer in a virtual machine.
size_t write_base64_blocks(std::span<const uint8_t> bytes, Alphabet alphabet, uint8_t* output) {
  size_t count = bytes.size() / kBase64BlockBytes;
  if (count == 0 || !CPU_FEATURE_ACTIVE(AVX2)) return 0;
  write_blocks(bytes.data(), count, kAlphabets[static_cast<size_t>(alphabet)], output);
  return count;
}

size_t read_base64_blocks(std::span<const uint8_t> digits, std::span<uint8_t> output) {
  size_t count = std::min(digits.size() / kBase64BlockDigits, output.size() / kBase64BlockBytes);
  return count == 0 || !CPU_FEATURE_ACTIVE(AVX2) ? 0 : read_blocks(digits.data(), count, output.data());
}

}  // namespace retrace

#else

namespace retrace {

size_t write_base64_blocks(std::span<const uint8_t>, Alphabet, uint8_t*) { return 0; }
size_t read_base64_blocks(std::span<const uint8_t>, std::span<uint8_t>) { return 0; }

}  // namespace retrace

#endif
