// The dispatch loop. Control ops are written out here. The handler of every value op comes from its row in the op
// table: it tries the op's fast path, if fast_paths.h has one, and otherwise calls its `execute` function.
#include "interpreter/interpreter.h"

#include <alloca.h>

#include "interpreter/coroutine.h"
#include "interpreter/execute.h"
#include "interpreter/fast_paths.h"
#include "runtime/dictionary.h"

namespace retrace {

namespace {

using bytecode::Instruction;
using bytecode::OperandKind;

[[gnu::always_inline]] inline Frame& frame_of(Value* registers) { return reinterpret_cast<Frame*>(registers)[-1]; }

[[gnu::always_inline]] inline void save_position(Value* registers, const auto& op) {
  frame_of(registers).pc = reinterpret_cast<const Instruction*>(&op);
}

// Calls `use` with the op's In and Range operands, as execute.h lays them out.
template <size_t Index = 0, typename Op>
[[gnu::always_inline]] inline auto with_operands(const Op& op, Value* registers, auto use, auto... operands) {
  constexpr const bytecode::OpInfo& kInfo = bytecode::kInfoOf<Op>;
  if constexpr (Index == kInfo.operand_count) {
    return use(operands...);
  } else {
    constexpr bytecode::OperandInfo kOperand = kInfo.operand_array[Index];
    const auto& instruction = reinterpret_cast<const Instruction&>(op);
    if constexpr (kOperand.kind == OperandKind::In) {
      Value input = registers[instruction.read<bytecode::Register>(kOperand)];
      return with_operands<Index + 1>(op, registers, use, operands..., input);
    } else if constexpr (kOperand.kind == OperandKind::Range) {
      Value* first = registers + instruction.read<bytecode::Register>(kOperand);
      return with_operands<Index + 1>(op, registers, use, operands..., first);
    } else {
      return with_operands<Index + 1>(op, registers, use, operands...);
    }
  }
}

template <typename Op>
[[gnu::always_inline]] inline bool try_fast_path(FastPaths fast, const Op& op, Value* registers) {
  return with_operands(op, registers, [&](auto... operands) __attribute__((always_inline)) {
    Value result;
    if constexpr (requires { fast.run(op, result, operands...); }) {
      if (!fast.run(op, result, operands...)) [[unlikely]]
        return false;
      if constexpr (HasResult<Op>) registers[op.result] = result;
      return true;
    } else {
      return false;
    }
  });
}

template <typename Op>
[[gnu::always_inline]] inline auto call_execute(FastPaths fast, const Op& op, Value* registers) {
  // Reading the operands again is cheaper than the fast path keeping them for this.
  asm volatile("" ::: "memory");
  save_position(registers, op);
  return with_operands(op, registers, [&](auto... operands) __attribute__((always_inline)) {
    return execute(fast.vm, fast.code, op, operands...);
  });
}

// A call goes straight to the callee's entry, unless it needs an error or a change of realm.
[[gnu::always_inline]] inline Result<Value> call_execute(FastPaths fast, const op::Call& op, Value* registers) {
  save_position(registers, op);
  Value* slots = registers + op.slots.first;
  Value callee = slots[Call::kCalleeSlot];
  if (fast.is_cell(callee)) [[likely]] {
    Call call{slots, op.slots.count - Call::kFirstArgument};
    if (callee.as_cell()->kind == CellKind::Closure) [[likely]]
      return static_cast<Closure*>(callee.as_cell())->code->entry(fast.vm, call);
    auto* native = static_cast<NativeFunction*>(callee.as_cell());
    if (native->kind == CellKind::NativeFunction && native->realm == fast.vm.realm) [[likely]]
      return native->entry(fast.vm, call);
  }
  return execute(fast.vm, fast.code, op, slots);
}

// Gives false if the op threw.
template <typename Op>
[[gnu::always_inline]] inline bool run_slow_path(FastPaths fast, const Op& op, Value* registers) {
  auto completion = call_execute(fast, op, registers);
  if (completion.threw()) [[unlikely]]
    return false;
  if constexpr (HasResult<Op>) registers[op.result] = completion.value();
  return true;
}

const Instruction* switch_target(const Code& code, const op::Switch& op, Value value) {
  const bytecode::SwitchTable& table = code.body->switch_tables[op.table];
  auto index = static_cast<uint32_t>(switch_index(value, table.lowest));
  if (index < table.targets.size()) return code.body->at(table.targets[index]);
  return reinterpret_cast<const Instruction*>(&op + 1);
}

// Where the frame catches the pending exception, or null.
[[gnu::noinline]] const Instruction* find_handler(Vm& vm, const Frame& frame) {
  if (vm.is_terminating()) return nullptr;
  const bytecode::FunctionBody& body = *frame.code->body;
  std::optional<uint32_t> target = body.handler_for(body.offset_of(frame.pc));
  return target ? body.at(*target) : nullptr;
}

[[gnu::always_inline]] inline bool has_room_for(const Vm& vm, const Code& code) {
  return StackLimit::stack_pointer() >= vm.stack_limit.address + code.frame_size;
}

// Makes the memory the top frame, about to run a closure of this code.
[[gnu::always_inline]] inline Frame* push_frame(Vm& vm, void* memory, Code& code, const Call& call, const Call* kept) {
  auto* frame = new (memory) Frame{vm.top_frame, &code, nullptr, {code.start}, kept};
  vm.top_frame = frame;
  Value* registers = frame->registers();
  const Value* slots = call.slots;
  Value callee = slots[Call::kCalleeSlot];
  registers[bytecode::kCalleeRegister] = callee;
  registers[bytecode::kThisRegister] = slots[Call::kThisSlot];
  registers[bytecode::kNewTargetRegister] = call.new_target;
  registers[bytecode::kScopeRegister] = static_cast<Closure*>(callee.as_cell())->scope;
  for (size_t index = 0, given = call.count, wanted = code.parameter_count; index < wanted; ++index) {
    Value argument = Value::undefined();
    if (index < given) [[likely]]
      argument = slots[Call::kFirstArgument + index];
    registers[bytecode::kFirstParameter + index] = argument;
  }
  return frame;
}

[[gnu::always_inline]] inline Result<Value> enter(Vm& vm, const Call& call, Code& code, Resume how) {
  Frame* frame = push_frame(vm, alloca(code.frame_size), code, call, &call);
  Result<Value> result = run_frame(vm, *frame, how);
  vm.top_frame = frame->caller;
  return result;
}

// A call from one interpreted function to another is nested: it stays in the dispatch loop, with its Call and its frame
// on the frame stack. This gives the callee's code if a call may be.
[[gnu::always_inline]] inline Code* nestable_code(FastPaths fast, Value callee) {
  if (!fast.is_cell(callee) || callee.as_cell()->kind != CellKind::Closure) return nullptr;
  const Vm& vm = fast.vm;
  Code* code = static_cast<Closure*>(callee.as_cell())->code;
  if (code->call_countdown <= 0 || code->realm != vm.realm || vm.is_recording || vm.is_terminating() ||
      !vm.frame_stack.has_room_for(sizeof(Call) + code->frame_size + Call::kReadableBytes)) [[unlikely]]
    return nullptr;
  return code;
}

[[gnu::always_inline]] inline Value* push_nested(Vm& vm, Code& code, const Call call) {
  --code.call_countdown;
  uint8_t* memory = vm.frame_stack.top;
  vm.frame_stack.top = memory + sizeof(Call) + code.frame_size;
  const Call* kept = new (memory) Call{call.slots, call.count, call.new_target};
  return push_frame(vm, memory + sizeof(Call), code, call, kept)->registers();
}

// Gives the caller's frame.
[[gnu::always_inline]] inline Frame* pop_nested(Vm& vm, Frame& frame) {
  vm.frame_stack.top = reinterpret_cast<uint8_t*>(&frame) - sizeof(Call);
  return vm.top_frame = frame.caller;
}

// What `construct` does before it enters a closure, if that is quickly told. Gives whether it was.
[[gnu::always_inline]] inline bool put_instance(FastPaths fast, const Code& code, Value* slots, Value new_target) {
  if (!slots[Call::kCalleeSlot].as_object()->is_constructor() || !new_target.is<Closure>()) [[unlikely]]
    return false;
  if (code.info->kind == bytecode::FunctionKind::DerivedConstructor) {
    slots[Call::kThisSlot] = Value::empty();
    return true;
  }
  Object* prototype = new_target.as<Closure>()->usual_prototype(fast.vm);
  const Shape* shape = prototype != nullptr ? Dictionary::instance_shape(*prototype->shape(fast.vm)).get() : nullptr;
  if (shape == nullptr) [[unlikely]]
    return false;
  slots[Call::kThisSlot] = make_object(fast.vm, shape);
  return true;
}

[[gnu::noinline]] Result<Value> enter_slowly(Vm& vm, const Call& call, Code& code, Resume how) {
  TRY(vm.check_stack());
  TRY(vm.poll());
  PhaseScope phase(vm.stats, Phase::Interpreting);
  RealmScope realm(vm, code.realm);
  if (!has_room_for(vm, code)) return vm.stack_overflow();
  return enter(vm, call, code, how);
}

[[gnu::always_inline]] inline Result<Value> check_and_enter(Vm& vm, const Call& call, Code& code, Resume how) {
  if (code.realm != vm.realm || !has_room_for(vm, code) || vm.is_terminating() || vm.stats.is_in(Phase::Native))
      [[unlikely]]
    return enter_slowly(vm, call, code, how);
  return enter(vm, call, code, how);
}

[[gnu::noinline]] Result<Value> prepare_or_hand_over(Vm& vm, const Call& call, Code& code) {
  TRY(vm.check_stack());
  RealmScope realm(vm, code.realm);
  if (!code.is_prepared()) TRY(code.prepare(vm));
  if (vm.compiler == nullptr) code.call_countdown = vm.hot_call_threshold;
  return code.call_countdown > 0 ? interpret(vm, call) : vm.compiler->on_hot_call(call);
}

}  // namespace

Result<Value> interpret(Vm& vm, const Call& call) {
  Code& code = *static_cast<Closure*>(call.callee())->code;
  if (code.call_countdown <= 0) [[unlikely]]
    return prepare_or_hand_over(vm, call, code);
  --code.call_countdown;
  return check_and_enter(vm, call, code, Resume::Normally);
}

Result<Value> run_call(Vm& vm, const Call& call, Resume how) {
  return check_and_enter(vm, call, *static_cast<Closure*>(call.callee())->code, how);
}

int32_t switch_index(Value value, int32_t lowest) {
  if (value.is_double()) value = Value::number(value.as_double() + 0.0);  // The sum makes -0 an integer.
  return value.is_int32() ? static_cast<int32_t>(static_cast<uint32_t>(value.as_int32()) - lowest) : -1;
}

// clang-format off
#define DISPATCH() goto* table[static_cast<size_t>(pc->opcode)]
#define ADVANCE(bytes) do { pc = pc->advanced(bytes); DISPATCH(); } while (false)
#define BRANCH(name, condition)                                                                 \
  do {                                                                                          \
    if (static_cast<uint16_t>(condition) == pc->as<op::name>().when) ADVANCE(pc->as<op::name>().target); \
    ADVANCE(sizeof(op::name));                                                                  \
  } while (false)

// Only a frame that is not watched makes a nested call.
#define RETURN_TO_CALLER()                                                                      \
  do {                                                                                          \
    Frame* caller = pop_nested(vm, frame_of(registers));                                        \
    pc = caller->pc, code = caller->code, registers = caller->registers(), table = kHandlers;   \
  } while (false)

#define BACK_FROM_COMPILER(call)                                                                \
  do {                                                                                          \
    bool threw = (call).threw();                                                                \
    table = vm.is_recording ? kWatched : kHandlers;                                             \
    if (threw) goto unwind;                                                                     \
    pc = frame_of(registers).pc;                                                                \
    DISPATCH();                                                                                 \
  } while (false)

#define VALUE_HANDLER(name, ...)                                                                \
  op_##name:                                                                                    \
    if constexpr (std::same_as<op::name, op::Call>) goto call;                                  \
    if constexpr (std::same_as<op::name, op::Construct>) goto construct;                        \
    if (try_fast_path(fast, pc->as<op::name>(), registers)) [[likely]] ADVANCE(sizeof(op::name)); \
    if (!run_slow_path(fast, pc->as<op::name>(), registers)) [[unlikely]] goto unwind;          \
    ADVANCE(sizeof(op::name));

#define COMPARING_HANDLER(name)                                                                 \
  op_##name: {                                                                                  \
    const auto& op = pc->as<op::name>();                                                        \
    if (bool holds; fast.test(op, holds, registers[op.left], registers[op.right])) [[likely]] BRANCH(name, holds); \
    Result<Value> holds = call_execute(fast, op, registers);                                    \
    if (holds.threw()) [[unlikely]] goto unwind;                                                \
    BRANCH(name, holds.value().as_boolean());                                                   \
  }

#define SUSPENDING_HANDLER(name)                                                                \
  op_##name: {                                                                                  \
    frame_of(registers).pc = pc;                                                                \
    Result<Value> result = suspend(vm, frame_of(registers), pc->as<op::name>());                \
    if (result.threw()) [[unlikely]] goto unwind;                                               \
    returned = result.value();                                                                  \
    goto leave;                                                                                 \
  }

Result<Value> run_frame(Vm& vm, Frame& frame, Resume resume) {
#define OP(name, ...) &&op_##name,
  static const void* const kHandlers[]{BYTECODE_OPS(OP)};
#undef OP
#define OP(name, ...) &&report,
  static const void* const kWatched[]{BYTECODE_OPS(OP)};
#undef OP

  // The loop's whole state, which fits the registers that calls preserve. The frame is found from `registers`.
  const Instruction* pc = frame.pc;
  Value* registers = frame.registers();
  const void* const* table = vm.is_recording ? kWatched : kHandlers;
  uint64_t tag = Value::kNumberTag;
  asm("" : "+r"(tag), "+r"(registers));  // Hides where they came from, or they would be computed again at each use.
  Code* code = frame.code;
  Value returned;
#define fast (FastPaths{vm, *code, tag})

  if (resume == Resume::Normally) [[likely]] DISPATCH();
  if (resume == Resume::Throwing) goto unwind;
  BACK_FROM_COMPILER(vm.compiler->on_hot_frame(frame));

  BYTECODE_VALUE_OPS(VALUE_HANDLER)

  COMPARING_HANDLER(JumpIfEqual)
  COMPARING_HANDLER(JumpIfStrictEqual)
  COMPARING_HANDLER(JumpIfLess)
  COMPARING_HANDLER(JumpIfLessEqual)
  COMPARING_HANDLER(JumpIfGreater)
  COMPARING_HANDLER(JumpIfGreaterEqual)

  SUSPENDING_HANDLER(InitialYield)
  SUSPENDING_HANDLER(Yield)
  SUSPENDING_HANDLER(YieldResult)
  SUSPENDING_HANDLER(Await)
  // clang-format on

op_Move:
  registers[pc->as<op::Move>().result] = registers[pc->as<op::Move>().source];
  ADVANCE(sizeof(op::Move));
op_Jump:
  ADVANCE(pc->as<op::Jump>().target);
op_JumpIfTruthy:
  BRANCH(JumpIfTruthy, fast.is_truthy(registers[pc->as<op::JumpIfTruthy>().value]));
op_JumpIfNullish:
  BRANCH(JumpIfNullish, registers[pc->as<op::JumpIfNullish>().value].is_nullish());
op_JumpIfUndefined:
  BRANCH(JumpIfUndefined, registers[pc->as<op::JumpIfUndefined>().value].is_undefined());
op_JumpIfEmpty:
  BRANCH(JumpIfEmpty, registers[pc->as<op::JumpIfEmpty>().value].is_empty());
op_Switch:
  pc = switch_target(*code, pc->as<op::Switch>(), registers[pc->as<op::Switch>().value]);
  DISPATCH();

call: {
  const auto& op = pc->as<op::Call>();
  Value* slots = registers + op.slots.first;
  if (Code* callee = nestable_code(fast, slots[Call::kCalleeSlot]); callee != nullptr && table == kHandlers)
      [[likely]] {
    save_position(registers, op);
    registers = push_nested(vm, *callee, {slots, op.slots.count - Call::kFirstArgument});
    code = callee;
    pc = callee->start;
    DISPATCH();
  }
  if (!run_slow_path(fast, op, registers)) [[unlikely]]
    goto unwind;
  ADVANCE(sizeof(op::Call));
}

construct: {
  const auto& op = pc->as<op::Construct>();
  Value* slots = registers + op.slots.first;
  Value new_target = registers[op.new_target];
  Code* callee = nestable_code(fast, slots[Call::kCalleeSlot]);
  if (callee != nullptr && table == kHandlers && put_instance(fast, *callee, slots, new_target)) [[likely]] {
    save_position(registers, op);
    registers = push_nested(vm, *callee, {slots, op.slots.count - Call::kFirstArgument, new_target});
    code = callee;
    pc = callee->start;
    DISPATCH();
  }
  if (!run_slow_path(fast, op, registers)) [[unlikely]]
    goto unwind;
  ADVANCE(sizeof(op::Construct));
}

op_Return:
  returned = registers[pc->as<op::Return>().value];
leave:
  if (&frame_of(registers) == &frame) return returned;
  RETURN_TO_CALLER();
  if (pc->opcode == bytecode::Opcode::Call) [[likely]] {
    registers[pc->as<op::Call>().result] = returned;
    ADVANCE(sizeof(op::Call));
  }
  if (!returned.is_object()) returned = registers[pc->as<op::Construct>().slots.first + Call::kThisSlot];
  registers[pc->as<op::Construct>().result] = returned;
  ADVANCE(sizeof(op::Construct));

op_JumpBack:
  if (vm.poll().threw()) [[unlikely]] {
    frame_of(registers).pc = pc;
    goto unwind;
  }
  pc = pc->advanced(pc->as<op::JumpBack>().target);
  if (table != kHandlers) [[unlikely]]
    DISPATCH();
op_LoopHeader:
  if (--code->loops[pc->as<op::LoopHeader>().loop].countdown > 0) [[likely]]
    ADVANCE(sizeof(op::LoopHeader));
  if (vm.compiler == nullptr) {
    code->loops[pc->as<op::LoopHeader>().loop].countdown = vm.hot_loop_threshold;
    ADVANCE(sizeof(op::LoopHeader));
  } else {
    frame_of(registers).pc = pc;
    BACK_FROM_COMPILER(vm.compiler->on_hot_loop(frame_of(registers), pc->as<op::LoopHeader>().loop));
  }

report:
  frame_of(registers).pc = pc;
  if (!vm.compiler->on_instruction(frame_of(registers))) table = kHandlers;
  goto* kHandlers[static_cast<size_t>(pc->opcode)];

unwind:
  pc = find_handler(vm, frame_of(registers));
  if (pc != nullptr) DISPATCH();
  if (table == kWatched) vm.compiler->on_unwind(frame_of(registers));
  if (&frame_of(registers) == &frame) return Thrown{};
  RETURN_TO_CALLER();
  goto unwind;
#undef fast
}

}  // namespace retrace
