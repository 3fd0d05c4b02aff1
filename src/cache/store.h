// The cache's directory. It holds executable code and source text, so nothing is read from it that anyone but this
// user or root could have written.
//
// Processes share it without locks. A file is written under a temporary name and then renamed, so a reader sees the old
// one, the new one or none. Before that the writer appends one byte per unit of size to a ledger, whose length thus
// bounds what the directory holds; only when that passes the limit is the directory listed and thinned. A directory of
// a few files has no ledger, since listing it is quicker than making one.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/archive.h"

namespace retrace::cache {

uint64_t size_of(std::span<const ByteSpan> parts);

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_;
};

struct Settings {
  std::string directory;
  uint64_t limit = uint64_t{512} << 20;
  bool is_portable = false;  // Let every user read what is written.
};

// $RETRACE_CACHE_DIR, else $XDG_CACHE_HOME/retrace, else $HOME/.cache/retrace, else nothing.
std::optional<std::string> default_directory();

class Store {
 public:
  // Every file counts as a whole number of these, so the one limit caps both bytes and files.
  static constexpr uint64_t kUnit = 16 << 10;

  static constexpr size_t kPackNameLength = 45;

  // Or a part of one.
  struct File {
    bool read(void* buffer, uint64_t count, uint64_t offset) const;  // All of them, or fails.

    std::shared_ptr<const Descriptor> descriptor;
    uint64_t start = 0;
    uint64_t size = 0;
    bool is_public = false;
    bool is_trusted = false;
  };
  struct Listed {
    std::string name;
    uint64_t size;
    timespec last_use;
    bool is_pack;  // Or else a temporary.
  };

  explicit Store(Settings settings);

  const Settings& settings() const { return settings_; }
  bool is_trusted() const { return is_trusted_; }
  // An errno if writing is known to be in vain, or else zero.
  int obstacle() const { return obstacle_; }

  static std::string pack_name(uint64_t high, uint64_t low);
  std::optional<File> open(const std::string& name) const;
  // Creates the directory if need be. A failure leaves its reason in errno.
  bool write(const std::string& name, std::span<const ByteSpan> parts, bool is_public);

  // The packs and temporaries, of every build. Whatever else is in the directory is never touched.
  std::vector<Listed> list() const;
  bool clear();

 private:
  void open_directory();
  bool start_writing();
  bool reserve(uint64_t units);
  void open_ledger(int flags);
  uint64_t evict_down_to(uint64_t units, std::vector<Listed> files);

  Settings settings_;
  uid_t user_ = geteuid();
  Descriptor directory_, ledger_;
  bool is_trusted_ = true, is_writing_ = false;
  int obstacle_ = 0;
};

}  // namespace retrace::cache
