// The evidence that the lowering compiles from: which instructions ran, and what was seen at each. It is plain data, so
// it can be lowered again at any time. One recorded trace is a region; so is the union of a whole tree's traces, in
// which paths that rejoin share their sites.
//
// Evidence only picks the guess. Guards make it safe, so wrong or stale evidence costs time and nothing else.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "jit/ir/types.h"
#include "jit/link/contexts.h"
#include "jit/link/link.h"

namespace retrace::jit {

TypeSet type_of_value(Value value);

// The few cells that a site has seen.
template <typename T>
class Cases {
 public:
  static constexpr size_t kCapacity = 4;

  // Gives whether that changed anything.
  bool add(T* cell) {
    if (is_overflowed_ || std::ranges::count(all(), cell) != 0) return false;
    is_overflowed_ = size_ == kCapacity;
    if (!is_overflowed_) cells_[size_++] = cell;
    return true;
  }
  bool is_overflowed() const { return is_overflowed_; }
  // Empty if there were too many.
  std::span<T* const> all() const { return {cells_.data(), is_overflowed_ ? size_t{0} : size_}; }

 private:
  std::array<T*, kCapacity> cells_{};
  uint8_t size_ = 0;
  bool is_overflowed_ = false;
};

struct Site {
  using Flags = uint16_t;
  static constexpr Flags kGeneric = 1;  // Guess nothing here.
  static constexpr Flags kThrew = 2;
  static constexpr Flags kJumped = 4, kFellThrough = 8;
  static constexpr Flags kAbsent = 16;  // The element was a hole, or beyond the length.
  static constexpr Flags kTyped = 32;   // The element was in a typed array.

  bool has(Flags wanted) const { return (flags & wanted) != 0; }
  bool is_generic() const { return has(kGeneric | kThrew); }
  bool merge(const Site& other);  // Gives whether that changed anything.

  uint32_t offset = 0;
  Flags flags = 0;
  TypeSet result = 0;
  std::array<TypeSet, 3> operands{};  // Of a call: the receiver, and the first two arguments.
  Cases<Shape> shapes{};              // Of the first of those.
  Cases<Cell> callees{};              // Closures for a Construct. For a Call, built-ins, or the Code of closures.
  // A symbol that was the key, a new.target that was not the callee, the `next` of an iterator, or
  // Function.prototype.call, in which case the callees are what it called.
  Cell* key = nullptr;
};

class Region {
 public:
  // Sites of one context are added in order.
  Site& add(uint32_t context, const Site& site);
  Site* find(Position position);
  Site& last_in(uint32_t context) { return sites_[context].back(); }
  // Quick if it is the one after `previous`, which may be null.
  const Site* find(Position position, const Site* previous) const;
  std::span<const Site> sites_in(uint32_t context) const {
    return context < sites_.size() ? std::span<const Site>(sites_[context]) : std::span<const Site>();
  }
  size_t size() const { return size_; }
  size_t context_count() const { return sites_.size(); }
  bool merge(const Region& other);  // Gives whether that changed anything.

  void for_each_cell(const CellVisitor& visit) const;

  // By register, for those that are live at the loop's header: on entering the loop, and on jumping back.
  std::vector<TypeSet> entry_types, closing_types;

 private:
  std::vector<std::vector<Site>> sites_;  // By context, then in order.
  size_t size_ = 0;
};

}  // namespace retrace::jit
