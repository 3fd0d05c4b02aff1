// Constants, conversions, and the unary and binary operators.
#include "interpreter/execute.h"
#include "interpreter/fast_paths.h"
#include "runtime/bigint.h"
#include "runtime/enumeration.h"
#include "runtime/number.h"
#include "runtime/operations.h"

namespace retrace {

namespace {

Thrown mixed_operands(Vm& vm) { return vm.type_error("Cannot mix BigInt and other types, use explicit conversions"); }

// The operator on two numbers.
template <typename Op>
Value apply_to_numbers(Vm& vm, Code& code, const Op& op, Value left, Value right) {
  FastPaths fast{vm, code};
  if constexpr (std::same_as<Op, op::Power>) {
    return Value::number(number_power(left.as_number(), right.as_number()));
  } else if constexpr (std::same_as<Op, op::Remainder>) {
    Value result = Value::number(number_remainder(left.as_number(), right.as_number()));
    if (!fast.are_int32(left, right)) {
      fast.note(op, kSawDouble);
    } else if (!result.is_int32()) {
      fast.note(op, kSawOverflow);
    }
    return result;
  } else {
    Value result;
    if (fast.run(op, result, left, right)) return result;
    // Only a bitwise operator refuses a number: one too large to truncate in line.
    auto wrap = [](Value number) { return Value::int32(double_to_int32(number.as_number())); };
    fast.note(op, kSawDouble);
    fast.run(op, result, wrap(left), wrap(right));
    return result;
  }
}

// https://tc39.es/ecma262/#sec-applystringornumericbinaryoperator, for all but strings.
template <typename Op>
Result<Value> apply_numeric(Vm& vm, Code& code, const Op& op, Value left, Value right,
                            std::optional<BigIntOperator> on_bigints) {
  if (!left.is_number()) left = TRY(to_numeric(vm, left));
  if (!right.is_number()) right = TRY(to_numeric(vm, right));
  if (left.is_number() && right.is_number()) return apply_to_numbers(vm, code, op, left, right);
  if (left.is_number() || right.is_number()) return mixed_operands(vm);
  if (!on_bigints) return vm.type_error("BigInts have no unsigned right shift, use >> instead");
  return BigInt::apply(vm, *on_bigints, left.as<BigInt>(), right.as<BigInt>());
}

template <typename Op>
Result<Value> apply_unary(Vm& vm, Code& code, const Op& op, Value value) {
  TRY_FAST(value);
  value = TRY(to_numeric(vm, value));
  TRY_FAST(value);
  if (value.is_number()) return Value::int32(~double_to_int32(value.as_number()));  // Only BitNot refuses a number.
  auto* operand = value.as<BigInt>();
  if constexpr (std::same_as<Op, op::Negate>) return operand->negate(vm);
  if constexpr (std::same_as<Op, op::BitNot>)
    return BigInt::apply(vm, BigIntOperator::Subtract, BigInt::from_int64(vm, -1), operand);
  return BigInt::apply(vm, BigIntOperator::Add, operand,
                       BigInt::from_int64(vm, std::same_as<Op, op::Increment> ? 1 : -1));
}

template <typename Op>
Result<Value> apply_comparison(Vm& vm, Code& code, const Op& op, Value left, Value right) {
  if (bool holds; FastPaths{vm, code}.test(op, holds, left, right)) return Value::boolean(holds);
  if (left.is_string() && right.is_string()) {
    if (Equality<Op>) return Value::boolean(String::equals(vm, left.as_string(), right.as_string()));
    return Value::boolean(relation_holds<Op>(left.as_string()->view(vm).compare(right.as_string()->view(vm)), 0));
  }
  if constexpr (StrictEquality<Op>) {
    return Value::boolean(strictly_equal(vm, left, right));
  } else if constexpr (Equality<Op>) {
    return Value::boolean(TRY(loosely_equal(vm, left, right)));
  } else {
    Ordering ordering = TRY(compare(vm, left, right));
    return Value::boolean(ordering != Ordering::Unordered && relation_holds<Op>(ordering, Ordering::Equal));
  }
}

}  // namespace

#define CONSTANT(name) \
  Result<Value> execute(Vm& vm, Code& code, const op::name& op) { return FastPaths{vm, code}.complete(op); }
#define NUMERIC(name)                                                                      \
  Result<Value> execute(Vm& vm, Code& code, const op::name& op, Value left, Value right) { \
    return apply_numeric(vm, code, op, left, right, BigIntOperator::name);                 \
  }
#define UNARY(name)                                                            \
  Result<Value> execute(Vm& vm, Code& code, const op::name& op, Value value) { \
    return apply_unary(vm, code, op, value);                                   \
  }
#define COMPARISON(name)                                                                           \
  Result<Value> execute(Vm& vm, Code& code, const op::name& op, Value left, Value right) {         \
    return apply_comparison(vm, code, op, left, right);                                            \
  }                                                                                                \
  Result<Value> execute(Vm& vm, Code& code, const op::JumpIf##name& op, Value left, Value right) { \
    return apply_comparison(vm, code, op, left, right);                                            \
  }

// clang-format off
CONSTANT(LoadUndefined) CONSTANT(LoadNull) CONSTANT(LoadEmpty) CONSTANT(LoadBoolean) CONSTANT(LoadInt)
CONSTANT(LoadNumber) CONSTANT(LoadString)
NUMERIC(Subtract) NUMERIC(Multiply) NUMERIC(Divide) NUMERIC(Remainder) NUMERIC(Power) NUMERIC(BitAnd) NUMERIC(BitOr)
NUMERIC(BitXor) NUMERIC(ShiftLeft) NUMERIC(ShiftRight)
UNARY(Negate) UNARY(BitNot) UNARY(Increment) UNARY(Decrement)
COMPARISON(Equal) COMPARISON(StrictEqual) COMPARISON(Less) COMPARISON(LessEqual) COMPARISON(Greater)
COMPARISON(GreaterEqual)

#undef COMPARISON
#undef UNARY
#undef NUMERIC
#undef CONSTANT

Result<Value> execute(Vm& vm, Code& code, const op::LoadBigInt& op) {
  // clang-format on
  Value& cached = code.caches[op.cache].access.value;
  if (cached.is_empty()) {
    cached = TRY(BigInt::parse(vm, code.strings[op.text]->flat_view()));
    vm.write_barrier(&code);
  }
  return cached;
}

Result<Value> execute(Vm& vm, Code& code, const op::Add& op, Value left, Value right) {
  if (left.is_string() && right.is_string()) return String::concat(vm, left.as_string(), right.as_string());
  if (left.is_object()) left = TRY(to_primitive(vm, left));
  if (right.is_object()) right = TRY(to_primitive(vm, right));
  if (!left.is_string() && !right.is_string()) return apply_numeric(vm, code, op, left, right, BigIntOperator::Add);
  String* head = TRY(to_string(vm, left));
  return String::concat(vm, head, TRY(to_string(vm, right)));
}

Result<Value> execute(Vm& vm, Code& code, const op::ShiftRightUnsigned& op, Value left, Value right) {
  return apply_numeric(vm, code, op, left, right, std::nullopt);
}

Result<Value> execute(Vm& vm, Code&, const op::InstanceOf&, Value left, Value right) {
  if (auto* function = right.as_if<Closure>()) {
    const PropertyAccess* known =
        SharedPropertyCache::find(vm, PropertyQuestion::Get, function->shape_id, WellKnown::hasInstance);
    Value method = known != nullptr && known->kind == PropertyAccess::Kind::Constant
                       ? known->value
                       : peek_cached(vm, function, WellKnown::hasInstance);
    if (!method.is_empty() && method.is<NativeFunction>() &&
        method.as<NativeFunction>()->id == NativeId::FunctionHasInstance) {
      if (!left.is_object()) return Value::boolean(false);
      if (Object* prototype = function->usual_prototype(vm)) {
        if (left.as_object()->shape(vm)->prototype() == prototype) return Value::boolean(true);
        return Value::boolean(TRY(inherits_from(vm, left.as_object(), prototype)));
      }
    }
  }
  return Value::boolean(TRY(instance_of(vm, left, right)));
}

Result<Value> execute(Vm&, Code&, const op::Not&, Value value) { return Value::boolean(!to_boolean(value)); }

Result<Value> execute(Vm& vm, Code&, const op::ToNumber&, Value value) {
  return value.is_number() ? value : Value::number(TRY(to_number_slowly(vm, value)));
}

Result<Value> execute(Vm& vm, Code&, const op::ToNumeric&, Value value) { return to_numeric(vm, value); }

Result<Value> execute(Vm& vm, Code&, const op::ToString&, Value value) { return to_string(vm, value); }

Result<Value> execute(Vm& vm, Code&, const op::ToObject&, Value value) { return to_object(vm, value); }

Result<Value> execute(Vm& vm, Code&, const op::ToPropertyKey&, Value value) {
  return value.is_object() ? to_primitive(vm, value, Hint::String) : value;
}

Result<Value> execute(Vm&, Code&, const op::TypeOf&, Value value) { return type_of(value); }

Result<Value> execute(Vm& vm, Code& code, const op::CoerceThis&, Value value) {
  if (value.is_nullish()) return code.realm->global.get();
  return to_object(vm, value);
}

}  // namespace retrace
