// A JavaScript value in one NaN-boxed word.
//
//   0000 pppp pppp pppp   a cell, as its own address
//   0002 .... to fffc ....  a double, plus 2^49
//   fffe 0000 iiii iiii   an int32
//   small constants       Empty is zero, so fresh memory is all holes; the others have bit 1 set
//
// A number that fits int32 may be stored either way; Value::number picks int32.
#pragma once

#include <bit>
#include <cstdint>

#include "base/assert.h"
#include "runtime/cell_kind.h"

namespace retrace {

class Object;
class String;

class Value {
 public:
  static constexpr uint64_t kNumberTag = 0xfffe'0000'0000'0000;  // Also minus 2^49.
  static constexpr uint64_t kOtherTag = 0x2;
  static constexpr uint64_t kNotCellMask = kNumberTag | kOtherTag;
  static constexpr uint64_t kNull = 0x2, kFalse = 0x6, kTrue = 0x7, kUndefined = 0xa;
  static constexpr uint64_t kUndefinedBit = kNull ^ kUndefined;
  static constexpr uint64_t kThrown = 0x12;  // Only ever inside a Result.
  static constexpr uint64_t kCanonicalNan = 0x7ff8'0000'0000'0000;

  constexpr Value() = default;  // Empty.
  Value(const Cell* cell) : bits_(reinterpret_cast<uintptr_t>(cell)) {}

  static constexpr Value from_bits(uint64_t bits) { return std::bit_cast<Value>(bits); }
  static constexpr Value empty() { return {}; }
  static constexpr Value undefined() { return from_bits(kUndefined); }
  static constexpr Value null() { return from_bits(kNull); }
  static constexpr Value boolean(bool value) { return from_bits(kFalse | static_cast<uint64_t>(value)); }
  static constexpr Value int32(int32_t value) { return from_bits(kNumberTag | static_cast<uint32_t>(value)); }
  // For the results of arithmetic, whose NaNs are safe to box.
  static constexpr Value from_double(double value) { return from_bits(std::bit_cast<uint64_t>(value) - kNumberTag); }
  // For any double at all, such as one read from a typed array.
  static constexpr Value number(double value) {
    if (value >= INT32_MIN && value <= INT32_MAX) {
      auto truncated = static_cast<int32_t>(value);
      if (std::bit_cast<uint64_t>(static_cast<double>(truncated)) == std::bit_cast<uint64_t>(value))
        return int32(truncated);
    }
    return from_double(value == value ? value : std::bit_cast<double>(kCanonicalNan));
  }
  static constexpr Value integer(int64_t value) {
    return value == static_cast<int32_t>(value) ? int32(static_cast<int32_t>(value))
                                                : from_double(static_cast<double>(value));
  }

  constexpr uint64_t bits() const { return bits_; }
  constexpr bool is_empty() const { return bits_ == 0; }
  constexpr bool is_undefined() const { return bits_ == kUndefined; }
  constexpr bool is_null() const { return bits_ == kNull; }
  constexpr bool is_nullish() const { return (bits_ & ~kUndefinedBit) == kNull; }
  constexpr bool is_boolean() const { return (bits_ & ~uint64_t{1}) == kFalse; }
  constexpr bool is_int32() const { return bits_ >= kNumberTag; }
  constexpr bool is_number() const { return (bits_ & kNumberTag) != 0; }
  constexpr bool is_double() const { return is_number() && !is_int32(); }
  // This and the tests built on it must not be asked of Empty, which would pass as a null cell.
  constexpr bool is_cell() const { return (bits_ & kNotCellMask) == 0; }
  bool is_kind(CellKind kind) const { return is_cell() && as_cell()->kind == kind; }
  bool is_string() const { return is_kind(CellKind::String); }
  bool is_symbol() const { return is_kind(CellKind::Symbol); }
  bool is_bigint() const { return is_kind(CellKind::BigInt); }
  bool is_object() const { return is_cell() && as_cell()->kind >= CellKind::Object; }

  constexpr bool as_boolean() const { return bits_ == kTrue; }
  constexpr int32_t as_int32() const { return static_cast<int32_t>(bits_); }
  constexpr double as_double() const { return std::bit_cast<double>(bits_ + kNumberTag); }
  constexpr double as_number() const { return is_int32() ? as_int32() : as_double(); }
  Cell* as_cell() const { return reinterpret_cast<Cell*>(bits_); }
  String* as_string() const { return reinterpret_cast<String*>(bits_); }
  Object* as_object() const { return reinterpret_cast<Object*>(bits_); }

  template <typename T>
  bool is() const {
    return is_cell() && as_cell()->is<T>();
  }
  template <typename T>
  T* as() const {
    ASSERT(is<T>());
    return static_cast<T*>(as_cell());
  }
  template <typename T>
  T* as_if() const {
    return is<T>() ? static_cast<T*>(as_cell()) : nullptr;
  }

  // The same word. See comparison.h for the language's equalities.
  constexpr bool operator==(const Value&) const = default;

 private:
  uint64_t bits_ = 0;
};

}  // namespace retrace
