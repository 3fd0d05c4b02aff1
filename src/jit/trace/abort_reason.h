// Why a recording came to nothing.
#pragma once

#include <cstdint>
#include <string_view>

namespace retrace::jit {

// An abort is forgiven if its cause is elsewhere and will pass.
#define ABORT_REASONS(REASON) /* name, counter, is forgiven */                     \
  REASON(InnerLoopNotCompiled, "aborts.inner_loop_not_compiled", true)             \
  REASON(Displaced, "aborts.displaced", true)     /* By another recording. */      \
  REASON(Invalidated, "aborts.invalidated", true) /* Its tree is gone. */          \
  REASON(LeftLoop, "aborts.left_loop", true)      /* It was the last iteration. */ \
  REASON(InnerLoopBlacklisted, "aborts.inner_loop_blacklisted", false)             \
  REASON(UncaughtException, "aborts.uncaught_exception", false)                    \
  REASON(Suspended, "aborts.suspended", false) /* By yield or await. */            \
  REASON(TooLong, "aborts.too_long", false)                                        \
  REASON(NotInstalled, "aborts.not_installed", false)

enum class AbortReason : uint8_t {
#define REASON(name, ...) name,
  ABORT_REASONS(REASON)
#undef REASON
};

struct AbortInfo {
  std::string_view counter;
  bool is_forgiven;
};

constexpr AbortInfo info_of(AbortReason reason) {
  constexpr AbortInfo kInfo[]{
#define REASON(name, ...) {__VA_ARGS__},
      ABORT_REASONS(REASON)
#undef REASON
  };
  return kInfo[static_cast<size_t>(reason)];
}

}  // namespace retrace::jit
