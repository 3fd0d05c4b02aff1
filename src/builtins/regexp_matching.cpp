// RegExp.prototype's Symbol.match, Symbol.matchAll, Symbol.search and Symbol.split, and the iterator of matchAll.
#include "builtins/regexp_object.h"
#include "runtime/comparison.h"
#include "runtime/iteration.h"

namespace retrace {

namespace {

struct RegExpStringIterator : CellOf<CellKind::RegExpStringIterator, Object> {
  static constexpr uint16_t kGlobal = 0x100, kByCodePoint = 0x200, kDone = 0x400;

  Object* regexp;
  String* subject;
};

// Like as_untouched_regexp, for the methods that work on a copy made by the species constructor.
RegExpObject* as_plainly_copied(Vm& vm, Object* object) {
  constexpr uint32_t kMembers = kExecAndFlags | bit(RegExpMember::Constructor) | bit(RegExpMember::Match);
  RegExpObject* regexp = as_untouched_regexp(vm, object, kMembers);
  if (regexp == nullptr) return nullptr;
  Property species = vm.intrinsic(Intrinsic::RegExp)->ordinary_get_own(vm, WellKnown::species);
  auto* get = species && species.is_accessor() ? species.accessor().getter.as_if<NativeFunction>() : nullptr;
  return get != nullptr && get->entry == return_receiver ? regexp : nullptr;
}

Result<uint64_t> get_last_index(Vm& vm, Object* regexp) { return to_length(vm, TRY(regexp->get(vm, Atom::lastIndex))); }

Result<void> set_last_index(Vm& vm, Object* regexp, uint64_t index) {
  return regexp->set(vm, Atom::lastIndex, Value::integer(static_cast<int64_t>(index)));
}

Result<void> restore_last_index(Vm& vm, Object* regexp, Value current, Value wanted) {
  if (same_value(vm, current, wanted)) return {};
  return regexp->set(vm, Atom::lastIndex, wanted);
}

// https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next
Result<Value> iterator_next(Vm& vm, const Call& call) {
  auto* iterator = TRY(receiver_as<RegExpStringIterator>(vm, call));
  Value result = Value::null();
  if ((iterator->flags & RegExpStringIterator::kDone) == 0) {
    result = TRY(regexp_exec(vm, iterator->regexp, iterator->subject));
  }
  if (result.is_null() || (iterator->flags & RegExpStringIterator::kGlobal) == 0) {
    iterator->flags |= RegExpStringIterator::kDone;
  } else {
    bool by_code_point = (iterator->flags & RegExpStringIterator::kByCodePoint) != 0;
    TRY(take_match(vm, iterator->regexp, result.as_object(), iterator->subject, by_code_point));
  }
  return create_iterator_result(vm, result.is_null() ? Value::undefined() : result, result.is_null());
}

constexpr PropertySpec kIteratorProperties[]{method("next", iterator_next, 0), to_string_tag("RegExp String Iterator")};

// Searching ahead finds the same separators as the specification's sticky attempt at each position.
Result<Value> split_untouched(Vm& vm, Pattern* pattern, String* subject, uint32_t limit) {
  PatternService& service = PatternService::of(vm);
  StringView text = subject->view(vm);
  Array* pieces = Array::create(vm);
  if (limit == 0 || (text.empty() && TRY(service.search(vm, *pattern, text, 0)))) return pieces;
  uint32_t piece_start = 0;
  for (uint32_t from = 0; from < text.length();) {
    TRY(vm.poll());
    Captures match = TRY(service.search(vm, *pattern, text, from));
    if (!match || match.start() == text.length()) break;
    RegExpRealm::of(vm).record_match(vm, pattern, subject, match.start());
    if (match.end() == piece_start) {
      from = advance_index(text, from, pattern->flags.reads_code_points());
      continue;
    }
    pieces->push(vm, String::substring(vm, subject, piece_start, match.start() - piece_start));
    for (int32_t group = 1; group < pattern->program->group_count && pieces->length() < limit; ++group) {
      pieces->push(vm, match.text(vm, subject, group));
    }
    if (pieces->length() == limit) return pieces;
    from = piece_start = match.end();
  }
  pieces->push(vm, String::substring(vm, subject, piece_start, text.length() - piece_start));
  return pieces;
}

}  // namespace

constinit const ObjectSpec kRegExpStringIteratorPrototypeSpec{.prototype = Intrinsic::IteratorPrototype,
                                                              .properties = kIteratorProperties};

// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match%
Result<Value> regexp_match(Vm& vm, Object* regexp, String* subject, Value) {
  Array* matches = nullptr;
  auto add = [&](Value matched) -> Result<void> {
    if (matches == nullptr) matches = Array::create(vm);
    matches->push(vm, matched);
    return {};
  };
  if (RegExpObject* untouched = as_untouched_regexp(vm, regexp, kExecAndFlags)) {
    if (!untouched->pattern->has(regexp::kGlobal)) return regexp_builtin_exec(vm, untouched, subject);
    TRY(for_each_match(vm, untouched, subject, [&](Captures match) { return add(match.text(vm, subject)); }));
  } else {
    ObservedFlags flags = TRY(get_flags(vm, regexp));
    if (!flags.global) return regexp_exec(vm, regexp, subject);
    TRY(set_last_index(vm, regexp, 0));
    for (Value result; !(result = TRY(regexp_exec(vm, regexp, subject))).is_null();) {
      TRY(add(TRY(take_match(vm, regexp, result.as_object(), subject, flags.by_code_point))));
    }
  }
  return matches != nullptr ? matches : Value::null();
}

// https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall%
Result<Value> regexp_match_all(Vm& vm, Object* regexp, String* subject, Value) {
  Object* copy = nullptr;
  ObservedFlags flags;
  if (RegExpObject* untouched = as_plainly_copied(vm, regexp)) {
    copy = RegExpObject::create(vm, untouched->pattern);
    flags.global = untouched->pattern->has(regexp::kGlobal);
    flags.by_code_point = untouched->pattern->flags.reads_code_points();
  } else {
    Value constructor = TRY(species_constructor(vm, regexp, Intrinsic::RegExp));
    flags = TRY(get_flags(vm, regexp));
    Value arguments[]{regexp, flags.letters};
    copy = TRY(construct_with_list(vm, constructor, arguments, constructor));
  }
  TRY(set_last_index(vm, copy, TRY(get_last_index(vm, regexp))));
  auto* iterator = vm.make<RegExpStringIterator>(Intrinsic::RegExpStringIteratorPrototype);
  iterator->regexp = copy;
  iterator->subject = subject;
  if (flags.global) iterator->flags |= RegExpStringIterator::kGlobal;
  if (flags.by_code_point) iterator->flags |= RegExpStringIterator::kByCodePoint;
  return iterator;
}

// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search%
Result<Value> regexp_search(Vm& vm, Object* regexp, String* subject, Value) {
  if (RegExpObject* untouched = as_untouched_regexp(vm, regexp, bit(RegExpMember::Exec))) {
    Captures match = TRY(PatternService::of(vm).search(vm, *untouched->pattern, subject->view(vm), 0));
    if (!match) return Value::int32(-1);
    RegExpRealm::of(vm).record_match(vm, untouched->pattern, subject, match.start());
    return Value::integer(match.start());
  }
  Value previous = TRY(regexp->get(vm, Atom::lastIndex));
  TRY(restore_last_index(vm, regexp, previous, Value::int32(0)));
  Value result = TRY(regexp_exec(vm, regexp, subject));
  TRY(restore_last_index(vm, regexp, TRY(regexp->get(vm, Atom::lastIndex)), previous));
  if (result.is_null()) return Value::int32(-1);
  return result.as_object()->get(vm, Atom::index);
}

// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%
Result<Value> regexp_split(Vm& vm, Object* regexp, String* subject, Value limit_argument) {
  RegExpObject* untouched = limit_argument.is_object() ? nullptr : as_plainly_copied(vm, regexp);
  if (untouched != nullptr && !untouched->pattern->has(regexp::kSticky)) {
    return split_untouched(vm, untouched->pattern, subject, TRY(to_split_limit(vm, limit_argument)));
  }
  Value constructor = TRY(species_constructor(vm, regexp, Intrinsic::RegExp));
  ObservedFlags flags = TRY(get_flags(vm, regexp));
  if (!flags.sticky) flags.letters = TRY(String::concat(vm, flags.letters, String::from_code_unit(vm, 'y')));
  Value arguments[]{regexp, flags.letters};
  Object* splitter = TRY(construct_with_list(vm, constructor, arguments, constructor));
  uint32_t limit = TRY(to_split_limit(vm, limit_argument));
  StringView text = subject->view(vm);
  Array* pieces = Array::create(vm);
  if (limit == 0 || (text.empty() && !TRY(regexp_exec(vm, splitter, subject)).is_null())) return pieces;
  uint32_t piece_start = 0;
  for (uint32_t at = 0; at < text.length();) {
    TRY(set_last_index(vm, splitter, at));
    Value result = TRY(regexp_exec(vm, splitter, subject));
    uint64_t end =
        result.is_null() ? piece_start : std::min<uint64_t>(TRY(get_last_index(vm, splitter)), text.length());
    if (end == piece_start) {
      at = advance_index(text, at, flags.by_code_point);
      continue;
    }
    pieces->push(vm, String::substring(vm, subject, piece_start, at - piece_start));
    if (pieces->length() == limit) return pieces;
    uint64_t count = TRY(length_of_array_like(vm, result.as_object()));
    for (uint64_t group = 1; group < count; ++group) {
      TRY(vm.poll());
      pieces->push(vm, TRY(result.as_object()->get(vm, PropertyKey::from_integer(vm, group))));
      if (pieces->length() == limit) return pieces;
    }
    at = piece_start = end;
  }
  pieces->push(vm, String::substring(vm, subject, piece_start, text.length() - piece_start));
  return pieces;
}

}  // namespace retrace
