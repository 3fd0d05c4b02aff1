#include "builtins/regexp_pattern.h"

#include "runtime/observer.h"

namespace retrace {

namespace {

constexpr size_t kMaxCachedBytes = size_t{8} << 20;

size_t size_of(const regexp::Program& program) {
  size_t bytes = sizeof(program) + program.code.capacity() * sizeof(regexp::Instruction) +
                 program.filters.capacity() * sizeof(regexp::Filter);
  for (const regexp::CharSet& set : program.sets) bytes += sizeof(set) + set.wide().size_bytes();
  return bytes;
}

// All that native code depends on.
std::string cache_key(const Pattern& pattern, bool is_wide) {
  return std::string{static_cast<char>(is_wide), static_cast<char>(pattern.flags.bits)} +
         pattern.source->flat_view().to_wtf8();
}

int64_t hot_work_for(const Options& options) {
  if (options.stress == Stress::Jit) return 0;
  return options.is_warming ? regexp::Matcher::kHotWork / 4 : regexp::Matcher::kHotWork;
}

}  // namespace

Result<Pattern*> Pattern::get(Vm& vm, String* source, String* flags, bool is_checked) {
  std::optional<regexp::Flags> parsed = regexp::parse_flags(flags->view(vm).to_utf8());
  if (!parsed) return vm.syntax_error("Invalid flags supplied to RegExp constructor '{}'", flags->view(vm).to_utf8());
  PatternService& service = PatternService::of(vm);
  Pattern* pattern = service.find_or_add(vm, source, *parsed);
  if (!is_checked && !pattern->program) TRY(service.compile(vm, *pattern));
  return pattern;
}

// A program that makes patterns by the thousand seldom makes one twice, and those are cheapest if they die young.
bool PatternService::admits(uint32_t hash) {
  constexpr size_t kAdmittedAtOnce = 256, kFilterSize = size_t{1} << 18;
  if (patterns_.size() < kAdmittedAtOnce) return true;
  if (refusals_ % (kFilterSize / 8) == 0) was_refused_.assign(kFilterSize, false), ++refusals_;
  if (was_refused_[hash % kFilterSize]) return true;
  was_refused_[hash % kFilterSize] = true;
  ++refusals_;
  return false;
}

Pattern* PatternService::find_or_add(Vm& vm, String* source, regexp::Flags flags) {
  StringView text = source->view(vm);
  uint32_t hash = source->hash(vm);
  for (auto [entry, end] = patterns_.equal_range(hash); entry != end; ++entry) {
    Pattern* pattern = entry->second;
    if (pattern->flags == flags && (pattern->source == source || pattern->source->flat_view() == text)) return pattern;
  }
  auto* pattern = vm.make_managed<Pattern>(source, flags);
  if (!admits(hash)) return pattern;
  if (cached_bytes_ > kMaxCachedBytes) {
    patterns_.clear();
    cached_bytes_ = 0;
  }
  patterns_.emplace(hash, pattern);
  pattern->is_cached = true;
  cached_bytes_ += sizeof(Pattern) + text.length();
  vm.write_barrier(this);
  return pattern;
}

Result<void> PatternService::compile(Vm& vm, Pattern& pattern) {
  auto program = std::make_unique<Pattern::Program>();
  program->pattern = &pattern;
  StringView source = pattern.source->flat_view();
  if (auto error = regexp::compile(source.to_utf16(), pattern.flags, vm.stack_limit, *program)) {
    return vm.syntax_error("Invalid regular expression: /{}/{}: {}", source.to_utf8(), pattern.flags.letters(), *error);
  }
  vm.stats.count("regexp.compiled");
  for (bool is_wide : {false, true}) {
    // A pattern that was hot in an earlier run is hot from its first search.
    if (vm.cache != nullptr && !vm.cache->regexp_code(cache_key(pattern, is_wide)).empty())
      program->tiers[is_wide].work = regexp::Matcher::kHotWork;
  }
  size_t bytes = size_of(*program);
  if (pattern.is_cached) cached_bytes_ += bytes;
  vm.note_external(bytes);
  pattern.program = std::move(program);
  return {};
}

Thrown PatternService::report(Vm& vm, regexp::Outcome outcome) {
  if (outcome == regexp::Outcome::Interrupted) return vm.throw_value(Value::undefined());
  return vm.range_error("Regular expression needs too much memory to backtrack");
}

void PatternService::trace(gc::Marker& marker) const {
  for (const auto& [hash, pattern] : patterns_) marker.mark(pattern);
}

static_assert(sizeof(Vm::interrupt) == 1 && Interrupt::None == Interrupt{0});

PatternService::Matcher::Matcher(Vm& vm)
    : regexp::Matcher(reinterpret_cast<const std::atomic<uint8_t>&>(vm.interrupt), hot_work_for(vm.options)), vm_(vm) {}

void PatternService::Matcher::compile_native(regexp::Program& program, bool is_wide) {
  if (vm_.hooks.generate_regexp == nullptr) return;
  const Pattern& pattern = *static_cast<Pattern::Program&>(program).pattern;
  std::string key = cache_key(pattern, is_wide);
  auto install = [&](std::span<const uint8_t> code, bool is_from_cache) {
    if (!program.install(vm_.code_space, code, is_wide)) return false;
    if (vm_.observer == nullptr) return true;
    std::string text = '/' + pattern.source->flat_view().to_utf8() + '/' + pattern.flags.letters();
    vm_.observer->on_installed(
        {Tier::RegExp, {program.tiers[is_wide].installed.code, code.size()}, is_from_cache, text});
    return true;
  };
  if (auto saved = vm_.cache != nullptr ? vm_.cache->regexp_code(key) : std::span<const uint8_t>(); !saved.empty()) {
    PhaseScope phase(vm_.stats, Phase::Binding);
    if (install(saved, true)) vm_.stats.count("regexp.loaded");
    return;
  }
  PhaseScope phase(vm_.stats, Phase::CompilingRegExps);
  std::vector<uint8_t> code = vm_.hooks.generate_regexp(program, is_wide);
  if (!install(code, false)) return;
  vm_.stats.count("regexp.native");
  if (vm_.cache != nullptr) vm_.cache->on_regexp_compiled(key, code);
}

}  // namespace retrace
