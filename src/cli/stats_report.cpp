#include "cli/stats_report.h"

#include <fmt/core.h>

#include <algorithm>

namespace retrace::cli {

namespace {

constexpr std::pair<Phase, std::string_view> kPhases[]{
    {Phase::Parsing, "parsing"},
    {Phase::Interpreting, "interpreting"},
    {Phase::Recording, "recording"},
    {Phase::Profiling, "profiling"},
    {Phase::CompilingTraces, "compiling_traces"},
    {Phase::CompilingBaseline, "compiling_baseline"},
    {Phase::CompilingFunctions, "compiling_functions"},
    {Phase::CompilingRegExps, "compiling_regexps"},
    {Phase::Native, "native"},
    {Phase::Collecting, "collecting"},
    {Phase::Loading, "loading"},
    {Phase::Binding, "binding"},
    {Phase::Saving, "saving"},
};
static_assert(std::size(kPhases) == static_cast<size_t>(Phase::Count));

auto sorted_counters(const Stats& stats) {
  auto counters = stats.counters();
  std::ranges::sort(counters);
  return counters;
}

}  // namespace

std::string stats_as_text(const Stats& stats) {
  double total = 0;
  for (auto [phase, name] : kPhases) total += stats.milliseconds(phase);
  std::string text;
  for (auto [phase, name] : kPhases) {
    double time = stats.milliseconds(phase);
    text += fmt::format("{:<36}{:>12.3f} ms{:>7.1f}%\n", name, time, 100 * time / total);
  }
  text += fmt::format("{:<36}{:>12.3f} ms\n", "total", total);
  if (!stats.counters().empty()) text += '\n';
  for (const auto& [name, count] : sorted_counters(stats)) text += fmt::format("{:<36}{:>12}\n", name, count);
  return text;
}

// Counter names are identifiers and dots, so nothing needs escaping.
std::string stats_as_json(const Stats& stats) {
  std::string times;
  for (auto [phase, name] : kPhases) {
    times += fmt::format("{}\"{}\":{:.3f}", times.empty() ? "" : ",", name, stats.milliseconds(phase));
  }
  std::string counters;
  for (const auto& [name, count] : sorted_counters(stats)) {
    counters += fmt::format("{}\"{}\":{}", counters.empty() ? "" : ",", name, count);
  }
  return fmt::format("{{\"time_ms\":{{{}}},\"counters\":{{{}}}}}\n", times, counters);
}

}  // namespace retrace::cli
