#include "runtime/comparison.h"

#include <cmath>

#include "runtime/bigint.h"
#include "runtime/conversions.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

template <typename T>
Ordering order_of(T left, T right) {
  return left < right    ? Ordering::Less
         : left > right  ? Ordering::Greater
         : left == right ? Ordering::Equal
                         : Ordering::Unordered;
}

Ordering reversed(Ordering order) {
  return order == Ordering::Less ? Ordering::Greater : order == Ordering::Greater ? Ordering::Less : order;
}

// `right` is a primitive.
Result<Ordering> compare_bigint(Vm& vm, const BigInt* left, Value right) {
  if (right.is_bigint()) return BigInt::compare(left, right.as<BigInt>());
  if (!right.is_string()) return BigInt::compare(left, TRY(to_number(vm, right)));
  BigInt* parsed = TRY(BigInt::parse(vm, right.as_string()->view(vm)));
  return parsed != nullptr ? BigInt::compare(left, parsed) : Ordering::Unordered;
}

}  // namespace

bool strictly_equal(Vm& vm, Value left, Value right) {
  if (left.is_number()) return right.is_number() && left.as_number() == right.as_number();
  if (left == right) return true;
  if (!left.is_cell() || !right.is_kind(left.as_cell()->kind)) return false;
  if (left.is_string()) return String::equals(vm, left.as_string(), right.as_string());
  return left.is_bigint() && BigInt::compare(left.as<BigInt>(), right.as<BigInt>()) == Ordering::Equal;
}

bool same_value(Vm& vm, Value left, Value right) {
  if (left.is_number() && right.is_number()) return Value::number(left.as_number()) == Value::number(right.as_number());
  return strictly_equal(vm, left, right);
}

bool same_value_zero(Vm& vm, Value left, Value right) {
  if (left.is_double() && std::isnan(left.as_double())) return right.is_double() && std::isnan(right.as_double());
  return strictly_equal(vm, left, right);
}

// https://tc39.es/ecma262/#sec-islooselyequal
Result<bool> loosely_equal(Vm& vm, Value left, Value right) {
  if (left.is_nullish() || right.is_nullish()) return left.is_nullish() && right.is_nullish();
  if (left.is_cell() && right.is_kind(left.as_cell()->kind)) return strictly_equal(vm, left, right);
  if (left.is_object() && right.is_object()) return false;
  if (left.is_object()) return loosely_equal(vm, TRY(to_primitive(vm, left)), right);
  if (right.is_object()) return loosely_equal(vm, left, TRY(to_primitive(vm, right)));
  if (left.is_symbol() || right.is_symbol()) return false;
  return TRY(compare(vm, left, right)) == Ordering::Equal;
}

// https://tc39.es/ecma262/#sec-islessthan
Result<Ordering> compare(Vm& vm, Value left, Value right) {
  if (left.is_object()) left = TRY(to_primitive(vm, left, Hint::Number));
  if (right.is_object()) right = TRY(to_primitive(vm, right, Hint::Number));
  if (left.is_string() && right.is_string()) {
    return order_of(left.as_string()->view(vm).compare(right.as_string()->view(vm)), 0);
  }
  if (left.is_bigint()) return compare_bigint(vm, left.as<BigInt>(), right);
  if (right.is_bigint()) return reversed(TRY(compare_bigint(vm, right.as<BigInt>(), left)));
  double left_number = TRY(to_number(vm, left));
  return order_of(left_number, TRY(to_number(vm, right)));
}

}  // namespace retrace
