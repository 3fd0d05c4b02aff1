#include "jit/trace/trace_compiler.h"

#include <cstdio>

#include "jit/passes/passes.h"
#include "jit/trace/dump.h"

namespace retrace::jit {

Trace* TraceCompiler::compile(Tree& tree, const Region& region, Stitch stitch) {
  PhaseScope phase(vm_.stats, Phase::Compiling);
  Loop& loop = tree.loop;
  LoweringInput input{.contexts = loop.contexts,
                      .loop_index = loop.index,
                      .loop = loop.facts,
                      .region = region,
                      .folds_primitives = loop.folds_primitives};
  if (stitch.parent != nullptr) {
    input.branch_start = {stitch.parent, stitch.exit, stitch.parent->point_of(stitch.exit).resume};
  } else {
    input.loop_start = {&loop.oracle, tree.accepts_any_types};
  }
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

  graph.hoists_from_branches = tree.loop.hoists_from_branches;
  if (trace->links.slot_count() > kMaxLinks) return nullptr;
  optimize(graph);
  if (vm_.options.dump.ir) std::fputs(print(graph, input.contexts, trace->links, lowered.points).c_str(), stderr);

  if (!backend_) backend_.emplace();
  auto free_runs = reinterpret_cast<uint8_t*>(&vm_.free_run(0)) - reinterpret_cast<uint8_t*>(&vm_);
  std::optional<MachineCode> code =
      backend_->compile(graph, {.link_count = trace->links.slot_count(),
                                .inherited_stack_slots = stitch.parent != nullptr ? stitch.parent->stack_slots() : 0,
                                .parameters = lowered.parameters,
                                .free_runs_offset = static_cast<int32_t>(free_runs)});
  if (!code || !tree.is_valid()) return nullptr;
  if (vm_.options.dump.assembly) std::fputs(disassemble(code->bytes).c_str(), stderr);

  size_t size = code->bytes.size();
  if (!trace->install(std::move(*code), tree.loop.forest.exit_handler)) return nullptr;
  trace->points = std::move(lowered.points);
  trace->start = input.branch_start ? input.branch_start->position : Position{kRootContext, input.loop.first_offset()};
  vm_.note_external(4 * size);
  vm_.stats.count("traces");
  vm_.stats.count("code_bytes", size);
  vm_.stats.count("tree_calls", lowered.tree_calls);
  if (lowered.is_type_unstable) vm_.stats.count("sibling_links");

  Trace* added = trace.get();
  tree.add(std::move(trace));
  tree.loop.has_news = true;
  return added;
}

}  // namespace retrace::jit
