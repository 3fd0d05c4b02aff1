// Where compiled code can give up, and what it leaves behind. The values at an exit are those of the root frame's
// registers that are newer than the frame, and of every live register of the inlined frames, by slot.
#pragma once

#include "jit/link/contexts.h"
#include "jit/x64/backend.h"

namespace retrace::jit {

enum class ExitKind : uint16_t {
  Guard,      // A guess was wrong, or a path was never seen.
  Hoisted,    // The same, of a guard that was moved to the start of a function's loop.
  Mismatch,   // On entry: the frame does not fit the type map, or has another callback. Linked to the next sibling.
  InnerExit,  // An inner tree did not get to the end of its loop. kInnerResultSlot has what it gave.
  Unwind,     // An exception that nothing here catches.
  Transient,  // An interrupt, an invalidation, a full stack, or the first store to a watched scope.
  Settle,     // The tree's branches have run often enough to be worth merging.
  OpenPoint,  // A call of a callback is hot.
  Stress,
};

inline constexpr uint32_t kInnerResultSlot = UINT16_MAX;  // No register has it.
inline constexpr uint32_t kMaxRegisters = 30'000;         // Of a function that is compiled, with those inlined into it.

struct ExitPoint {
  ExitKind kind;
  uint16_t lesson = 0;  // Taking the exit shows that the site at `cause` should have this flag.
  Position resume;
  Position cause{};
};

struct ExitTable {
  const ExitPoint& point_of(uint32_t exit) const { return points[layouts[exit].point]; }
  std::span<const ExitValue> values_at(uint32_t exit) const {
    return std::span(values).subspan(layouts[exit].first_value, layouts[exit].value_count);
  }
  // Exits outweigh their code several times over, so they are saved compactly.
  std::vector<uint8_t> pack() const;
  static ExitTable unpack(ByteSpan bytes);

  uint32_t size() const { return static_cast<uint32_t>(layouts.size()); }

  std::vector<ExitLayout> layouts;
  std::vector<ExitPoint> points;
  std::vector<ExitValue> values;
  std::vector<uint64_t> constants;
  std::vector<uint8_t> site_map;  // Only a profiler reads it.
};

std::vector<uint8_t> pack_site_map(std::span<const SiteRun> runs);
uint32_t find_site(ByteSpan site_map, size_t offset);

}  // namespace retrace::jit
