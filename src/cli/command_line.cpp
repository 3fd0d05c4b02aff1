#include "cli/command_line.h"

#include <fmt/core.h>
#include <getopt.h>
#include <unistd.h>

#include <charconv>
#include <optional>

namespace retrace::cli {

namespace {

using Action = CommandLine::Action;

constexpr std::string_view kHelp = R"(Usage: retrace [OPTIONS] FILE [ARGS...]
       retrace [OPTIONS] -e CODE | -p CODE | - [ARGS...]
       retrace warm [--portable] [OPTIONS] FILE [ARGS...]
       retrace cache info|clear|verify

Runs FILE as Node would, as CommonJS or as an ES module. With -, the program is standard input.
Compiled code is kept for later runs. `warm` runs FILE, then compiles and keeps all that was warm.

  -e, --eval CODE         evaluate CODE
  -p, --print CODE        evaluate CODE and print the result
      --script            the program is a classic global script
      --module            the program is an ES module
  -I, --include FILE      evaluate a classic script first (repeatable)
      --test262           define print and $262, and ignore unhandled rejections

      --max-heap SIZE     stop when live data exceeds SIZE, such as 64M or 2G (default 4G)
      --timeout DURATION  stop after DURATION, such as 500ms, 10s or 2m

      --no-cache          neither read nor write the code cache
      --portable          with warm: let every user read the cache

      --jit=MODE          all (default), trace or off
      --stress=MODE       jit: compile at once; deopt: take exits at random; gc: collect very often
      --stats[=json]      at exit, print times and counters on standard error
      --dump=LIST         print any of bytecode,traces,ir,asm on standard error

  -h, --help              print this
  -v, --version           print the version
)";

enum LongOption : int {
  kScript = 256,
  kModule,
  kTest262,
  kMaxHeap,
  kTimeout,
  kJit,
  kStress,
  kStats,
  kDump,
  kNoCache,
  kPortable
};

// "+" stops at the first operand; ":" leaves the messages to us.
constexpr char kShortOptions[] = "+:e:p:I:hv";
constexpr option kLongOptions[]{
    {"eval", required_argument, nullptr, 'e'},
    {"print", required_argument, nullptr, 'p'},
    {"include", required_argument, nullptr, 'I'},
    {"help", no_argument, nullptr, 'h'},
    {"version", no_argument, nullptr, 'v'},
    {"script", no_argument, nullptr, kScript},
    {"module", no_argument, nullptr, kModule},
    {"test262", no_argument, nullptr, kTest262},
    {"max-heap", required_argument, nullptr, kMaxHeap},
    {"timeout", required_argument, nullptr, kTimeout},
    {"jit", required_argument, nullptr, kJit},
    {"stress", required_argument, nullptr, kStress},
    {"stats", optional_argument, nullptr, kStats},
    {"dump", required_argument, nullptr, kDump},
    {"no-cache", no_argument, nullptr, kNoCache},
    {"portable", no_argument, nullptr, kPortable},
    {},
};

template <typename T>
struct Choice {
  std::string_view name;
  T value;
};

constexpr Choice<JitMode> kJitModes[]{{"all", JitMode::All}, {"trace", JitMode::Trace}, {"off", JitMode::Off}};
constexpr Choice<Stress> kStressModes[]{{"jit", Stress::Jit}, {"deopt", Stress::Deopt}, {"gc", Stress::Gc}};
constexpr Choice<bool Options::Dump::*> kDumps[]{{"bytecode", &Options::Dump::bytecode},
                                                 {"traces", &Options::Dump::traces},
                                                 {"ir", &Options::Dump::ir},
                                                 {"asm", &Options::Dump::assembly}};
constexpr Choice<Action> kCacheCommands[]{
    {"info", Action::CacheInfo}, {"clear", Action::CacheClear}, {"verify", Action::CacheVerify}};
constexpr Choice<double> kSizeUnits[]{{"", 1},       {"K", 0x1p10}, {"k", 0x1p10}, {"M", 0x1p20},
                                      {"m", 0x1p20}, {"G", 0x1p30}, {"g", 0x1p30}};
constexpr Choice<double> kTimeUnits[]{{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};

constexpr double kSmallestHeap = 0x1p20, kLargestHeap = 0x1p34;
constexpr double kShortestTimeout = 1e-3, kLongestTimeout = 1e9;

template <typename T, size_t N>
bool choose(const Choice<T> (&choices)[N], std::string_view name, T& result) {
  for (const Choice<T>& choice : choices) {
    if (choice.name != name) continue;
    result = choice.value;
    return true;
  }
  return false;
}

// A number and a unit, such as "1.5G".
template <size_t N>
std::optional<double> parse_quantity(std::string_view text, const Choice<double> (&units)[N], double low, double high) {
  double number = 0;
  double unit = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  if (error != std::errc() || !choose(units, {end, text.end()}, unit)) return std::nullopt;
  number *= unit;
  return number >= low && number <= high ? std::optional(number) : std::nullopt;
}

bool parse_dumps(std::string_view list, Options::Dump& dump) {
  for (;;) {
    size_t comma = list.find(',');
    bool Options::Dump::* member = nullptr;
    if (!choose(kDumps, list.substr(0, comma), member)) return false;
    dump.*member = true;
    if (comma == std::string_view::npos) return true;
    list.remove_prefix(comma + 1);
  }
}

// Gives what is wrong with the option, if anything. `word` is the argument that it came from.
std::string apply_option(CommandLine& line, int option, const char* argument, std::string_view word) {
  std::string_view value = argument != nullptr ? argument : "";
  auto unless = [&](bool is_valid, std::string_view name, std::string_view expected) {
    return is_valid ? std::string() : fmt::format("{} takes {}, not '{}'", name, expected, value);
  };
  switch (option) {
    case 'e':
    case 'p':
      if (line.action != Action::RunFile) return "only one -e or -p can be given";
      line.action = option == 'e' ? Action::Evaluate : Action::EvaluateAndPrint;
      line.subject = value;
      return {};
    case 'I':
      line.includes.push_back(argument);
      return {};
    case kScript:
    case kModule: {
      host::Format format = option == kScript ? host::Format::Script : host::Format::Module;
      if (line.format != host::Format::Detect && line.format != format)
        return "--script and --module exclude each other";
      line.format = format;
      return {};
    }
    case kTest262:
      line.test262 = true;
      return {};
    case kMaxHeap: {
      std::optional<size_t> size = parse_size(value, kSmallestHeap, kLargestHeap);
      if (size) line.engine.heap_limit = *size;
      return unless(size.has_value(), "--max-heap", "a size from 1M to 16G");
    }
    case kTimeout:
      line.timeout_seconds = parse_quantity(value, kTimeUnits, kShortestTimeout, kLongestTimeout).value_or(0);
      return unless(line.timeout_seconds > 0, "--timeout", "a duration such as 500ms, 10s or 2m");
    case kJit:
      return unless(choose(kJitModes, value, line.engine.jit), "--jit", "all, trace or off");
    case kStress:
      return unless(choose(kStressModes, value, line.engine.stress), "--stress", "jit, deopt or gc");
    case kStats:
      line.engine.stats = true;
      line.stats_as_json = value == "json";
      return unless(argument == nullptr || line.stats_as_json, "--stats", "json or nothing");
    case kDump:
      return unless(parse_dumps(value, line.engine.dump), "--dump", "a list of bytecode, traces, ir and asm");
    case kNoCache:
      line.uses_cache = false;
      return line.engine.is_warming ? "--no-cache leaves nothing to warm" : "";
    case kPortable:
      line.is_portable = true;
      return line.engine.is_warming ? "" : "--portable is an option of 'retrace warm'";
    case ':':
      return fmt::format("{} needs a value", word);
    default:
      return fmt::format("unknown option {}", word);
  }
}

CommandLine only(Action action, std::string subject = {}) {
  CommandLine line;
  line.action = action;
  line.subject = std::move(subject);
  return line;
}

}  // namespace

CommandLine parse_command_line(int argc, char** argv) {
  CommandLine line;
  std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "cache") {
    if (argc == 3 && choose(kCacheCommands, argv[2], line.action)) return line;
    return only(Action::Refuse, "cache takes one of info, clear and verify");
  }
  if (command == "warm") {
    line.engine.is_warming = true;
    ++optind;
  }
  for (;;) {
    int word = optind;
    int option = getopt_long(argc, argv, kShortOptions, kLongOptions, nullptr);
    if (option == -1) break;
    if (option == 'h') return only(Action::Help);
    if (option == 'v') return only(Action::Version);
    std::string problem = apply_option(line, option, optarg, argv[word]);
    if (!problem.empty()) return only(Action::Refuse, std::move(problem));
  }
  line.arguments = {argv + optind, argv + argc};

  if (line.action == Action::EvaluateAndPrint && line.format == host::Format::Module) {
    return only(Action::Refuse, "a module has no result for -p to print");
  }
  if (line.action != Action::RunFile) return line;
  if (line.arguments.empty()) {
    if (line.engine.is_warming || isatty(STDIN_FILENO) != 0) return only(Action::Refuse, "no program given");
    line.action = Action::RunStandardInput;
  } else if (std::string_view(line.arguments[0]) == "-") {
    line.action = Action::RunStandardInput;  // As in Node, the dash stays in process.argv.
  } else {
    line.subject = line.arguments[0];
    line.arguments = line.arguments.subspan(1);
  }
  return line;
}

std::optional<size_t> parse_size(std::string_view text, double low, double high) {
  std::optional<double> size = parse_quantity(text, kSizeUnits, low, high);
  return size ? std::optional(static_cast<size_t>(*size)) : std::nullopt;
}

std::string_view help_text() { return kHelp; }

}  // namespace retrace::cli
