#include "jit/trace/trace_compiler.h"

#include <cstdio>

#include "jit/lowering/dump.h"
#include "jit/passes/passes.h"

namespace retrace::jit {

namespace {

class RegionEvidence final : public Evidence {
 public:
  RegionEvidence(const Region& region, const Contexts& contexts) : region_(region), contexts_(contexts) {}

  const Site* site_at(Position position) override { return last_ = region_.find(position, last_); }
  // The context in which the function was recorded as called from there.
  std::optional<uint32_t> inlined_context(Position call, Code& callee, std::span<Code* const>) override {
    std::optional<uint32_t> inlined = contexts_.find(call, &callee);
    return inlined && !region_.sites_in(*inlined).empty() ? inlined : std::nullopt;
  }

 private:
  const Region& region_;
  const Contexts& contexts_;
  const Site* last_ = nullptr;
};

}  // namespace

Trace* TraceCompiler::compile(Tree& tree, const Region& region, Stitch stitch) {
  PhaseScope phase(vm_.stats, Phase::CompilingTraces);
  Loop& loop = tree.loop;
  if (loop.code.body->register_count > kMaxRegisters) return nullptr;
  TraceScope scope{loop.index, loop.facts, region};
  if (stitch.parent != nullptr) {
    scope.branch_start = {stitch.parent, stitch.exit};
  } else {
    scope.loop_start = {&loop.oracle, tree.accepts_any_types};
  }
  std::vector<Specialization> specializations;
  if (const auto& picked = region.callback; picked && loop.contexts[picked->context].code != nullptr) {
    Code* captured = picked->captured_context != kRootContext ? loop.contexts[picked->captured_context].code : nullptr;
    specializations.push_back({picked->variable, loop.contexts[picked->context].code, picked->captured, captured});
  }
  RegionEvidence evidence(region, loop.contexts);
  LoweringInput input{.contexts = loop.contexts,
                      .evidence = evidence,
                      .trace = &scope,
                      .specializations = specializations,
                      .trusts_constants = loop.folds_primitives};
  // Nothing marks a trace's links until it is in its tree.
  return vm_.without_collecting([&] { return try_compile(tree, input, stitch); });
}

Trace* TraceCompiler::try_compile(Tree& tree, const LoweringInput& input, Stitch stitch) {
  auto trace = std::make_unique<Trace>(tree, stitch);
  Graph graph;
  LoweringOutput lowered = lower(vm_, input, graph, trace->links);
  if (!lowered.not_int32.empty()) {
    for (Register reg : lowered.not_int32) tree.loop.oracle[reg] = 1;
    vm_.stats.count("oracle_entries", lowered.not_int32.size());
    return try_compile(tree, input, stitch);
  }

  graph.hoisting = tree.loop.hoists_from_branches ? Hoisting::FromBranchesToo : Hoisting::OfEveryIteration;
  if (trace->links.slot_count() > kMaxLinks) return nullptr;
  optimize(graph);
  if (vm_.options.dump.ir) std::fputs(print(graph, input.contexts, trace->links, lowered.points).c_str(), stderr);

  if (!backend_) backend_.emplace();
  BackendOptions options = backend_options(vm_, trace->links);
  options.links_exits = true;
  options.inherited_stack_slots = stitch.parent != nullptr ? stitch.parent->stack_slots() : 0;
  options.parameters = lowered.parameters;
  std::optional<MachineCode> code = backend_->compile(graph, options);
  if (!code || !tree.is_valid()) return nullptr;
  if (vm_.options.dump.assembly) std::fputs(disassemble(code->bytes).c_str(), stderr);

  trace->links.finish_lowering();
  if (!trace->install(std::move(*code), lowered.points)) return nullptr;
  trace->start = stitch.parent != nullptr ? stitch.parent->point_of(stitch.exit).resume
                                          : Position{kRootContext, tree.loop.facts.first_offset()};
  vm_.stats.count("traces");
  vm_.stats.count("tree_calls", lowered.tree_calls);
  if (lowered.is_type_unstable) vm_.stats.count("sibling_links");

  Trace* added = trace.get();
  tree.add(std::move(trace));
  tree.loop.has_news = true;
  return added;
}

}  // namespace retrace::jit
