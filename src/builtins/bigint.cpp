// https://tc39.es/ecma262/#sec-bigint-objects
#include "runtime/bigint.h"

#include <cmath>

#include "builtins/intl/intl.h"
#include "builtins/spec.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-bigint-constructor-number-value
Result<Value> bigint_constructor(Vm& vm, const Call& call) {
  if (call.is_construct()) return vm.type_error("BigInt is not a constructor");
  if (call[0].is_int32()) return BigInt::from_int64(vm, call[0].as_int32());
  Value primitive = TRY(to_primitive(vm, call[0], Hint::Number));
  if (!primitive.is_number()) return to_bigint(vm, primitive);
  double number = primitive.as_number();
  if (!std::isfinite(number) || std::trunc(number) != number) {
    return vm.range_error("The number {} cannot be converted to a BigInt because it is not an integer", primitive);
  }
  return BigInt::from_double(vm, number);
}

// https://tc39.es/ecma262/#sec-bigint.asintn
template <bool IsSigned>
Result<Value> bigint_wrap(Vm& vm, const Call& call) {
  uint64_t bits = TRY(to_index(vm, call[0]));
  return TRY(to_bigint(vm, call[1]))->wrap(vm, bits, IsSigned);
}

// https://tc39.es/ecma262/#sec-thisbigintvalue
Result<BigInt*> this_bigint(Vm& vm, const Call& call) {
  if (call.receiver().is_kind(CellKind::BigIntObject)) {
    return call.receiver().as<PrimitiveObject>()->primitive.as<BigInt>();
  }
  return receiver_as<BigInt>(vm, call);
}

// https://tc39.es/ecma262/#sec-bigint.prototype.tostring
Result<Value> bigint_to_string(Vm& vm, const Call& call) {
  const BigInt* number = TRY(this_bigint(vm, call));
  double radix = call[0].is_undefined() ? 10 : TRY(to_integer_or_infinity(vm, call[0]));
  if (radix < 2 || radix > 36) return vm.range_error("toString() radix must be between 2 and 36");
  return number->to_string(vm, static_cast<int>(radix));
}

// https://tc39.es/ecma402/#sup-bigint.prototype.tolocalestring
Result<Value> bigint_to_locale_string(Vm& vm, const Call& call) {
  return intl::format_number(vm, TRY(this_bigint(vm, call)), call[0], call[1]);
}

Result<Value> bigint_value_of(Vm& vm, const Call& call) { return this_bigint(vm, call); }

constexpr PropertySpec kFunctions[]{method("asIntN", bigint_wrap<true>, 2), method("asUintN", bigint_wrap<false>, 2)};

constexpr PropertySpec kMethods[]{
    method("toLocaleString", bigint_to_locale_string, 0),
    method("toString", bigint_to_string, 0),
    method("valueOf", bigint_value_of, 0),
    to_string_tag("BigInt"),
};

}  // namespace

constexpr ObjectSpec kBigIntSpec{
    .name = "BigInt", .entry = bigint_constructor, .length = 1, .is_constructor = true, .properties = kFunctions};
constexpr ObjectSpec kBigIntPrototypeSpec{.properties = kMethods};

}  // namespace retrace
