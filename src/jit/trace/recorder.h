// Follows the interpreter along one path, from a loop's header or from an exit, to the end of that iteration.
//
// It follows the loop's own frame and the calls that it inlines. Any other call runs unseen, and so does an inner loop,
// which is one site of the trace.
#pragma once

#include <optional>
#include <vector>

#include "jit/trace/abort_reason.h"
#include "jit/trace/loop.h"

namespace retrace::jit {

class Recorder {
 public:
  enum class Status : uint8_t { Recording, Closed, Left, Aborted };

  // The frame goes on at its pc: just past the header, or where the exit leads.
  Recorder(Vm& vm, Loop& loop, Frame& frame, std::optional<Stitch> origin = std::nullopt);

  bool follows(const Frame& frame) const { return &frame == frames_.back().frame; }
  bool is_expecting(const Frame& frame) const { return frame.code == expected_callee_ && follows(*frame.caller); }
  bool expects_call() const { return expected_callee_ != nullptr; }
  bool is_waiting_for(const LoopFacts& loop) const { return inner_loop_ == &loop; }
  Status on_instruction(Frame& frame);
  Status on_unwind();

  Loop& loop() const { return loop_; }
  const std::optional<Stitch>& origin() const { return origin_; }
  const Region& region() const { return region_; }
  uint32_t retries() const { return retries_; }
  AbortReason abort_reason() const { return abort_reason_; }

 private:
  struct Followed {
    Frame* frame;
    uint32_t context;
    std::optional<uint32_t> running{};  // The offset of a site whose outcome is yet to be seen.
  };

  Status abort(AbortReason reason);
  void note_outcome(Followed& followed, bool threw);
  Status reach_inner_loop(Frame& frame);
  bool can_inline(Code& callee);
  std::vector<TypeSet> types_at_header(Frame& frame) const;

  Vm& vm_;
  Loop& loop_;
  std::optional<Stitch> origin_;
  Region region_;
  std::vector<Followed> frames_;
  const Code* expected_callee_ = nullptr;
  const LoopFacts* inner_loop_ = nullptr;
  uint32_t retries_ = 0;
  AbortReason abort_reason_{};
};

}  // namespace retrace::jit
