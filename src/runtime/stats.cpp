#include "runtime/stats.h"

#include <algorithm>
#include <ctime>

namespace retrace {

namespace {

uint64_t now_in_nanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + static_cast<uint64_t>(time.tv_nsec);
}

}  // namespace

void Stats::enable() {
  if (!std::exchange(enabled_, true)) since_ = now_in_nanoseconds();
}

Phase Stats::switch_to(Phase phase) {
  uint64_t now = now_in_nanoseconds();
  nanoseconds_[static_cast<size_t>(current_)] += now - std::exchange(since_, now);
  return std::exchange(current_, phase);
}

void Stats::add(std::string_view counter, uint64_t amount) {
  auto found = std::ranges::find_if(counters_, [&](const auto& entry) { return entry.first == counter; });
  if (found == counters_.end()) {
    counters_.emplace_back(counter, amount);
  } else {
    found->second += amount;
  }
}

double Stats::milliseconds(Phase phase) const {
  uint64_t running = enabled_ && phase == current_ ? now_in_nanoseconds() - since_ : 0;
  return static_cast<double>(nanoseconds_[static_cast<size_t>(phase)] + running) / 1e6;
}

}  // namespace retrace
