// Leaving statements early: jumps, returns and exceptions, and the `finally` blocks and disposals on their way.
//
// A finalizer is emitted once. Each way into it sets a register to a number of its own, and the finalizer ends by
// testing that number and going on, so every jump is forward.
#include <algorithm>

#include "bytecode/generator.h"

namespace retrace::bytecode {

namespace {

// How a finalizer was entered.
constexpr int32_t kNormal = 0;
constexpr int32_t kThrow = 1;
constexpr int32_t kFirstExit = 2;

// Disposing a null `await using` resource owes an await, unless there is one anyway.
constexpr int32_t kNoAwaitYet = 0;
constexpr int32_t kAwaitOwed = 1;
constexpr int32_t kAwaited = 2;

}  // namespace

void Generator::pop_and_bind(Control& control) {
  control_ = control.outer;
  bind(control.label);
}

Generator::Control* Generator::jump_target(const ast::Labelled& node) const {
  Control* outermost_loop = nullptr;
  for (Control* control = control_;; control = control->outer) {
    if (control->type == Control::Type::Continue) {
      if (node.is(Kind::Continue) && !node.label) return control;
      outermost_loop = control;
    } else if (control->type == Control::Type::Break && control->name == node.label) {
      if (node.is(Kind::Break)) return control;
      if (node.label) return outermost_loop;
    }
  }
}

// The first cleanup on the way to the target; a null target is the function's exit.
Generator::Cleanup* Generator::crosses_cleanup(const Control* target) const {
  for (Control* control = control_; control != target; control = control->outer) {
    if (control->type == Control::Type::Cleanup) return static_cast<Cleanup*>(control);
  }
  return nullptr;
}

// Where to jump next in order to get to the target. To be used at once.
Label& Generator::route_to(Control* target) {
  Cleanup* cleanup = crosses_cleanup(target);
  if (!cleanup) return target->label;
  for (Cleanup::Exit& exit : cleanup->exits) {
    if (exit.target == target) return exit.label;
  }
  return cleanup->exits.emplace_back(Cleanup::Exit{target, {}}).label;
}

void Generator::return_value(Register value) {
  const Cleanup* cleanup = crosses_cleanup(nullptr);
  if (!cleanup) return finish_return(value);
  move(cleanup->value, value);
  jump(route_to(nullptr));
}

void Generator::resume_exit(const Cleanup& cleanup, Control* target) {
  target ? jump(route_to(target)) : return_value(cleanup.value);
}

void Generator::begin_cleanup(Cleanup& cleanup) {
  cleanup.value = new_register();
  cleanup.start = offset();
  push(cleanup);
}

void Generator::end_cleanup(Cleanup& cleanup) {
  cleanup.end = offset();
  control_ = cleanup.outer;
}

void Generator::begin_finally(Cleanup& cleanup) {
  cleanup.completion = new_register();
  begin_cleanup(cleanup);
  emit<op::LoadUndefined>(cleanup.value);
  cleanup.start = offset();
}

void Generator::enter_finalizer(Cleanup& cleanup) {
  end_cleanup(cleanup);
  Label finalizer;
  emit<op::LoadInt>(cleanup.completion, kNormal);
  cleanup.completes_normally = is_reachable();
  jump(finalizer);
  int32_t number = kFirstExit;
  for (Cleanup::Exit& exit : cleanup.exits) {
    bind(exit.label);
    emit<op::LoadInt>(cleanup.completion, number++);
    jump(finalizer);
  }
  begin_handler(cleanup.start, cleanup.end, cleanup.value);
  emit<op::LoadInt>(cleanup.completion, kThrow);
  bind(finalizer);
}

void Generator::jump_if_int(Label& target, Register value, int32_t number, bool when) {
  if (number == 0) return jump<op::JumpIfTruthy>(target, value, !when);
  Temporaries temporaries(*this);
  Register constant = new_register();
  emit<op::LoadInt>(constant, number);
  jump<op::JumpIfStrictEqual>(target, value, constant, when);
}

void Generator::leave_finalizer(Cleanup& cleanup) {
  Label normal;
  if (cleanup.completes_normally) jump_if_int(normal, cleanup.completion, kNormal, true);
  int32_t number = kFirstExit;
  for (const Cleanup::Exit& exit : cleanup.exits) {
    Label other;
    jump_if_int(other, cleanup.completion, number++, false);
    resume_exit(cleanup, exit.target);
    bind(other);
  }
  emit<op::Throw>(cleanup.value);
  bind(normal);
}

void Generator::try_statement(const ast::Try& node) {
  reset_completion();
  if (!node.finalizer) return try_catch(node);
  Cleanup cleanup;
  begin_finally(cleanup);
  node.handler ? try_catch(node) : statement(*node.body);
  enter_finalizer(cleanup);
  // The finalizer's own value counts only if it jumps out.
  Register saved = completion_ ? new_register() : 0;
  if (completion_) move(saved, *completion_);
  reset_completion();
  mark(node.finalizer->start);
  statement(*node.finalizer);
  if (completion_) move(*completion_, saved);
  leave_finalizer(cleanup);
}

void Generator::try_catch(const ast::Try& node) {
  uint32_t start = offset();
  statement(*node.body);
  uint32_t end = offset();
  Label after;
  jump(after);
  Nesting nesting(*this);
  Register exception = new_register();
  begin_handler(start, end, exception);
  reset_completion();
  enter_scope(node.catch_scope);
  if (node.parameter) finish_target(begin_target(*node.parameter, exception));
  statement(*node.handler);
  bind(after);
}

void Generator::begin_disposal(const Scope* scope, Cleanup& cleanup) {
  if (!scope->has_disposables) return;
  for (Variable* variable = scope->variables; variable; variable = variable->next) {
    if (!syntax::is_disposable(variable->kind)) continue;
    variable->disposal = new_register(2);
    emit<op::LoadUndefined>(variable->disposal);
    emit<op::LoadEmpty>(variable->disposal + 1);
  }
  begin_finally(cleanup);
}

void Generator::add_resource(const Variable& variable, Register value) {
  move(variable.disposal, value);
  emit<op::GetDisposeMethod>(variable.disposal + 1, value, variable.kind == VariableKind::AwaitUsing);
}

// https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources
void Generator::end_disposal(const Scope* scope, Cleanup& cleanup) {
  if (!scope->has_disposables) return;
  enter_finalizer(cleanup);
  std::vector<const Variable*> resources;
  std::optional<Register> awaits;
  for (const Variable* variable = scope->variables; variable; variable = variable->next) {
    if (syntax::is_disposable(variable->kind)) resources.push_back(variable);
    if (variable->kind == VariableKind::AwaitUsing && !awaits) awaits = new_register();
  }
  if (awaits) emit<op::LoadInt>(*awaits, kNoAwaitYet);
  std::for_each(resources.rbegin(), resources.rend(), [&](const Variable* each) { dispose(*each, cleanup, awaits); });
  if (awaits) await_if_owed(*awaits);
  leave_finalizer(cleanup);
}

void Generator::dispose(const Variable& variable, const Cleanup& cleanup, std::optional<Register> awaits) {
  Temporaries temporaries(*this);
  Register method = variable.disposal + 1;
  Register result = new_register();
  Label end;
  mark(variable.declared_at);
  jump<op::JumpIfEmpty>(end, method, true);
  bool is_async = awaits && variable.kind == VariableKind::AwaitUsing;
  if (is_async) {
    Label has_method;
    jump<op::JumpIfUndefined>(has_method, method, false);
    jump_if_int(end, *awaits, kNoAwaitYet, false);
    emit<op::LoadInt>(*awaits, kAwaitOwed);
    jump(end);
    bind(has_method);
  } else {
    jump<op::JumpIfUndefined>(end, method, true);
    if (awaits) await_if_owed(*awaits);
  }
  uint32_t start = offset();
  invoke(result, method, variable.disposal);
  if (is_async) {
    emit<op::LoadInt>(*awaits, kAwaited);
    await(result, result);
  }
  uint32_t stop = offset();
  jump(end);

  Label is_first_error;
  begin_handler(start, stop, result);
  jump_if_int(is_first_error, cleanup.completion, kThrow, false);
  emit<op::NewSuppressedError>(result, result, cleanup.value);
  bind(is_first_error);
  move(cleanup.value, result);
  emit<op::LoadInt>(cleanup.completion, kThrow);
  bind(end);
}

void Generator::await_if_owed(Register awaits) {
  Label end;
  jump_if_int(end, awaits, kAwaitOwed, false);
  emit<op::LoadUndefined>(awaits);
  await(awaits, awaits);
  emit<op::LoadInt>(awaits, kNoAwaitYet);
  bind(end);
}

}  // namespace retrace::bytecode
