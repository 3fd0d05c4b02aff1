#include "cli/cache_command.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "cache/bundle.h"
#include "cache/pack.h"
#include "host/output.h"

namespace retrace::cli {

namespace {

using Action = CommandLine::Action;

constexpr double kSmallestLimit = 0x1p18, kLargestLimit = 0x1p36;

[[noreturn]] void refuse(std::string_view message, int status) {
  host::complain(message);
  _exit(status);
}

int finish(const std::string& report, bool is_good) {
  return host::write_all(STDOUT_FILENO, report) && is_good ? 0 : kFailure;
}

int show_info(const cache::Store& store) {
  size_t packs = 0;
  uint64_t bytes = 0;
  std::vector<cache::Store::Listed> files = store.list();
  for (const cache::Store::Listed& file : files) packs += file.is_pack, bytes += file.size;
  const cache::Settings& settings = store.settings();
  return finish(fmt::format("directory    {}{}\npacks        {}\ntemporaries  {}\nbytes        {}\n"
                            "limit        {} bytes, {} files\n",
                            settings.directory, store.is_trusted() ? "" : " (ignored: another user can write to it)",
                            packs, files.size() - packs, bytes, settings.limit, settings.limit / cache::Store::kUnit),
                true);
}

std::optional<cache::Rejection> verify_file(const cache::Store::File& file) {
  std::optional<cache::Bundle> bundle = cache::Bundle::open(file);
  for (const cache::Store::File& pack : bundle ? bundle->packs() : std::vector{file}) {
    if (auto rejection = cache::Pack::verify(pack, cache::build_id().value_or(cache::BuildId()))) return rejection;
  }
  return std::nullopt;
}

int verify(const cache::Store& store) {
  std::string report;
  size_t sound = 0, foreign = 0, bad = 0;
  for (const cache::Store::Listed& listed : store.list()) {
    if (!listed.is_pack) continue;
    std::optional<cache::Store::File> file = store.open(listed.name);
    if (!file && errno == ENOENT) continue;
    std::string_view problem = file ? "" : std::strerror(errno);
    if (file) {
      std::optional rejection = verify_file(*file);
      if (!rejection || rejection == cache::Rejection::OtherBuild) {
        ++(rejection ? foreign : sound);
        continue;
      }
      problem = rejection == cache::Rejection::Untrusted ? "another user can write to it" : "damaged";
    }
    report += fmt::format("{}: {}\n", listed.name, problem);
    ++bad;
  }
  return finish(report + fmt::format("{} sound, {} of other builds, {} unusable\n", sound, foreign, bad), bad == 0);
}

}  // namespace

std::optional<cache::Settings> cache_settings(const CommandLine& line) {
  if (!line.uses_cache) return std::nullopt;
  std::optional<std::string> directory = cache::default_directory();
  if (!directory) {
    if (!line.engine.is_warming && line.action < Action::CacheInfo) return std::nullopt;
    refuse("there is no cache directory: set RETRACE_CACHE_DIR or HOME", kFailure);
  }
  cache::Settings settings{.directory = std::move(*directory), .is_portable = line.is_portable};
  if (const char* text = std::getenv("RETRACE_CACHE_LIMIT"); text != nullptr && *text != '\0') {
    std::optional<size_t> limit = parse_size(text, kSmallestLimit, kLargestLimit);
    if (!limit) refuse(fmt::format("RETRACE_CACHE_LIMIT takes a size from 256K to 64G, not '{}'", text), kBadUsage);
    settings.limit = *limit;
  }
  if (line.engine.is_warming && !cache::Store(settings).is_trusted())
    refuse(fmt::format("the cache in '{}' is ignored: another user can write to it", settings.directory), kFailure);
  return settings;
}

int run_cache_command(const CommandLine& line) {
  cache::Store store(*cache_settings(line));
  if (line.action == Action::CacheInfo) return show_info(store);
  if (line.action == Action::CacheVerify) return verify(store);
  if (store.clear()) return 0;
  const char* reason = std::strerror(errno);
  refuse(fmt::format("cannot clear '{}': {}", store.settings().directory, reason), kFailure);
}

}  // namespace retrace::cli
