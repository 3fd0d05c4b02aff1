// Where compiled code can give up, and what it leaves behind. The values at an exit are those of the root frame's
// registers that are newer than the frame, and of every live register of the inlined frames, by slot.
#pragma once

#include "jit/lowering/region.h"

namespace retrace::jit {

enum class ExitKind : uint32_t {
  Guard,      // A guess was wrong, or a path was never recorded. If that keeps happening, a branch trace starts here.
  Mismatch,   // On entry: the frame does not fit the type map. Linked to the next sibling.
  InnerExit,  // An inner tree did not get to the end of its loop. kInnerResultSlot has what it gave.
  Unwind,     // An exception that nothing here catches.
  Transient,  // An interrupt, an invalidation, or a full stack.
  Settle,     // The tree's branches have run often enough to be worth merging.
  Stress,
};

inline constexpr uint32_t kInnerResultSlot = UINT32_MAX;

struct ExitPoint {
  ExitKind kind;
  Position resume;
  // If the exit lies between two instructions, taking it shows that the site at `cause` should have this flag.
  Position cause{};
  uint32_t lesson = 0;
};

}  // namespace retrace::jit
