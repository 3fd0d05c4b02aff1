// Assertions. ASSERT documents an invariant and costs nothing in a release build; CHECK is always on.
#pragma once

namespace retrace {

// Reports a broken invariant on standard error and aborts.
[[noreturn, gnu::cold]] void fatal(const char* what, const char* file, int line);

}  // namespace retrace

#define CHECK(condition) \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() : ::retrace::fatal(#condition, __FILE_NAME__, __LINE__))

#ifdef NDEBUG
#define ASSERT(condition) static_cast<void>(sizeof(static_cast<bool>(condition)))
#define UNREACHABLE() __builtin_unreachable()
#else
#define ASSERT(condition) CHECK(condition)
#define UNREACHABLE() ::retrace::fatal("unreachable", __FILE_NAME__, __LINE__)
#endif
