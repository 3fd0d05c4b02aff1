#include "interpreter/coroutine.h"

#include <alloca.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "bytecode/liveness.h"
#include "interpreter/coroutine_state.h"
#include "interpreter/execute.h"
#include "interpreter/generator.h"
#include "interpreter/subject.h"
#include "runtime/async_iteration.h"
#include "runtime/code.h"
#include "runtime/operations.h"
#include "runtime/promise_resolution.h"
#include "runtime/vm.h"

namespace retrace {

using bytecode::Opcode;
using bytecode::Register;
using bytecode::ResumeMode;
namespace op = bytecode::op;

struct SuspensionPoint {
  const bytecode::Instruction* pc;
  const bytecode::Instruction* next;
  Register result;
  std::vector<Register> live;  // The others may hold stale words, which must not reach the heap.
};

// Where a function can suspend, and what it must save there.
class SuspensionTable {
 public:
  explicit SuspensionTable(const bytecode::FunctionBody& body)
      : start_(body.at(0)), point_numbers_(body.code.size() / kShortestOp + 1) {
    bytecode::Liveness liveness(body);
    for (const auto* pc = start_; body.offset_of(pc) < body.code.size(); pc = pc->next()) {
      if (!suspends(pc->opcode)) continue;
      point_numbers_[cell_of(pc)] = static_cast<uint32_t>(points_.size());
      SuspensionPoint point{pc, pc->next(), pc->read<Register>(pc->info().operands()[0]), {bytecode::kCalleeRegister}};
      liveness.live_in(body.offset_of(pc)).for_each([&](Register live) {
        if (live != bytecode::kCalleeRegister) point.live.push_back(live);
      });
      most_live_ = std::max(most_live_, point.live.size());
      points_.push_back(std::move(point));
    }
  }

  const SuspensionPoint& at(const bytecode::Instruction* pc) const { return points_[point_numbers_[cell_of(pc)]]; }
  size_t most_live() const { return most_live_; }

 private:
  static constexpr size_t kShortestOp = 4;  // No two suspending instructions start within this many bytes.

  static bool suspends(Opcode opcode) {
    return opcode == Opcode::InitialYield || opcode == Opcode::Yield || opcode == Opcode::YieldResult ||
           opcode == Opcode::Await;
  }
  size_t cell_of(const bytecode::Instruction* pc) const {
    return (reinterpret_cast<uintptr_t>(pc) - reinterpret_cast<uintptr_t>(start_)) / kShortestOp;
  }

  const bytecode::Instruction* start_;
  std::vector<uint32_t> point_numbers_;
  std::vector<SuspensionPoint> points_;
  size_t most_live_ = 0;
};

namespace {

Coroutine& as_coroutine(Value value) { return *value.as<Coroutine>(); }

Coroutine& save(Vm& vm, Frame& frame, Register coroutine_register, Coroutine::State state) {
  const Value* registers = frame.registers();
  Coroutine& coroutine = as_coroutine(registers[coroutine_register]);
  coroutine.point = &frame.code->suspensions->at(frame.pc);
  coroutine.state = state;
  Field<Value>* saved = coroutine.saved();
  for (Register live : coroutine.point->live) (saved++)->initialize(registers[live]);
  vm.write_barrier(&coroutine);
  return coroutine;
}

[[gnu::always_inline]] inline Result<Value> reenter(Vm& vm, Coroutine& coroutine, Value value, Resume resume) {
  Code* code = coroutine.code;
  const SuspensionPoint& point = *coroutine.point;
  coroutine.state = Coroutine::State::Running;
  size_t frame_size = Frame::size_for(code->body->register_count);
  if (StackLimit::stack_pointer() - frame_size < vm.stack_limit.address) [[unlikely]]
    return vm.stack_overflow();

  auto* frame = new (alloca(frame_size)) Frame{vm.top_frame, code, nullptr, {point.next}, nullptr};
  Value* registers = frame->registers();
  Field<Value>* saved = coroutine.saved();
  for (Register live : point.live) registers[live] = std::exchange(*saved++, {});
  if (resume == Resume::Throwing) {
    frame->pc = point.pc;
    vm.exception = value;
  } else {
    registers[point.result] = value;
    if (code->call_countdown > 0) {
      --code->call_countdown;
    } else if (vm.compiler != nullptr) {
      resume = Resume::ThroughCompiler;
    }
  }

  RealmScope realm(vm, code->realm);
  vm.top_frame = frame;
  Result<Value> result = run_frame(vm, *frame, resume);
  vm.top_frame = frame->caller;
  return result;
}

Result<void> continue_async_function(Vm& vm, Job& job) {
  TRY(static_cast<Coroutine&>(job).resume_after_await(vm));
  return {};
}

}  // namespace

Result<Value> Coroutine::resume(Vm& vm, ResumeMode resume_mode, Value value) {
  mode = resume_mode;
  return reenter(vm, *this, value, Resume::Normally);
}

Result<Value> Coroutine::resume_after_await(Vm& vm) {
  return reenter(vm, *this, std::exchange(argument, {}), is_rejected() ? Resume::Throwing : Resume::Normally);
}

Result<Value> suspend(Vm& vm, Frame& frame, const op::InitialYield& op) {
  return save(vm, frame, op.coroutine, Coroutine::State::Unstarted).owner.get();
}

Result<Value> suspend(Vm& vm, Frame& frame, const op::Yield& op) {
  save(vm, frame, op.coroutine, Coroutine::State::Yielded);
  return frame.registers()[op.value];
}

Result<Value> suspend(Vm& vm, Frame& frame, const op::YieldResult& op) {
  save(vm, frame, op.coroutine, Coroutine::State::YieldedResult);
  return frame.registers()[op.value];
}

Result<Value> suspend(Vm& vm, Frame& frame, const op::Await& op) {
  TRY(await_value(vm, frame.registers()[op.value], &as_coroutine(frame.registers()[op.coroutine])));
  Coroutine& coroutine = save(vm, frame, op.coroutine, Coroutine::State::Awaiting);
  coroutine.pc = frame.pc;
  return coroutine.owner.get();
}

Result<Value> execute(Vm& vm, Code& code, const op::NewCoroutine&, Value callee) {
  if (code.suspensions == nullptr) [[unlikely]]
    code.suspensions = std::make_shared<SuspensionTable>(*code.body);
  auto* coroutine = Job::create<Coroutine>(vm, continue_async_function, code.suspensions->most_live() * sizeof(Value));
  coroutine->code = &code;
  Object* owner = nullptr;
  if (!code.info->is_generator) {
    owner = Promise::create(vm);
  } else if (code.info->is_async) {
    owner = TRY(AsyncGenerator::create(vm, callee, coroutine));
  } else {
    owner = TRY(Generator::create(vm, callee, coroutine));
  }
  coroutine->owner.set(vm, coroutine, owner);
  return coroutine;
}

Result<Value> execute(Vm&, Code&, const op::GetResumeMode&, Value coroutine) {
  return Value::int32(static_cast<int32_t>(as_coroutine(coroutine).mode));
}

Result<Value> execute(Vm& vm, Code&, const op::ResolveAsync&, Value coroutine, Value value) {
  auto* promise = static_cast<Promise*>(as_coroutine(coroutine).owner.get());
  TRY(promise->resolve(vm, value));
  return promise;
}

Result<Value> execute(Vm& vm, Code&, const op::RejectAsync&, Value coroutine, Value value) {
  auto* promise = static_cast<Promise*>(as_coroutine(coroutine).owner.get());
  promise->reject(vm, value);
  return promise;
}

Result<Value> execute(Vm& vm, Code& code, const op::GetAsyncIterator& op, Value iterable) {
  Value iterator = TRY(get_async_iterator_object(vm, iterable));
  if (iterator.is_empty()) return vm.type_error("{} is not async iterable", subject_of(vm, code, &op, iterable));
  return iterator;
}

Result<Value> execute(Vm& vm, Code& code, const op::GetDisposeMethod& op, Value value) {
  Value method = TRY(get_dispose_method(vm, value, op.is_async != 0));
  if (method.is_empty()) return vm.type_error("{} is not disposable", subject_of(vm, code, &op, value));
  return method;
}

}  // namespace retrace
