#include "jit/tiering/jit.h"

#include "interpreter/interpreter.h"
#include "jit/link/saved_function.h"

namespace retrace::jit {

Jit::Jit(Vm& vm) : Linker(vm), vm_(vm), tracer_(vm), functions_(vm) {
  vm.hot_loop_threshold = Policy::for_options(vm.options).loop_step;
  if (compiles_functions_) vm.hot_call_threshold = functions_.policy.warm_calls;
}

// About how often the loop has been entered: as often as the loop around it has gone round, or its function been
// called.
int64_t Jit::trips_of(Code& code, uint32_t index) {
  const std::vector<bytecode::Loop>& loops = code.body->loops;
  for (uint32_t outer = index; outer-- > 0;) {
    if (loops[outer].header > loops[index].header || loops[outer].end < loops[index].end) continue;
    int32_t left = std::clamp(code.loops[outer].countdown, 0, vm_.hot_loop_threshold);
    const LoopFacts* facts = FunctionFacts::of(code).existing_loop(outer);
    if (facts == nullptr || facts->trees == nullptr) return left > 0 ? vm_.hot_loop_threshold - left : 0;
    return tracer_.loop(code, outer).has_trees() ? 0 : vm_.hot_loop_threshold - (facts->is_untraced ? 0 : left);
  }
  return functions_.calls_of(code);
}

bool Jit::is_for_tracer(Code& code, uint32_t index) {
  if (!traces_ || !compiles_functions_) return traces_;
  Loop& loop = tracer_.loop(code, index);
  if (loop.facts.is_untraced || loop.has_trees()) return !loop.facts.is_untraced;
  int64_t visits = int64_t{loop.heat.steps + 1} * vm_.hot_loop_threshold;
  const bytecode::Loop& range = code.body->loops[index];
  bool has_short_trips = vm_.options.stress == Stress::None && range.end - range.header < Policy::kSmallLoopBytes &&
                         trips_of(code, index) * Policy::kShortTrip >= visits;
  if (has_short_trips || functions_.has_call_unit(code)) loop.hand_over();
  return !loop.facts.is_untraced;
}

Result<void> Jit::on_hot_loop(Frame& frame, uint32_t index) {
  int32_t offset = kTreeNotEntered;
  if (tracer_.is_following(frame) || !functions_.profiler.lingers(frame)) {
    bool is_traced = is_for_tracer(*frame.code, index);
    if (!is_traced) tracer_.on_frame_taken(frame);
    offset = is_traced ? tracer_.run_loop(frame, index) : functions_.run_loop(frame, index);
  }
  if (offset != kTreeNotEntered) return go_on(frame, offset);
  return go_on(frame, static_cast<int32_t>(FunctionFacts::of(*frame.code).loop(index).first_offset()));
}

Result<Value> Jit::on_hot_call(const Call& call) {
  if (!compiles_functions_) static_cast<Closure*>(call.callee())->code->call_countdown = INT32_MAX;
  return compiles_functions_ && !vm_.is_recording ? functions_.call(call) : run_call(vm_, call);
}

Result<void> Jit::on_hot_frame(Frame& frame) {
  vm_.is_recording = false;
  if (!compiles_functions_) frame.code->call_countdown = INT32_MAX;
  return go_on(frame, compiles_functions_ ? functions_.run_frame(frame) : kTreeNotEntered);
}

Result<void> Jit::go_on(Frame& frame, int32_t offset) {
  if (offset >= 0) frame.pc = frame.code->body->at(static_cast<uint32_t>(offset));
  vm_.is_recording = tracer_.is_following(frame) || functions_.profiler.is_watching(frame);
  return offset == kTreeThrew ? Thrown{} : vm_.poll();
}

bool Jit::on_instruction(Frame& frame) {
  vm_.is_recording = false;
  bool is_watched = functions_.profiler.on_instruction(frame);
  is_watched |= tracer_.on_instruction(frame);
  vm_.is_recording = tracer_.expects_call() || functions_.profiler.expects_call();
  return is_watched;
}

void Jit::on_unwind(Frame& frame) {
  vm_.is_recording = false;
  functions_.profiler.forget(frame);
  tracer_.on_unwind(frame);
}

std::optional<std::vector<uint8_t>> Jit::save(Code& code) {
  Writer tiers, loops;
  bool has_new_tiers = functions_.save(code, tiers), has_new_loops = tracer_.save(code, loops);
  if (!has_new_tiers && !has_new_loops) return std::nullopt;
  SavedFunction old = SavedFunction::of(vm_, code);
  return SavedFunction{has_new_tiers ? tiers.bytes() : old.tiers, has_new_loops ? loops.bytes() : old.loops}.bytes();
}

void Jit::mark_roots(gc::Marker& marker) {
  tracer_.mark_roots(marker);
  if (!marker.is_full()) return;
  accesses.clear();
  for (const Frame* frame = vm_.top_frame; frame != nullptr; frame = frame->caller) {
    if (frame->code->compiler_data != nullptr) FunctionFacts::of(*frame->code).is_on_stack = true;
  }
}

}  // namespace retrace::jit
