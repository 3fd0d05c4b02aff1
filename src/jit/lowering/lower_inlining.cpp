// Inlining. A callee's registers are more slots of the state, so a call and a return are only edges.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

// A link, if the value is known to be a closure of that code. Else null.
Node* Lowering::known_code(Node* callee) {
  if (callee->rep != Rep::Tagged) return nullptr;
  if (const Cell* cell = cell_of(callee)) return cell->is<Closure>() ? ask(QueryKind::CodeOfClosure, callee) : nullptr;
  Node* code = ir_.known_as(Op::LoadFixed, Rep::Word, {callee}, offsetof(Closure, code));
  return code != nullptr && cell_of(code) != nullptr ? code : nullptr;
}

std::optional<uint32_t> Lowering::inlined_context(Code& callee, const Invocation& call) {
  if (site_->has(Site::kThrew)) return std::nullopt;
  std::span<Code*> callbacks = graph_.make_array<Code*>(call.arguments.size());
  for (size_t index = 0; index < callbacks.size(); ++index) {
    const Cell* cell = cell_of(call.arguments[index]);
    Node* code = cell == nullptr ? known_code(call.arguments[index]) : nullptr;
    if (code != nullptr) callbacks[index] = cell_of<Code>(code);
    if (cell != nullptr && cell->is<Closure>()) callbacks[index] = static_cast<const Closure*>(cell)->code;
  }
  std::optional<uint32_t> inlined = input_.evidence.inlined_context(position_, callee, callbacks);
  bool fits = inlined && (!callee.body->needs_frame || contexts_[*inlined].end - contexts_[*inlined].kept ==
                                                           Call::kFirstArgument + callbacks.size());
  return fits ? inlined : std::nullopt;
}

// `code` is a link.
bool Lowering::inline_call(Node* code, const Invocation& call) {
  std::optional<uint32_t> inlined = inlined_context(*cell_of<Code>(code), call);
  if (!inlined) return false;
  context_links_.resize(contexts_.size());
  Node* entered = context_links_[*inlined] = try_ask(QueryKind::Enter, code, context_link(), *inlined).value().value;
  const Context& child = contexts_[*inlined];
  // Its scope may be read only where it is known to be a closure.
  Node* closure =
      code->op == Op::Bound && code->inputs[0]->origin() == call.callee->origin() ? code->inputs[0] : call.callee;
  Node* scope = cell_of(closure) != nullptr
                    ? try_ask(QueryKind::ScopeOfClosure, closure, entered).value().value
                    : ir_.emit_as(Op::LoadFixed, Rep::Tagged, {closure}, offsetof(Closure, scope));
  enter_context(child, closure, scope, call.receiver, call.new_target != nullptr ? call.new_target : undefined());
  auto pass = [&](uint32_t slot, Node* value) { state_.slots[slot] = {unboxed(value), true}; };
  for (uint32_t index = 0; index < child.code->parameter_count; ++index)
    pass(child.base + bytecode::kFirstParameter + index,
         index < call.arguments.size() ? call.arguments[index] : undefined());
  for (uint32_t index = 0; child.kept + index < child.end; ++index) {
    pass(child.kept + index, index >= Call::kFirstArgument ? call.arguments[index - Call::kFirstArgument]
                             : index == Call::kThisSlot    ? call.receiver
                                                           : closure);
  }
  go_to({*inlined, 0});
  return true;
}

bool Lowering::lower_return() {
  const Context& callee = context();
  if (callee.depth == 0) return ir_.emit(Op::ReturnValue, {ir_.box(in_[0].node)}), true;
  auto return_value = [&](Node* value) {
    if (callee.result) state_.slots[contexts_[callee.call.context].base + *callee.result] = {unboxed(value), true};
    go_to({callee.call.context, callee.return_offset});
  };
  if (!callee.gives_receiver) return return_value(in_[0].node), true;
  fork(
      has_type(in_[0].node, types::kObject), [&] { return_value(in_[0].node); },
      [&] { return_value(state_.slots[callee.kept + Call::kThisSlot].value); });
  return true;
}

}  // namespace retrace::jit
