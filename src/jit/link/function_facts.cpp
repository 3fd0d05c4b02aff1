#include "jit/link/function_facts.h"

#include <algorithm>

#include "jit/x64/backend.h"
#include "runtime/vm.h"

namespace retrace::jit {

bool prepare_quietly(Vm& vm, Code& code) {
  Value pending = vm.exception;
  bool is_prepared = !code.prepare(vm).threw();
  vm.exception = pending;
  return is_prepared;
}

bool can_be_inlined(const Code& callee, const Code& root, size_t argument_count) {
  constexpr size_t kMaxKeptArguments = 12;
  if (callee.realm != root.realm || is_coroutine(callee)) return false;
  return !callee.body->needs_frame || (callee.body->parameter_slots.empty() && argument_count <= kMaxKeptArguments);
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
  return offset < range_.header || offset >= range_.end || ends_frame(body_.at(offset)->opcode);
}

const std::vector<Register>& FunctionFacts::carried_by(uint32_t index) {
  LoopFacts& facts = loop(index);
  if (facts.carried) return *facts.carried;
  bytecode::RegisterSet live = live_in(facts.header());
  std::ranges::copy_if(facts.written(), std::back_inserter(facts.carried.emplace()),
                       [&](Register reg) { return live.contains(reg); });
  return *facts.carried;
}

bool FunctionFacts::has_untraced_loop() const {
  return std::ranges::any_of(loops_, [](const auto& loop) { return loop != nullptr && loop->is_untraced; });
}

uint32_t FunctionFacts::end_of_argument_reads() {
  if (end_of_argument_reads_) return *end_of_argument_reads_;
  uint32_t& end = end_of_argument_reads_.emplace();
  for (const auto* pc = body_.at(0); body_.offset_of(pc) < body_.code.size(); pc = pc->next()) {
    if (pc->opcode >= Opcode::NewArguments && pc->opcode <= Opcode::NewRestArray) end = body_.offset_of(pc->next());
  }
  return end;
}

void FunctionFacts::trace(gc::Marker& marker) {
  if (tiers != nullptr) tiers->trace(marker);
  for (const auto& loop : loops_) {
    if (loop != nullptr && loop->trees != nullptr) loop->trees->trace(marker);
  }
}

void FunctionFacts::sweep_old(const gc::Marker& marker) {
  if (tiers != nullptr) tiers->sweep_old(marker);
  for (const auto& loop : loops_) {
    if (loop != nullptr && loop->trees != nullptr) loop->trees->sweep_old(marker);
  }
  is_on_stack = false;
}

}  // namespace retrace::jit
