// Folding: constants, identities, conversions that undo each other, and narrowing.
//
// Narrowing turns arithmetic that only matters modulo 2^32 into wrapping int32 arithmetic:
//
//   v1 = Int32ToDouble a
//   v2 = Int32ToDouble b      =>   v4 = AddWrapping a, b
//   v3 = AddDouble v1, v2
//   v4 = TruncateDouble v3
#include <cmath>
#include <optional>

#include "jit/ir/builder.h"
#include "runtime/conversions.h"

namespace retrace::jit {

namespace {

// Sums of this many levels of 32-bit terms are exact in a double.
constexpr unsigned kMaxNarrowingDepth = 8;

bool is_int32(double number) { return Value::number(number).is_int32(); }

bool is_int32_constant(const Node* node, int32_t value) { return node->is_constant() && node->int32() == value; }

bool is_non_negative(Node* node) {
  node = node->origin();
  switch (node->op) {
    case Op::Constant:
      return node->int32() >= 0;
    case Op::And:
      return is_non_negative(node->inputs[1]);
    case Op::ShiftLogical:
      return node->inputs[1]->is_constant() && (node->inputs[1]->int32() & 31) != 0;
    case Op::AbsInt32:
    case Op::BoolToInt32:
    case Op::LeadingZeros:
    case Op::LoadCodeUnit:
    case Op::LoadLength:
    case Op::LoadTypedLength:
      return true;
    default:
      return false;
  }
}

// Whether a double is an integer that came from adding and subtracting 32-bit ones.
bool is_small_sum(const Node* node, unsigned depth) {
  switch (node->op) {
    case Op::Constant:
      return std::abs(node->number()) <= 0x1p32 && node->number() == std::trunc(node->number());
    case Op::Int32ToDouble:
    case Op::Uint32ToDouble:
      return true;
    case Op::AddDouble:
    case Op::SubDouble:
      return depth < kMaxNarrowingDepth && is_small_sum(node->inputs[0], depth + 1) &&
             is_small_sum(node->inputs[1], depth + 1);
    default:
      return false;
  }
}

// The int32 that a double holds, if it plainly holds one.
Node* int32_source(Builder& builder, Node* node) {
  if (node->op == Op::Int32ToDouble) return node->inputs[0];
  if (node->is_constant() && is_int32(node->number())) return builder.int32(static_cast<int32_t>(node->number()));
  return nullptr;
}

double number_of_constant(const Node* node) {
  Value value = Value::from_bits(static_cast<uint64_t>(node->immediate));
  if (value.is_number()) return value.as_number();
  return value.is_undefined() ? std::bit_cast<double>(Value::kCanonicalNan) : static_cast<double>(value.as_boolean());
}

template <typename T>
bool holds(Condition condition, T left, T right) {
  switch (condition) {
    case Condition::Equal:
      return left == right;
    case Condition::Less:
    case Condition::Below:
      return left < right;
    case Condition::LessEqual:
    case Condition::BelowEqual:
      return left <= right;
    case Condition::Greater:
      return left > right;
    case Condition::GreaterEqual:
      return left >= right;
  }
  UNREACHABLE();
}

bool is_commutative(Op op) {
  using enum Op;
  return op == AddInt32 || op == MulInt32 || op == AddWrapping || op == MulWrapping || op == And || op == Or ||
         op == Xor || op == AddDouble || op == MulDouble || op == SameWord;
}

}  // namespace

Node* Builder::fold(Op op, std::span<Node* const> inputs, int64_t immediate) {
  using enum Op;
  if (is_commutative(op) && inputs[0]->has(kFloating) && !inputs[1]->has(kFloating))
    return emit(op, {inputs[1], inputs[0]});
  switch (op) {
    case AddInt32:
    case SubInt32:
    case MulInt32:
    case DivInt32:
    case ModInt32:
      return fold_checked(op, inputs[0], inputs[1]);
    case AddWrapping:
    case SubWrapping:
    case MulWrapping:
    case And:
    case Or:
    case Xor:
    case ShiftLeft:
    case ShiftRight:
    case ShiftLogical:
      return fold_bitwise(op, inputs[0], inputs[1]);
    case AddDouble:
    case SubDouble:
    case MulDouble:
    case DivDouble:
      return fold_double(op, inputs[0], inputs[1]);
    case RoundDouble:
      return is_small_sum(inputs[0], 0) ? inputs[0] : nullptr;
    case NegateDouble:
      return inputs[0]->is_constant() ? number(-inputs[0]->number()) : nullptr;
    case DoubleToInt32:
    case BoolToInt32:
    case Int32ToDouble:
    case Uint32ToDouble:
    case TruncateDouble:
    case BoxInt32:
    case BoxDouble:
    case BoxNumber:
    case BoxBool:
    case UnboxInt32:
    case UnboxNumber:
    case TruncateNumber:
      return fold_conversion(op, inputs[0]);
    case CompareInt32:
    case CompareDouble:
    case SameWord:
    case IsLinked:
    case HasType:
    case StringsEqual:
    case Not:
      return fold_test(op, inputs, immediate);
    case Flatten:
      return inputs[0]->op == CharacterString ? inputs[0] : nullptr;
    case LoadCodeUnit:
      return inputs[0]->origin()->op == CharacterString ? inputs[0]->origin()->inputs[1] : nullptr;
    default:
      return nullptr;
  }
}

Node* Builder::fold_checked(Op op, Node* left, Node* right) {
  if (!right->is_constant()) return nullptr;
  double operand = right->int32();
  if (left->is_constant()) {
    double value = left->int32();
    double result = op == Op::AddInt32   ? value + operand
                    : op == Op::SubInt32 ? value - operand
                    : op == Op::MulInt32 ? value * operand
                    : op == Op::DivInt32 ? value / operand
                                         : std::fmod(value, operand);
    return is_int32(result) ? int32(static_cast<int32_t>(result)) : nullptr;
  }
  if (op == Op::ModInt32) {
    bool is_mask = operand > 0 && std::has_single_bit(static_cast<uint32_t>(right->int32())) && is_non_negative(left);
    return is_mask ? emit(Op::And, {left, int32(right->int32() - 1)}) : nullptr;
  }
  double identity = op == Op::AddInt32 || op == Op::SubInt32 ? 0 : 1;
  return operand == identity ? left : nullptr;
}

Node* Builder::fold_bitwise(Op op, Node* left, Node* right) {
  if (!right->is_constant()) return nullptr;
  auto operand = static_cast<uint32_t>(right->int32());
  bool is_shift = op == Op::ShiftLeft || op == Op::ShiftRight || op == Op::ShiftLogical;
  if (is_shift) operand &= 31;
  if (left->is_constant()) {
    auto value = static_cast<uint32_t>(left->int32());
    switch (op) {
      case Op::AddWrapping:
        return constant(Rep::Int32, value + operand);
      case Op::SubWrapping:
        return constant(Rep::Int32, value - operand);
      case Op::MulWrapping:
        return constant(Rep::Int32, static_cast<uint32_t>(value * operand));
      case Op::And:
        return constant(Rep::Int32, value & operand);
      case Op::Or:
        return constant(Rep::Int32, value | operand);
      case Op::Xor:
        return constant(Rep::Int32, value ^ operand);
      case Op::ShiftLeft:
        return constant(Rep::Int32, value << operand);
      case Op::ShiftRight:
        return int32(left->int32() >> operand);
      default:
        return constant(Rep::Int32, value >> operand);
    }
  }
  uint32_t identity = op == Op::And ? UINT32_MAX : op == Op::MulWrapping ? 1 : 0;
  return operand == identity ? left : nullptr;
}

Node* Builder::narrow(Node* value, unsigned depth) {
  if (depth > kMaxNarrowingDepth && value->rep == Rep::Int32) return value;
  switch (value->op) {
    case Op::Constant:
      return value->rep == Rep::Double ? int32(double_to_int32(value->number())) : value;
    case Op::Int32ToDouble:
    case Op::Uint32ToDouble:
      return narrow(value->inputs[0], depth);
    case Op::AddInt32:
    case Op::AddDouble:
      return emit(Op::AddWrapping, {narrow(value->inputs[0], depth + 1), narrow(value->inputs[1], depth + 1)});
    case Op::SubInt32:
    case Op::SubDouble:
      return emit(Op::SubWrapping, {narrow(value->inputs[0], depth + 1), narrow(value->inputs[1], depth + 1)});
    default:
      return value;
  }
}

Node* Builder::fold_double(Op op, Node* left, Node* right) {
  if (!right->is_constant()) return nullptr;
  double operand = right->number();
  if (left->is_constant()) {
    double value = left->number();
    return number(op == Op::AddDouble   ? value + operand
                  : op == Op::SubDouble ? value - operand
                  : op == Op::MulDouble ? value * operand
                                        : value / operand);
  }
  if (op == Op::MulDouble && operand == 1) return left;
  // The reciprocal of a power of two is exact.
  int exponent = 0;
  bool is_power_of_two =
      std::isnormal(operand) && std::isnormal(1 / operand) && std::abs(std::frexp(operand, &exponent)) == 0.5;
  return op == Op::DivDouble && is_power_of_two ? emit(Op::MulDouble, {left, number(1 / operand)}) : nullptr;
}

Node* Builder::fold_conversion(Op op, Node* input) {
  using enum Op;
  Node* origin = input->origin();
  bool is_constant = origin->is_constant();
  switch (op) {
    case DoubleToInt32:
      return int32_source(*this, origin);
    case BoolToInt32:
      return is_constant ? int32(origin->int32()) : nullptr;
    case Int32ToDouble:
      return is_constant ? number(origin->int32()) : nullptr;
    case Uint32ToDouble:
      return is_non_negative(input) ? emit(Int32ToDouble, {input}) : nullptr;
    case TruncateDouble:
      if (origin->op == UnboxNumber) return emit(TruncateNumber, {origin->inputs[0]});
      return is_constant || is_small_sum(origin, 0) ? narrow(origin, 0) : nullptr;
    case BoxInt32:
      if (origin->op == UnboxInt32) return origin->inputs[0];
      return is_constant ? tagged(Value::int32(origin->int32()).bits()) : nullptr;
    case BoxDouble:
    case BoxNumber:
      if (origin->op == Int32ToDouble) return emit(BoxInt32, {origin->inputs[0]});
      if (origin->op == UnboxNumber && is_within(origin->input_types, types::kNumber)) return origin->inputs[0];
      return is_constant ? tagged(Value::number(origin->number()).bits()) : nullptr;
    case BoxBool:
      return is_constant ? tagged(Value::boolean(origin->immediate != 0).bits()) : nullptr;
    case UnboxInt32:
      if (origin->op == BoxInt32) return origin->inputs[0];
      return is_constant ? int32(origin->int32()) : nullptr;
    case UnboxNumber:
      if (origin->op == BoxDouble) return origin->inputs[0];
      if (is_constant) return number(number_of_constant(origin));
      return input->types == types::kInt32 ? emit(Int32ToDouble, {emit(UnboxInt32, {input})}) : nullptr;
    case TruncateNumber:
      if (origin->op == BoxDouble) return emit(TruncateDouble, {origin->inputs[0]});
      if (is_constant) return int32(double_to_int32(number_of_constant(origin)));
      return input->types == types::kInt32 ? emit(UnboxInt32, {input}) : nullptr;
    default:
      UNREACHABLE();
  }
}

Node* Builder::fold_test(Op op, std::span<Node* const> inputs, int64_t immediate) {
  Node* left = inputs[0]->origin();
  Node* right = inputs.back()->origin();
  auto condition = static_cast<Condition>(immediate);
  bool are_constant = left->is_constant() && right->is_constant();
  switch (op) {
    case Op::Not:
      if (left->op == Op::Not) return left->inputs[0];
      return are_constant ? boolean(left->immediate == 0) : nullptr;
    case Op::CompareInt32:
      if (left == right) return boolean(holds(condition, 0, 0));

      if (condition == Condition::GreaterEqual && is_int32_constant(right, 0) && is_non_negative(left))
        return boolean(true);
      if (!are_constant) return nullptr;
      return boolean(condition >= Condition::Below ? holds(condition, left->immediate, right->immediate)
                                                   : holds(condition, left->int32(), right->int32()));
    case Op::CompareDouble: {
      if (are_constant) return boolean(holds(condition, left->number(), right->number()));
      Node* left_int32 = int32_source(*this, left);
      Node* right_int32 = int32_source(*this, right);
      return left_int32 != nullptr && right_int32 != nullptr ? compare(condition, left_int32, right_int32) : nullptr;
    }
    case Op::IsLinked:
    case Op::SameWord:
      // Different links are different things.
      if (left == right) return boolean(true);
      if ((left->has(kFloating) && right->has(kFloating)) || (inputs[0]->types & inputs[1]->types) == 0)
        return boolean(false);
      if (left->op == Op::BoxBool && right->is_constant()) {
        return static_cast<uint64_t>(right->immediate) == Value::kTrue ? left->inputs[0]
                                                                       : emit(Op::Not, {left->inputs[0]});
      }
      return nullptr;
    case Op::StringsEqual:
      if (left == right) return boolean(true);
      if (left->op != Op::CharacterString || right->op != Op::CharacterString) return nullptr;
      return compare(Condition::Equal, left->inputs[1], right->inputs[1]);
    case Op::HasType: {
      TypeSet types = refined(inputs[0])->types;
      auto wanted = static_cast<TypeSet>(immediate);
      return is_within(types, wanted) || (types & wanted) == 0 ? boolean((types & wanted) != 0) : nullptr;
    }
    default:
      UNREACHABLE();
  }
}

}  // namespace retrace::jit
