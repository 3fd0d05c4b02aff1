// Vectors in the compiler's portable notation, for loops over text that it does not vectorize well by itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace retrace {

template <typename T, size_t kCount>
struct VectorOf {
  using Type [[gnu::vector_size(kCount * sizeof(T))]] = T;
};
template <typename T, size_t kCount>
using Lanes = typename VectorOf<T, kCount>::Type;

// Of one register on any 64-bit processor.
using ByteLanes = Lanes<uint8_t, 16>;

// Neither needs an aligned address.
template <typename Vector>
[[gnu::always_inline]] inline Vector load_lanes(const void* source) {
  Vector lanes;
  std::memcpy(&lanes, source, sizeof lanes);
  return lanes;
}
[[gnu::always_inline]] inline void store_lanes(void* target, auto lanes) { std::memcpy(target, &lanes, sizeof lanes); }

[[gnu::always_inline]] inline bool has_any_bit(auto lanes) {
  auto halves = reinterpret_cast<Lanes<uint64_t, 2>>(lanes);
  return (halves[0] | halves[1]) != 0;
}

// Lanes from each in turn: of their first halves, and of their second.
[[gnu::always_inline]] inline ByteLanes interleave_low(ByteLanes one, ByteLanes other) {
  return __builtin_shufflevector(one, other, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}
[[gnu::always_inline]] inline ByteLanes interleave_high(ByteLanes one, ByteLanes other) {
  return __builtin_shufflevector(one, other, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

// The even bytes of both, and the odd ones.
[[gnu::always_inline]] inline ByteLanes even_bytes(ByteLanes one, ByteLanes other) {
  return __builtin_shufflevector(one, other, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}
[[gnu::always_inline]] inline ByteLanes odd_bytes(ByteLanes one, ByteLanes other) {
  return __builtin_shufflevector(one, other, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
}

}  // namespace retrace
