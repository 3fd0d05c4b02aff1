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
    case Opcode::NewArguments:
    case Opcode::NewMappedArguments:
    case Opcode::NewRestArray:
      return position_.context != kRootContext && lower_arguments();
    default:
      return false;
  }
}

Node* Lowering::allocate(Node* header, Node* shape, size_t size, TypeSet types) {
  return Builder::typed(ir_.emit(Op::Allocate, {header, shape}, static_cast<int64_t>(gc::size_class_of(size))), types);
}

Node* Lowering::allocate_with_shape(Node* shape, uint16_t flags, size_t size) {
  Node* object = allocate(ask(QueryKind::Header, shape, flags), shape, size, types::kObject);
  ir_.assume(Op::HasKind, {object}, static_cast<int64_t>(cell_of<Shape>(shape)->object_class().kind),
             ir_.boolean(true));
  ir_.assume(Op::LoadShape, {object}, offsetof(Cell, shape_id), shape);
  return object;
}

Node* Lowering::allocate_object(Node* shape, uint16_t flags) {
  Node* object = allocate_with_shape(shape, flags, cell_of<Shape>(shape)->object_size());
  ir_.emit(Op::Initialize, {object, static_data(&kNoElements + 1, "no elements")}, offsetof(Object, elements_));
  return object;
}

Node* Lowering::new_array(std::span<Node* const> values) {
  return allocate_with_elements(ask(QueryKind::ArrayShape), sizeof(Array), values);
}

// The elements follow the object, in the same cell.
Node* Lowering::allocate_with_elements(Node* shape, size_t object_size, std::span<Node* const> values) {
  constexpr size_t kRoomWhenEmpty = 3;
  size_t overhead = object_size + sizeof(ElementsHeader);
  size_t size = gc::Heap::usable_size(overhead + (values.empty() ? kRoomWhenEmpty : values.size()) * sizeof(Value));
  ElementsHeader header{static_cast<uint32_t>(values.size()), static_cast<uint32_t>((size - overhead) / sizeof(Value))};
  Node* object = allocate_with_shape(shape, 0, size);
  Node* elements = ir_.emit(Op::AddOffset, {object}, static_cast<int64_t>(overhead));
  ir_.emit(Op::Initialize, {object, elements}, offsetof(Object, elements_));
  ir_.emit(Op::Initialize, {object, ir_.constant(Rep::Word, std::bit_cast<uint64_t>(header))},
           static_cast<int64_t>(object_size));
  for (size_t index = 0; index < values.size(); ++index) {
    Node* value = ir_.box(values[index]);
    ir_.emit(Op::Initialize, {elements, value}, static_cast<int64_t>(index * sizeof(Value)));
    ir_.assume(Op::LoadElement, {elements, ir_.int32(static_cast<int32_t>(index)), object}, 0, value);
  }
  ir_.assume(Op::LoadElements, {object}, offsetof(Object, elements_), elements);
  ir_.assume(Op::LoadLength, {elements}, ElementsHeader::kLengthOffset, ir_.int32(static_cast<int32_t>(values.size())));
  return object;
}

// Of an inlined call, whose actual arguments are in the state.
bool Lowering::lower_arguments() {
  std::vector<Node*> slots;
  for (uint32_t slot = context().kept; slot < context().end; ++slot) slots.push_back(read_slot(state_, slot));
  std::span<Node*> arguments = std::span(slots).subspan(Call::kFirstArgument);
  if (instruction_->opcode == Opcode::NewRestArray)
    return give(
        new_array(arguments.subspan(std::min<size_t>(arguments.size(), instruction_->as<op::NewRestArray>().first))));

  bool has_callee = instruction_->opcode == Opcode::NewMappedArguments;
  Node* shape = ask(QueryKind::ArgumentsShape, nullptr, has_callee ? 1 : 0);
  Node* object = allocate_with_elements(shape, cell_of<Shape>(shape)->object_size(), arguments);
  Node* named[]{ir_.box(ir_.int32(static_cast<int32_t>(arguments.size()))),
                has_callee ? slots[Call::kCalleeSlot] : ask(QueryKind::ForbiddenCallee),
                ask(QueryKind::Intrinsic, nullptr, static_cast<uint32_t>(Intrinsic::ArrayValues))};
  for (uint32_t slot = 0; slot < std::size(named); ++slot)
    ir_.emit(Op::StoreSlot, {object, named[slot]}, cell_of<Shape>(shape)->location_of(slot).offset);
  return give(object);
}

// Of an array or an `arguments` that was made in this code, and is as it was.
std::optional<std::span<Node*>> Lowering::known_elements(Node* list) {
  if (list->origin()->op != Op::Allocate || known_shape(list)[0] == nullptr) return std::nullopt;
  Node* elements = ir_.known(Op::LoadElements, {list}, offsetof(Object, elements_));
  if (elements == nullptr || elements->op != Op::AddOffset) return std::nullopt;
  Node* length = ir_.known(Op::LoadLength, {elements}, ElementsHeader::kLengthOffset);
  if (length == nullptr || !length->is_constant()) return std::nullopt;
  const auto* shape = cell_of<Shape>(known_shape(list)[0]);
  if (shape->object_class().kind != CellKind::Array &&
      ir_.known(Op::LoadSlot, {list, list}, shape->location_of(0).offset) != ir_.box(length))
    return std::nullopt;
  std::span<Node*> values = graph_.make_array<Node*>(static_cast<size_t>(length->int32()));
  for (int32_t index = 0; Node * &value : values) {
    value = ir_.known(Op::LoadElement, {elements, ir_.int32(index++), list});
    if (value == nullptr || value->types == types::kEmpty) return std::nullopt;
  }
  return values;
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
