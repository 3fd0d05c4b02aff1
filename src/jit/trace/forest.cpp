// The tracer's part of a function's data in the cache is a run of bytes for each of its loops, empty if nothing is
// known about it.
#include "jit/trace/forest.h"

#include "jit/link/saved_function.h"

namespace retrace::jit {

Loop& Forest::add_loop(Code& code, uint32_t index) {
  auto owned = std::make_unique<Loop>(*this, code, index);
  Loop& loop = *owned;
  loop.facts.trees = std::move(owned);
  if (vm.cache == nullptr) return loop;

  PhaseScope phase(vm.stats, Phase::Loading);
  SavedFunction saved = SavedFunction::of(vm, code);
  if (saved.tiers.empty() && saved.loops.empty()) return loop;
  loop.steps_to_be_hot = 1;
  Reader loops(saved.loops);
  if (loops.is_at_end()) return loop.wait(policy.loop_step), loop;
  for (uint32_t skipped = 0; skipped < index; ++skipped) loops.nested();
  Reader reader(loops.nested());
  reader.is_at_end() ? loop.wait(policy.loop_step) : loop.load(reader);
  return loop;
}

bool Forest::save(Code& code, Writer& writer) {
  std::vector<Loop*> changed;
  for (uint32_t index = 0; index < code.loops.size(); ++index) {
    const LoopFacts* facts = FunctionFacts::of(code).existing_loop(index);
    auto* loop = facts != nullptr ? static_cast<Loop*>(facts->trees.get()) : nullptr;
    changed.push_back(loop != nullptr && loop->has_news ? loop : nullptr);
  }
  if (std::ranges::count(changed, nullptr) == std::ssize(changed)) return false;

  Reader old(SavedFunction::of(vm, code).loops);
  for (Loop* loop : changed) {
    std::span<const uint8_t> unchanged = old.is_at_end() ? std::span<const uint8_t>() : old.nested();
    Writer fresh;
    if (loop != nullptr) loop->save(fresh);
    writer.nest(loop != nullptr ? fresh.bytes() : unchanged);
  }
  return true;
}

}  // namespace retrace::jit
