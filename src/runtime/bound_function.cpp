#include "runtime/bound_function.h"

#include <algorithm>

#include "runtime/vm.h"

namespace retrace {

namespace {

Result<Value> enter_target(Vm& vm, const BoundFunction& bound, const Call& call, std::span<const Value> arguments) {
  if (!call.is_construct()) return call_with_list(vm, bound.target, bound.receiver, arguments);
  return construct_with_list(vm, bound.target, arguments,
                             call.new_target == Value(&bound) ? bound.target : call.new_target);
}

Result<Value> enter_bound(Vm& vm, const Call& call) {
  const auto& bound = *static_cast<BoundFunction*>(call.callee());
  if (bound.arguments == nullptr) return enter_target(vm, bound, call, call.arguments());

  constexpr size_t kMaxOnStack = 8;
  Value on_stack[kMaxOnStack];
  size_t count = bound.arguments->size + call.count;
  Value* joined = count <= kMaxOnStack ? on_stack : reinterpret_cast<Value*>(ValueArray::create(vm, count) + 1);
  std::ranges::copy(call.arguments(), std::ranges::copy(bound.arguments->values(), joined).out);
  return enter_target(vm, bound, call, {joined, count});
}

}  // namespace

// https://tc39.es/ecma262/#sec-boundfunctioncreate
Result<BoundFunction*> BoundFunction::create(Vm& vm, Object* target, Value receiver, std::span<const Value> arguments) {
  Object* prototype = TRY(target->get_prototype(vm));
  ValueArray* saved = arguments.empty() ? nullptr : ValueArray::create(vm, arguments.size());
  for (size_t index = 0; index < arguments.size(); ++index) (*saved)[index].initialize(arguments[index]);
  auto* bound = make_object<BoundFunction>(vm, prototype, 2);
  bound->flags = target->flags & (kCallable | kConstructor);
  bound->entry = enter_bound;
  bound->target = target;
  bound->receiver = receiver;
  bound->arguments = saved;
  return bound;
}

}  // namespace retrace
