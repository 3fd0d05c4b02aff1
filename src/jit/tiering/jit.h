// The JIT as the interpreter sees it. It gives each hot loop to one of two drivers, and each hot function to the
// second.
//
// Trace trees come first. A loop goes to the function compiler when its function has been compiled whole, when its
// trips are short, or when the tracer has given it up.
#pragma once

#include "jit/tiering/function_tiers.h"
#include "jit/tiering/tracer.h"

namespace retrace::jit {

class Jit final : public Linker {
 public:
  explicit Jit(Vm& vm);

  Result<void> on_hot_loop(Frame& frame, uint32_t index) override;
  Result<Value> on_hot_call(const Call& call) override;
  Result<void> on_hot_frame(Frame& frame) override;
  bool on_instruction(Frame& frame) override;
  void on_unwind(Frame& frame) override;
  std::optional<std::vector<uint8_t>> save(Code& code) override;
  void mark_roots(gc::Marker& marker) override;

 private:
  int64_t trips_of(Code& code, uint32_t index);
  bool is_for_tracer(Code& code, uint32_t index);
  Result<void> go_on(Frame& frame, int32_t offset);

  Vm& vm_;
  const bool traces_ = vm_.options.jit == JitMode::All || vm_.options.jit == JitMode::Trace;
  const bool compiles_functions_ = vm_.options.jit != JitMode::Trace;
  Tracer tracer_;
  FunctionTiers functions_;
};

}  // namespace retrace::jit
