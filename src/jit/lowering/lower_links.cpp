// Constants, and the guards and queries that tie code to particular cells.
//
// In code that was loaded, a link may be unbound until some guard has passed. So a link is used through a Bound node
// below that guard, and nothing that reads it can be hoisted any higher.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

std::optional<Lowering::Answer> Lowering::try_ask(QueryKind kind, Node* first, Node* second, uint32_t parameter) {
  auto id_of = [](Node* input) {
    ASSERT(input == nullptr || input->origin()->op == Op::Link);
    return input != nullptr ? static_cast<LinkId>(input->origin()->immediate) : kNoLink;
  };
  std::optional<Query> query = links_.ask({kind, {id_of(first), id_of(second)}, parameter});
  if (!query) return std::nullopt;
  if (query->is_watched != 0) check_validity();
  if (query->result == kNoLink) return Answer{constant(Value::from_bits(query->constant)), query->access};
  Node* result = link(query->result);
  // Other words go only to nodes that never move.
  bool may_move = kind == QueryKind::Enter || kind == QueryKind::StartContext || kind == QueryKind::AccessTag;
  if (may_move || cell_of(result) != nullptr) result = below(second, below(first, result));
  return Answer{result, query->access};
}

Node* Lowering::ask(QueryKind kind, Node* first, uint32_t parameter) {
  return try_ask(kind, first, nullptr, parameter).value().value;
}

Node* Lowering::link(LinkId id) {
  const Binding& binding = links_.binding(id);
  switch (binding.kind) {
    case LinkKind::Value:
      return ir_.floating(Op::Link, Rep::Tagged, id, type_of_value(binding.cell));
    case LinkKind::Global:
      return ir_.floating(Op::Link, Rep::Tagged, id, types::kInternal);
    default:
      return ir_.floating(Op::Link, binding.kind == LinkKind::Shape ? Rep::Int32 : Rep::Word, id);
  }
}

Node* Lowering::below(Node* proof, Node* link) {
  return proof == nullptr || proof->op == Op::Link ? link : ir_.emit_as(Op::Bound, link->rep, {proof, link});
}

Node* Lowering::demand(Node* subject, uint32_t part) {
  Node* demanded =
      link(links_.demand(subject != nullptr ? static_cast<LinkId>(subject->origin()->immediate) : kNoLink, part));
  return ir_.guard(ir_.emit(Op::CanBind, {demanded, subject != nullptr ? subject : demanded}), true, demanded);
}

Node* Lowering::address_in(QueryKind table, uint32_t offset) {
  return ir_.floating(Op::LinkOffset, Rep::Word, ask(table, context_link())->immediate | int64_t{offset} << kLinkBits);
}

Node* Lowering::constant(Value value) {
  if (value.is_number()) value = Value::number(value.as_number());
  if (value.is_int32()) return ir_.int32(value.as_int32());
  if (value.is_number()) return ir_.number(value.as_double());
  if (value.is_boolean()) return ir_.boolean(value.as_boolean());
  Binding binding = Binding::of(value);
  if (binding.kind == LinkKind::None) return ir_.tagged(value.bits());
  CHECK(binding.is_static());
  return link(links_.add_static(binding));
}

// Only user code can fire a watchpoint, so the unit's validity is tested once between such code and the next
// assumption.
void Lowering::check_validity() {
  if (std::exchange(state_.may_be_invalid, false))
    emit_exiting(Op::GuardValid, {}, {.kind = ExitKind::Transient, .resume = position_});
}

std::array<Node*, 2> Lowering::known_shape(Node* value) {
  Node* shape = value->rep == Rep::Tagged ? ir_.known(Op::LoadShape, {value}, offsetof(Cell, shape_id)) : nullptr;
  if (shape == nullptr || cell_of(shape) == nullptr) return {};
  const Node* origin = value->origin();
  if (origin->op == Op::Allocate && origin->block == ir_.cursor().block) return {shape, value};
  // What relies on the shape must stay below the guard that found it, or else below the store that made it so.
  bool was_tested = shape->op == Op::Bound && shape->inputs[0]->origin() == value->origin();
  return {shape, was_tested ? shape->inputs[0] : ir_.pin(value)};
}

// A site that has not yet run in this process has lost its shapes. Those of plain arrays and of a constant, such as
// Math, can be had without it.
std::span<Node*> Lowering::expected_shapes(Node* receiver) {
  if (!site_->has(Site::kShaped) || site_->shapes.is_overflowed()) return {};
  if (site_->detail >= Site::kOtherShape) {
    if (site_->shapes.is_complete()) return observed(site_->shapes.all());
    const Cell* known = site_->shapes.count() == 1 ? cell_of(receiver) : nullptr;
    if (known == nullptr || known->kind < CellKind::Object) return {};
    return observed<Shape>(std::array{static_cast<const Object*>(known)->shape(vm_)});
  }
  std::span<Node*> shapes = graph_.make_array<Node*>(static_cast<size_t>(std::popcount(site_->detail)));
  for (uint32_t kinds = site_->detail; Node * &shape : shapes) {
    shape = ask(QueryKind::ArrayShape, nullptr, static_cast<uint32_t>(std::countr_zero(kinds)));
    kinds &= kinds - 1;
  }
  return shapes;
}

Node* Lowering::guard_identity(Node* value, Cell* expected) {
  value = ir_.box(value);
  if (cell_of(value) == expected) return value;
  Node* wanted = observed(Binding::of(Value(expected)));
  return below(ir_.guard(ir_.emit(Op::IsLinked, {value, wanted}), true, value), wanted);
}

Node* Lowering::guard_kind(Node* value, CellKind kind) {
  Node* cell = ir_.guard_type(ir_.box(value), types::kCell);
  return ir_.refine(ir_.guard(ir_.emit(Op::HasKind, {cell}, static_cast<int64_t>(kind)), true, cell), types::kObject);
}

bool Lowering::is_native(const Cell* cell, NativeId id) const {
  if (cell == nullptr || cell->kind != CellKind::NativeFunction) return false;
  return static_cast<const NativeFunction*>(cell)->id == id &&
         static_cast<const NativeFunction*>(cell)->realm == vm_.realm;
}

}  // namespace retrace::jit
