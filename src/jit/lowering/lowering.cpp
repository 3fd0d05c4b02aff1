#include "jit/lowering/lowering.h"

#include <algorithm>
#include <cmath>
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

BackendOptions backend_options(Vm& vm, const Links& links) {
  auto free_runs = reinterpret_cast<uint8_t*>(&vm.free_run(0)) - reinterpret_cast<uint8_t*>(&vm);
  return {.link_count = links.slot_count(), .free_runs_offset = static_cast<int32_t>(free_runs)};
}

Lowering::Lowering(Vm& vm, const LoweringInput& input, Graph& graph, Links& links)
    : vm_(vm), input_(input), graph_(graph), links_(links), ir_(graph, *this) {}

LoweringOutput Lowering::run() {
  context_links_.resize(contexts_.size());
  context_links_[kRootContext] = ask(QueryKind::RootContext);
  state_.slots.resize(context().end);
  if (trace_ != nullptr) {
    trace_->loop_start ? start_tree(*trace_->loop_start) : start_branch(trace_->branch_start.value());
  } else {
    input_.continues_at ? start_continuation(*input_.continues_at) : start_call();
  }
  while (!edges_.empty()) {
    follow_next_edges();
    graph_.site = contexts_.site_of(position_);
    lower_instruction();
  }
  graph_.site = kNoSite;
  return std::move(output_);
}

void Lowering::add_edge(Position target, const Builder::Cursor& cursor, State state) {
  const Context& destination = contexts_[target.context];
  target.offset = skip_jumps(*destination.code->body, target.offset);
  state.slots.resize(destination.end);
  if (spare_edges_.empty()) spare_edges_.push_back(&edge_pool_.emplace_back());
  Edge* edge = spare_edges_.back();
  spare_edges_.pop_back();
  *edge = {target, cursor, std::move(state)};
  auto urgency = [&](const Edge* other) {
    return std::tuple(contexts_[other->target.context].depth, ~other->target.context, ~other->target.offset);
  };
  bool is_next = edges_.empty() || urgency(edges_.back()) <= urgency(edge);
  edges_.insert(is_next ? edges_.end() : std::ranges::upper_bound(edges_, urgency(edge), {}, urgency), edge);
}

void Lowering::resume(const Builder::Cursor& cursor) {
  ir_.resume(cursor);
  snapshot_ = nullptr;
}

void Lowering::follow_next_edges() {
  position_ = edges_.back()->target;
  auto first = edges_.end() - 1;
  while (first != edges_.begin() && first[-1]->target == position_) --first;
  if (first + 1 == edges_.end()) {
    resume(edges_.back()->cursor);
    state_ = std::move(edges_.back()->state);
  } else {
    join({first, edges_.end()});
  }
  spare_edges_.insert(spare_edges_.end(), first, edges_.end());
  edges_.erase(first, edges_.end());
  // The same function may have been entered from several arms.
  Node*& entered = context_links_[position_.context];
  if (entered->block != nullptr && !entered->block->dominates_cursor) entered = ir_.pin(entered->origin());
}

void Lowering::join(Edges edges) {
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
    bool is_register = slot >= context().base && slot < context().kept;
    if (is_register && !live.contains(static_cast<Register>(slot - context().base))) continue;
    Node* first = edges[0]->state.slots[slot].value;
    bool is_same = true, is_dirty = false;
    for (const Edge* edge : edges) {
      const Slot& incoming = edge->state.slots[slot];
      is_same &= incoming.value == first;
      is_dirty |= incoming.is_dirty;
    }
    if (is_same) {
      joined.slots[slot] = {first, is_dirty};
    } else if (is_dirty) {
      Rep rep = first != nullptr ? first->rep : Rep::Tagged;
      bool has_fractions = false;
      for (const Edge* edge : edges) {
        const Node* value = edge->state.slots[slot].value;
        rep = joined_rep(rep, value != nullptr ? value->rep : Rep::Tagged);
        has_fractions |= value != nullptr && value->rep == Rep::Double && value != constant(Value::number(NAN));
      }
      // A NaN that stands for "none", as charCodeAt's does, must not make doubles of all the integers.
      if (rep == Rep::Double && !has_fractions) rep = Rep::Tagged;
      phis.push_back({slot, rep, 0, graph_.make_array<Node*>(edges.size())});
    }
  }

  std::vector<Builder::Cursor> cursors;
  for (Edge* edge : edges) {
    resume(edge->cursor);
    for (PendingPhi& phi : phis) {
      Node* value = read_slot(edge->state, phi.slot);
      if (value->rep != phi.rep) value = phi.rep == Rep::Double ? ir_.emit(Op::Int32ToDouble, {value}) : ir_.box(value);
      phi.types |= ir_.refined(value)->types;
      phi.inputs[cursors.size()] = value;
    }
    joined.may_be_invalid |= edge->state.may_be_invalid;
    cursors.push_back(ir_.cursor());
  }
  ir_.merge(cursors);
  for (const PendingPhi& phi : phis) joined.slots[phi.slot] = {ir_.phi(phi.rep, phi.types, phi.inputs), true};
  state_ = std::move(joined);
}

void Lowering::lower_instruction() {
  if (is_left_at(position_)) return leave_frame();
  instruction_ = &contexts_.at(position_);
  site_ = input_.evidence.site_at(position_);
  if (site_ == nullptr) return exit_unseen();
  if (site_->key != nullptr || !site_->shapes.all().empty() || !site_->callees.all().empty())
    output_.sites_with_cells.emplace_back(position_.context, site_);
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
      lower_conversion() || lower_allocation() || lower_iteration() || lower_generic()) {
    return;
  }
  call_runtime();
}

// Code that runs on a frame of the interpreter gives it back there.
bool Lowering::is_left_at(Position position) const {
  if (position.context != kRootContext || graph_.is_called) return false;
  return trace_ != nullptr ? trace_->loop.is_left_at(position.offset) : ends_frame(contexts_.at(position).opcode);
}

void Lowering::leave_frame() {
  store_dirty_registers(position_.offset);
  ir_.emit(Op::Return, {ir_.int32(static_cast<int32_t>(position_.offset))});
}

// Of the root frame, those that are live at the offset.
void Lowering::store_dirty_registers(uint32_t offset) {
  context().facts().live_in(offset).for_each([&](Register reg) {
    Slot& slot = state_.slots[reg];
    if (!std::exchange(slot.is_dirty, false)) return;
    ir_.emit(Op::StoreRegister, {root_frame(), ir_.box(slot.value)}, register_offset(reg));
  });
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
    if (graph_.is_called || slot >= contexts_[kRootContext].end) return undefined();  // Live, but on no real path.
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
