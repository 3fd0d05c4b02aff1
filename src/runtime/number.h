// Numbers to and from text, and the arithmetic in which JavaScript differs from C.
#pragma once

#include <array>
#include <string_view>

#include "runtime/string.h"

namespace retrace {

using NumberBuffer = std::array<char, 32>;

std::string_view format_number(double number, NumberBuffer& buffer);  // Number::toString, in base 10.
String* number_to_string(Vm& vm, double number);
String* int32_to_string(Vm& vm, int32_t number);
double string_to_number(StringView text);  // StringToNumber.
bool is_whitespace(char16_t unit);         // WhiteSpace or LineTerminator.

double number_remainder(double dividend, double divisor);
double number_power(double base, double exponent);
double number_round(double number);  // Math.round.
double number_min(double left, double right);
double number_max(double left, double right);
double next_random(Vm& vm);

}  // namespace retrace
