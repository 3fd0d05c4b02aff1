// The small packs of one program, in one file. Creating a file costs more than compiling most modules, and opening one
// more than loading them, so a program of many modules would otherwise gain little from the cache.
//
//   header | index, sorted by name | packs
//
// It is only a container: each pack in it is validated like any other.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cache/store.h"

namespace retrace::cache {

class Bundle {
 public:
  struct Member {
    std::string_view name;  // What its own file would be called.
    uint64_t origin;        // A hash of its source's path.
    std::vector<ByteSpan> parts;
  };

  // Empty unless the file is a bundle with a sound index.
  static std::optional<Bundle> open(Store::File file);
  // With `members` go those of `old` that they do not replace and that `keep` accepts, given a name and an origin.
  // A failure leaves its reason in errno.
  static bool write(Store& store, const std::string& file_name, std::vector<Member> members, const Bundle* old,
                    const std::function<bool(std::string_view, uint64_t)>& keep);

  uint64_t size() const { return file_.size; }
  std::optional<Store::File> find(std::string_view name) const;
  std::vector<Store::File> packs() const;

 private:
  struct Header;
  struct Row {
    std::string_view name() const { return {characters.data(), characters.size()}; }

    std::array<char, Store::kPackNameLength> characters;
    std::array<char, -Store::kPackNameLength % 8> padding;
    uint64_t origin, offset, size;
  };

  Store::File pack_at(const Row& row) const;

  Store::File file_;
  std::vector<Row> index_;
};

}  // namespace retrace::cache
