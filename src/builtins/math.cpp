// https://tc39.es/ecma262/#sec-math-object
#include <gmp.h>

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "builtins/spec.h"
#include "runtime/iteration.h"
#include "runtime/number.h"

namespace retrace {

namespace {

template <double (*kFunction)(double)>
Result<Value> math_unary(Vm& vm, const Call& call) {
  return Value::number(kFunction(TRY(to_number(vm, call[0]))));
}

template <double (*kFunction)(double), bool kRoundsPositiveDown = false>
Result<Value> math_rounding(Vm& vm, const Call& call) {
  Value argument = call[0];
  if (argument.is_int32()) return argument;
  if constexpr (kRoundsPositiveDown) {
    if (argument.is_number() && argument.as_double() > 0 && argument.as_double() < 0x1p31)
      return Value::int32(static_cast<int32_t>(argument.as_double()));
  }
  return math_unary<kFunction>(vm, call);
}

template <double (*kFunction)(double, double)>
Result<Value> math_binary(Vm& vm, const Call& call) {
  double left = TRY(to_number(vm, call[0]));
  return Value::number(kFunction(left, TRY(to_number(vm, call[1]))));
}

// https://tc39.es/ecma262/#sec-math.max and https://tc39.es/ecma262/#sec-math.min
template <double (*kPick)(double, double), int kSignOfNothing>
Result<Value> math_extreme(Vm& vm, const Call& call) {
  double result = kSignOfNothing * INFINITY;
  for (Value argument : call.arguments()) result = kPick(result, TRY(to_number(vm, argument)));
  return Value::number(result);
}

double absolute(double number) { return std::abs(number); }
double sign_of(double number) { return number > 0 ? 1 : number < 0 ? -1 : number; }
double cube_root(double number) { return static_cast<double>(cbrtl(number)); }  // glibc's cbrt(27) is not 3.
double round_to_float32(double number) { return static_cast<float>(number); }
double round_to_float16(double number) { return static_cast<_Float16>(number); }

// https://tc39.es/ecma262/#sec-math.clz32
Result<Value> math_clz32(Vm& vm, const Call& call) {
  return Value::int32(std::countl_zero(TRY(to_uint32(vm, call[0]))));
}

// https://tc39.es/ecma262/#sec-math.imul
Result<Value> math_imul(Vm& vm, const Call& call) {
  uint32_t left = TRY(to_uint32(vm, call[0]));
  return Value::int32(static_cast<int32_t>(left * TRY(to_uint32(vm, call[1]))));
}

// https://tc39.es/ecma262/#sec-math.hypot
Result<Value> math_hypot(Vm& vm, const Call& call) {
  long double squares = 0;  // Its range holds the square of any double.
  bool is_infinite = false;
  for (Value argument : call.arguments()) {
    long double number = TRY(to_number(vm, argument));
    is_infinite |= std::isinf(number);
    squares += number * number;
  }
  return Value::number(is_infinite ? INFINITY : static_cast<double>(std::sqrt(squares)));
}

// https://tc39.es/ecma262/#sec-math.random
Result<Value> math_random(Vm& vm, const Call&) { return Value::from_double(next_random(vm)); }

// A sum in fixed point, counted in the smallest double, and wide enough for 2^64 of the largest.
class ExactSum {
 public:
  void add(double number) {
    if (!std::isfinite(number)) {
      non_finite_ += number;
      return;
    }
    if (number != 0 || !std::signbit(number)) is_negative_zero_ = false;
    auto bits = std::bit_cast<uint64_t>(std::abs(number));
    uint64_t shift = std::max<uint64_t>(bits >> kFractionBits, 1) - 1;
    __uint128_t shifted = __uint128_t{bits - (shift << kFractionBits)} << (shift % 64);
    mp_limb_t limbs[]{static_cast<mp_limb_t>(shifted), static_cast<mp_limb_t>(shifted >> 64)};
    mp_limb_t* target = (number < 0 ? negative_ : positive_).data() + shift / 64;
    mpn_add(target, target, static_cast<mp_size_t>(kLimbCount - shift / 64), limbs, 2);
  }

  double rounded() const {
    if (non_finite_ != 0) return non_finite_;
    int order = mpn_cmp(positive_.data(), negative_.data(), kLimbCount);
    if (order == 0) return is_negative_zero_ ? -0.0 : 0.0;
    Limbs total;
    mpn_sub_n(total.data(), (order > 0 ? positive_ : negative_).data(), (order > 0 ? negative_ : positive_).data(),
              kLimbCount);
    size_t low = kLimbCount - 2;
    while (low > 0 && total[low + 1] == 0) --low;
    // The last bit stands for everything below it.
    bool is_inexact = mpn_scan1(total.data(), 0) < low * 64;
    __uint128_t leading = __uint128_t{total[low + 1]} << 64 | total[low] | (is_inexact ? 1 : 0);
    return std::copysign(std::ldexp(static_cast<double>(leading), static_cast<int>(low * 64) + kMinExponent), order);
  }

 private:
  static constexpr int kFractionBits = 52, kMinExponent = -1074;
  static constexpr size_t kLimbCount = 34;
  using Limbs = std::array<mp_limb_t, kLimbCount>;

  Limbs positive_{}, negative_{};
  double non_finite_ = 0;
  bool is_negative_zero_ = true;
};

// https://tc39.es/ecma262/#sec-math.sumprecise
Result<Value> math_sum_precise(Vm& vm, const Call& call) {
  ExactSum sum;
  TRY(iterate(vm, call[0], [&](Value value) -> Result<void> {
    if (!value.is_number()) return vm.type_error("{} is not a number", value);
    sum.add(value.as_number());
    return {};
  }));
  return Value::number(sum.rounded());
}

constexpr PropertySpec kProperties[]{
#define F(name, function) method(#function, math_unary<::function>, 1, NativeId::Math##name),
    LIBM_FUNCTIONS(F)
#undef F
        method("abs", math_unary<absolute>, 1, NativeId::MathAbs),
    method("atan2", math_binary<::atan2>, 2, NativeId::MathAtan2),
    method("cbrt", math_unary<cube_root>, 1),
    method("ceil", math_rounding<::ceil>, 1, NativeId::MathCeil),
    method("clz32", math_clz32, 1, NativeId::MathClz32),
    method("f16round", math_unary<round_to_float16>, 1),
    method("floor", math_rounding<::floor, true>, 1, NativeId::MathFloor),
    method("fround", math_unary<round_to_float32>, 1, NativeId::MathFround),
    method("hypot", math_hypot, 2),
    method("imul", math_imul, 2, NativeId::MathImul),
    method("max", math_extreme<number_max, -1>, 2, NativeId::MathMax),
    method("min", math_extreme<number_min, 1>, 2, NativeId::MathMin),
    method("pow", math_binary<number_power>, 2, NativeId::MathPow),
    method("random", math_random, 0, NativeId::MathRandom),
    method("round", math_rounding<number_round>, 1, NativeId::MathRound),
    method("sign", math_unary<sign_of>, 1),
    method("sqrt", math_unary<::sqrt>, 1, NativeId::MathSqrt),
    method("sumPrecise", math_sum_precise, 1),
    method("trunc", math_rounding<::trunc, true>, 1, NativeId::MathTrunc),
    constant("E", std::numbers::e),
    constant("LN10", std::numbers::ln10),
    constant("LN2", std::numbers::ln2),
    constant("LOG10E", std::numbers::log10e),
    constant("LOG2E", std::numbers::log2e),
    constant("PI", std::numbers::pi),
    constant("SQRT1_2", std::numbers::sqrt2 / 2),
    constant("SQRT2", std::numbers::sqrt2),
    to_string_tag("Math"),
};

}  // namespace

constinit const ObjectSpec kMathSpec{.properties = kProperties};

}  // namespace retrace
