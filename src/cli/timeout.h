// --timeout.
#pragma once

namespace retrace {
class Vm;
}

namespace retrace::cli {

inline constexpr char kTimeoutMessage[] = "retrace: stopped by --timeout\n";

// Interrupts the Vm after this long. If the process is still there a second later, in an operation that never polls,
// it ends on the spot. Gives false, with errno set, if the system has no timer to spare.
bool start_timeout(Vm& vm, double seconds);
void cancel_timeout();

}  // namespace retrace::cli
