// Tells AddressSanitizer which cells are free, so that it reports a use of one. In other builds these do nothing.
#pragma once

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace retrace::gc {

#ifdef __SANITIZE_ADDRESS__
constexpr bool kPoisons = true;
inline void poison(const void* start, size_t size) { __asan_poison_memory_region(start, size); }
inline void unpoison(const void* start, size_t size) { __asan_unpoison_memory_region(start, size); }
#else
constexpr bool kPoisons = false;
inline void poison(const void* /*start*/, size_t /*size*/) {}
inline void unpoison(const void* /*start*/, size_t /*size*/) {}
#endif

}  // namespace retrace::gc
