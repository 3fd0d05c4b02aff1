#include "builtins/spec.h"

#include <algorithm>
#include <cmath>

#include "builtins/reflection.h"
#include "builtins/self_hosted.h"

namespace retrace {

namespace {

constexpr const ObjectSpec* kSpecs[]{
#define OBJECT(name) &k##name##Spec,
#define CLASS(name) OBJECT(name) OBJECT(name##Prototype)
    GLOBAL_CLASSES(CLASS) HIDDEN_CLASSES(CLASS) GLOBAL_SINGLETONS(OBJECT) HIDDEN_SINGLETONS(OBJECT)
#undef CLASS
#undef OBJECT
};

// The classes come first in Intrinsic, each as a constructor and then its prototype.
constexpr size_t kClassCount = [] {
  size_t count = 0;
#define CLASS(name) ++count;
  GLOBAL_CLASSES(CLASS)
  HIDDEN_CLASSES(CLASS)
#undef CLASS
  return count;
}();

template <Intrinsic Id>
Value make_intrinsic(Vm& vm, PropertyKey) {
  return vm.intrinsic(Id);
}

struct LazyGlobal {
  std::string_view name;
  GlobalObject::Factory factory;
};

constexpr LazyGlobal kLazyGlobals[]{
#define OBJECT(name) {#name, make_intrinsic<Intrinsic::name>},
    GLOBAL_CLASSES(OBJECT) GLOBAL_SINGLETONS(OBJECT)
#undef OBJECT
        {"eval", make_intrinsic<Intrinsic::Eval>},
    {"parseFloat", make_intrinsic<Intrinsic::ParseFloat>},
    {"parseInt", make_intrinsic<Intrinsic::ParseInt>},
};

PropertyKey key_of(Vm& vm, const KeySpec& key) { return key.name.empty() ? PropertyKey(key.symbol) : vm.key(key.name); }

// https://tc39.es/ecma262/#sec-setfunctionname
String* function_name(Vm& vm, std::string_view prefix, PropertyKey key) {
  if (prefix.empty() && key.is_name()) return key.as_name();
  StringBuilder name(vm);
  name.append(prefix);
  if (key.is_symbol()) {
    name.append(u'[');
    name.append(key.as_symbol()->description->flat_view());
    name.append(u']');
  } else {
    name.append(key.as_name());
  }
  return name.finish().value();
}

Value create_function(Vm& vm, Entry entry, std::string_view prefix, PropertyKey key, uint32_t length, NativeId id) {
  if (entry == nullptr) return Value::undefined();
  NativeFunction* function = NativeFunction::create(vm, entry, function_name(vm, prefix, key), length);
  function->id = id;
  return function;
}

Value create_value(Vm& vm, Object* owner, PropertyKey key, const PropertySpec& spec) {
  switch (spec.kind) {
    case PropertySpec::Kind::Method:
      return create_function(vm, spec.entry, "", key, spec.length, spec.id);
    case PropertySpec::Kind::SelfHosted:
      return self_hosted_method(vm, *spec.module, spec.key.name, spec.length);
    case PropertySpec::Kind::Accessor:
      return Accessor::create(vm, create_function(vm, spec.entry, "get ", key, 0, spec.id),
                              create_function(vm, spec.setter, "set ", key, 1, NativeId::None));
    case PropertySpec::Kind::Number:
      return Value::number(spec.number);
    case PropertySpec::Kind::Text:
      return vm.intern(spec.text);
    case PropertySpec::Kind::Intrinsic:
      return vm.intrinsic(spec.intrinsic);
    case PropertySpec::Kind::Alias:
      return owner->get_own(vm, vm.key(spec.text)).value().value;
    case PropertySpec::Kind::Computed:
      return spec.compute(vm);
  }
  UNREACHABLE();
}

Attributes attributes_of(const PropertySpec& spec) {
  return spec.kind == PropertySpec::Kind::Accessor ? spec.attributes | kAccessor : spec.attributes;
}

Value make_global_function(Vm& vm, PropertyKey name) {
  auto spec = std::ranges::find_if(kGlobalFunctions, [&](const PropertySpec& candidate) {
    return name.as_name()->flat_view() == candidate.key.name;
  });
  return create_value(vm, vm.realm->global, name, *spec);
}

Object* prototype_for(Vm& vm, Intrinsic id, const ObjectSpec& spec) {
  if (id == Intrinsic::ObjectPrototype) return nullptr;
  if (spec.prototype != Intrinsic::Count) return vm.intrinsic(spec.prototype);
  return vm.intrinsic(spec.entry != nullptr ? Intrinsic::FunctionPrototype : Intrinsic::ObjectPrototype);
}

Object* allocate_intrinsic(Vm& vm, const ObjectSpec& spec, Object* prototype) {
  if (spec.create != nullptr) return spec.create(vm, prototype);
  if (spec.entry == nullptr) return make_object<Object>(vm, prototype);
  auto* function = make_object<NativeFunction>(vm, prototype, 2);
  function->flags = Object::kCallable | (spec.is_constructor ? Object::kConstructor : 0);
  function->entry = spec.entry;
  function->realm = vm.realm;
  function->id = spec.id;
  function->put_own(vm, Atom::length, Value::int32(spec.length), kConfigurable);
  function->put_own(vm, Atom::name, vm.intern(spec.name), kConfigurable);
  return function;
}

}  // namespace

void define_properties(Vm& vm, Object* object, std::span<const PropertySpec> properties) {
  for (const PropertySpec& spec : properties) {
    PropertyKey key = key_of(vm, spec.key);
    object->put_own(vm, key, create_value(vm, object, key, spec), attributes_of(spec));
  }
}

Object* create_intrinsic(Vm& vm, Intrinsic id) {
  auto index = static_cast<size_t>(id);
  const ObjectSpec& spec = *kSpecs[index];
  Object* prototype = prototype_for(vm, id, spec);
  // Filling the prototype may have needed this very object.
  if (Object* existing = vm.realm->existing_intrinsic(id)) return existing;
  Object* object = allocate_intrinsic(vm, spec, prototype);
  vm.realm->register_intrinsic(vm, id, object);

  size_t count = spec.properties.size() + spec.more_properties.size();
  bool is_of_class = index < kClassCount * 2;
  if (count > 0 || is_of_class) object->make_dictionary(vm, static_cast<uint32_t>(count + 1));
  if (is_of_class && index % 2 == 0) {
    object->put_own(vm, Atom::prototype, vm.intrinsic(static_cast<Intrinsic>(index + 1)), kFrozen);
  } else if (is_of_class) {
    object->put_own(vm, Atom::constructor, vm.intrinsic(static_cast<Intrinsic>(index - 1)), kHidden);
  }
  define_properties(vm, object, spec.properties);
  define_properties(vm, object, spec.more_properties);
  return object;
}

// https://tc39.es/ecma262/#sec-setdefaultglobalbindings
void define_globals(Vm& vm, GlobalObject* global) {
  for (const LazyGlobal& lazy : kLazyGlobals) global->define_lazily(vm, vm.key(lazy.name), lazy.factory);
  for (const PropertySpec& spec : kGlobalFunctions) {
    global->define_lazily(vm, vm.key(spec.key.name), make_global_function, spec.attributes);
  }
  global->put_own(vm, vm.key("globalThis"), global, kHidden);
  global->put_own(vm, Atom::Infinity, Value::number(INFINITY), kFrozen);
  global->put_own(vm, Atom::NaN, Value::number(NAN), kFrozen);
  global->put_own(vm, Atom::undefined, Value::undefined(), kFrozen);
}

Result<Value> return_receiver(Vm&, const Call& call) { return call.receiver(); }

Thrown incompatible_receiver(Vm& vm, const Call& call) {
  return incompatible_receiver(vm, callee_name(vm, call), call.receiver());
}

Thrown incompatible_receiver(Vm& vm, MessagePart method, Value receiver) {
  return vm.type_error("Method {} called on incompatible receiver {}", method, receiver);
}

Result<void> require_new(Vm& vm, const Call& call) {
  if (call.is_construct()) return {};
  return vm.type_error("Constructor {} requires 'new'", callee_name(vm, call));
}

Result<Object*> require_callable(Vm& vm, Value value) {
  if (!is_callable(value)) return vm.type_error("{} is not a function", value);
  return value.as_object();
}

}  // namespace retrace
