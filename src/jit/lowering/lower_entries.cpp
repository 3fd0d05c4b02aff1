// Where a function's code starts: at a call, or in the middle of a frame that is already running.
//
// A continuation's first block is the compensation code of its state mapping. It fetches each live value from the
// frame, and the guards and conversions that the body wants of them follow as for any value.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

void Lowering::start_call() {
  graph_.is_called = true;
  Node* call = ir_.emit_as(Op::Parameter, Rep::Word, {});
  Node* slots = ir_.emit_as(Op::LoadFixed, Rep::Word, {call}, offsetof(Call, slots));
  Node* count = ir_.emit_as(Op::LoadFixed, Rep::Int32, {call}, offsetof(Call, count));
  auto load = [&](Node* base, size_t offset, TypeSet types) {
    return Builder::typed(ir_.emit_as(Op::LoadFixed, Rep::Tagged, {base}, static_cast<int64_t>(offset)), types);
  };
  Node* callee = load(slots, Call::kCalleeSlot * sizeof(Value), types::kObject);
  bool may_lack_this = code().info->kind == bytecode::FunctionKind::DerivedConstructor;
  enter_context(context(), callee, load(callee, offsetof(Closure, scope), types::kInternal | types::kUndefined),
                load(slots, Call::kThisSlot * sizeof(Value), may_lack_this ? types::kAny : types::kValue),
                load(call, offsetof(Call, new_target), types::kObject | types::kUndefined));
  for (uint32_t index = 0; index < code().parameter_count; ++index)
    write(static_cast<Register>(bytecode::kFirstParameter + index), ir_.emit(Op::LoadArgument, {slots, count}, index));
  specialize();
  go_to(position_);
}

void Lowering::enter_context(const Context& entered, Node* callee, Node* scope, Node* receiver, Node* new_target) {
  state_.slots.resize(entered.end);
  state_.slots[entered.base + bytecode::kCalleeRegister] = {callee, true};
  state_.slots[entered.base + bytecode::kThisRegister] = {unboxed(receiver), true};
  state_.slots[entered.base + bytecode::kNewTargetRegister] = {new_target, true};
  state_.slots[entered.base + bytecode::kScopeRegister] = {scope, true};
}

void Lowering::start_continuation(uint32_t offset) {
  position_ = {kRootContext, offset};
  context().facts().live_in(offset).for_each([&](Register reg) { read(reg); });
  specialize();
  go_to(position_);
}

void Lowering::specialize() {
  if (input_.counts_down) count_down(Countdown::Settle, ExitKind::Settle);
  for (const Specialization& wanted : input_.specializations) {
    snapshot_ = snapshot_for({.kind = ExitKind::Mismatch, .resume = position_});
    Node* closure = guard_callback(read(wanted.variable.reg), wanted.variable, *wanted.callee);
    if (wanted.captured_callee == nullptr) continue;
    Node* scope = ir_.emit_as(Op::LoadFixed, Rep::Tagged, {closure}, offsetof(Closure, scope));
    guard_callback(scope, wanted.captured, *wanted.captured_callee);
  }
}

// Once its code is known here, no call of the same value tests it again.
Node* Lowering::guard_callback(Node* value, Variable variable, Code& callee) {
  if (variable.slot != Variable::kInRegister) value = load_constant(scope_at(value, variable.depth), variable.slot);
  Node* closure = guard_kind(value, CellKind::Closure);
  Node* wanted = link(links_.observe(Binding::of(&callee), contexts_.name(vm_, callee)));
  Node* actual = ir_.emit_as(Op::LoadFixed, Rep::Word, {closure}, offsetof(Closure, code));
  closure = ir_.guard(ir_.emit(Op::IsLinked, {actual, wanted}), true, closure);
  ir_.assume(Op::LoadFixed, {closure}, offsetof(Closure, code), below(closure, wanted));
  return closure;
}

}  // namespace retrace::jit
