#include "jit/function/function_evidence.h"

namespace retrace::jit {

ProfileEvidence::ProfileEvidence(EntryPoint& entry, Contexts& contexts)
    : entry_(entry),
      contexts_(contexts),
      sources_{{&entry.variant.profile(), &entry.function.generic().profile()}},
      size_(sources_[kRootContext].own->size()),
      open_group_(&entry.variant == &entry.function.generic() ? entry.function.open_group() : nullptr) {
  sources_[kRootContext].generic->consult_caches(entry.function.code);
}

const Profile::CountedSite* ProfileEvidence::find(Position position) const {
  const Source& source = sources_[position.context];
  const Profile::CountedSite* site = source.own->find(position.offset);
  return site != nullptr ? site : source.generic->find(position.offset);
}

std::span<const TypeSet> ProfileEvidence::types_at_header(uint32_t context, uint32_t loop) {
  const std::vector<TypeSet>& own = sources_[context].own->types_at_header(loop);
  return own.empty() ? sources_[context].generic->types_at_header(loop) : own;
}

bool ProfileEvidence::is_open_point(Position position) {
  if (position.context != kRootContext || open_group_ == nullptr) return false;
  const CallbackGroup::Use* use = open_group_->use_at(position.offset);
  return use != nullptr && !use->is_dominated;
}

bool ProfileEvidence::is_worth_inlining(Position call, const Code& callee, size_t size, double frequency) const {
  const Context& caller = contexts_[call.context];
  if (size == 0 || caller.depth == InliningPolicy::kMaxDepth ||
      caller.end + callee.body->register_count > kMaxRegisters)
    return false;
  size_t recursions = 0;
  for (const Context* level = &caller;; level = &contexts_[level->call.context]) {
    recursions += level->code == &callee ? 1 : 0;
    if (level->depth == 0) break;
  }
  if (recursions > (size <= InliningPolicy::kMaxRecursiveSize ? 1 : 0)) return false;
  return std::ranges::any_of(InliningPolicy::kAllowances, [&](InliningPolicy::Allowance allowance) {
    return frequency >= allowance.frequency && size <= allowance.size && size_ + size <= allowance.total;
  });
}

std::optional<uint32_t> ProfileEvidence::inlined_context(Position call, Code& callee,
                                                         std::span<Code* const> callbacks) {
  if (std::optional<uint32_t> known = contexts_.find(call, &callee)) return known;
  if (!callee.is_prepared() || !can_be_inlined(callee, entry_.function.code, callbacks.size())) return std::nullopt;
  Function& function = Function::of(entry_.function.driver, callee);
  const Source& caller = sources_[call.context];
  Source source{&function.generic().profile(), &function.generic().profile(),
                caller.frequency * find(call)->visits / std::max<uint16_t>(caller.own->calls, 1)};

  // Inlining a function with a known callback specializes it. Without one, its variants can do better.
  double frequency = source.frequency;
  bool has_callback = std::ranges::count(callbacks, nullptr) != std::ssize(callbacks);
  if (const CallbackGroup* group =
          source.own->size() > 0 && (!callee.body->loops.empty() || has_callback) ? function.open_group() : nullptr) {
    size_t parameter = size_t{group->variable.reg} - bytecode::kFirstParameter;
    Code* callback = parameter < callbacks.size() ? callbacks[parameter] : nullptr;
    if (callback != nullptr && Function::open_captures(*callback) == nullptr) {
      if (Variant* variant = function.variant_for_code(*callback)) source.own = &variant->profile();
      frequency *= InliningPolicy::kCallbackBonus;
    } else if (!callee.body->loops.empty()) {
      return std::nullopt;
    }
  }
  size_t size = source.generic->find(skip_jumps(*callee.body, 0)) != nullptr ? source.generic->size() : 0;
  if (!is_worth_inlining(call, callee, size, frequency)) return std::nullopt;

  function.recall_evidence();
  source.generic->consult_caches(callee);
  size_ += size;
  uint32_t context = contexts_.find_or_add(function.driver.vm, call, callee, static_cast<uint32_t>(callbacks.size()));
  sources_.resize(contexts_.size());
  sources_[context] = source;
  return context;
}

}  // namespace retrace::jit
