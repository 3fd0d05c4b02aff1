// The built-ins that the interpreter and the compilers know by more than their entry point.
#pragma once

#include <cstdint>

namespace retrace {

// Math functions of one number that are exactly the C function of the same name.
// clang-format off
#define LIBM_FUNCTIONS(F)                                                                                              \
  F(Acos, acos) F(Acosh, acosh) F(Asin, asin) F(Asinh, asinh) F(Atan, atan) F(Atanh, atanh) F(Cos, cos) F(Cosh, cosh)  \
  F(Exp, exp) F(Expm1, expm1) F(Log, log) F(Log1p, log1p) F(Log10, log10) F(Log2, log2) F(Sin, sin) F(Sinh, sinh)      \
  F(Tan, tan) F(Tanh, tanh)

enum class NativeId : uint8_t {
  None,
#define F(name, function) Math##name,
  LIBM_FUNCTIONS(F)
#undef F
  MathAbs, MathAtan2, MathCeil, MathClz32, MathFloor, MathFround, MathImul, MathMax, MathMin, MathPow, MathRandom,
  MathRound, MathSqrt, MathTrunc,
  StringCharAt, StringCharCodeAt, StringCodePointAt, StringFromCharCode,
  ArrayConstructor, ArrayIsArray, ArrayPop, ArrayPush, ArrayValues,
  FunctionApply, FunctionCall, FunctionHasInstance, ReflectApply, Eval,
  ArrayIteratorNext, StringIteratorNext, MapIteratorNext, SetIteratorNext, IteratorHelperNext, GeneratorNext,
  PromiseSpecies, TypedArrayLength, HostFunction,
};
// clang-format on

}  // namespace retrace
