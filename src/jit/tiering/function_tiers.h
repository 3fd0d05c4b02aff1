// Takes each entry point of a function up the tiers, and decides what happens when its code gives up.
//
//   interpreted --warm--> watched --> optimized --many exits--> optimized again, with what they showed
//                                         |              `--too often--> baseline, which guesses nothing
//                                         `--open point--> a variant for the callback
#pragma once

#include "jit/function/function_compiler.h"
#include "jit/function/profiler.h"

namespace retrace::jit {

class FunctionTiers final : public FunctionDriver {
 public:
  explicit FunctionTiers(Vm& owner) : FunctionDriver(owner), profiler(*this), compiler_(owner) {}

  Result<Value> call(const Call& call);
  // These may run the frame in compiled code. They give the offset at which it goes on, kTreeThrew or kTreeNotEntered.
  int32_t run_loop(Frame& frame, uint32_t loop);
  int32_t run_frame(Frame& frame);

  // How often the function has been called in this run, as far as that was counted.
  int64_t calls_of(Code& code);
  bool has_call_unit(Code& code);
  bool save(Code& code, Writer& writer);  // Gives whether there is anything new.

  uint64_t on_exit(FunctionUnit& unit, uint32_t exit, const MachineState& state, void* argument) override;

  Profiler profiler;

 private:
  enum class Step : uint8_t { Interpret, Watch, Run };
  class Resumption;

  Step advance(EntryPoint& entry);
  Step compile(EntryPoint& entry);
  int32_t run_on(Frame& frame, EntryPoint& entry, Step step);
  void hand_countdown_to(EntryPoint& entry, int32_t& countdown);

  // function_exits.cpp
  void count_exit(FunctionUnit& unit, uint32_t exit);
  void recompile(FunctionUnit& unit);
  bool is_unsettled();
  void learn_from_exits(FunctionUnit& unit);
  Site* site_of(FunctionUnit& unit, Position position);
  Variant* on_open_point(FunctionUnit& unit, Frame& frame);

  FunctionCompiler compiler_;
  uint32_t compiled_ = 0, loaded_ = 0;
  std::optional<bool> is_unsettled_;
  bool wants_continuation_ = false;  // The frame that has just come back is at an open point, which has a variant.
};

}  // namespace retrace::jit
