// Inlining. A callee's registers are more slots of the state, so a call and a return are only edges.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

std::span<Node*> Lowering::read_range(bytecode::operand::Range range) {
  std::span<Node*> values = graph_.make_array<Node*>(range.count);
  for (uint16_t index = 0; index < range.count; ++index) values[index] = read(range.first + index);
  return values;
}

// The context in which the function was recorded as called from here.
std::optional<uint32_t> Lowering::inlined_context(const Code* callee) const {
  std::optional<uint32_t> inlined = contexts_.find(position_, callee);
  return inlined && !input_.region.sites_in(*inlined).empty() ? inlined : std::nullopt;
}

std::optional<uint32_t> Lowering::open_context(Node* code) {
  std::optional<uint32_t> inlined = inlined_context(cell_of<Code>(code));
  if (inlined) context_links_[*inlined] = try_ask(QueryKind::Enter, code, context_link(), *inlined).value().value;
  return inlined;
}

bool Lowering::lower_call(const op::Call& instruction) {
  std::span<Cell* const> callees = site_->callees.all();
  if (site_->is_generic() || callees.empty()) return false;
  std::span<Node*> slots = read_range(instruction.slots);
  if (site_->key != nullptr) {
    guard_identity(slots[Call::kCalleeSlot], site_->key);
    slots = slots.subspan(1);
  }
  Node* callee = ir_.box(slots[Call::kCalleeSlot]);
  Node* receiver = slots.size() > Call::kThisSlot ? slots[Call::kThisSlot] : undefined();
  std::span<Node*> arguments = slots.subspan(std::min<size_t>(slots.size(), Call::kFirstArgument));
  if (cell_of(callee) != nullptr) return call_known(callee, receiver, arguments);

  if (std::ranges::all_of(callees, &Cell::is<Object>)) {
    dispatch(observed(callees), callee, callee,
             [&](Node* native, Node*) { return call_known(native, receiver, arguments) || call_runtime(); });
    return true;
  }

  // Fresh closures of one function should share the code, so a closure is known by its Code and not by identity.
  std::span<Node*> cases = graph_.make_array<Node*>(callees.size());
  for (size_t index = 0; index < callees.size(); ++index) {
    auto* code = static_cast<Code*>(callees[index]);
    std::optional<uint32_t> inlined = callees[index]->is<Object>() ? std::nullopt : inlined_context(code);
    if (!inlined) return false;
    cases[index] = link(links_.observe(Binding::of(code), *inlined));
  }
  Node* closure = guard_kind(callee, CellKind::Closure);
  Node* actual = ir_.emit_as(Op::LoadFixed, Rep::Word, {closure}, offsetof(Closure, code));
  auto enter_with = [&](Node* code, Node* checked) {
    std::optional<uint32_t> inlined = open_context(code);
    return inlined ? enter(*inlined, checked, receiver, arguments) : call_runtime();
  };
  if (cell_of(actual) != nullptr) return enter_with(actual, closure);
  dispatch(cases, actual, closure, enter_with);
  return true;
}

// The callee is a link.
bool Lowering::call_known(Node* callee, Node* receiver, std::span<Node* const> arguments) {
  if (cell_of(callee) == nullptr) return false;
  if (cell_of(callee)->kind == CellKind::NativeFunction) {
    NativeId id = cell_of<NativeFunction>(callee)->id;
    return instruction_->opcode == Opcode::Call && is_native(cell_of(callee), id) &&
           lower_native(id, receiver, arguments);
  }
  std::optional<uint32_t> inlined =
      cell_of(callee)->is<Closure>() ? open_context(ask(QueryKind::CodeOfClosure, callee)) : std::nullopt;
  return inlined && enter(*inlined, callee, receiver, arguments);
}

bool Lowering::lower_construct(const op::Construct& instruction) {
  if (site_->is_generic() || site_->callees.all().empty()) return false;
  std::span<Node*> slots = read_range(instruction.slots);
  Node* callee = ir_.box(slots[Call::kCalleeSlot]);
  dispatch(observed(site_->callees.all()), callee, callee, [&](Node* target, Node*) {
    Node* new_target = instruction.new_target == instruction.slots.first
                           ? target
                           : guard_identity(in_[0].node, site_->key != nullptr ? site_->key : cell_of(target));
    if (!construct_with(target, new_target, slots.subspan(Call::kFirstArgument))) call_runtime();
  });
  return true;
}

bool Lowering::construct_with(Node* callee, Node* new_target, std::span<Node* const> arguments) {
  std::optional<uint32_t> inlined = open_context(ask(QueryKind::CodeOfClosure, callee));
  if (!inlined) return false;
  Node* receiver = constant(Value::empty());
  if (std::optional<Register> instance = contexts_[*inlined].instance) {
    Node* prototype = prototype_of_instances(new_target);

    std::optional<Answer> shape =
        prototype != nullptr ? try_ask(QueryKind::InstanceShape, context_links_[*inlined], prototype) : std::nullopt;
    if (!shape) return false;
    receiver = allocate_object(shape->value);
    write(*instance, receiver);
  }
  return enter(*inlined, callee, receiver, arguments, new_target);
}

// Of a link to a closure. Null if its `prototype` is not plainly an object.
Node* Lowering::prototype_of_instances(Node* new_target) {
  if (std::optional<Answer> fixed = try_ask(QueryKind::ClassPrototype, new_target)) return fixed->value;
  if (!try_ask(QueryKind::Materialize, new_target)) return nullptr;
  auto* closure = cell_of<Closure>(new_target);
  Node* shape = observed(Binding::of(closure->shape(vm_)));
  Node* checked = ir_.guard(ir_.emit(Op::IsLinked, {load_shape(new_target), shape}), true, new_target);
  std::optional<Answer> found = try_ask(QueryKind::Get, shape, constant(atom(Atom::prototype)));
  if (!found || found->access.kind != PropertyAccess::Kind::OwnSlot) return nullptr;
  Value prototype = closure->slot(found->access.location());
  return prototype.is_object() ? guard_identity(load_slot(checked, found->access.location()), prototype.as_cell())
                               : nullptr;
}

bool Lowering::enter(uint32_t inlined, Node* callee, Node* receiver, std::span<Node* const> arguments,
                     Node* new_target) {
  const Context& child = contexts_[inlined];
  Node* scope = cell_of(callee) != nullptr
                    ? try_ask(QueryKind::ScopeOfClosure, callee, context_links_[inlined]).value().value
                    : ir_.emit_as(Op::LoadFixed, Rep::Tagged, {callee}, offsetof(Closure, scope));
  state_.slots.resize(child.end);
  auto pass = [&](uint32_t reg, Node* value) { state_.slots[child.base + reg] = {unboxed(value), true}; };
  pass(bytecode::kCalleeRegister, callee);
  pass(bytecode::kThisRegister, receiver);
  pass(bytecode::kNewTargetRegister, new_target != nullptr ? new_target : undefined());
  pass(bytecode::kScopeRegister, scope);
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
