#include "jit/lowering/lowering.h"

#include <algorithm>
#include <tuple>

namespace retrace::jit {

namespace {

// Numbers stay unboxed across a join, as doubles if any is one.
Rep joined_rep(Rep left, Rep right) {
  auto is_number = [](Rep rep) { return rep == Rep::Int32 || rep == Rep::Double; };
  return left == right ? left : is_number(left) && is_number(right) ? Rep::Double : Rep::Tagged;
}

}  // namespace

LoweringOutput lower(Vm& vm, const LoweringInput& input, Graph& graph, Links& links) {
  return Lowering(vm, input, graph, links).run();
}

Lowering::Lowering(Vm& vm, const LoweringInput& input, Graph& graph, Links& links)
    : vm_(vm), input_(input), graph_(graph), links_(links), ir_(graph, *this) {}

LoweringOutput Lowering::run() {
  context_links_.resize(contexts_.size());
  context_links_[kRootContext] = ask(QueryKind::RootContext);
  if (input_.loop_start) start_loop(*input_.loop_start);
  if (input_.branch_start) start_branch(*input_.branch_start);
  while (!edges_.empty()) {
    follow_next_edges();
    lower_instruction();
  }
  return std::move(output_);
}

void Lowering::add_edge(Position target, const Builder::Cursor& cursor, State state) {
  const Context& destination = contexts_[target.context];
  target.offset = skip_jumps(*destination.code->body, target.offset);
  state.slots.resize(destination.end);
  edges_.push_back({target, cursor, std::move(state)});
}

void Lowering::resume(const Builder::Cursor& cursor) {
  ir_.resume(cursor);
  snapshot_ = nullptr;
}

void Lowering::follow_next_edges() {
  position_ = std::ranges::min_element(edges_, {}, [&](const Edge& edge) {
                return std::tuple(~contexts_[edge.target.context].depth, edge.target.context, edge.target.offset);
              })->target;
  auto taken = std::ranges::partition(edges_, [&](const Edge& edge) { return edge.target != position_; });
  if (taken.size() == 1) {
    resume(taken.front().cursor);
    state_ = std::move(taken.front().state);
  } else {
    join(taken);
  }
  edges_.erase(taken.begin(), taken.end());
  // The same function may have been entered from several arms.
  Node*& entered = context_links_[position_.context];
  if (entered->block != nullptr && !entered->block->dominates_cursor) entered = ir_.pin(entered->origin());
}

void Lowering::join(std::span<Edge> edges) {
  struct PendingPhi {
    uint32_t slot;
    Rep rep;
    TypeSet types;
    std::span<Node*> inputs;
  };
  std::vector<PendingPhi> phis;
  bytecode::RegisterSet live = context().facts().live_in(position_.offset);
  State joined{std::vector<Slot>(context().end)};
  for (uint32_t slot = 0; slot < context().end; ++slot) {
    if (slot >= context().base && !live.contains(static_cast<Register>(slot - context().base))) continue;
    Node* first = edges[0].state.slots[slot].value;
    bool is_same = true, is_dirty = false, is_missing = false;
    for (const Edge& edge : edges) {
      const Slot& incoming = edge.state.slots[slot];
      is_same &= incoming.value == first;
      is_dirty |= incoming.is_dirty;
      is_missing |= incoming.value == nullptr && slot >= contexts_[kRootContext].end;
    }
    if (is_same) {
      joined.slots[slot] = {first, is_dirty};
    } else if (is_dirty && !is_missing) {
      Rep rep = first != nullptr ? first->rep : Rep::Tagged;
      for (const Edge& edge : edges) {
        const Node* value = edge.state.slots[slot].value;
        rep = joined_rep(rep, value != nullptr ? value->rep : Rep::Tagged);
      }
      phis.push_back({slot, rep, 0, graph_.make_array<Node*>(edges.size())});
    }
  }

  std::vector<Builder::Cursor> cursors;
  for (Edge& edge : edges) {
    resume(edge.cursor);
    for (PendingPhi& phi : phis) {
      Node* value = read_slot(edge.state, phi.slot);
      if (value->rep != phi.rep) value = phi.rep == Rep::Double ? ir_.emit(Op::Int32ToDouble, {value}) : ir_.box(value);
      phi.types |= ir_.refined(value)->types;
      phi.inputs[cursors.size()] = value;
    }
    joined.may_be_invalid |= edge.state.may_be_invalid;
    cursors.push_back(ir_.cursor());
  }
  ir_.merge(cursors);
  for (const PendingPhi& phi : phis) joined.slots[phi.slot] = {ir_.phi(phi.rep, phi.types, phi.inputs), true};
  state_ = std::move(joined);
}

void Lowering::lower_instruction() {
  if (position_.context == kRootContext && input_.loop.is_left_at(position_.offset)) return leave_loop();
  instruction_ = &contexts_.at(position_);
  site_ = input_.region.find(position_, site_);
  if (site_ == nullptr) return exit({ExitKind::Guard, position_});
  if (vm_.options.stress == Stress::Deopt && (graph_.node_count() + position_.offset / 2) % 3 == 0) {
    count_down(Countdown::Stress, ExitKind::Stress);
  }

  in_ = {};
  size_t count = 0;
  for (bytecode::OperandInfo operand : instruction_->info().operands()) {
    if (operand.kind != bytecode::OperandKind::In) continue;
    in_[count] = expecting(read(instruction_->read<Register>(operand)), site_->operands[count]);
    ++count;
  }
  if (lower_control() || lower_arithmetic() || lower_comparison() || lower_variable() || lower_property() ||
      lower_conversion() || lower_allocation() || lower_iteration()) {
    return;
  }
  call_runtime();
}

bool Lowering::proceed() {
  go_to(following());
  return true;
}

bool Lowering::give(Node* result) {
  if (std::optional<Register> reg = result_of(*instruction_)) write(*reg, result);
  return proceed();
}

Node* Lowering::read_slot(State& state, uint32_t slot) {
  Node*& value = state.slots[slot].value;
  if (value == nullptr) {
    ASSERT(slot < contexts_[kRootContext].end);
    value = ir_.emit(Op::LoadRegister, {root_frame()}, register_offset(static_cast<Register>(slot)));
  }
  return value;
}

Node* Lowering::unboxed(Node* value) {
  if (value->rep != Rep::Tagged) return value;
  Node* origin = value->origin();
  if (origin->op == Op::BoxInt32 || origin->op == Op::BoxDouble || origin->op == Op::BoxBool) return origin->inputs[0];
  if (origin->is_constant()) return constant(Value::from_bits(static_cast<uint64_t>(origin->immediate)));
  return ir_.refined(value)->types == types::kInt32 ? ir_.emit(Op::UnboxInt32, {ir_.refined(value)}) : value;
}

// What is known overrides what was seen.
Operand Lowering::expecting(Node* value, TypeSet seen) const {
  value = ir_.refined(value);
  TypeSet both = value->types & seen;
  return {value, both != 0 && !site_->is_generic() ? both : value->types};
}

}  // namespace retrace::jit
