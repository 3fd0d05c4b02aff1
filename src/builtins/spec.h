// Built-in objects are constant tables, turned into objects when they are first touched.
//
//   constexpr PropertySpec kMethods[]{method("repeat", string_repeat, 1), getter("size", map_size)};
//   const ObjectSpec kStringPrototypeSpec{.properties = kMethods};
//
// Each intrinsic has a `k<Name>Spec`, defined in the file of its spec object.
#pragma once

#include <span>
#include <string_view>

#include "runtime/conversions.h"
#include "runtime/operations.h"
#include "runtime/vm.h"

namespace retrace {

struct SelfHostedModule;

struct KeySpec {
  constexpr KeySpec(const char* text) : name(text) {}
  constexpr KeySpec(WellKnown well_known) : symbol(well_known) {}

  std::string_view name;  // Empty for a symbol.
  WellKnown symbol{};
};

struct PropertySpec {
  enum class Kind : uint8_t { Method, SelfHosted, Accessor, Number, Text, Intrinsic, Alias, Computed };

  KeySpec key;
  Kind kind;
  Attributes attributes = kHidden;
  uint8_t length = 0;
  NativeId id = NativeId::None;
  Intrinsic intrinsic{};
  Entry entry = nullptr;  // Or the getter.
  Entry setter = nullptr;
  double number = 0;
  const char* text = nullptr;
  const SelfHostedModule* module = nullptr;
  Value (*compute)(Vm&) = nullptr;
};

constexpr PropertySpec method(KeySpec key, Entry entry, uint8_t length, NativeId id = NativeId::None,
                              Attributes attributes = kHidden) {
  return {.key = key,
          .kind = PropertySpec::Kind::Method,
          .attributes = attributes,
          .length = length,
          .id = id,
          .entry = entry};
}
// The module's function of the same name.
constexpr PropertySpec method(KeySpec key, const SelfHostedModule& module, uint8_t length) {
  return {.key = key, .kind = PropertySpec::Kind::SelfHosted, .length = length, .module = &module};
}
constexpr PropertySpec accessor(KeySpec key, Entry get, Entry set, NativeId id = NativeId::None) {
  return {.key = key,
          .kind = PropertySpec::Kind::Accessor,
          .attributes = kConfigurable,
          .id = id,
          .entry = get,
          .setter = set};
}
constexpr PropertySpec getter(KeySpec key, Entry get, NativeId id = NativeId::None) {
  return accessor(key, get, nullptr, id);
}
constexpr PropertySpec constant(KeySpec key, double number) {
  return {.key = key, .kind = PropertySpec::Kind::Number, .attributes = kFrozen, .number = number};
}
constexpr PropertySpec text(KeySpec key, const char* value, Attributes attributes = kHidden) {
  return {.key = key, .kind = PropertySpec::Kind::Text, .attributes = attributes, .text = value};
}
constexpr PropertySpec to_string_tag(const char* tag) { return text(WellKnown::toStringTag, tag, kConfigurable); }
constexpr PropertySpec intrinsic(KeySpec key, Intrinsic id, Attributes attributes = kHidden) {
  return {.key = key, .kind = PropertySpec::Kind::Intrinsic, .attributes = attributes, .intrinsic = id};
}
// The same value as an earlier property of the table.
constexpr PropertySpec alias(KeySpec key, const char* original) {
  return {.key = key, .kind = PropertySpec::Kind::Alias, .text = original};
}
constexpr PropertySpec computed(KeySpec key, Value (*compute)(Vm&), Attributes attributes = kHidden) {
  return {.key = key, .kind = PropertySpec::Kind::Computed, .attributes = attributes, .compute = compute};
}

Result<Value> return_receiver(Vm& vm, const Call& call);
inline constexpr PropertySpec kSpeciesGetter = getter(WellKnown::species, return_receiver);

// The constructor and the prototype of a class (see intrinsics.h) are linked to each other without being told:
// `prototype` is frozen, and `constructor` is hidden unless the prototype's table has its own.
struct ObjectSpec {
  // With an entry, the object is a function.
  const char* name = nullptr;
  Entry entry = nullptr;
  uint8_t length = 0;
  bool is_constructor = false;
  NativeId id = NativeId::None;
  Intrinsic prototype = Intrinsic::Count;  // By default Function.prototype for a function, else Object.prototype.
  std::span<const PropertySpec> properties{};
  std::span<const PropertySpec> more_properties{};      // For a table that another file fills.
  Object* (*create)(Vm&, Object* prototype) = nullptr;  // For an object that is not ordinary, like Array.prototype.
};

#define OBJECT(name) extern const ObjectSpec k##name##Spec;
#define CLASS(name) OBJECT(name) OBJECT(name##Prototype)
GLOBAL_CLASSES(CLASS)
HIDDEN_CLASSES(CLASS)
GLOBAL_SINGLETONS(OBJECT)
HIDDEN_SINGLETONS(OBJECT)
#undef CLASS
#undef OBJECT

// parseInt's neighbours: isNaN, encodeURI and so on.
extern const std::span<const PropertySpec> kGlobalFunctions;

void define_properties(Vm& vm, Object* object, std::span<const PropertySpec> properties);

// The receiver as a T, or a TypeError that names the method being called.
Thrown incompatible_receiver(Vm& vm, const Call& call);
Thrown incompatible_receiver(Vm& vm, MessagePart method, Value receiver);
template <typename T>
Result<T*> receiver_as(Vm& vm, const Call& call) {
  if (T* object = call.receiver().as_if<T>()) [[likely]]
    return object;
  return incompatible_receiver(vm, call);
}

Result<void> require_new(Vm& vm, const Call& call);
Result<Object*> require_callable(Vm& vm, Value value);

// OrdinaryCreateFromConstructor.
template <typename T>
Result<T*> create_from_constructor(Vm& vm, const Call& call, Intrinsic fallback) {
  if (!call.is_construct() || call.new_target == Value(call.callee())) return vm.make<T>(fallback);
  return make_object<T>(vm, TRY(prototype_from_constructor(vm, call.new_target, fallback)));
}

// For RuntimeHooks.
Object* create_intrinsic(Vm& vm, Intrinsic id);
void define_globals(Vm& vm, GlobalObject* global);
Result<Value> create_regexp_literal(Vm& vm, String* pattern, String* flags, Value& cache);

}  // namespace retrace
