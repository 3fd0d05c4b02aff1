// Moves, constants, jumps and switches.
#include "interpreter/interpreter.h"
#include "jit/lowering/lowering.h"

namespace retrace::jit {

namespace {

constexpr size_t kMinRangesForTable = 8;

}  // namespace

bool Lowering::lower_control() {
  switch (instruction_->opcode) {
    case Opcode::Move:
      return give(in_[0].node);
    case Opcode::LoadUndefined:
      return give(undefined());
    case Opcode::LoadNull:
      return give(constant(Value::null()));
    case Opcode::LoadEmpty:
      return give(constant(Value::empty()));
    case Opcode::LoadBoolean:
      return give(ir_.boolean(instruction_->as<op::LoadBoolean>().value != 0));
    case Opcode::LoadInt:
      return give(ir_.int32(instruction_->as<op::LoadInt>().value));
    case Opcode::LoadNumber:
      return give(ir_.number(code().body->numbers[instruction_->as<op::LoadNumber>().number]));
    case Opcode::LoadString:
      return give(name(instruction_->as<op::LoadString>().text));
    case Opcode::JumpIfTruthy:
      return jump_if(test_truth(in_[0]));
    case Opcode::JumpIfNullish:
      return jump_if(has_type(in_[0].node, types::kNullish));
    case Opcode::JumpIfUndefined:
      return jump_if(has_type(in_[0].node, types::kUndefined));
    case Opcode::JumpIfEmpty:
      return jump_if(has_type(in_[0].node, types::kEmpty));
    case Opcode::Switch:
      return lower_switch();
    case Opcode::LoopHeader:
      return trace_ != nullptr ? call_inner_tree() : lower_loop_header(), true;
    case Opcode::JumpBack:
      return lower_jump_back(), true;
    case Opcode::Call:
    case Opcode::Construct:
    case Opcode::CallSpread:
    case Opcode::ConstructSpread:
      return lower_invocation();
    case Opcode::Return:
      return lower_return();
    case Opcode::Throw:
    case Opcode::ThrowStatic:
      return lower_throw();
    case Opcode::Catch:
      // What terminates a script looks like an exception, but no handler may see it.
      emit_exiting(Op::Poll, {}, {.kind = ExitKind::Transient, .resume = position_});
      return call_runtime();
    default:
      return false;
  }
}

// A direction that was never seen is a guard, unless it leaves a tree's loop: every loop is left some day.
bool Lowering::jump_if(Node* test) {
  std::span<const bytecode::OperandInfo> operands = instruction_->info().operands().last(2);
  bool when = instruction_->read<uint16_t>(operands[0]) != 0;
  Position target{position_.context, position_.offset + instruction_->read<int32_t>(operands[1])};
  auto is_expected = [&](Position successor, Site::Flags flag) {
    return site_->has(flag) ||
           (trace_ != nullptr && is_left_at({successor.context, skip_jumps(*code().body, successor.offset)}));
  };
  bool jumps = is_expected(target, Site::kJumped);
  if (!test->is_constant() && jumps != is_expected(following(), Site::kFellThrough)) {
    exit_unless(test, jumps == when,
                {ExitKind::Guard, jumps ? Site::kFellThrough : Site::kJumped, jumps ? following() : target, position_});
    go_to(jumps ? target : following());
    return true;
  }
  std::array<Builder::Cursor, 2> arms = ir_.branch(test);
  const Builder::Cursor &taken = arms[when ? 0 : 1], &not_taken = arms[when ? 1 : 0];
  if (taken.block != nullptr) add_edge(target, taken, state_);
  if (not_taken.block != nullptr) add_edge(following(), not_taken, std::move(state_));
  return true;
}

bool Lowering::lower_switch() {
  const bytecode::SwitchTable& table = code().body->switch_tables[instruction_->as<op::Switch>().table];
  Node* lowest = ir_.int32(table.lowest);
  Node* index =
      in_[0].is(types::kInt32)
          ? ir_.emit(Op::SubWrapping, {as_int32(in_[0]), lowest})
          : ir_.emit_as(Op::CallPure, Rep::Int32, {helper(switch_index, "switch_index"), ir_.box(in_[0].node), lowest});
  // Each range of indices runs up to the next one's start, and the last has all that is beyond the table.
  std::vector<std::pair<int32_t, uint32_t>> ranges;
  for (size_t entry = 0; entry <= table.targets.size(); ++entry) {
    uint32_t target = entry < table.targets.size() ? table.targets[entry] : following().offset;
    if (ranges.empty() || ranges.back().second != target) ranges.emplace_back(static_cast<int32_t>(entry), target);
  }
  if (trace_ == nullptr && !index->is_constant() && ranges.size() >= kMinRangesForTable)
    return jump_through_table(index, table.targets);
  search_switch(index, ranges);
  return true;
}

// The cases that never ran share one exit, to before the switch.
bool Lowering::jump_through_table(Node* index, std::span<const uint32_t> targets) {
  constexpr uint32_t kUnseen = UINT32_MAX;
  std::vector<uint32_t> distinct;
  std::span<uint32_t> table = graph_.make_array<uint32_t>(targets.size());
  for (size_t entry = 0; entry < targets.size(); ++entry) {
    uint32_t target =
        input_.evidence.site_at({position_.context, targets[entry]}) != nullptr ? targets[entry] : kUnseen;
    table[entry] = static_cast<uint32_t>(std::ranges::find(distinct, target) - distinct.begin());
    if (table[entry] == distinct.size()) distinct.push_back(target);
  }
  auto jump = [&] {
    for (size_t arm = 0; const Builder::Cursor& cursor : ir_.branch(ir_.pin(index), table)) {
      if (uint32_t target = distinct[arm++]; target != kUnseen) {
        add_edge({position_.context, target}, cursor, state_);
      } else {
        resume(cursor);
        exit_unseen();
      }
    }
  };
  fork(ir_.compare(Condition::Below, index, ir_.int32(static_cast<int32_t>(targets.size()))), jump, [&] { proceed(); });
  return true;
}

void Lowering::search_switch(Node* index, std::span<const std::pair<int32_t, uint32_t>> ranges) {
  if (ranges.size() == 1) return go_to({position_.context, ranges[0].second});
  size_t half = ranges.size() / 2;
  fork(
      ir_.compare(Condition::Below, index, ir_.int32(ranges[half].first)),
      [&] { search_switch(index, ranges.first(half)); }, [&] { search_switch(index, ranges.subspan(half)); });
}

}  // namespace retrace::jit
