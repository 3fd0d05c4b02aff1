// What was seen at one instruction.
//
// Evidence only picks the guess. Guards make it safe, so wrong or stale evidence costs time and nothing else.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "jit/ir/types.h"
#include "jit/link/link.h"

namespace retrace::jit {

inline TypeSet type_of_value(Value value) {
  if (value.is_number()) return value.is_int32() ? types::kInt32 : types::kDouble;
  if (value.is_empty() || !value.is_cell()) return types_of_bits(value.bits());
  if (value.is_object()) return types::kObject;
  if (value.is_string()) return types::kString;
  return value.is_symbol() ? types::kSymbol : value.is_kind(CellKind::BigInt) ? types::kBigInt : types::kInternal;
}

// The few cells that a site has seen. How many there were is remembered longer than they are: they may have died, or
// belong to another run.
template <typename T>
class Cases {
 public:
  static constexpr uint8_t kCapacity = 4;

  // Gives whether that changed anything.
  bool add(T* cell) {
    if (is_overflowed() || std::ranges::find(all(), cell) != all().end()) return false;
    expect(size_ + 1);
    if (!is_overflowed()) cells_[size_++] = cell;
    return true;
  }
  void expect(int count) {
    count_ = std::max(count_, static_cast<uint8_t>(count));
    if (is_overflowed()) size_ = 0;
  }
  void drop_dead(const gc::Marker& marker) {
    auto dead =
        std::ranges::remove_if(std::span(cells_).first(size_), [&](T* cell) { return !marker.is_marked(cell); });
    size_ -= static_cast<uint8_t>(dead.size());
  }

  uint8_t count() const { return count_; }
  bool is_overflowed() const { return count_ > kCapacity; }
  bool is_complete() const { return size_ > 0 && size_ == count_; }
  // Empty if there were too many.
  std::span<T* const> all() const { return {cells_.data(), size_}; }

 private:
  std::array<T*, kCapacity> cells_{};
  uint8_t size_ = 0, count_ = 0;
};

// The part of it that speaks of no cell.
struct SiteFacts {
  using Flags = uint16_t;
  static constexpr Flags kRan = 1;
  static constexpr Flags kGeneric = 2;  // Guess nothing here.
  static constexpr Flags kThrew = 4;
  static constexpr Flags kJumped = 8, kFellThrough = 16;
  static constexpr Flags kAbsent = 32;      // The element was a hole, or out of bounds.
  static constexpr Flags kTyped = 64;       // The element was in a typed array.
  static constexpr Flags kIrregular = 128;  // The property was not plain data.
  static constexpr Flags kKeyed = 256;      // There was a key,
  static constexpr Flags kManyKeys = 512;   // but not always the same one.
  static constexpr Flags kFailed = 1024;    // Code was thrown away because of a guess here.
  static constexpr Flags kShaped = 2048;    // Shapes were noted.

  static constexpr uint16_t kOtherShape = 1 << 15;

  bool has(Flags wanted) const { return (flags & wanted) != 0; }
  bool is_generic() const { return has(kGeneric | kThrew); }

  uint32_t offset = 0;
  Flags flags = 0;
  TypeSet result = 0;
  std::array<TypeSet, 3> operands{};  // Of a call: the receiver, and the first two arguments.
  // If the key is a scope: how far out it is. With kShaped: a bit for each shape that ArrayShape can name, which
  // outlasts the cell, and kOtherShape for any other.
  uint16_t detail = 0;
};

struct Site : SiteFacts {
  Cell* sole_key() const { return has(kGeneric | kManyKeys) ? nullptr : key; }
  void note_key(Cell* seen);      // Or null. Before kRan is set.
  bool merge(const Site& other);  // Gives whether that changed anything.
  void for_each_cell(const auto& visit) const {
    for (const Shape* shape : shapes.all()) visit(shape);
    for (const Cell* callee : callees.all()) visit(callee);
    visit(key);
  }

  Cases<Shape> shapes{};  // Of the first operand.
  Cases<Cell> callees{};  // Closures for a Construct. For a Call, built-ins, or the Code of closures.
  // A symbol that was the key, a new.target that was not the callee, the `next` of an iterator, the constructor of an
  // `instanceof`, a scope that was made once, or a built-in like `apply`, in which case the callees are what it called.
  Cell* key = nullptr;
};

}  // namespace retrace::jit
