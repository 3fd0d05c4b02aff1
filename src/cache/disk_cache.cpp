#include "cache/disk_cache.h"

#include <xxhash.h>

#include <cerrno>
#include <cstdlib>

#include "runtime/observer.h"
#include "runtime/vm.h"

namespace retrace::cache {

namespace {

constexpr size_t kSmallestFile = 16;         // A smaller one holds no loop or pattern to speak of.
constexpr size_t kSmallestKeptFile = 512;    // A smaller one is parsed sooner than its bytecode is loaded.
constexpr size_t kSmallestGenerated = 4096;  // For eval and `new Function`, whose text often never comes again.
constexpr size_t kMaxOpenPacks = 32;         // Further ones are read whole, to spare descriptors.
constexpr size_t kLargePack = 2 << 20, kMarginalShare = 40;
constexpr size_t kMaxRegExpsPerPack = 1024;
constexpr size_t kLargestRegExp = 256 << 10;  // Its pattern and code together.

constexpr uint64_t kLargestBundled = 128 << 10;
constexpr size_t kFewestBundled = 8;         // So many new packs are worth making or rewriting the bundle.
constexpr uint64_t kRoomyBundle = 16 << 20;  // A larger one keeps only what this run has used.
constexpr PackName kLibraryName{};           // Its functions are the same in every program.

constexpr int32_t kRefused = -2;  // As a Source's cache_entry.

// By Rejection.
constexpr std::string_view kRejectionCounters[]{
    "cache.rejected.untrusted", "cache.rejected.damaged",       "cache.rejected.other_build",
    "cache.rejected.other_cpu", "cache.rejected.other_options", "cache.rejected.other_source",
};

bool is_generated(const Source& source) {
  return source.request.kind == bytecode::SourceKind::Eval ||
         source.request.kind == bytecode::SourceKind::Interactive ||
         source.request.kind == bytecode::SourceKind::DynamicFunction;
}

bool is_built_in(const Source& source) { return source.load_built_body != nullptr; }

uint64_t hash_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace

DiskCache::Entry::Entry(Source& first, std::string_view own_text, Key&& entry_key, std::string&& file,
                        std::unique_ptr<Pack> found)
    : source(first), text(own_text), key(std::move(entry_key)), file_name(std::move(file)), pack(std::move(found)) {}

DiskCache::DiskCache(Vm& vm, Settings settings, const EngineKey& key)
    : vm_(vm), store_(std::move(settings)), key_(key) {
  vm.cache = this;
  // What has an entry stays alive, and must not be what exhausts a small heap.
  for (Budget* budget : {&large_generated_, &small_})
    budget->bytes = std::min(budget->bytes, vm.options.heap_limit / 16);
}

// The build's id stands for the texts of all built-in sources, which therefore share a pack. Each program has its own,
// since each teaches them something else.
std::string_view DiskCache::text_in_pack(const Source& source) {
  if (!is_built_in(source)) return source.text;
  if (library_text_.empty()) library_text_ = (main_ != nullptr ? entry_of(*main_)->file_name : "") + '\xff';
  return library_text_;
}

// The bundle goes by the main file's path, so that editing that file keeps it.
std::optional<Store::File> DiskCache::find_in_bundle(const Source& source, const std::string& file_name) {
  if (main_ == nullptr || (bundle_name_.empty() && (is_built_in(source) || is_generated(source)))) return std::nullopt;
  if (bundle_name_.empty()) {
    bundle_name_ = Key(key_, {}).file_name('\xff' + main_->name);
    if (std::optional<Store::File> file = store_.open(bundle_name_)) bundle_ = Bundle::open(std::move(*file));
  }
  return bundle_ && !is_built_in(source) ? bundle_->find(file_name) : std::nullopt;
}

std::unique_ptr<Pack> DiskCache::open_pack(const Source& source, Store::File file, const Key& key,
                                           std::string_view text) {
  auto [pack, rejection] = Pack::open(std::move(file), key, text, open_packs_ < kMaxOpenPacks);
  if (!is_built_in(source)) {
    pack != nullptr ? vm_.stats.count("cache.packs.loaded")
                    : count_rejection(vm_, kRejectionCounters[static_cast<size_t>(rejection)], source);
  }
  if (pack != nullptr && pack->is_open()) ++open_packs_;
  return std::move(pack);
}

DiskCache::Entry* DiskCache::attach(Source& source, Budget& budget) {
  PhaseScope phase(vm_.stats, Phase::Loading);
  source.cache_entry = kRefused;
  Key key(key_, source.request);
  std::string_view text = text_in_pack(source);
  std::string file_name = key.file_name(text);
  if (auto known = by_file_name_.find(file_name); known != by_file_name_.end()) {
    const Entry& entry = entries_[known->second];
    if (entry.key.request == key.request && entry.text == text) source.cache_entry = known->second;
    return entry_of(source);
  }
  size_t size = text.size() + key.request.size();
  if (budget.sources == 0 || size > budget.bytes) return nullptr;
  budget = {budget.sources - 1, budget.bytes - size};

  std::optional<Store::File> file = find_in_bundle(source, file_name);
  bool is_bundled = file.has_value();
  if (!is_bundled) file = store_.open(file_name);
  std::unique_ptr<Pack> pack = file ? open_pack(source, std::move(*file), key, text) : nullptr;
  if (pack == nullptr && store_.obstacle() != 0) return nullptr;
  source.cache_entry = static_cast<int32_t>(entries_.size());
  Entry& entry = entries_.emplace_back(source, text, std::move(key), std::move(file_name), std::move(pack));
  by_file_name_.emplace(entry.file_name, source.cache_entry);
  young_roots_.push_back(&source);
  entry.is_bundled = is_bundled;
  if (is_built_in(source)) entry.name = kLibraryName;
  if (main_ == nullptr && !is_built_in(source) && !is_generated(source)) main_ = &source;
  if (entry.pack != nullptr) {
    entry.name = entry.pack->name();
    for (const Record& record : entry.pack->records_of(RecordKind::RegExp))
      regexps_.emplace(record.id, SavedRegExp{&entry, &record});
  }
  entry.is_worth_keeping = entry.pack != nullptr;
  return &entry;
}

std::optional<ByteSpan> DiskCache::read(Entry& entry, const Record& record) {
  PhaseScope phase(vm_.stats, Phase::Loading);
  std::optional<ByteSpan> bytes = entry.pack->read(record);
  if (!bytes) {
    count_rejection(vm_, "cache.rejected.damaged_record", entry.source);
    entry.has_damaged_record = true;
  }
  return bytes;
}

std::optional<bytecode::CompileResult> DiskCache::load(Source& source) {
  size_t size = source.text.size();
  if (size < (is_generated(source) ? kSmallestGenerated : kSmallestFile)) return std::nullopt;
  Entry* entry = attach(source, is_generated(source) ? large_generated_ : files_);
  if (entry == nullptr) return std::nullopt;
  entry->is_worth_keeping |= size >= kSmallestKeptFile || vm_.options.is_warming || key_.stress != Stress::None;
  if (!entry->bytecode) entry->bytecode.emplace(vm_, entry->source, entry->pack.get());
  PhaseScope phase(vm_.stats, Phase::Loading);
  return entry->bytecode->load_top_level();
}

void DiskCache::on_parsed(Source& source, const bytecode::CompileResult& result) {
  if (Entry* entry = entry_of(source)) entry->bytecode->on_parsed(result);
}

std::optional<bytecode::CompileError> DiskCache::load_body(Code& code) {
  Entry* entry = entry_of(*code.source);
  if (entry == nullptr || !entry->bytecode) return std::nullopt;
  PhaseScope phase(vm_.stats, Phase::Loading);
  return entry->bytecode->load(*code.source, *code.info);
}

// Where one text is compiled many times, the first Code of a function that the JIT takes up speaks for them all.
void DiskCache::remember(Entry& entry, Code& code) {
  Code*& known = entry.codes[code.info->id];
  if (known == &code || (known != nullptr && known->compiler_data != nullptr)) return;
  known = &code;
  young_roots_.push_back(&code);
}

bool DiskCache::on_prepared(Code& code) {
  Source& source = *code.source;
  if (is_built_in(source) && source.cache_entry == Source::kNoCacheEntry) attach(source, files_);
  Entry* entry = entry_of(source);
  if (entry == nullptr) return false;
  remember(*entry, code);
  return vm_.options.caches_machine_code && entry->pack != nullptr &&
         entry->pack->find({RecordKind::CompilerData, code.info->id}) != nullptr;
}

DiskCache::Entry* DiskCache::ask_about(Code& code) {
  Source& source = *code.source;
  Entry* entry = source.cache_entry == Source::kNoCacheEntry ? attach(source, small_) : entry_of(source);
  if (entry != nullptr && code.is_prepared()) remember(*entry, code);
  return entry;
}

const PackName& DiskCache::name_of(Entry& entry) {
  if (!entry.name) arc4random_buf(entry.name.emplace().data(), sizeof(PackName));
  return *entry.name;
}

std::optional<CodeId> DiskCache::identify(Code& code) {
  Entry* entry = ask_about(code);
  if (entry == nullptr) return std::nullopt;
  entry->is_worth_keeping = true;
  return CodeId{name_of(*entry), code.info->id};
}

std::span<const uint8_t> DiskCache::compiler_data(Code& code) {
  if (!vm_.options.caches_machine_code) return {};
  Entry* entry = ask_about(code);
  if (entry == nullptr || entry->pack == nullptr) return {};
  const Record* record = entry->pack->find({RecordKind::CompilerData, code.info->id});
  return record != nullptr ? read(*entry, *record).value_or(ByteSpan()) : ByteSpan();
}

std::span<const uint8_t> DiskCache::regexp_code(std::string_view pattern) {
  auto found = regexps_.empty() || !vm_.options.caches_machine_code ? regexps_.end() : regexps_.find(hash_of(pattern));
  if (found == regexps_.end() || found->second.record == nullptr) return {};
  auto [entry, record] = found->second;
  std::optional<ByteSpan> bytes = read(*entry, *record);
  if (!bytes) {
    regexps_.erase(found);
    return {};
  }
  Reader in(*bytes);
  if (in.text() != pattern) return {};
  entry->regexp_count += entry->used_regexps.insert(record).second;
  return in.take(in.count());
}

// The code goes into the pack of the innermost running source that has one. Any source of a later run may use it.
void DiskCache::on_regexp_compiled(std::string_view pattern, std::span<const uint8_t> code) {
  size_t size = pattern.size() + code.size();
  if (!vm_.options.caches_machine_code || size > kLargestRegExp || size > regexp_bytes_left_) return;
  for (const Frame* frame = vm_.top_frame; frame != nullptr; frame = frame->caller) {
    Entry* entry = entry_of(*frame->code->source);
    if (entry == nullptr) continue;
    uint64_t hash = hash_of(pattern);
    if (entry->regexp_count >= kMaxRegExpsPerPack || !regexps_.emplace(hash, SavedRegExp{entry, nullptr}).second)
      return;
    ++entry->regexp_count;
    regexp_bytes_left_ -= size;
    entry->is_worth_keeping = true;
    entry->additions.add({RecordKind::RegExp, hash}, [&](Writer& out) { out(pattern, code); });
    return;
  }
}

void DiskCache::mark_roots(gc::Marker& marker) {
  for (const Cell* cell : young_roots_) marker.mark(cell);
  young_roots_.clear();
  if (!marker.is_full()) return;
  for (const Entry& entry : entries_) {
    marker.mark(&entry.source);
    for (auto [id, code] : entry.codes) marker.mark(code);
  }
}

void DiskCache::collect_compiler_data(Entry& entry) {
  if (!vm_.options.caches_machine_code) return;
  // The compiler may ask about other functions meanwhile, which adds to the table.
  std::vector<Code*> compiled;
  for (auto [id, code] : entry.codes) {
    if (code->compiler_data != nullptr) compiled.push_back(code);
  }
  for (Code* code : compiled) {
    std::optional<std::vector<uint8_t>> data = vm_.compiler->save(*code);
    if (!data) continue;
    entry.is_worth_keeping = true;
    entry.additions.add({RecordKind::CompilerData, code->info->id}, [&](Writer& out) { out.append(*data); });
  }
}

bool DiskCache::is_public(const Entry& entry) const {
  return store_.settings().is_portable || (entry.pack != nullptr && entry.pack->is_public());
}

// Gives whether the pack must be written.
bool DiskCache::gather_changes(Entry& entry) {
  if (!entry.is_worth_keeping) return false;
  if (entry.bytecode) {
    for (auto [id, code] : entry.codes) entry.bytecode->save(entry.additions, *code->source, *code->info);
  }
  // Doing a little again in every run costs less than writing a large pack again.
  bool is_marginal = entry.pack != nullptr && !vm_.options.is_warming && entry.pack->file_size() >= kLargePack &&
                     entry.additions.size() * kMarginalShare < entry.pack->file_size();
  if ((!entry.additions.empty() && !is_marginal) || entry.has_damaged_record ||
      (entry.bytecode && entry.bytecode->is_damaged()))
    return true;
  return entry.pack != nullptr ? is_public(entry) != entry.pack->is_public()
                               : entry.name.value_or(kLibraryName) != kLibraryName;
}

std::vector<ByteSpan> DiskCache::build_pack(Entry& entry) {
  bool has_damaged_bytecode = entry.bytecode && entry.bytecode->is_damaged();
  if (entry.pack != nullptr) {
    entry.additions.carry_over(*entry.pack, [&](const Record& record) {
      if (record.kind != RecordKind::RegExp) return record.kind == RecordKind::CompilerData || !has_damaged_bytecode;
      return entry.used_regexps.contains(&record) || entry.regexp_count++ < kMaxRegExpsPerPack;
    });
  }
  return entry.additions.finish(name_of(entry), entry.key, entry.text);
}

// `members` are the packs that have changed. Those that this run found in files of their own join them.
bool DiskCache::save_bundle(std::vector<Bundle::Member> members) {
  std::unordered_set<uint64_t> origins;
  for (Entry& entry : entries_) {
    origins.insert(hash_of(entry.source.name));
    if (!entry.is_written && !entry.is_bundled && entry.pack != nullptr && may_bundle(entry, entry.pack->file_size()))
      members.push_back({entry.file_name, hash_of(entry.source.name), build_pack(entry)});
  }
  return Bundle::write(store_, bundle_name_, std::move(members), bundle_ ? &*bundle_ : nullptr,
                       [&](std::string_view name, uint64_t origin) {
                         if (auto used = by_file_name_.find(name); used != by_file_name_.end())
                           return !entries_[used->second].is_written;
                         // If its path was loaded, it is what that file held before an edit.
                         return !origins.contains(origin) && bundle_->size() < kRoomyBundle;
                       });
}

bool DiskCache::may_bundle(const Entry& entry, uint64_t size) const {
  return !bundle_name_.empty() && size <= kLargestBundled && &entry.source != main_ && !is_built_in(entry.source) &&
         !is_public(entry);
}

int DiskCache::save() {
  if (store_.obstacle() != 0) return store_.obstacle();
  PhaseScope phase(vm_.stats, Phase::Saving);
  // Asking about a source may add an entry.
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (vm_.observer != nullptr) vm_.observer->on_saving(i, entries_.size());
    collect_compiler_data(entries_[i]);
  }

  int first_failure = 0;
  auto note = [&](bool is_saved, std::string_view counter, size_t count) {
    if (!is_saved && first_failure == 0) first_failure = errno;
    vm_.stats.count(is_saved ? counter : "cache.packs.not_saved", count);
  };
  std::vector<Bundle::Member> members;
  bool is_bundle_stale = false;
  for (Entry& entry : entries_) {
    entry.is_written = gather_changes(entry);
    if (!entry.is_written) continue;
    is_bundle_stale |= entry.is_bundled;
    std::vector<ByteSpan> parts = build_pack(entry);
    if (!parts.empty() && may_bundle(entry, size_of(parts))) {
      members.push_back({entry.file_name, hash_of(entry.source.name), std::move(parts)});
      continue;
    }
    errno = EFBIG;
    note(!parts.empty() && store_.write(entry.file_name, parts, is_public(entry)),
         is_built_in(entry.source) ? "cache.library.saved" : "cache.packs.saved", 1);
  }
  if (size_t count = members.size(); is_bundle_stale || count >= kFewestBundled) {
    note(save_bundle(std::move(members)), "cache.packs.saved", count);
  } else {
    for (const Bundle::Member& member : members)
      note(store_.write(std::string(member.name), member.parts, false), "cache.packs.saved", 1);
  }
  return first_failure;
}

}  // namespace retrace::cache
