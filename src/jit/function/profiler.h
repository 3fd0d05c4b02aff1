// Watches frames as the interpreter runs them, and adds what it sees to their profiles. Only functions that are about
// to be compiled are watched, and frames that compiled code has given up on; the rest pay nothing.
#pragma once

#include <vector>

#include "jit/function/function.h"

namespace retrace::jit {

class Profiler {
 public:
  explicit Profiler(FunctionDriver& driver) : driver_(driver) {}

  // The frame is the top one. It is to pass that many loop headers before compiled code takes it back.
  void watch(Frame& frame, Variant& variant, uint8_t grace = 0);
  // The next frame of that code is to be watched from its start.
  void expect(const Code& code) { expected_ = &code; }
  bool expects_call() const { return expected_ != nullptr; }
  bool is_watching(const Frame& frame) const { return !watched_.empty() && watched_.back().frame == &frame; }
  // Whether the frame, which is at a loop's header, should go round once more in the interpreter.
  bool lingers(const Frame& frame);

  bool on_instruction(Frame& frame);  // Gives whether it is still watched.
  void forget(const Frame& frame) {
    if (is_watching(frame)) watched_.pop_back();
  }

 private:
  struct Watched {
    Frame* frame;
    Variant* variant;
    int32_t budget;
    uint8_t grace;
    Site* running = nullptr;  // Its outcome is yet to be seen.
  };

  void note_types_at_header(Frame& frame, Profile& profile);
  void expect_if_inlinable(Code& callee);

  FunctionDriver& driver_;
  std::vector<Watched> watched_;  // In the order of the stack.
  const Code* expected_ = nullptr;
};

}  // namespace retrace::jit
