#include "cli/timeout.h"

#include <unistd.h>

#include <cmath>
#include <csignal>
#include <ctime>

#include "cli/command_line.h"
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
  struct sigaction action{};
  action.sa_sigaction = on_timer;
  action.sa_flags = SA_SIGINFO | SA_RESTART;

  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGALRM;
  event.sigev_value.sival_ptr = &vm;

  double whole = std::floor(seconds);
  itimerspec schedule{.it_interval = {1, 0},
                      .it_value = {static_cast<time_t>(whole), static_cast<long>((seconds - whole) * 1e9)}};
  timer_t timer{};
  return sigaction(SIGALRM, &action, nullptr) == 0 && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 &&
         timer_settime(timer, 0, &schedule, nullptr) == 0;
}

void cancel_timeout() { std::signal(SIGALRM, SIG_IGN); }

}  // namespace retrace::cli
