#include "jit/trace/recorder.h"

#include "jit/evidence/observe.h"
#include "jit/trace/forest.h"

namespace retrace::jit {

namespace {

constexpr size_t kMaxTraceLength = 12000;
// Once a trace is this long, calls are no longer inlined. Those of small functions gain the most, and go on longer.
constexpr size_t kInliningBudget = 2000, kSmallFunctionBudget = 10000;
constexpr size_t kSmallFunctionBytes = 200;
constexpr uint32_t kMaxInliningDepth = 8;
constexpr uint32_t kMaxInlinedRegisters = 512;
constexpr uint32_t kMaxRetries = 4;  // After this many guesses about one instruction, there are no more.

}  // namespace

Recorder::Recorder(Vm& vm, Loop& loop, Frame& frame, std::optional<Stitch> origin)
    : vm_(vm), loop_(loop), origin_(origin) {
  Position start{kRootContext, loop.facts.first_offset()};
  if (origin) {
    start = origin->parent->point_of(origin->exit).resume;
    if (start == origin->parent->start) retries_ = origin->parent->retries + 1;
  } else {
    region_.entry_types = types_at_header(frame);
    region_.callback = loop.callback_in(frame);
  }
  frames_.resize(loop.contexts[start.context].depth + 1);
  Followed followed{&frame, start.context};
  for (size_t depth = frames_.size(); depth-- > 0;) {
    frames_[depth] = followed;
    followed = {followed.frame->caller, loop.contexts[followed.context].call.context};
  }
}

Recorder::Status Recorder::on_instruction(Frame& frame) {
  if (!follows(frame) && !can_be_inlined(*frame.code, loop_.code, frame.call->count)) {
    expected_callee_ = nullptr;  // It has too many arguments, and runs unseen.
    return Status::Recording;
  }
  if (!follows(frame)) {
    Followed& caller = frames_.back();
    uint32_t context = loop_.contexts.find_or_add(vm_, {caller.context, *std::exchange(caller.running, {})},
                                                  *frame.code, frame.call->count);

    frames_.push_back({&frame, context});
  }
  expected_callee_ = nullptr;
  Followed& current = frames_.back();
  Opcode opcode = frame.pc->opcode;
  uint32_t offset = frame.code->body->offset_of(frame.pc);
  if (inner_loop_ != nullptr && !inner_loop_->is_left_at(offset)) return Status::Recording;
  inner_loop_ = nullptr;
  note_outcome(current, opcode == Opcode::Catch);
  if (opcode == Opcode::Jump) return Status::Recording;

  if (current.context == kRootContext && loop_.facts.is_left_at(offset)) {
    bool suspends = opcode == Opcode::Yield || opcode == Opcode::YieldResult || opcode == Opcode::Await;
    return suspends && !origin_ ? abort(AbortReason::Suspended) : Status::Left;
  }
  if (region_.size() == kMaxTraceLength) return abort(AbortReason::TooLong);

  Site site{{.offset = offset}};
  Closure* callee = observe(vm_, frame, site);
  if (region_.size() == 0 && retries_ >= kMaxRetries) site.flags |= Site::kGeneric;
  Site& added = region_.add(current.context, site);
  switch (opcode) {
    case Opcode::LoopHeader:
      return reach_inner_loop(frame);
    case Opcode::JumpBack:
      region_.closing_types = types_at_header(frame);
      return Status::Closed;
    case Opcode::Return:
      frames_.pop_back();
      return Status::Recording;
    default:
      current.running = offset;
  }
  if (callee != nullptr && !added.is_generic() && can_inline(*callee->code)) {
    expected_callee_ = callee->code;
  } else if (callee != nullptr) {
    added.flags |= Site::kGeneric;
  }
  return Status::Recording;
}

Recorder::Status Recorder::on_unwind() {
  expected_callee_ = nullptr;
  if (inner_loop_ != nullptr || frames_.size() == 1) return abort(AbortReason::UncaughtException);
  note_outcome(frames_.back(), true);
  frames_.pop_back();
  return Status::Recording;
}

Recorder::Status Recorder::abort(AbortReason reason) {
  abort_reason_ = reason;
  return Status::Aborted;
}

void Recorder::note_outcome(Followed& followed, bool threw) {
  if (!followed.running) return;
  followed.running.reset();
  Site& site = region_.last_in(followed.context);
  threw ? void(site.flags |= Site::kThrew) : observe_outcome(*followed.frame, site);
}

Recorder::Status Recorder::reach_inner_loop(Frame& frame) {
  Loop& inner = loop_.forest.loop(*frame.code, frame.pc->as<bytecode::op::LoopHeader>().loop);
  inner.wake_trees();
  if (inner.facts.is_untraced) return abort(AbortReason::InnerLoopBlacklisted);
  if (inner.tree_count() == 0) {
    // It is at least as hot as this loop, so it is recorded right now.
    inner.hurry();
    return abort(AbortReason::InnerLoopNotCompiled);
  }
  inner_loop_ = &inner.facts;
  return Status::Recording;
}

bool Recorder::can_inline(Code& callee) {
  if (callee.realm != loop_.code.realm || !prepare_quietly(vm_, callee)) return false;
  const Context& caller = loop_.contexts[frames_.back().context];
  bool is_recursive =
      std::ranges::any_of(frames_, [&](const Followed& followed) { return followed.frame->code == &callee; });
  size_t budget = callee.body->code.size() <= kSmallFunctionBytes ? kSmallFunctionBudget : kInliningBudget;
  return !is_recursive && can_be_inlined(callee, loop_.code, 0) && caller.depth < kMaxInliningDepth &&
         region_.size() < budget &&
         caller.end + callee.body->register_count <= loop_.contexts[kRootContext].end + kMaxInlinedRegisters &&
         !FunctionFacts::of(callee).has_untraced_loop();
}

std::vector<TypeSet> Recorder::types_at_header(Frame& frame) const {
  std::vector<TypeSet> types(frame.code->body->register_count);
  FunctionFacts::of(*frame.code).live_in(loop_.facts.header()).for_each([&](Register reg) {
    types[reg] = type_of_value(frame.registers()[reg]);
  });
  return types;
}

}  // namespace retrace::jit
