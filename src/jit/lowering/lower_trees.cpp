// Entering and closing a tree's loop, and calling the trees of inner loops.
//
// The registers that an iteration both reads and writes are phis, and their types are the tree's type map. Those that
// it only reads are loaded once, before the loop. The rest stay in the frame.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

namespace {

constexpr uint8_t kRead = 1, kWritten = 2, kWrittenByInnerLoop = 4;

std::vector<uint8_t> register_uses(const Contexts& contexts, const Region& region) {
  const Context& root = contexts[kRootContext];
  std::vector<uint8_t> uses(root.end);
  for (const Site& site : region.sites_in(kRootContext)) {
    const bytecode::Instruction& instruction = contexts.at({kRootContext, site.offset});
    for_each_register(instruction, [&](Register reg, bool is_written) { uses[reg] |= is_written ? kWritten : kRead; });
    if (instruction.opcode != Opcode::LoopHeader) continue;
    for (Register reg : root.facts().loop(instruction.as<op::LoopHeader>().loop).written())
      uses[reg] |= kWrittenByInnerLoop;
  }
  return uses;
}

TypeSet closing_types_of(const Region& region, Register reg) {
  return reg < region.closing_types.size() ? region.closing_types[reg] : 0;
}

}  // namespace

Lowering::Carried Lowering::carried_type(Register reg, const LoopStart& start) {
  TypeSet entry = trace_->region.entry_types[reg], closing = closing_types_of(trace_->region, reg);
  bool is_mixed = (closing & types::kNumber) != 0 && !is_within(closing, types::kNumber);
  if (start.accepts_any_types || is_mixed) return Carried::Any;
  if (!is_within(entry, types::kNumber)) return Carried::NotNumber;
  return entry == types::kInt32 && (*start.oracle)[reg] == 0 ? Carried::Int32 : Carried::Number;
}

void Lowering::start_tree(const LoopStart& start) {
  position_ = {kRootContext, trace_->loop.first_offset()};
  Snapshot* restart = snapshot_for({.kind = ExitKind::Guard, .resume = position_});
  snapshot_ = snapshot_for({.kind = ExitKind::Mismatch, .resume = position_});

  specialize();
  std::vector<LoopVariable> variables;
  std::vector<uint8_t> uses = register_uses(contexts_, trace_->region);
  context().facts().live_in(position_.offset).for_each([&](Register reg) {
    if (uses[reg] == kRead) read(reg);
    if (uses[reg] != (kRead | kWritten)) return;
    Carried type = carried_type(reg, start);
    Node* value = read(reg);
    if (type == Carried::Int32) value = as_int32({value, types::kInt32});
    if (type == Carried::Number) value = as_double({value, types::kNumber});
    if (type == Carried::NotNumber) ir_.guard_type(value, types::kAny & ~types::kNumber);
    variables.push_back({reg, type, value});
  });

  open_loop(std::move(variables), restart);
  go_to(position_);
}

void Lowering::end_iteration() {
  ASSERT(position_.context == kRootContext);
  if (trace_->branch_start) {
    count_down(Countdown::Settle, ExitKind::Settle);
  } else if (close_tree()) {
    return;
  }
  // Each tree tests the frame against its type map, and passes it on if it does not fit.
  store_dirty_registers(trace_->loop.header());
  ir_.emit(Op::JumpToTree, {ask(QueryKind::LoopEntry, context_link(), trace_->loop_index)});
}

bool Lowering::close_tree() {
  const std::vector<LoopVariable>& variables = open_loops_.back().variables;
  std::vector<Operand> values;
  for (const LoopVariable& variable : variables) {
    Operand value = values.emplace_back(expecting(read(variable.reg), closing_types_of(trace_->region, variable.reg)));
    if (variable.type == Carried::Any) continue;
    output_.is_type_unstable |= value.is(types::kNumber) == (variable.type == Carried::NotNumber);
    if (variable.type == Carried::Int32 && value.is(types::kNumber) && !value.is(types::kInt32)) {
      output_.not_int32.push_back(variable.reg);
    }
  }
  if (output_.is_type_unstable || !output_.not_int32.empty()) return false;

  give_phis_their_values(values);
  for (const LoopVariable& variable : variables) state_.slots[variable.reg].is_dirty = false;
  store_dirty_registers(trace_->loop.header());
  ir_.end_loop(*open_loops_.back().loop);
  return true;
}

// A tree needs a real frame, so an inlined function gets one for as long as its loop runs.
Node* Lowering::push_frame_for_inner_tree() {
  emit_exiting(Op::GuardStack, {}, {.kind = ExitKind::Transient, .resume = position_});
  publish_position(context().call);
  Node* frame = ir_.stack_area(0, static_cast<uint32_t>(Frame::size_for(code().body->register_count)));
  ir_.emit(Op::Initialize, {frame, root_frame()}, offsetof(Frame, caller));
  ir_.emit(Op::Initialize, {frame, code_link()}, offsetof(Frame, code));
  ir_.emit(Op::Initialize, {frame, address_in(QueryKind::Bytecode, position_.offset)}, offsetof(Frame, pc));
  ir_.emit(Op::Initialize, {frame, ir_.constant(Rep::Word, 0)}, offsetof(Frame, compiled));
  ir_.emit(Op::Initialize, {frame, ir_.constant(Rep::Word, 0)}, offsetof(Frame, call));
  context().facts().live_in(position_.offset).for_each([&](Register reg) {
    ir_.emit(Op::StoreRegister, {frame, ir_.box(read(reg))}, register_offset(reg));
  });
  ir_.emit(Op::Initialize, {vm_pointer(), frame}, offsetof(Vm, top_frame));
  return frame;
}

void Lowering::call_inner_tree() {
  uint32_t index = instruction_->as<op::LoopHeader>().loop;
  const LoopFacts& inner = context().facts().loop(index);
  bool is_inlined = position_.context != kRootContext;
  if (!is_inlined) store_dirty_registers(position_.offset);
  Node* frame = is_inlined ? push_frame_for_inner_tree() : root_frame();
  Node* left_at = ir_.emit(Op::CallTree, {ask(QueryKind::LoopEntry, context_link(), index), frame});
  if (is_inlined) ir_.emit(Op::Initialize, {vm_pointer(), root_frame()}, offsetof(Vm, top_frame));
  ++output_.tree_calls;
  state_.may_be_invalid = true;
  for (Register reg : inner.written()) state_.slots[context().base + reg] = {};

  auto go_on_at = [&](uint32_t offset) {
    if (is_inlined) {
      bytecode::RegisterSet live = context().facts().live_in(offset);
      for (Register reg : inner.written()) {
        if (live.contains(reg)) write(reg, ir_.emit(Op::LoadRegister, {frame}, register_offset(reg)));
      }
    }
    go_to({position_.context, offset});
  };
  auto is_at = [&](uint32_t offset) {
    return ir_.compare(Condition::Equal, left_at, ir_.int32(static_cast<int32_t>(offset)));
  };
  std::span<const uint32_t> points = inner.leave_points();
  for (; points.size() > 1; points = points.first(points.size() - 1)) {
    fork(is_at(points.back()), [&] { go_on_at(points.back()); }, [] {});
  }
  snapshot_ = snapshot_for({.kind = ExitKind::InnerExit, .resume = position_}, left_at);
  if (points.empty()) return void(ir_.emit(Op::Exit, {}));
  ir_.guard(is_at(points[0]));
  go_on_at(points[0]);
}

}  // namespace retrace::jit
