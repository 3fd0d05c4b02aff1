// The bridge from the heap to src/regexp. A Pattern is a source and its flags, mostly shared by the RegExp objects that
// have them. Its program is compiled when first needed, since many literals are evaluated and never run.
#pragma once

#include <memory>
#include <unordered_map>

#include "regexp/matcher.h"
#include "runtime/vm.h"

namespace retrace {

struct Pattern : Managed {
  struct Program : regexp::Program {
    const Pattern* pattern = nullptr;
  };

  Pattern(String* flat_source, regexp::Flags parsed_flags) : source(flat_source), flags(parsed_flags) {}

  // Throws a SyntaxError if either is bad, unless `is_checked`, when the source is not looked at yet.
  static Result<Pattern*> get(Vm& vm, String* source, String* flags, bool is_checked = false);

  bool has(regexp::Flag flag) const { return flags.has(flag); }
  void trace(gc::Marker& marker) const { marker.mark(source); }

  String* const source;
  const regexp::Flags flags;
  bool is_cached = false;
  std::unique_ptr<Program> program;
};

// A match, as offsets into its subject.
struct Captures {
  const int32_t* bounds = nullptr;  // Null if there was no match.

  explicit operator bool() const { return bounds != nullptr; }
  bool has(size_t group) const { return bounds[2 * group + 1] >= 0; }
  uint32_t start(size_t group = 0) const { return bounds[2 * group]; }
  uint32_t end(size_t group = 0) const { return bounds[2 * group + 1]; }
  uint32_t length(size_t group = 0) const { return end(group) - start(group); }

  // Undefined if the group took no part.
  Value text(Vm& vm, String* subject, size_t group = 0) const {
    return has(group) ? String::substring(vm, subject, start(group), length(group)) : Value::undefined();
  }
  // Of the groups with this name, the one that took part, if any did.
  int32_t group_named(const regexp::GroupName& name) const {
    for (int32_t group : name.groups) {
      if (has(group)) return group;
    }
    return name.groups[0];
  }
};

// What one engine keeps for all its patterns.
class PatternService : public Managed {
 public:
  static PatternService& of(Vm& vm) {
    auto& service = vm.service<PatternService>(Vm::Service::RegExps);
    if (!service.matcher_) [[unlikely]]
      service.matcher_.emplace(vm);
    return service;
  }

  Pattern* find_or_add(Vm& vm, String* source, regexp::Flags flags);
  Result<void> compile(Vm& vm, Pattern& pattern);

  // The first match at or after `from`. The captures last until the next search, so no user code may run meanwhile.
  [[gnu::always_inline]] Result<Captures> search(Vm& vm, Pattern& pattern, StringView subject, uint32_t from) {
    if (!pattern.program) [[unlikely]]
      TRY(compile(vm, pattern));
    regexp::Outcome outcome =
        matcher_->search(*pattern.program, subject.latin1().data(), static_cast<int32_t>(subject.length()),
                         subject.is_wide(), static_cast<int32_t>(from));
    if (outcome > regexp::Outcome::Match) [[unlikely]]
      return report(vm, outcome);
    return Captures{outcome == regexp::Outcome::Match ? matcher_->captures() : nullptr};
  }

  void trace(gc::Marker& marker) const;

 private:
  class Matcher final : public regexp::Matcher {
   public:
    explicit Matcher(Vm& vm);

   private:
    void compile_native(regexp::Program& program, bool is_wide) override;

    Vm& vm_;
  };

  bool admits(uint32_t hash);
  [[gnu::cold]] static Thrown report(Vm& vm, regexp::Outcome outcome);

  std::optional<Matcher> matcher_;
  std::unordered_multimap<uint32_t, Pattern*> patterns_;  // By the hash of the source. Emptied when it grows too large.
  size_t cached_bytes_ = 0;
  std::vector<bool> was_refused_;  // By hash. Emptied before it fills up.
  size_t refusals_ = 0;
};

}  // namespace retrace
