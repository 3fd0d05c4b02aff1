// Built-ins that are done in line, or called as C functions on unboxed arguments.
#include <cmath>

#include "jit/lowering/lowering.h"
#include "runtime/number.h"

namespace retrace::jit {

bool Lowering::lower_native(NativeId id, Node* receiver, std::span<Node* const> arguments) {
  auto argument = [&](size_t index) { return expecting(arguments[index], site_->operands[index + 1]); };
  Operand self = expecting(receiver, site_->operands[0]);
  size_t count = arguments.size();
  if (id == NativeId::ArrayPush) return count == 1 && lower_push(self, arguments[0]);
  if (id == NativeId::ArrayPop) return lower_pop(self);
  if (id == NativeId::ArrayIsArray) return count > 0 && lower_is_array(ir_.box(arguments[0]));
  if (id == NativeId::MathRandom)
    return give(ir_.emit_as(Op::CallQuiet, Rep::Double, {helper(next_random, "random"), vm_pointer()}));

  if (count == 0 || count > 2 || !argument(0).is(types::kNumber) || !argument(count - 1).is(types::kNumber))
    return false;
  switch (id) {
    case NativeId::StringCharAt:
    case NativeId::StringCharCodeAt:
    case NativeId::StringCodePointAt:
      return self.is(types::kString) && lower_character(id, self, argument(0));
    case NativeId::StringFromCharCode:
      return count == 1 && give(character_string(truncated(argument(0))));
    default: {
      Node* result = count == 1 ? lower_math(id, argument(0)) : lower_math(id, argument(0), argument(1));
      return result != nullptr && give(result);
    }
  }
}

Node* Lowering::lower_math(NativeId id, Operand argument) {
  auto call = [&](double (*function)(double), std::string_view name) {
    return ir_.emit_as(Op::CallPure, Rep::Double, {helper(function, name), as_double(argument)});
  };
  auto round = [&](Rounding rounding) {
    if (argument.is(types::kInt32)) return as_int32(argument);
    return from_double(ir_.emit(Op::RoundDouble, {as_double(argument)}, static_cast<int64_t>(rounding)));
  };
  switch (id) {
// A helper must be in the engine's own binary, where another run can find it.
#define F(name, function)    \
  case NativeId::Math##name: \
    return call([](double number) { return ::function(number); }, #function);
    LIBM_FUNCTIONS(F)
#undef F
    case NativeId::MathAbs:
      if (argument.is(types::kInt32) && expects_int32()) return ir_.emit(Op::AbsInt32, {as_int32(argument)});
      return ir_.emit(Op::AbsDouble, {as_double(argument)});
    case NativeId::MathFloor:
      return round(Rounding::Down);
    case NativeId::MathCeil:
      return round(Rounding::Up);
    case NativeId::MathTrunc:
      return round(Rounding::TowardZero);
    case NativeId::MathRound:
      return argument.is(types::kInt32) ? as_int32(argument) : from_double(call(number_round, "round"));
    case NativeId::MathSqrt:
      return ir_.emit(Op::SqrtDouble, {as_double(argument)});
    case NativeId::MathFround:
      return ir_.emit(Op::RoundToFloat, {as_double(argument)});
    case NativeId::MathClz32:
      return ir_.emit(Op::LeadingZeros, {truncated(argument)});
    default:
      return nullptr;
  }
}

Node* Lowering::lower_math(NativeId id, Operand left, Operand right) {
  bool are_int32 = left.is(types::kInt32) && right.is(types::kInt32);
  auto call = [&](double (*function)(double, double), std::string_view name) {
    return ir_.emit_as(Op::CallPure, Rep::Double, {helper(function, name), as_double(left), as_double(right)});
  };
  switch (id) {
    case NativeId::MathAtan2:
      return call([](double y, double x) { return ::atan2(y, x); }, "atan2");
    case NativeId::MathPow:
      return are_int32 ? from_double(call(number_power, "power")) : call(number_power, "power");
    case NativeId::MathImul:
      return ir_.emit(Op::MulWrapping, {truncated(left), truncated(right)});
    case NativeId::MathMin:
      return are_int32 ? ir_.emit(Op::MinInt32, {as_int32(left), as_int32(right)}) : call(number_min, "min");
    case NativeId::MathMax:
      return are_int32 ? ir_.emit(Op::MaxInt32, {as_int32(left), as_int32(right)}) : call(number_max, "max");
    default:
      return nullptr;
  }
}

// A proxy would have to be asked.
bool Lowering::lower_is_array(Node* value) {
  auto is_kind = [&](Node* cell, CellKind kind) { return ir_.emit(Op::HasKind, {cell}, static_cast<int64_t>(kind)); };
  auto of_cell = [&] {
    Node* cell = ir_.pin(value, types::kCell);
    ir_.guard(is_kind(cell, CellKind::Proxy), false);
    fork(is_kind(cell, CellKind::Array), [&] { give(ir_.boolean(true)); }, [&] { give(ir_.boolean(false)); });
  };
  fork(has_type(value, types::kCell), of_cell, [&] { give(ir_.boolean(false)); });
  return true;
}

bool Lowering::lower_push(Operand array, Node* value) {
  return dispatch_on_shape(array, [&](Node* shape, Node* object) {
    if (cell_of<Shape>(shape)->object_class().kind != CellKind::Array || !assume_plain_elements(shape)) return false;
    Node* length = load_length(load_elements(object));
    store_element(object, ir_.emit(Op::ExtendElements, {object, length}), length, value);
    return give(ir_.emit(Op::AddWrapping, {length, ir_.int32(1)}));
  });
}

bool Lowering::lower_pop(Operand array) {
  return dispatch_on_shape(array, [&](Node* shape, Node* object) {
    if (cell_of<Shape>(shape)->object_class().kind != CellKind::Array || !cell_of<Shape>(shape)->has_plain_elements())
      return false;
    Node* elements = load_elements(object);
    Node* last = ir_.emit(Op::SubWrapping, {load_length(elements), ir_.int32(1)});
    Node* value = load_present_element(object, last);
    store_element(object, elements, last, constant(Value::empty()));
    ir_.emit(Op::StoreLength, {elements, last}, ElementsHeader::kLengthOffset);
    return give(value);
  });
}

}  // namespace retrace::jit
