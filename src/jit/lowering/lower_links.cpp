// Constants, and the guards and assumptions that tie code to particular cells.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

Node* Lowering::link(Rep rep, const Link& target) {
  TypeSet types = target.kind == Link::Kind::Value ? type_of_value(target.referent) : types::kInternal;
  return ir_.floating(Op::Link, rep, links_.slot_for(target), types);
}

Node* Lowering::constant(Value value) {
  if (value.is_number()) value = Value::number(value.as_number());
  if (value.is_int32()) return ir_.int32(value.as_int32());
  if (value.is_number()) return ir_.number(value.as_double());
  if (value.is_boolean()) return ir_.boolean(value.as_boolean());
  if (value.is_empty() || !value.is_cell()) return ir_.tagged(value.bits());
  return link(Rep::Tagged, {Link::Kind::Value, value.bits(), value.as_cell()});
}

Value Lowering::constant_of(Node* node) const {
  node = node->origin();
  if (node->op != Op::Link || node->rep != Rep::Tagged) return Value::empty();
  return links_.at(static_cast<uint32_t>(node->immediate)).referent;
}

Node* Lowering::shape_id(Shape* shape) { return link(Rep::Int32, {Link::Kind::Shape, shape->id(), shape}); }

Node* Lowering::code_pointer(Code* target) {
  return link(Rep::Word, {Link::Kind::Code, reinterpret_cast<uintptr_t>(target), target});
}

Node* Lowering::global_cell(GlobalCell* cell) {
  return link(Rep::Tagged, {Link::Kind::Global, Value(cell).bits(), cell});
}

Node* Lowering::data(const void* address, std::string_view name) {
  return link(Rep::Word, {Link::Kind::Data, reinterpret_cast<uintptr_t>(address), nullptr, name});
}

// Only user code can fire a watchpoint, so the unit's validity is tested once between such code and the next
// assumption.
void Lowering::assume(Watchpoint* watchpoint) {
  if (watchpoint == nullptr) return;
  links_.assume(watchpoint);
  check_validity();
}

void Lowering::check_validity() {
  if (std::exchange(state_.may_be_invalid, false)) emit_exiting(Op::GuardValid, {}, {ExitKind::Transient, position_});
}

Node* Lowering::has_shape(Node* cell, Shape* shape) {
  shape->note_cached(vm_);
  return ir_.compare(Condition::Equal, ir_.emit(Op::LoadShape, {cell}, offsetof(Cell, shape_id)), shape_id(shape));
}

// The result is the value, not the constant: whatever uses it stays below the guard.
Node* Lowering::guard_identity(Node* value, Cell* expected) {
  value = ir_.box(value);
  return ir_.guard(ir_.emit(Op::SameWord, {value, constant(expected)}), true, value);
}

Node* Lowering::guard_kind(Node* value, CellKind kind) {
  Node* cell = ir_.guard_type(ir_.box(value), types::kCell);
  return ir_.refine(ir_.guard(ir_.emit(Op::HasKind, {cell}, static_cast<int64_t>(kind)), true, cell), types::kObject);
}

bool Lowering::is_native(Value value, NativeId id) const {
  if (value.is_empty() || !value.is_kind(CellKind::NativeFunction)) return false;
  return value.as<NativeFunction>()->id == id && value.as<NativeFunction>()->realm == code().realm;
}

}  // namespace retrace::jit
