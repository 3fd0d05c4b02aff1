#include "jit/function/function_compiler.h"

#include <fmt/core.h>

#include "jit/function/function_evidence.h"
#include "jit/lowering/dump.h"

namespace retrace::jit {

namespace {

std::vector<Specialization> specializations_of(EntryPoint& entry) {
  std::vector<Specialization> all;
  Variant& variant = entry.variant;
  // A variant from the cache may be picked before its callees have ever been called.
  for (Code* callee : {variant.callee.code, variant.captured_callee.code}) {
    if (callee != nullptr && !prepare_quietly(entry.function.driver.vm, *callee)) return all;
  }
  if (variant.callee.code == nullptr) return all;
  const CallbackGroup& group = *entry.function.open_group();
  std::vector<Variable> homes =
      group.homes_at(FunctionFacts::of(entry.function.code), entry.offset == EntryPoint::kCall ? 0 : entry.offset);
  if (const CallbackGroup::Use* use = group.use_at(entry.offset)) homes.push_back({use->callee});
  all.reserve(homes.size());
  for (Variable home : homes)
    all.push_back({home, variant.callee.code, variant.captured, variant.captured_callee.code});
  return all;
}

void give_up(EntryPoint& entry) {
  entry.stage = EntryPoint::Stage::Hopeless;
  count_setback(entry.function.driver.vm, "units.abandoned", entry.position());
}

Phase phase_for(bool is_baseline) { return is_baseline ? Phase::CompilingBaseline : Phase::CompilingFunctions; }

}  // namespace

FunctionCompiler::FunctionCompiler(Vm& vm)
    : vm_(vm), queue_(vm.options.stress == Stress::None ? FunctionPolicy::kNodesBeforeThread : UINT64_MAX) {}

void FunctionCompiler::start(EntryPoint& entry, bool is_baseline) {
  PhaseScope phase(vm_.stats, phase_for(is_baseline));
  Code& code = entry.function.code;
  RealmScope realm(vm_, code.realm);
  bool is_too_large = code.body->register_count > kMaxRegisters ||
                      (is_baseline && code.body->code.size() > FunctionPolicy::kLargestBaselineBytes) ||
                      (Call::kFirstArgument + code.parameter_count) * sizeof(Value) > Call::kReadableBytes;
  // Nothing marks a unit's links until it is pending.
  if (!is_too_large) entry.pending = vm_.without_collecting([&] { return lower_unit(entry, is_baseline); });
  vm_.write_barrier(&code);
  if (entry.pending == nullptr) return give_up(entry);
  queue_.submit(entry.pending->job);
  entry.pending->links.finish_lowering();
  install_if_done(entry);
}

std::unique_ptr<FunctionUnit> FunctionCompiler::lower_unit(EntryPoint& entry, bool is_baseline) {
  entry.function.recall_evidence();
  auto unit = std::make_unique<FunctionUnit>(vm_, entry, std::make_shared<Contexts>(entry.function.code));
  unit->is_baseline = is_baseline;
  CompileJob& job = *(unit->job = std::make_shared<CompileJob>());
  ProfileEvidence profiles(entry, unit->contexts());
  NoEvidence nothing(unit->contexts());
  std::vector<Specialization> specializations = is_baseline ? std::vector<Specialization>() : specializations_of(entry);
  LoweringInput input{.contexts = unit->contexts(),
                      .evidence = is_baseline ? static_cast<Evidence&>(nothing) : profiles,
                      .specializations = specializations,
                      .counts_down = entry.stage == EntryPoint::Stage::Counted,
                      .trusts_constants = entry.lessons.trusts_constants};
  if (entry.offset != EntryPoint::kCall) input.continues_at = entry.offset;
  LoweringOutput lowered = lower(vm_, input, *job.graph, unit->links);
  if (unit->links.slot_count() > kMaxLinks) return nullptr;

  unit->points = std::move(lowered.points);
  unit->site_count = static_cast<uint32_t>(profiles.size());
  unit->evidence.add(lowered.sites_with_cells, std::array<const Links*, 1>{&unit->links});
  job.graph->hoisting = entry.lessons.hoisting;
  job.options = backend_options(vm_, unit->links);
  job.optimizes = !is_baseline;
  if (vm_.options.dump.ir || vm_.options.dump.assembly) {
    fmt::print(stderr, "{} at {}{}\n",
               input.continues_at ? "continuation"
               : is_baseline      ? "baseline"
                                  : "function",
               describe(unit->contexts(), {kRootContext, input.continues_at.value_or(0)}),
               entry.variant.callee.code != nullptr ? " for " + entry.variant.callee.code->info->name : "");
    job.on_optimized = [this, &dumped = *unit](const Graph& graph) {
      if (vm_.options.dump.ir) std::fputs(print(graph, dumped.contexts(), dumped.links, dumped.points).c_str(), stderr);
    };
  }
  return unit;
}

void FunctionCompiler::install_if_done(EntryPoint& entry) {
  if (entry.pending == nullptr) return;
  if (++entry.pending->job->polls == FunctionPolicy::kPatientPolls) {
    PhaseScope phase(vm_.stats, phase_for(entry.pending->is_baseline));
    queue_.take_back(entry.pending->job);
  }
  if (!entry.pending->job->is_done) return;
  std::unique_ptr<FunctionUnit> unit = std::move(entry.pending);
  PhaseScope phase(vm_.stats, phase_for(unit->is_baseline));
  std::shared_ptr<CompileJob> job = std::move(unit->job);
  if (job->background_nanoseconds > 0) vm_.stats.count("background_microseconds", job->background_nanoseconds / 1000);
  ++entry.recompilations;
  if (!unit->is_valid()) return;
  if (job->code && vm_.options.dump.assembly) std::fputs(disassemble(job->bytes).c_str(), stderr);
  if (!job->code || !unit->install(std::move(*job->code), std::exchange(unit->points, {}))) return give_up(entry);
  vm_.stats.count(unit->is_baseline ? "units.baseline" : "units.optimized");
  if (entry.offset != EntryPoint::kCall) vm_.stats.count("continuations");
  if (std::exchange(entry.was_loaded, false)) vm_.stats.count("units.recompiled");
  entry.function.has_news = true;
  entry.function.install(std::move(unit));
}

void FunctionCompiler::finish(EntryPoint& entry) {
  if (entry.pending != nullptr) queue_.finish(entry.pending->job);
  install_if_done(entry);
}

}  // namespace retrace::jit
