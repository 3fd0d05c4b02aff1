// Snapshots, which say where the interpreter's state is at an exit, and branch traces, which start from one.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

Snapshot* Lowering::current_snapshot() {
  if (snapshot_ == nullptr) snapshot_ = snapshot_for({.kind = ExitKind::Guard, .resume = position_});
  return snapshot_;
}

Snapshot* Lowering::snapshot_for(const ExitPoint& point, Node* inner_result) {
  entries_.clear();
  auto add = [&](uint32_t index) {
    const Slot& slot = state_.slots[index];
    if (slot.is_dirty) entries_.push_back({index, ir_.refined(slot.value)->types, slot.value});
  };
  if (point.kind != ExitKind::Unwind) {
    const Context* frame = &contexts_[point.resume.context];
    if (inner_result != nullptr) {
      entries_.push_back({kInnerResultSlot, types::kInt32, inner_result});
    } else {
      frame->facts().live_in(point.resume.offset).for_each([&](Register reg) { add(frame->base + reg); });
    }
    for (uint32_t offset = point.resume.offset; frame->depth > 0; frame = &contexts_[frame->call.context]) {
      if (frame->code->body->needs_frame && offset < frame->facts().end_of_argument_reads()) {
        for (uint32_t slot = frame->kept; slot < frame->end; ++slot) add(slot);
      } else if (frame->gives_receiver) {
        add(frame->kept + Call::kThisSlot);
      }
      for (Register reg : contexts_.preserved_during(*frame)) add(contexts_[frame->call.context].base + reg);
      offset = frame->call.offset;
    }
  }
  std::span<Snapshot::Entry> entries = graph_.make_array<Snapshot::Entry>(entries_.size());
  std::ranges::copy(entries_, entries.begin());
  output_.points.push_back(point);
  return graph_.make<Snapshot>(static_cast<uint32_t>(output_.points.size() - 1), entries,
                               graph_.is_called && point.kind == ExitKind::Unwind);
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

void Lowering::exit_unseen() {
  if (ir_.cursor().block->nodes.empty()) ir_.expect_to_be_rare();
  exit({ExitKind::Guard, Site::kRan, position_, position_});
}

void Lowering::count_down(Countdown which, ExitKind kind) {
  emit_exiting(Op::CountDown, {ask(QueryKind::Countdown, nullptr, static_cast<uint32_t>(which))},
               {.kind = kind, .resume = position_});
}

void Lowering::inherit_values(const BranchStart& start) {
  using Place = ExitValue::Place;
  using Role = Snapshot::Role;
  std::span<const ExitValue> sources = start.parent->exits().values_at(start.exit);
  // Parameters come first, while their registers are untouched.
  std::vector<Node*> values(sources.size());
  for (size_t index = 0; const ExitValue& source : sources) {
    if (source.place == Place::Register || source.place == Place::Stack) {
      auto twin = std::ranges::find_if(
          sources, [&](const ExitValue& other) { return other.place == source.place && other.where == source.where; });
      Node*& parameter = values[static_cast<size_t>(twin - sources.begin())];
      if (parameter == nullptr) {
        parameter = ir_.emit_as(Op::Parameter, source.rep, {}, std::ssize(output_.parameters));
        output_.parameters.push_back(source);
      }
      values[index] = parameter;
    }
    ++index;
  }

  std::vector<Node*> cells;
  auto value_at = [&](size_t index) {
    const ExitValue& source = sources[index];
    if (source.place == Place::Constant) return ir_.constant(source.rep, start.parent->exits().constants[source.where]);
    if (source.place == Place::Link)
      return ir_.emit_as(Op::LoadFixed, source.rep, {ask(QueryKind::ParentTable)},
                         source.where * int64_t{sizeof(uint64_t)});
    if (source.place != Place::Sunk) return values[index];
    auto place = std::bit_cast<SunkPlace>(source.where);
    if (place.cell >= cells.size()) return static_cast<Node*>(nullptr);
    return source.rep == Rep::Tagged ? cells[place.cell] : ir_.emit(Op::AddOffset, {cells[place.cell]}, place.offset);
  };
  // Each sunk cell is made whole before the next, except where it refers to a later one.
  std::vector<std::pair<Node*, size_t>> forward;
  for (size_t index = 0; index < sources.size(); ++index) {
    const ExitValue& source = sources[index];
    Node* value = value_at(index);
    if (source.role == Role::Register) {
      state_.slots[source.slot] = {Builder::typed(value, source.types), true};
    } else if (source.role == Role::Cell) {
      // A header starts with the shape id.
      cells.push_back(allocate(value, ir_.emit(Op::LowHalf, {value}), gc::kCellSizes[source.slot], source.types));
    } else if (value == nullptr) {
      forward.emplace_back(cells.back(), index);
    } else {
      ir_.emit(Op::Initialize, {cells.back(), source.role == Role::Field ? ir_.box(value) : value}, source.slot);
    }
  }
  for (auto [cell, index] : forward) {
    ir_.emit(Op::Initialize, {cell, value_at(index)}, sources[index].slot);
    write_barrier(cell, value_at(index));
  }
}

void Lowering::start_branch(const BranchStart& start) {
  position_ = start.parent->point_of(start.exit).resume;
  state_.slots.resize(context().end);
  inherit_values(start);
  for (uint32_t index = position_.context; index != kRootContext; index = contexts_[index].call.context) {
    context_links_[index] = ask(QueryKind::StartContext, demand(nullptr), index);
  }
  go_to(position_);
}

}  // namespace retrace::jit
