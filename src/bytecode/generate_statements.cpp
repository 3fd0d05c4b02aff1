// Statements. Every loop has the same shape: LoopHeader, test, body, update, JumpBack.
#include <algorithm>

#include "bytecode/generator.h"
#include "syntax/fold.h"

namespace retrace::bytecode {

namespace {

constexpr size_t kFewestTableCases = 4;
constexpr int64_t kMostTableEntriesPerCase = 8;

std::optional<int32_t> case_number(const ast::Node& test) {
  return test.is(ast::Kind::Number) ? syntax::exact_int32(test.as<ast::Number>().value) : std::nullopt;
}

// The `break` or `continue` that is all that the statement does, if there is one.
const ast::Labelled* lone_jump(const ast::Node* node) {
  if (node->is(ast::Kind::Block) && node->as<ast::Block>().body.size() == 1) node = node->as<ast::Block>().body[0];
  return node->is(ast::Kind::Break) || node->is(ast::Kind::Continue) ? &node->as<ast::Labelled>() : nullptr;
}

}  // namespace

void Generator::statement(const Node& node) {
  if (is_too_deep(node)) return;
  Temporaries temporaries(*this);
  switch (node.kind) {
    case Kind::Empty:
      return;
    case Kind::Expression: {
      const Node& expression = *node.as<ast::Wrapper>().operand;
      return completion_ ? into(expression, *completion_) : effect(expression);
    }
    case Kind::Declaration:
      for (const Node* each : node.as<ast::Declaration>().declarators)
        declarator(*each, node.as<ast::Declaration>().is_var);
      return;
    case Kind::FunctionDeclaration:
      return block_function(node.as<ast::FunctionDeclaration>());
    case Kind::Block:
      return block(node.as<ast::Block>());
    case Kind::If:
      return if_statement(node.as<ast::Conditional>());
    case Kind::For:
      return for_statement(node.as<ast::For>());
    case Kind::DoWhile:
      return do_statement(node.as<ast::For>());
    case Kind::ForIn:
      return for_in_statement(node.as<ast::ForEach>());
    case Kind::ForOf:
      return for_of_statement(node.as<ast::ForEach>());
    case Kind::Switch:
      return switch_statement(node.as<ast::Switch>());
    case Kind::Labelled: {
      Control control{Control::Type::Break, node.as<ast::Labelled>().label};
      push(control);
      statement(*node.as<ast::Labelled>().body);
      return pop_and_bind(control);
    }
    case Kind::Break:
    case Kind::Continue:
      return jump(route_to(jump_target(node.as<ast::Labelled>())));
    case Kind::Return:
      return return_statement(node.as<ast::Wrapper>());
    case Kind::Throw: {
      Register thrown = value(*node.as<ast::Wrapper>().operand);
      mark(node.start);
      return emit<op::Throw>(thrown);
    }
    case Kind::Try:
      return try_statement(node.as<ast::Try>());
    case Kind::With:
      return with_statement(node.as<ast::With>());
    default:
      return effect(node);  // A branch of a `?:` whose value is unused.
  }
}

void Generator::statements(const Scope* scope, ast::NodeList list) {
  Cleanup cleanup;
  begin_disposal(scope, cleanup);
  for (const Node* node : list) statement(*node);
  end_disposal(scope, cleanup);
}

// Most statements that hold others complete with undefined, unless one of those has a value.
void Generator::reset_completion() {
  if (completion_) emit<op::LoadUndefined>(*completion_);
}

void Generator::block(const ast::Block& node) {
  if (!node.scope->variables) {
    for (const Node* each : node.body) statement(*each);
    return;
  }
  Nesting nesting(*this);
  enter_scope(node.scope);
  statements(node.scope, node.body);
}

// https://tc39.es/ecma262/#sec-web-compat-functiondeclarationinstantiation
void Generator::block_function(const ast::FunctionDeclaration& node) {
  if (!node.hoisted_to) return;
  Register function = new_register();
  load(resolve_own(*node.variable, node.start), function);
  store_declared(*node.hoisted_to, function, true);
}

void Generator::return_statement(const ast::Wrapper& node) {
  Register result = new_register();
  if (!node.operand) {
    emit<op::LoadUndefined>(result);
  } else if (header_.is_async && header_.is_generator) {
    await(result, value_in(*node.operand, result));
  } else {
    result = value_in(*node.operand, result);
  }
  return_value(result);
}

// Also a `?:` whose value is unused. A loop, so that a chain of `else if` can be any length.
void Generator::if_statement(const ast::Conditional& node) {
  if (node.is(Kind::If)) reset_completion();
  Label end;
  const Node* rest = &node;
  for (; rest && rest->is(node.kind); rest = rest->as<ast::Conditional>().otherwise) {
    const auto& arm = rest->as<ast::Conditional>();
    if (const ast::Labelled* exit = lone_jump(arm.then); exit && !crosses_cleanup(jump_target(*exit))) {
      branch(*arm.test, true, jump_target(*exit)->label);
      continue;
    }
    Label otherwise;
    branch(*arm.test, false, otherwise);
    statement(*arm.then);
    if (arm.otherwise) jump(end);
    bind(otherwise);
  }
  if (rest) statement(*rest);
  bind(end);
}

void Generator::loop_body(const Node& body) {
  Control next{Control::Type::Continue};
  push(next);
  statement(body);
  pop_and_bind(next);
}

void Generator::for_statement(const ast::For& node) {
  Nesting nesting(*this);
  Cleanup cleanup;
  if (node.scope) {
    enter_scope(node.scope);
    begin_disposal(node.scope, cleanup);
  }
  if (node.initializer) {
    bool is_expression = node.initializer->is(Kind::Expression);
    is_expression ? effect(*node.initializer->as<ast::Wrapper>().operand) : statement(*node.initializer);
  }
  // Each iteration has its own `let` variables. Only a closure can tell, so those in registers are left alone.
  auto renew_scope = [&] {
    if (!node.scope || node.scope->size == 0 || node.scope->variables->kind != VariableKind::Let) return;
    emit<op::CopyScope>(node.scope->location, node.scope->location, node.scope->size);
  };
  renew_scope();
  reset_completion();
  Control end{Control::Type::Break};
  push(end);
  std::optional<uint32_t> loop = begin_loop(node.start);
  if (node.test) branch(*node.test, false, end.label);
  loop_body(*node.body);
  renew_scope();
  if (node.update) effect(*node.update);
  end_loop(loop);
  pop_and_bind(end);
  if (node.scope) end_disposal(node.scope, cleanup);
}

void Generator::do_statement(const ast::For& node) {
  reset_completion();
  Control end{Control::Type::Break};
  push(end);
  // `do { ... } while (0)` is only a block to break out of.
  bool repeats = !node.test->is(Kind::False) && case_number(*node.test) != 0;
  std::optional<uint32_t> loop = repeats ? begin_loop(node.start) : std::nullopt;
  loop_body(*node.body);
  if (repeats) branch(*node.test, false, end.label);
  end_loop(loop);
  pop_and_bind(end);
}

// What a for-in or for-of loop runs over. Its expression sees the loop's variables, uninitialized.
Register Generator::loop_subject(const ast::ForEach& node) {
  if (node.legacy_initializer) statement(*node.legacy_initializer);
  Register subject = new_register();
  Nesting nesting(*this);
  for (const Variable* variable = node.scope ? node.scope->variables : nullptr; variable; variable = variable->next) {
    if (!variable->is_used_early) continue;
    enter_scope(node.scope);
    into(*node.subject, subject);
    reset_completion();
    return subject;
  }
  subject = value_in(*node.subject, subject);
  reset_completion();
  return subject;
}

// `item` is on top of the stack.
void Generator::iteration(const ast::ForEach& node, Register item) {
  Nesting nesting(*this);
  Cleanup cleanup;
  if (node.scope) {
    // A lone variable is then allocated right where its value is.
    const Variable* only = node.target->is(Kind::Identifier) ? node.scope->variables : nullptr;
    if (only && is_unobserved(*only) && item + 1U == next_register_ && item < kVariableRegisterLimit) --next_register_;
    enter_scope(node.scope);
    begin_disposal(node.scope, cleanup);
    if (node.scope->has_disposables) add_resource(*node.scope->variables, item);
  }
  {
    Temporaries temporaries(*this);
    finish_target(begin_target(*node.target, item));
  }
  loop_body(*node.body);
  if (node.scope) end_disposal(node.scope, cleanup);
}

void Generator::for_in_statement(const ast::ForEach& node) {
  Register enumerator = new_register();
  Register subject = loop_subject(node);
  mark(node.subject->start);
  emit<op::ForInStart>(enumerator, subject);
  Control end{Control::Type::Break};
  push(end);
  std::optional<uint32_t> loop = begin_loop(node.start);
  Register key = new_register();
  emit<op::ForInNext>(key, enumerator);
  jump<op::JumpIfEmpty>(end.label, key, true);
  iteration(node, key);
  end_loop(loop);
  pop_and_bind(end);
}

void Generator::for_of_statement(const ast::ForEach& node) {
  Register subject = loop_subject(node);
  mark(node.subject->start, node.subject->start, node.subject->end);
  Iterator iterator = open_iterator(subject, node.is_await);
  Control end{Control::Type::Break};
  push(end);
  Cleanup cleanup;
  begin_cleanup(cleanup);
  std::optional<uint32_t> loop = begin_loop(node.start);
  Register item = new_register();
  step_iterator(iterator, item, end.label);
  cleanup.start = offset();
  iteration(node, item);
  end_cleanup(cleanup);
  end_loop(loop);
  close_on_exits(cleanup, iterator, std::nullopt);
  pop_and_bind(end);
}

// Emits a Switch and gives its table, if the cases are integers that are close together.
std::optional<uint32_t> Generator::switch_table(const ast::Switch& node, Register subject) {
  int64_t lowest = INT32_MAX;
  int64_t highest = INT32_MIN;
  for (const ast::Case& clause : node.cases) {
    if (!clause.test) continue;
    std::optional<int32_t> number = case_number(*clause.test);
    if (!number) return std::nullopt;
    lowest = std::min<int64_t>(lowest, *number);
    highest = std::max<int64_t>(highest, *number);
  }
  int64_t size = highest - lowest + 1;
  if (node.cases.size() < kFewestTableCases || size > std::ssize(node.cases) * kMostTableEntriesPerCase ||
      !is_reachable()) {
    return std::nullopt;
  }
  auto index = static_cast<uint32_t>(body().switch_tables.size());
  emit<op::Switch>(subject, index);
  body().switch_tables.push_back({static_cast<int32_t>(lowest), std::vector<uint32_t>(size, offset())});
  return index;
}

void Generator::switch_statement(const ast::Switch& node) {
  Nesting nesting(*this);
  Register subject = value(*node.subject);
  for (const ast::Case& clause : node.cases) {
    if (clause.test) subject = stable(subject, clause.test->start, clause.test->end);
  }
  reset_completion();
  enter_scope(node.scope);
  Control end{Control::Type::Break};
  push(end);
  std::vector<Label> labels(node.cases.size());
  Label* otherwise = &end.label;
  std::optional<uint32_t> table = switch_table(node, subject);
  uint32_t gap = offset();
  for (size_t i = 0; i < labels.size(); ++i) {
    Temporaries temporaries(*this);
    if (!node.cases[i].test) {
      otherwise = &labels[i];
    } else if (!table) {
      jump<op::JumpIfStrictEqual>(labels[i], subject, value(*node.cases[i].test), true);
    }
  }
  jump(*otherwise);
  for (size_t i = 0; i < labels.size(); ++i) {
    bind(labels[i]);
    if (table && node.cases[i].test) {
      SwitchTable& entries = body().switch_tables[*table];
      uint32_t& target =
          entries.targets[static_cast<int64_t>(node.cases[i].test->as<ast::Number>().value) - entries.lowest];
      if (target == gap) {
        target = offset();
        mark_reachable();
      }
    }
    for (const Node* each : node.cases[i].body) statement(*each);
  }
  pop_and_bind(end);
}

void Generator::with_statement(const ast::With& node) {
  Nesting nesting(*this);
  Register object = new_register();
  Register subject = value_in(*node.object, object);
  mark(node.object->start);
  emit<op::ToObject>(object, subject);
  reset_completion();
  enter_scope(node.scope);
  emit<op::SetScoped>(environment_.holder, object, 0, OuterScope::kObjectSlot);
  statement(*node.body);
}

}  // namespace retrace::bytecode
