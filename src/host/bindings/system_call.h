// What the bindings that make system calls share. A failure is not thrown: it is given back as a negative errno, to
// which JavaScript adds the name of the call and the paths.
#pragma once

#include <cerrno>
#include <climits>
#include <cstdint>

#include "host/bindings/registry.h"

namespace retrace::host {

// A string or a view's bytes, for the kernel. One that is too long is cut where the kernel will still refuse it.
class SystemPath {
 public:
  SystemPath(Vm& vm, Value path);
  operator const char*() const { return text_; }
  char* data() { return text_; }

 private:
  char text_[PATH_MAX + 8];
};

// For a call that gives -1 and sets errno.
inline int64_t status_of(int64_t result) { return result < 0 ? -errno : result; }
inline Value outcome_of(int64_t result) { return Value::integer(status_of(result)); }

// Makes such a call again for as long as a signal interrupts it.
template <typename SystemCall>
int64_t restarting(SystemCall system_call) {
  for (;;) {
    if (int64_t status = status_of(system_call()); status != -EINTR) return status;
  }
}

// An argument that JavaScript has checked to be an integer, which may be stored as a double or be a BigInt.
int64_t integer_of(Value value);
inline int int_of(Value value) { return static_cast<int>(integer_of(value)); }

}  // namespace retrace::host
