// Standard output and standard error. Nothing is buffered, as in Node: what was printed survives a crash or a signal,
// and the two streams stay in order.
#pragma once

#include <string_view>

#include "runtime/result.h"

namespace retrace {
class Vm;
}

namespace retrace::host {

// Gives false, with errno set, on failure. Safe in a signal handler.
bool write_all(int descriptor, std::string_view bytes);

// Prints "retrace: message" on standard error.
void complain(std::string_view message);

// Comes before the program writes there, or lets another process. The bytes are empty if they are not known.
void announce_output(Vm& vm, int descriptor, std::string_view bytes);

// Ends the program if the bytes cannot be written; quietly, if that is because the reader has gone.
Result<void> print(Vm& vm, int descriptor, std::string_view bytes);

}  // namespace retrace::host
