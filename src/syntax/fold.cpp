#include "syntax/fold.h"

#include <cmath>

namespace retrace::syntax {

std::optional<double> fold_unary(TokenKind operation, double operand) {
  if (operation == TokenKind::Plus) return operand;
  if (operation == TokenKind::Minus) return -operand;
  return operation == TokenKind::BitNot ? fold_binary(TokenKind::BitXor, operand, -1) : std::nullopt;
}

namespace {

std::optional<double> fold_bits(TokenKind operation, int32_t left, int32_t right) {
  switch (operation) {
    case TokenKind::BitOr:
      return left | right;
    case TokenKind::BitAnd:
      return left & right;
    case TokenKind::BitXor:
      return left ^ right;
    case TokenKind::ShiftLeft:
      return left << (right & 31);
    case TokenKind::ShiftRight:
      return left >> (right & 31);
    case TokenKind::ShiftRightUnsigned:
      return static_cast<uint32_t>(left) >> (right & 31);
    default:
      return std::nullopt;
  }
}

// A NaN's bits depend on how it was made, so none becomes a constant.
std::optional<double> unless_nan(double number) { return std::isnan(number) ? std::nullopt : std::optional(number); }

}  // namespace

std::optional<double> fold_binary(TokenKind operation, double left, double right) {
  switch (operation) {
    case TokenKind::Plus:
      return unless_nan(left + right);
    case TokenKind::Minus:
      return unless_nan(left - right);
    case TokenKind::Star:
      return unless_nan(left * right);
    case TokenKind::Slash:
      return unless_nan(left / right);
    default:
      std::optional<int32_t> left_bits = exact_int32(left);
      std::optional<int32_t> right_bits = exact_int32(right);
      return left_bits && right_bits ? fold_bits(operation, *left_bits, *right_bits) : std::nullopt;
  }
}

}  // namespace retrace::syntax
