#include "jit/tiering/tracing_jit.h"

#include <fmt/core.h>

#include "jit/osr/rebuild_frames.h"
#include "jit/trace/dump.h"

namespace retrace::jit {

namespace {

Position start_of(const Recorder& recorder) {
  const std::optional<Stitch>& origin = recorder.origin();
  return origin ? origin->parent->point_of(origin->exit).resume
                : Position{kRootContext, recorder.loop().facts.first_offset()};
}

}  // namespace

// Starts the recording of a hot exit once its frames exist, and has the interpreter report those that are followed.
class TracingJit::Resumption final : public ResumeListener {
 public:
  Resumption(TracingJit& jit, std::optional<Stitch> hot_exit) : jit_(jit), hot_exit_(hot_exit) {}

  void on_resume(Frame& frame) override {
    if (std::optional<Stitch> origin = std::exchange(hot_exit_, {}))
      jit_.start_recording(origin->parent->tree.loop, frame, origin);
    jit_.vm_.is_recording = jit_.is_following(frame);
  }

 private:
  TracingJit& jit_;
  std::optional<Stitch> hot_exit_;
};

TracingJit::TracingJit(Vm& vm)
    : vm_(vm),
      forest_(vm,
              [](Vm& owner, Unit& unit, uint32_t exit, const MachineState& state, Frame& frame) {
                return static_cast<TracingJit*>(owner.compiler)->on_exit(static_cast<Trace&>(unit), exit, state, frame);
              }),
      compiler_(vm) {
  vm.compiler = this;
  vm.hot_loop_threshold = policy_.loop_step;
}

Result<void> TracingJit::on_hot_loop(Frame& frame, uint32_t index) {
  frame.code->loops[index].countdown = 0;
  Loop& loop = forest_.loop(*frame.code, index);
  if (running_trees_ == 0 && !recorder_) loop.free_retired();
  loop.wake_trees();
  // Inlined calls do not check the stack, so near its end the interpreter makes them.
  bool has_room = !vm_.stack_limit.exceeded();
  int32_t offset = has_room && loop.tree_count() > 0 ? run_trees(loop, frame) : kTreeNotEntered;
  if (offset != kTreeThrew)
    frame.pc = frame.code->body->at(offset >= 0 ? static_cast<uint32_t>(offset) : loop.facts.first_offset());
  if (offset == kTreeNotEntered && has_room) {
    if (recorder_ && recorder_->is_waiting_for(loop.facts)) loop.hurry();
    if (loop.is_due()) start_recording(loop, frame);
  }
  vm_.is_recording = is_following(frame);
  return offset == kTreeThrew ? Thrown{} : vm_.poll();
}

int32_t TracingJit::run_trees(Loop& loop, Frame& frame) {
  PhaseScope phase(vm_.stats, Phase::Native);
  vm_.stats.count("tree_entries");
  ++running_trees_;
  int32_t offset = retrace_enter_tree(frame, vm_, loop.facts.entry);
  --running_trees_;
  frame.compiled = nullptr;
  return offset;
}

int32_t TracingJit::on_exit(Trace& trace, uint32_t exit, const MachineState& state, Frame& frame) {
  PhaseScope phase(vm_.stats, Phase::Interpreting);
  vm_.stats.count("exits");
  Tree& tree = trace.tree;
  Loop& loop = tree.loop;
  const ExitPoint& point = trace.point_of(exit);
  std::optional<Stitch> hot_exit;
  if (point.kind == ExitKind::Guard && is_hot(trace, exit)) hot_exit = {&trace, exit};
  if (point.kind == ExitKind::Settle) on_settled(tree);
  if (point.kind == ExitKind::Stress) {
    stress_seed_ = stress_seed_ * 1664525 + 1013904223;
    tree.stress_countdown = static_cast<int32_t>(stress_seed_ >> 26);
  }

  Resumption resumption(*this, hot_exit);
  int32_t offset = rebuild_frames(vm_, {trace, exit, state, point, loop.contexts}, frame, resumption);
  vm_.is_recording = false;
  // If the loop is over, an outer tree may go on with the frame, and the interpreter would never report it.
  if (is_following(frame) && &recorder_->loop() == &loop) {
    if (offset == kTreeThrew) {
      on_unwind(frame);
    } else if (loop.facts.is_left_at(static_cast<uint32_t>(offset))) {
      on_instruction(frame);
    }
  }
  return offset;
}

bool TracingJit::is_hot(Trace& trace, uint32_t exit) {
  Loop& loop = trace.tree.loop;
  if (!trace.tree.is_valid() || loop.branch_count >= Policy::kMaxBranches || vm_.is_terminating()) return false;
  if (--trace.exit_countdowns[exit] > 0) return false;
  trace.exit_countdowns[exit] = policy_.exit_step;
  return loop.warm_up(trace.exit_heat[exit].steps);
}

void TracingJit::on_settled(Tree& tree) {
  tree.start_settling();
  if (tree.is_valid() && tree.loop.warm_up(tree.settle_steps)) merge(tree);
}

bool TracingJit::on_instruction(Frame& frame) {
  vm_.is_recording = false;
  if (!recorder_ || !(recorder_->follows(frame) || recorder_->is_expecting(frame))) return false;
  PhaseScope phase(vm_.stats, Phase::Recording);
  end_recording(recorder_->on_instruction(frame));
  vm_.is_recording = recorder_ && recorder_->expects_call();
  return recorder_.has_value();
}

void TracingJit::on_unwind(Frame& frame) {
  vm_.is_recording = false;
  if (is_following(frame)) end_recording(recorder_->on_unwind());
}

void TracingJit::on_fired(Watchpoint& watchpoint) {
  auto& dependents = forest_.dependents;
  for (auto entry = dependents.find(&watchpoint); entry != dependents.end(); entry = dependents.find(&watchpoint)) {
    entry->second->loop.invalidate(*entry->second);
    vm_.stats.count("invalidations");
  }
}

void TracingJit::mark_roots(gc::Marker& marker) {
  if (recorder_) recorder_->region().for_each_cell([&](const Cell* cell) { marker.mark(cell); });
  if (!marker.is_full()) return;
  for (const Frame* frame = vm_.top_frame; frame != nullptr; frame = frame->caller) {
    if (frame->code->compiler_data != nullptr) FunctionFacts::of(*frame->code).is_on_stack = true;
  }
}

void TracingJit::start_recording(Loop& loop, Frame& frame, std::optional<Stitch> origin) {
  if (recorder_) abort_recording(AbortReason::Displaced);
  recorder_.emplace(vm_, loop, frame, origin);
}

void TracingJit::end_recording(Recorder::Status status) {
  if (status == Recorder::Status::Recording) return;
  const std::optional<Stitch>& origin = recorder_->origin();
  std::optional<AbortReason> failure = status == Recorder::Status::Aborted ? recorder_->abort_reason()
                                       : origin                            ? grow_branch(*origin)
                                                : plant_tree(recorder_->loop(), status == Recorder::Status::Left);
  if (failure) return abort_recording(*failure);
  recorder_.reset();
}

void TracingJit::abort_recording(AbortReason reason) {
  Loop& loop = recorder_->loop();
  const std::optional<Stitch>& origin = recorder_->origin();
  Heat& heat = origin ? origin->parent->exit_heat[origin->exit] : loop.heat;
  vm_.stats.count("aborts");
  vm_.stats.count(info_of(reason).counter);
  log(info_of(reason).counter, loop, start_of(*recorder_));

  int32_t wait = 1;
  if (info_of(reason).is_forgiven && heat.forgiven < Policy::kMaxForgiven) {
    ++heat.forgiven;
  } else if (reason == AbortReason::NotInstalled) {
    wait = INT32_MAX;  // Having no executable memory is not held against the loop in another run.
  } else {
    loop.has_news = true;
    wait = ++heat.failures < Policy::kMaxFailures ? Policy::backed_off(policy_.exit_step, heat.failures) : INT32_MAX;
  }
  if (origin) {
    origin->parent->exit_countdowns[origin->exit] = wait;
  } else if (wait != INT32_MAX) {
    loop.wait(wait);
  } else {
    loop.blacklist();
    vm_.stats.count("blacklisted_loops");
  }
  recorder_.reset();
}

std::optional<AbortReason> TracingJit::plant_tree(Loop& loop, bool left_loop) {
  if (left_loop && loop.heat.leaves++ < Policy::kMaxLeaves) return AbortReason::LeftLoop;
  log("tree", loop, start_of(*recorder_), &recorder_->region());
  if (!compile_tree(loop, recorder_->region(), nullptr)) return AbortReason::NotInstalled;
  loop.heat = {};
  loop.wait(policy_.exit_step);
  vm_.stats.count("trees");
  if (loop.tree_count() > 1) vm_.stats.count("sibling_trees");
  return std::nullopt;
}

std::optional<AbortReason> TracingJit::grow_branch(Stitch stitch) {
  Tree& tree = stitch.parent->tree;
  if (!tree.is_valid()) return AbortReason::Invalidated;
  bool is_news = tree.region().merge(recorder_->region());
  vm_.write_barrier(&tree.loop.code);
  const ExitPoint& point = stitch.parent->point_of(stitch.exit);
  if (Site* cause = point.lesson != 0 ? tree.region().find(point.cause) : nullptr) {
    is_news |= !cause->has(point.lesson);
    cause->flags |= point.lesson;
  }
  // Guards that were hoisted exit to the start.
  if (tree.merges > 0 && point.resume == tree.root().start) tree.loop.hoists_from_branches = false;
  // A path that the tree has elsewhere would only be a copy, and unbiased branches would multiply those.
  if (!is_news && stitch.parent != &tree.root() && recorder_->retries() == 0 && tree.merges < Policy::kMaxEagerMerges) {
    merge(tree);
    if (!tree.is_valid()) return std::nullopt;
  }

  log("branch", tree.loop, start_of(*recorder_), &recorder_->region());
  Trace* branch = compiler_.compile(tree, recorder_->region(), stitch);
  if (branch == nullptr) return tree.is_valid() ? AbortReason::NotInstalled : AbortReason::Invalidated;
  branch->retries = recorder_->retries();
  ++tree.loop.branch_count;
  vm_.stats.count("stitched_exits");
  return std::nullopt;
}

bool TracingJit::compile_tree(Loop& loop, const Region& region, Tree* replaced) {
  auto tree = std::make_unique<Tree>(loop);
  tree->region() = region;
  tree->accepts_any_types =
      replaced != nullptr ? replaced->accepts_any_types : loop.tree_count() + 1 >= Policy::kMaxSiblings;
  tree->merges = replaced != nullptr ? replaced->merges + 1 : 0;
  tree->start_settling();
  if (compiler_.compile(*tree, region) == nullptr || (replaced != nullptr && !replaced->is_valid())) return false;
  loop.install(std::move(tree), replaced);
  return true;
}

void TracingJit::merge(Tree& tree) {
  log("merge", tree.loop, tree.root().start, &tree.region());
  tree.settle_countdown = INT32_MAX;
  if (!compile_tree(tree.loop, tree.region(), &tree)) return;
  vm_.stats.count("merged_trees");
  if (tree.is_from_cache) vm_.stats.count("traces.recompiled", tree.trace_count());
}

void TracingJit::log(std::string_view event, const Loop& loop, Position position, const Region* region) const {
  const Options::Dump& dump = vm_.options.dump;
  if (!dump.traces && !(region != nullptr && (dump.ir || dump.assembly))) return;
  fmt::print(stderr, "{} at {}\n{}", event, describe(loop.contexts, position),
             dump.traces && region != nullptr ? print(loop.contexts, *region) : "");
}

}  // namespace retrace::jit
