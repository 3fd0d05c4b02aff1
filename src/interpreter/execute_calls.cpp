// Calling and constructing, and throwing and catching.
#include "interpreter/evaluate.h"
#include "interpreter/execute.h"
#include "interpreter/fast_paths.h"
#include "interpreter/subject.h"
#include "runtime/async_iteration.h"
#include "runtime/errors.h"
#include "runtime/operations.h"

namespace retrace {

namespace {

[[gnu::cold, gnu::noinline]] Thrown is_not(Vm& vm, const Code& code, const void* op, Value callee, const char* what) {
  return vm.type_error("{} is not a {}", subject_of(vm, code, op, callee), what);
}

[[gnu::cold, gnu::noinline]] Thrown not_a_constructor(Vm& vm, const Code& code, const void* op, Value callee) {
  // Only `super()` constructs something that the source does not spell out.
  if (has_subject(code, op)) return is_not(vm, code, op, callee, "constructor");
  bool extends_null = callee == Value(vm.intrinsic(Intrinsic::FunctionPrototype));
  std::string owner = code.info->is_class() && !code.info->name.empty() ? code.info->name : "anonymous class";
  return vm.type_error("Super constructor {} of {} is not a constructor", extends_null ? Value::null() : callee, owner);
}

Call call_of(Value* slots, bytecode::operand::Range range, Value new_target = Value::undefined()) {
  return {slots, range.count - Call::kFirstArgument, new_target};
}

}  // namespace

Result<Value> execute(Vm& vm, Code& code, const op::Call& op, Value* slots) {
  if (!is_callable(slots[Call::kCalleeSlot])) return is_not(vm, code, &op, slots[Call::kCalleeSlot], "function");
  return invoke(vm, call_of(slots, op.slots));
}

Result<Value> execute(Vm& vm, Code& code, const op::Construct& op, Value* slots, Value new_target) {
  if (!is_constructor(slots[Call::kCalleeSlot])) return not_a_constructor(vm, code, &op, slots[Call::kCalleeSlot]);
  return construct(vm, call_of(slots, op.slots, new_target));
}

Result<Value> execute(Vm& vm, Code& code, const op::CallSpread& op, Value callee, Value receiver, Value arguments) {
  if (!is_callable(callee)) return is_not(vm, code, &op, callee, "function");
  return call_with_list(vm, callee, receiver, arguments.as_object()->elements());
}

Result<Value> execute(Vm& vm, Code& code, const op::ConstructSpread& op, Value callee, Value new_target,
                      Value arguments) {
  if (!is_constructor(callee)) return not_a_constructor(vm, code, &op, callee);
  return construct_with_list(vm, callee, arguments.as_object()->elements(), new_target);
}

Result<Value> execute(Vm& vm, Code& code, const op::CallEval& op, Value* slots, Value scope) {
  Call call = call_of(slots, op.slots);
  Value callee = slots[Call::kCalleeSlot];
  if (!is_callable(callee)) return is_not(vm, code, &op, callee, "function");
  std::span<const Value> arguments = op.spread != 0 ? call[0].as_object()->elements() : call.arguments();
  if (callee != Value(vm.intrinsic(Intrinsic::Eval))) return call_with_list(vm, callee, call.receiver(), arguments);
  return direct_eval(vm, arguments.empty() ? Value::undefined() : arguments[0], code, op.site, scope);
}

Result<void> execute(Vm& vm, Code& code, const op::RequireNewTarget& op, Value new_target) {
  TRY_FAST(new_target);
  if (code.info->name.empty()) return vm.type_error("Class constructors cannot be invoked without 'new'");
  return vm.type_error("Class constructor {} cannot be invoked without 'new'", code.info->name);
}

Result<Value> execute(Vm& vm, Code&, const op::DerivedResult&, Value value, Value receiver) {
  if (value.is_object()) return value;
  if (value.is_undefined() && !receiver.is_empty()) return receiver;
  // The specification throws these after the constructor has returned, so they belong to the caller's realm.
  RealmScope realm(vm, walk_stack(vm.top_frame, 2).back().code->realm);
  if (!value.is_undefined()) return vm.type_error("Derived constructors may only return object or undefined");
  return vm.reference_error(
      "Must call super constructor in derived class before accessing 'this' or returning from derived constructor");
}

Result<void> execute(Vm& vm, Code& code, const op::Throw& op, Value value) {
  return throw_from(vm, value, {&code, code.body->offset_of(reinterpret_cast<const bytecode::Instruction*>(&op))});
}

Result<Value> execute(Vm& vm, Code&, const op::Catch&) { return vm.take_exception(); }

Result<Value> execute(Vm& vm, Code&, const op::NewSuppressedError&, Value error, Value suppressed) {
  return create_suppressed_error(vm, error, suppressed);
}

}  // namespace retrace
