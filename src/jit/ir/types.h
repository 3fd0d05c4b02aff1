// How a value is held (its representation), and what it may be (its types).
#pragma once

#include <cstdint>

namespace retrace::jit {

enum class Rep : uint8_t {
  None,
  Tagged,  // A Value.
  Int32,   // Zero-extended in its register.
  Bool,    // 0 or 1.
  Double,
  Word,    // An address, or raw bits.
  Varies,  // In the op table only: each node says.
};

using TypeSet = uint16_t;

namespace types {
inline constexpr TypeSet kInt32 = 1 << 0;
inline constexpr TypeSet kDouble = 1 << 1;  // Boxed as a double, whatever its value.
inline constexpr TypeSet kBoolean = 1 << 2;
inline constexpr TypeSet kUndefined = 1 << 3;
inline constexpr TypeSet kNull = 1 << 4;
inline constexpr TypeSet kEmpty = 1 << 5;
inline constexpr TypeSet kString = 1 << 6;
inline constexpr TypeSet kSymbol = 1 << 7;
inline constexpr TypeSet kBigInt = 1 << 8;
inline constexpr TypeSet kObject = 1 << 9;
inline constexpr TypeSet kInternal = 1 << 10;  // Any other cell, such as a scope.

inline constexpr TypeSet kNumber = kInt32 | kDouble;
inline constexpr TypeSet kNullish = kUndefined | kNull;
inline constexpr TypeSet kOddball = kBoolean | kNullish;
inline constexpr TypeSet kCell = kString | kSymbol | kBigInt | kObject | kInternal;
inline constexpr TypeSet kValue = kNumber | kOddball | kCell;
inline constexpr TypeSet kAny = kValue | kEmpty;
}  // namespace types

constexpr bool is_within(TypeSet types, TypeSet allowed) { return (types & ~allowed) == 0; }

TypeSet types_of_bits(uint64_t tagged_bits);  // Any, for a cell.

// For doubles the signed ones apply, and are false for NaN.
enum class Condition : uint8_t { Equal, Less, LessEqual, Greater, GreaterEqual, Below, BelowEqual };

enum class Rounding : uint8_t { Down, Up, TowardZero };

}  // namespace retrace::jit
