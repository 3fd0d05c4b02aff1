#include "jit/link/contexts.h"

#include <algorithm>

#include "runtime/vm.h"

template <>
struct retrace::Fields<retrace::jit::ContextLayout> {
  static void of(auto& archive, auto& layout) {
    auto& [id, depth, base, kept, end, first_site, call, return_offset, result, constructs, gives_receiver] = layout;
    archive(id, depth, base, kept, end, first_site, call, return_offset, result, constructs, gives_receiver);
  }
};

namespace retrace::jit {

std::optional<uint32_t> Contexts::find(Position call, const Code* callee) const {
  for (uint32_t child : contexts_[call.context].children) {
    if (contexts_[child].call == call && contexts_[child].code == callee) return child;
  }
  return std::nullopt;
}

uint32_t Contexts::find_or_add(Vm& vm, Position call, Code& callee, uint32_t argument_count) {
  const Context& parent = contexts_[call.context];
  for (uint32_t child : parent.children) {
    if (contexts_[child].call == call && claim(vm, child, callee)) return child;
  }
  uint32_t kept = parent.end + callee.body->register_count;
  ContextLayout layout{.depth = parent.depth + 1,
                       .base = parent.end,
                       .kept = kept,
                       .end = kept,
                       .first_site = site_count_,
                       .call = call};
  site_count_ += static_cast<uint32_t>(callee.body->code.size());
  if (call.offset != kNowhere) {
    const bytecode::Instruction& instruction = at(call);
    layout.return_offset = call.offset + instruction.info().size;
    layout.result = result_of(instruction);
    layout.constructs = instruction.opcode == Opcode::Construct || instruction.opcode == Opcode::ConstructSpread;
    layout.gives_receiver = layout.constructs && callee.info->kind != bytecode::FunctionKind::DerivedConstructor;
    if (layout.gives_receiver) layout.end = kept + Call::kFirstArgument;
    if (callee.body->needs_frame) layout.end = kept + Call::kFirstArgument + argument_count;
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
  if (!prepare_quietly(vm, code)) return false;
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

void Contexts::append_positions(uint32_t site, std::vector<CodePosition>& positions) const {
  const Context* level = &std::ranges::upper_bound(contexts_, site, {}, &Context::first_site)[-1];
  // An error may be made while a link is bound, when the code has not said where it is.
  if (site >= site_count_ || level->code == nullptr || level->call.offset == kNowhere) level = &contexts_[site = 0];
  for (uint32_t offset = site - level->first_site;; level = &contexts_[level->call.context]) {
    if (level->code != nullptr) positions.push_back({level->code, offset});
    offset = level->call.offset;
    if (level->depth == 0) return;
  }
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
  writer(layouts, site_count_);
  return true;
}

void Contexts::load(Reader& reader) {
  std::vector<ContextLayout> layouts;
  reader(layouts, site_count_);
  for (const ContextLayout& layout : layouts) add(layout, nullptr);
}

}  // namespace retrace::jit
