#include "cli/perf_map.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "cli/text.h"
#include "host/output.h"
#include "runtime/code.h"

namespace retrace::cli {

namespace {

std::string symbol_of(const CompiledCode& code) {
  constexpr size_t kLongestPattern = 120;
  if (code.tier == Tier::RegExp) return "regexp " + Excerpt(code.pattern, 0, kLongestPattern).after;
  Code& function = *code.start.code;
  std::string_view kind = code.tier == Tier::Trace      ? code.parent != nullptr ? "branch" : "trace"
                          : code.tier == Tier::Baseline ? "baseline"
                          : code.start.offset != 0      ? "continuation"
                                                        : "function";
  syntax::SourceLocation location = function.source->locate(entry_position(code.start));
  return fmt::format("{} {} {}:{}:{}", kind, display_name(function), printable(function.source->name), location.line,
                     location.column);
}

}  // namespace

std::string PerfMap::path() { return fmt::format("/tmp/perf-{}.map", getpid()); }

// Anyone can write to /tmp. So what has the name already, an old map or a link, is never opened.
bool PerfMap::open() {
  unlink(path().c_str());
  descriptor_ = ::open(path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  return descriptor_ >= 0;
}

// Unbuffered, for `perf top` and for a process that is killed.
void PerfMap::on_installed(const CompiledCode& code) {
  host::write_all(descriptor_, fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(code.bytes.data()),
                                           code.bytes.size(), symbol_of(code)));
}

}  // namespace retrace::cli
