// Everything that one search works on, laid out for the interpreter and for native code alike. Native code holds no
// address: it finds the program, and the helpers that it calls, here.
#pragma once

#include <atomic>
#include <cstdint>

namespace retrace::regexp {

class Program;

enum class Outcome : int32_t {
  NoMatch,
  Match,
  StackOverflow,  // The backtrack stack is full.
  Interrupted,
  OverBudget,  // Only between the interpreter and the Matcher: the pattern has proved hot.
};

struct BacktrackEntry {
  uintptr_t resume;  // An instruction, or native code.
  int32_t first;
  int32_t second;
};

struct MatchState {
  const Program* program = nullptr;
  const void* text = nullptr;
  int32_t length = 0;
  int32_t* registers = nullptr;  // Register 0 always holds the start of the current attempt.
  BacktrackEntry* stack = nullptr;
  BacktrackEntry* stack_limit = nullptr;            // Beyond it there is still room for an entry per instruction.
  const std::atomic<uint8_t>* interrupt = nullptr;  // Nonzero stops the search.

  // The arrays are indexed by whether the text is UTF-16. A result of -1 is failure.
  int32_t (*scan[2])(const MatchState*, int32_t from, int32_t last) = {};
  int32_t (*backreference[2])(const MatchState*, int32_t pc, int32_t position) = {};
  bool (*set_contains)(const MatchState*, int32_t set, char32_t c) = nullptr;
};

// Searches for a match that starts in [from, last]. That range is not empty.
using NativeSearch = Outcome (*)(MatchState* state, int32_t from, int32_t last);

}  // namespace retrace::regexp
