#include "jit/link/function_facts.h"

#include <algorithm>

#include "jit/x64/backend.h"

namespace retrace::jit {

std::optional<Register> result_of(const bytecode::Instruction& instruction) {
  std::span<const bytecode::OperandInfo> operands = instruction.info().operands();
  if (operands.empty() || operands[0].kind != bytecode::OperandKind::Out) return std::nullopt;
  return instruction.read<Register>(operands[0]);
}

uint32_t skip_jumps(const bytecode::FunctionBody& body, uint32_t offset) {
  while (body.at(offset)->opcode == Opcode::Jump) offset += body.at(offset)->as<bytecode::op::Jump>().target;
  return offset;
}

LoopFacts::LoopFacts(const bytecode::FunctionBody& body, uint32_t index)
    : entry(retrace_no_tree), body_(body), range_(body.loops[index]) {
  auto note_target = [&](uint32_t target) {
    target = skip_jumps(body, target);
    if (is_left_at(target) && std::ranges::count(leave_points_, target) == 0) leave_points_.push_back(target);
  };
  std::vector<bool> is_written(body.register_count);
  for (uint32_t offset = range_.header; offset < range_.end; offset += body.at(offset)->info().size) {
    const bytecode::Instruction& instruction = *body.at(offset);
    note_target(offset);
    for (bytecode::OperandInfo operand : instruction.info().operands()) {
      if (operand.kind == bytecode::OperandKind::Jump) note_target(offset + instruction.read<int32_t>(operand));
    }
    if (instruction.opcode == Opcode::Switch) {
      std::ranges::for_each(body.switch_tables[instruction.as<bytecode::op::Switch>().table].targets, note_target);
    }
    if (std::optional<Register> result = result_of(instruction); result && !is_written[*result]) {
      is_written[*result] = true;
      written_.push_back(*result);
    }
  }
  for (const bytecode::Handler& handler : body.handlers) {
    if (handler.start < range_.end && handler.end > range_.header) note_target(handler.target);
  }
}

bool LoopFacts::is_left_at(uint32_t offset) const {
  if (offset < range_.header || offset >= range_.end) return true;
  Opcode opcode = body_.at(offset)->opcode;
  return opcode == Opcode::Return || opcode == Opcode::Yield || opcode == Opcode::YieldResult ||
         opcode == Opcode::Await;
}

bool FunctionFacts::has_blacklisted_loop() const {
  return std::ranges::any_of(loops_, [](const auto& loop) { return loop != nullptr && loop->is_blacklisted; });
}

void FunctionFacts::trace(gc::Marker& marker) {
  for (const auto& loop : loops_) {
    if (loop != nullptr && loop->trees != nullptr) loop->trees->trace(marker);
  }
}

void FunctionFacts::sweep_old(const gc::Marker& marker) {
  for (const auto& loop : loops_) {
    if (loop != nullptr && loop->trees != nullptr) loop->trees->sweep_old(marker);
  }
  is_on_stack = false;
}

}  // namespace retrace::jit
