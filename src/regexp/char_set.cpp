#include "regexp/char_set.h"

#include <algorithm>

namespace retrace::regexp {

CharSet::CharSet(std::initializer_list<CharRange> ranges) {
  for (CharRange range : ranges) add(range.first, range.last);
}

void CharSet::add(char32_t first, char32_t last) {
  while (first <= std::min(last, kMaxLatin1)) {
    char32_t stop = std::min<char32_t>(last, first | 63);
    latin1_[first >> 6] |= ~uint64_t{0} >> (63 - (stop - first)) << (first & 63);
    first = stop + 1;
  }
  if (first > last) return;
  auto from = std::ranges::lower_bound(wide_, first - 1, {}, &CharRange::last);
  auto to = from;
  for (; to != wide_.end() && to->first <= last + 1; ++to) {
    first = std::min(first, to->first);
    last = std::max(last, to->last);
  }
  if (from == to) {
    wide_.insert(from, {first, last});
  } else {
    *from = {first, last};
    wide_.erase(from + 1, to);
  }
}

void CharSet::add(const CharSet& other) {
  for (size_t i = 0; i < latin1_.size(); ++i) latin1_[i] |= other.latin1_[i];
  if (wide_.empty()) {
    wide_ = other.wide_;
    return;
  }
  for (CharRange range : other.wide_) add(range.first, range.last);
}

void CharSet::intersect(const CharSet& other) {
  CharSet outside = other;
  outside.invert();
  subtract(std::move(outside));
}

void CharSet::subtract(CharSet other) {
  invert();
  other.add(*this);
  other.invert();
  *this = std::move(other);
}

void CharSet::invert() {
  for (uint64_t& word : latin1_) word = ~word;
  std::vector<CharRange> gaps;
  gaps.reserve(wide_.size() + 1);
  char32_t next = kMaxLatin1 + 1;
  for (CharRange range : wide_) {
    if (range.first > next) gaps.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= kMaxCodePoint) gaps.push_back({next, kMaxCodePoint});
  wide_ = std::move(gaps);
}

bool CharSet::overlaps_wide(char32_t first, char32_t last) const {
  auto range = std::ranges::lower_bound(wide_, first, {}, &CharRange::last);
  return range != wide_.end() && range->first <= last;
}

CharSet digit_set() { return {{'0', '9'}}; }

CharSet space_set() {
  return {{'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
          {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
}

CharSet line_terminator_set() { return {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}; }

CharSet word_set(bool folds_unicode) {
  CharSet set{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  if (folds_unicode) {
    set.add(0x17F);
    set.add(0x212A);
  }
  return set;
}

}  // namespace retrace::regexp
