#include "builtins/regexp_pattern.h"

namespace retrace {

namespace {

constexpr size_t kMaxCachedBytes = size_t{8} << 20;

size_t size_of(const regexp::Program& program) {
  size_t bytes = sizeof(program) + program.code.capacity() * sizeof(regexp::Instruction) +
                 program.filters.capacity() * sizeof(regexp::Filter);
  for (const regexp::CharSet& set : program.sets) bytes += sizeof(set) + set.wide().size_bytes();
  return bytes;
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

Pattern* PatternService::find_or_add(Vm& vm, String* source, regexp::Flags flags) {
  StringView text = source->view(vm);
  uint32_t hash = source->hash(vm);
  for (auto [entry, end] = patterns_.equal_range(hash); entry != end; ++entry) {
    Pattern* pattern = entry->second;
    if (pattern->flags == flags && (pattern->source == source || pattern->source->flat_view() == text)) return pattern;
  }
  auto* pattern = vm.make_managed<Pattern>(source, flags);
  if (cached_bytes_ > kMaxCachedBytes) {
    patterns_.clear();
    cached_bytes_ = 0;
  }
  patterns_.emplace(hash, pattern);
  cached_bytes_ += sizeof(Pattern) + text.length();
  vm.write_barrier(this);
  return pattern;
}

Result<void> PatternService::compile(Vm& vm, Pattern& pattern) {
  auto program = std::make_unique<regexp::Program>();
  StringView source = pattern.source->flat_view();
  if (auto error = regexp::compile(source.to_utf16(), pattern.flags, vm.stack_limit, *program)) {
    return vm.syntax_error("Invalid regular expression: /{}/{}: {}", source.to_utf8(), pattern.flags.letters(), *error);
  }
  vm.stats.count("regexp.compiled");
  size_t bytes = size_of(*program);
  cached_bytes_ += bytes;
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
    : regexp::Matcher(reinterpret_cast<const std::atomic<uint8_t>&>(vm.interrupt),
                      vm.options.stress == Stress::Jit ? 0 : kHotWork),
      vm_(vm) {}

void PatternService::Matcher::compile_native(regexp::Program& program, bool is_wide) {
  if (vm_.hooks.compile_regexp == nullptr) return;
  PhaseScope phase(vm_.stats, Phase::Compiling);
  if (vm_.hooks.compile_regexp(vm_.code_space, program, is_wide)) vm_.stats.count("regexp.native");
}

}  // namespace retrace
