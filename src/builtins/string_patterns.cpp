#include "builtins/string_patterns.h"

#include "builtins/regexp_object.h"
#include "builtins/replacer.h"
#include "runtime/string_search.h"

namespace retrace {

namespace {

// One of the symbols by which a pattern takes over a string method, and what it is for a RegExp.
struct Protocol {
  WellKnown symbol;
  RegExpMember member;
  RegExpMethod method;
  bool has_second_argument;
};
constexpr Protocol kMatch{WellKnown::match, RegExpMember::Match, regexp_match, false};
constexpr Protocol kMatchAll{WellKnown::matchAll, RegExpMember::MatchAll, regexp_match_all, false};
constexpr Protocol kReplace{WellKnown::replace, RegExpMember::Replace, regexp_replace, true};
constexpr Protocol kSearch{WellKnown::search, RegExpMember::Search, regexp_search, false};
constexpr Protocol kSplit{WellKnown::split, RegExpMember::Split, regexp_split, true};

// The result of the first argument's own method, or Empty if it has none.
[[gnu::always_inline]] inline Result<Value> delegate(Vm& vm, const Call& call, const Protocol& protocol) {
  if (call.receiver().is_nullish()) return incompatible_receiver(vm, call);
  Value pattern = call[0];
  if (!pattern.is_object()) return Value::empty();
  if (RegExpObject* regexp = as_untouched_regexp(vm, pattern, bit(protocol.member))) {
    return protocol.method(vm, regexp, TRY(to_string(vm, call.receiver())), call[1]);
  }
  Value method = TRY(get_method(vm, pattern, protocol.symbol));
  if (method.is_undefined()) return Value::empty();
  Value arguments[]{call.receiver(), call[1]};
  return call_with_list(vm, method, pattern, std::span(arguments, protocol.has_second_argument ? 2 : 1));
}

Result<void> require_global_if_regexp(Vm& vm, const Call& call) {
  if (call.receiver().is_nullish()) return incompatible_receiver(vm, call);
  if (!TRY(is_regexp(vm, call[0]))) return {};
  // Flags that are null or undefined spell no g, and so give the TypeError that the specification asks for.
  if (TRY(get_flags(vm, call[0].as_object())).global) return {};
  return vm.type_error("matchAll and replaceAll need a RegExp with the flag g");
}

// https://tc39.es/ecma262/#sec-string.prototype.match
// https://tc39.es/ecma262/#sec-string.prototype.matchall
// https://tc39.es/ecma262/#sec-string.prototype.search
template <const Protocol& Kind>
Result<Value> apply_as_regexp(Vm& vm, const Call& call) {
  constexpr bool kAll = Kind.symbol == WellKnown::matchAll;
  if (kAll) TRY(require_global_if_regexp(vm, call));
  if (Value result = TRY(delegate(vm, call, Kind)); !result.is_empty()) return result;
  String* subject = TRY(to_string(vm, call.receiver()));
  RegExpObject* regexp = TRY(regexp_create(vm, call[0], kAll ? String::from_code_unit(vm, 'g') : Value::undefined()));
  return call_function(vm, TRY(regexp->get(vm, Kind.symbol)), regexp, subject);
}

// https://tc39.es/ecma262/#sec-string.prototype.replace
// https://tc39.es/ecma262/#sec-string.prototype.replaceall
template <bool All>
Result<Value> string_replace(Vm& vm, const Call& call) {
  if (All) TRY(require_global_if_regexp(vm, call));
  if (Value result = TRY(delegate(vm, call, kReplace)); !result.is_empty()) return result;
  String* subject = TRY(to_string(vm, call.receiver()));
  StringView wanted = TRY(to_string(vm, call[0]))->view(vm);
  Replacer replacer(vm, subject);
  TRY(replacer.set_replacement(call[1]));
  StringView text = subject->flat_view();
  for (uint32_t from = 0; from <= text.length();) {
    int32_t at = find_substring(text, wanted, from);
    if (at < 0) break;
    int32_t bounds[]{at, at + static_cast<int32_t>(wanted.length())};
    TRY(replacer.replace(OffsetMatch{{bounds}}));
    if (!All) break;
    from = at + std::max(wanted.length(), 1U);
  }
  return replacer.finish();
}

// https://tc39.es/ecma262/#sec-string.prototype.split
Result<Value> string_split(Vm& vm, const Call& call) {
  if (Value result = TRY(delegate(vm, call, kSplit)); !result.is_empty()) return result;
  String* subject = TRY(to_string(vm, call.receiver()));
  uint32_t limit = TRY(to_split_limit(vm, call[1]));
  StringView separator = TRY(to_string(vm, call[0]))->view(vm);
  StringView text = subject->view(vm);
  if (separator.empty()) {
    uint32_t count = std::min(text.length(), limit);
    if (count > Object::kMaxDenseLength) return vm.range_error("Invalid array length");
    Array* units = Array::create(vm, count);
    for (uint32_t i = 0; i < count; ++i) units->push(vm, String::from_code_unit(vm, text[i]));
    return units;
  }
  Array* pieces = Array::create(vm);
  for (uint32_t from = 0; from <= text.length() && pieces->length() < limit;) {
    int32_t at = call[0].is_undefined() ? -1 : find_substring(text, separator, from);
    uint32_t end = at < 0 ? text.length() : at;
    pieces->push(vm, String::substring(vm, subject, from, end - from));
    from = end + separator.length();
  }
  return pieces;
}

}  // namespace

constinit const PropertySpec kStringPatternMethods[]{
    method("match", apply_as_regexp<kMatch>, 1),   method("matchAll", apply_as_regexp<kMatchAll>, 1),
    method("replace", string_replace<false>, 2),   method("replaceAll", string_replace<true>, 2),
    method("search", apply_as_regexp<kSearch>, 1), method("split", string_split, 2),
};

}  // namespace retrace
