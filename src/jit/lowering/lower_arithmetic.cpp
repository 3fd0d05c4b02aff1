// Operators on numbers and strings, and conversions. Numbers are speculated to be int32 until they are seen not to be.
#include "jit/lowering/lowering.h"
#include "runtime/number.h"

namespace retrace::jit {

namespace {

constexpr TypeSet kNumeric = types::kNumber | types::kOddball;

bool is_integer(Operand operand) { return operand.is(types::kInt32) || operand.node->rep == Rep::Bool; }

}  // namespace

bool Lowering::lower_arithmetic() {
  Operand left = in_[0], right = in_[1];
  auto literal = [&](int32_t value) { return Operand{ir_.int32(value), types::kInt32}; };
  switch (instruction_->opcode) {
    case Opcode::Add:
      if (!left.is(types::kString) || !right.is(types::kString))
        return lower_binary(Op::AddInt32, Op::AddDouble, left, right);
      return !site_->has(Site::kThrew) &&
             give(concatenate(guarded(left, types::kString), guarded(right, types::kString)));
    case Opcode::Subtract:
      return lower_binary(Op::SubInt32, Op::SubDouble, left, right);
    case Opcode::Multiply:
      return lower_binary(Op::MulInt32, Op::MulDouble, left, right);
    case Opcode::Divide:
      return lower_binary(Op::DivInt32, Op::DivDouble, left, right);
    case Opcode::Remainder:
      return lower_binary(Op::ModInt32, Op::CallPure, left, right);
    case Opcode::Increment:
      return lower_binary(Op::AddInt32, Op::AddDouble, left, literal(1));
    case Opcode::Decrement:
      return lower_binary(Op::SubInt32, Op::SubDouble, left, literal(1));
    case Opcode::Negate:
      if (is_integer(left) && expects_int32()) return give(ir_.emit(Op::MulInt32, {as_int32(left), ir_.int32(-1)}));
      return left.is(kNumeric) && give(ir_.emit(Op::NegateDouble, {as_double(left)}));
    case Opcode::Power:
      return left.is(kNumeric) && right.is(kNumeric) && give(lower_math(NativeId::MathPow, left, right));
    case Opcode::BitAnd:
      return lower_bitwise(Op::And, left, right);
    case Opcode::BitOr:
      return lower_bitwise(Op::Or, left, right);
    case Opcode::BitXor:
      return lower_bitwise(Op::Xor, left, right);
    case Opcode::BitNot:
      return lower_bitwise(Op::Xor, left, literal(-1));
    case Opcode::ShiftLeft:
      return lower_bitwise(Op::ShiftLeft, left, right);
    case Opcode::ShiftRight:
      return lower_bitwise(Op::ShiftRight, left, right);
    case Opcode::ShiftRightUnsigned:
      return lower_bitwise(Op::ShiftLogical, left, right);
    default:
      return false;
  }
}

bool Lowering::expects_int32() const { return !site_->is_generic() && site_->result == types::kInt32; }

bool Lowering::lower_binary(Op on_int32, Op on_doubles, Operand left, Operand right) {
  if (!left.is(kNumeric) || !right.is(kNumeric)) return false;
  if (is_integer(left) && is_integer(right) && expects_int32())
    return give(ir_.emit(on_int32, {as_int32(left), as_int32(right)}));
  if (on_doubles != Op::CallPure) {
    // With nothing to go by, integers must come out as integers, or they would upset every guess further on.
    Node* result = ir_.emit(on_doubles, {as_double(left), as_double(right)});
    return give(site_->is_generic() ? ir_.emit(Op::BoxNumber, {result}) : result);
  }
  return give(from_double(ir_.emit_as(Op::CallPure, Rep::Double,
                                      {helper(number_remainder, "remainder"), as_double(left), as_double(right)})));
}

bool Lowering::lower_bitwise(Op op, Operand left, Operand right) {
  if (!left.is(kNumeric) || !right.is(kNumeric)) return false;
  Node* bits = ir_.emit(op, {truncated(left), truncated(right)});
  return give(op == Op::ShiftLogical ? from_uint32(bits) : bits);
}

bool Lowering::lower_conversion() {
  Operand value = in_[0];
  auto passes_as = [&](TypeSet types) { return value.is(types) && give(guarded(value, types)); };
  switch (instruction_->opcode) {
    case Opcode::ToNumber:
    case Opcode::ToNumeric:
      return value.is(kNumeric) && give(is_integer(value) ? as_int32(value) : as_double(value));
    case Opcode::ToString:
      return passes_as(types::kString);
    case Opcode::ToObject:
      return passes_as(types::kObject);
    case Opcode::ToPropertyKey:
      return passes_as(types::kInt32) || passes_as(types::kAny & ~types::kObject);
    case Opcode::CoerceThis:
      if (!value.is(types::kNullish)) return passes_as(types::kObject);
      guarded(value, types::kNullish);
      return give(ask(QueryKind::GlobalObject));
    case Opcode::CheckInitialized:
      return passes_as(types::kValue);
    case Opcode::RequireCoercible:
      return passes_as(types::kAny & ~types::kNullish);
    case Opcode::RequireNewTarget:
    case Opcode::RequireIteratorResult:
      return passes_as(types::kObject);
    case Opcode::DerivedResult:
      if (!value.is(types::kUndefined) || !in_[1].is(types::kObject)) return passes_as(types::kObject);
      guarded(value, types::kUndefined);
      return give(guarded(in_[1], types::kObject));
    default:
      return false;
  }
}

Node* Lowering::as_int32(Operand operand) {
  if (operand.node->rep == Rep::Bool) return ir_.emit(Op::BoolToInt32, {operand.node});
  return operand.node->rep == Rep::Int32 ? operand.node : ir_.emit(Op::UnboxInt32, {guarded(operand, types::kInt32)});
}

Node* Lowering::as_double(Operand operand) {
  if (is_integer(operand)) return ir_.emit(Op::Int32ToDouble, {as_int32(operand)});
  if (operand.node->rep == Rep::Double) return operand.node;
  return ir_.emit(Op::UnboxNumber, {guarded(operand, operand.is(types::kNumber) ? types::kNumber : kNumeric)});
}

Node* Lowering::truncated(Operand operand) {
  if (is_integer(operand)) return ir_.narrow(as_int32(operand));
  return ir_.emit(Op::TruncateDouble, {as_double(operand)});
}

// Of a number. Exits unless it is an int32.
Node* Lowering::as_index(Operand operand) {
  return operand.is(types::kInt32) ? as_int32(operand) : ir_.emit(Op::DoubleToInt32, {as_double(operand)});
}

Node* Lowering::from_uint32(Node* bits) {
  Node* fits = ir_.compare(Condition::GreaterEqual, bits, ir_.int32(0));
  bool is_certain = fits->is_constant() && fits->immediate != 0;
  return is_certain || expects_int32() ? ir_.guard(fits, true, bits)
                                       : from_double(ir_.emit(Op::Uint32ToDouble, {bits}));
}

// For a result that the interpreter makes an int32 whenever it can.
Node* Lowering::from_double(Node* number) {
  if (site_->is_generic()) return ir_.emit(Op::BoxNumber, {number});
  return expects_int32() ? ir_.emit(Op::DoubleToInt32, {number}) : number;
}

Node* Lowering::concatenate(Node* left, Node* right) {
  std::array inputs{helper(String::concat, "concat"), vm_pointer(), left, right};
  return call_throwing(Op::CallQuiet, inputs, types::kString);
}

}  // namespace retrace::jit
