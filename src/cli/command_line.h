// What the user asked for. Options end at the first word that is not one: the rest belongs to the program.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/launch.h"
#include "runtime/options.h"

namespace retrace::cli {

inline constexpr int kFailure = 1;
inline constexpr int kBadUsage = 2;

struct CommandLine {
  enum class Action : uint8_t {
    Run,
    Help,
    Version,
    NodeVersion,
    V8Options,
    Refuse,
    CacheInfo,
    CacheClear,
    CacheVerify
  };

  Action action = Action::Run;
  std::string refusal;
  host::Launch launch;
  Options engine;
  bool uses_cache = true;
  bool is_portable = false;
  bool stats_as_json = false;
  bool has_perf_map = false;
  std::string report;          // Its path, if one is wanted.
  double timeout_seconds = 0;  // Zero is none.
};

CommandLine parse_command_line(int argc, char** argv);
// A number of bytes, such as "64M".
std::optional<size_t> parse_size(std::string_view text, double low, double high);
std::string_view help_text();
std::string_view v8_options_text();

}  // namespace retrace::cli
