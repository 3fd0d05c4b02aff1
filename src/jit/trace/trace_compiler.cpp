#include "jit/trace/trace_compiler.h"

#include <cstdio>

#include "jit/passes/passes.h"
#include "jit/trace/dump.h"

namespace retrace::jit {

std::unique_ptr<Trace> TraceCompiler::compile_root(Tree& tree) {
  Loop& loop = tree.loop;
  return compile(tree, {.contexts = loop.contexts,
                        .loop = loop.facts,
                        .region = tree.region,
                        .loop_start = LoopStart{&loop.oracle, tree.accepts_any_types}});
}

std::unique_ptr<Trace> TraceCompiler::compile_branch(const Trace& parent, uint32_t exit, const Region& region) {
  Tree& tree = parent.tree;
  return compile(tree,
                 {.contexts = tree.loop.contexts,
                  .loop = tree.loop.facts,
                  .region = region,
                  .branch_start = BranchStart{&parent, exit, parent.point_of(exit).resume, &tree.settle_countdown}});
}

std::unique_ptr<Trace> TraceCompiler::compile(Tree& tree, LoweringInput input) {
  PhaseScope phase(vm_.stats, Phase::Compiling);
  if (vm_.options.stress == Stress::Deopt) input.stress_countdown = &stress_countdown;
  Graph graph;
  Links links(vm_);
  LoweringOutput lowered = lower(vm_, input, graph, links);
  if (!lowered.not_int32.empty()) {
    for (Register reg : lowered.not_int32) tree.loop.oracle[reg] = true;
    vm_.stats.count("oracle_entries", lowered.not_int32.size());
    return compile(tree, input);
  }

  optimize(graph);
  if (vm_.options.dump.ir) std::fputs(print(graph, input.contexts, links, lowered.tables).c_str(), stderr);

  if (!backend_) backend_.emplace();
  auto free_runs = reinterpret_cast<uint8_t*>(&vm_.free_run(0)) - reinterpret_cast<uint8_t*>(&vm_);
  std::optional<MachineCode> code = backend_->compile(
      graph, {.link_count = links.slot_count(),
              .inherited_stack_slots = input.branch_start ? input.branch_start->parent->stack_slots() : 0,
              .parameters = lowered.parameters,
              .free_runs_offset = static_cast<int32_t>(free_runs)});
  if (!code) return nullptr;
  if (vm_.options.dump.assembly) std::fputs(disassemble(code->bytes).c_str(), stderr);

  size_t size = code->bytes.size();
  auto trace = std::make_unique<Trace>(tree);
  if (!trace->install(vm_.code_space, std::move(*code), links, handler_)) return nullptr;
  trace->tables = std::move(lowered.tables);
  trace->start = input.branch_start ? input.branch_start->position : Position{kRootContext, input.loop.first_offset()};
  vm_.note_external(4 * size);
  vm_.stats.count("traces");
  vm_.stats.count("code_bytes", size);
  vm_.stats.count("tree_calls", lowered.tree_calls);
  if (lowered.is_type_unstable) vm_.stats.count("sibling_links");
  return trace;
}

}  // namespace retrace::jit
