// Inlining. A callee's registers are more slots of the state, so a call and a return are only edges.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

std::span<Node*> Lowering::read_range(bytecode::operand::Range range) {
  std::span<Node*> values = graph_.make_array<Node*>(range.count);
  for (uint16_t index = 0; index < range.count; ++index) values[index] = read(range.first + index);
  return values;
}

// The context in which the function was recorded as called from here.
std::optional<uint32_t> Lowering::inlined_context(Value callee) const {
  if (!callee.is<Closure>()) return std::nullopt;
  std::optional<uint32_t> inlined = contexts_.find(position_, callee.as<Closure>()->code);
  return inlined && !input_.region.sites_in(*inlined).empty() ? inlined : std::nullopt;
}

bool Lowering::lower_call(const op::Call& instruction) {
  std::span<Object* const> callees = site_->callees.all();
  if (site_->is_generic() || callees.empty()) return false;
  std::span<Node*> slots = read_range(instruction.slots);
  if (site_->key != nullptr) {
    guard_identity(slots[Call::kCalleeSlot], site_->key);
    slots = slots.subspan(1);
  }
  Node* callee = ir_.box(slots[Call::kCalleeSlot]);
  Node* receiver = slots.size() > Call::kThisSlot ? slots[Call::kThisSlot] : undefined();
  std::span<Node*> arguments = slots.subspan(std::min<size_t>(slots.size(), Call::kFirstArgument));

  auto lower_case = [&](Object* target, Node* checked) {
    if (std::optional<uint32_t> inlined = inlined_context(target)) return enter(*inlined, checked, receiver, arguments);
    return (target->kind == CellKind::NativeFunction &&
            lower_native(static_cast<NativeFunction*>(target)->id, receiver, arguments)) ||
           call_runtime();
  };
  if (Value known = constant_of(callee); !known.is_empty()) {
    bool is_expected = known.is<Closure>() || std::ranges::count(callees, known.as_object()) != 0;
    return is_expected && lower_case(known.as_object(), callee);
  }

  // Fresh closures of one function should share the code, so a closure is known by its Code and not by identity.
  bool is_by_code = std::ranges::all_of(callees, [](const Object* target) { return target->is<Closure>(); });
  if (is_by_code) callee = guard_kind(callee, CellKind::Closure);
  auto test_for = [&](Object* target) {
    if (!is_by_code) return ir_.emit(Op::SameWord, {callee, constant(target)});
    Node* actual = ir_.emit_as(Op::LoadFixed, Rep::Word, {callee}, offsetof(Closure, code));
    return ir_.emit(Op::SameWord, {actual, code_pointer(static_cast<Closure*>(target)->code)});
  };
  dispatch(callees, callee, test_for, lower_case);
  return true;
}

bool Lowering::lower_construct(const op::Construct& instruction) {
  if (site_->is_generic() || site_->callees.all().empty()) return false;
  std::span<Node*> slots = read_range(instruction.slots);
  Node* callee = ir_.box(slots[Call::kCalleeSlot]);
  auto test_for = [&](Object* target) { return ir_.emit(Op::SameWord, {callee, constant(target)}); };
  dispatch(site_->callees.all(), callee, test_for, [&](Object* target, Node*) {
    Object* new_target = site_->key != nullptr ? static_cast<Object*>(site_->key) : target;
    if (instruction.new_target != instruction.slots.first) guard_identity(in_[0].node, new_target);
    if (!construct_with(static_cast<Closure*>(target), new_target, slots.subspan(Call::kFirstArgument))) call_runtime();
  });
  return true;
}

bool Lowering::construct_with(Closure* callee, Object* new_target, std::span<Node* const> arguments) {
  std::optional<uint32_t> inlined = inlined_context(callee);
  if (!inlined) return false;
  Node* receiver = constant(Value::empty());
  if (std::optional<Register> instance = contexts_[*inlined].instance) {
    Shape* shape = new_target->shape(vm_);
    PropertyAccess access = analyze_get(vm_, shape, Atom::prototype);
    if (!new_target->is<Closure>() || access.kind != PropertyAccess::Kind::OwnSlot) return false;
    Value prototype = new_target->slot(access.location);
    if (!prototype.is_object()) return false;
    // The `prototype` of a class can never change.
    if (!static_cast<Closure*>(new_target)->code->info->is_class()) {
      Node* function = ir_.guard(has_shape(constant(new_target), shape), true, constant(new_target));
      guard_identity(load_slot(function, access.location), prototype.as_cell());
    }
    receiver = allocate_object(instance_shape(vm_, *callee->code, prototype.as_object()));
    write(*instance, receiver);
  }
  return enter(*inlined, constant(callee), receiver, arguments, constant(new_target));
}

bool Lowering::enter(uint32_t inlined, Node* callee, Node* receiver, std::span<Node* const> arguments,
                     Node* new_target) {
  const Context& child = contexts_[inlined];
  state_.slots.resize(child.end());
  auto pass = [&](uint32_t reg, Node* value) { state_.slots[child.base + reg] = {unboxed(value), true}; };
  Value known = constant_of(callee);
  pass(bytecode::kCalleeRegister, callee);
  pass(bytecode::kThisRegister, receiver);
  pass(bytecode::kNewTargetRegister, new_target != nullptr ? new_target : undefined());
  pass(bytecode::kScopeRegister, !known.is_empty()
                                     ? constant(known.as<Closure>()->scope)
                                     : ir_.emit_as(Op::LoadFixed, Rep::Tagged, {callee}, offsetof(Closure, scope)));
  for (uint32_t index = 0; index < child.code->body->parameter_count; ++index) {
    pass(bytecode::kFirstParameter + index, index < arguments.size() ? arguments[index] : undefined());
  }
  go_to({inlined, 0});
  return true;
}

bool Lowering::lower_return() {
  const Context& callee = context();
  uint32_t base = contexts_[callee.call.context].base;
  auto return_value = [&](Node* value) {
    if (callee.result) state_.slots[base + *callee.result] = {unboxed(value), true};
    go_to({callee.call.context, callee.return_offset});
  };
  if (!callee.instance) return return_value(in_[0].node), true;
  fork(
      has_type(in_[0].node, types::kObject), [&] { return_value(in_[0].node); },
      [&] { return_value(state_.slots[base + *callee.instance].value); });
  return true;
}

}  // namespace retrace::jit
