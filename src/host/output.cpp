#include "host/output.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <string>

#include "host/program.h"
#include "runtime/observer.h"
#include "runtime/vm.h"

namespace retrace::host {

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {  // The parent left the descriptor non-blocking.
      pollfd writable{.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

void complain(std::string_view message) { write_all(STDERR_FILENO, std::string("retrace: ").append(message) + '\n'); }

void announce_output(Vm& vm, int descriptor, std::string_view bytes) {
  if (vm.observer != nullptr) vm.observer->on_output(descriptor, bytes);
}

Result<void> print(Vm& vm, int descriptor, std::string_view bytes) {
  announce_output(vm, descriptor, bytes);
  if (write_all(descriptor, bytes)) return {};
  // Only if SIGPIPE is ignored do we get to see this. A shell would report that signal with the same status.
  if (errno == EPIPE) return request_exit(vm, 128 + SIGPIPE);
  complain(std::string("cannot write the output: ") + std::strerror(errno));
  return request_exit(vm, 1);
}

}  // namespace retrace::host
