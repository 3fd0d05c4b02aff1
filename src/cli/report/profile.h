// All that a report shows. It is plain data, since the code that it describes may be collected long before the end.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "cli/report/wording.h"
#include "runtime/stats.h"
#include "syntax/source_location.h"

namespace retrace::cli::report {

struct File {
  // In the text, without the offsets. The table is made at the first call.
  syntax::SourceLocation locate(uint32_t position) const {
    return (lines ? *lines : lines.emplace(text)).locate(position);
  }

  std::string name, text;
  int32_t line_offset = 0;
  bool is_built_in = false;
  size_t number = 0;  // In the order in which they turned up.
  mutable std::optional<syntax::LineTable> lines{};
};

struct Place {
  auto key() const { return std::pair(file != nullptr ? file->number + 1 : 0, position); }
  bool operator<(const Place& other) const { return key() < other.key(); }

  const File* file = nullptr;  // Null if it is not known.
  uint32_t position = 0;
};

inline constexpr size_t kTierCount = static_cast<size_t>(Tier::RegExp) + 1;

// A function or a loop, and the time that is charged to it.
struct Stretch {
  void charge(Tier tier, uint32_t position, double amount) {
    time += amount, by_tier[static_cast<size_t>(tier)] += amount, by_position[position] += amount;
  }

  std::string name;  // Of the function.
  Place start;
  uint32_t end = 0;
  double time = 0;
  std::array<double, kTierCount> by_tier{};
  std::map<uint32_t, double> by_position{};
};

struct UnitProfile;

struct ExitProfile {
  ExitCause cause{};
  uint32_t site = 0;
  Place place{};
  const Explanation* explanation = nullptr;  // Null until it has been placed.
  uint64_t taken = 0;                        // To the interpreter.
  const UnitProfile* branch = nullptr;
};

// A trace, or what the function compiler has made.
struct UnitProfile {
  Tier tier;
  size_t size;
  bool is_from_cache, is_merged;
  double time = 0;
  uint64_t entries = 0;  // Of a branch.
  std::map<uint32_t, ExitProfile> exits{};
};

// Its time is that of all samples for which it was the innermost running loop.
struct LoopProfile : Stretch {
  std::vector<const UnitProfile*> trees{};
  std::map<Place, double> callers{};  // Of a built-in's loop.
};

// Its time is its own, with that of the built-ins that it calls.
struct FunctionProfile : Stretch {
  double inlined_time = 0, runtime_time = 0;  // Parts of that.
  uint32_t compilations = 0, loads = 0;
  std::map<uint32_t, LoopProfile> loops{};  // By the offset of the header.
};

struct Incident {
  bool operator<(const Incident& other) const {
    return std::tie(place, culprit) < std::tie(other.place, other.culprit);
  }

  Place place;
  Place culprit{};  // Of an invalidation: what was running.
};

struct Profile {
  std::deque<File> files;
  std::map<std::pair<Place, uint64_t>, FunctionProfile> functions;  // By their start and id.
  std::deque<UnitProfile> units;
  std::map<std::string, double> regexps;
  std::map<const Explanation*, std::map<Incident, uint64_t>> setbacks;

  std::array<double, static_cast<size_t>(Phase::Count)> phases{};  // Less the waiting.
  double waiting = 0;
  double library_time = 0;  // In Node's modules, with none of the program's functions near on the stack.
  size_t sample_count = 0;
};

}  // namespace retrace::cli::report
