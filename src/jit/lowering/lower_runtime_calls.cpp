// What has no fast path calls the function that gives the op its meaning, and so never takes the code off trace.
#include "interpreter/execute.h"
#include "jit/lowering/lowering.h"

namespace retrace::jit {

namespace {

const void* execute_function(Opcode opcode) {
  switch (opcode) {
#define OP(name, ...)                                  \
  case Opcode::name:                                   \
    return reinterpret_cast<const void*>(              \
        static_cast<ResultOf<op::name> (*)(Vm&, Code&, \
                                           const op::name& BYTECODE_EACH(EXECUTE_PARAMETER, __VA_ARGS__))>(execute));
    BYTECODE_VALUE_OPS(OP)
#undef OP
#define OP(name)                          \
  case Opcode::name:                      \
    return reinterpret_cast<const void*>( \
        static_cast<Result<Value> (*)(Vm&, Code&, const op::name&, Value, Value)>(execute))
    OP(JumpIfEqual);
    OP(JumpIfStrictEqual);
    OP(JumpIfLess);
    OP(JumpIfLessEqual);
    OP(JumpIfGreater);
    OP(JumpIfGreaterEqual);
#undef OP
    default:
      UNREACHABLE();
  }
}

TypeSet result_types(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case ToString:
    case TypeOf:
      return types::kString;
    case InstanceOf:
    case HasProperty:
    case HasPrivate:
    case Delete:
      return types::kBoolean;
    case Construct:
    case NewArray:
    case NewLiteral:
    case NewRegExp:
    case NewArguments:
    case NewMappedArguments:
    case NewRestArray:
    case GetIterator:
      return types::kObject;
    case GetNamed:
    case GetElement:
      return types::kValue;
    default:
      return types::kAny;
  }
}

}  // namespace

// Whether the instruction runs no user code and changes nothing that IR can load. May guard its operands to make it so.
bool Lowering::is_quiet() {
  using enum Opcode;
  constexpr TypeSet kPrimitive = types::kValue & ~(types::kObject | types::kInternal);
  if (site_->has(Site::kThrew)) return false;  // Making an error may run Error.prepareStackTrace.
  Opcode opcode = instruction_->opcode;
  switch (opcode) {
    case LoadBigInt:
    case StrictEqual:
    case JumpIfStrictEqual:
    case NewScope:
    case CopyScope:
    case NewObject:
    case NewArray:
    case NewLiteral:
    case NewRegExp:
    case NewPrivateName:
    case NewArguments:
    case NewMappedArguments:
    case NewRestArray:
    case GetImport:
    case Catch:
      return true;
    default:
      break;
  }
  bool is_operator = (opcode >= Add && opcode <= GreaterEqual) || (opcode >= Negate && opcode <= ToString) ||
                     (opcode >= JumpIfEqual && opcode <= JumpIfGreaterEqual);
  if (!is_operator || !std::ranges::all_of(in_, [](Operand operand) { return operand.is(kPrimitive); })) return false;
  for (Operand operand : in_) {
    if (operand.node != nullptr) guarded(operand, kPrimitive);
  }
  return true;
}

Node* Lowering::emit_runtime_call() {
  Op kind = is_quiet() ? Op::CallQuiet : Op::CallGeneric;
  const bytecode::OpInfo& info = instruction_->info();
  std::array<Node*, 7> inputs{helper(execute_function(instruction_->opcode), info.name), vm_pointer(), code_link(),
                              address_in(QueryKind::Bytecode, position_.offset)};
  size_t count = 4;
  for (bytecode::OperandInfo operand : info.operands()) {
    if (operand.kind == bytecode::OperandKind::In)
      inputs[count++] = ir_.box(read(instruction_->read<Register>(operand)));
    if (operand.kind != bytecode::OperandKind::Range) continue;
    inputs[count++] = pass_on_stack(read_range(instruction_->read<bytecode::operand::Range>(operand)));
  }
  return call_throwing(kind, std::span(inputs).first(count), result_types(instruction_->opcode));
}

// Gives their address.
Node* Lowering::pass_on_stack(std::span<Node* const> values) {
  Node* area = ir_.stack_area(kCallSlotsOffset, static_cast<uint32_t>(values.size() * sizeof(Value)));
  for (size_t index = 0; index < values.size(); ++index)
    ir_.emit(Op::Initialize, {area, ir_.box(values[index])}, static_cast<int64_t>(index * sizeof(Value)));
  return area;
}

Node* Lowering::call_throwing(Op op, std::span<Node* const> inputs, TypeSet types, int64_t immediate) {
  publish_position(position_);
  Node* result = ir_.emit_as(op, Rep::Tagged, inputs, immediate);
  state_.may_be_invalid |= result->has(kRunsUserCode);
  Node* threw = ir_.emit(Op::SameWord, {result, ir_.tagged(Value::kThrown)});
  std::optional<Position> handler = contexts_.handler_for(position_);
  if (!handler) {
    exit_unless(threw, false, {.kind = ExitKind::Unwind, .resume = position_});
  } else if (!site_->has(Site::kThrew)) {
    exit_unless(threw, false, {ExitKind::Guard, Site::kThrew, *handler, position_});
  } else {
    auto [caught, returned] = ir_.branch(threw);
    caught.block->is_cold = true;
    add_edge(*handler, caught, state_);
    resume(returned);
  }
  return Builder::typed(result, types);
}

// Stack traces read this, so they need no exit.
void Lowering::publish_position(Position position) { ir_.emit(Op::Publish, {}, contexts_.site_of(position)); }

bool Lowering::lower_throw() {
  if (ir_.cursor().block->predecessors.size() == 1) ir_.expect_to_be_rare();
  emit_runtime_call();
  exit({.kind = ExitKind::Unwind, .resume = position_});  // Never reached: the call has thrown.
  return true;
}

}  // namespace retrace::jit
