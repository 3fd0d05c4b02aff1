// `for...of` and destructuring over arrays, while the iterator protocol is the built-in one.
#include "jit/lowering/lowering.h"
#include "runtime/iteration.h"

namespace retrace::jit {

namespace {
constexpr auto kValues = static_cast<int32_t>(IterationKind::Values);
}

bool Lowering::lower_iteration() {
  switch (instruction_->opcode) {
    case Opcode::GetIterator:
      return dispatch_on_shape(in_[0],
                               [&](Node* shape, Node* iterable) { return lower_get_iterator(shape, iterable); });
    case Opcode::IteratorStep:
      return lower_iterator_step();
    case Opcode::IteratorClose:
      return dispatch_on_shape(in_[0], [&](Node* shape, Node*) {
        std::optional<Answer> found = try_ask(QueryKind::Get, shape, constant(atom(Atom::return_)));
        return found && found->access.kind == PropertyAccess::Kind::Constant && found->value == undefined() &&
               proceed();
      });
    default:
      return false;
  }
}

bool Lowering::lower_get_iterator(Node* shape, Node* iterable) {
  std::optional<Answer> found = try_ask(QueryKind::Get, shape, constant(symbol(WellKnown::iterator)));
  if (!found || found->access.kind != PropertyAccess::Kind::Constant ||
      !is_native(cell_of(found->value), NativeId::ArrayValues))
    return false;
  Node* iterator = allocate_object(ask(QueryKind::ArrayIteratorShape));
  ir_.emit(Op::StoreField, {iterator, iterable}, offsetof(ArrayIterator, target));
  ir_.emit(Op::StoreField, {iterator, ir_.box(ir_.int32(0))}, offsetof(ArrayIterator, index));
  initialize_fixed(iterator, offsetof(ArrayIterator, iteration), ir_.box(ir_.int32(kValues)));
  return give(iterator);
}

bool Lowering::lower_iterator_step() {
  if (site_->is_generic() || !is_native(site_->sole_key(), NativeId::ArrayIteratorNext)) return false;
  guard_identity(in_[1].node, site_->key);
  Node* iterator = guard_kind(in_[0].node, CellKind::ArrayIterator);
  Node* iteration = ir_.emit_as(Op::LoadFixed, Rep::Tagged, {iterator}, offsetof(ArrayIterator, iteration));
  ir_.guard(ir_.emit(Op::SameWord, {iteration, ir_.box(ir_.int32(kValues))}));
  Node* array = guard_kind(ir_.emit(Op::LoadField, {iterator}, offsetof(ArrayIterator, target)), CellKind::Array);
  Node* index = as_int32({ir_.emit(Op::LoadField, {iterator}, offsetof(ArrayIterator, index)), types::kInt32});

  // The test for the end that follows is decided in each arm, so that the two need not join.
  Register result = instruction_->as<op::IteratorStep>().result;
  auto give_and_test = [&](Node* value, bool is_end) {
    write(result, value);
    Position next = following();
    if (const bytecode::Instruction& test = contexts_.at(next); test.opcode == Opcode::JumpIfEmpty) {
      const auto& jump = test.as<op::JumpIfEmpty>();
      if (jump.value == result)
        next.offset += is_end == (jump.when != 0) ? jump.target : static_cast<int32_t>(sizeof jump);
    }
    go_to(next);
  };
  Node* elements = load_elements(array);
  fork(
      ir_.compare(Condition::Below, index, load_length(elements)),
      [&] {
        Node* element = ir_.guard_type(ir_.emit(Op::LoadElement, {elements, ir_.pin(index), array}), types::kValue);
        ir_.emit(Op::StoreField, {iterator, ir_.box(ir_.emit(Op::AddWrapping, {index, ir_.int32(1)}))},
                 offsetof(ArrayIterator, index));
        give_and_test(element, false);
      },
      [&] {
        Node* sparse_length = ir_.emit_as(Op::LoadFresh, Rep::Int32, {array}, offsetof(Array, sparse_length_));
        ir_.guard(ir_.compare(Condition::Equal, sparse_length, ir_.int32(0)));
        ir_.emit(Op::StoreField, {iterator, undefined()}, offsetof(ArrayIterator, target));
        give_and_test(constant(Value::empty()), true);
      });
  return true;
}

}  // namespace retrace::jit
