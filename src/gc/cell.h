// The first word of everything in the heap. The collector owns `gc_state`; the rest belongs to the runtime.
#pragma once

#include <cstdint>

namespace retrace {

enum class CellKind : uint8_t;

namespace gc {

// A marked cell gets the current colour. Marks are sticky: what survives a collection is old, and stays
// marked until a full collection changes the colour. A new cell's state is zero.
inline constexpr uint8_t kColourA = 1;
inline constexpr uint8_t kColourB = 2;
inline constexpr uint8_t kNeedsBarrier = 4;              // Old, and not in the remembered set.
inline constexpr uint8_t kStatic = kColourA | kColourB;  // A constant in the binary: always marked, never written.

}  // namespace gc

struct Cell {
  uint32_t shape_id = 0;  // Zero for all but objects, so comparing it also proves that the cell is one.
  CellKind kind{};
  uint8_t gc_state = 0;
  uint16_t flags = 0;

  template <typename T>
  bool is() const {
    return T::matches(kind);
  }
};

}  // namespace retrace
