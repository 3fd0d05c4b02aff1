#include "cli/signal_timer.h"

#include <unistd.h>

namespace retrace::cli {

std::optional<timer_t> start_signal_timer(int signal, SignalHandler handler, void* subject,
                                          const itimerspec& schedule) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_RESTART;

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event.sigev_value.sival_ptr = subject;
  event._sigev_un._tid = gettid();

  timer_t timer{};
  bool has_started = sigaction(signal, &action, nullptr) == 0 && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 &&
                     timer_settime(timer, 0, &schedule, nullptr) == 0;
  return has_started ? std::optional(timer) : std::nullopt;
}

}  // namespace retrace::cli
