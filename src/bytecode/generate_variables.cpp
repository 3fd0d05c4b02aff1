// Finding, reading and writing variables.
#include "bytecode/generator.h"

namespace retrace::bytecode {

Generator::Binding Generator::resolve_own(const Variable& variable, uint32_t position) const {
  if (is_external(variable)) return resolve_outer(variable.name, position);
  OuterVariable description = OuterVariable::describe(variable);
  return {.name = variable.name,
          .where = variable.is_captured ? Binding::Where::Slot : Binding::Where::Register,
          .kind = variable.kind,
          .may_be_empty = description.may_be_empty(position),
          .is_constant = description.is_constant,
          .holder = static_cast<Register>(variable.is_captured ? variable.scope->location : variable.location),
          .slot = variable.location,
          .position = position};
}

Generator::Binding Generator::resolve_outer(Name* name, uint32_t position) const {
  Binding binding{.name = name, .holder = kScopeRegister, .position = position};
  for (const ScopeLink* link = &surroundings_.link; link->scope; link = &link->scope->parent, ++binding.depth) {
    if (link->created_at != syntax::kNoPosition) position = link->created_at;
    const OuterVariable* variable = link->scope->find(name);
    if (!variable) continue;
    binding.where = Binding::Where::Slot;
    binding.kind = variable->kind;
    binding.may_be_empty = variable->may_be_empty(position);
    binding.is_constant = variable->is_constant;
    binding.slot = variable->slot;
    break;
  }
  return binding;
}

// How many of this function's open scopes inside that one exist at run time. Null counts them all.
uint32_t Generator::own_scopes_inside(const Scope* scope) const {
  uint32_t count = 0;
  for (const Scope* open = environment_.scope; open != scope; open = open->parent) {
    count += open->size > 0 ? 1 : 0;
    if (open->kind == syntax::ScopeKind::Function) break;
  }
  return count;
}

Generator::Binding Generator::resolve(const ast::Identifier& identifier) const {
  const Variable* variable = identifier.variable;
  if (variable && is_external(*variable)) variable = nullptr;
  Binding binding =
      variable ? resolve_own(*variable, identifier.start) : resolve_outer(identifier.name, identifier.start);
  const OuterScope* scope = environment_.chain.get();
  if (!scope || !scope->is_dynamic || !identifier.name->is_spelled_by_user()) [[likely]] {
    return binding;
  }
  uint32_t passed = variable ? own_scopes_inside(variable->scope) : own_scopes_inside(nullptr) + binding.depth;
  // A function's own name is outside the variables that an eval adds to it.
  if (binding.kind == VariableKind::FunctionName && binding.where == Binding::Where::Slot) ++passed;
  for (uint32_t depth = 0; depth < passed; ++depth, scope = scope->parent.scope.get()) {
    if (scope->object != OuterScope::Object::None) binding.object_span = depth + 1;
  }
  return binding;
}

// Gives a new register with the first object that has the name, or Empty. A call gets its receiver too.
Register Generator::find_object(const Binding& binding, std::optional<Register> receiver) {
  if (binding.object_span == 0) return 0;
  Register object = new_register();
  Temporaries temporaries(*this);
  Register has_name = new_register();
  Label found;
  Label found_in_with;
  mark(binding.position);
  const OuterScope* scope = environment_.chain.get();
  for (uint32_t depth = 0; depth < binding.object_span; ++depth, scope = scope->parent.scope.get()) {
    if (scope->object == OuterScope::Object::None) continue;
    bool is_with = scope->object == OuterScope::Object::With;
    emit<op::GetScopedConstant>(object, environment_.holder, depth, OuterScope::kObjectSlot);
    emit<op::HasBinding>(has_name, object, name(binding.name), is_with);
    jump<op::JumpIfTruthy>(is_with && receiver ? found_in_with : found, has_name, true);
  }
  emit<op::LoadEmpty>(object);
  if (found_in_with.last_jump != Label::kUnused) {
    jump(found);
    bind(found_in_with);
    move(*receiver, object);
  }
  bind(found);
  return object;
}

void Generator::check_initialized(const Binding& binding, Register value) {
  if (!binding.may_be_empty) return;
  mark(binding.position);
  emit<op::CheckInitialized>(value, name(binding.name));
}

void Generator::load_unchecked(const Binding& binding, Register result) {
  if (binding.where == Binding::Where::Register) {
    move(result, binding.holder);
  } else if (binding.is_constant) {
    emit<op::GetScopedConstant>(result, binding.holder, binding.depth, binding.slot);
  } else {
    emit<op::GetScoped>(result, binding.holder, binding.depth, binding.slot);
  }
}

void Generator::load(const Binding& binding, Register result, bool for_typeof) {
  switch (binding.where) {
    case Binding::Where::Register:
      check_initialized(binding, binding.holder);
      return move(result, binding.holder);
    case Binding::Where::Slot: {
      Temporaries temporaries(*this);
      Register loaded = binding.may_be_empty ? scratch(result) : result;
      load_unchecked(binding, loaded);
      if (binding.kind == VariableKind::Import) emit<op::GetImport>(loaded, loaded);
      check_initialized(binding, loaded);
      return move(result, loaded);
    }
    case Binding::Where::Global:
      if (binding.name == known_.undefined) return emit<op::LoadUndefined>(result);
      mark(binding.position);
      if (for_typeof) return emit<op::GetGlobalOrUndefined>(result, name(binding.name), cache());
      return emit<op::GetGlobal>(result, name(binding.name), cache());
  }
}

void Generator::load_variable(const Binding& binding, Register object, Register result, bool for_typeof) {
  if (binding.object_span == 0) return load(binding, result, for_typeof);
  Label no_object;
  Label end;
  jump<op::JumpIfEmpty>(no_object, object, true);
  emit<op::GetBinding>(result, object, name(binding.name));
  jump(end);
  bind(no_object);
  load(binding, result, for_typeof);
  bind(end);
}

void Generator::identifier(const ast::Identifier& node, Register result, bool for_typeof) {
  Binding binding = resolve(node);
  load_variable(binding, find_object(binding), result, for_typeof);
}

void Generator::store(const Binding& binding, Register value) {
  if (binding.where == Binding::Where::Global) {
    mark(binding.position);
    return emit<op::SetGlobal>(value, name(binding.name), cache());
  }
  if (binding.may_be_empty && binding.kind != VariableKind::Import) {
    Temporaries temporaries(*this);
    load(binding, binding.where == Binding::Where::Register ? binding.holder : new_register());
  }
  if (syntax::is_immutable(binding.kind) || (binding.kind == VariableKind::FunctionName && is_strict_)) {
    mark(binding.position);
    throw_static(StaticError::AssignToConstant, binding.name);
  } else if (binding.kind != VariableKind::FunctionName) {
    initialize(binding, value);
  }
}

void Generator::initialize(const Binding& binding, Register value) {
  switch (binding.where) {
    case Binding::Where::Register:
      return move(binding.holder, value);
    case Binding::Where::Slot:
      return emit<op::SetScoped>(binding.holder, value, binding.depth, binding.slot);
    case Binding::Where::Global:
      return emit<op::InitializeGlobalLexical>(value, name(binding.name));
  }
}

// Whether assigning it is nothing but writing its register.
bool Generator::is_plain_register(const Binding& binding) {
  return binding.where == Binding::Where::Register && binding.object_span == 0 && !binding.may_be_empty &&
         !syntax::is_immutable(binding.kind) && binding.kind != VariableKind::FunctionName;
}

// Whether it is `undefined` or `void 0`, with nothing to evaluate.
bool Generator::is_undefined(const Node& node) const {
  if (node.is(Kind::Unary)) {
    return node.as<ast::Unary>().operation == TokenKind::Void && node.as<ast::Unary>().operand->is_constant;
  }
  if (!node.is(Kind::Identifier) || node.as<ast::Identifier>().name != known_.undefined) return false;
  Binding binding = resolve(node.as<ast::Identifier>());
  return binding.where == Binding::Where::Global && binding.object_span == 0;
}

}  // namespace retrace::bytecode
