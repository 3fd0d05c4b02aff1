// Skips to where a match might start, 32 positions at a time. A probe says which units can stand at one offset from the
// start; a position is a candidate if it passes all the probes. That serves a literal prefix, a class and an
// alternation of words alike.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace retrace::regexp {

struct Filter;

class Scanner {
 public:
  static constexpr int kMaxProbes = 8;

  Scanner() = default;
  // units[n] is what can stand n units into a match.
  explicit Scanner(std::span<const Filter> units);

  // False if candidates are expected so often that skipping would not pay.
  bool is_useful() const { return count_ > 0; }

  // The first candidate in [from, last], or -1. Every probe's offset from `last` must lie inside the text.
  template <typename Char>
  int32_t find(const Char* text, int32_t from, int32_t last) const;

  struct Probe {
    std::array<uint8_t, 16> rejected;  // ASCII c fails if bit c / 16 of rejected[c % 16] is set.
    uint8_t rejects_others;            // 0x80 if all other units fail.
    uint8_t offset;
  };

 private:
  std::array<Probe, kMaxProbes> probes_{};  // The most selective first.
  uint8_t count_ = 0;
  bool has_vectors_ = false;
};

}  // namespace retrace::regexp
