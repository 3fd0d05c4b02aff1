// New objects, arrays and closures, allocated in line. The builder is told what they hold, so reading it back is free.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

namespace {
constexpr size_t kMaxInlineArrayLength = 16;
}

bool Lowering::lower_allocation() {
  switch (instruction_->opcode) {
    case Opcode::NewObject:
      return give(allocate_object(
          ask(QueryKind::LiteralShape, nullptr, instruction_->as<op::NewObject>().expected_properties)));
    case Opcode::NewArray: {
      bytecode::operand::Range elements = instruction_->as<op::NewArray>().elements;
      return elements.count <= kMaxInlineArrayLength && give(new_array(read_range(elements)));
    }
    case Opcode::NewClosure: {
      Node* inner = ask(QueryKind::InnerFunction, context_link(), instruction_->as<op::NewClosure>().function);
      Node* closure = allocate_object(ask(QueryKind::ClosureShape, inner), cell_of<Code>(inner)->closure_flags());
      initialize_fixed(closure, offsetof(Closure, code), inner);
      initialize_fixed(closure, offsetof(Closure, scope), in_[0].node);
      return give(closure);
    }
    default:
      return false;
  }
}

Node* Lowering::allocate(Node* header, size_t size, TypeSet types) {
  return Builder::typed(ir_.emit(Op::Allocate, {header}, static_cast<int64_t>(gc::size_class_of(size))), types);
}

Node* Lowering::allocate_with_shape(Node* shape, uint16_t flags, size_t size) {
  Node* object = allocate(ask(QueryKind::Header, shape, flags), size, types::kObject);
  ir_.assume(Op::LoadShape, {object}, offsetof(Cell, shape_id), shape);
  return object;
}

Node* Lowering::allocate_object(Node* shape, uint16_t flags) {
  Node* object = allocate_with_shape(shape, flags, cell_of<Shape>(shape)->object_size());
  ir_.emit(Op::Initialize, {object, static_data(&kNoElements + 1, "no elements")}, offsetof(Object, elements_));
  return object;
}

// The elements follow the array, in the same cell.
Node* Lowering::new_array(std::span<Node* const> values) {
  constexpr size_t kOverhead = sizeof(Array) + sizeof(ElementsHeader), kRoomWhenEmpty = 3;
  size_t size = gc::Heap::usable_size(kOverhead + (values.empty() ? kRoomWhenEmpty : values.size()) * sizeof(Value));
  ElementsHeader header{static_cast<uint32_t>(values.size()),
                        static_cast<uint32_t>((size - kOverhead) / sizeof(Value))};
  Node* array = allocate_with_shape(ask(QueryKind::ArrayShape), 0, size);
  Node* elements = ir_.emit(Op::AddOffset, {array}, kOverhead);
  ir_.emit(Op::Initialize, {array, elements}, offsetof(Object, elements_));
  ir_.emit(Op::Initialize, {array, ir_.constant(Rep::Word, std::bit_cast<uint64_t>(header))}, sizeof(Array));
  for (size_t index = 0; index < values.size(); ++index) {
    Node* value = ir_.box(values[index]);
    ir_.emit(Op::Initialize, {elements, value}, static_cast<int64_t>(index * sizeof(Value)));
    ir_.assume(Op::LoadElement, {elements, ir_.int32(static_cast<int32_t>(index)), array}, 0, value);
  }
  ir_.assume(Op::LoadElements, {array}, offsetof(Object, elements_), elements);
  ir_.assume(Op::LoadLength, {elements}, kLengthOffset, ir_.int32(static_cast<int32_t>(values.size())));
  return array;
}

void Lowering::initialize_fixed(Node* cell, size_t offset, Node* value) {
  ir_.emit(Op::Initialize, {cell, value}, static_cast<int64_t>(offset));
  ir_.assume(Op::LoadFixed, {cell}, static_cast<int64_t>(offset), value);
}

bool Lowering::needs_barrier(Node* owner, Node* value) const {
  return (ir_.refined(value)->types & types::kCell) != 0 && !ir_.is_young(owner);
}

void Lowering::write_barrier(Node* owner, Node* value) {
  if (needs_barrier(owner, value)) ir_.emit(Op::WriteBarrier, {owner, value});
}

}  // namespace retrace::jit
