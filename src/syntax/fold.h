// Arithmetic on number literals, done while parsing so that `-1` and `1 << 4` are constants and can be literal data.
#pragma once

#include <cmath>
#include <optional>

#include "syntax/token.h"

namespace retrace::syntax {

// Nothing for an operation that is left to run time.
std::optional<double> fold_unary(TokenKind operation, double operand);
std::optional<double> fold_binary(TokenKind operation, double left, double right);

// The number as an int32, if that loses nothing, not even the sign of zero.
inline std::optional<int32_t> exact_int32(double number) {
  bool is_in_range = number >= INT32_MIN && number <= INT32_MAX;
  if (!is_in_range) return std::nullopt;
  auto integer = static_cast<int32_t>(number);
  if (integer != number || (integer == 0 && std::signbit(number))) return std::nullopt;
  return integer;
}

}  // namespace retrace::syntax
