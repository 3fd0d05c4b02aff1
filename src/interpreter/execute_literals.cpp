// What expressions make: objects, arrays, templates, functions and classes.
#include "interpreter/execute.h"
#include "interpreter/fast_paths.h"
#include "runtime/operations.h"

namespace retrace {

namespace {

using bytecode::LiteralNode;

// Room for what an empty literal is usually given later.
constexpr uint32_t kEmptyLiteralCapacity = 3;

// Builds the constant data that starts at one node.
class LiteralBuilder {
 public:
  LiteralBuilder(Vm& vm, Code& code, uint32_t first) : vm_(vm), code_(code), next_(&code.body->literals[first]) {}

  [[gnu::always_inline]] Result<Value> build() {
    auto [kind, payload] = *next_++;
    switch (kind) {
      case LiteralNode::Kind::Undefined:
        return Value::undefined();
      case LiteralNode::Kind::Null:
        return Value::null();
      case LiteralNode::Kind::False:
        return Value::boolean(false);
      case LiteralNode::Kind::True:
        return Value::boolean(true);
      case LiteralNode::Kind::Hole:
        return Value::empty();
      case LiteralNode::Kind::Int:
        return Value::int32(static_cast<int32_t>(payload));
      case LiteralNode::Kind::Number:
        return Value::number(code_.body->numbers[payload]);
      case LiteralNode::Kind::String:
        return code_.strings[payload];
      case LiteralNode::Kind::Array:
        return build_array(payload);
      case LiteralNode::Kind::Object:
        return build_object(payload);
    }
    UNREACHABLE();
  }

 private:
  [[gnu::noinline]] Result<Value> build_array(uint32_t length) {
    TRY(vm_.check_stack());
    Array* array = Array::create(vm_, length > 0 ? length : kEmptyLiteralCapacity);
    if (length > 0) array->elements_header().length = length;
    for (uint32_t index = 0; index < length; ++index) array->set_dense_element(vm_, index, TRY(build()));
    return array;
  }

  [[gnu::noinline]] Result<Value> build_object(uint32_t entry_count) {
    TRY(vm_.check_stack());
    Object* object = Object::create(vm_, vm_.intrinsic(Intrinsic::ObjectPrototype), entry_count);
    for (uint32_t entry = 0; entry < entry_count; ++entry) {
      PropertyKey key = PropertyKey::from_string(vm_, code_.strings[next_++->payload]);
      Value value = TRY(build());
      if (key.is_index() || object->shape(vm_)->is_dictionary()) {
        object->put_own(vm_, key, value);
      } else if (!add_known(object, key, value)) {
        TRY(define_cached(vm_, object, key, value));
      }
    }
    return object;
  }

  bool add_known(Object* object, PropertyKey key, Value value) {
    const PropertyAccess* access = SharedPropertyCache::find(vm_, PropertyQuestion::Define, object->shape_id, key);
    return access != nullptr && FastPaths{vm_, code_}.store(*access, object, value);
  }

  Vm& vm_;
  Code& code_;
  const LiteralNode* next_;
};

}  // namespace

Shape* literal_shape(Vm& vm, uint32_t expected_properties) {
  uint32_t capacity = expected_properties == 0 ? kEmptyLiteralCapacity : expected_properties;
  return Shape::root(vm, kClassOf<Object>, vm.intrinsic(Intrinsic::ObjectPrototype), capacity);
}

Result<Value> execute(Vm& vm, Code& code, const op::NewObject& op) {
  TRY_FAST();
  Shape* shape = literal_shape(vm, op.expected_properties);
  code.caches[op.cache].access.value = shape;
  vm.write_barrier(&code);
  return make_object(vm, shape);
}

Result<void> execute(Vm& vm, Code& code, const op::DefineNamed& op, Value object, Value value) {
  return define_cached(vm, object.as_object(), code.key(op.name), value, {&code, &code.caches[op.cache]});
}

Result<void> execute(Vm& vm, Code& code, const op::Define& op, Value object, Value key, Value value) {
  using bytecode::DefineKind;
  auto kind = static_cast<DefineKind>(op.kind);
  // Where a plain array can simply store an element, defining it is the same.
  if (Value none; kind == DefineKind::Field && object.is<Array>() &&
                  FastPaths{vm, code}.run(op::SetElement{}, none, object, key, value))
    return {};
  PropertyKey property = TRY(to_property_key(vm, key));
  if (kind == DefineKind::Field) return object.as_object()->create_data_property(vm, property, value);
  PropertyDescriptor descriptor{.enumerable = kind >= DefineKind::EnumerableGetter, .configurable = true};
  if (kind == DefineKind::Method) {
    descriptor.value = value;
    descriptor.writable = true;
  } else {
    (kind == DefineKind::Getter || kind == DefineKind::EnumerableGetter ? descriptor.getter : descriptor.setter) =
        value;
  }
  TRY(object.as_object()->define_own(vm, property, descriptor, OnFailure::Throw));
  return {};
}

Result<void> execute(Vm& vm, Code&, const op::SetLiteralPrototype&, Value object, Value value) {
  if (value.is_object() || value.is_null()) object.as_object()->ordinary_set_prototype(vm, value.as_if<Object>());
  return {};
}

Result<void> execute(Vm& vm, Code&, const op::CopyProperties& op, Value target, Value source, Value* excluded_keys) {
  std::span<Value> excluded(excluded_keys, op.excluded_keys.count);
  for (Value& key : excluded) key = TRY(to_property_key(vm, key)).word();
  return copy_data_properties(vm, target.as_object(), source, excluded);
}

Result<Value> execute(Vm& vm, Code&, const op::NewArray& op, Value* elements) {
  if (op.elements.count == 0) return Array::create(vm, kEmptyLiteralCapacity);
  return Array::create(vm, std::span<const Value>(elements, op.elements.count));
}

Result<Value> execute(Vm& vm, Code& code, const op::NewLiteral& op) {
  return LiteralBuilder(vm, code, op.literal).build();
}

Result<void> execute(Vm& vm, Code&, const op::Append&, Value array, Value value) {
  array.as<Array>()->push(vm, value);
  return {};
}

Result<Value> execute(Vm& vm, Code& code, const op::NewRegExp& op) {
  Value& cache = code.caches[op.cache].access.value;
  Value kept = cache;
  Result<Value> regexp = vm.hooks.create_regexp(vm, code.strings[op.pattern], code.strings[op.flags], kept);
  if (kept != cache) {
    cache = kept;
    vm.write_barrier(&code);
  }
  return regexp;
}

// https://tc39.es/ecma262/#sec-gettemplateobject
Result<Value> execute(Vm& vm, Code& code, const op::GetTemplateObject& op) {
  Value& cached = code.caches[op.cache].access.value;
  if (!cached.is_empty()) return cached;
  Object* pair = TRY(LiteralBuilder(vm, code, op.literal).build()).as_object();
  Object* cooked = pair->dense_element(0).as_object();
  Object* raw = pair->dense_element(1).as_object();
  TRY(set_integrity_level(vm, raw, IntegrityLevel::Frozen));
  cooked->put_own(vm, Atom::raw, raw, kFrozen);
  TRY(set_integrity_level(vm, cooked, IntegrityLevel::Frozen));
  cached = cooked;
  vm.write_barrier(&code);
  return cached;
}

Result<Value> execute(Vm& vm, Code& code, const op::NewClosure& op, Value scope) {
  return Closure::create(vm, code.inner_function(vm, op.function), scope);
}

// https://tc39.es/ecma262/#sec-setfunctionname
Result<void> execute(Vm& vm, Code&, const op::SetFunctionName& op, Value function, Value key) {
  StringBuilder name(vm);
  auto prefix = static_cast<bytecode::NamePrefix>(op.prefix);
  if (prefix != bytecode::NamePrefix::None) name.append(prefix == bytecode::NamePrefix::Get ? "get " : "set ");
  if (!key.is_symbol()) {
    name.append(TRY(to_string(vm, key)));
  } else if (auto* description = const_cast<String*>(key.as<Symbol>()->description)) {
    bool is_private = key.as<Symbol>()->is_private();
    if (!is_private) name.append(u'[');
    name.append(description);
    if (!is_private) name.append(u']');
  }
  function.as<Closure>()->materialize(vm);
  function.as_object()->put_own(vm, Atom::name, TRY(name.finish()), kConfigurable);
  return {};
}

// https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation
Result<Value> execute(Vm& vm, Code&, const op::DefineClass&, Value constructor, Value heritage) {
  auto* closure = constructor.as<Closure>();
  closure->materialize(vm);
  Value parent = vm.intrinsic(Intrinsic::ObjectPrototype);
  if (heritage.is_null()) {
    parent = heritage;
  } else if (!heritage.is_empty()) {
    if (!is_constructor(heritage))
      return vm.type_error("Class extends value {} is not a constructor or null", heritage);
    parent = TRY(heritage.as_object()->get(vm, Atom::prototype));
    if (!parent.is_object() && !parent.is_null())
      return vm.type_error("Class extends value does not have valid prototype property {}", parent);
    closure->ordinary_set_prototype(vm, heritage.as_object());
  }
  Object* prototype = Object::create(vm, parent.as_if<Object>());
  prototype->put_own(vm, Atom::constructor, closure, kHidden);
  closure->put_own(vm, Atom::prototype, prototype, kFrozen);
  return prototype;
}

}  // namespace retrace
