#include "base/assert.h"

#include <cstdio>
#include <cstdlib>

namespace retrace {

void fatal(const char* what, const char* file, int line) {
  std::fflush(stdout);
  std::fprintf(stderr, "retrace: internal error: %s (%s:%d)\n", what, file, line);
  std::abort();
}

}  // namespace retrace
