#include "cli/timeout.h"

#include <unistd.h>

#include <cmath>

#include "cli/command_line.h"
#include "cli/signal_timer.h"
#include "host/output.h"
#include "runtime/vm.h"

namespace retrace::cli {

namespace {

void on_timer(int /*signal*/, siginfo_t* info, void* /*context*/) {
  if (info->si_code != SI_TIMER) return;
  Vm& vm = *static_cast<Vm*>(info->si_value.sival_ptr);
  Interrupt expected = Interrupt::None;
  if (vm.interrupt.compare_exchange_strong(expected, Interrupt::Timeout) || expected != Interrupt::Timeout) return;
  host::write_all(STDERR_FILENO, kTimeoutMessage);
  _exit(kFailure);
}

}  // namespace

bool start_timeout(Vm& vm, double seconds) {
  double whole = std::floor(seconds);
  itimerspec schedule{.it_interval = {1, 0},
                      .it_value = {static_cast<time_t>(whole), static_cast<long>((seconds - whole) * 1e9)}};
  return start_signal_timer(SIGALRM, on_timer, &vm, schedule).has_value();
}

void cancel_timeout() { std::signal(SIGALRM, SIG_IGN); }

}  // namespace retrace::cli
