#include "jit/function/profiler.h"

#include "jit/evidence/observe.h"

namespace retrace::jit {

namespace {
constexpr int32_t kInstructionsPerFrame = 20'000;
}

void Profiler::watch(Frame& frame, Variant& variant, uint8_t grace) {
  forget(frame);
  watched_.push_back({&frame, &variant, kInstructionsPerFrame, grace});
}

bool Profiler::lingers(const Frame& frame) {
  if (!is_watching(frame)) return false;
  Watched& watched = watched_.back();
  watched.running = nullptr;
  if (watched.grace > 0) return --watched.grace, true;
  const Profile::CountedSite* header = watched.variant->profile().find(frame.code->body->offset_of(frame.pc));
  return header != nullptr && header->visits < driver_.policy.watched_visits;
}

bool Profiler::on_instruction(Frame& frame) {
  if (std::exchange(expected_, nullptr) == frame.code && frame.pc == frame.code->start) {
    Variant& variant = Function::of(driver_, *frame.code).variant_for(frame);
    watch(frame, variant);
    variant.watched_calls += variant.watched_calls < UINT8_MAX ? 1 : 0;
    variant.profile().calls += variant.profile().calls < UINT16_MAX ? 1 : 0;
  }
  if (!is_watching(frame)) return false;
  PhaseScope phase(driver_.vm.stats, Phase::Profiling);
  Watched& watched = watched_.back();
  Opcode opcode = frame.pc->opcode;
  if (Site* running = std::exchange(watched.running, nullptr)) {
    opcode == Opcode::Catch ? void(running->flags |= Site::kThrew) : observe_outcome(frame, *running);
  }

  Profile& profile = watched.variant->profile();
  if (Profile::CountedSite* site = profile.visit(frame.code->body->offset_of(frame.pc))) {
    site->visits += site->visits < UINT16_MAX ? 1 : 0;
    watched.running = site;
    if (opcode == Opcode::LoopHeader) note_types_at_header(frame, profile);
    if (Closure* callee = observe(driver_.vm, frame, *site)) expect_if_inlinable(*callee->code);
  }
  if (!ends_frame(opcode) && --watched.budget > 0) return true;
  watched_.pop_back();
  return false;
}

void Profiler::note_types_at_header(Frame& frame, Profile& profile) {
  uint32_t index = frame.pc->as<bytecode::op::LoopHeader>().loop;
  std::vector<TypeSet>& types = profile.types_at_header(index);
  FunctionFacts& facts = FunctionFacts::of(*frame.code);
  for (Register reg : facts.carried_by(index)) {
    types.resize(std::max<size_t>(types.size(), reg + 1));
    Value value = frame.registers()[reg];
    types[reg] |= value.is_int32() ? types::kInt32 : value.is_number() ? types::kDouble : types::kAny;
  }
}

void Profiler::expect_if_inlinable(Code& callee) {
  if (!callee.is_prepared() || callee.body->code.size() > InliningPolicy::kLargestWatchedBytes) return;
  Function* function = Function::existing(callee);
  if (function == nullptr || function->generic().watched_calls < InliningPolicy::kWatchedCalls) expect(callee);
}

}  // namespace retrace::jit
