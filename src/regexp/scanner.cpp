#include "regexp/scanner.h"

#include <algorithm>
#include <bit>

#include "base/pages.h"
#include "regexp/program.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <stdbool.h>  // NOLINT(modernize-deprecated-headers): the next header is C, and needs its _Bool.
#include <sys/platform/x86.h>
#endif

namespace retrace::regexp {

namespace {

using Probe = Scanner::Probe;

// A rough share of ordinary text that passes.
float pass_rate(const Filter& filter) {
  constexpr uint64_t kLowerCase = uint64_t{0x07FFFFFE} << 32;
  int weight = std::popcount(filter.latin1[0]) + std::popcount(filter.latin1[1]) +
               7 * std::popcount(filter.latin1[1] & kLowerCase) + (filter.passes(' ') ? 40 : 0);
  return static_cast<float>(weight) / (128 + 7 * 26 + 40);
}

Probe make_probe(const Filter& filter, int offset) {
  Probe probe{};
  probe.rejected.fill(0xFF);
  for (int word = 0; word < 2; ++word) {
    for (uint64_t bits = filter.latin1[word]; bits != 0; bits &= bits - 1) {
      int c = word * 64 + std::countr_zero(bits);
      probe.rejected[c % 16] &= ~(1 << c / 16);
    }
  }
  probe.rejects_others = (filter.latin1[2] | filter.latin1[3]) == 0 && !filter.wide ? 0x80 : 0;
  probe.offset = offset;
  return probe;
}

template <typename Char>
int32_t find_one_by_one(std::span<const Probe> probes, const Char* text, int32_t from, int32_t last) {
  for (; from <= last; ++from) {
    auto rejects = [&](const Probe& probe) {
      Char c = text[from + probe.offset];
      return (c < 0x80 ? probe.rejected[c % 16] >> c / 16 & 1 : probe.rejects_others) != 0;
    };
    if (std::ranges::none_of(probes, rejects)) return from;
  }
  return -1;
}

#ifdef __x86_64__
constexpr int32_t kBlock = 32;

// A byte for each of 32 positions, nonzero where the probe rejects it.
template <typename Char>
[[gnu::target("avx2"), gnu::no_sanitize_address]] inline __m256i rejections(const Probe& probe, const Char* block) {
  const auto* source = reinterpret_cast<const __m256i*>(block + probe.offset);
  __m256i bytes = _mm256_loadu_si256(source);
  if constexpr (sizeof(Char) == 2) {
    __m256i top = _mm256_set1_epi16(0xFF);
    bytes = _mm256_packus_epi16(_mm256_min_epu16(bytes, top), _mm256_min_epu16(_mm256_loadu_si256(source + 1), top));
    bytes = _mm256_permute4x64_epi64(bytes, 0b11'01'10'00);
  }
  __m256i table = _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(probe.rejected.data())));
  __m256i rows = _mm256_shuffle_epi8(table, bytes);  // Zero outside ASCII.
  __m256i high_nibbles = _mm256_srli_epi16(bytes, 4) & _mm256_set1_epi8(0x0F);
  __m256i bits = _mm256_shuffle_epi8(_mm256_set1_epi64x(static_cast<int64_t>(0x8040201008040201)), high_nibbles);
  return (rows & bits) | (bytes & _mm256_set1_epi8(static_cast<char>(probe.rejects_others)));
}

[[gnu::target("avx2")]] inline uint32_t survivors(__m256i rejected) {
  return _mm256_movemask_epi8(_mm256_cmpeq_epi8(rejected, _mm256_setzero_si256()));
}

template <typename Char>
[[gnu::target("avx2"), gnu::no_sanitize_address]] int32_t find_by_blocks(std::span<const Probe> probes,
                                                                         const Char* text, int32_t from, int32_t last) {
  // The last block may read past the text, as far as the end of the page that the text is known to reach.
  uintptr_t readable_end = reinterpret_cast<uintptr_t>(text + last) | (kPageSize - 1);
  auto is_readable = [&](int32_t block) {
    return block + kBlock - 1 <= last ||
           reinterpret_cast<uintptr_t>(text + block) + (kBlock + Scanner::kMaxProbes) * sizeof(Char) <= readable_end;
  };
  for (; from <= last && is_readable(from); from += kBlock) {
    __m256i rejected = rejections(probes[0], text + from);
    if (probes.size() > 1) rejected |= rejections(probes[1], text + from);
    uint32_t candidates = survivors(rejected);
    if (candidates == 0) continue;
    if (probes.size() > 2) {
      for (const Probe& probe : probes.subspan(2)) rejected |= rejections(probe, text + from);
      candidates = survivors(rejected);
      if (candidates == 0) continue;
    }
    from += std::countr_zero(candidates);
    return from <= last ? from : -1;
  }
  return find_one_by_one(probes, text, from, last);
}
#endif

}  // namespace

Scanner::Scanner(std::span<const Filter> units) {
  constexpr float kMaxProbeRate = 0.85F;
  constexpr float kMaxOverallRate = 0.25F;
  std::array<std::pair<float, int>, kMaxProbes> ranking;
  float overall = 1;
  size_t count = 0;
  // The first and last offsets are the least alike, so they win ties.
  for (size_t i = 0; i < units.size(); ++i) {
    int offset = static_cast<int>(i == 0 ? 0 : units.size() - i);
    float rate = pass_rate(units[offset]);
    if (rate > kMaxProbeRate) continue;
    size_t slot = count++;
    for (; slot > 0 && ranking[slot - 1].first > rate; --slot) ranking[slot] = ranking[slot - 1];
    ranking[slot] = {rate, offset};
    overall *= rate;
  }
  if (overall > kMaxOverallRate) return;
  for (size_t i = 0; i < count; ++i) probes_[i] = make_probe(units[ranking[i].second], ranking[i].second);
  count_ = static_cast<uint8_t>(count);
#ifdef __x86_64__
  has_vectors_ = CPU_FEATURE_ACTIVE(AVX2);
#endif
}

template <typename Char>
int32_t Scanner::find(const Char* text, int32_t from, int32_t last) const {
  std::span<const Probe> probes(probes_.data(), count_);
#ifdef __x86_64__
  if (has_vectors_) return find_by_blocks(probes, text, from, last);
#endif
  return find_one_by_one(probes, text, from, last);
}

template int32_t Scanner::find(const uint8_t*, int32_t, int32_t) const;
template int32_t Scanner::find(const char16_t*, int32_t, int32_t) const;

}  // namespace retrace::regexp
