// The quick paths of number conversion and arithmetic agree with the libraries that they bypass.
#include "runtime/number.h"

#include <double-conversion/double-to-string.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>
#include <string>

#include "runtime/conversions.h"

namespace retrace {
namespace {

class NumberTest : public testing::Test {
 protected:
  static constexpr int kRounds = 20'000;

  int64_t any_integer() { return static_cast<int64_t>(random()) >> (random() % 64); }
  // Any bit pattern, or something like the numbers that people write.
  double any_number() {
    if (random() % 2 == 0) return std::bit_cast<double>(random());
    return static_cast<double>(any_integer()) * std::pow(10, static_cast<int>(random() % 36) - 24);
  }

  std::mt19937_64 random{1};
};

uint64_t bits(double number) { return Value::number(number).bits(); }

TEST_F(NumberTest, FormattingMatchesDoubleConversionAndRoundTrips) {
  for (int round = 0; round < kRounds; ++round) {
    double number = any_number();
    NumberBuffer expected, actual;
    double_conversion::StringBuilder builder(expected.data(), expected.size());
    double_conversion::DoubleToStringConverter::EcmaScriptConverter().ToShortest(number, &builder);
    std::string_view text = format_number(number, actual);
    ASSERT_EQ(text, builder.Finalize());
    ASSERT_EQ(bits(string_to_number(text)), bits(number)) << text;
  }
}

TEST_F(NumberTest, ParsingMatchesStrtodAtEitherWidth) {
  for (int round = 0; round < kRounds; ++round) {
    std::string text = std::to_string(any_integer());
    if (random() % 2 == 0) text += "." + std::to_string(random() >> (random() % 64));
    if (random() % 3 == 0) text += "e" + std::to_string(static_cast<int>(random() % 700) - 360);
    std::u16string wide(text.begin(), text.end());
    double expected = std::strtod(text.c_str(), nullptr);
    ASSERT_EQ(bits(string_to_number(std::string_view(text))), bits(expected)) << text;
    ASSERT_EQ(bits(string_to_number(std::span<const char16_t>(wide))), bits(expected)) << text;
  }
}

TEST_F(NumberTest, IntegerArithmeticMatchesLibm) {
  for (int round = 0; round < kRounds; ++round) {
    auto left = static_cast<double>(any_integer());
    auto right = static_cast<double>(any_integer());
    auto exponent = static_cast<double>(random() % 51 + 3);
    ASSERT_EQ(bits(number_remainder(left, right)), bits(std::fmod(left, right))) << left << " % " << right;
    ASSERT_EQ(bits(number_power(left, exponent)), bits(std::pow(left, exponent))) << left << " ** " << exponent;
  }
}

TEST_F(NumberTest, ToInt32KeepsTheLowBits) {
  for (int round = 0; round < kRounds; ++round) {
    int64_t significand = any_integer() >> 11;
    int shift = static_cast<int>(random() % 40);
    ASSERT_EQ(double_to_int32(std::ldexp(significand, shift)), static_cast<int32_t>(significand << shift));
  }
}

}  // namespace
}  // namespace retrace
