#include "cli/command_line.h"

#include <fmt/core.h>
#include <getopt.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>
#include <utility>

namespace retrace::cli {

namespace {

using Action = CommandLine::Action;
using host::Launch;

constexpr std::string_view kHelp = R"(Usage: retrace [OPTIONS] FILE [ARGS...]
       retrace [OPTIONS] -e CODE | -p CODE | - [ARGS...]
       retrace warm [--portable] [OPTIONS] FILE [ARGS...]
       retrace cache info|clear|verify

Runs FILE as Node would, as CommonJS or as an ES module. With -, the program is standard input.
Compiled code is kept for later runs. `warm` runs FILE, then compiles and keeps all that was warm.

  -e, --eval CODE         evaluate CODE
  -p, --print CODE        evaluate CODE and print the result
  -c, --check             only check the program's syntax
  -i, --interactive       start the REPL, as having no program does on a terminal
  -r, --require MODULE    require a module first (repeatable)
      --import MODULE     import a module first (repeatable)
  -C, --conditions NAME   a further condition for the "exports" and "imports" of packages (repeatable)
      --script            the program is a classic global script
      --module            the program is an ES module
  -I, --include FILE      evaluate a classic script first (repeatable)
      --test262           define print and $262, and ignore unhandled rejections

      --max-heap SIZE     stop when live data exceeds SIZE, such as 64M or 2G (default 4G)
      --timeout DURATION  stop after DURATION, such as 500ms, 10s or 2m

      --no-cache          neither read nor write the code cache
      --cache-bytecode-only
                          keep no machine code in it
      --portable          with warm: let every user read the cache

      --report FILE.html  at exit, write a page that shows where the time went, and why
      --perf-map          name compiled code for Linux's perf, in /tmp/perf-PID.map

      --jit=MODE          all (default), trace, function, baseline or off
      --baseline-first    run warm functions in baseline code until they are hot
      --eager             compile warm functions without waiting for them to get hot
      --no-specialize     make no variants of a function for its callbacks
      --stress=MODE       jit: compile at once; deopt: take exits at random; gc: collect very often
      --stats[=json]      at exit, print times and counters on standard error
      --dump=LIST         print any of bytecode,traces,ir,asm on standard error

  -h, --help              print this
  -v, --version           print the version

Node's common options are accepted too, here and in NODE_OPTIONS, such as --max-old-space-size and --no-warnings.
)";

// Launchers such as gulp's read this, in V8's layout, to learn which of their arguments are for the engine.
constexpr std::string_view kV8OptionsHelp = R"(Retrace is not V8, but accepts these of its options.

Options:
  --expose-gc (define gc)
  --harmony (no effect)
  --max-old-space-size (the heap's limit, in MiB)
  --max-semi-space-size (no effect)
  --stack-size (raise the stack's limit, in KiB)
)";

enum LongOption : int {
  kV8Options = 256,
  kScript,
  kModule,
  kTest262,
  kReport,
  kMaxHeap,
  kTimeout,
  kJit,
  kStress,
  kStats,
  kDump,
  kPerfMap,
  kNoCache,
  kBytecodeOnly,
  kBaselineFirst,
  kEager,
  kNoSpecialize,
  kPortable,
  kImport,
  kInputType,
  kMaxOldSpace,
  kStackSize,
  kExposeGc,
  kRejections,
  kWarnings,
  kNoEffect,
  kUnsupported,
};

// "+" stops at the first operand; ":" leaves the messages to us.
constexpr char kShortOptions[] = "+:e:pI:r:C:cihv";
constexpr option kLongOptions[]{
    {"eval", required_argument, nullptr, 'e'},
    {"print", optional_argument, nullptr, 'p'},
    {"include", required_argument, nullptr, 'I'},
    {"help", no_argument, nullptr, 'h'},
    {"version", no_argument, nullptr, 'v'},
    {"v8-options", no_argument, nullptr, kV8Options},
    {"script", no_argument, nullptr, kScript},
    {"module", no_argument, nullptr, kModule},
    {"test262", no_argument, nullptr, kTest262},
    {"max-heap", required_argument, nullptr, kMaxHeap},
    {"timeout", required_argument, nullptr, kTimeout},
    {"jit", required_argument, nullptr, kJit},
    {"stress", required_argument, nullptr, kStress},
    {"stats", optional_argument, nullptr, kStats},
    {"dump", required_argument, nullptr, kDump},
    {"report", required_argument, nullptr, kReport},
    {"perf-map", no_argument, nullptr, kPerfMap},
    {"no-cache", no_argument, nullptr, kNoCache},
    {"cache-bytecode-only", no_argument, nullptr, kBytecodeOnly},
    {"baseline-first", no_argument, nullptr, kBaselineFirst},
    {"eager", no_argument, nullptr, kEager},
    {"no-specialize", no_argument, nullptr, kNoSpecialize},
    {"portable", no_argument, nullptr, kPortable},
    {"check", no_argument, nullptr, 'c'},
    {"interactive", no_argument, nullptr, 'i'},
    {"require", required_argument, nullptr, 'r'},
    {"conditions", required_argument, nullptr, 'C'},
    {"import", required_argument, nullptr, kImport},
    {"input-type", required_argument, nullptr, kInputType},
    {"max-old-space-size", required_argument, nullptr, kMaxOldSpace},
    {"max_old_space_size", required_argument, nullptr, kMaxOldSpace},
    {"stack-size", required_argument, nullptr, kStackSize},
    {"stack_size", required_argument, nullptr, kStackSize},
    {"expose-gc", no_argument, nullptr, kExposeGc},
    {"expose_gc", no_argument, nullptr, kExposeGc},
    {"unhandled-rejections", required_argument, nullptr, kRejections},
    {"disable-warning", required_argument, nullptr, kWarnings},
    {"no-deprecation", no_argument, nullptr, kWarnings},
    {"no-warnings", no_argument, nullptr, kWarnings},
    {"throw-deprecation", no_argument, nullptr, kWarnings},
    {"trace-deprecation", no_argument, nullptr, kWarnings},
    {"trace-warnings", no_argument, nullptr, kWarnings},
    // These tune V8 or the network, add detail to reports, or ask for what holds anyway.
    {"dns-result-order", required_argument, nullptr, kNoEffect},
    {"enable-source-maps", no_argument, nullptr, kNoEffect},
    {"experimental-detect-module", no_argument, nullptr, kNoEffect},
    {"experimental-import-meta-resolve", no_argument, nullptr, kNoEffect},
    {"experimental-json-modules", no_argument, nullptr, kNoEffect},
    {"experimental-modules", no_argument, nullptr, kNoEffect},
    {"experimental-require-module", no_argument, nullptr, kNoEffect},
    {"experimental-vm-modules", no_argument, nullptr, kNoEffect},
    {"harmony", no_argument, nullptr, kNoEffect},
    {"max-http-header-size", required_argument, nullptr, kNoEffect},
    {"max-semi-space-size", required_argument, nullptr, kNoEffect},
    {"max_semi_space_size", required_argument, nullptr, kNoEffect},
    {"no-experimental-strip-types", no_argument, nullptr, kNoEffect},
    {"no-strip-types", no_argument, nullptr, kNoEffect},
    {"openssl-legacy-provider", no_argument, nullptr, kNoEffect},
    {"pending-deprecation", no_argument, nullptr, kNoEffect},
    {"trace-uncaught", no_argument, nullptr, kNoEffect},
    {"use-openssl-ca", no_argument, nullptr, kNoEffect},
    {"use-system-ca", no_argument, nullptr, kNoEffect},
    {"experimental-loader", optional_argument, nullptr, kUnsupported},
    {"inspect", optional_argument, nullptr, kUnsupported},
    {"inspect-brk", optional_argument, nullptr, kUnsupported},
    {"loader", optional_argument, nullptr, kUnsupported},
    {"preserve-symlinks", no_argument, nullptr, kUnsupported},
    {"test", no_argument, nullptr, kUnsupported},
    {"watch", no_argument, nullptr, kUnsupported},
    {},
};

template <typename T>
struct Choice {
  std::string_view name;
  T value;
};

constexpr Choice<JitMode> kJitModes[]{{"all", JitMode::All},
                                      {"trace", JitMode::Trace},
                                      {"function", JitMode::Function},
                                      {"baseline", JitMode::Baseline},
                                      {"off", JitMode::Off}};
constexpr Choice<Stress> kStressModes[]{{"jit", Stress::Jit}, {"deopt", Stress::Deopt}, {"gc", Stress::Gc}};
constexpr Choice<bool Options::Dump::*> kDumps[]{{"bytecode", &Options::Dump::bytecode},
                                                 {"traces", &Options::Dump::traces},
                                                 {"ir", &Options::Dump::ir},
                                                 {"asm", &Options::Dump::assembly}};
constexpr Choice<Action> kCacheCommands[]{
    {"info", Action::CacheInfo}, {"clear", Action::CacheClear}, {"verify", Action::CacheVerify}};
constexpr Choice<host::Format> kInputTypes[]{{"module", host::Format::Module}, {"commonjs", host::Format::CommonJs}};
constexpr Choice<Launch::Rejections> kRejectionModes[]{{"throw", Launch::Rejections::Throw},
                                                       {"strict", Launch::Rejections::Strict},
                                                       {"warn", Launch::Rejections::Warn},
                                                       {"warn-with-error-code", Launch::Rejections::WarnWithErrorCode},
                                                       {"none", Launch::Rejections::None}};
constexpr Choice<double> kNoUnit[]{{"", 1}};
constexpr Choice<double> kSizeUnits[]{{"", 1},       {"K", 0x1p10}, {"k", 0x1p10}, {"M", 0x1p20},
                                      {"m", 0x1p20}, {"G", 0x1p30}, {"g", 0x1p30}};
constexpr Choice<double> kTimeUnits[]{{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};

constexpr double kSmallestHeap = 0x1p20, kLargestHeap = 0x1p34;
constexpr double kLargestNumber = 1e12;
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
  Launch& launch = line.launch;
  std::string_view value = argument != nullptr ? argument : "";
  auto unless = [&](bool is_valid, std::string_view name, std::string_view expected) {
    return is_valid ? std::string() : fmt::format("{} takes {}, not '{}'", name, expected, value);
  };
  switch (option) {
    case 'p':  // Its code may be the next word, or that of an -e.
      launch.prints_result = true;
      if (argument == nullptr) return {};
      [[fallthrough]];
    case 'e':
      if (launch.input == Launch::Input::Text) return "only one -e or -p can be given";
      launch.input = Launch::Input::Text;
      launch.subject = value;
      return {};
    case 'c':
      launch.only_checks_syntax = true;
      return {};
    case 'i':
      launch.starts_repl = true;
      return {};
    case 'I':
      launch.included_scripts.emplace_back(value);
      return {};
    case 'r':
      launch.required_modules.emplace_back(value);
      return {};
    case kImport:
      launch.imported_modules.emplace_back(value);
      return {};
    case 'C':
      launch.conditions.emplace_back(value);
      return {};
    case kInputType:
      return unless(choose(kInputTypes, value, launch.format), "--input-type", "module or commonjs");
    case kMaxOldSpace: {
      std::optional<double> megabytes = parse_quantity(value, kNoUnit, 0, kLargestNumber);
      if (megabytes > 0)
        line.engine.heap_limit = static_cast<size_t>(std::clamp(*megabytes * 0x1p20, kSmallestHeap, kLargestHeap));
      return unless(megabytes.has_value(), "--max-old-space-size", "a number of megabytes");
    }
    case kStackSize: {  // V8's default is about a third of ours. It only ever raises the limit.
      std::optional<double> kilobytes = parse_quantity(value, kNoUnit, 0, kLargestNumber);
      line.engine.stack_size = std::max(line.engine.stack_size, static_cast<size_t>(kilobytes.value_or(0) * 0x3p10));
      return unless(kilobytes.has_value(), "--stack-size", "a number of kilobytes");
    }
    case kExposeGc:
      launch.exposes_gc = true;
      return {};
    case kRejections:
      return unless(choose(kRejectionModes, value, launch.rejections), "--unhandled-rejections",
                    "throw, strict, warn, warn-with-error-code or none");
    case kWarnings:
      launch.warning_options.emplace_back(argument != nullptr ? value : word);
      return {};
    case kNoEffect:
      return {};
    case kUnsupported:
      return fmt::format("Node's option {} is not supported", word);
    case kScript:
    case kModule: {
      host::Format format = option == kScript ? host::Format::Script : host::Format::Module;
      if (launch.format != host::Format::Detect && launch.format != format)
        return "--script and --module exclude each other";
      launch.format = format;
      return {};
    }
    case kTest262:
      launch.test262 = true;
      return {};
    case kMaxHeap: {
      std::optional<size_t> size = parse_size(value, kSmallestHeap, kLargestHeap);
      if (size) line.engine.heap_limit = *size;
      return unless(size.has_value(), "--max-heap", "a size from 1M to 16G");
    }
    case kTimeout:
      line.timeout_seconds = parse_quantity(value, kTimeUnits, kShortestTimeout, kLongestTimeout).value_or(0);
      launch.has_timeout = true;
      return unless(line.timeout_seconds > 0, "--timeout", "a duration such as 500ms, 10s or 2m");
    case kJit:
      return unless(choose(kJitModes, value, line.engine.jit), "--jit", "all, trace, function, baseline or off");
    case kStress:
      return unless(choose(kStressModes, value, line.engine.stress), "--stress", "jit, deopt or gc");
    case kStats:
      line.engine.stats = true;
      line.stats_as_json = value == "json";
      return unless(argument == nullptr || line.stats_as_json, "--stats", "json or nothing");
    case kDump:
      return unless(parse_dumps(value, line.engine.dump), "--dump", "a list of bytecode, traces, ir and asm");
    case kReport:  // `--report main.js` must not overwrite the program.
      line.report = value;
      return unless(value.ends_with(".html") || value.ends_with(".htm"), "--report", "the name of an .html file");
    case kPerfMap:
      line.has_perf_map = true;
      return {};
    case kBytecodeOnly:
      line.engine.caches_machine_code = false;
      return "";
    case kBaselineFirst:
      line.engine.has_baseline_first = true;
      return "";
    case kEager:
      line.engine.is_eager = true;
      return "";
    case kNoSpecialize:
      line.engine.specializes = false;
      return "";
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

CommandLine only(Action action, std::string refusal = {}) {
  CommandLine line;
  line.action = action;
  line.refusal = std::move(refusal);
  return line;
}

// The others would take the place of every program that is started, or have them all write one report.
bool is_allowed_in_environment(int option) {
  return option == 'r' || option == 'C' || (option >= kMaxHeap && option != kPortable && option != kUnsupported);
}

std::vector<std::string> list_environment_options() {
  std::vector<std::string> names{"-r", "-C"};
  for (const option& entry : kLongOptions) {
    // Retrace's own would shadow those of a tool that asks, such as mocha's --timeout.
    if (is_allowed_in_environment(entry.val) && (entry.val < kMaxHeap || entry.val > kPortable))
      names.push_back(std::string("--") + entry.name);
  }
  return names;
}

// "-1" and "-e + 2" are code.
bool is_option(std::string_view word) {
  return word.size() >= 2 && word[0] == '-' && std::strchr("-epIrCcihv", word[1]) != nullptr &&
         word.substr(0, word.find('=')).find_first_of(" .(") == std::string_view::npos;
}

// Gives how many of the words were options, counting the first, which is a name.
size_t apply_options(CommandLine& line, std::span<char* const> words, bool is_environment) {
  for (optind = 0; line.action == Action::Run;) {
    std::string_view word = std::max(optind, 1) < std::ssize(words) ? words[std::max(optind, 1)] : "";
    int option = getopt_long(static_cast<int>(words.size()), words.data(), kShortOptions, kLongOptions, nullptr);
    if (option == -1) break;
    const char* argument = optarg;
    bool is_last_of_word = words[optind - 1] == word.data();
    if (option == 'p' && argument == nullptr && is_last_of_word && optind < std::ssize(words) &&
        !is_option(words[optind]))
      argument = words[optind++];
    if (is_environment && !is_allowed_in_environment(option)) {
      line = only(Action::Refuse, fmt::format("NODE_OPTIONS cannot hold {}", word));
    } else if (option == 'h' || option == 'v') {
      line = only(option == 'h' ? Action::Help : Action::Version);
    } else if (option == kV8Options) {
      line = only(Action::V8Options);
    } else if (std::string problem = apply_option(line, option, argument, word); !problem.empty()) {
      line = only(Action::Refuse, std::move(problem));
    }
  }
  return optind;
}

// Spaces part the words, except between double quotes, where a backslash escapes.
void apply_environment_options(CommandLine& line, std::string_view text) {
  std::vector<std::string> words{"NODE_OPTIONS"};
  bool is_quoted = false, is_between = true;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ' ' && !is_quoted) {
      is_between = true;
      continue;
    }
    if (std::exchange(is_between, false)) words.emplace_back();
    if (text[i] == '"') {
      is_quoted = !is_quoted;
    } else {
      words.back() += text[i] == '\\' && is_quoted && i + 1 < text.size() ? text[++i] : text[i];
    }
  }
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (std::string& word : words) pointers.push_back(word.data());
  if (is_quoted) line = only(Action::Refuse, "NODE_OPTIONS has an unclosed quotation mark");
  apply_options(line, pointers, true);
}

}  // namespace

CommandLine parse_command_line(int argc, char** argv) {
  CommandLine line;
  std::span<char* const> words(argv, argc);
  bool is_node = std::string_view(basename(argv[0])) == "node";
  std::string_view command = argc > 1 && !is_node ? argv[1] : "";
  if (command == "cache") {
    if (argc == 3 && choose(kCacheCommands, argv[2], line.action)) return line;
    return only(Action::Refuse, "cache takes one of info, clear and verify");
  }
  if (command == "warm") {
    line.engine.is_warming = true;
    argv[1] = argv[0];
    words = words.subspan(1);
  }
  if (const char* options = secure_getenv("NODE_OPTIONS")) apply_environment_options(line, options);
  size_t option_count = apply_options(line, words, false);
  if (line.action == Action::Version && is_node) line.action = Action::NodeVersion;
  if (line.action != Action::Run) return line;

  Launch& launch = line.launch;
  launch.list_environment_options = list_environment_options;
  launch.own_arguments = words.first(option_count - (std::string_view(words[option_count - 1]) == "--" ? 1 : 0));
  launch.arguments = words.subspan(option_count);
  if (launch.prints_result && launch.format == host::Format::Module)
    return only(Action::Refuse, "a module has no result for -p to print");
  if (launch.input == Launch::Input::Text) return line;
  if (launch.arguments.empty()) {
    if (line.engine.is_warming) return only(Action::Refuse, "no program given");
    launch.starts_repl |= isatty(STDIN_FILENO) != 0;
    launch.input = launch.starts_repl ? Launch::Input::None : Launch::Input::StandardInput;
  } else if (std::string_view(launch.arguments[0]) == "-") {
    launch.input = Launch::Input::StandardInput;  // As in Node, the dash stays in process.argv.
  } else {
    launch.subject = launch.arguments[0];
    launch.arguments = launch.arguments.subspan(1);
  }
  return line;
}

std::optional<size_t> parse_size(std::string_view text, double low, double high) {
  std::optional<double> size = parse_quantity(text, kSizeUnits, low, high);
  return size ? std::optional(static_cast<size_t>(*size)) : std::nullopt;
}

std::string_view v8_options_text() { return kV8OptionsHelp; }

std::string_view help_text() { return kHelp; }

}  // namespace retrace::cli
