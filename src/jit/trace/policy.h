// When compiling pays. Compiling a trace costs about as much as interpreting it three hundred times.
//
// A loop, an exit or a tree gets hot in steps, which are saved with the code. A first run takes three. A function that
// is being run again has shown that compiling it will pay more than once, and takes one, which may be an earlier run's.
// What does not make a step in one run never changes the cache, so runs settle.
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
  static constexpr uint32_t kMaxBranches = 500;  // Of one loop, in one run.
  static constexpr size_t kMaxCallbacks = 8;     // That have siblings of their own.
  // The function compiler takes over a loop that has needed this many branches, or that is small and goes round less
  // often per call: then entering its tree would cost as much as it saves.
  static constexpr uint32_t kMaxGrowths = 12;
  static constexpr int64_t kShortTrip = 16;
  static constexpr uint32_t kSmallLoopBytes = 400;
  static constexpr uint32_t kMaxEagerMerges = 8;
  static constexpr uint32_t kMaxRevivals = 4;  // Of the cached trees of one loop, in one run.
  static constexpr size_t kMaxSavedContexts = 4000;

  static Policy for_options(const Options& options) {
    if (options.stress == Stress::None) return {.steps = static_cast<uint8_t>(options.is_warming ? 1 : 3)};
    return {.steps = 1, .loop_step = 1, .exit_step = 1, .settle_step = 3, .settle_step_per_site = 0};
  }

  // Each setback makes the wait four times as long.
  static int32_t backed_off(int64_t wait, uint32_t setbacks) {
    return static_cast<int32_t>(std::min<int64_t>(wait << std::min(2 * setbacks, 32U), INT32_MAX));
  }
  int32_t settle_time(size_t sites, uint32_t merges) const {
    return backed_off(settle_step + settle_step_per_site * static_cast<int64_t>(sites), merges / 2);
  }

  uint8_t steps;
  int32_t loop_step = 100;  // Visits to a header that no tree fits.
  int32_t exit_step = 50;
  int32_t settle_step = 700, settle_step_per_site = 13;  // Iterations that end in a branch trace.
};

// What is known about a place where a recording might start.
struct Heat {
  uint8_t steps = 0;
  uint8_t failures = 0;
  uint8_t leaves = 0;
  uint8_t forgiven = 0;
};

}  // namespace retrace::jit
