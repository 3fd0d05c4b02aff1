// What happens when a function's code gives up: its frames go on in the interpreter, where they are watched, and once
// that has happened often enough the code is compiled again. A guess that has failed twice is not made a third time.
#include <fmt/core.h>

#include <algorithm>

#include "jit/lowering/dump.h"
#include "jit/osr/rebuild_frames.h"
#include "jit/tiering/function_tiers.h"

namespace retrace::jit {

namespace {

// Watching is much slower than interpreting.
bool has_more_to_show(const FunctionUnit& unit, uint32_t exit) {
  return unit.entry_point.pending == nullptr && unit.entry_point.stage != EntryPoint::Stage::Hopeless &&
         std::ranges::count(unit.exits_taken, exit) < FunctionPolicy::kWatchedExits;
}

}  // namespace

class FunctionTiers::Resumption final : public ResumeListener {
 public:
  Resumption(FunctionTiers& tiers, FunctionUnit& unit, ExitKind kind, bool is_watched)
      : tiers_(tiers), unit_(unit), kind_(kind), is_watched_(is_watched) {}

  void on_resume(Frame& frame, const Context& context, Resume how) override {
    constexpr uint8_t kGrace = 2;
    if (!is_watched_) return void(tiers_.vm.is_recording = false);
    Function& function = Function::of(tiers_, *frame.code);
    Variant* variant = context.depth == 0        ? &unit_.entry_point.variant
                       : how == Resume::Throwing ? &function.generic()
                                                 : &function.variant_for(frame);
    if (kind_ == ExitKind::OpenPoint) {
      variant = tiers_.on_open_point(unit_, frame);
      has_continuation_ = variant != nullptr && variant->profile().size() > 0;
      if (variant == nullptr) variant = &function.generic();
    }
    tiers_.profiler.watch(frame, *variant, kGrace);
    tiers_.vm.is_recording = true;
  }
  bool has_continuation() const override { return has_continuation_; }

 private:
  FunctionTiers& tiers_;
  FunctionUnit& unit_;
  ExitKind kind_;
  bool is_watched_;
  bool has_continuation_ = false;
};

uint64_t FunctionTiers::on_exit(FunctionUnit& unit, uint32_t exit, const MachineState& state, void* argument) {
  PhaseScope phase(vm.stats, Phase::Interpreting);
  ExitKind kind = unit.point_of(exit).kind;
  EntryPoint& entry = unit.entry_point;
  if (kind == ExitKind::Stress) unit.restart_stress_countdown();
  if (kind == ExitKind::Settle && entry.unit.get() == &unit) entry.function.retire(entry);
  bool has_failed = kind == ExitKind::Guard || kind == ExitKind::Hoisted || kind == ExitKind::Mismatch;
  bool is_watched = !has_failed || has_more_to_show(unit, exit);
  if (has_failed) count_exit(unit, exit);

  Resumption resumption(*this, unit, kind, is_watched);
  if (entry.offset == EntryPoint::kCall)
    return std::bit_cast<uint64_t>(
        finish_call(vm, {unit, exit, state}, *static_cast<const Call*>(argument), resumption));
  int32_t offset = rebuild_frames(vm, {unit, exit, state}, *static_cast<Frame*>(argument), resumption);
  vm.is_recording = false;
  wants_continuation_ = resumption.has_continuation() && offset >= 0;
  return static_cast<uint32_t>(offset);
}

Site* FunctionTiers::site_of(FunctionUnit& unit, Position position) {
  Profile& profile = unit.profile_at(position);
  return profile.find(position.offset) != nullptr ? profile.visit(position.offset) : nullptr;
}

void FunctionTiers::count_exit(FunctionUnit& unit, uint32_t exit) {
  vm.stats.count("deoptimizations");
  const ExitPoint& point = unit.point_of(exit);
  if (vm.options.dump.traces) fmt::print(stderr, "exit at {}\n", describe(unit.contexts(), point.resume));
  if (Site* cause = point.lesson != 0 ? site_of(unit, point.cause) : nullptr) cause->flags |= point.lesson;
  EntryPoint& entry = unit.entry_point;
  compiler_.install_if_done(entry);
  if (entry.unit.get() != &unit || entry.pending != nullptr || entry.stage == EntryPoint::Stage::Hopeless) return;
  unit.exits_taken.push_back(exit);
  if (std::ssize(unit.exits_taken) < policy.exit_budget(unit.site_count, entry.recompilations)) return;
  recompile(unit);
}

void FunctionTiers::recompile(FunctionUnit& unit) {
  EntryPoint& entry = unit.entry_point;
  learn_from_exits(unit);
  if (entry.function.withdraw_if_too_coarse(entry.variant)) return entry.function.retire(entry);
  entry.lessons.compilations += entry.lessons.compilations < UINT8_MAX ? 1 : 0;
  compile(entry);
}

// Watching the frames has shown most of what went wrong. This is for the guesses that no evidence can correct.
void FunctionTiers::learn_from_exits(FunctionUnit& unit) {
  std::vector<uint32_t> taken = std::exchange(unit.exits_taken, {});
  std::ranges::sort(taken);
  std::vector<const Site*> blamed;
  for (auto first = taken.begin(); first != taken.end();) {
    const ExitPoint& point = unit.point_of(*first);
    auto last = std::upper_bound(first, taken.end(), *first);
    bool is_frequent = (last - std::exchange(first, last)) * 4 >= std::ssize(taken);
    Site* site = is_frequent && point.lesson == 0 ? site_of(unit, point.resume) : nullptr;
    if (site == nullptr || std::ranges::count(blamed, site) != 0) continue;
    blamed.push_back(site);
    Hoisting& hoisting = unit.entry_point.lessons.hoisting;
    if (!site->has(Site::kFailed)) {
      site->flags |= Site::kFailed;
      // The shape that it had in the run that compiled it may not have turned up in this one.
      if (site->shapes.count() == 1 && unit.is_from_cache && !site->has(Site::kIrregular)) site->shapes.expect(2);
    } else if (point.kind == ExitKind::Hoisted) {
      hoisting = hoisting == Hoisting::FromBranchesToo ? Hoisting::OfEveryIteration : Hoisting::None;
    } else {
      site->flags |= Site::kGeneric;
    }
  }
}

// A callback gets a variant when two looks in a row have found it. Gives the variant, if there is one.
Variant* FunctionTiers::on_open_point(FunctionUnit& unit, Frame& frame) {
  vm.stats.count("open_points.fired");
  Function& function = unit.entry_point.function;
  Register holder = function.open_group()->use_at(frame.code->body->offset_of(frame.pc))->callee;
  const Closure* callback = Variable{}.closure_in(frame.registers()[holder]);
  Variant* variant = &function.variant_for(callback);
  if (variant == &function.generic()) {
    bool is_steady = callback != nullptr && std::exchange(function.last_callback, callback->code) == callback->code;
    variant = is_steady ? function.add_variant(*callback) : nullptr;
  } else if (const EntryPoint* entry = variant->find_entry(frame.code->body->offset_of(frame.pc))) {
    if (entry->unit != nullptr || entry->dormant) vm.stats.count("open_points.cached");
  }
  function.fruitless_points = variant != nullptr ? 0 : std::min<uint8_t>(function.fruitless_points + 1, 40);
  unit.countdown(Countdown::OpenPoint) = policy.point_interval << function.fruitless_points / 2;
  return variant;
}

}  // namespace retrace::jit
