// `arguments` and rest parameters. https://tc39.es/ecma262/#sec-arguments-exotic-objects
//
// An unmapped arguments object is an ordinary object with dense elements. A mapped one is sparse, like every object
// that is exotic about indices, and its internal methods keep the arguments in a list of their own.
#include <algorithm>

#include "interpreter/execute.h"
#include "interpreter/fast_paths.h"
#include "interpreter/mapped_arguments.h"
#include "runtime/elements.h"

namespace retrace {

namespace {

extern const ExoticMethods kMappedArgumentsMethods;

struct Parameters : Record {
  struct Entry {
    Field<Value> value;  // Unless it is mapped. Empty once deleted.
    size_t scope_slot;   // Or FunctionBody::kUnmapped.
    alignas(8) Attributes attributes;

    bool is_mapped() const { return scope_slot != bytecode::FunctionBody::kUnmapped; }
  };

  std::span<Entry> entries() { return {reinterpret_cast<Entry*>(this + 1), count}; }
  Entry* find(PropertyKey key) {
    return key.is_index() && key.as_index() < count ? &entries()[key.as_index()] : nullptr;
  }
  Property read(const Entry& entry) const {
    return {entry.is_mapped() ? scope->slot(entry.scope_slot) : entry.value, entry.attributes};
  }

  Scope* scope;
  size_t count;
};

struct UnmappedArguments : CellOf<CellKind::Arguments, Object> {};

struct MappedArguments : CellOf<CellKind::MappedArguments, Object> {
  static constexpr const ExoticMethods* kExotic = &kMappedArgumentsMethods;

  Field<Parameters*> parameters;
};

Parameters& parameters_of(Object* object) { return *static_cast<MappedArguments*>(object)->parameters.get(); }

Result<Property> mapped_get_own(Vm& vm, Object* object, PropertyKey key) {
  Parameters& parameters = parameters_of(object);
  const Parameters::Entry* entry = parameters.find(key);
  return entry != nullptr ? parameters.read(*entry) : object->ordinary_get_own(vm, key);
}

Result<Value> mapped_get(Vm& vm, Object* object, PropertyKey key, Value receiver) {
  Value own = key.is_index() ? peek_mapped_argument(object, key.as_index()) : Value::empty();
  return own.is_empty() ? object->ordinary_get(vm, key, receiver) : own;
}

Result<bool> mapped_define_own(Vm& vm, Object* object, PropertyKey key, const PropertyDescriptor& descriptor) {
  Parameters& parameters = parameters_of(object);
  Parameters::Entry* entry = parameters.find(key);
  if (entry == nullptr) return object->ordinary_define_own(vm, key, descriptor);
  Property merged = merge_descriptor(vm, parameters.read(*entry), object->shape(vm)->is_extensible(), descriptor);
  if (!merged) return false;
  if (entry->is_mapped() && !merged.is_accessor())
    parameters.scope->slot(entry->scope_slot).set(vm, parameters.scope, merged.value);
  if (merged.is_accessor() || !merged.is_writable()) entry->scope_slot = bytecode::FunctionBody::kUnmapped;
  entry->value.set(vm, &parameters, merged.value);
  entry->attributes = merged.attributes;
  return true;
}

Result<bool> mapped_remove(Vm& vm, Object* object, PropertyKey key) {
  Parameters::Entry* entry = parameters_of(object).find(key);
  if (entry == nullptr) return object->ordinary_remove(vm, key);
  if ((entry->attributes & kConfigurable) == 0) return false;
  *entry = {{}, bytecode::FunctionBody::kUnmapped, kConfigurable};
  return true;
}

Result<void> mapped_own_keys(Vm& vm, Object* object, RootedValues& key_words) {
  Parameters& parameters = parameters_of(object);
  for (uint32_t index = 0; index < parameters.count; ++index) {
    if (parameters.read(parameters.entries()[index])) key_words.push_back(PropertyKey::from_index(index).word());
  }
  object->ordinary_own_keys(vm, key_words);
  return {};
}

constinit const ExoticMethods kMappedArgumentsMethods{
    .get_own = mapped_get_own,
    .define_own = mapped_define_own,
    .get = mapped_get,
    .remove = mapped_remove,
    .own_keys = mapped_own_keys,
    .intercepts = [](PropertyKey) { return false; },
};

struct ArgumentsState : Record {
  Field<Shape*> strict_shape, sloppy_shape, mapped_shape;
  Field<Accessor*> forbidden_callee;
};

ArgumentsState& state_of(Vm& vm) { return vm.realm->state<ArgumentsState>(vm, Realm::State::Arguments); }

template <typename T>
Shape* shape_for(Vm& vm, Field<Shape*>& shape, Attributes callee) {
  if (shape.get() == nullptr) [[unlikely]] {
    Shape* made = Shape::root(vm, kClassOf<T>, vm.intrinsic(Intrinsic::ObjectPrototype), 3)
                      ->with_property(vm, Atom::length, kHidden)
                      ->with_property(vm, Atom::callee, callee)
                      ->with_property(vm, WellKnown::iterator, kHidden);
    shape.set(vm, &state_of(vm), made);
  }
  return shape;
}

// With its named properties, and no elements yet.
template <typename T>
T* create_arguments(Vm& vm, const Shape* shape, const Call& call, Value callee) {
  Value values = vm.intrinsic(Intrinsic::ArrayValues);
  T* object = make_object<T>(vm, shape);
  object->slot(shape->location_of(0)).initialize(Value::integer(call.count));
  object->slot(shape->location_of(1)).initialize(callee);
  object->slot(shape->location_of(2)).initialize(values);
  return object;
}

Object* create_unmapped(Vm& vm, const Shape* shape, const Call& call, Value callee) {
  auto* object = create_arguments<UnmappedArguments>(vm, shape, call, callee);
  if (call.count == 0) return object;
  allocate_elements(vm, object, call.count);
  object->elements_header().length = call.count;
  for (uint32_t index = 0; index < call.count; ++index) object->elements_[index] = call[index];
  return object;
}

}  // namespace

Value peek_mapped_argument(Object* object, uint64_t index) {
  if (object->kind != CellKind::MappedArguments || index >= parameters_of(object).count) return Value::empty();
  Parameters& parameters = parameters_of(object);
  Property own = parameters.read(parameters.entries()[index]);
  return own.is_accessor() ? Value::empty() : own.value;
}

Shape* arguments_shape(Vm& vm, bool has_callee) {
  return has_callee ? shape_for<UnmappedArguments>(vm, state_of(vm).sloppy_shape, kHidden)
                    : shape_for<UnmappedArguments>(vm, state_of(vm).strict_shape, kAccessor);
}

Accessor* forbidden_callee(Vm& vm) {
  ArgumentsState& state = state_of(vm);
  if (state.forbidden_callee.get() == nullptr) [[unlikely]] {
    Value thrower = vm.intrinsic(Intrinsic::ThrowTypeError);
    state.forbidden_callee.set(vm, &state, Accessor::create(vm, thrower, thrower));
  }
  return state.forbidden_callee;
}

Result<Value> execute(Vm& vm, Code&, const op::NewArguments&) {
  return create_unmapped(vm, arguments_shape(vm, false), *vm.top_frame->call, forbidden_callee(vm));
}

Result<Value> execute(Vm& vm, Code& code, const op::NewMappedArguments&, Value scope) {
  const Call& call = *vm.top_frame->call;
  const std::vector<uint32_t>& slots = code.body->parameter_slots;
  uint32_t count = call.count;
  if (count == 0 || slots.empty()) return create_unmapped(vm, arguments_shape(vm, true), call, call.callee());

  Shape* shape = shape_for<MappedArguments>(vm, state_of(vm).mapped_shape, kHidden);
  auto* object = create_arguments<MappedArguments>(vm, shape, call, call.callee());
  auto* parameters = make_cell<Parameters>(vm, count * sizeof(Parameters::Entry));
  parameters->scope = scope.as_if<Scope>();
  if (parameters->scope != nullptr) parameters->scope->flags = 0;  // Stores through the object are not watched.
  parameters->count = count;
  for (uint32_t index = 0; index < count; ++index) {
    Parameters::Entry& entry = parameters->entries()[index];
    entry.value.initialize(call[index]);
    entry.scope_slot = index < slots.size() ? slots[index] : bytecode::FunctionBody::kUnmapped;
    entry.attributes = kDefaultAttributes;
  }
  object->parameters.set(vm, object, parameters);
  return object;
}

Result<Value> execute(Vm& vm, Code&, const op::NewRestArray& op) {
  return Array::create(vm, vm.top_frame->call->arguments(op.first));
}

}  // namespace retrace
