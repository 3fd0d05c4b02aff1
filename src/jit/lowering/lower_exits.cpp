// Snapshots, which say where the interpreter's state is at an exit, and branch traces, which start from one.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

Snapshot* Lowering::current_snapshot() {
  if (snapshot_ == nullptr) snapshot_ = snapshot_for({ExitKind::Guard, position_});
  return snapshot_;
}

Snapshot* Lowering::snapshot_for(const ExitPoint& point, Node* inner_result) {
  entries_.clear();
  auto add = [&](const Context& owner, Register reg) {
    const Slot& slot = state_.slots[owner.base + reg];
    if (slot.is_dirty) entries_.push_back({owner.base + reg, ir_.refined(slot.value)->types, slot.value});
  };
  if (point.kind != ExitKind::Unwind) {
    const Context* frame = &contexts_[point.resume.context];
    if (inner_result != nullptr) {
      entries_.push_back({kInnerResultSlot, types::kInt32, inner_result});
    } else {
      frame->facts().live_in(point.resume.offset).for_each([&](Register reg) { add(*frame, reg); });
    }
    for (; frame->depth > 0; frame = &contexts_[frame->call.context]) {
      for (Register reg : contexts_.preserved_during(*frame)) add(contexts_[frame->call.context], reg);
    }
  }
  std::span<Snapshot::Entry> entries = graph_.make_array<Snapshot::Entry>(entries_.size());
  std::ranges::copy(entries_, entries.begin());
  output_.points.push_back(point);
  return graph_.make<Snapshot>(static_cast<uint32_t>(output_.points.size() - 1), entries);
}

void Lowering::emit_exiting(Op op, Inputs inputs, const ExitPoint& point) {
  Snapshot* usual = std::exchange(snapshot_, snapshot_for(point));
  ir_.emit(op, inputs);
  snapshot_ = usual;
}

void Lowering::exit_unless(Node* test, bool expected, const ExitPoint& point) {
  Snapshot* usual = std::exchange(snapshot_, snapshot_for(point));
  ir_.guard(test, expected);
  snapshot_ = usual;
}

void Lowering::count_down(Countdown which, ExitKind kind) {
  emit_exiting(Op::CountDown, {ask(QueryKind::Countdown, nullptr, static_cast<uint32_t>(which))}, {kind, position_});
}

void Lowering::start_branch(const BranchStart& start) {
  using Place = ExitValue::Place;
  std::vector<Node*> parameters;
  auto inherit = [&](const ExitValue& source) {
    if (source.place == Place::Constant) return ir_.constant(source.rep, source.where);
    if (source.place == Place::Link) {
      return ir_.emit_as(Op::LoadFixed, source.rep, {ask(QueryKind::ParentTable)},
                         static_cast<int64_t>(source.where * sizeof(uint64_t)));
    }
    for (size_t index = 0; index < parameters.size(); ++index) {
      const ExitValue& earlier = output_.parameters[index];
      if (earlier.place == source.place && earlier.where == source.where) return parameters[index];
    }
    output_.parameters.push_back(source);
    return parameters.emplace_back(ir_.emit_as(Op::Parameter, source.rep, {}, static_cast<int64_t>(parameters.size())));
  };
  position_ = start.position;
  state_.slots.resize(context().end);
  // Parameters come first, while their registers are untouched.
  for (bool takes_links : {false, true}) {
    for (const ExitValue& source : start.parent->values_at(start.exit)) {
      if ((source.place == Place::Link) == takes_links)
        state_.slots[source.slot] = {Builder::typed(inherit(source), source.types), true};
    }
  }
  for (uint32_t index = position_.context; index != kRootContext; index = contexts_[index].call.context) {
    context_links_[index] = ask(QueryKind::StartContext, demand(nullptr), index);
  }
  go_to(position_);
}

}  // namespace retrace::jit
