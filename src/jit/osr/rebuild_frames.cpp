#include "jit/osr/rebuild_frames.h"

#include <alloca.h>

#include <cstring>

#include "interpreter/interpreter.h"

namespace retrace::jit {

namespace {

using Role = Snapshot::Role;

struct Continuation {
  uint32_t offset;
  Resume how;
};

class Rebuilder {
 public:
  Rebuilder(Vm& vm, const TakenExit& exit, ResumeListener& listener)
      : vm_(vm),
        exit_(exit),
        listener_(listener),
        contexts_(exit.unit.links.owner().contexts()),
        point_(exit.unit.point_of(exit.number)),
        values_(exit.unit.exits().values_at(exit.number)),
        innermost_(contexts_[point_.resume.context]) {}

  int32_t run_on(Frame& root) {
    const Context& context = contexts_[kRootContext];
    root.compiled = nullptr;
    if (point_.kind == ExitKind::Unwind) {
      root.pc = root.code->body->at(innermost_.depth == 0 ? point_.resume.offset : callee_of(context).call.offset);
      return kTreeThrew;
    }
    cells_ = static_cast<uint8_t**>(alloca(cell_count() * sizeof *cells_));
    allocate_cells();
    auto [offset, how] = restore(root, context);
    if (how == Resume::Throwing) {
      std::optional<uint32_t> handler = root.code->body->handler_for(offset);
      root.pc = root.code->body->at(offset);
      if (!handler || vm_.is_terminating()) return kTreeThrew;
      offset = *handler;
    }
    root.pc = root.code->body->at(offset);
    listener_.on_resume(root, context, Resume::Normally);
    return static_cast<int32_t>(offset);
  }

  Result<Value> run_call(const Call& call) {
    if (exit_.unit.pushes_frame()) vm_.top_frame = vm_.top_frame->caller;
    const Context& context = contexts_[kRootContext];
    RealmScope realm(vm_, context.code->realm);
    cells_ = static_cast<uint8_t**>(alloca(cell_count() * sizeof *cells_));
    allocate_cells();
    return run_new_frame(alloca(context.code->frame_size), context, &call);
  }

 private:
  // The next context on the way in to the one that exited.
  const Context& callee_of(const Context& caller) const {
    const Context* context = &innermost_;
    while (context->depth > caller.depth + 1) context = &contexts_[context->call.context];
    return *context;
  }

  uint64_t bits_of(const ExitValue& value) const {
    switch (value.place) {
      case ExitValue::Place::Constant:
        return exit_.unit.exits().constants[value.where];
      case ExitValue::Place::Link:
        return exit_.unit.links.table()[value.where];
      case ExitValue::Place::Sunk: {
        auto place = std::bit_cast<SunkPlace>(value.where);
        return reinterpret_cast<uintptr_t>(cells_[place.cell] + place.offset);
      }
      default:
        return exit_.state.read(value);
    }
  }

  Value boxed(const ExitValue& value) const {
    uint64_t bits = bits_of(value);
    switch (value.rep) {
      case Rep::Int32:
        return Value::int32(static_cast<int32_t>(bits));
      case Rep::Bool:
        return Value::boolean(bits != 0);
      case Rep::Double:
        return Value::number(std::bit_cast<double>(bits));
      default:
        return Value::from_bits(bits);
    }
  }

  size_t cell_count() const {
    return static_cast<size_t>(
        std::ranges::count_if(values_, [](ExitValue value) { return value.role == Role::Cell; }));
  }

  // Those whose allocation was sunk.
  void allocate_cells() {
    if (values_.empty() || values_[0].role != Role::Cell) return;
    vm_.without_collecting([&] {
      size_t count = 0;
      for (const ExitValue& value : values_) {
        if (value.role == Role::Cell) cells_[count++] = static_cast<uint8_t*>(vm_.allocate(gc::kCellSizes[value.slot]));
      }
      vm_.stats.count("materialized_cells", count);
      return count;
    });
    uint8_t** cell = cells_ - 1;
    for (const ExitValue& value : values_) {
      if (value.role == Role::Register) break;
      if (value.role == Role::Cell) ++cell;
      uint64_t bits = value.role == Role::Field ? boxed(value).bits() : bits_of(value);
      bool is_narrow = value.role == Role::RawField && value.rep == Rep::Int32;
      std::memcpy(*cell + (value.role == Role::Cell ? 0 : value.slot), &bits,
                  is_narrow ? sizeof(uint32_t) : sizeof bits);
    }
  }

  void copy_slots(uint32_t first, uint32_t end, Value* to) const {
    for (const ExitValue& value : values_) {
      if (value.role == Role::Register && value.slot >= first && value.slot < end)
        to[value.slot - first] = boxed(value);
    }
  }

  // Fills a frame, and finishes the call that it was making.
  Continuation restore(Frame& frame, const Context& context) {
    copy_slots(context.base, context.kept, frame.registers());
    if (&context == &innermost_) return where_it_exited();

    const Context& callee = callee_of(context);
    frame.pc = context.code->body->at(callee.call.offset);
    Result<Value> result = finish_inlined(callee);
    if (result.threw()) return {callee.call.offset, Resume::Throwing};
    if (callee.result) frame.registers()[*callee.result] = result.value();
    return {callee.return_offset, Resume::Normally};
  }

  Continuation where_it_exited() const {
    uint32_t offset = point_.resume.offset;
    if (vm_.poll().threw()) return {offset, Resume::Throwing};
    if (point_.kind != ExitKind::InnerExit) return {offset, Resume::Normally};
    Value given;
    copy_slots(kInnerResultSlot, kInnerResultSlot + 1, &given);
    return {given.as_int32() < 0 ? offset : static_cast<uint32_t>(given.as_int32()),
            given.as_int32() == kTreeThrew ? Resume::Throwing : Resume::Normally};
  }

  Result<Value> finish_inlined(const Context& context) {
    uint32_t kept_count = context.end - context.kept;
    auto* kept = static_cast<Value*>(alloca(kept_count * sizeof(Value)));
    copy_slots(context.kept, context.end, kept);
    Call call{kept, kept_count - Call::kFirstArgument, context.constructs ? Value::null() : Value::undefined()};
    // An inner tree ran on a frame that is still there, and that a recording may already be following.
    bool exists = point_.kind == ExitKind::InnerExit && &context == &innermost_;
    void* memory = exists ? exit_.state.stack_area() : alloca(context.code->frame_size);
    vm_.stats.count("rebuilt_frames");
    Value result = TRY(run_new_frame(memory, context, context.code->body->needs_frame ? &call : nullptr));
    return context.gives_receiver && !result.is_object() ? kept[Call::kThisSlot] : result;
  }

  Result<Value> run_new_frame(void* memory, const Context& context, const Call* call) {
    auto* frame = new (memory) Frame{vm_.top_frame, context.code, nullptr, {context.code->start}, call};
    vm_.top_frame = frame;
    auto [offset, how] = restore(*frame, context);
    frame->pc = context.code->body->at(offset);
    listener_.on_resume(*frame, context, how);
    if (how == Resume::Normally && context.depth == 0 && listener_.has_continuation()) how = Resume::ThroughCompiler;
    Result<Value> result = run_frame(vm_, *frame, how);
    vm_.top_frame = frame->caller;
    return result;
  }

  Vm& vm_;
  const TakenExit& exit_;
  ResumeListener& listener_;
  const Contexts& contexts_;
  const ExitPoint& point_;
  std::span<const ExitValue> values_;
  const Context& innermost_;
  uint8_t** cells_ = nullptr;  // On the stack, where the collector finds them.
};

}  // namespace

int32_t rebuild_frames(Vm& vm, const TakenExit& exit, Frame& root, ResumeListener& listener) {
  return Rebuilder(vm, exit, listener).run_on(root);
}

Result<Value> finish_call(Vm& vm, const TakenExit& exit, const Call& call, ResumeListener& listener) {
  return Rebuilder(vm, exit, listener).run_call(call);
}

}  // namespace retrace::jit
