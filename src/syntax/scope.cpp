#include "syntax/scope.h"

#include <algorithm>
#include <bit>

namespace retrace::syntax {

bool Variable::is_assigned_in(uint32_t start, uint32_t end) const {
  const uint32_t* last = assignments + assignment_count;
  const uint32_t* found = std::lower_bound<const uint32_t*>(assignments, last, start);
  return found != last && *found < end;
}

Scope* ScopeAnalyzer::open(ScopeKind kind, uint32_t start) {
  auto* scope = arena_.make<Scope>(kind);
  scope->depth = current_ ? current_->depth + 1 : 0;
  scope->start = start;
  scope->first_use = static_cast<uint32_t>(uses_.size());
  scope->first_block_function = static_cast<uint32_t>(block_functions_.size());
  scope->parent = current_;
  scope->var_scope = kind <= ScopeKind::Body ? scope : current_->var_scope;
  return current_ = scope;
}

Variable* ScopeAnalyzer::add(Scope* scope, Name* name, VariableKind kind, uint32_t position, Variable** link) {
  auto* variable = arena_.make<Variable>(name, scope, kind);
  variable->declared_at = variable->last_declared_at = position;
  if (is_var(kind) || kind == VariableKind::Import) variable->initialized_at = kNoPosition;
  variable->shadowed = std::exchange(*link, variable);
  *std::exchange(scope->variables_end, &variable->next) = variable;
  scope->has_disposables |= is_disposable(kind);
  return variable;
}

Variable* ScopeAnalyzer::declare_var(Name* name, VariableKind kind, uint32_t position) {
  Scope* target = current_->var_scope;
  Variable** link = &name->binding;
  for (; *link && (*link)->scope->depth > target->depth; link = &(*link)->shadowed) {
    if ((*link)->kind != VariableKind::SimpleCatch) return nullptr;
  }
  Variable* existing = *link;
  if (!existing || existing->scope != target) return add(target, name, kind, position, link);
  if (is_lexical(existing->kind)) return nullptr;
  if (kind == VariableKind::Var) existing->last_declared_at = position;
  if (kind == VariableKind::Function) {
    if (is_var(existing->kind)) existing->kind = kind;
    existing->is_assigned = true;
    existing->initialized_at = 0;
    existing->initialized_until = kNoPosition;
  }
  return existing;
}

Variable* ScopeAnalyzer::declare(Name* name, VariableKind kind, uint32_t position) {
  if (kind <= VariableKind::Function) return declare_var(name, kind, position);
  if (Variable* existing = find_here(name)) {
    existing->is_assigned = true;
    return kind == VariableKind::SloppyFunction && existing->kind == kind ? existing : nullptr;
  }
  if (Variable* outer = name->binding) {
    bool joins_parent = current_->kind == ScopeKind::Body || current_->kind == ScopeKind::CatchBody;
    if (joins_parent && outer->scope == current_->parent) return nullptr;
    // A `var` declared since this scope opened was hoisted through it.
    while (outer && outer->scope->depth > current_->var_scope->depth) outer = outer->shadowed;
    if (outer && outer->scope == current_->var_scope && outer->last_declared_at > current_->start) return nullptr;
  }
  return add(current_, name, kind, position, &name->binding);
}

Variable* ScopeAnalyzer::declare_hidden(Name* name) {
  Variable* variable = add(current_, name, VariableKind::Hidden, 0, &name->binding);
  variable->is_captured = true;
  return variable;
}

void ScopeAnalyzer::add_function(ast::FunctionDeclaration* declaration) {
  *std::exchange(current_->functions_end, &declaration->next) = declaration;
  if (declaration->variable->kind == VariableKind::SloppyFunction) block_functions_.push_back(declaration);
}

void ScopeAnalyzer::use_eval(uint32_t position, bool is_strict, Permissions permissions) {
  current_->has_eval = true;
  current_->var_scope->has_variable_object |= !is_strict;
  const NameTable::Known& known = names_.known();
  use_from_inside(known.this_value, position);
  if (permissions.arguments) use_from_inside(known.arguments, position);
  if (permissions.new_target) use_from_inside(known.new_target, position);
  if (permissions.super_property) use_from_inside(known.home, position);
  if (permissions.super_call) use_from_inside(known.callee, position);
}

void ScopeAnalyzer::bind(const Use& use, Variable* variable) {
  if (is_checking_only) return;
  variable->is_used = true;
  if (!variable->is_initialized(use.position) && use.position != variable->declared_at) variable->is_used_early = true;
  if (!use.node) {
    variable->is_captured = true;
    variable->is_assigned |= use.is_assigned;
    return;
  }
  use.node->variable = variable;
  if (!use.node->is_assigned) return;
  variable->is_assigned = true;
  uint32_t count = variable->assignment_count++;
  if (count == 0 || std::has_single_bit(count)) {
    auto* grown = static_cast<uint32_t*>(arena_.allocate(sizeof(uint32_t) * 2 * std::max(count, 1U)));
    std::copy_n(variable->assignments, count, grown);
    variable->assignments = grown;
  }
  variable->assignments[count] = use.position;
}

// https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics
void ScopeAnalyzer::settle_block_functions() {
  auto first = block_functions_.begin() + current_->first_block_function;
  auto is_blocked = [this](const ast::FunctionDeclaration* declaration) {
    Name* name = declaration->variable->name;
    const Variable* rival = find_here(name);
    if (!rival && current_->kind == ScopeKind::Body && name->binding && name->binding->scope == current_->parent) {
      rival = name->binding;
    }
    if (!rival || rival == declaration->variable) return false;
    return is_lexical(rival->kind) || rival->kind == VariableKind::Parameter;
  };
  block_functions_.erase(std::remove_if(first, block_functions_.end(), is_blocked), block_functions_.end());
  if (current_ != current_->var_scope) return;
  for (ast::FunctionDeclaration* declaration : std::span(block_functions_).subspan(current_->first_block_function)) {
    Variable* variable = declare_var(declaration->variable->name, VariableKind::HoistedVar, 0);
    variable->is_assigned = true;
    declaration->hoisted_to = variable;
  }
  block_functions_.resize(current_->first_block_function);
}

void ScopeAnalyzer::copy_parameters_to_vars() {
  for (Variable* variable = current_->variables; variable; variable = variable->next) {
    bool repeats_parameter = variable->shadowed && variable->shadowed->scope == current_->parent;
    if (!is_var(variable->kind) || (!repeats_parameter && variable->name != names_.known().arguments)) continue;
    ast::Node node{.kind = ast::Kind::Identifier, .start = current_->start, .end = current_->start};
    variable->copies = arena_.make<ast::Identifier>(node, false, variable->name);
    use(variable->copies);
  }
}

void ScopeAnalyzer::pop() {
  for (Variable* variable = current_->variables; variable; variable = variable->next) {
    variable->name->binding = variable->shadowed;
    if (!current_->has_eval || variable->kind == VariableKind::Implicit) continue;
    variable->is_captured = variable->is_used = variable->is_used_early = true;
    variable->is_assigned |= variable->kind != VariableKind::Hidden;
  }
  if (current_->parent) current_->parent->has_eval |= current_->has_eval;
  current_ = current_->parent;
}

void ScopeAnalyzer::close() {
  if (block_functions_.size() > current_->first_block_function) settle_block_functions();
  if (current_->variables) {
    auto kept = uses_.begin() + current_->first_use;
    for (const Use& use : std::span(kept, uses_.end())) {
      if (Variable* variable = find_here(use.name)) {
        bind(use, variable);
      } else {
        *kept++ = use;
      }
    }
    uses_.erase(kept, uses_.end());
    if (current_->kind == ScopeKind::Body) copy_parameters_to_vars();
  }
  pop();
}

Variable* ScopeAnalyzer::declare_implicit(Name* name, FunctionHeader& header) {
  if (header.syntax == FunctionSyntax::Arrow || header.syntax == FunctionSyntax::DirectEval) return nullptr;
  VariableKind kind = VariableKind::FunctionName;
  if (name == names_.known().arguments) {
    if (is_top_level(header.syntax)) return nullptr;
    kind = VariableKind::Arguments;
  } else if (name->is_implicit) {
    kind = VariableKind::Implicit;
  }
  return add(current_, name, kind, 0, &name->binding);
}

std::span<const ScopeAnalyzer::Use> ScopeAnalyzer::close_function(FunctionHeader& header) {
  const NameTable::Known& known = names_.known();
  bool has_arguments = header.syntax != FunctionSyntax::Arrow && !is_top_level(header.syntax);
  if (block_functions_.size() > current_->first_block_function) {
    if (has_arguments) {
      auto is_arguments = [&](const ast::FunctionDeclaration* f) { return f->variable->name == known.arguments; };
      auto first = block_functions_.begin() + current_->first_block_function;
      block_functions_.erase(std::remove_if(first, block_functions_.end(), is_arguments), block_functions_.end());
    }
    settle_block_functions();
  }
  if (Variable* variable = find_here(known.arguments); variable && has_arguments && is_var(variable->kind)) {
    variable->kind = VariableKind::Arguments;
    variable->initialized_at = 0;
    variable->initialized_until = kNoPosition;
  }
  Name* own_name = header.syntax == FunctionSyntax::Expression ? header.name : nullptr;
  if (own_name && current_->has_eval) use_from_inside(own_name, header.start);

  uint32_t stamp = names_.new_stamp();
  uint32_t first = current_->first_use;
  uint32_t kept = first;
  for (Use use : std::span(uses_).subspan(first)) {
    Name* name = use.name;
    Variable* variable = find_here(name);
    if (!variable && (name->is_implicit || name == own_name)) [[unlikely]] {
      if (name == known.home && has_arguments) {
        header.uses_home = true;
        continue;
      }
      variable = declare_implicit(name, header);
    }
    if (variable) {
      bind(use, variable);
      continue;
    }
    if (name->note.owner != stamp) {
      name->note = {stamp, kept};
      uses_[kept++] = {name, nullptr, use.position, false};
    }
    uses_[name->note.value].is_assigned |= use.node ? use.node->is_assigned : use.is_assigned;
  }
  uses_.resize(kept);
  header.has_eval |= current_->has_eval;
  pop();
  return std::span(uses_).subspan(first);
}

}  // namespace retrace::syntax
