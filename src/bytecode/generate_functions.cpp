// A function's entry and exit, and the closures that it creates.
#include <algorithm>

#include "bytecode/arguments_aliasing.h"
#include "bytecode/generator.h"

namespace retrace::bytecode {

namespace {

FunctionKind kind_of(syntax::FunctionSyntax form) {
  using enum syntax::FunctionSyntax;
  switch (form) {
    case Declaration:
    case Expression:
      return FunctionKind::Normal;
    case Arrow:
      return FunctionKind::Arrow;
    case BaseConstructor:
      return FunctionKind::BaseConstructor;
    case DerivedConstructor:
      return FunctionKind::DerivedConstructor;
    default:
      return syntax::is_top_level(form) ? FunctionKind::TopLevel : FunctionKind::Method;
  }
}

// The variable, if the parameter is a name with or without a default.
syntax::Variable* parameter_variable(const ast::Node* node) {
  if (node->is(ast::Kind::Assign)) node = node->as<ast::Binary>().left;
  return node->is(ast::Kind::Identifier) ? node->as<ast::Identifier>().variable : nullptr;
}

}  // namespace

std::unique_ptr<FunctionInfo> describe_function(const syntax::FunctionHeader& header, std::string_view name) {
  auto info = std::make_unique<FunctionInfo>();
  info->name = header.name ? header.name->text() : name;
  info->source_start = header.start;
  info->source_end = header.end;
  info->length = header.length;
  info->kind = kind_of(header.syntax);
  info->is_strict = header.is_strict;
  info->is_async = header.is_async;
  info->is_generator = header.is_generator;
  return info;
}

Generator::Generator(Compilation& compilation, const ast::Function& function, Surroundings surroundings)
    : Emitter(compilation.source->names),
      compilation_(compilation),
      known_(compilation.source->names.known()),
      header_(function.header),
      code_(*function.code),
      surroundings_(std::move(surroundings)),
      environment_{.chain = surroundings_.link.scope},
      owners_(32) {
  body().register_count = kFirstParameter;
}

void Generator::fail(CompileError error) {
  if (!compilation_.error) compilation_.error = std::move(error);
}

bool Generator::is_too_deep(const Node& node) {
  if (!compilation_.stack_limit.exceeded()) return false;
  fail({"Maximum call stack size exceeded", node.start, true});
  return true;
}

std::unique_ptr<FunctionBody> Generator::generate() {
  ast::NodeList parameters = code_.parameters;
  body().parameter_count = parameters.size() - (!parameters.empty() && parameters.back()->is(Kind::Spread) ? 1 : 0);
  new_register(body().parameter_count);
  mark(header_.start);
  if (header_.is_async || header_.is_generator) {
    coroutine_ = new_register();  // Stack traces look for it right after the parameters.
    body().needs_frame = true;
  }
  if (syntax::is_class_constructor(header_.syntax)) emit<op::RequireNewTarget>(kNewTargetRegister);

  if (code_.initialized_class) {
    initializer_body();
  } else if (code_.is_default_constructor) {
    default_constructor();
  } else if (header_.is_async && !header_.is_generator) {
    emit<op::NewCoroutine>(coroutine_, kCalleeRegister);
    uint32_t start = offset();
    function_body();
    Register result = new_register();
    begin_handler(start, offset(), result);
    emit<op::RejectAsync>(result, coroutine_, result);
    emit<op::Return>(result);
  } else {
    function_body();
  }
  body().this_property_count = this_properties_.size() + surroundings_.field_count;
  return finish();
}

void Generator::function_body() {
  bool is_derived = header_.syntax == FunctionSyntax::DerivedConstructor;
  if (is_derived) derived_result_ = new_register();
  if (header_.syntax == FunctionSyntax::BaseConstructor) initialize_fields(kThisRegister);
  if (syntax::is_top_level(header_.syntax) && header_.syntax != FunctionSyntax::Module) {
    completion_ = new_register();
    reset_completion();
  }
  enter_function_scope(code_.scope, code_.parameters);
  bind_parameters();
  if (code_.body_scope != code_.scope) allocate_scope(code_.body_scope);
  hoist_functions(code_.body_scope);
  if (header_.is_generator) {
    Temporaries temporaries(*this);
    emit<op::NewCoroutine>(coroutine_, kCalleeRegister);
    emit<op::InitialYield>(new_register(), coroutine_);
  }
  statements(code_.body_scope, code_.body);

  Register result = completion_ ? *completion_ : new_register();
  if (!completion_) emit<op::LoadUndefined>(result);
  finish_return(result);
  if (!is_derived) return;
  bind(derived_return_);
  const Variable* this_variable = code_.scope->variables;
  while (this_variable->name != known_.this_value) this_variable = this_variable->next;
  load_unchecked(resolve_own(*this_variable, 0), result);
  mark(header_.parameters_start);
  emit<op::DerivedResult>(result, derived_result_, result);
  emit<op::Return>(result);
}

// Returns, with every cleanup behind it.
void Generator::finish_return(Register value) {
  if (header_.syntax == FunctionSyntax::DerivedConstructor) {
    move(derived_result_, value);
    jump(derived_return_);
  } else if (header_.is_async && !header_.is_generator) {
    Temporaries temporaries(*this);
    Register promise = new_register();
    emit<op::ResolveAsync>(promise, coroutine_, value);
    emit<op::Return>(promise);
  } else {
    emit<op::Return>(value);
  }
}

// Moves the parameters to the scope, if `arguments` has to alias them.
bool Generator::map_parameters(const Scope& scope) {
  if (header_.is_strict || !code_.has_simple_parameters) return false;
  const Variable* object = scope.variables;
  while (object && object->kind != VariableKind::Arguments) object = object->next;
  if (!object || !object->is_used || !may_observe_aliasing(code_, *object)) return false;
  for (const Node* parameter : code_.parameters) {
    Variable* variable = parameter_variable(parameter);
    variable->is_captured = variable->is_assigned = true;
  }
  return true;
}

void Generator::enter_function_scope(Scope* scope, ast::NodeList parameters) {
  bool is_mapped = map_parameters(*scope);
  Register incoming = kFirstParameter;
  for (const Node* parameter : parameters) {
    Variable* variable = parameter_variable(parameter);
    if (variable && !variable->is_used_early) variable->location = incoming;
    ++incoming;
  }
  allocate_scope(scope);
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (variable->kind == VariableKind::Arguments) make_arguments(*variable, is_mapped);
    if (variable->kind == VariableKind::Implicit || variable->kind == VariableKind::FunctionName)
      bind_implicit(*variable);
  }
}

void Generator::bind_implicit(Variable& variable) {
  Register incoming = variable.name == known_.new_target ? kNewTargetRegister : kCalleeRegister;
  if (variable.name == known_.this_value) {
    incoming = kThisRegister;
    if (header_.syntax == FunctionSyntax::DerivedConstructor) {
      emit<op::LoadEmpty>(incoming);
    } else if (header_.syntax == FunctionSyntax::Module) {
      emit<op::LoadUndefined>(incoming);
    } else if (!header_.is_strict && !syntax::is_top_level(header_.syntax)) {
      emit<op::CoerceThis>(incoming, incoming);
    }
  }
  if (!variable.is_captured) {
    variable.location = incoming;
    owners_[incoming] = &variable;
  } else if (incoming != kThisRegister || header_.syntax != FunctionSyntax::DerivedConstructor) {
    initialize(variable, incoming);
  }
}

void Generator::make_arguments(Variable& variable, bool is_mapped) {
  if (!variable.is_used) return;
  Temporaries temporaries(*this);
  Register object = variable.is_captured ? new_register() : static_cast<Register>(variable.location);
  body().needs_frame = true;
  if (header_.is_strict || !code_.has_simple_parameters) {
    emit<op::NewArguments>(object);
  } else {
    // Of parameters with one name, only the last is mapped.
    std::vector<uint32_t>& slots = body().parameter_slots;
    std::vector<bool> is_taken(code_.scope->size);
    slots.resize(is_mapped ? code_.parameters.size() : 0, FunctionBody::kUnmapped);
    for (size_t i = slots.size(); i-- > 0;) {
      uint32_t slot = parameter_variable(code_.parameters[i])->location;
      if (!is_taken[slot]) slots[i] = slot;
      is_taken[slot] = true;
    }
    emit<op::NewMappedArguments>(object, environment_.holder);
  }
  initialize(variable, object);
}

void Generator::bind_parameters() {
  Register incoming = kFirstParameter;
  for (const Node* parameter : code_.parameters) {
    Temporaries temporaries(*this);
    if (parameter->is(Kind::Spread)) {
      Target target = begin_target(*parameter->as<ast::Wrapper>().operand);
      body().needs_frame = true;
      emit<op::NewRestArray>(target.value, body().parameter_count);
      finish_target(target);
    } else if (!parameter->is(Kind::Identifier)) {
      finish_target(begin_target(*parameter, incoming));
    } else if (const Variable& variable = *parameter_variable(parameter);
               variable.is_captured || variable.is_used_early) {
      initialize(variable, incoming);
    }
    ++incoming;
  }
}

uint32_t Generator::add_function(const ast::Function& function, std::string_view name, Surroundings surroundings) {
  std::unique_ptr<FunctionInfo> info = describe_function(function.header, name);
  // Functions that start at one place, as those that make up a class may, are siblings.
  info->id = uint64_t{function.header.start} << 32 | (body().functions.size() + 1);
  uint32_t summary = function.code ? LazyState::kCompiledAtOnce : function.summary;
  info->lazy = std::make_shared<LazyState>(LazyState{compilation_.source, summary, std::move(surroundings)});
  if (function.code && !is_too_deep(function))
    info->body = Generator(compilation_, function, info->lazy->surroundings).generate();
  body().functions.push_back(std::move(info));
  return static_cast<uint32_t>(body().functions.size() - 1);
}

void Generator::closure(const ast::Function& function, std::string_view name, Register result, uint32_t created_at) {
  uint32_t field_count = function.header.syntax == FunctionSyntax::Arrow ? surroundings_.field_count : 0;
  emit<op::NewClosure>(result, environment_.holder, add_function(function, name, {link_at(created_at), field_count}));
}

void Generator::method(const ast::Function& function, std::string_view name, Register home, Register result,
                       uint32_t created_at) {
  if (!function.header.uses_home) return closure(function, name, result, created_at);
  Nesting nesting(*this);
  enter_home_scope();
  emit<op::SetScoped>(environment_.holder, home, 0, 0);
  closure(function, name, result, created_at);
}

// If the node that was just compiled is a function, says whose it is.
void Generator::set_owner(const Node& function, uint32_t start, uint32_t end) {
  if (!function.is(Kind::Function) || compilation_.error) return;
  body().functions.back()->owner_start = start;
  body().functions.back()->owner_end = end;
}

// A method that uses `super` closes over one more scope, whose only slot is its home object.
void Generator::enter_home_scope() {
  Register holder = new_register();
  emit<op::NewScope>(holder, environment_.holder, 1);
  push_run_time_scope(holder, OuterScope::Object::None, 1)->add({.name = known_.home});
}

}  // namespace retrace::bytecode
