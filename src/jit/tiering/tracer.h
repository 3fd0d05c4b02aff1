// Decides when to record, what becomes of a recording, and what happens at an exit.
//
//   interpreting --hot header--> recording --> root trace --hot exit--> recording --> branch trace --settled--> merged
//                                    `--abort--> back off, and in the end blacklist
//
// There is one recording at a time. A new one displaces any that is waiting further up the stack.
#pragma once

#include <optional>

#include "jit/trace/recorder.h"
#include "jit/trace/trace_compiler.h"

namespace retrace::jit {

class Tracer {
 public:
  explicit Tracer(Vm& vm);

  Loop& loop(Code& code, uint32_t index) { return forest_.loop(code, index); }
  // Gives the offset at which the frame goes on, kTreeThrew or kTreeNotEntered.
  int32_t run_loop(Frame& frame, uint32_t index);
  bool is_following(const Frame& frame) const { return recorder_ && recorder_->follows(frame); }
  bool expects_call() const { return recorder_ && recorder_->expects_call(); }
  bool on_instruction(Frame& frame);
  void on_unwind(Frame& frame);
  void on_frame_taken(const Frame& frame);  // By the function compiler.
  bool save(Code& code, Writer& writer) { return forest_.save(code, writer); }
  void mark_roots(gc::Marker& marker) const;

 private:
  class Resumption;

  int32_t run_trees(Loop& loop, Frame& frame);
  int32_t on_exit(Trace& trace, uint32_t exit, const MachineState& state, Frame& frame);

  bool is_hot(Trace& trace, uint32_t exit);
  void on_settled(Tree& tree);

  void start_recording(Loop& loop, Frame& frame, std::optional<Stitch> origin = std::nullopt);
  void end_recording(Recorder::Status status);
  void abort_recording(AbortReason reason);
  std::optional<AbortReason> plant_tree(Loop& loop, bool left_loop);
  std::optional<AbortReason> grow_branch(Stitch stitch);
  bool compile_tree(Loop& loop, const Region& region, Tree* replaced);
  bool hands_over(Loop& loop);
  void merge(Tree& tree);

  void log(std::string_view event, const Loop& loop, Position position, const Region* region = nullptr) const;

  Vm& vm_;
  Forest forest_;
  const Policy& policy_ = forest_.policy;
  TraceCompiler compiler_;

  std::optional<Recorder> recorder_;
  uint32_t running_trees_ = 0;
};

}  // namespace retrace::jit
