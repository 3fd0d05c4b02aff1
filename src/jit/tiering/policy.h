// When compiling pays. Compiling a trace costs about as much as interpreting it a hundred times, and a short one more.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/options.h"

namespace retrace::jit {

struct Policy {
  static constexpr uint32_t kMaxFailures = 3;    // Then the loop, or the exit, is blacklisted.
  static constexpr uint32_t kMaxForgiven = 200;  // Then an abort is a failure, whatever its reason.
  static constexpr uint32_t kMaxLeaves = 3;      // Then the loop is taken to be one that seldom goes round.
  static constexpr size_t kMaxSiblings = 4;      // The last accepts any types.
  static constexpr uint32_t kMaxBranches = 500;  // Of one loop, ever.
  static constexpr uint32_t kMaxEagerMerges = 8;

  static Policy for_options(const Options& options) {
    return options.stress == Stress::None
               ? Policy{}
               : Policy{.hot_loop = 1, .hot_exit = 1, .settle_base = 3, .settle_per_site = 0};
  }

  // Each setback makes the wait four times as long.
  static int32_t backed_off(int64_t wait, uint32_t setbacks) {
    return static_cast<int32_t>(std::min<int64_t>(wait << std::min(2 * setbacks, 32U), INT32_MAX));
  }
  int32_t settle_time(size_t sites, uint32_t merges) const {
    return backed_off(settle_base + settle_per_site * static_cast<int64_t>(sites), merges / 2);
  }

  int32_t hot_loop = 300;                            // Visits to a header.
  int32_t hot_exit = 150;                            // Also the visits that no sibling fits.
  int32_t settle_base = 2000, settle_per_site = 40;  // Iterations that end in a branch trace.
};

}  // namespace retrace::jit
