// Arithmetic on number literals, done while parsing so that `-1` and `1 << 4` are constants and can be literal data.
#pragma once

#include <optional>

#include "syntax/token.h"

namespace retrace::syntax {

// Nothing for an operation that is left to run time.
std::optional<double> fold_unary(TokenKind operation, double operand);
std::optional<double> fold_binary(TokenKind operation, double left, double right);

// The number as an int32, if that loses nothing, not even the sign of zero.
std::optional<int32_t> exact_int32(double number);

}  // namespace retrace::syntax
