// https://tc39.es/ecma262/#sec-number-objects
#include "runtime/number.h"

#include <double-conversion/double-to-string.h>
#include <gmp.h>

#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <string>

#include "builtins/intl/intl.h"
#include "builtins/primitive_wrapper.h"
#include "builtins/spec.h"
#include "runtime/bigint.h"

namespace retrace {

namespace {

using Converter = double_conversion::DoubleToStringConverter;

constexpr Entry kThisNumber = this_primitive<CellKind::NumberObject, &Value::is_number>;
constexpr int kMaxDigits = 100;
static_assert(Converter::kMaxFixedDigitsAfterPoint >= kMaxDigits);

// https://tc39.es/ecma262/#sec-number-constructor-number-value
Result<Value> number_constructor(Vm& vm, const Call& call) {
  Value number = call.count == 0 ? Value::int32(0) : TRY(to_numeric(vm, call[0]));
  if (number.is_bigint()) number = Value::number(number.as<BigInt>()->to_double());
  return wrap_if_constructing(vm, call, number, Intrinsic::NumberPrototype);
}

bool is_finite(double number) { return std::isfinite(number); }
bool is_nan(double number) { return std::isnan(number); }
bool is_integer(double number) { return std::isfinite(number) && std::trunc(number) == number; }
bool is_safe_integer(double number) { return std::abs(number) <= kMaxSafeInteger && is_integer(number); }

// https://tc39.es/ecma262/#sec-number.isfinite, and the three after it.
template <bool (*kTest)(double)>
Result<Value> number_test(Vm&, const Call& call) {
  return Value::boolean(call[0].is_number() && kTest(call[0].as_number()));
}

String* format_digits(Vm& vm, bool (Converter::*format)(double, int, double_conversion::StringBuilder*) const,
                      double number, double digits) {
  std::array<char, kMaxDigits + 32> buffer;
  double_conversion::StringBuilder builder(buffer.data(), buffer.size());
  (Converter::EcmaScriptConverter().*format)(number, static_cast<int>(digits), &builder);
  return String::create(vm, builder.Finalize());
}

Result<void> check_digits(Vm& vm, const char* method, double digits, double minimum) {
  if (digits >= minimum && digits <= kMaxDigits) return {};
  return vm.range_error("{}() argument must be between {} and {}", method, minimum, double{kMaxDigits});
}

// https://tc39.es/ecma262/#sec-number.prototype.toexponential
Result<Value> number_to_exponential(Vm& vm, const Call& call) {
  double number = TRY(kThisNumber(vm, call)).as_number();
  double digits = TRY(to_integer_or_infinity(vm, call[0]));
  if (!std::isfinite(number)) return number_to_string(vm, number);
  TRY(check_digits(vm, "toExponential", digits, 0));
  return format_digits(vm, &Converter::ToExponential, number, call[0].is_undefined() ? -1 : digits);
}

// https://tc39.es/ecma262/#sec-number.prototype.tofixed
Result<Value> number_to_fixed(Vm& vm, const Call& call) {
  double number = TRY(kThisNumber(vm, call)).as_number();
  double digits = TRY(to_integer_or_infinity(vm, call[0]));
  TRY(check_digits(vm, "toFixed", digits, 0));
  if (!(std::abs(number) < 1e21)) return number_to_string(vm, number);
  return format_digits(vm, &Converter::ToFixed, number, digits);
}

// https://tc39.es/ecma262/#sec-number.prototype.toprecision
Result<Value> number_to_precision(Vm& vm, const Call& call) {
  double number = TRY(kThisNumber(vm, call)).as_number();
  double digits = TRY(to_integer_or_infinity(vm, call[0]));
  if (call[0].is_undefined() || !std::isfinite(number)) return number_to_string(vm, number);
  TRY(check_digits(vm, "toPrecision", digits, 1));
  return format_digits(vm, &Converter::ToPrecision, number, digits);
}

void append_whole(StringBuilder& builder, double whole, int radix) {
  std::array<char, DBL_MAX_EXP + 2> digits;
  if (whole < 0x1p63) {
    char* end = std::to_chars(digits.begin(), digits.end(), static_cast<int64_t>(whole), radix).ptr;
    return builder.append(std::string_view(digits.begin(), end));
  }
  mpz_t exact;
  mpz_init_set_d(exact, whole);
  builder.append(mpz_get_str(digits.data(), radix, exact));
  mpz_clear(exact);
}

// Gives digit values until they tell the number from its neighbours. Rounding the last one may carry into `whole`.
std::string fraction_digits(double magnitude, double& whole, int radix) {
  std::string digits;
  double rest = magnitude - whole;
  double tolerance = std::max((std::nextafter(magnitude, INFINITY) - magnitude) / 2, DBL_TRUE_MIN);
  while (rest >= tolerance) {
    rest *= radix;
    tolerance *= radix;
    auto digit = static_cast<char>(rest);
    rest -= digit;
    digits.push_back(digit);
    bool is_nearer_next = rest > 0.5 || (rest == 0.5 && digit % 2 == 1);
    if (!is_nearer_next || rest + tolerance <= 1) continue;
    while (!digits.empty() && ++digits.back() == radix) digits.pop_back();
    if (digits.empty()) ++whole;
    break;
  }
  return digits;
}

// https://tc39.es/ecma262/#sec-number.prototype.tostring
Result<Value> number_to_radix_string(Vm& vm, const Call& call) {
  double number = TRY(kThisNumber(vm, call)).as_number();
  double requested = call[0].is_undefined() ? 10 : TRY(to_integer_or_infinity(vm, call[0]));
  if (requested < 2 || requested > 36) return vm.range_error("toString() radix must be between 2 and 36");
  auto radix = static_cast<int>(requested);
  if (radix == 10 || !std::isfinite(number)) return number_to_string(vm, number);

  double magnitude = std::abs(number);
  double whole = std::floor(magnitude);
  std::string fraction = whole != magnitude ? fraction_digits(magnitude, whole, radix) : std::string();
  StringBuilder builder(vm);
  if (number < 0) builder.append(u'-');
  append_whole(builder, whole, radix);
  if (!fraction.empty()) builder.append(u'.');
  for (char digit : fraction) builder.append(static_cast<char16_t>(digit < 10 ? '0' + digit : 'a' + digit - 10));
  return builder.finish();
}

// https://tc39.es/ecma402/#sup-number.prototype.tolocalestring
Result<Value> number_to_locale_string(Vm& vm, const Call& call) {
  return intl::format_number(vm, TRY(kThisNumber(vm, call)), call[0], call[1]);
}

Object* create_prototype(Vm& vm, Object* parent) { return PrimitiveObject::create(vm, Value::int32(0), parent); }

constexpr PropertySpec kStatics[]{
    method("isFinite", number_test<is_finite>, 1),
    method("isInteger", number_test<is_integer>, 1),
    method("isNaN", number_test<is_nan>, 1),
    method("isSafeInteger", number_test<is_safe_integer>, 1),
    intrinsic("parseFloat", Intrinsic::ParseFloat),
    intrinsic("parseInt", Intrinsic::ParseInt),
    constant("MAX_VALUE", DBL_MAX),
    constant("MIN_VALUE", DBL_TRUE_MIN),
    constant("NaN", NAN),
    constant("NEGATIVE_INFINITY", -INFINITY),
    constant("POSITIVE_INFINITY", INFINITY),
    constant("MAX_SAFE_INTEGER", double{kMaxSafeInteger}),
    constant("MIN_SAFE_INTEGER", -double{kMaxSafeInteger}),
    constant("EPSILON", DBL_EPSILON),
};

constexpr PropertySpec kMethods[]{
    method("toExponential", number_to_exponential, 1),
    method("toFixed", number_to_fixed, 1),
    method("toPrecision", number_to_precision, 1),
    method("toString", number_to_radix_string, 1),
    method("valueOf", kThisNumber, 0),
    method("toLocaleString", number_to_locale_string, 0),
};

}  // namespace

constinit const ObjectSpec kNumberSpec{
    .name = "Number", .entry = number_constructor, .length = 1, .is_constructor = true, .properties = kStatics};
constinit const ObjectSpec kNumberPrototypeSpec{.properties = kMethods, .create = create_prototype};

}  // namespace retrace
