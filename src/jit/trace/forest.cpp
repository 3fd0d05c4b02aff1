// A function's data in the cache is a run of bytes for each of its loops, empty if nothing is known about it.
#include "jit/trace/forest.h"

namespace retrace::jit {

Loop& Forest::add_loop(Code& code, uint32_t index) {
  auto owned = std::make_unique<Loop>(*this, code, index);
  Loop& loop = *owned;
  loop.facts.trees = std::move(owned);
  if (vm.cache == nullptr) return loop;

  PhaseScope phase(vm.stats, Phase::Loading);
  Reader loops(vm.cache->compiler_data(code));
  if (loops.is_at_end()) return loop;
  loop.steps_to_be_hot = 1;
  for (uint32_t skipped = 0; skipped < index; ++skipped) loops.nested();
  Reader reader(loops.nested());
  reader.is_at_end() ? loop.wait(policy.loop_step) : loop.load(reader);
  return loop;
}

std::optional<std::vector<uint8_t>> Forest::save(Code& code) {
  std::vector<Loop*> changed;
  for (uint32_t index = 0; index < code.loops.size(); ++index) {
    const LoopFacts* facts = FunctionFacts::of(code).existing_loop(index);
    auto* loop = facts != nullptr ? static_cast<Loop*>(facts->trees.get()) : nullptr;
    changed.push_back(loop != nullptr && loop->has_news ? loop : nullptr);
  }
  if (std::ranges::count(changed, nullptr) == std::ssize(changed)) return std::nullopt;

  Reader old(vm.cache->compiler_data(code));
  Writer writer;
  for (Loop* loop : changed) {
    std::span<const uint8_t> unchanged = old.is_at_end() ? std::span<const uint8_t>() : old.nested();
    Writer fresh;
    if (loop != nullptr) loop->save(fresh);
    writer.nest(loop != nullptr ? fresh.bytes() : unchanged);
  }
  return std::vector(writer.bytes().begin(), writer.bytes().end());
}

}  // namespace retrace::jit
