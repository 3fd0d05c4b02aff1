// Where the time went, and how often things happened. The clock is read only if statistics were asked for.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace retrace {

// A built-in's time goes to whoever called it.
enum class Phase : uint8_t {
  Interpreting,
  Parsing,
  Recording,
  Profiling,
  CompilingTraces,
  CompilingBaseline,
  CompilingFunctions,
  CompilingRegExps,
  Native,
  Collecting,
  Loading,
  Binding,
  Saving,
  Count
};

class Stats {
 public:
  void enable();
  bool enabled() const { return enabled_; }

  Phase phase() const { return current_; }
  bool is_in(Phase phase) const { return current_ == phase; }
  // Gives the phase that was current.
  Phase enter(Phase phase) { return enabled_ ? switch_to(phase) : phase; }
  void count(std::string_view counter, uint64_t amount = 1) {
    if (enabled_) [[unlikely]]
      add(counter, amount);
  }

  double milliseconds(Phase phase) const;
  const std::vector<std::pair<std::string, uint64_t>>& counters() const { return counters_; }

 private:
  Phase switch_to(Phase phase);
  void add(std::string_view counter, uint64_t amount);

  bool enabled_ = false;
  Phase current_ = Phase::Interpreting;
  uint64_t since_ = 0;
  std::array<uint64_t, static_cast<size_t>(Phase::Count)> nanoseconds_{};
  std::vector<std::pair<std::string, uint64_t>> counters_;
};

class PhaseScope {
 public:
  PhaseScope(Stats& stats, Phase phase) : stats_(stats), outer_(stats.enter(phase)) {}
  PhaseScope(const PhaseScope&) = delete;
  PhaseScope& operator=(const PhaseScope&) = delete;
  ~PhaseScope() { stats_.enter(outer_); }

 private:
  Stats& stats_;
  Phase outer_;
};

}  // namespace retrace
