#include "builtins/regexp_object.h"

namespace retrace {

namespace {

constexpr Atom kFlagNames[] = {Atom::hasIndices, Atom::global,  Atom::ignoreCase,  Atom::multiline,
                               Atom::dotAll,     Atom::unicode, Atom::unicodeSets, Atom::sticky};

Result<Object*> receiver_object(Vm& vm, const Call& call) { return receiver_as<Object>(vm, call); }

bool is_the_prototype(Vm& vm, const Call& call) {
  return call.receiver() == Value(vm.intrinsic(Intrinsic::RegExpPrototype));
}

// https://tc39.es/ecma262/#sec-regexphasflag
template <regexp::Flag Flag>
Result<Value> get_flag(Vm& vm, const Call& call) {
  if (is_the_prototype(vm, call)) return Value::undefined();
  return Value::boolean(TRY(receiver_as<RegExpObject>(vm, call))->pattern->has(Flag));
}

// https://tc39.es/ecma262/#sec-get-regexp.prototype.flags
Result<Value> get_flag_letters(Vm& vm, const Call& call) {
  Object* object = TRY(receiver_object(vm, call));
  regexp::Flags flags;
  if (RegExpObject* untouched = as_untouched_regexp(vm, object, kAllFlagMembers)) {
    flags = untouched->pattern->flags;
  } else {
    for (size_t i = 0; i < std::size(kFlagNames); ++i)
      flags.bits |= to_boolean(TRY(object->get(vm, kFlagNames[i]))) << i;
  }
  return String::create(vm, std::string_view(flags.letters()));
}

const char* escaped_line_terminator(char16_t unit) {
  switch (unit) {
    case '\n':
      return "n";
    case '\r':
      return "r";
    case 0x2028:
      return "u2028";
    case 0x2029:
      return "u2029";
    default:
      return nullptr;
  }
}

// https://tc39.es/ecma262/#sec-escaperegexppattern
Result<Value> get_source(Vm& vm, const Call& call) {
  String* source = String::empty_string();
  if (!is_the_prototype(vm, call)) source = TRY(receiver_as<RegExpObject>(vm, call))->pattern->source;
  if (source->empty()) return vm.intern("(?:)");
  StringView text = source->flat_view();
  StringBuilder builder(vm);
  bool in_class = false;
  bool is_escaped = false;
  for (uint32_t i = 0; i < text.length(); ++i) {
    char16_t unit = text[i];
    const char* spelling = escaped_line_terminator(unit);
    if (!is_escaped && (spelling != nullptr || (unit == '/' && !in_class))) builder.append(u'\\');
    spelling != nullptr ? builder.append(spelling) : builder.append(unit);
    if (!is_escaped && (unit == '[' || unit == ']')) in_class = unit == '[';
    is_escaped = !is_escaped && unit == '\\';
  }
  return builder.finish();
}

// https://tc39.es/ecma262/#sec-regexp.prototype.exec
Result<Value> exec(Vm& vm, const Call& call) {
  RegExpObject* regexp = TRY(receiver_as<RegExpObject>(vm, call));
  return regexp_builtin_exec(vm, regexp, TRY(to_string(vm, call[0])));
}

// https://tc39.es/ecma262/#sec-regexp.prototype.test
Result<Value> test(Vm& vm, const Call& call) {
  Object* object = TRY(receiver_object(vm, call));
  String* subject = TRY(to_string(vm, call[0]));
  if (RegExpObject* untouched = as_untouched_regexp(vm, object, bit(RegExpMember::Exec))) {
    return Value::boolean(static_cast<bool>(TRY(regexp_match_once(vm, untouched, subject))));
  }
  return Value::boolean(!TRY(regexp_exec(vm, object, subject)).is_null());
}

// https://tc39.es/ecma262/#sec-regexp.prototype.tostring
Result<Value> regexp_to_string(Vm& vm, const Call& call) {
  Object* object = TRY(receiver_object(vm, call));
  StringBuilder builder(vm);
  for (Atom part : {Atom::source, Atom::flags}) {
    builder.append(u'/');
    builder.append(TRY(to_string(vm, TRY(object->get(vm, part)))));
  }
  return builder.finish();
}

// https://tc39.es/ecma262/#sec-regexp.prototype.compile
Result<Value> compile(Vm& vm, const Call& call) {
  RegExpObject* regexp = TRY(receiver_as<RegExpObject>(vm, call));
  auto* other = call[0].as_if<RegExpObject>();
  if (other != nullptr && !call[1].is_undefined()) return vm.type_error("Cannot give flags along with a RegExp");
  regexp->pattern.set(vm, regexp, other != nullptr ? other->pattern.get() : TRY(to_pattern(vm, call[0], call[1])));
  TRY(regexp->set_last_index(vm, 0));
  return regexp;
}

template <RegExpMethod Method>
Result<Value> with_subject(Vm& vm, const Call& call) {
  Object* object = TRY(receiver_object(vm, call));
  return Method(vm, object, TRY(to_string(vm, call[0])), call[1]);
}

// Starts in the order of RegExpMember.
constexpr PropertySpec kProperties[]{
    getter("hasIndices", get_flag<regexp::kHasIndices>),
    getter("global", get_flag<regexp::kGlobal>),
    getter("ignoreCase", get_flag<regexp::kIgnoreCase>),
    getter("multiline", get_flag<regexp::kMultiline>),
    getter("dotAll", get_flag<regexp::kDotAll>),
    getter("unicode", get_flag<regexp::kUnicode>),
    getter("unicodeSets", get_flag<regexp::kUnicodeSets>),
    getter("sticky", get_flag<regexp::kSticky>),
    getter("flags", get_flag_letters),
    method("exec", exec, 1),
    method(WellKnown::match, with_subject<regexp_match>, 1),
    method(WellKnown::matchAll, with_subject<regexp_match_all>, 1),
    method(WellKnown::replace, with_subject<regexp_replace>, 2),
    method(WellKnown::search, with_subject<regexp_search>, 1),
    method(WellKnown::split, with_subject<regexp_split>, 2),
    getter("source", get_source),
    method("compile", compile, 2),
    method("test", test, 1),
    method("toString", regexp_to_string, 0),
};

}  // namespace

constinit const ObjectSpec kRegExpPrototypeSpec{.properties = kProperties};

}  // namespace retrace
