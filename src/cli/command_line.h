// What the user asked for. Options end at the first word that is not one: the rest belongs to the program.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/loader.h"
#include "runtime/options.h"

namespace retrace::cli {

inline constexpr int kFailure = 1;
inline constexpr int kBadUsage = 2;

struct CommandLine {
  enum class Action : uint8_t {
    RunFile,
    RunStandardInput,
    Evaluate,
    EvaluateAndPrint,
    Help,
    Version,
    Refuse,
    CacheInfo,
    CacheClear,
    CacheVerify
  };

  Action action = Action::RunFile;
  std::string subject;  // The path, the code, or why the command line is refused.
  std::span<char* const> arguments;
  std::vector<const char*> includes;
  host::Format format = host::Format::Detect;
  Options engine;
  bool uses_cache = true;
  bool is_portable = false;
  bool test262 = false;
  bool stats_as_json = false;
  double timeout_seconds = 0;  // Zero is none.
};

CommandLine parse_command_line(int argc, char** argv);
// A number of bytes, such as "64M".
std::optional<size_t> parse_size(std::string_view text, double low, double high);
std::string_view help_text();

}  // namespace retrace::cli
