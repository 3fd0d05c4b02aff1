#include <charconv>

#include "builtins/regexp_object.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-regexp-pattern-flags
Result<Value> construct_regexp(Vm& vm, const Call& call) {
  Value source = call[0];
  Value flags = call[1];
  bool is_like_regexp = TRY(is_regexp(vm, source));
  if (!call.is_construct() && is_like_regexp && flags.is_undefined()) {
    if (TRY(source.as_object()->get(vm, Atom::constructor)) == Value(call.callee())) return source;
  }
  Pattern* pattern = nullptr;
  if (auto* original = source.as_if<RegExpObject>()) {
    source = original->pattern->source;
    if (flags.is_undefined()) pattern = original->pattern;
  } else if (is_like_regexp) {
    Object* object = source.as_object();
    source = TRY(object->get(vm, Atom::source));
    if (flags.is_undefined()) flags = TRY(object->get(vm, Atom::flags));
  }
  Object* prototype = nullptr;
  if (call.is_construct() && call.new_target != Value(call.callee())) {
    prototype = TRY(prototype_from_constructor(vm, call.new_target, Intrinsic::RegExpPrototype));
  }
  if (pattern == nullptr) pattern = TRY(to_pattern(vm, source, flags));
  return RegExpObject::create(vm, pattern, prototype);
}

void append_hex_escape(StringBuilder& builder, char16_t unit) {
  char digits[5];  // The leading 1 keeps the zeros after it.
  std::to_chars(std::begin(digits), std::end(digits), 0x10000 + unit, 16);
  bool is_short = unit <= regexp::kMaxLatin1;
  builder.append(is_short ? "\\x" : "\\u");
  builder.append(std::string_view(digits + (is_short ? 3 : 1), std::end(digits)));
}

// https://tc39.es/ecma262/#sec-regexp.escape
Result<Value> regexp_escape(Vm& vm, const Call& call) {
  if (!call[0].is_string()) return vm.type_error("RegExp.escape needs a string, not {}", call[0]);
  StringView text = call[0].as_string()->view(vm);
  const regexp::CharSet spaces = regexp::space_set();
  const regexp::CharSet word = regexp::word_set(false);
  StringBuilder builder(vm);
  for (uint32_t i = 0; i < text.length(); ++i) {
    char16_t unit = text[i];
    if (advance_index(text, i, true) == i + 2) {
      builder.append(text.substring(i++, 2));
    } else if (std::u16string_view(u"^$\\.*+?()[]{}|/").find(unit) != std::u16string_view::npos) {
      builder.append(u'\\');
      builder.append(unit);
    } else if (unit >= '\t' && unit <= '\r') {
      builder.append(u'\\');
      builder.append(u"tnvfr"[unit - '\t']);
    } else if ((i == 0 && unit != '_' && word.contains(unit)) || spaces.contains(unit) ||
               regexp::is_lead_surrogate(unit) || regexp::is_trail_surrogate(unit) ||
               std::u16string_view(u",-=<>#&!%:;@~'`\"").find(unit) != std::u16string_view::npos) {
      append_hex_escape(builder, unit);
    } else {
      builder.append(unit);
    }
  }
  return builder.finish();
}

// The legacy properties. https://github.com/tc39/proposal-regexp-legacy-features
// Parts 0 to 9 are groups.
constexpr int kLastGroup = -1, kBefore = -2, kAfter = -3;

Result<RegExpRealm*> legacy_state(Vm& vm, const Call& call) {
  if (call.receiver() != Value(vm.intrinsic(Intrinsic::RegExp))) return incompatible_receiver(vm, call);
  return &RegExpRealm::of(vm);
}

Result<Value> last_match_part(Vm& vm, const Call& call, int part) {
  RegExpRealm* realm = TRY(legacy_state(vm, call));
  if (realm->last_pattern == nullptr) return String::empty_string();
  String* subject = realm->last_subject;
  int32_t group_count = realm->last_pattern->program->group_count;
  if (realm->last_captures == nullptr) {
    Captures found = TRY(PatternService::of(vm).search(vm, *realm->last_pattern, subject->view(vm), realm->last_start));
    realm->last_captures.set(vm, realm, Bytes::create(vm, 2 * sizeof(int32_t) * group_count));
    std::copy_n(found.bounds, 2 * group_count, realm->last_captures->data<int32_t>());
  }
  Captures match{realm->last_captures->data<int32_t>()};
  if (part == kBefore) return String::substring(vm, subject, 0, match.start());
  if (part == kAfter) return String::substring(vm, subject, match.end(), subject->length() - match.end());
  if (part == kLastGroup) part = std::max(group_count - 1, 1);
  return part < group_count && match.has(part) ? match.text(vm, subject, part) : String::empty_string();
}

template <int Part>
Result<Value> get_part(Vm& vm, const Call& call) {
  return last_match_part(vm, call, Part);
}

Result<Value> get_input(Vm& vm, const Call& call) {
  RegExpRealm* realm = TRY(legacy_state(vm, call));
  String* input = realm->assigned_input != nullptr ? realm->assigned_input : realm->last_subject;
  return input != nullptr ? input : String::empty_string();
}

Result<Value> set_input(Vm& vm, const Call& call) {
  RegExpRealm* realm = TRY(legacy_state(vm, call));
  realm->assigned_input.set(vm, realm, TRY(to_string(vm, call[0])));
  return Value::undefined();
}

constexpr PropertySpec kProperties[]{
    method("escape", regexp_escape, 1),
    accessor("input", get_input, set_input),
    accessor("$_", get_input, set_input),
    getter("lastMatch", get_part<0>),
    getter("$&", get_part<0>),
    getter("lastParen", get_part<kLastGroup>),
    getter("$+", get_part<kLastGroup>),
    getter("leftContext", get_part<kBefore>),
    getter("$`", get_part<kBefore>),
    getter("rightContext", get_part<kAfter>),
    getter("$'", get_part<kAfter>),
    getter("$1", get_part<1>),
    getter("$2", get_part<2>),
    getter("$3", get_part<3>),
    getter("$4", get_part<4>),
    getter("$5", get_part<5>),
    getter("$6", get_part<6>),
    getter("$7", get_part<7>),
    getter("$8", get_part<8>),
    getter("$9", get_part<9>),
    kSpeciesGetter,
};

}  // namespace

constinit const ObjectSpec kRegExpSpec{
    .name = "RegExp", .entry = construct_regexp, .length = 2, .is_constructor = true, .properties = kProperties};

}  // namespace retrace
