#include "jit/link/contexts.h"

#include <algorithm>

#include "runtime/vm.h"

template <>
struct retrace::Fields<retrace::jit::ContextLayout> {
  static void of(auto& archive, auto& layout) {
    auto& [id, depth, base, end, call, return_offset, result, instance] = layout;
    archive(id, depth, base, end, call, return_offset, result, instance);
  }
};

namespace retrace::jit {

std::optional<uint32_t> Contexts::find(Position call, const Code* callee) const {
  for (uint32_t child : contexts_[call.context].children) {
    if (contexts_[child].call == call && contexts_[child].code == callee) return child;
  }
  return std::nullopt;
}

uint32_t Contexts::find_or_add(Vm& vm, Position call, Code& callee) {
  const Context& parent = contexts_[call.context];
  for (uint32_t child : parent.children) {
    if (contexts_[child].call == call && claim(vm, child, callee)) return child;
  }
  const bytecode::Instruction& instruction = at(call);
  ContextLayout layout{.depth = parent.depth + 1,
                       .base = parent.end,
                       .end = parent.end + callee.body->register_count,
                       .call = call,
                       .return_offset = call.offset + instruction.info().size,
                       .result = result_of(instruction)};
  if (instruction.opcode == Opcode::Construct && callee.info->kind != bytecode::FunctionKind::DerivedConstructor) {
    layout.instance = instruction.as<bytecode::op::Construct>().slots.first + Call::kThisSlot;
  }
  vm.write_barrier(contexts_[kRootContext].code);
  return add(layout, &callee);
}

uint32_t Contexts::add(const ContextLayout& layout, Code* code) {
  auto index = static_cast<uint32_t>(contexts_.size());
  contexts_[layout.call.context].children.push_back(index);
  contexts_.push_back({layout, code});
  return index;
}

bool Contexts::claim(Vm& vm, uint32_t index, Code& code) {
  Context& context = contexts_[index];
  if (context.code != nullptr) return context.code == &code;
  Code* root = contexts_[kRootContext].code;
  if (code.realm != root->realm || vm.cache->identify(code) != context.id) return false;
  Value pending = vm.exception;
  bool is_prepared = !code.prepare(vm).threw();
  vm.exception = pending;
  if (!is_prepared) return false;
  context.code = &code;
  vm.write_barrier(root);
  return true;
}

const std::vector<Register>& Contexts::preserved_during(const Context& callee) const {
  if (callee.preserved) return *callee.preserved;
  std::vector<Register>& preserved = callee.preserved.emplace();
  const Context& caller = contexts_[callee.call.context];
  auto preserve = [&](Register reg) { preserved.push_back(reg); };
  caller.facts().live_in(callee.return_offset).for_each([&](Register reg) {
    if (reg != callee.result) preserve(reg);
  });
  if (std::optional<uint32_t> handler = caller.code->body->handler_for(callee.call.offset))
    caller.facts().live_in(*handler).for_each(preserve);
  if (callee.instance) preserve(*callee.instance);
  std::ranges::sort(preserved);
  preserved.erase(std::ranges::unique(preserved).begin(), preserved.end());
  return preserved;
}

std::optional<Position> Contexts::handler_for(Position position) const {
  for (;; position = contexts_[position.context].call) {
    std::optional<uint32_t> handler = contexts_[position.context].code->body->handler_for(position.offset);
    if (handler) return Position{position.context, *handler};
    if (position.context == kRootContext) return std::nullopt;
  }
}

InlinedPositions Contexts::stack_at(const Context& context, uint32_t offset) const {
  InlinedPositions stack(context.depth + 1);
  const Context* level = &context;
  for (size_t depth = stack.size(); depth-- > 0; level = &contexts_[level->call.context]) {
    stack[depth] = {level->code, std::exchange(offset, level->call.offset)};
  }
  return stack;
}

bool Contexts::save(CodeCache& cache, Writer& writer) {
  std::vector<ContextLayout> layouts;
  for (size_t index = kRootContext + 1; index < contexts_.size(); ++index) {
    Context& context = contexts_[index];
    std::optional<CodeId> id = context.code != nullptr ? cache.identify(*context.code) : context.id;
    if (!id) return false;
    context.id = *id;
    layouts.push_back(context);
  }
  writer(layouts);
  return true;
}

void Contexts::load(Reader& reader) {
  std::vector<ContextLayout> layouts;
  reader(layouts);
  for (const ContextLayout& layout : layouts) add(layout, nullptr);
}

}  // namespace retrace::jit
