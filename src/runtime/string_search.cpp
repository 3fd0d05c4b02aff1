// Most searches are over after a scan for the first character and a comparison or two. One that keeps making false
// starts changes to an algorithm with a linear bound.
#include "runtime/string_search.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace retrace {

namespace {

constexpr size_t kFreeComparisons = 256;

// Knuth, Morris and Pratt, in either direction. Gives how far into the text the first match ends, or zero.
template <typename TextIterator, typename PatternIterator>
size_t end_of_match(const TextIterator& text, size_t text_length, const PatternIterator& pattern,
                    size_t pattern_length) {
  std::vector<uint32_t> border(pattern_length);
  auto advance = [&](uint32_t matched, char16_t unit) {
    while (matched > 0 && pattern[matched] != unit) matched = border[matched - 1];
    return pattern[matched] == unit ? matched + 1 : 0;
  };
  for (size_t index = 1; index < pattern_length; ++index) border[index] = advance(border[index - 1], pattern[index]);
  uint32_t matched = 0;
  for (size_t index = 0; index < text_length; ++index) {
    matched = advance(matched, text[index]);
    if (matched == pattern_length) return index + 1;
  }
  return 0;
}

template <typename Char>
const Char* find_unit(const Char* begin, const Char* end, char16_t unit) {
  if constexpr (sizeof(Char) == 1) {
    const void* found = unit <= 0xff ? std::memchr(begin, unit, static_cast<size_t>(end - begin)) : nullptr;
    return found != nullptr ? static_cast<const Char*>(found) : end;
  } else {
    return std::find(begin, end, unit);
  }
}

template <typename Char, typename PatternChar>
size_t common_prefix(const Char* text, std::span<const PatternChar> pattern) {
  return static_cast<size_t>(std::mismatch(pattern.begin(), pattern.end(), text).first - pattern.begin());
}

template <typename Char, typename PatternChar>
int32_t find_first(std::span<const Char> text, std::span<const PatternChar> pattern, size_t from) {
  constexpr bool kHasMemmem = sizeof(Char) == 1 && sizeof(PatternChar) == 1;
  constexpr size_t kFalseStartCost = kHasMemmem ? 24 : 0;  // When memmem is faster, in characters.
  const Char* start = text.data() + from;
  const Char* limit = text.data() + text.size() - pattern.size() + 1;
  const Char* at = start;
  for (size_t work = 0; work <= kFreeComparisons + static_cast<size_t>(at - start); ++at) {
    at = find_unit(at, limit, pattern[0]);
    if (at == limit) return kNotFound;
    size_t matched = common_prefix(at, pattern);
    if (matched == pattern.size()) return static_cast<int32_t>(at - text.data());
    work += matched + kFalseStartCost;
  }
  auto done = static_cast<size_t>(at - text.data());
  if constexpr (kHasMemmem) {
    const void* found = memmem(at, text.size() - done, pattern.data(), pattern.size());
    return found != nullptr ? static_cast<int32_t>(static_cast<const Char*>(found) - text.data()) : kNotFound;
  }
  size_t end = end_of_match(at, text.size() - done, pattern.data(), pattern.size());
  return end != 0 ? static_cast<int32_t>(done + end - pattern.size()) : kNotFound;
}

template <typename Char, typename PatternChar>
int32_t find_last(std::span<const Char> text, std::span<const PatternChar> pattern, size_t from) {
  size_t at = from;
  for (size_t work = 0; work <= kFreeComparisons + (from - at); --at) {
    size_t matched = common_prefix(text.data() + at, pattern);
    if (matched == pattern.size()) return static_cast<int32_t>(at);
    if (at == 0) return kNotFound;
    work += matched;
  }
  text = text.first(at + pattern.size());
  size_t end = end_of_match(text.rbegin(), text.size(), pattern.rbegin(), pattern.size());
  return end != 0 ? static_cast<int32_t>(text.size() - end) : kNotFound;
}

}  // namespace

int32_t find_substring(StringView text, StringView pattern, uint32_t from) {
  if (pattern.length() > text.length() - from) return kNotFound;
  if (pattern.empty()) return static_cast<int32_t>(from);
  return text.visit(
      [&](auto units) { return pattern.visit([&](auto wanted) { return find_first(units, wanted, from); }); });
}

int32_t find_last_substring(StringView text, StringView pattern, uint32_t from) {
  if (pattern.length() > text.length()) return kNotFound;
  from = std::min(from, text.length() - pattern.length());
  return text.visit(
      [&](auto units) { return pattern.visit([&](auto wanted) { return find_last(units, wanted, from); }); });
}

}  // namespace retrace
