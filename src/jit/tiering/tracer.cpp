#include "jit/tiering/tracer.h"

#include <fmt/core.h>

#include "jit/lowering/dump.h"
#include "jit/osr/rebuild_frames.h"

namespace retrace::jit {

namespace {

Position start_of(const Recorder& recorder) {
  const std::optional<Stitch>& origin = recorder.origin();
  return origin ? origin->parent->point_of(origin->exit).resume
                : Position{kRootContext, recorder.loop().facts.first_offset()};
}

bool is_untraced(const Contexts& contexts, Position header) {
  uint32_t index = contexts.at(header).as<bytecode::op::LoopHeader>().loop;
  return FunctionFacts::of(*contexts[header.context].code).loop(index).is_untraced;
}

}  // namespace

// Starts the recording of a hot exit once its frames exist, and has the interpreter report those that are followed.
class Tracer::Resumption final : public ResumeListener {
 public:
  Resumption(Tracer& tracer, std::optional<Stitch> hot_exit) : tracer_(tracer), hot_exit_(hot_exit) {}

  void on_resume(Frame& frame, const Context&, Resume) override {
    if (std::optional<Stitch> origin = std::exchange(hot_exit_, {}))
      tracer_.start_recording(origin->parent->tree.loop, frame, origin);
    tracer_.vm_.is_recording = tracer_.is_following(frame);
  }

 private:
  Tracer& tracer_;
  std::optional<Stitch> hot_exit_;
};

Tracer::Tracer(Vm& vm)
    : vm_(vm),
      forest_(vm, [this](Trace& trace, uint32_t exit, const MachineState& state,
                         Frame& frame) { return on_exit(trace, exit, state, frame); }),
      compiler_(vm) {}

int32_t Tracer::run_loop(Frame& frame, uint32_t index) {
  frame.code->loops[index].countdown = 0;
  Loop& loop = forest_.loop(*frame.code, index);
  if (running_trees_ == 0 && !recorder_) loop.free_retired();
  loop.wake_trees();
  // Inlined calls do not check the stack, so near its end the interpreter makes them.
  bool has_room = !vm_.stack_limit.exceeded();
  int32_t offset = has_room && loop.tree_count() > 0 ? run_trees(loop, frame) : kTreeNotEntered;

  if (offset == kTreeNotEntered && has_room) {
    if (recorder_ && recorder_->is_waiting_for(loop.facts)) loop.hurry();
    if (loop.is_due()) start_recording(loop, frame);
  }
  return offset;
}

int32_t Tracer::run_trees(Loop& loop, Frame& frame) {
  PhaseScope phase(vm_.stats, Phase::Native);
  vm_.stats.count("tree_entries");
  ++running_trees_;
  auto offset = static_cast<int32_t>(retrace_enter(vm_, &frame, loop.facts.entry));
  --running_trees_;
  frame.compiled = nullptr;
  return offset;
}

int32_t Tracer::on_exit(Trace& trace, uint32_t exit, const MachineState& state, Frame& frame) {
  PhaseScope phase(vm_.stats, Phase::Interpreting);
  vm_.stats.count("exits");
  Tree& tree = trace.tree;
  Loop& loop = tree.loop;
  const ExitPoint& point = trace.point_of(exit);
  std::optional<Stitch> hot_exit;
  if (point.kind == ExitKind::Guard && is_hot(trace, exit)) hot_exit = {&trace, exit};
  if (point.kind == ExitKind::Settle) on_settled(tree);
  if (point.kind == ExitKind::Stress) tree.restart_stress_countdown();
  // The tree would leave here in every iteration.
  if (point.kind == ExitKind::InnerExit && vm_.options.jit == JitMode::All && is_untraced(loop.contexts, point.resume))
    loop.hand_over();

  Resumption resumption(*this, hot_exit);
  int32_t offset = rebuild_frames(vm_, {trace, exit, state}, frame, resumption);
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

bool Tracer::is_hot(Trace& trace, uint32_t exit) {
  Loop& loop = trace.tree.loop;
  if (!trace.tree.is_valid() || loop.branch_count >= Policy::kMaxBranches || vm_.is_terminating()) return false;
  if (--trace.exit_countdowns[exit] > 0) return false;
  trace.exit_countdowns[exit] = policy_.exit_step;
  return loop.warm_up(trace.exit_heat[exit].steps);
}

void Tracer::on_settled(Tree& tree) {
  tree.start_settling();
  if (tree.is_valid() && tree.loop.warm_up(tree.settle_steps)) merge(tree);
}

bool Tracer::on_instruction(Frame& frame) {
  if (!recorder_ || !(recorder_->follows(frame) || recorder_->is_expecting(frame))) return false;
  PhaseScope phase(vm_.stats, Phase::Recording);
  end_recording(recorder_->on_instruction(frame));

  return recorder_.has_value();
}

void Tracer::on_unwind(Frame& frame) {
  if (is_following(frame)) end_recording(recorder_->on_unwind());
}

void Tracer::on_frame_taken(const Frame& frame) {
  if (is_following(frame)) abort_recording(AbortReason::InnerLoopBlacklisted);
}

void Tracer::mark_roots(gc::Marker& marker) const {
  if (recorder_) recorder_->region().for_each_cell([&](const Cell* cell) { marker.mark(cell); });
}

// Such a tree is still growing after it has been merged again and again.
bool Tracer::hands_over(Loop& loop) {
  if (vm_.options.jit != JitMode::All || ++loop.growths < Policy::kMaxGrowths) return false;
  loop.hand_over();
  return true;
}

void Tracer::start_recording(Loop& loop, Frame& frame, std::optional<Stitch> origin) {
  if (recorder_) abort_recording(AbortReason::Displaced);
  recorder_.emplace(vm_, loop, frame, origin);
}

void Tracer::end_recording(Recorder::Status status) {
  if (status == Recorder::Status::Recording) return;
  const std::optional<Stitch>& origin = recorder_->origin();
  std::optional<AbortReason> failure = status == Recorder::Status::Aborted ? recorder_->abort_reason()
                                       : origin                            ? grow_branch(*origin)
                                                : plant_tree(recorder_->loop(), status == Recorder::Status::Left);
  if (failure) return abort_recording(*failure);
  recorder_.reset();
}

void Tracer::abort_recording(AbortReason reason) {
  Loop& loop = recorder_->loop();
  const std::optional<Stitch>& origin = recorder_->origin();
  Heat& heat = origin ? origin->parent->exit_heat[origin->exit] : loop.heat;
  vm_.stats.count("aborts");
  loop.note_setback(info_of(reason).counter);
  log(info_of(reason).counter, loop, start_of(*recorder_));

  int32_t wait = 1;
  if (info_of(reason).is_forgiven && heat.forgiven < Policy::kMaxForgiven) {
    ++heat.forgiven;
  } else if (reason == AbortReason::NotInstalled) {
    wait = INT32_MAX;  // Having no executable memory is not held against the loop in another run.
  } else if (vm_.options.jit == JitMode::All && !info_of(reason).is_forgiven &&
             reason != AbortReason::UncaughtException) {
    loop.hand_over();  // It would only fail again.
    return recorder_.reset();
  } else {
    loop.has_news = true;
    wait = ++heat.failures < Policy::kMaxFailures ? Policy::backed_off(policy_.exit_step, heat.failures) : INT32_MAX;
  }
  if (origin) {
    origin->parent->exit_countdowns[origin->exit] = wait;
  } else if (wait != INT32_MAX) {
    loop.wait(wait);
  } else {
    vm_.options.jit == JitMode::All ? loop.hand_over() : loop.blacklist();
    loop.note_setback("blacklisted_loops");
  }
  recorder_.reset();
}

std::optional<AbortReason> Tracer::plant_tree(Loop& loop, bool left_loop) {
  loop.has_news = true;
  if (left_loop && loop.heat.leaves++ < Policy::kMaxLeaves) return AbortReason::LeftLoop;
  log("tree", loop, start_of(*recorder_), &recorder_->region());
  if (!compile_tree(loop, recorder_->region(), nullptr)) return AbortReason::NotInstalled;
  loop.heat = {};
  loop.wait(policy_.exit_step);
  vm_.stats.count("trees");
  if (loop.tree_count() > 1) vm_.stats.count("sibling_trees");
  return std::nullopt;
}

std::optional<AbortReason> Tracer::grow_branch(Stitch stitch) {
  Tree& tree = stitch.parent->tree;
  if (!tree.is_valid() || hands_over(tree.loop)) return AbortReason::Invalidated;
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

bool Tracer::compile_tree(Loop& loop, const Region& region, Tree* replaced) {
  auto tree = std::make_unique<Tree>(loop);
  tree->region() = region;
  tree->accepts_any_types = replaced != nullptr ? replaced->accepts_any_types : loop.has_its_last_sibling_next(region);
  tree->merges = replaced != nullptr ? replaced->merges + 1 : 0;
  tree->start_settling();
  if (compiler_.compile(*tree, region) == nullptr || (replaced != nullptr && !replaced->is_valid())) return false;
  loop.install(std::move(tree), replaced);
  return true;
}

void Tracer::merge(Tree& tree) {
  log("merge", tree.loop, tree.root().start, &tree.region());
  tree.countdown(Countdown::Settle) = INT32_MAX;
  if (!compile_tree(tree.loop, tree.region(), &tree)) return;
  vm_.stats.count("merged_trees");
  if (tree.is_from_cache) vm_.stats.count("traces.recompiled", tree.trace_count());
}

void Tracer::log(std::string_view event, const Loop& loop, Position position, const Region* region) const {
  const Options::Dump& dump = vm_.options.dump;
  if (!dump.traces && !(region != nullptr && (dump.ir || dump.assembly))) return;
  fmt::print(stderr, "{} at {}\n{}", event, describe(loop.contexts, position),
             dump.traces && region != nullptr ? print(loop.contexts, *region) : "");
}

}  // namespace retrace::jit
