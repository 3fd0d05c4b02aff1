// Skipping strings, comments and indentation sixteen bytes at a time. Words are too short to gain by it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace retrace::syntax {

static_assert(std::endian::native == std::endian::little);

using Chunk = uint8_t __attribute__((vector_size(16)));

// Bytes from `end` on read as zero.
inline Chunk load_chunk(const char* cursor, const char* end) {
  if (end - cursor >= ptrdiff_t{sizeof(Chunk)}) [[likely]] {
    Chunk whole;
    std::memcpy(&whole, cursor, sizeof(Chunk));
    return whole;
  }
  Chunk part{};
  for (int index = 0; cursor + index < end; ++index) part[index] = cursor[index];
  return part;
}

// The first byte for which `stops`, a comparison of a whole chunk, holds. It must hold for zero.
inline const char* skip_until(const char* cursor, const char* end, auto stops) {
  for (;; cursor += sizeof(Chunk)) {
    auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(stops(load_chunk(cursor, end)));
    if ((low | high) != 0) return cursor + (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
  }
}

}  // namespace retrace::syntax
