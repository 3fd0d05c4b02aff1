// The meaning of each value op, written once. The interpreter calls these wherever it has no fast path of its own, and
// so does compiled code.
//
// The function for an op takes the Vm, the Code and the instruction, and then its In and Range operands in order (a
// Range as a pointer to its first value). It never looks at the frame's registers or pc, since a function that was
// inlined has no frame. Only the ops of a body that needs_frame may use vm.top_frame.
#pragma once

#include <type_traits>

#include "bytecode/ops.h"
#include "runtime/result.h"

namespace retrace {

struct Accessor;
class Code;
class Shape;
class Vm;

// clang-format off
#define EXECUTE_PARAMETER(kind, name) EXECUTE_PARAMETER_##kind(name)
#define EXECUTE_PARAMETER_In(name) , Value name
#define EXECUTE_PARAMETER_Range(name) , Value* name
#define EXECUTE_PARAMETER_Out(name)
#define EXECUTE_PARAMETER_Name(name)
#define EXECUTE_PARAMETER_Cache(name)
#define EXECUTE_PARAMETER_Index(name)
#define EXECUTE_PARAMETER_Int(name)
#define EXECUTE_PARAMETER_Small(name)

// A Result<Value> for an op that has a result, else a Result<void>.
template <typename Op>
using ResultOf = Result<std::conditional_t<requires(Op op) { op.result; }, Value, void>>;

#define OP(name, ...)                                                                       \
  ResultOf<bytecode::op::name> execute(Vm& vm, Code& code, const bytecode::op::name& op     \
                                       BYTECODE_EACH(EXECUTE_PARAMETER, __VA_ARGS__));
BYTECODE_VALUE_OPS(OP)
#undef OP
// clang-format on

// What NewObject gives, in the current realm.
Shape* literal_shape(Vm& vm, uint32_t expected_properties);
// Of an `arguments` that maps no parameter. Its slots are `length`, the callee or else that accessor, and the iterator.
Shape* arguments_shape(Vm& vm, bool has_callee);
Accessor* forbidden_callee(Vm& vm);

// The tests of the comparing jumps, as booleans, before `when` is applied.
Result<Value> execute(Vm& vm, Code& code, const bytecode::op::JumpIfEqual& op, Value left, Value right);
Result<Value> execute(Vm& vm, Code& code, const bytecode::op::JumpIfStrictEqual& op, Value left, Value right);
Result<Value> execute(Vm& vm, Code& code, const bytecode::op::JumpIfLess& op, Value left, Value right);
Result<Value> execute(Vm& vm, Code& code, const bytecode::op::JumpIfLessEqual& op, Value left, Value right);
Result<Value> execute(Vm& vm, Code& code, const bytecode::op::JumpIfGreater& op, Value left, Value right);
Result<Value> execute(Vm& vm, Code& code, const bytecode::op::JumpIfGreaterEqual& op, Value left, Value right);

}  // namespace retrace
