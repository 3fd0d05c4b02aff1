#include "jit/tiering/function_tiers.h"

#include "interpreter/interpreter.h"

namespace retrace::jit {

namespace {

using Stage = EntryPoint::Stage;

}  // namespace

// One visit to the entry point.
FunctionTiers::Step FunctionTiers::advance(EntryPoint& entry) {
  compiler_.install_if_done(entry);
  if (entry.unit == nullptr && entry.dormant) entry.function.wake(entry), ++loaded_;
  if (entry.unit != nullptr) return Step::Run;
  if (entry.pending != nullptr || entry.stage == Stage::Hopeless) {
    entry.countdown = entry.pending != nullptr ? FunctionPolicy::kPollInterval : INT32_MAX;
    return Step::Interpret;
  }
  if (entry.countdown > 0) return --entry.countdown, Step::Interpret;

  if (entry.stage != Stage::Warm && !entry.lessons.is_warm && &entry.variant == &entry.function.generic()) {
    // The countdowns of a function that is in the cache start at zero.
    bool is_counted =
        entry.stage == Stage::Counted || (!entry.function.is_in_cache && !is_coroutine(entry.function.code));
    entry.stage = Stage::Counted;
    entry.countdown = !is_counted ? policy.warm_calls : entry.function.is_in_cache ? 0 : policy.hot_calls;
    entry.lessons.is_warm = is_counted;
    entry.function.has_news |= is_counted;
    if (is_counted && entry.countdown > 0 && vm.options.has_baseline_first &&
        entry.function.code.body->code.size() <= FunctionPolicy::kLargestBaselineBytes) {
      compiler_.start(entry, true);
      entry.countdown = 0;
      return entry.unit != nullptr ? Step::Run : Step::Interpret;
    }
    if (entry.countdown > 0) return Step::Interpret;
  }
  entry.stage = Stage::Warm;
  if (vm.options.jit != JitMode::Baseline && entry.watched_visits++ < policy.watched_visits) return Step::Watch;
  return compile(entry);
}

FunctionTiers::Step FunctionTiers::compile(EntryPoint& entry) {
  bool is_baseline = vm.options.jit == JitMode::Baseline ||
                     entry.lessons.compilations >= FunctionPolicy::kMaxCompilations ||
                     entry.recompilations >= FunctionPolicy::kMaxCompilations;
  ++compiled_;
  compiler_.start(entry, is_baseline);
  return entry.unit != nullptr ? Step::Run : Step::Interpret;
}

// The interpreter counts faster, if nothing else needs to see its visits.
void FunctionTiers::hand_countdown_to(EntryPoint& entry, int32_t& countdown) {
  countdown = entry.function.has_variants() || entry.unit != nullptr ? 0 : std::exchange(entry.countdown, 0);
}

Result<Value> FunctionTiers::call(const Call& call) {
  Code& code = *static_cast<Closure*>(call.callee())->code;
  if (is_coroutine(code)) return run_call(vm, call, Resume::ThroughCompiler);
  Function& function = Function::of(*this, code);
  EntryPoint* entry = &function.entry(function.variant_for(call), EntryPoint::kCall);
  Step step = advance(*entry);
  if (step == Step::Interpret && &entry->variant != &function.generic()) {
    if (EntryPoint* generic = function.generic().find_entry(EntryPoint::kCall);
        generic != nullptr && generic->unit != nullptr)
      return enter_at(vm, call, generic->unit->entry());
  }
  hand_countdown_to(*entry, code.call_countdown);
  if (step == Step::Run) return enter_at(vm, call, entry->unit->entry());
  if (step == Step::Watch) profiler.expect(code), vm.is_recording = true;
  return run_call(vm, call);
}

int32_t FunctionTiers::run_loop(Frame& frame, uint32_t loop) {
  Function& function = Function::of(*this, *frame.code);
  uint32_t offset = frame.code->body->offset_of(frame.pc);
  Variant& variant = function.variant_for(frame);
  EntryPoint* entry = &function.entry(variant, offset);
  // The generic code has the open points, which lead to a variant that has no entry here.
  EntryPoint* generic = function.generic().find_entry(offset);
  if (entry->unit == nullptr && !entry->dormant && generic != nullptr &&
      (generic->unit != nullptr || generic->dormant) && ++entry->diverted_visits < policy.watched_visits)
    entry = generic;
  Step step = advance(*entry);
  hand_countdown_to(*entry, frame.code->loops[loop].countdown);
  return run_on(frame, *entry, step);
}

// At an open point, or where a coroutine starts or resumes.
int32_t FunctionTiers::run_frame(Frame& frame) {
  Function& function = Function::of(*this, *frame.code);
  EntryPoint& entry = function.entry(function.variant_for(frame), frame.code->body->offset_of(frame.pc));
  if (ends_frame(frame.pc->opcode)) return kTreeNotEntered;
  // The way here was through the variant's profile.
  if (&entry.variant != &function.generic() && !is_coroutine(*frame.code)) entry.watched_visits = policy.watched_visits;
  Step step = advance(entry);
  if (step == Step::Watch && frame.pc == frame.code->start) ++entry.variant.profile().calls;
  return run_on(frame, entry, step);
}

int32_t FunctionTiers::run_on(Frame& frame, EntryPoint& entry, Step step) {
  if (step == Step::Watch) {
    profiler.watch(frame, entry.variant);
    if (frame.pc->opcode == Opcode::LoopHeader) profiler.on_instruction(frame);
  }
  // Inlined calls do not check the stack, so near its end the interpreter makes them.
  if (step != Step::Run || vm.stack_limit.exceeded()) return kTreeNotEntered;
  profiler.forget(frame);
  PhaseScope phase(vm.stats, Phase::Native);
  vm.stats.count("continuation_entries");
  auto offset = static_cast<int32_t>(retrace_enter(vm, &frame, entry.unit->entry()));
  frame.compiled = nullptr;
  if (!std::exchange(wants_continuation_, false)) return offset;
  int32_t further = run_frame(frame);
  return further == kTreeNotEntered ? offset : further;
}

int64_t FunctionTiers::calls_of(Code& code) {
  Function* function = Function::existing(code);
  const EntryPoint* entry = function != nullptr ? function->generic().find_entry(EntryPoint::kCall) : nullptr;
  if (entry != nullptr && entry->lessons.is_warm) return policy.warm_calls;
  return is_coroutine(code) || code.call_countdown <= 0 ? 0 : policy.warm_calls - code.call_countdown;
}

bool FunctionTiers::has_call_unit(Code& code) {
  Function* function = Function::existing(code);
  return function != nullptr && function->generic().call_entry != nullptr;
}

// As it was when the program ended.
bool FunctionTiers::is_unsettled() {
  if (!is_unsettled_) is_unsettled_ = vm.options.is_warming || compiled_ * FunctionPolicy::kLoadedPerCompiled > loaded_;
  return *is_unsettled_;
}

bool FunctionTiers::save(Code& code, Writer& writer) {
  Function* function = Function::existing(code);
  if (function == nullptr) return false;
  // A first run should not wait for code that may never be needed again. A later one that has much to save anyway
  // also makes good what its exits have shown, so that the next need not.
  bool is_thorough = function->is_in_cache || vm.options.is_warming;
  function->for_each_entry([&](EntryPoint& entry) {
    is_thorough ? compiler_.finish(entry) : compiler_.install_if_done(entry);
    // Its callers may have come to inline it. Then watching its first calls in every run would be a waste.
    if (entry.was_warm && entry.stage == Stage::Warm && entry.watched_visits > 0 &&
        entry.watched_visits <= policy.watched_visits) {
      entry.lessons.is_warm = false;
      function->has_news = true;
    }
    if (!is_thorough || !is_unsettled() || entry.unit == nullptr ||
        entry.unit->exits_taken.size() < FunctionPolicy::kExitsWorthMending)
      return;
    recompile(*entry.unit);
    compiler_.finish(entry);
  });
  if (function->has_news) function->save(writer);
  return function->has_news;
}

}  // namespace retrace::jit
