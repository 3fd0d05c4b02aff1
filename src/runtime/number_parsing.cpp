#include "runtime/number_parsing.h"

#include <double-conversion/string-to-double.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "runtime/characters.h"
#include "runtime/number.h"

namespace retrace {

namespace {

constexpr Numeral kNoNumeral{NAN, 0};
constexpr size_t kMaxExactDigits = 15;

constexpr auto kPowersOfTen = [] {
  std::array<double, kMaxExactDigits + 1> powers{1};
  for (size_t index = 1; index < powers.size(); ++index) powers[index] = powers[index - 1] * 10;
  return powers;
}();

// Of text that is known to be an unsigned decimal numeral.
template <typename Char>
double convert_decimal(std::span<const Char> text) {
  using Converter = double_conversion::StringToDoubleConverter;
  using Unit = std::conditional_t<sizeof(Char) == 1, char, uint16_t>;
  const auto* units = reinterpret_cast<const Unit*>(text.data());
  if constexpr (sizeof(Char) == 1) {
    // This is the faster of the two, but gives no value when it overflows or underflows.
    double value = 0;
    if (std::from_chars(units, units + text.size(), value).ec == std::errc{}) return value;
  }
  int length = 0;
  return Converter(Converter::NO_FLAGS, 0, 0, nullptr, nullptr)
      .StringToDouble(units, static_cast<int>(text.size()), &length);
}

template <typename Char>
Numeral scan_decimal(std::span<const Char> text) {
  auto at = [text](size_t index) -> char16_t { return index < text.size() ? text[index] : 0; };
  double sign = at(0) == '-' ? -1 : 1;
  size_t start = at(0) == '-' || at(0) == '+' ? 1 : 0;
  size_t end = start;
  uint64_t significand = 0;
  auto scan_digits = [&] {
    size_t first = end;
    for (; is_digit(at(end)); ++end) significand = significand * 10 + (at(end) - '0');
    return end - first;
  };

  size_t whole_digits = scan_digits();
  size_t fraction_digits = at(end) == '.' ? (++end, scan_digits()) : 0;
  if (whole_digits + fraction_digits == 0) {
    StringView infinity = "Infinity";
    if (StringView(text.subspan(start, std::min<size_t>(infinity.length(), text.size() - start))) != infinity)
      return kNoNumeral;
    return {sign * INFINITY, static_cast<uint32_t>(start + infinity.length())};
  }
  size_t exponent = at(end + 1) == '-' || at(end + 1) == '+' ? end + 2 : end + 1;
  if ((at(end) | 0x20) == 'e' && is_digit(at(exponent))) {
    end = exponent;
    scan_digits();
  } else if (whole_digits + fraction_digits <= kMaxExactDigits) {
    // Both operands are exact, so the one rounding is the right one.
    return {sign * static_cast<double>(static_cast<int64_t>(significand)) / kPowersOfTen[fraction_digits],
            static_cast<uint32_t>(end)};
  }
  return {sign * convert_decimal(text.subspan(start, end - start)), static_cast<uint32_t>(end)};
}

template <typename Char>
Numeral scan_integer(std::span<const Char> text, int radix) {
  constexpr uint64_t kRoomForDigit = uint64_t{1} << 57;
  uint64_t leading = 0;
  uint32_t length = 0;
  auto has_digit = [&] { return length < text.size() && digit_value(text[length]) < radix; };
  for (; has_digit() && leading < kRoomForDigit; ++length) leading = leading * radix + digit_value(text[length]);
  if (length == 0) return kNoNumeral;

  uint32_t leading_length = length;
  while (has_digit()) ++length;
  std::span<const Char> rest = text.subspan(leading_length, length - leading_length);
  if (!rest.empty() && radix == 10) return {convert_decimal(text.first(length)), length};
  // In a power of two, a last bit that stands for all the later digits makes the result exact. In other radices the
  // specification allows an approximation.
  if (std::ranges::any_of(rest, [](Char unit) { return unit != '0'; })) leading |= 1;
  auto value = static_cast<double>(static_cast<int64_t>(leading));
  return {rest.empty() ? value : value * std::pow(radix, rest.size()), length};
}

}  // namespace

Numeral parse_decimal(StringView text) {
  return text.visit([](auto characters) { return scan_decimal(characters); });
}

Numeral parse_digits(StringView text, int radix) {
  return text.visit([radix](auto characters) { return scan_integer(characters, radix); });
}

bool is_whitespace(char16_t unit) {
  if (unit < 0x1680) return unit == ' ' || (unit >= '\t' && unit <= '\r') || unit == 0xa0;
  return unit == 0x1680 || (unit >= 0x2000 && unit <= 0x200a) || unit == 0x2028 || unit == 0x2029 || unit == 0x202f ||
         unit == 0x205f || unit == 0x3000 || unit == 0xfeff;
}

StringView trim_start(StringView text) {
  uint32_t start = 0;
  while (start < text.length() && is_whitespace(text[start])) ++start;
  return text.substring(start, text.length() - start);
}

StringView trim_end(StringView text) {
  uint32_t length = text.length();
  while (length > 0 && is_whitespace(text[length - 1])) --length;
  return text.substring(0, length);
}

// https://tc39.es/ecma262/#sec-stringtonumber
double string_to_number(StringView text) {
  text = trim_end(trim_start(text));
  if (text.empty()) return 0;
  int prefix = text.length() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
  int radix = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10;
  if (radix != 10) text = text.substring(2, text.length() - 2);
  Numeral numeral = radix == 10 ? parse_decimal(text) : parse_digits(text, radix);
  return numeral.length == text.length() ? numeral.value : NAN;
}

}  // namespace retrace
