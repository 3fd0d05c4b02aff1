// Timers that interrupt the program wherever it is.
#pragma once

#include <csignal>
#include <ctime>
#include <optional>

namespace retrace::cli {

using SignalHandler = void (*)(int signal, siginfo_t* info, void* context);

// The handler runs on the calling thread, and finds `subject` in `si_value`. Empty, with errno set, if the system has
// no timer to spare.
std::optional<timer_t> start_signal_timer(int signal, SignalHandler handler, void* subject, const itimerspec& schedule);

}  // namespace retrace::cli
