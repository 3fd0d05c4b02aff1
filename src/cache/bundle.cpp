#include "cache/bundle.h"

#include <xxhash.h>

#include <algorithm>
#include <memory>

namespace retrace::cache {

namespace {

constexpr std::array<char, 8> kMagic{'r', 'e', 't', 'r', 'a', 'c', 'e', '+'};

uint64_t checksum_of(ByteSpan bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace

struct Bundle::Header {
  std::array<char, 8> magic;
  uint64_t count;
  uint64_t checksum;  // Of the index.
};

std::optional<Bundle> Bundle::open(Store::File file) {
  Header header{};
  if (!file.is_trusted || !file.read(&header, sizeof(header), 0) || header.magic != kMagic ||
      header.count > file.size / sizeof(Row)) {
    return std::nullopt;
  }
  Bundle bundle;
  bundle.index_.resize(header.count);
  ByteSpan index = bytes_of(std::span(bundle.index_));
  if (!file.read(bundle.index_.data(), index.size(), sizeof(header)) || checksum_of(index) != header.checksum)
    return std::nullopt;
  bundle.file_ = std::move(file);
  return bundle;
}

Store::File Bundle::pack_at(const Row& row) const {
  Store::File pack = file_;
  pack.start = row.offset;
  pack.size = row.size;
  return pack;
}

std::optional<Store::File> Bundle::find(std::string_view name) const {
  auto row = std::ranges::lower_bound(index_, name, {}, &Row::name);
  return row != index_.end() && row->name() == name ? std::optional(pack_at(*row)) : std::nullopt;
}

std::vector<Store::File> Bundle::packs() const {
  std::vector<Store::File> packs;
  packs.reserve(index_.size());
  for (const Row& row : index_) packs.push_back(pack_at(row));
  return packs;
}

bool Bundle::write(Store& store, const std::string& file_name, std::vector<Member> members, const Bundle* old,
                   const std::function<bool(std::string_view, uint64_t)>& keep) {
  std::ranges::sort(members, {}, &Member::name);
  std::unique_ptr<uint8_t[]> old_bytes =
      old != nullptr ? std::make_unique_for_overwrite<uint8_t[]>(old->file_.size) : nullptr;
  if (old != nullptr && old->file_.read(old_bytes.get(), old->file_.size, 0)) {
    size_t given = members.size();
    for (const Row& row : old->index_) {
      if (row.offset + row.size > old->file_.size ||
          std::ranges::binary_search(std::span(members).first(given), row.name(), {}, &Member::name) ||
          !keep(row.name(), row.origin)) {
        continue;
      }
      members.push_back({row.name(), row.origin, {ByteSpan(old_bytes.get() + row.offset, row.size)}});
    }
    std::ranges::sort(members, {}, &Member::name);
  }

  std::vector<Row> index(members.size());
  Header header{kMagic, index.size(), 0};
  std::vector<ByteSpan> parts{bytes_of(std::span(&header, 1)), bytes_of(std::span(index))};
  uint64_t end = parts[0].size() + parts[1].size();
  for (size_t i = 0; i < members.size(); ++i) {
    std::ranges::copy(members[i].name, index[i].characters.begin());
    index[i].origin = members[i].origin;
    index[i].offset = end;
    for (ByteSpan part : members[i].parts) parts.push_back(part), end += part.size();
    index[i].size = end - index[i].offset;
  }
  header.checksum = checksum_of(parts[1]);
  return store.write(file_name, parts, false);
}

}  // namespace retrace::cache
