// https://tc39.es/ecma262/#sec-json-object
#include "builtins/json.h"

#include "builtins/spec.h"
#include "runtime/code.h"
#include "runtime/comparison.h"
#include "runtime/number.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-internalizejsonproperty
class Reviver {
 public:
  // Without a source, the function is given no context.
  Reviver(Vm& vm, String* source, Value function) : vm_(vm), source_(source), function_(function) {}

  // `record` may be null.
  Result<Value> revive(Object* holder, PropertyKey key, const JsonParseRecord* record) {
    TRY(vm_.check_stack());
    Value value = TRY(holder->get(vm_, key));
    if (record != nullptr && !same_value(vm_, record->value, value)) record = nullptr;
    if (value.is_object()) TRY(revive_members(value.as_object(), record != nullptr ? record->children : nullptr));
    if (source_ == nullptr) return call_function(vm_, function_, holder, key.to_value(vm_), value);
    Object* context = Object::create(vm_);
    if (record != nullptr && !value.is_object()) {
      context->put_own(vm_, Atom::source, String::substring(vm_, source_, record->start, record->length));
    }
    return call_function(vm_, function_, holder, key.to_value(vm_), value, context);
  }

 private:
  Result<void> revive_members(Object* object, Object* records) {
    if (TRY(is_array(vm_, object))) {
      uint64_t length = TRY(length_of_array_like(vm_, object));
      for (uint64_t index = 0; index < length; ++index)
        TRY(revive_member(object, PropertyKey::from_integer(vm_, index), records));
      return {};
    }
    RootedValues key_words(vm_);
    TRY(enumerable_own_keys(vm_, object, key_words));
    for (Value word : key_words) TRY(revive_member(object, PropertyKey::from_word(word), records));
    return {};
  }

  Result<void> revive_member(Object* object, PropertyKey key, Object* records) {
    TRY(vm_.poll());
    Property record = records != nullptr ? records->ordinary_get_own(vm_, key) : Property{};
    Value value = TRY(revive(object, key, record ? record.value.as<JsonParseRecord>() : nullptr));
    TRY(value.is_undefined() ? object->remove(vm_, key, OnFailure::ReturnFalse)
                             : object->define_own(vm_, key, PropertyDescriptor::data(value), OnFailure::ReturnFalse));
    return {};
  }

  Vm& vm_;
  String* source_;
  Value function_;
};

// Few revivers take the context, and recording the source for it costs more than parsing does.
Result<bool> can_see_context(Vm& vm, Value reviver) {
  const Closure* closure = reviver.as_if<Closure>();
  if (closure == nullptr) return true;
  if (!closure->code->is_prepared()) TRY(closure->code->prepare(vm));
  return closure->code->body->parameter_count > 2 || closure->code->body->needs_frame;
}

// https://tc39.es/ecma262/#sec-json.parse
Result<Value> json_parse(Vm& vm, const Call& call) {
  String* source = TRY(to_string(vm, call[0]));
  if (!is_callable(call[1])) return parse_json(vm, source);
  JsonParseRecord* record = TRY(can_see_context(vm, call[1])) ? TRY(parse_json_with_records(vm, source)) : nullptr;
  Value value = record != nullptr ? record->value : TRY(parse_json(vm, source));
  PropertyKey key = PropertyKey::from_word(String::empty_string());
  Object* holder = Object::create(vm);
  holder->put_own(vm, key, value);
  return Reviver(vm, record != nullptr ? source : nullptr, call[1]).revive(holder, key, record);
}

// https://tc39.es/ecma262/#sec-json.stringify
Result<Value> json_stringify(Vm& vm, const Call& call) { return stringify_json(vm, call[0], call[1], call[2]); }

// https://tc39.es/ecma262/#sec-json.rawjson
Result<Value> json_raw(Vm& vm, const Call& call) {
  String* text = TRY(to_string(vm, call[0]));
  StringView view = text->view(vm);
  if (view.empty() || view[0] == '{' || view[0] == '[' || is_whitespace(view[0]) ||
      is_whitespace(view[view.length() - 1])) {
    return vm.syntax_error("Raw JSON must be one primitive value, with no space around it");
  }
  TRY(parse_json(vm, text));
  auto* raw = make_object<RawJson>(vm, Shape::root(vm, kClassOf<RawJson>, nullptr, 1));
  raw->text = text;
  raw->put_own(vm, vm.key("rawJSON"), text, kEnumerable);
  raw->ordinary_prevent_extensions(vm);
  return raw;
}

// https://tc39.es/ecma262/#sec-json.israwjson
Result<Value> json_is_raw(Vm&, const Call& call) { return Value::boolean(call[0].is<RawJson>()); }

constexpr PropertySpec kProperties[]{
    method("parse", json_parse, 2), method("stringify", json_stringify, 3),
    method("rawJSON", json_raw, 1), method("isRawJSON", json_is_raw, 1),
    to_string_tag("JSON"),
};

}  // namespace

constinit const ObjectSpec kJSONSpec{.properties = kProperties};

}  // namespace retrace
