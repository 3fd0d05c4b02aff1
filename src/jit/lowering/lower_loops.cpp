// The loops of a function. The registers that a loop writes are phis, unboxed if its header has only seen numbers
// there.
//
// Code that starts inside a loop gets to the jump back before it has been at the header. It just goes on there, so the
// rest of that iteration is peeled.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

void Lowering::lower_loop_header() {
  uint32_t index = instruction_->as<op::LoopHeader>().loop;
  std::span<const TypeSet> seen = input_.evidence.types_at_header(position_.context, index);

  check_validity();
  std::vector<LoopVariable> variables;
  for (Register reg : context().facts().carried_by(index)) {
    TypeSet types = reg >= seen.size() || site_->is_generic() ? 0 : seen[reg];
    Operand value = expecting(read(reg), types);
    Carried type = types == 0 || !is_within(types, types::kNumber) || (value.types & types::kNumber) == 0 ? Carried::Any
                   : types == types::kInt32 ? Carried::Int32
                                            : Carried::Number;
    variables.push_back({reg, type, as_carried(value, type)});
  }
  // Nothing that the loop reads from the frame may be read inside it.
  context().facts().live_in(position_.offset).for_each([&](Register reg) { read(reg); });
  open_loop(std::move(variables), snapshot_for({.kind = ExitKind::Hoisted, .resume = position_}));
  proceed();
}

// Each variable comes with its first value in place of its phi.
void Lowering::open_loop(std::vector<LoopVariable> variables, Snapshot* start) {
  NaturalLoop* loop = ir_.begin_loop(start);
  for (LoopVariable& variable : variables) {
    variable.phi = ir_.phi(variable.phi->rep, types::kAny, {&variable.phi, 1});
    state_.slots[context().base + variable.reg] = {variable.phi, true};
  }
  open_loops_.push_back({position_, loop, std::move(variables)});
}

void Lowering::lower_jump_back() {
  emit_exiting(Op::Poll, {}, {.kind = ExitKind::Transient, .resume = position_});
  if (trace_ != nullptr) return end_iteration();
  if (input_.counts_down) count_down(Countdown::Settle, ExitKind::Settle);
  Position header{position_.context, position_.offset + instruction_->as<op::JumpBack>().target};
  auto open = std::ranges::find(open_loops_, header, &OpenLoop::header);
  if (open == open_loops_.end()) {
    open_loops_.clear();  // The code started inside this loop, so any that are open never jumped back.
    return go_to(header);
  }
  // Nor did those inside this one.
  open_loops_.erase(open + 1, open_loops_.end());
  snapshot_ = snapshot_for({.kind = ExitKind::Guard, .resume = header});
  std::vector<Operand> values;
  for (const LoopVariable& variable : open->variables) values.push_back(expecting(read(variable.reg), 0));
  give_phis_their_values(values);
  ir_.end_loop(*open->loop);
  open_loops_.pop_back();
}

// Of the innermost loop.
void Lowering::give_phis_their_values(std::span<const Operand> values) {
  check_validity();
  for (size_t index = 0; const LoopVariable& variable : open_loops_.back().variables) {
    std::span<Node*> inputs = graph_.make_array<Node*>(2);
    inputs[0] = variable.phi->inputs[0];
    inputs[1] = as_carried(values[index++], variable.type);
    variable.phi->inputs = inputs;
  }
}

// Exits unless it is of that type.
Node* Lowering::as_carried(Operand value, Carried type) {
  if (type != Carried::Int32 && type != Carried::Number) return ir_.box(value.node);
  if (value.node->rep == Rep::Bool) value.node = ir_.box(value.node);
  if (type == Carried::Number) return as_double({value.node, value.is(types::kInt32) ? types::kInt32 : types::kNumber});
  return value.node->rep == Rep::Double ? ir_.emit(Op::DoubleToInt32, {value.node}) : as_int32(value);
}

}  // namespace retrace::jit
