#include "cache/pack.h"

#define XXH_STATIC_LINKING_ONLY  // For a hash's state on the stack.
#include <xxhash.h>

#include "base/pages.h"

namespace retrace::cache {

namespace {

constexpr std::array<char, 8> kMagic{'r', 'e', 't', 'r', 'a', 'c', 'e', '\n'};
constexpr size_t kAlignment = 8;
constexpr uint64_t kBlockSize = 32 << 10;
constexpr uint64_t kLargestReadAtOnce = 4 * kBlockSize;
constexpr uint64_t kLargestPack = uint64_t{2} << 30;

uint64_t checksum_of(ByteSpan bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace

// Every build begins it alike, up to the build's id.
struct Pack::Header {
  static constexpr size_t kUnchecked = 16;

  std::array<char, 8> magic;
  uint64_t checksum;  // Of all from here to the first record.
  EngineKey engine;
  PackName name;
  uint32_t record_count;
  uint32_t request_size;
  uint64_t file_size;
  uint64_t text_size;
  uint64_t text_checksum;  // For `verify`, which has no text to compare.

  uint64_t request_offset() const { return sizeof(Header) + uint64_t{record_count} * sizeof(Record); }
  uint64_t first_record() const { return round_up(request_offset() + request_size, kAlignment); }
};

Pack::Opened Pack::open(Store::File file, const Key& key, std::string_view text, bool may_stay_open) {
  std::unique_ptr<Pack> pack(new Pack(std::move(file)));
  bool is_lazy = may_stay_open && pack->file_.size > text.size() + kLargestReadAtOnce;
  if (uint64_t size = pack->file_.size; size <= kLargestReadAtOnce) {
    pack->whole_ = std::make_unique_for_overwrite<uint8_t[]>(size);
    if (!pack->file_.read(pack->whole_.get(), size, 0)) return {};
  }
  if (std::optional<Rejection> rejection = pack->read_directory(key.engine.build, is_lazy)) return {{}, *rejection};
  const Header& header = pack->header();
  if (header.engine.cpu_features != key.engine.cpu_features) return {{}, Rejection::OtherCpu};
  if (header.engine != key.engine) return {{}, Rejection::OtherOptions};
  if (pack->request_ != key.request || header.text_size != text.size() || !pack->holds_text(text))
    return {{}, Rejection::OtherSource};
  pack->whole_ = nullptr;
  if (!is_lazy) pack->file_.descriptor = nullptr;
  return {std::move(pack)};
}

std::optional<Rejection> Pack::verify(Store::File file, const BuildId& build) {
  Pack pack(std::move(file));
  if (std::optional<Rejection> rejection = pack.read_directory(build, false)) return rejection;
  std::vector<uint8_t> text(pack.header().text_size);
  bool is_sound =
      pack.read_at(text.data(), text.size(), pack.size_) && checksum_of(text) == pack.header().text_checksum &&
      std::ranges::all_of(pack.records_, [&](const Record& record) { return pack.read(record).has_value(); });
  return is_sound ? std::nullopt : std::optional(Rejection::Damaged);
}

std::optional<Rejection> Pack::read_directory(const BuildId& build, bool is_lazy) {
  static_assert(std::has_unique_object_representations_v<Header> && offsetof(Header, engine) == Header::kUnchecked);
  if (!file_.is_trusted) return Rejection::Untrusted;
  Header first{};
  if (!read_at(&first, sizeof(first), 0) || first.magic != kMagic) return Rejection::Damaged;
  if (first.engine.build != build) return Rejection::OtherBuild;
  if (first.file_size != file_.size || file_.size > kLargestPack || first.text_size > file_.size)
    return Rejection::Damaged;
  size_ = file_.size - first.text_size;
  first_record_ = first.first_record();
  if (first_record_ > size_) return Rejection::Damaged;

  bytes_ = std::make_unique_for_overwrite<uint8_t[]>(size_);
  has_block_.resize(size_ / kBlockSize + 1);
  if (!fetch(0, is_lazy ? first_record_ : size_) || std::memcmp(&first, bytes_.get(), sizeof(first)) != 0 ||
      checksum_of(ByteSpan(bytes_.get(), first_record_).subspan(Header::kUnchecked)) != first.checksum) {
    return Rejection::Damaged;
  }
  records_ = {reinterpret_cast<const Record*>(bytes_.get() + sizeof(Header)), first.record_count};
  request_ = {reinterpret_cast<const char*>(bytes_.get() + first.request_offset()), first.request_size};
  return std::nullopt;
}

bool Pack::read_at(void* buffer, uint64_t size, uint64_t offset) const {
  if (whole_ == nullptr) return file_.read(buffer, size, offset);
  if (offset + size > file_.size) return false;
  std::memcpy(buffer, whole_.get() + offset, size);
  return true;
}

// Reads each run of missing blocks with one call.
bool Pack::fetch(uint64_t offset, uint64_t size) {
  if (offset + size > size_) return false;
  for (uint64_t block = offset / kBlockSize; block * kBlockSize < offset + size; ++block) {
    if (has_block_[block]) continue;
    uint64_t end = block + 1;
    while (end * kBlockSize < offset + size && !has_block_[end]) ++end;
    uint64_t start = block * kBlockSize;
    if (!read_at(bytes_.get() + start, std::min(end * kBlockSize, size_) - start, start)) return false;
    for (uint64_t filled = block; filled < end; ++filled) has_block_[filled] = true;
  }
  return true;
}

bool Pack::holds_text(std::string_view text) const {
  size_t step = std::min<size_t>(text.size(), text.size() > kLargestReadAtOnce ? 2 * kBlockSize : kBlockSize / 2);
  auto buffer = std::make_unique_for_overwrite<char[]>(step);
  for (size_t offset = 0; offset < text.size(); offset += step) {
    std::string_view part = text.substr(offset, step);
    if (!read_at(buffer.get(), part.size(), size_ + offset) || part != std::string_view(buffer.get(), part.size())) {
      return false;
    }
  }
  return true;
}

uint64_t Pack::text_checksum() const { return header().text_checksum; }

const PackName& Pack::name() const { return header().name; }

std::span<const Record> Pack::records_of(RecordKind kind) const {
  return std::ranges::equal_range(records_, kind, {}, &Record::kind);
}

const Record* Pack::find(RecordKey key) const {
  auto found = std::ranges::lower_bound(records_, key, {}, &Record::key);
  return found != records_.end() && found->key() == key ? &*found : nullptr;
}

std::optional<ByteSpan> Pack::read(const Record& record) {
  if (!fetch(first_record_ + record.offset, record.size)) return std::nullopt;
  ByteSpan bytes(bytes_.get() + first_record_ + record.offset, record.size);
  return checksum_of(bytes) == record.checksum ? std::optional(bytes) : std::nullopt;
}

void PackBuilder::finish_record(RecordKey key, Writer::Mark start) {
  XXH3_state_t checksum;
  XXH3_INITSTATE(&checksum);
  XXH3_64bits_reset(&checksum);
  contents_.for_each_piece(start, [&](ByteSpan piece) { XXH3_64bits_update(&checksum, piece.data(), piece.size()); });
  auto size = static_cast<uint32_t>(contents_.mark().size - start.size);
  records_.push_back({key.id, key.kind, size, start.size, XXH3_64bits_digest(&checksum)});
  contents_.may_borrow = false;
  contents_.align(kAlignment);
}

void PackBuilder::carry(Record record, ByteSpan bytes) {
  record.offset = contents_.mark().size + carried_size_;
  records_.push_back(record);
  carried_.emplace_back(bytes.data(), round_up(bytes.size(), kAlignment));
  carried_size_ += carried_.back().size();
}

void PackBuilder::sort() { std::ranges::sort(records_, {}, &Record::key); }

std::vector<ByteSpan> PackBuilder::finish(const PackName& name, const Key& key, std::string_view text) {
  sort();
  Pack::Header header{.magic = kMagic,
                      .checksum = 0,
                      .engine = key.engine,
                      .name = name,
                      .record_count = static_cast<uint32_t>(records_.size()),
                      .request_size = static_cast<uint32_t>(key.request.size()),
                      .file_size = 0,
                      .text_size = text.size(),
                      .text_checksum = text_checksum_ ? *text_checksum_ : checksum_of(bytes_of(text))};
  header.file_size = header.first_record() + contents_.mark().size + carried_size_ + text.size();
  if (header.file_size > kLargestPack) return {};
  front_.resize(header.first_record());
  std::memcpy(front_.data(), &header, sizeof(header));
  std::ranges::copy(bytes_of(std::span(records_)), front_.data() + sizeof(header));
  std::ranges::copy(key.request, front_.data() + header.request_offset());
  header.checksum = checksum_of(ByteSpan(front_).subspan(Pack::Header::kUnchecked));
  std::memcpy(front_.data(), &header, sizeof(header));
  std::vector<ByteSpan> parts{front_};
  contents_.for_each_piece({}, [&](ByteSpan piece) { parts.push_back(piece); });
  parts.insert(parts.end(), carried_.begin(), carried_.end());
  parts.push_back(bytes_of(text));
  return parts;
}

}  // namespace retrace::cache
