// The program's functions and classes, as scripts see them.
#include <unordered_map>

#include "api/core.h"
#include "runtime/host_function.h"
#include "runtime/operations.h"

namespace retrace::api::detail {

namespace {

static_assert(Binding::kBitsPerType == HostSignature::kBitsPerType &&
              Binding::kMaxUnboxed == HostSignature::kMaxParameters &&
              Binding::kMaxUnboxedIntegers == HostSignature::kMaxIntegers &&
              static_cast<HostType>(Binding::Unboxed::Double) == HostType::Double &&
              static_cast<HostType>(Binding::Unboxed::Int32) == HostType::Int32 &&
              static_cast<HostType>(Binding::Unboxed::Boolean) == HostType::Boolean);

struct ProgramFunction : HostFunction {
  static RawResult<RawValue> run(Vm&, const Call& call) {
    auto& binding = *static_cast<Binding*>(static_cast<ProgramFunction*>(call.callee())->context);
    return RawValue::from_bits(
        binding.entry(binding, reinterpret_cast<const Word*>(call.slots + Call::kThisSlot), call.count));
  }

  Field<Owned*> owner;  // Of the context.
};

RawResult<ProgramFunction*> create_function(Core& core, std::shared_ptr<Binding> shared) {
  Vm& vm = core.vm();
  Binding& binding = *shared;
  binding.core = &core;
  String* name = TRY(decode(vm, binding.name));
  auto* function = NativeFunction::create<ProgramFunction>(vm, ProgramFunction::run, name, binding.length);
  function->owner.set(vm, function, Owned::create(core, std::move(shared)));
  function->context = &binding;
  function->unboxed_entry = binding.unboxed_entry;
  function->signature = {binding.signature};
  if (binding.unboxed_entry != nullptr) function->id = NativeId::HostFunction;
  return function;
}

// No other HostObject exists in an embedded engine.
struct Instance : CellOf<CellKind::HostObject, Object> {
  ClassId class_id;
  Field<Owned*> owner;
};

struct ClassConstructor : NativeFunction {
  static RawResult<RawValue> run(Vm& vm, const Call& call) {
    auto* self = static_cast<ClassConstructor*>(call.callee());
    if (!call.is_construct()) return vm.type_error("Class constructor {} needs 'new'", self->name_in_message(vm));
    if (self->factory.get() == nullptr) return vm.type_error("{} has no constructor", self->name_in_message(vm));
    RawValue instance = TRY(call_with_list(vm, self->factory.get(), RawValue::undefined(), call.arguments()));
    if (call.new_target == self) return instance;
    RawValue inherited = TRY(call.new_target.as_object()->get(vm, Atom::prototype));
    if (inherited.is_object()) TRY(instance.as_object()->set_prototype(vm, inherited.as_object()));
    return instance;
  }
  std::string name_in_message(Vm& vm) const { return name->view(vm).to_utf8(); }

  Field<String*> name;
  Field<Object*> prototype;
  Field<ProgramFunction*> factory;  // Gives a new instance.
};

struct Classes : Managed {
  static Classes& of(Vm& vm) {
    RealmState& state = RealmState::of(vm);
    if (state.classes.get() == nullptr) state.classes.set(vm, &state, vm.make_managed<Classes>());
    return *static_cast<Classes*>(state.classes.get());
  }
  ClassConstructor* find(ClassId id) const {
    auto found = by_id.find(id);
    return found != by_id.end() ? found->second : nullptr;
  }
  void trace(gc::Marker& marker) const {
    for (const auto& [id, constructor] : by_id) marker.mark(constructor);
  }

  std::unordered_map<ClassId, ClassConstructor*> by_id;
};

}  // namespace

Word Binding::fail(const Error& error) {
  static_cast<void>(throw_error(*core, error));
  return RawValue::kThrown;
}

Word Binding::fail(const Error& error, size_t slot) {
  if (error.kind() != Error::Kind::Exception || was_thrown(error)) return fail(error);
  std::string subject = slot == 0 ? "'this'" : "argument " + std::to_string(slot);
  return fail(Error(error.message() + " (" + subject + (name.empty() ? "" : " of ") + name + ")", error.name()));
}

Word Binding::admit(const Value& result) { return core->admit(result).value().bits(); }

Value Binding::hold(Word word) const { return core->hold(RawValue::from_bits(word)); }

Realm Binding::realm() const { return Access::realm(core->hold(core->vm().realm->global.get())); }

Result<Value> make_function(const Realm& realm, std::shared_ptr<Binding> binding) {
  return enter(realm.global(), [&](Core& core, Vm&, RawValue) { return create_function(core, std::move(binding)); });
}

void define_class(const Realm& realm, ClassId id, std::string_view name) {
  enter<void>(realm.global(), [&](Core&, Vm& vm, RawValue global) -> RawResult<void> {
    String* text = TRY(decode(vm, name));
    auto* constructor = NativeFunction::create<ClassConstructor>(vm, ClassConstructor::run, text, 0);
    Object* prototype = Object::create(vm);
    constructor->flags |= Object::kConstructor;
    constructor->name.set(vm, constructor, text);
    constructor->prototype.set(vm, constructor, prototype);
    constructor->put_own(vm, Atom::prototype, prototype, kFrozen);
    prototype->put_own(vm, Atom::constructor, constructor, kHidden);
    prototype->put_own(vm, WellKnown::toStringTag, text, kConfigurable);

    Classes& classes = Classes::of(vm);
    classes.by_id[id] = constructor;
    vm.write_barrier(&classes);
    global.as_object()->put_own(vm, PropertyKey::from_string(vm, text), constructor, kHidden);
    return {};
  });
}

void define_member(const Realm& realm, ClassId id, Member member, std::shared_ptr<Binding> binding) {
  enter<void>(realm.global(), [&](Core& core, Vm& vm, RawValue) -> RawResult<void> {
    ClassConstructor* constructor = Classes::of(vm).find(id);
    PropertyKey key = TRY(decode_key(vm, binding->name));
    ProgramFunction* function = TRY(create_function(core, std::move(binding)));
    if (member == Member::Constructor) {
      constructor->factory.set(vm, constructor, function);
      return {};
    }
    PropertyDescriptor descriptor{.enumerable = false, .configurable = true};
    if (member == Member::Getter || member == Member::Setter) {
      (member == Member::Getter ? descriptor.getter : descriptor.setter) = function;
    } else {
      descriptor = PropertyDescriptor::data(function, kHidden);
    }
    Object* owner = member == Member::Static ? constructor : constructor->prototype.get();
    TRY(owner->define_own(vm, key, descriptor, OnFailure::Throw));
    return {};
  });
}

Result<Value> make_instance(const Realm& realm, ClassId id, std::shared_ptr<void> object, size_t size) {
  return enter(realm.global(), [&](Core& core, Vm& vm, RawValue) -> RawResult<RawValue> {
    ClassConstructor* constructor = Classes::of(vm).find(id);
    if (constructor == nullptr) return vm.type_error("The C++ class is not defined in this realm: see define_class");
    auto* instance = make_object<Instance>(vm, constructor->prototype.get());
    instance->class_id = id;
    instance->owner.set(vm, instance, Owned::create(core, std::move(object)));
    vm.note_external(size);
    return instance;
  });
}

Result<const std::shared_ptr<void>*> read_instance(const Value& value, ClassId id) {
  const auto* instance = peek(value).as_if<Instance>();
  if (instance != nullptr && instance->class_id == id) return &instance->owner->object;
  Result<std::string> name = enter<std::string>(value, [&](Core&, Vm& vm, RawValue) -> RawResult<std::string> {
    ClassConstructor* constructor = Classes::of(vm).find(id);
    return constructor != nullptr ? constructor->name_in_message(vm) : "";
  });
  return mismatch(value, "an instance of " + (name && !name->empty() ? *name : "a C++ class"));
}

}  // namespace retrace::api::detail
