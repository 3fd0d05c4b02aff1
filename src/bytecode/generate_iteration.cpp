// The iteration protocols, from both sides: driving an iterator, and yielding.
#include "bytecode/generator.h"

namespace retrace::bytecode {

namespace {
constexpr auto kNext = static_cast<int32_t>(ResumeMode::Next);
constexpr auto kThrow = static_cast<int32_t>(ResumeMode::Throw);
constexpr auto kReturn = static_cast<int32_t>(ResumeMode::Return);
}  // namespace

void Generator::get_property(Register result, Register object, std::string_view name) {
  if (name == "length") return emit<op::GetLength>(result, object, cache());
  emit<op::GetNamed>(result, object, string(name), cache());
}

Generator::Iterator Generator::open_iterator(Register iterable, bool is_async) {
  Iterator iterator{new_register(), new_register(), is_async};
  is_async ? emit<op::GetAsyncIterator>(iterator.object, iterable) : emit<op::GetIterator>(iterator.object, iterable);
  get_property(iterator.next, iterator.object, "next");
  return iterator;
}

void Generator::step_iterator(Iterator iterator, Register result, Label& done) {
  if (!iterator.is_async) {
    emit<op::IteratorStep>(result, iterator.object, iterator.next);
    return jump<op::JumpIfEmpty>(done, result, true);
  }
  Temporaries temporaries(*this);
  Register is_done = new_register();
  invoke(result, iterator.next, iterator.object);
  await(result, result);
  emit<op::RequireIteratorResult>(result);
  get_property(is_done, result, "done");
  jump<op::JumpIfTruthy>(done, is_done, true);
  get_property(result, result, "value");
}

// https://tc39.es/ecma262/#sec-asynciteratorclose
void Generator::close_iterator(Iterator iterator, bool quietly) {
  if (!iterator.is_async) return emit<op::IteratorClose>(iterator.object, quietly);
  Temporaries temporaries(*this);
  Register result = new_register();
  Label end;
  uint32_t start = offset();
  get_property(result, iterator.object, "return");
  jump<op::JumpIfNullish>(end, result, true);
  invoke(result, result, iterator.object);
  await(result, result);
  if (quietly) {
    uint32_t stop = offset();
    jump(end);
    begin_handler(start, stop, result);
  } else {
    emit<op::RequireIteratorResult>(result);
  }
  bind(end);
}

// Emits the jumps and the exception that leave the cleanup, each closing the iterator on its way unless it is `done`.
void Generator::close_on_exits(Cleanup& cleanup, Iterator iterator, std::optional<Register> done) {
  auto close = [&](bool quietly) {
    Label closed;
    if (done) jump<op::JumpIfTruthy>(closed, *done, true);
    close_iterator(iterator, quietly);
    bind(closed);
  };
  for (Cleanup::Exit& exit : cleanup.exits) {
    bind(exit.label);
    close(false);
    resume_exit(cleanup, exit.target);
  }
  begin_handler(cleanup.start, cleanup.end, cleanup.value);
  close(true);
  emit<op::Throw>(cleanup.value);
}

void Generator::yield(const ast::Wrapper& node, Register result) {
  Register received = scratch(result);
  Register yielded = node.operand ? value_in(*node.operand, received) : received;
  if (!node.operand) emit<op::LoadUndefined>(yielded);
  mark(node.start);
  if (header_.is_async) await(received, std::exchange(yielded, received));
  emit<op::Yield>(received, coroutine_, yielded);

  Register mode = new_register();
  Label next;
  Label returning;
  emit<op::GetResumeMode>(mode, coroutine_);
  jump_if_int(next, mode, kNext, true);
  jump_if_int(returning, mode, kReturn, true);
  emit<op::Throw>(received);
  bind(returning);
  if (header_.is_async) await(received, received);
  return_value(received);
  bind(next);
  move(result, received);
}

// Calls the iterator's `next`, `throw` or `return`, as this generator was resumed. The result replaces `received`.
void Generator::forward_resumption(Iterator iterator, Register mode, Register received) {
  Temporaries temporaries(*this);
  Register method = new_register();
  Label has_method;
  Label returning;
  move(method, iterator.next);
  jump_if_int(has_method, mode, kNext, true);
  jump_if_int(returning, mode, kReturn, true);
  get_property(method, iterator.object, "throw");
  jump<op::JumpIfNullish>(has_method, method, false);
  close_iterator(iterator, false);
  throw_static(StaticError::IteratorHasNoThrow);

  bind(returning);
  get_property(method, iterator.object, "return");
  jump<op::JumpIfNullish>(has_method, method, false);
  if (iterator.is_async) await(received, received);
  return_value(received);

  bind(has_method);
  invoke(received, method, iterator.object, received);
  if (iterator.is_async) await(received, received);
  emit<op::RequireIteratorResult>(received);
}

// https://tc39.es/ecma262/#sec-generator-function-definitions-runtime-semantics-evaluation
void Generator::yield_star(const ast::Wrapper& node, Register result) {
  Register iterable = value(*node.operand);
  mark(node.start, node.operand->start, node.operand->end);
  Iterator iterator = open_iterator(iterable, header_.is_async);
  Register mode = new_register();
  Register received = new_register();
  Register is_done = new_register();
  emit<op::LoadInt>(mode, kNext);
  emit<op::LoadUndefined>(received);
  Label done;
  std::optional<uint32_t> loop = begin_loop(node.start);
  forward_resumption(iterator, mode, received);
  get_property(is_done, received, "done");
  jump<op::JumpIfTruthy>(done, is_done, true);
  if (header_.is_async) get_property(received, received, "value");
  header_.is_async ? emit<op::Yield>(received, coroutine_, received)
                   : emit<op::YieldResult>(received, coroutine_, received);
  emit<op::GetResumeMode>(mode, coroutine_);
  if (header_.is_async) {
    // The value to return is awaited first, and a rejection turns the return into a throw.
    Label again;
    jump_if_int(again, mode, kReturn, false);
    uint32_t start = offset();
    await(received, received);
    uint32_t stop = offset();
    jump(again);
    begin_handler(start, stop, received);
    emit<op::LoadInt>(mode, kThrow);
    bind(again);
  }
  end_loop(loop);

  Label end;
  bind(done);
  get_property(received, received, "value");
  jump_if_int(end, mode, kReturn, false);
  return_value(received);
  bind(end);
  move(result, received);
}

}  // namespace retrace::bytecode
