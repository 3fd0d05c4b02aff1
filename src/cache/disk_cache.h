// The code cache of one engine. It opens a source's pack when the source is compiled, hands out what is asked for, and
// at the end rewrites the packs that have gained something. Whatever goes wrong, the engine just does the work itself.
#pragma once

#include <deque>
#include <unordered_map>

#include "cache/bundle.h"
#include "cache/saved_bytecode.h"
#include "runtime/hooks.h"

namespace retrace::cache {

class DiskCache final : public CodeCache {
 public:
  // Makes itself the Vm's cache.
  DiskCache(Vm& vm, Settings settings, const EngineKey& key);

  std::optional<CodeId> identify(Code& code) override;
  std::span<const uint8_t> compiler_data(Code& code) override;

  std::optional<bytecode::CompileResult> load(Source& source) override;
  void on_parsed(Source& source, const bytecode::CompileResult& result) override;
  std::optional<bytecode::CompileError> load_body(Code& code) override;
  bool on_prepared(Code& code) override;

  std::span<const uint8_t> regexp_code(std::string_view pattern) override;
  void on_regexp_compiled(std::string_view pattern, std::span<const uint8_t> code) override;

  void mark_roots(gc::Marker& marker) override;

  // Once, when the program has ended. Gives the errno of the first pack that could not be written, or zero.
  int save();

 private:
  // All the Sources of one text and key share an entry. It keeps the first of them alive.
  struct Entry {
    Entry(Source& first, std::string_view own_text, Key&& entry_key, std::string&& file, std::unique_ptr<Pack> found);

    Source& source;
    const std::string_view text;
    const Key key;
    const std::string file_name;
    const std::unique_ptr<Pack> pack;       // May be null.
    std::optional<SavedBytecode> bytecode;  // None for a small source that is parsed before anyone asks about it.
    std::optional<PackName> name;           // A new pack gets one when it is first needed.
    bool is_bundled = false;                // The bundle has a pack of this name, good or bad.
    bool is_worth_keeping = false;
    bool is_written = false;
    bool has_damaged_record = false;
    std::unordered_map<uint64_t, Code*> codes;  // One for each function that was prepared.
    size_t regexp_count = 0;                    // Of those that this run used.
    std::unordered_set<const Record*> used_regexps;
    PackBuilder additions;
  };

  // How many more sources of one kind may have an entry, since a program can make up new code without end.
  struct Budget {
    size_t sources;
    size_t bytes;
  };

  struct SavedRegExp {
    Entry* entry;
    const Record* record;  // Null if it was compiled in this run.
  };

  Entry* entry_of(const Source& source) { return source.cache_entry >= 0 ? &entries_[source.cache_entry] : nullptr; }
  Entry* attach(Source& source, Budget& budget);
  Entry* ask_about(Code& code);
  std::string_view text_in_pack(const Source& source);
  std::optional<Store::File> find_in_bundle(const Source& source, const std::string& file_name);
  std::unique_ptr<Pack> open_pack(const Source& source, Store::File file, const Key& key, std::string_view text);
  std::optional<ByteSpan> read(Entry& entry, const Record& record);
  void remember(Entry& entry, Code& code);
  static const PackName& name_of(Entry& entry);
  void collect_compiler_data(Entry& entry);
  bool is_public(const Entry& entry) const;
  bool gather_changes(Entry& entry);
  static std::vector<ByteSpan> build_pack(Entry& entry);
  bool may_bundle(const Entry& entry, uint64_t size) const;
  bool save_bundle(std::vector<Bundle::Member> members);

  Vm& vm_;
  Store store_;
  const EngineKey key_;
  const Source* main_ = nullptr;  // The first file to get an entry.
  std::string library_text_;
  std::string bundle_name_;  // Empty until a second source is looked for.
  std::optional<Bundle> bundle_;
  std::deque<Entry> entries_;
  std::vector<const Cell*> young_roots_;  // What the entries have gained since the last collection.
  std::unordered_map<std::string_view, int32_t> by_file_name_;
  std::unordered_map<uint64_t, SavedRegExp> regexps_;  // Those of every pack, by the hash of the pattern.
  Budget files_{8192, 1 << 30}, large_generated_{32, 16 << 20}, small_{64, 1 << 20};
  size_t regexp_bytes_left_ = 16 << 20;
  size_t open_packs_ = 0;
};

}  // namespace retrace::cache
