// Sets of characters. Nearly every test is of a Latin-1 character, so those are a bitmap, and a set that has no others
// owns no memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace retrace::regexp {

inline constexpr char32_t kMaxLatin1 = 0xFF;
inline constexpr char32_t kMaxUnit = 0xFFFF;
inline constexpr char32_t kMaxCodePoint = 0x10FFFF;

constexpr bool is_lead_surrogate(char32_t c) { return (c & ~char32_t{0x3FF}) == 0xD800; }
constexpr bool is_trail_surrogate(char32_t c) { return (c & ~char32_t{0x3FF}) == 0xDC00; }
constexpr char32_t join_surrogates(char32_t lead, char32_t trail) { return (lead << 10) + trail - 0x35FDC00; }
constexpr char16_t lead_surrogate_of(char32_t c) { return static_cast<char16_t>(0xD7C0 + (c >> 10)); }
constexpr char16_t trail_surrogate_of(char32_t c) { return static_cast<char16_t>(0xDC00 + (c & 0x3FF)); }

// Whether `position` lies between the halves of a surrogate pair.
template <typename Char>
constexpr bool splits_pair(const Char* text, ptrdiff_t length, ptrdiff_t position) {
  if constexpr (sizeof(Char) == 1) return false;
  return position > 0 && position < length && is_trail_surrogate(text[position]) &&
         is_lead_surrogate(text[position - 1]);
}

struct CharRange {
  char32_t first;
  char32_t last;
};

class CharSet {
 public:
  using Bitmap = std::array<uint64_t, 4>;

  CharSet() = default;
  CharSet(std::initializer_list<CharRange> ranges);

  void add(char32_t c) { add(c, c); }
  void add(char32_t first, char32_t last);
  void add(const CharSet& other);
  void intersect(const CharSet& other);
  void subtract(CharSet other);
  void invert();

  bool contains(char32_t c) const { return c <= kMaxLatin1 ? (latin1_[c >> 6] >> (c & 63) & 1) != 0 : has_wide(c); }
  bool overlaps_wide(char32_t first, char32_t last) const;

  const Bitmap& latin1() const { return latin1_; }
  // The members above Latin-1: sorted, and no two ranges touch.
  std::span<const CharRange> wide() const { return wide_; }

 private:
  bool has_wide(char32_t c) const { return !wide_.empty() && overlaps_wide(c, c); }

  Bitmap latin1_{};
  std::vector<CharRange> wide_;
};

CharSet digit_set();
CharSet space_set();
CharSet line_terminator_set();
// Under the flags u and i together, two more characters fold to ASCII letters.
CharSet word_set(bool folds_unicode);

}  // namespace retrace::regexp
