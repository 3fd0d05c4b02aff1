#include "runtime/number.h"

#include <sys/random.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "runtime/characters.h"
#include "runtime/string_cell.h"

namespace retrace {

namespace {

constexpr double kMaxExactInteger = 0x1p53;
constexpr int kMaxPlainPoint = 21, kMinPlainPoint = -5;  // Beyond these, a number is written with an exponent.

// Whether it is a whole number that int64 holds, and the neighbours of which are doubles too.
bool is_exact_integer(double number) {
  return std::abs(number) <= kMaxExactInteger && static_cast<double>(static_cast<int64_t>(number)) == number;
}

// https://tc39.es/ecma262/#sec-numeric-types-number-tostring, for a finite number above zero.
char* format_magnitude(double number, char* out) {
  NumberBuffer scientific;
  char* end = std::to_chars(scientific.begin(), scientific.end(), number, std::chars_format::scientific).ptr;
  char* mark = end[-4] == 'e' ? end - 4 : end - 5;  // The exponent is signed, and has two or three digits.
  int exponent = 0;
  for (const char* digit = mark + 2; digit < end; ++digit) exponent = exponent * 10 + (*digit - '0');
  int point = (mark[1] == '-' ? -exponent : exponent) + 1;
  if (point > kMaxPlainPoint || point < kMinPlainPoint) {
    out = std::copy(scientific.begin(), mark + 2, out);
    return std::to_chars(out, out + 3, exponent).ptr;
  }

  char* digits = scientific.begin();
  if (digits[1] == '.') digits[1] = digits[0], ++digits;
  auto count = static_cast<int>(mark - digits);
  if (point >= count) return std::fill_n(std::copy(digits, mark, out), point - count, '0');
  if (point > 0) {
    out = std::copy_n(digits, point, out);
    *out++ = '.';
    return std::copy(digits + point, mark, out);
  }
  *out++ = '0';
  *out++ = '.';
  return std::copy(digits, mark, std::fill_n(out, -point, '0'));
}

}  // namespace

std::string_view format_number(double number, NumberBuffer& buffer) {
  if (is_exact_integer(number)) {
    return {buffer.begin(), std::to_chars(buffer.begin(), buffer.end(), static_cast<int64_t>(number)).ptr};
  }
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  buffer[0] = '-';
  return {buffer.begin(), format_magnitude(std::abs(number), buffer.begin() + (number < 0 ? 1 : 0))};
}

String* number_to_string(Vm& vm, double number) {
  if (Value value = Value::number(number); value.is_int32()) return int32_to_string(vm, value.as_int32());
  NumberBuffer buffer;
  return String::create(vm, format_number(number, buffer));
}

String* int32_to_string(Vm& vm, int32_t number) {
  if (number >= 0 && number <= 9) return single_character_string(static_cast<Latin1>('0' + number));
  // The digits go straight into the string. Eight of them fit the smallest cell.
  uint32_t room = number > -10'000'000 && number < 100'000'000 ? 8 : 11;
  char* characters = nullptr;
  String* text = allocate_string(vm, room, characters);
  text->length_ = static_cast<uint32_t>(std::to_chars(characters, characters + room, number).ptr - characters);
  return text;
}

double number_remainder(double dividend, double divisor) {
  // Dividing integers is far quicker than fmod.
  if (std::abs(dividend) < 0x1p63 && is_exact_integer(divisor) && divisor != 0) {
    auto whole = static_cast<int64_t>(dividend);
    if (static_cast<double>(whole) == dividend) {
      return std::copysign(static_cast<double>(whole % static_cast<int64_t>(divisor)), dividend);
    }
  }
  return std::fmod(dividend, divisor);
}

// https://tc39.es/ecma262/#sec-numeric-types-number-exponentiate
double number_power(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (exponent >= 0 && exponent <= 53 && is_exact_integer(exponent) && is_exact_integer(base)) {
    // No product is rounded unless the last one is too large.
    double result = 1;
    double square = base;
    for (auto bits = static_cast<uint32_t>(exponent); bits != 0; bits >>= 1, square *= square) {
      if ((bits & 1) != 0) result *= square;
    }
    if (std::abs(result) < kMaxExactInteger) return result;
  }
  if (std::isnan(exponent) || (std::isinf(exponent) && std::abs(base) == 1)) return NAN;
  return std::pow(base, exponent);
}

double number_round(double number) {
  if (!(std::abs(number) < 0x1p52)) return number;
  auto whole = static_cast<double>(static_cast<int64_t>(number));
  double fraction = number - whole;
  return std::copysign(whole + (fraction >= 0.5 ? 1 : 0) - (fraction < -0.5 ? 1 : 0), number);
}

double number_min(double left, double right) {
  if (left == right) return std::signbit(left) ? left : right;
  return left < right || std::isnan(left) ? left : right;
}

double number_max(double left, double right) {
  if (left == right) return std::signbit(left) ? right : left;
  return left > right || std::isnan(left) ? left : right;
}

// xorshift128+, by Sebastiano Vigna.
double next_random(Vm& vm) {
  auto& [first, second] = vm.random_state;
  if ((first | second) == 0) [[unlikely]] {
    if (getentropy(vm.random_state, sizeof vm.random_state) != 0)
      fatal("no source of randomness", __FILE_NAME__, __LINE__);
  }
  uint64_t mixed = first ^ (first << 23);
  first = second;
  second = mixed ^ second ^ (mixed >> 18) ^ (second >> 5);
  return static_cast<double>(static_cast<int64_t>((first + second) >> 11)) * 0x1p-53;
}

}  // namespace retrace
