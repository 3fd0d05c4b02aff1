// The file that holds all that is kept about one source.
//
//   header | directory | request | records | source text
//
// The header's checksum covers the directory and the request, and the directory has each record's, which is verified
// when the record is used. A pack is read, never mapped, so that nothing that happens to the file can reach code or
// data in use. A large one is read a block at a time, as its records are asked for.
#pragma once

#include <compare>
#include <memory>

#include "base/archive.h"
#include "cache/key.h"
#include "cache/store.h"

namespace retrace::cache {

enum class RecordKind : uint32_t {
  TopLevel,      // Its FunctionInfo, and a module's imports and exports.
  Body,          // A function's bytecode.
  CompilerData,  // What the JIT keeps about a function.
  RegExp,        // A pattern and its native code.
  Scopes,        // What a function's inner functions and direct evals can see.
  Summary,       // What the first parse leaves for compiling a function later.
};

struct RecordKey {
  auto operator<=>(const RecordKey&) const = default;

  RecordKind kind;
  uint64_t id = 0;
};

struct Record {
  RecordKey key() const { return {kind, id}; }

  uint64_t id;
  RecordKind kind;
  uint32_t size;
  uint64_t offset;  // From the first record. A multiple of 8.
  uint64_t checksum;
};

// Random, and kept when the pack is rewritten: other packs refer to this one's functions by it.
using PackName = std::array<uint64_t, 2>;

enum class Rejection : uint8_t { Untrusted, Damaged, OtherBuild, OtherCpu, OtherOptions, OtherSource };

class Pack {
 public:
  struct Opened {
    std::unique_ptr<Pack> pack;
    Rejection rejection = Rejection::Damaged;  // If there is no pack.
  };

  static Opened open(Store::File file, const Key& key, std::string_view text, bool may_stay_open);
  // Checks every byte of a file, whatever its source. Empty if it is a sound pack of this build.
  static std::optional<Rejection> verify(Store::File file, const BuildId& build);

  const PackName& name() const;
  bool is_public() const { return file_.is_public; }
  bool is_open() const { return file_.descriptor != nullptr; }
  uint64_t file_size() const { return file_.size; }

  std::span<const Record> records() const { return records_; }  // Sorted by key.
  std::span<const Record> records_of(RecordKind kind) const;
  const Record* find(RecordKey key) const;
  // Empty if it is damaged. The bytes last as long as the pack.
  std::optional<ByteSpan> read(const Record& record);

 private:
  friend class PackBuilder;
  struct Header;

  explicit Pack(Store::File file) : file_(std::move(file)) {}

  const Header& header() const { return *reinterpret_cast<const Header*>(bytes_.get()); }
  std::optional<Rejection> read_directory(const BuildId& build, bool is_lazy);
  uint64_t text_checksum() const;
  bool read_at(void* buffer, uint64_t size, uint64_t offset) const;
  bool fetch(uint64_t offset, uint64_t size);
  bool holds_text(std::string_view text) const;

  Store::File file_;
  std::unique_ptr<uint8_t[]> whole_;  // A small file, while it is being opened.
  std::unique_ptr<uint8_t[]> bytes_;  // All that comes before the source text.
  uint64_t size_ = 0;                 // Of that.
  std::vector<bool> has_block_;
  std::span<const Record> records_;
  std::string_view request_;
  uint64_t first_record_ = 0;
};

class PackBuilder {
 public:
  // `write` puts the record's contents into a Writer.
  void add(RecordKey key, auto write) {
    Writer::Mark start = contents_.mark();
    write(contents_);
    finish_record(key, start);
  }
  bool empty() const { return records_.empty(); }
  size_t size() const { return contents_.mark().size; }

  // Adds the intact records of `old` that were not added anew and that `keep` accepts. They are not copied, and
  // nothing can be added after them.
  void carry_over(Pack& old, auto keep) {
    text_checksum_ = old.text_checksum();
    sort();
    size_t added = records_.size();
    for (const Record& record : old.records()) {
      if (std::ranges::binary_search(std::span(records_).first(added), record.key(), {}, &Record::key)) continue;
      std::optional<ByteSpan> bytes = keep(record) ? old.read(record) : std::nullopt;
      if (bytes) carry(record, *bytes);
    }
  }

  // The file, in pieces that last as long as this and the text do. None if it would be too large.
  std::vector<ByteSpan> finish(const PackName& name, const Key& key, std::string_view text);

 private:
  void finish_record(RecordKey key, Writer::Mark start);
  void carry(Record record, ByteSpan bytes);
  void sort();

  std::vector<Record> records_;
  Writer contents_;
  std::vector<ByteSpan> carried_;  // Records in the old pack, which follow the contents.
  uint64_t carried_size_ = 0;
  std::optional<uint64_t> text_checksum_;  // If an old pack had it.
  std::vector<uint8_t> front_;             // All that comes before the records.
};

}  // namespace retrace::cache
