#include "jit/osr/rebuild_frames.h"

#include <alloca.h>

#include "interpreter/interpreter.h"

namespace retrace::jit {

namespace {

struct Continuation {
  uint32_t offset;
  Resume how;
};

class Rebuilder {
 public:
  Rebuilder(Vm& vm, const TakenExit& exit, ResumeListener& listener)
      : vm_(vm), exit_(exit), listener_(listener), innermost_(exit.contexts[exit.point.resume.context]) {}

  int32_t run(Frame& root) {
    const Context& context = exit_.contexts[kRootContext];
    if (exit_.point.kind == ExitKind::Unwind) {
      root.pc = root.code->body->at(innermost_.depth == 0 ? exit_.point.resume.offset : callee_of(context).call.offset);
      return kTreeThrew;
    }
    auto [offset, how] = restore(root, context);
    if (how == Resume::Throwing) {
      std::optional<uint32_t> handler = root.code->body->handler_for(offset);
      root.pc = root.code->body->at(offset);
      if (!handler || vm_.is_terminating()) return kTreeThrew;
      offset = *handler;
    }
    root.pc = root.code->body->at(offset);
    listener_.on_resume(root);
    return static_cast<int32_t>(offset);
  }

 private:
  // The next context on the way in to the one that exited.
  const Context& callee_of(const Context& caller) const {
    const Context* context = &innermost_;
    while (context->depth > caller.depth + 1) context = &exit_.contexts[context->call.context];
    return *context;
  }

  // Fills a frame, and finishes the call that it was making.
  Continuation restore(Frame& frame, const Context& context) {
    frame.compiled = nullptr;
    for (const ExitValue& value : exit_.unit.values_at(exit_.number)) {
      if (value.slot < context.base || value.slot >= context.end) continue;
      frame.registers()[value.slot - context.base] = exit_.unit.read(value, exit_.state);
    }
    if (&context == &innermost_) return where_it_exited();

    const Context& callee = callee_of(context);
    frame.pc = context.code->body->at(callee.call.offset);
    Result<Value> result = finish_call(frame, callee);
    if (result.threw()) return {callee.call.offset, Resume::Throwing};
    bool gives_instance = callee.instance && !result.value().is_object();
    if (callee.result)
      frame.registers()[*callee.result] = gives_instance ? frame.registers()[*callee.instance] : result.value();
    return {callee.return_offset, Resume::Normally};
  }

  Continuation where_it_exited() const {
    uint32_t offset = exit_.point.resume.offset;
    if (vm_.poll().threw()) return {offset, Resume::Throwing};
    if (exit_.point.kind != ExitKind::InnerExit) return {offset, Resume::Normally};
    int32_t given = exit_.unit.read(exit_.unit.values_at(exit_.number).front(), exit_.state).as_int32();
    return {given < 0 ? offset : static_cast<uint32_t>(given),
            given == kTreeThrew ? Resume::Throwing : Resume::Normally};
  }

  Result<Value> finish_call(Frame& caller, const Context& context) {
    // An inner tree ran on a frame that is still there, and that a recording may already be following.
    bool exists = exit_.point.kind == ExitKind::InnerExit && &context == &innermost_;
    void* memory = exists ? exit_.state.stack_area() : alloca(Frame::size_for(context.code->body->register_count));
    auto* frame = new (memory) Frame{&caller, context.code, nullptr, nullptr, nullptr};
    vm_.stats.count("rebuilt_frames");
    vm_.top_frame = frame;
    auto [offset, how] = restore(*frame, context);
    frame->pc = context.code->body->at(offset);
    listener_.on_resume(*frame);
    Result<Value> result = run_frame(vm_, *frame, how);
    vm_.top_frame = &caller;
    return result;
  }

  Vm& vm_;
  const TakenExit& exit_;
  ResumeListener& listener_;
  const Context& innermost_;
};

}  // namespace

int32_t rebuild_frames(Vm& vm, const TakenExit& exit, Frame& root, ResumeListener& listener) {
  root.compiled = nullptr;
  return Rebuilder(vm, exit, listener).run(root);
}

}  // namespace retrace::jit
