#include "builtins/intl/ascii_order.h"

#include <algorithm>
#include <array>

namespace retrace::intl {

namespace {

// The primary weights. Zero stands for a character that is ignored, or that takes ICU.
constexpr auto kWeights = [] {
  constexpr std::string_view kOrder =
      "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
  std::array<uint8_t, 256> weights{};
  for (size_t index = 0; index < kOrder.size(); ++index) weights[kOrder[index]] = static_cast<uint8_t>(index + 1);
  for (char letter = 'A'; letter <= 'Z'; ++letter) weights[letter] = weights[letter | 0x20];
  return weights;
}();

int sign_of(ptrdiff_t difference) { return static_cast<int>(std::clamp<ptrdiff_t>(difference, -1, 1)); }
bool is_digit(char16_t unit) { return unit >= '0' && unit <= '9'; }

template <typename Char>
struct Cursor {
  static constexpr int kEnd = -1;

  explicit Cursor(std::span<const Char> text) : next(text.data()), end(text.data() + text.size()) {}
  int weight() const { return next == end ? kEnd : *next < kWeights.size() ? kWeights[*next] : 0; }
  // Without its leading zeros.
  std::span<const Char> take_number() {
    const Char* first = std::find_if(next, end, [](Char unit) { return unit != '0'; });
    next = std::find_if_not(first, end, is_digit);
    return {first, next};
  }

  const Char* next;
  const Char* end;
};

// Letters count first, then their case, with lower case in front. A combining mark after the letters that differ cannot
// change the outcome, since no ASCII character starts a contraction that has another primary weight.
template <typename Left, typename Right>
std::optional<int> compare_text(AsciiOrder order, Cursor<Left> left, Cursor<Right> right) {
  constexpr size_t kMaxDigits = 254;  // ICU cuts a longer number into pieces.
  for (int by_case = 0;;) {
    int left_weight = left.weight(), right_weight = right.weight();
    if (left_weight == 0 || right_weight == 0) return std::nullopt;
    if (left_weight == left.kEnd || right_weight == right.kEnd) {
      return left_weight != right_weight ? sign_of(left_weight - right_weight) : order.ignores_case ? 0 : by_case;
    }
    if (order.is_numeric && is_digit(*left.next) && is_digit(*right.next)) {
      auto first = left.take_number();
      auto second = right.take_number();
      // The number may go on in the digits of another script.
      if (left.weight() == 0 || right.weight() == 0) return std::nullopt;
      if (std::max(first.size(), second.size()) > kMaxDigits) return std::nullopt;
      if (first.size() != second.size()) return sign_of(std::ssize(first) - std::ssize(second));
      auto [digit, other] = std::ranges::mismatch(first, second);
      if (digit != first.end()) return sign_of(*digit - *other);
      continue;
    }
    if (left_weight != right_weight) return sign_of(left_weight - right_weight);
    if (by_case == 0) by_case = sign_of(*right.next - *left.next);
    ++left.next, ++right.next;
  }
}

}  // namespace

std::optional<int> AsciiOrder::compare(StringView left, StringView right) const {
  return left.visit([&](auto first) {
    return right.visit([&](auto second) { return compare_text(*this, Cursor(first), Cursor(second)); });
  });
}

}  // namespace retrace::intl
