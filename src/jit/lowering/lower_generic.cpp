// Fast paths that guess nothing: each tests for its case, and otherwise calls the runtime. They serve the sites that
// have seen too much, and all of baseline code.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

bool Lowering::lower_generic() {
  using enum Opcode;
  Opcode opcode = instruction_->opcode;
  switch (opcode) {
    case GetElement:
    case SetElement:
      return attempt_on_elements();
    case GetLength:
      return attempt_length();
    case CheckInitialized:
      return attempt_to_pass(types::kValue);
    case ToNumber:
    case ToNumeric:
      return attempt_to_pass(types::kNumber);
    case ToString:
      return attempt_to_pass(types::kString);
    case ToObject:
    case CoerceThis:
    case RequireNewTarget:
      return attempt_to_pass(types::kObject);
    case ToPropertyKey:
      return attempt_to_pass(types::kAny & ~types::kObject);
    case RequireCoercible:
      return attempt_to_pass(types::kAny & ~types::kNullish);
    default:
      return ((opcode >= Add && opcode <= ShiftRightUnsigned) || opcode == Increment || opcode == Decrement) &&
             attempt_on_numbers();
  }
}

bool Lowering::fall_back(std::span<const Builder::Cursor> failures) {
  bool is_certain = failures.back().block == ir_.cursor().block;
  if (failures.size() > 1) ir_.merge(failures);
  resume(failures.size() > 1 ? Builder::Cursor(ir_.cursor()) : failures[0]);
  if (!is_certain) ir_.expect_to_be_rare();
  Opcode opcode = instruction_->opcode;
  bool is_test = (opcode >= Opcode::Equal && opcode <= Opcode::GreaterEqual) ||
                 (opcode >= Opcode::JumpIfEqual && opcode <= Opcode::JumpIfGreaterEqual);
  return is_test ? conclude_test(ir_.emit(Op::SameWord, {emit_runtime_call(), ir_.tagged(Value::kTrue)}))
                 : call_runtime();
}

bool Lowering::attempt_to_pass(TypeSet types) {
  return (in_[0].types & types) != 0 && attempt([&](auto require) {
           if (require(has_type(in_[0].node, types))) give(ir_.pin(ir_.box(in_[0].node), types));
         });
}

// Lowers the instruction again, with its operands known to be numbers.
bool Lowering::attempt_on_numbers() {
  if (std::ranges::any_of(
          in_, [](Operand operand) { return operand.node != nullptr && (operand.types & types::kNumber) == 0; }))
    return false;
  return attempt([&](auto require) {
    std::array<Operand, 3> usual = in_;
    bool passes = std::ranges::all_of(in_, [&](Operand& operand) {
      if (operand.node == nullptr || is_within(operand.node->types, types::kNumber)) {
        operand.types = operand.node != nullptr ? operand.node->types : 0;
        return true;
      }
      if (!require(has_type(operand.node, types::kNumber))) return false;
      operand = {ir_.pin(ir_.box(operand.node), types::kNumber), types::kNumber};
      return true;
    });
    if (passes) CHECK(lower_arithmetic() || lower_comparison());
    in_ = usual;
  });
}

// A dense element that is there is plain, writable data in any object.
bool Lowering::attempt_on_elements() {
  if ((in_[0].types & types::kObject) == 0 || (in_[1].types & types::kInt32) == 0) return false;
  return attempt([&](auto require) {
    if (!require(has_type(in_[1].node, types::kInt32)) || !require(has_type(in_[0].node, types::kObject))) return;
    Node* object = ir_.pin(ir_.box(in_[0].node), types::kObject);
    Node* index = ir_.emit(Op::UnboxInt32, {ir_.pin(ir_.box(in_[1].node), types::kInt32)});
    Node* elements = load_elements(object);
    if (!require(ir_.compare(Condition::Below, index, load_length(elements)))) return;
    index = ir_.pin(index);
    Node* element = ir_.emit(Op::LoadElement, {elements, index, object});
    if (!require(has_type(element, types::kValue))) return;
    if (instruction_->opcode == Opcode::SetElement) store_element(object, elements, index, in_[2].node);
    give(ir_.pin(element, types::kValue));
  });
}

bool Lowering::attempt_length() {
  Node* value = ir_.box(in_[0].node);
  auto of_array = [&](auto require) {
    if (!require(has_type(value, types::kCell))) return;
    Node* cell = ir_.pin(value, types::kCell);
    if (!require(ir_.emit(Op::HasKind, {cell}, static_cast<int64_t>(CellKind::Array)))) return;
    Node* array = ir_.pin(cell, types::kObject);
    Node* sparse_length = ir_.emit_as(Op::LoadFresh, Rep::Int32, {array}, offsetof(Array, sparse_length_));
    if (require(ir_.compare(Condition::Equal, sparse_length, ir_.int32(0)))) give(load_length(load_elements(array)));
  };
  if ((in_[0].types & types::kString) == 0) return attempt(of_array);
  fork(
      has_type(value, types::kString), [&] { give(string_length(ir_.pin(value, types::kString))); },
      [&] { attempt(of_array); });
  return true;
}

}  // namespace retrace::jit
