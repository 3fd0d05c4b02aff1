#include "builtins/regexp_object.h"
#include "builtins/replacer.h"

namespace retrace {

namespace {

Result<void> replace_untouched(Vm& vm, RegExpObject* regexp, String* subject, Replacer& replacer) {
  Pattern* pattern = regexp->pattern;
  auto visit_matches = [&](auto visit) -> Result<void> {
    if (pattern->has(regexp::kGlobal)) return for_each_match(vm, regexp, subject, visit);
    Captures match = TRY(regexp_match_once(vm, regexp, subject));
    return match ? visit(match) : Result<void>();
  };
  if (!replacer.calls_function()) {
    return visit_matches([&](Captures match) { return replacer.replace(OffsetMatch{match, pattern->program.get()}); });
  }
  // All the matches are found before the first call, and the function may search for itself.
  std::vector<int32_t> bounds;
  TRY(visit_matches([&](Captures match) -> Result<void> {
    if (bounds.empty()) bounds.reserve(64);
    for (int32_t index = 0; index < 2 * pattern->program->group_count; ++index) bounds.push_back(match.bounds[index]);
    return {};
  }));
  for (size_t i = 0; i < bounds.size(); i += 2 * pattern->program->group_count) {
    TRY(replacer.replace(OffsetMatch{{&bounds[i]}, pattern->program.get()}));
  }
  return {};
}

Result<void> replace_result(Vm& vm, Object* result, String* subject, Replacer& replacer) {
  uint64_t count = TRY(length_of_array_like(vm, result));
  RootedValues groups(vm);
  groups.push_back(TRY(to_string(vm, TRY(result->get(vm, PropertyKey::from_index(0))))));
  double position = TRY(to_integer_or_infinity(vm, TRY(result->get(vm, Atom::index))));
  if (count > Object::kMaxDenseLength)
    return vm.range_error("A match cannot have {} captures", static_cast<double>(count));
  for (uint32_t group = 1; group < count; ++group) {
    Value capture = TRY(result->get(vm, PropertyKey::from_index(group)));
    groups.push_back(capture.is_undefined() ? capture : TRY(to_string(vm, capture)));
  }
  Value named = TRY(result->get(vm, Atom::groups));
  auto clamped = static_cast<uint32_t>(std::clamp<double>(position, 0, subject->length()));
  return replacer.replace(ObservedMatch{clamped, groups, named});
}

Result<void> replace_through_exec(Vm& vm, Object* regexp, String* subject, Replacer& replacer) {
  ObservedFlags flags = TRY(get_flags(vm, regexp));
  if (flags.global) TRY(regexp->set(vm, Atom::lastIndex, Value::int32(0)));
  RootedValues results(vm);
  for (Value result; !(result = TRY(regexp_exec(vm, regexp, subject))).is_null();) {
    results.push_back(result);
    if (!flags.global) break;
    TRY(take_match(vm, regexp, result.as_object(), subject, flags.by_code_point));
  }
  for (Value result : results) TRY(replace_result(vm, result.as_object(), subject, replacer));
  return {};
}

}  // namespace

// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%
Result<Value> regexp_replace(Vm& vm, Object* regexp, String* subject, Value replacement) {
  Replacer replacer(vm, subject);
  TRY(replacer.set_replacement(replacement));
  RegExpObject* untouched = as_untouched_regexp(vm, regexp, kExecAndFlags);
  TRY(untouched != nullptr ? replace_untouched(vm, untouched, subject, replacer)
                           : replace_through_exec(vm, regexp, subject, replacer));
  return replacer.finish();
}

}  // namespace retrace
