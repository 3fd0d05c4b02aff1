// When a function is compiled, and how much of what it calls is inlined.
//
// As for traces, profiling and compiling cost as much as a few thousand calls. So a first run only notes that a
// function is warm, and waits for more. A later run knows that the code will pay more than once, and starts on it at
// the first call.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/options.h"

namespace retrace::jit {

struct FunctionPolicy {
  static constexpr uint8_t kMaxCompilations = 12;  // Of one entry point, in all runs. Then it gets baseline code.
  // Baseline code covers what has never run too, and the time to compile grows faster than the size.
  static constexpr size_t kLargestBaselineBytes = 64 << 10;
  static constexpr uint8_t kMaxRevivals = 3;
  // A run that has compiled more than one unit for this many loaded ends by recompiling those that took some exits.
  static constexpr uint32_t kLoadedPerCompiled = 30;
  static constexpr size_t kExitsWorthMending = 4;
  static constexpr int32_t kWatchedExits = 10;  // At one place. After more, the frames go on unwatched.
  static constexpr size_t kMaxVariants = 8;
  static constexpr int32_t kPollInterval = 8;    // Visits between looks at a compilation in the background.
  static constexpr int32_t kPatientPolls = 500;  // Then, if the other thread has not got to it, this one does it.
  // The first nodes of a run are compiled in less time than it takes to start a thread and to wait for it.
  static constexpr uint32_t kNodesBeforeThread = 4000;

  static FunctionPolicy for_options(const Options& options) {
    if (options.stress != Stress::None) {
      return {.warm_calls = 0,
              .hot_calls = 0,
              .watched_visits = 1,
              .point_interval = 2,
              .exits = 1,
              .sites_per_exit = INT32_MAX};
    }
    return options.is_warming || options.is_eager ? FunctionPolicy{.hot_calls = 0} : FunctionPolicy{};
  }

  // Each recompilation in one run waits twice as long as the last.
  int32_t exit_budget(size_t sites, uint32_t recompilations) const {
    return (exits + static_cast<int32_t>(sites) / sites_per_exit) << std::min(recompilations, 8U);
  }
  int32_t wait_after_invalidation(size_t sites, uint32_t recompilations) const {
    return 2 * exit_budget(sites, recompilations);
  }

  int32_t warm_calls = 100;
  int32_t hot_calls = 3000;      // More, in a first run. Visits to a loop's header count the same way.
  int32_t watched_visits = 24;   // Then these are profiled.
  int32_t point_interval = 200;  // Calls of a callback between looks at it.
  int32_t exits = 10, sites_per_exit = 8;
};

// Sizes are counts of the instructions that have run.
struct InliningPolicy {
  struct Allowance {
    double frequency;  // Calls for each call of the function being compiled.
    size_t size, total;
  };

  static constexpr Allowance kAllowances[]{{0, 10, 600}, {0.1, 24, 400}, {0.5, 80, 250}, {4, 300, 1200}};
  static constexpr double kCallbackBonus = 4;  // On the frequency, for a callee whose callback is known.
  static constexpr size_t kMaxRecursiveSize = 40;
  static constexpr uint32_t kMaxDepth = 7;
  static constexpr size_t kLargestWatchedBytes = 4000;  // A callee that might be inlined is profiled with its caller,
  static constexpr uint8_t kWatchedCalls = 16;          // this often in a run.
};

}  // namespace retrace::jit
