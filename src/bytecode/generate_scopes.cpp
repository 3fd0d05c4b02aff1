// Entering a scope: where each of its variables lives, and what it starts with.
#include <algorithm>
#include <string>

#include "bytecode/generator.h"

namespace retrace::bytecode {

using syntax::ScopeKind;

namespace {

constexpr uint32_t kRegisterLimit = UINT16_MAX;

GlobalDeclaration::Kind global_kind(syntax::VariableKind kind) {
  switch (kind) {
    case syntax::VariableKind::Var:
      return GlobalDeclaration::Kind::Var;
    case syntax::VariableKind::HoistedVar:
      return GlobalDeclaration::Kind::BlockFunction;
    case syntax::VariableKind::Function:
      return GlobalDeclaration::Kind::Function;
    case syntax::VariableKind::Const:
      return GlobalDeclaration::Kind::Const;
    default:
      return GlobalDeclaration::Kind::Let;
  }
}

// The scope that gets the `var`s of a sloppy eval, with its depth; null if they are global.
std::pair<const OuterScope*, uint16_t> var_scope(const OuterScope* scope) {
  uint16_t depth = 0;
  for (; scope && scope->object != OuterScope::Object::Variables; scope = scope->parent.scope.get()) ++depth;
  return {scope, depth};
}

const OuterVariable* find_declared(const OuterScope& scope, const syntax::Name* name) {
  const OuterVariable* variable = scope.find(name);
  return variable && variable->kind != syntax::VariableKind::FunctionName ? variable : nullptr;
}

}  // namespace

Register Generator::new_register(uint32_t count) {
  if (next_register_ + count > kRegisterLimit) [[unlikely]] {
    fail({"Too many arguments or variables in one function", body().position_of(offset()).position, true});
    return kFirstParameter;
  }
  uint32_t first = std::exchange(next_register_, next_register_ + count);
  if (next_register_ > body().register_count) {
    body().register_count = next_register_;
    if (next_register_ >= owners_.size()) owners_.resize(size_t{next_register_} * 2);
  }
  std::fill_n(owners_.begin() + first, count, nullptr);
  return static_cast<Register>(first);
}

ScopeLink Generator::link_at(uint32_t position) const {
  return environment_.chain == surroundings_.link.scope ? surroundings_.link : ScopeLink{environment_.chain, position};
}

std::shared_ptr<OuterScope> Generator::push_run_time_scope(Register holder, OuterScope::Object object, uint32_t size) {
  auto scope = std::make_shared<OuterScope>(link_at(syntax::kNoPosition), compilation_.source, object, size);
  environment_.chain = scope;
  environment_.holder = holder;
  return scope;
}

bool Generator::is_module_scope(const Scope* scope) const {
  return scope == code_.scope && header_.syntax == FunctionSyntax::Module;
}

// Whether the declaration creates a binding outside this code: a global, or a variable of an eval's caller.
bool Generator::is_external(const Variable& variable) const {
  if (!syntax::is_top_level(header_.syntax) || variable.scope != code_.scope) return false;
  if (header_.syntax == FunctionSyntax::Script) return variable.kind != VariableKind::Implicit;
  return !header_.is_strict && variable.kind <= VariableKind::Function;
}

void Generator::enter_scope(Scope* scope) {
  allocate_scope(scope);
  hoist_functions(scope);
}

void Generator::allocate_scope(Scope* scope) {
  environment_.scope = scope;
  allocate_slots(scope);
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (!is_external(*variable)) allocate_variable(*variable);
  }
  if (scope == code_.scope && syntax::is_top_level(header_.syntax)) declare_external_variables(scope);
}

void Generator::allocate_slots(Scope* scope) {
  auto object = scope->kind == ScopeKind::With ? OuterScope::Object::With : OuterScope::Object::None;
  if (scope->has_variable_object && !syntax::is_top_level(header_.syntax)) object = OuterScope::Object::Variables;
  scope->size = object == OuterScope::Object::None ? 0 : 1;
  uint32_t registers = next_register_;
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (is_external(*variable)) continue;
    if (!variable->is_captured && ++registers > kVariableRegisterLimit) variable->is_captured = true;
    if (variable->is_captured) variable->location = scope->size++;
  }
  if (is_module_scope(scope)) {
    scope->location = kScopeRegister;
    compilation_.module->scope_size = scope->size;
  } else if (scope->size > 0) {
    scope->location = new_register();
    emit<op::NewScope>(scope->location, environment_.holder, scope->size);
  } else {
    return;
  }

  std::shared_ptr<OuterScope> description = push_run_time_scope(scope->location, object, scope->size);
  description->holds_only_parameters = scope == code_.scope && scope != code_.body_scope;
  for (const Variable* variable = scope->variables; variable; variable = variable->next) {
    if (variable->is_captured && !is_external(*variable)) description->add(OuterVariable::describe(*variable));
  }

  Temporaries temporaries(*this);
  Register initial = new_register();
  if (object == OuterScope::Object::Variables) {
    emit<op::NewVariableObject>(initial);
    emit<op::SetScoped>(scope->location, initial, 0, OuterScope::kObjectSlot);
  }
  bool has_undefined = false;
  for (const Variable* variable = scope->variables; variable; variable = variable->next) {
    if (!variable->is_captured || !syntax::is_var(variable->kind) || is_external(*variable)) continue;
    if (is_module_scope(scope)) {
      compilation_.module->hoisted.push_back({variable->location, std::nullopt});
      continue;
    }
    if (!std::exchange(has_undefined, true)) emit<op::LoadUndefined>(initial);
    initialize(*variable, initial);
  }
}

void Generator::allocate_variable(Variable& variable) {
  if (variable.kind == VariableKind::Implicit || variable.kind == VariableKind::FunctionName) return;
  if (!variable.is_captured) {
    bool stays_where_passed = variable.kind == VariableKind::Parameter && variable.location != 0;
    if (!stays_where_passed) variable.location = new_register();
    if (variable.location < owners_.size()) owners_[variable.location] = &variable;
    if (variable.is_used_early && syntax::is_var(variable.kind)) {
      emit<op::LoadUndefined>(variable.location);
    } else if (variable.is_used_early) {
      emit<op::LoadEmpty>(variable.location);
    }
  }
  if (variable.copies && variable.copies->variable) {
    Temporaries temporaries(*this);
    Register copy = new_register();
    load(resolve_own(*variable.copies->variable, variable.copies->start), copy);
    initialize(variable, copy);
  }
}

void Generator::hoist_functions(const Scope* scope) {
  for (const ast::FunctionDeclaration* node = scope->functions; node; node = node->next) {
    constexpr std::string_view kUnnamed = "default";
    const Variable& variable = *node->variable;
    if (is_module_scope(scope) && variable.is_captured) {
      compilation_.module->hoisted.push_back(
          {variable.location, add_function(*node->function, kUnnamed, {link_at(0)})});
      continue;
    }
    Temporaries temporaries(*this);
    bool is_in_register = !variable.is_captured && !is_external(variable);
    Register result = is_in_register ? static_cast<Register>(variable.location) : new_register();
    closure(*node->function, kUnnamed, result, scope->start);
    store_declared(variable, result, false);
  }
}

// https://tc39.es/ecma262/#sec-evaldeclarationinstantiation
bool Generator::conflicts_outside(const Name* name) const {
  for (const OuterScope* scope = surroundings_.link.scope.get(); scope; scope = scope->parent.scope.get()) {
    const OuterVariable* variable = find_declared(*scope, name);
    if (variable && (syntax::is_lexical(variable->kind) || scope->holds_only_parameters)) return true;
    if (scope->object == OuterScope::Object::Variables) break;
  }
  return false;
}

void Generator::declare_external_variables(const Scope* scope) {
  auto [host, depth] = var_scope(surroundings_.link.scope.get());
  Temporaries temporaries(*this);
  Register object = new_register();
  for (const Variable* variable = scope->variables; variable; variable = variable->next) {
    if (!is_external(*variable)) continue;
    if (conflicts_outside(variable->name)) {
      if (variable->kind == VariableKind::HoistedVar) continue;
      std::string text(variable->name->text());
      fail({"Identifier '" + text + "' has already been declared", variable->declared_at});
    } else if (!host) {
      body().globals.push_back({global_kind(variable->kind), name(variable->name)});
      variable->name->is_declared_globally |= header_.syntax == FunctionSyntax::Script;
    } else if (!find_declared(*host, variable->name)) {
      emit<op::GetScopedConstant>(object, kScopeRegister, depth, OuterScope::kObjectSlot);
      emit<op::DeclareVariable>(object, name(variable->name));
    }
  }
  if (!body().globals.empty()) emit<op::DeclareGlobals>(header_.syntax != FunctionSyntax::Script);
}

// Gives a function declaration's variable its value, past any scope or object in between.
void Generator::store_declared(const Variable& variable, Register value, bool is_from_block) {
  if (!is_external(variable)) return initialize(variable, value);
  if (conflicts_outside(variable.name)) return;
  auto [host, depth] = var_scope(surroundings_.link.scope.get());
  if (!host && is_from_block) {
    emit<op::SetGlobalBlockFunction>(value, name(variable.name));
  } else if (!host) {
    emit<op::InitializeGlobalFunction>(value, name(variable.name), header_.syntax != FunctionSyntax::Script);
  } else if (const OuterVariable* existing = find_declared(*host, variable.name)) {
    emit<op::SetScoped>(kScopeRegister, value, depth, existing->slot);
  } else {
    Temporaries temporaries(*this);
    Register object = new_register();
    emit<op::GetScopedConstant>(object, kScopeRegister, depth, OuterScope::kObjectSlot);
    emit<op::SetBinding>(object, value, name(variable.name));
  }
}

}  // namespace retrace::bytecode
