// RegExp objects, and the operations on them that the methods of RegExp.prototype and String.prototype share.
//
// The specification builds each method from property reads and calls of `exec`, all of which a script can intercept.
// When none of those has been touched, a method goes straight to the matcher and builds only its own result.
#pragma once

#include "builtins/regexp_pattern.h"
#include "builtins/spec.h"
#include "runtime/watchpoint.h"

namespace retrace {

struct RegExpObject : CellOf<CellKind::RegExp, Object> {
  // Its lastIndex is 0. A null prototype means RegExp.prototype.
  static RegExpObject* create(Vm& vm, Pattern* pattern, Object* prototype = nullptr);

  // It is the first property and cannot be deleted, so it is always in the first inline slot.
  Field<Value>& last_index() { return *reinterpret_cast<Field<Value>*>(this + 1); }
  Result<void> set_last_index(Vm& vm, uint32_t index);

  Field<Pattern*> pattern;
};

// The properties of RegExp.prototype that fast paths skip. Its table starts in this order.
// clang-format off
enum class RegExpMember : uint8_t {
  HasIndices, Global, IgnoreCase, Multiline, DotAll, Unicode, UnicodeSets, Sticky, Flags,
  Exec, Match, MatchAll, Replace, Search, Split, Constructor, Count
};
// clang-format on

constexpr uint32_t bit(RegExpMember member) { return 1U << static_cast<int>(member); }
inline constexpr uint32_t kAllFlagMembers = 2 * bit(RegExpMember::Flags) - 1;
inline constexpr uint32_t kExecAndFlags = bit(RegExpMember::Exec) | kAllFlagMembers;

struct RegExpRealm : Record {
  static RegExpRealm& of(Vm& vm) { return vm.realm->state<RegExpRealm>(vm, Realm::State::RegExp); }

  bool is_fresh(const Cell* cell) const { return cell->shape_id == instance_shape_id && instance_shape_id != 0; }
  // Whether those members of RegExp.prototype are still the built-in ones.
  [[gnu::always_inline]] bool has_original(Vm& vm, uint32_t members) {
    for (; members != 0; members &= members - 1) {
      const Watchpoint* watch = watches[std::countr_zero(members)];
      if ((watch == nullptr || !watch->holds()) && !watch_member(vm, std::countr_zero(members))) return false;
    }
    return true;
  }
  bool watch_member(Vm& vm, size_t member);

  // For RegExp.$1 and the like, which run the match again if they are ever read.
  void record_match(Vm& vm, Pattern* pattern, String* subject, uint32_t start) {
    last_pattern.set(vm, this, pattern);
    last_subject.set(vm, this, subject);
    last_start = start;
    last_captures.initialize(nullptr);
    assigned_input.initialize(nullptr);
  }

  Field<Shape*> instance_shape;
  size_t instance_shape_id;
  Field<Shape*> result_shape;
  std::array<Field<Watchpoint*>, static_cast<size_t>(RegExpMember::Count)> watches;
  Field<Pattern*> last_pattern;
  Field<String*> last_subject;
  size_t last_start;
  Field<Bytes*> last_captures;
  Field<String*> assigned_input;
};

// The value as a RegExp, if reading `members` from it gives the built-in ones, and its lastIndex is a writable int32
// that is not negative. Else null. The answer is stale after any user code.
[[gnu::always_inline]] inline RegExpObject* as_untouched_regexp(Vm& vm, Value value, uint32_t members) {
  if (!value.is_cell()) return nullptr;
  RegExpRealm& realm = RegExpRealm::of(vm);
  if (!realm.is_fresh(value.as_cell()) || !realm.has_original(vm, members)) return nullptr;
  auto* regexp = value.as<RegExpObject>();
  return regexp->last_index()->is_int32() && regexp->last_index()->as_int32() >= 0 ? regexp : nullptr;
}

// https://tc39.es/ecma262/#sec-advancestringindex
inline uint64_t advance_index(StringView text, uint64_t index, bool by_code_point) {
  bool at_pair = by_code_point && text.is_wide() &&
                 regexp::splits_pair(text.utf16().data(), text.length(), static_cast<ptrdiff_t>(index + 1));
  return index + (at_pair ? 2 : 1);
}

// Calls `visit`, which gives a Result<void> and runs no user code, with each match of a global, untouched RegExp.
template <typename Visit>
Result<void> for_each_match(Vm& vm, RegExpObject* regexp, String* subject, Visit visit) {
  PatternService& service = PatternService::of(vm);
  Pattern* pattern = regexp->pattern;
  StringView text = subject->view(vm);
  regexp->last_index().initialize(Value::int32(0));
  std::optional<uint32_t> last_start;
  for (uint32_t from = 0; from <= text.length();) {
    Captures match = TRY(service.search(vm, *pattern, text, from));
    if (!match) break;
    last_start = match.start();
    from = match.length() > 0 ? match.end() : advance_index(text, match.end(), pattern->flags.reads_code_points());
    TRY(visit(match));
    TRY(vm.poll());
  }
  if (last_start) RegExpRealm::of(vm).record_match(vm, pattern, subject, *last_start);
  return {};
}

Result<bool> is_regexp(Vm& vm, Value value);
Result<RegExpObject*> regexp_create(Vm& vm, Value source, Value flags, Object* prototype = nullptr);
Result<Pattern*> to_pattern(Vm& vm, Value source, Value flags);  // RegExpInitialize, less the storing.

// RegExpBuiltinExec up to the point where it builds its result.
Result<Captures> regexp_match_once(Vm& vm, RegExpObject* regexp, String* subject);
Result<Value> regexp_builtin_exec(Vm& vm, RegExpObject* regexp, String* subject);
Result<Value> regexp_exec(Vm& vm, Object* regexp, String* subject);
// The `groups` object of a match, or undefined if the pattern has no names.
Value create_groups(Vm& vm, const regexp::Program& program, String* subject, Captures match);

// What the letters of an object's `flags` property say. They need not be valid.
struct ObservedFlags {
  String* letters = nullptr;
  bool global = false;
  bool sticky = false;
  bool by_code_point = false;
};
Result<ObservedFlags> get_flags(Vm& vm, Object* regexp);
// The text that a result of `exec` matched. If that is empty, moves lastIndex on by a character.
Result<String*> take_match(Vm& vm, Object* regexp, Object* result, String* subject, bool by_code_point);

// The methods of RegExp.prototype that are keyed by symbols, once their subject is a string.
using RegExpMethod = Result<Value> (*)(Vm&, Object* regexp, String* subject, Value second_argument);
Result<Value> regexp_match(Vm& vm, Object* regexp, String* subject, Value unused);
Result<Value> regexp_match_all(Vm& vm, Object* regexp, String* subject, Value unused);
Result<Value> regexp_replace(Vm& vm, Object* regexp, String* subject, Value replacement);
Result<Value> regexp_search(Vm& vm, Object* regexp, String* subject, Value unused);
Result<Value> regexp_split(Vm& vm, Object* regexp, String* subject, Value limit);

inline Result<uint32_t> to_split_limit(Vm& vm, Value limit) {
  return limit.is_undefined() ? UINT32_MAX : TRY(to_uint32(vm, limit));
}

}  // namespace retrace
