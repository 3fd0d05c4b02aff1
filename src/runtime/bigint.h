// Integers of any size: a sign and GMP limbs, which follow the cell. Zero has no limbs.
#pragma once

#include <cstdint>

#include "runtime/comparison.h"
#include "runtime/string.h"

namespace retrace {

enum class BigIntOperator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Power,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
};

struct BigInt : CellOf<CellKind::BigInt> {
  // A larger result is a RangeError. Its binary digits, with a sign, still fit in a string.
  static constexpr uint64_t kMaxBits = (uint64_t{1} << 30) - 64;

  static BigInt* from_int64(Vm& vm, int64_t value);
  static BigInt* from_uint64(Vm& vm, uint64_t value);
  static BigInt* from_double(Vm& vm, double integer);
  static Result<BigInt*> parse(Vm& vm, StringView text);  // StringToBigInt: null if the text is not one.
  static Result<BigInt*> apply(Vm& vm, BigIntOperator op, const BigInt* left, const BigInt* right);
  static Ordering compare(const BigInt* left, const BigInt* right);
  static Ordering compare(const BigInt* left, double right);

  BigInt* negate(Vm& vm) const;
  Result<BigInt*> wrap(Vm& vm, uint64_t bits, bool is_signed) const;  // BigInt.asIntN and asUintN.
  bool is_zero() const { return signed_size == 0; }
  uint64_t low_bits() const;  // Modulo 2^64.
  double to_double() const;
  uint32_t hash() const;
  String* to_string(Vm& vm, int radix = 10) const;

  int64_t signed_size;  // The limb count, negated for a negative number.
};

Result<BigInt*> to_bigint(Vm& vm, Value value);

}  // namespace retrace
