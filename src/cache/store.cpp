#include "cache/store.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <tuple>

namespace retrace::cache {

namespace {

constexpr std::string_view kPackSuffix = ".retrace-pack", kTemporarySuffix = ".retrace-temp";
constexpr size_t kNameDigits = 32;
static_assert(kNameDigits + kPackSuffix.size() == Store::kPackNameLength);
constexpr char kLedger[] = "usage.retrace-ledger";
constexpr size_t kFewFiles = 8;
constexpr time_t kAbandonedAfterSeconds = 3600;
// A pipe or a link may stand in the place of a file.
constexpr int kOpenFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

std::string name_with(uint64_t high, uint64_t low, std::string_view suffix) {
  std::string name(kNameDigits, '0');
  for (size_t i = 0; i < kNameDigits; ++i)
    name[i] = "0123456789abcdef"[(i < 16 ? high : low) >> (60 - i % 16 * 4) & 15];
  return name.append(suffix);
}

bool is_name_with(std::string_view name, std::string_view suffix) {
  return name.find_first_not_of("0123456789abcdef") == kNameDigits && name.substr(kNameDigits) == suffix;
}

uint64_t units_of(uint64_t size) { return size / Store::kUnit + 1; }

// The group's bits also show whether an access control list lets anyone write.
bool only_writable_by(uid_t user, const struct stat& status) {
  return (status.st_uid == user || status.st_uid == 0) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool make_directories(const std::string& path, bool is_public) {
  mode_t mode = is_public ? 0755 : 0700;
  if (mkdir(path.c_str(), mode) != 0) {
    if (errno != ENOENT) return errno == EEXIST;
    size_t slash = path.rfind('/', path.find_last_not_of('/'));
    if (slash == std::string::npos || slash == 0 || !make_directories(path.substr(0, slash), is_public)) return false;
    if (mkdir(path.c_str(), mode) != 0) return errno == EEXIST;
  }
  return !is_public || chmod(path.c_str(), mode) == 0;  // Whatever the umask.
}

bool write_all(const Descriptor& file, std::span<const ByteSpan> parts) {
  std::vector<iovec> pieces;
  for (ByteSpan part : parts) {
    if (!part.empty()) pieces.push_back({const_cast<uint8_t*>(part.data()), part.size()});
  }
  for (std::span rest(pieces); !rest.empty();) {
    int count = static_cast<int>(std::min<size_t>(rest.size(), IOV_MAX));
    ssize_t result = TEMP_FAILURE_RETRY(writev(file.get(), rest.data(), count));
    if (result <= 0) return false;
    auto written = static_cast<size_t>(result);
    for (; !rest.empty() && written >= rest[0].iov_len; rest = rest.subspan(1)) written -= rest[0].iov_len;
    if (written > 0) rest[0] = {static_cast<uint8_t*>(rest[0].iov_base) + written, rest[0].iov_len - written};
  }
  return true;
}

}  // namespace

uint64_t size_of(std::span<const ByteSpan> parts) {
  uint64_t size = 0;
  for (ByteSpan part : parts) size += part.size();
  return size;
}

std::optional<std::string> default_directory() {
  if (const char* chosen = secure_getenv("RETRACE_CACHE_DIR"); chosen != nullptr && *chosen != '\0') return chosen;
  for (auto [variable, rest] : {std::pair{"XDG_CACHE_HOME", "/retrace"}, {"HOME", "/.cache/retrace"}}) {
    const char* base = secure_getenv(variable);
    if (base == nullptr || *base != '/') continue;
    // Under `sudo -E`, root would leave directories in a user's home that the user cannot enter.
    if (struct stat status{}; geteuid() == 0 && stat(base, &status) == 0 && status.st_uid != 0) break;
    return std::string(base) + rest;
  }
  return std::nullopt;
}

bool Store::File::read(void* buffer, uint64_t count, uint64_t offset) const {
  if (descriptor == nullptr || offset + count > size) return false;
  auto position = static_cast<off_t>(start + offset);
  return TEMP_FAILURE_RETRY(pread(descriptor->get(), buffer, count, position)) == static_cast<ssize_t>(count);
}

Store::Store(Settings settings) : settings_(std::move(settings)) { open_directory(); }

void Store::open_directory() {
  directory_ = Descriptor(::open(settings_.directory.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  struct stat status{};
  if (!directory_ || fstat(directory_.get(), &status) != 0) {
    obstacle_ = errno == ENOENT ? 0 : errno;
    return;
  }
  is_trusted_ = only_writable_by(user_, status);
  obstacle_ = is_trusted_ && status.st_uid == user_ ? 0 : EACCES;
}

std::string Store::pack_name(uint64_t high, uint64_t low) { return name_with(high, low, kPackSuffix); }

std::optional<Store::File> Store::open(const std::string& name) const {
  if (!directory_) return std::nullopt;
  Descriptor file(openat(directory_.get(), name.c_str(), O_RDONLY | kOpenFlags));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return File{std::make_shared<Descriptor>(std::move(file)), 0, static_cast<uint64_t>(status.st_size),
              (status.st_mode & S_IROTH) != 0, is_trusted_ && only_writable_by(user_, status)};
}

bool Store::start_writing() {
  if (obstacle_ == 0 && !directory_) {
    if (!make_directories(settings_.directory, settings_.is_portable)) return false;
    open_directory();
  }
  errno = directory_ || obstacle_ != 0 ? obstacle_ : ENOENT;
  if (errno != 0) return false;
  is_writing_ = !settings_.is_portable || chmod(settings_.directory.c_str(), 0755) == 0;
  return is_writing_;
}

void Store::open_ledger(int flags) {
  if (!ledger_) ledger_ = Descriptor(openat(directory_.get(), kLedger, flags | O_WRONLY | O_APPEND | kOpenFlags, 0600));
}

bool Store::reserve(uint64_t units) {
  uint64_t capacity = settings_.limit / kUnit;
  // The room left over is for the ledger, and spares the next writers a listing.
  uint64_t comfortable = capacity * 3 / 4;
  errno = EFBIG;
  if (units > comfortable) return false;
  open_ledger(0);
  struct stat status{};
  if (ledger_ ? fstat(ledger_.get(), &status) != 0 : errno != ENOENT) return false;
  if (auto charged = static_cast<uint64_t>(status.st_size); charged == 0 || charged + units >= capacity) {
    // Emptied first, so that what others add during the listing is counted twice rather than not at all.
    if (charged != 0 && ftruncate(ledger_.get(), 0) != 0) return false;
    std::vector<Listed> files = list();
    if (files.size() >= kFewFiles) open_ledger(O_CREAT);
    units += evict_down_to(comfortable - units, std::move(files));
  }
  return !ledger_ || write_all(ledger_, std::array{ByteSpan(std::vector<uint8_t>(units, '.'))});
}

// Gives the units that remain.
uint64_t Store::evict_down_to(uint64_t units, std::vector<Listed> files) {
  std::ranges::sort(files, {},
                    [](const Listed& file) { return std::tie(file.last_use.tv_sec, file.last_use.tv_nsec); });
  uint64_t total = 0;
  for (const Listed& file : files) total += units_of(file.size);
  for (const Listed& file : files) {
    bool is_abandoned = !file.is_pack && file.last_use.tv_sec < std::time(nullptr) - kAbandonedAfterSeconds;
    if (total <= units && !is_abandoned) continue;
    if (unlinkat(directory_.get(), file.name.c_str(), 0) == 0 || errno == ENOENT) total -= units_of(file.size);
  }
  return total;
}

bool Store::write(const std::string& name, std::span<const ByteSpan> parts, bool is_public) {
  if ((!is_writing_ && !start_writing()) || !reserve(units_of(size_of(parts)))) return false;

  uint64_t random[2];
  arc4random_buf(random, sizeof(random));
  std::string temporary = name_with(random[0], random[1], kTemporarySuffix);
  int directory = directory_.get();
  Descriptor file(openat(directory, temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | kOpenFlags, 0600));
  if (!file) return false;
  // Nothing is flushed: what a crash of the machine leaves half written fails its checksum.
  if (write_all(file, parts) && (!is_public || fchmod(file.get(), 0644) == 0)) {
    unlinkat(directory, name.c_str(), 0);  // A rename that replaces a file makes ext4 write the new one out first.
    if (renameat(directory, temporary.c_str(), directory, name.c_str()) == 0) return true;
  }
  int reason = errno;
  unlinkat(directory, temporary.c_str(), 0);
  errno = reason;
  return false;
}

std::vector<Store::Listed> Store::list() const {
  std::vector<Listed> files;
  DIR* listing = directory_ ? fdopendir(openat(directory_.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)) : nullptr;
  if (listing == nullptr) return files;
  while (const dirent* entry = readdir(listing)) {
    bool is_pack = is_name_with(entry->d_name, kPackSuffix);
    struct stat status{};
    if ((is_pack || is_name_with(entry->d_name, kTemporarySuffix)) &&
        fstatat(directory_.get(), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode)) {
      timespec last_use = status.st_atim.tv_sec > status.st_mtim.tv_sec ? status.st_atim : status.st_mtim;
      files.push_back({entry->d_name, static_cast<uint64_t>(status.st_size), last_use, is_pack});
    }
  }
  closedir(listing);
  return files;
}

bool Store::clear() {
  auto remove = [&](const char* name) { return unlinkat(directory_.get(), name, 0) == 0 || errno == ENOENT; };
  return !directory_ || (std::ranges::all_of(list(), [&](const Listed& file) { return remove(file.name.c_str()); }) &&
                         remove(kLedger));
}

}  // namespace retrace::cache
