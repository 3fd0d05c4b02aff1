#include "jit/lowering/contexts.h"

#include <algorithm>

namespace retrace::jit {

std::optional<uint32_t> Contexts::find(Position call, const Code* callee) const {
  for (uint32_t child : contexts_[call.context].children) {
    if (contexts_[child].call == call && contexts_[child].code == callee) return child;
  }
  return std::nullopt;
}

uint32_t Contexts::find_or_add(Position call, Code& callee) {
  if (std::optional<uint32_t> existing = find(call, &callee)) return *existing;
  auto index = static_cast<uint32_t>(contexts_.size());
  Context& parent = contexts_[call.context];
  parent.children.push_back(index);

  const bytecode::Instruction& instruction = at(call);
  Context child{.code = &callee,
                .facts = &FunctionFacts::of(callee),
                .depth = parent.depth + 1,
                .base = parent.end(),
                .call = call,
                .return_offset = call.offset + instruction.info().size,
                .result = result_of(instruction)};
  auto preserve = [&](Register reg) { child.preserved.push_back(reg); };
  parent.facts->liveness.live_in(child.return_offset).for_each([&](Register reg) {
    if (reg != child.result) preserve(reg);
  });
  if (std::optional<uint32_t> handler = parent.code->body->handler_for(call.offset)) {
    parent.facts->liveness.live_in(*handler).for_each(preserve);
  }
  if (instruction.opcode == Opcode::Construct && callee.info->kind != bytecode::FunctionKind::DerivedConstructor) {
    child.instance = instruction.as<bytecode::op::Construct>().slots.first + Call::kThisSlot;
    preserve(*child.instance);
  }
  std::ranges::sort(child.preserved);
  child.preserved.erase(std::ranges::unique(child.preserved).begin(), child.preserved.end());
  contexts_.push_back(std::move(child));
  return index;
}

std::optional<Position> Contexts::handler_for(Position position) const {
  for (;; position = contexts_[position.context].call) {
    std::optional<uint32_t> handler = contexts_[position.context].code->body->handler_for(position.offset);
    if (handler) return Position{position.context, *handler};
    if (position.context == kRootContext) return std::nullopt;
  }
}

InlinedPositions Contexts::stack_at(Position position) const {
  InlinedPositions stack(contexts_[position.context].depth + 1);
  for (size_t depth = stack.size(); depth-- > 0; position = contexts_[position.context].call) {
    stack[depth] = {contexts_[position.context].code, position.offset};
  }
  return stack;
}

}  // namespace retrace::jit
