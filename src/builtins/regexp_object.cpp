#include "builtins/regexp_object.h"

#include "runtime/property_access.h"

namespace retrace {

namespace {

constexpr Atom kResultKeys[] = {Atom::index, Atom::input, Atom::groups};

Shape* instance_shape_for(Vm& vm, Object* prototype) {
  return Shape::root(vm, kClassOf<RegExpObject>, prototype, 1)->with_property(vm, Atom::lastIndex, kWritable);
}

Shape* result_shape(Vm& vm) {
  RegExpRealm& realm = RegExpRealm::of(vm);
  if (realm.result_shape == nullptr) [[unlikely]] {
    Shape* shape = Shape::root(vm, kClassOf<Array>, vm.intrinsic(Intrinsic::ArrayPrototype), std::size(kResultKeys));
    for (Atom key : kResultKeys) shape = shape->with_property(vm, key, kDefaultAttributes);
    realm.result_shape.set(vm, &realm, shape);
  }
  return realm.result_shape;
}

template <typename ValueOfGroup>
Value create_named(Vm& vm, const regexp::Program& program, Captures match, ValueOfGroup value_of) {
  if (program.names.empty()) return Value::undefined();
  Object* groups = Object::create(vm, nullptr, static_cast<uint32_t>(program.names.size()));
  for (const regexp::GroupName& name : program.names) {
    PropertyKey key = PropertyKey::from_string(vm, vm.intern(std::span<const char16_t>(name.name)));
    groups->put_own(vm, key, value_of(match.group_named(name)));
  }
  return groups;
}

// https://tc39.es/ecma262/#sec-makematchindicesindexpairarray
Array* create_indices(Vm& vm, const regexp::Program& program, Captures match) {
  Array* indices = Array::create(vm, program.group_count);
  for (int32_t group = 0; group < program.group_count; ++group) {
    Value pair[]{Value::integer(match.start(group)), Value::integer(match.end(group))};
    indices->push(vm, match.has(group) ? Array::create(vm, pair) : Value::undefined());
  }
  Value groups = create_named(vm, program, match, [&](int32_t group) { return indices->dense_element(group); });
  indices->put_own(vm, Atom::groups, groups);
  return indices;
}

}  // namespace

RegExpObject* RegExpObject::create(Vm& vm, Pattern* pattern, Object* prototype) {
  RegExpRealm& realm = RegExpRealm::of(vm);
  if (realm.instance_shape == nullptr) [[unlikely]] {
    realm.instance_shape.set(vm, &realm, instance_shape_for(vm, vm.intrinsic(Intrinsic::RegExpPrototype)));
    realm.instance_shape_id = realm.instance_shape->id();
  }
  bool is_plain = prototype == nullptr || prototype == realm.instance_shape->prototype();
  auto* regexp = make_object<RegExpObject>(vm, is_plain ? realm.instance_shape : instance_shape_for(vm, prototype));
  regexp->pattern.initialize(pattern);
  regexp->last_index().initialize(Value::int32(0));
  return regexp;
}

Result<void> RegExpObject::set_last_index(Vm& vm, uint32_t index) {
  if (!RegExpRealm::of(vm).is_fresh(this)) return set(vm, Atom::lastIndex, Value::integer(index));
  last_index().initialize(Value::integer(index));
  return {};
}

bool RegExpRealm::watch_member(Vm& vm, size_t member) {
  Object* prototype = vm.intrinsic(Intrinsic::RegExpPrototype);
  PropertyAccess access;
  if (member == static_cast<size_t>(RegExpMember::Constructor)) {
    access = analyze_inherited(vm, prototype, Atom::constructor);
    if (access.kind != PropertyAccess::Kind::Constant) return false;
    if (access.value != Value(vm.intrinsic(Intrinsic::RegExp))) return false;
  } else {
    const PropertySpec& spec = kRegExpPrototypeSpec.properties[member];
    access =
        analyze_inherited(vm, prototype, spec.key.name.empty() ? PropertyKey(spec.key.symbol) : vm.key(spec.key.name));
    bool is_method = spec.kind == PropertySpec::Kind::Method;
    if (access.kind != (is_method ? PropertyAccess::Kind::Constant : PropertyAccess::Kind::Accessor)) return false;
    auto* function = access.value.as_if<NativeFunction>();
    if (function == nullptr || function->entry != spec.entry || function->realm != vm.realm) return false;
  }
  watches[member].set(vm, this, access.watch);
  return true;
}

// https://tc39.es/ecma262/#sec-isregexp
Result<bool> is_regexp(Vm& vm, Value value) {
  if (!value.is_object()) return false;
  Value matcher = TRY(value.as_object()->get(vm, WellKnown::match));
  return matcher.is_undefined() ? value.is<RegExpObject>() : to_boolean(matcher);
}

// https://tc39.es/ecma262/#sec-regexpinitialize
Result<Pattern*> to_pattern(Vm& vm, Value source, Value flags) {
  String* text = source.is_undefined() ? String::empty_string() : TRY(to_string(vm, source));
  String* letters = flags.is_undefined() ? String::empty_string() : TRY(to_string(vm, flags));
  return Pattern::get(vm, text, letters);
}

Result<RegExpObject*> regexp_create(Vm& vm, Value source, Value flags, Object* prototype) {
  return RegExpObject::create(vm, TRY(to_pattern(vm, source, flags)), prototype);
}

Result<Value> create_regexp_literal(Vm& vm, String* pattern, String* flags, Value& cache) {
  if (cache.is_empty()) cache = TRY(Pattern::get(vm, pattern, flags, true));
  return RegExpObject::create(vm, cache.as<Pattern>());
}

// https://tc39.es/ecma262/#sec-regexpbuiltinexec
Result<Captures> regexp_match_once(Vm& vm, RegExpObject* regexp, String* subject) {
  Value last_index = regexp->last_index();
  uint64_t from = last_index.is_int32() ? std::max(last_index.as_int32(), 0) : TRY(to_length(vm, last_index));
  Pattern* pattern = regexp->pattern;
  bool uses_last_index = pattern->has(regexp::kGlobal) || pattern->has(regexp::kSticky);
  if (!uses_last_index) from = 0;
  Captures match;
  if (from <= subject->length()) match = TRY(PatternService::of(vm).search(vm, *pattern, subject->view(vm), from));
  if (uses_last_index) TRY(regexp->set_last_index(vm, match ? match.end() : 0));
  if (match) RegExpRealm::of(vm).record_match(vm, pattern, subject, match.start());
  return match;
}

Value create_groups(Vm& vm, const regexp::Program& program, String* subject, Captures match) {
  return create_named(vm, program, match, [&](int32_t group) { return match.text(vm, subject, group); });
}

Result<Value> regexp_builtin_exec(Vm& vm, RegExpObject* regexp, String* subject) {
  Captures match = TRY(regexp_match_once(vm, regexp, subject));
  if (!match) return Value::null();
  const regexp::Program& program = *regexp->pattern->program;
  Value properties[]{Value::integer(match.start()), subject, create_groups(vm, program, subject, match)};
  Shape* shape = result_shape(vm);
  auto* result = make_object<Array>(vm, shape);
  std::ranges::copy(properties, reinterpret_cast<Value*>(result + 1));
  result->set_dense_length(vm, program.group_count);
  for (int32_t group = 0; group < program.group_count; ++group) {
    result->set_dense_element(vm, group, match.text(vm, subject, group));
  }
  if (regexp->pattern->has(regexp::kHasIndices)) result->put_own(vm, Atom::indices, create_indices(vm, program, match));
  return result;
}

// https://tc39.es/ecma262/#sec-regexpexec
Result<Value> regexp_exec(Vm& vm, Object* regexp, String* subject) {
  if (RegExpObject* untouched = as_untouched_regexp(vm, regexp, bit(RegExpMember::Exec))) {
    return regexp_builtin_exec(vm, untouched, subject);
  }
  Value exec = TRY(regexp->get(vm, Atom::exec));
  if (is_callable(exec)) {
    Value result = TRY(call_function(vm, exec, regexp, subject));
    if (!result.is_object() && !result.is_null()) return vm.type_error("exec gave {}, not an object or null", result);
    return result;
  }
  if (!regexp->is<RegExpObject>()) return vm.type_error("{} is not a RegExp and has no exec method", regexp);
  return regexp_builtin_exec(vm, static_cast<RegExpObject*>(regexp), subject);
}

Result<ObservedFlags> get_flags(Vm& vm, Object* regexp) {
  ObservedFlags flags{TRY(to_string(vm, TRY(regexp->get(vm, Atom::flags))))};
  StringView letters = flags.letters->view(vm);
  for (uint32_t i = 0; i < letters.length(); ++i) {
    flags.global |= letters[i] == 'g';
    flags.sticky |= letters[i] == 'y';
    flags.by_code_point |= letters[i] == 'u' || letters[i] == 'v';
  }
  return flags;
}

Result<String*> take_match(Vm& vm, Object* regexp, Object* result, String* subject, bool by_code_point) {
  String* matched = TRY(to_string(vm, TRY(result->get(vm, PropertyKey::from_index(0)))));
  if (!matched->empty()) return matched;
  uint64_t index = TRY(to_length(vm, TRY(regexp->get(vm, Atom::lastIndex))));
  index = advance_index(subject->view(vm), index, by_code_point);
  TRY(regexp->set(vm, Atom::lastIndex, Value::integer(static_cast<int64_t>(index))));
  return matched;
}

}  // namespace retrace
