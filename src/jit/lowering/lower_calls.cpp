// Calls. Each is taken as far towards a known target as the IR and the evidence allow; there it is inlined, or done in
// line if it is a built-in, or else made directly.
#include "jit/lowering/lowering.h"
#include "runtime/bound_function.h"

namespace retrace::jit {

namespace {
constexpr size_t kMaxBoundArguments = 8;
}

std::span<Node*> Lowering::read_range(bytecode::operand::Range range) {
  std::span<Node*> values = graph_.make_array<Node*>(range.count);
  for (uint16_t index = 0; index < range.count; ++index) values[index] = read(range.first + index);
  return values;
}

bool Lowering::lower_invocation() {
  Opcode opcode = instruction_->opcode;
  if (opcode == Opcode::CallSpread || opcode == Opcode::ConstructSpread) {
    std::optional<std::span<Node*>> arguments = known_elements(in_[2].node);
    if (!arguments || site_->is_generic()) return false;
    Node* callee = ir_.box(in_[0].node);
    if (opcode == Opcode::ConstructSpread) return lower_construct({callee, nullptr, *arguments, ir_.box(in_[1].node)});
    return call_by_evidence(
        {ir_.guard(ir_.emit(Op::IsObjectOfType, {callee}, 1), true, callee), in_[1].node, *arguments});
  }
  bool constructs = opcode == Opcode::Construct;
  std::span<Node*> slots =
      read_range(constructs ? instruction_->as<op::Construct>().slots : instruction_->as<op::Call>().slots);
  Invocation call{ir_.box(slots[Call::kCalleeSlot]), slots[Call::kThisSlot], slots.subspan(Call::kFirstArgument)};
  if (!constructs) return lower_call(call);
  call.new_target = ir_.box(in_[0].node);
  return lower_construct(call);
}

bool Lowering::lower_call(Invocation call) {
  if (input_.evidence.is_open_point(position_)) count_down(Countdown::OpenPoint, ExitKind::OpenPoint);
  if (!site_->has(Site::kKeyed)) return call_by_evidence(call);
  if (site_->is_generic() || site_->sole_key() == nullptr) return give(emit_call(call));
  call.callee = guard_identity(call.callee, site_->key);
  std::optional<Invocation> inner = forwarded(call);
  if (!inner) return give(emit_call(call));
  // The built-in has its own words for what cannot be called.
  inner->callee = ir_.box(inner->callee);
  if (cell_of(inner->callee) == nullptr || !is_callable(cell_of(inner->callee)))
    inner->callee = ir_.guard(ir_.emit(Op::IsObjectOfType, {inner->callee}, 1), true, inner->callee);
  return call_by_evidence(*inner);
}

// What a call of `call`, `apply` or Reflect.apply comes to, if its arguments are plain to see.
std::optional<Lowering::Invocation> Lowering::forwarded(const Invocation& call) {
  auto argument = [&](size_t index) { return index < call.arguments.size() ? call.arguments[index] : undefined(); };
  if (is_native(cell_of(call.callee), NativeId::FunctionCall))
    return Invocation{call.receiver, argument(0), call.arguments.subspan(call.arguments.empty() ? 0 : 1)};
  bool is_reflect = is_native(cell_of(call.callee), NativeId::ReflectApply);
  if (!is_reflect && !is_native(cell_of(call.callee), NativeId::FunctionApply)) return std::nullopt;
  std::optional<std::span<Node*>> arguments = known_elements(argument(is_reflect ? 2 : 1));
  if (!arguments) return std::nullopt;
  return Invocation{is_reflect ? argument(0) : call.receiver, argument(is_reflect ? 1 : 0), *arguments};
}

bool Lowering::call_by_evidence(const Invocation& call) {
  if (cell_of(call.callee) != nullptr) return call_known(call);
  if (Node* code = known_code(call.callee)) return call_closure(code, call);
  std::span<Cell* const> callees = site_->callees.all();
  if (site_->is_generic() || callees.empty()) return give(emit_call(call));

  if (site_->callees.is_complete() && std::ranges::all_of(callees, &Cell::is<Object>)) {
    dispatch(observed(callees), call.callee, call.callee,
             [&](Node* known, Node*) { call_known({known, call.receiver, call.arguments}); });
    return true;
  }
  if (std::ranges::any_of(callees, &Cell::is<Object>)) return give(emit_call(call));

  // Fresh closures of one function should share the code, so a closure is known by its Code and not by identity.
  std::vector<Node*> cases;
  for (Cell* callee : callees) {
    auto* code = static_cast<Code*>(callee);
    if (std::optional<uint32_t> inlined = inlined_context(*code, call))
      cases.push_back(link(links_.observe(Binding::of(code), *inlined)));
  }
  if (cases.empty()) return give(emit_call(call));
  Node* closure = guard_kind(call.callee, CellKind::Closure);
  Node* actual = ir_.emit_as(Op::LoadFixed, Rep::Word, {closure}, offsetof(Closure, code));
  std::function<void()> otherwise;
  if (cases.size() < site_->callees.count() || input_.evidence.is_open_point(position_))
    otherwise = [&] { give(emit_call(call, actual)); };
  auto enter = [&](Node* code, Node* checked) {
    ir_.assume(Op::LoadFixed, {checked}, offsetof(Closure, code), code);
    call_closure(code, {checked, call.receiver, call.arguments});
  };
  dispatch(cases, actual, closure, enter, otherwise);
  return true;
}

// The callee is a link.
bool Lowering::call_known(const Invocation& call) {
  const Cell* callee = cell_of(call.callee);
  if (callee->is<Closure>()) return call_closure(ask(QueryKind::CodeOfClosure, call.callee), call);
  if (callee->kind == CellKind::BoundFunction && call_bound(call)) return true;
  if (callee->kind == CellKind::NativeFunction && instruction_->opcode == Opcode::Call && !site_->is_generic()) {
    NativeId id = static_cast<const NativeFunction*>(callee)->id;
    if (is_native(callee, id) &&
        (id == NativeId::HostFunction ? lower_host_call(call) : lower_native(id, call.receiver, call.arguments)))
      return true;
  }
  return give(emit_call(call));
}

bool Lowering::call_bound(const Invocation& call) {
  const auto* bound = cell_of<BoundFunction>(call.callee);
  size_t count = bound->arguments != nullptr ? bound->arguments->size : 0;
  if (count > kMaxBoundArguments || !input_.trusts_constants) return false;
  std::span<Node*> slots = graph_.make_array<Node*>(Call::kFirstArgument + count + call.arguments.size());
  for (uint32_t index = 0; index < Call::kFirstArgument + count; ++index)
    slots[index] = ask(QueryKind::BoundSlot, call.callee, index);
  std::ranges::copy(call.arguments, slots.end() - std::ssize(call.arguments));
  return call_known({slots[Call::kCalleeSlot], slots[Call::kThisSlot], slots.subspan(Call::kFirstArgument)});
}

// `code` is a link.
bool Lowering::call_closure(Node* code, const Invocation& call) {
  return inline_call(code, call) || give(emit_call(call, code));
}

// With `code`, the callee is known to be a closure of it.
Node* Lowering::emit_call(const Invocation& call, Node* code) {
  std::span<Node*> slots = graph_.make_array<Node*>(Call::kFirstArgument + call.arguments.size());
  slots[Call::kCalleeSlot] = call.callee;
  slots[Call::kThisSlot] = call.receiver;
  std::ranges::copy(call.arguments, slots.begin() + Call::kFirstArgument);
  Node* area = pass_on_stack(slots);
  Node* record = ir_.stack_area(call.new_target != nullptr ? kCallRecordSize : 0, kCallRecordSize);
  ir_.emit(Op::Initialize, {record, ir_.int32(static_cast<int32_t>(call.arguments.size()))}, offsetof(Call, count));
  if (graph_.is_called && call.new_target == nullptr) {
    graph_.has_call_record = true;
  } else {
    ir_.emit(Op::Initialize, {record, area}, offsetof(Call, slots));
    ir_.emit(Op::Initialize, {record, call.new_target != nullptr ? call.new_target : undefined()},
             offsetof(Call, new_target));
  }

  const Cell* callee = cell_of(call.callee);
  if (callee != nullptr && callee->kind == CellKind::NativeFunction &&
      is_native(callee, static_cast<const NativeFunction*>(callee)->id))
    return call_throwing(Op::CallGeneric, std::array{ask(QueryKind::NativeEntry, call.callee), vm_pointer(), record},
                         types::kValue);
  return call_throwing(code != nullptr ? Op::CallCode : Op::CallValue,
                       std::array{code != nullptr ? code : ir_.refined(call.callee), record}, types::kValue,
                       offsetof(Code, machine_entry));
}

bool Lowering::lower_construct(Invocation call) {
  bool is_own_target = call.new_target->origin() == call.callee->origin();
  auto construct = [&](Node* callee, Node*) {
    Invocation known{callee, nullptr, call.arguments, is_own_target ? callee : call.new_target};
    if (cell_of(known.new_target) == nullptr && !site_->has(Site::kManyKeys) &&
        site_->has(Site::kKeyed) == (site_->key != nullptr))
      known.new_target = guard_identity(known.new_target, site_->key != nullptr ? site_->key : cell_of(callee));
    if (!construct_known(known)) call_runtime();
  };
  if (site_->is_generic()) return false;
  if (cell_of(call.callee) != nullptr) return construct(call.callee, nullptr), true;
  if (!site_->callees.is_complete()) return false;
  dispatch(observed(site_->callees.all()), call.callee, call.callee, construct);
  return true;
}

bool Lowering::construct_known(Invocation call) {
  const Cell* callee = cell_of(call.callee);
  if (!callee->is<Closure>() || !is_constructor(callee)) return false;
  Node* code = ask(QueryKind::CodeOfClosure, call.callee);
  if (cell_of<Code>(code)->info->kind == bytecode::FunctionKind::DerivedConstructor) {
    call.receiver = constant(Value::empty());
    return call_closure(code, call);
  }
  bool is_target_known = cell_of(call.new_target) != nullptr && cell_of(call.new_target)->is<Closure>();
  Node* prototype = is_target_known ? prototype_of_instances(call.new_target) : nullptr;
  std::optional<Answer> shape =
      prototype != nullptr ? try_ask(QueryKind::InstanceShape, code, prototype) : std::nullopt;
  if (!shape) return false;
  call.receiver = allocate_object(shape->value);
  if (inline_call(code, call)) return true;
  Node* result = emit_call(call, code);
  fork(has_type(result, types::kObject), [&] { give(ir_.pin(result, types::kObject)); }, [&] { give(call.receiver); });
  return true;
}

// Of a link to a closure. Null if its `prototype` is not plainly an object.
Node* Lowering::prototype_of_instances(Node* new_target) {
  if (std::optional<Answer> fixed = try_ask(QueryKind::ClassPrototype, new_target)) return fixed->value;
  if (!try_ask(QueryKind::Materialize, new_target)) return nullptr;
  auto* closure = cell_of<Closure>(new_target);
  Node* shape = observed(Binding::of(closure->shape(vm_)));
  Node* checked = ir_.guard(ir_.emit(Op::IsLinked, {load_shape(new_target), shape}), true, new_target);
  std::optional<Answer> found = try_ask(QueryKind::Get, below(checked, shape), constant(atom(Atom::prototype)));
  if (!found || found->access.kind != PropertyAccess::Kind::OwnSlot) return nullptr;
  Value prototype = closure->slot(found->access.location());
  return prototype.is_object() ? guard_identity(load_slot(checked, found->access.location()), prototype.as_cell())
                               : nullptr;
}

}  // namespace retrace::jit
