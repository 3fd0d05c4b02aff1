// Runs programs against subjects. One Matcher serves a whole engine: it owns the registers and the backtrack stack, and
// moves a program to native code when the interpreter has done about as much work on it as compiling would cost.
//
// A program is run by only one Matcher, which has made room for it before it has native code.
// The stack never moves during a search. If it fills up, the attempt starts over on a larger one.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "regexp/program.h"

namespace retrace::regexp {

class Matcher {
 public:
  static constexpr size_t kMaxStackBytes = size_t{256} << 20;
  // In failures of the interpreter, each of which stands for a few instructions.
  static constexpr int64_t kHotWork = 4096;

  // A search gives up soon after `interrupt` becomes nonzero.
  explicit Matcher(const std::atomic<uint8_t>& interrupt, int64_t hot_work = kHotWork);
  virtual ~Matcher() = default;

  // Finds the first match that starts at or after `from`, which is at most `length`. Never gives OverBudget.
  [[gnu::always_inline]] Outcome search(Program& program, const void* text, int32_t length, bool is_wide,
                                        int32_t from) {
    if (is_wide && program.flags.reads_code_points()) {
      if (splits_pair(static_cast<const char16_t*>(text), length, from)) --from;
    }
    int32_t last = length - program.min_length;
    if (program.tries_once) last = std::min(last, from);
    from = std::max(from, length - program.max_distance_from_end);
    if (from > last) return Outcome::NoMatch;
    state_.program = &program;
    state_.text = text;
    state_.length = length;
    NativeSearch native = program.tiers[is_wide].native;
    if (native == nullptr) return search_slowly(program, is_wide, from, last);
    Outcome outcome = native(&state_, from, last);
    if (outcome == Outcome::StackOverflow) [[unlikely]]
      return search_slowly(program, is_wide, state_.registers[0], last);
    return outcome;
  }

  // After a match, the start and end of each group. A negative end means that the group took no part.
  const int32_t* captures() const { return state_.registers; }

 protected:
  // May set the program's native code for that width. Called once at most for each.
  virtual void compile_native(Program& /*program*/, bool /*is_wide*/) {}

 private:
  Outcome search_slowly(Program& program, bool is_wide, int32_t from, int32_t last);
  Outcome run(Program& program, bool is_wide, int32_t from, int32_t last);
  void make_room_for(const Program& program);
  bool resize_stack(size_t entries);

  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  MatchState state_;
  int64_t hot_work_;
  std::vector<int32_t> registers_;  // Enough for every program so far.
  std::unique_ptr<BacktrackEntry, Free> stack_;
  size_t stack_entries_ = 0;  // Up to the limit.
  size_t stack_slack_ = 0;    // Beyond it: enough for every program so far.
};

}  // namespace retrace::regexp
