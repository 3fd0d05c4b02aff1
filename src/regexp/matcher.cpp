#include "regexp/matcher.h"

#include <bit>
#include <cstdlib>

#include "base/assert.h"
#include "regexp/analysis.h"
#include "regexp/interpreter.h"

namespace retrace::regexp {

namespace {

constexpr size_t kUsualStackEntries = 4096;
constexpr size_t kStackGrowth = 16;
constexpr int64_t kWorkPerSearch = 8;
constexpr int32_t kUnitsPerWork = 8;
constexpr int64_t kWorkBeforeAnalysis = 96;
constexpr int64_t kNeverHot = INT64_MIN / 2;

template <typename Char>
int32_t scan(const MatchState* state, int32_t from, int32_t last) {
  return state->program->scanner.find(static_cast<const Char*>(state->text), from, last);
}

}  // namespace

Matcher::Matcher(const std::atomic<uint8_t>& interrupt, int64_t hot_work)
    : state_{.interrupt = &interrupt,
             .scan = {scan<uint8_t>, scan<char16_t>},
             .backreference = {match_backreference<uint8_t>, match_backreference<char16_t>},
             .set_contains = [](const MatchState* state, int32_t set,
                                char32_t c) { return state->program->sets[set].contains(c); }},
      hot_work_(hot_work) {}

bool Matcher::resize_stack(size_t entries) {
  auto* stack = static_cast<BacktrackEntry*>(std::malloc((entries + stack_slack_) * sizeof(BacktrackEntry)));
  if (stack == nullptr) return false;
  stack_.reset(stack);
  stack_entries_ = entries;
  state_.stack = stack;
  state_.stack_limit = stack + entries;
  return true;
}

void Matcher::make_room_for(const Program& program) {
  if (registers_.size() < static_cast<size_t>(program.register_count)) {
    registers_.resize(program.register_count);
    state_.registers = registers_.data();
  }
  if (stack_slack_ <= program.code.size()) {
    stack_slack_ = std::bit_ceil(program.code.size() + 256);
    CHECK(resize_stack(kUsualStackEntries));
  }
}

Outcome Matcher::search_slowly(Program& program, bool is_wide, int32_t from, int32_t last) {
  make_room_for(program);
  Outcome outcome = run(program, is_wide, from, last);
  if (outcome != Outcome::StackOverflow) return outcome;
  while (outcome == Outcome::StackOverflow && stack_entries_ * sizeof(BacktrackEntry) < kMaxStackBytes &&
         resize_stack(stack_entries_ * kStackGrowth)) {
    outcome = run(program, is_wide, state_.registers[0], last);
  }
  resize_stack(kUsualStackEntries);
  return outcome;
}

Outcome Matcher::run(Program& program, bool is_wide, int32_t from, int32_t last) {
  Program::Tier& tier = program.tiers[is_wide];
  while (tier.native == nullptr) {
    // Counting the subject in advance makes a long one compile at once.
    tier.work += kWorkPerSearch + (last - from) / kUnitsPerWork;
    int64_t milestone = program.is_analyzed ? hot_work_ : std::min(hot_work_, kWorkBeforeAnalysis);
    if (tier.work >= milestone && !program.is_analyzed) {
      analyze(program);
      last = std::min(last, state_.length - program.min_length);
      if (from > last) return Outcome::NoMatch;
      milestone = hot_work_;
    }
    if (tier.work >= hot_work_) {
      tier.work = kNeverHot;
      compile_native(program, is_wide);
      continue;
    }
    int64_t budget = milestone - tier.work;
    Outcome outcome = (is_wide ? interpret<char16_t> : interpret<uint8_t>)(state_, from, last, budget);
    tier.work = milestone - budget;
    if (outcome != Outcome::OverBudget) return outcome;
    from = state_.registers[0];
  }
  return tier.native(&state_, from, last);
}

}  // namespace retrace::regexp
