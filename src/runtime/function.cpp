#include "runtime/function.h"

#include <alloca.h>

#include <algorithm>

#include "runtime/code.h"
#include "runtime/named_properties.h"
#include "runtime/operations.h"

namespace retrace {

namespace {

using bytecode::FunctionInfo;
using bytecode::FunctionKind;

bool is_lazy_key(PropertyKey key) { return key == Atom::length || key == Atom::name || key == Atom::prototype; }

Object* materialized(Vm& vm, Object* closure) {
  static_cast<Closure*>(closure)->materialize(vm);
  return closure;
}

constexpr ExoticMethods kLazyClosureMethods{
    .get_own = [](Vm& vm, Object* closure, PropertyKey key) -> Result<Property> {
      return materialized(vm, closure)->ordinary_get_own(vm, key);
    },
    .define_own = [](Vm& vm, Object* closure, PropertyKey key, const PropertyDescriptor& descriptor) -> Result<bool> {
      return materialized(vm, closure)->ordinary_define_own(vm, key, descriptor);
    },
    .remove = [](Vm& vm, Object* closure, PropertyKey key) -> Result<bool> {
      return materialized(vm, closure)->ordinary_remove(vm, key);
    },
    .own_keys = [](Vm& vm, Object* closure,
                   RootedValues& key_words) { return materialized(vm, closure)->own_keys(vm, key_words); },
    .intercepts = is_lazy_key};

constexpr ObjectClass kLazyClosureClass{CellKind::Closure, sizeof(Closure), &kLazyClosureMethods};

Intrinsic function_prototype_for(const FunctionInfo& info) {
  if (info.is_generator) {
    return info.is_async ? Intrinsic::AsyncGeneratorFunctionPrototype : Intrinsic::GeneratorFunctionPrototype;
  }
  return info.is_async ? Intrinsic::AsyncFunctionPrototype : Intrinsic::FunctionPrototype;
}

// The first value of `prototype`, or null for a function that has none.
Object* create_prototype_for(Vm& vm, Closure* closure) {
  const FunctionInfo& info = *closure->code->info;
  Realm* realm = closure->code->realm;
  if (info.is_generator) {
    return make_object<Object>(
        vm, realm->intrinsic(vm, info.is_async ? Intrinsic::AsyncGeneratorPrototype : Intrinsic::GeneratorPrototype));
  }
  if (info.kind != FunctionKind::Normal || info.is_async) return nullptr;
  Object* prototype = make_object(vm, realm->shape_for(vm, kClassOf<Object>, Intrinsic::ObjectPrototype));
  add_named(vm, prototype, Atom::constructor, {closure, kHidden});
  return prototype;
}

// Guesses how many properties an instance will get, from the constructors along its prototype chain.
uint32_t expected_property_count(Vm& vm, const Code& constructor, Object* prototype) {
  constexpr uint32_t kUnknownCount = 4, kMaxDepth = 8;
  uint32_t count = constructor.body->this_property_count;
  for (uint32_t depth = 0; prototype != nullptr && depth < kMaxDepth; ++depth) {
    Value linked = find_named(vm, prototype, Atom::constructor).value;
    const Code* code = !linked.is_empty() && linked.is<Closure>() ? linked.as<Closure>()->code : nullptr;
    if (code != nullptr && code != &constructor)
      count += code->is_prepared() ? code->body->this_property_count : kUnknownCount;
    prototype = prototype->shape(vm)->prototype();
  }
  return count > 0 ? count : kUnknownCount;
}

Result<Object*> create_instance(Vm& vm, Code& constructor, Object* new_target) {
  Object* prototype = new_target->is<Closure>() ? static_cast<Closure*>(new_target)->usual_prototype(vm) : nullptr;
  if (prototype == nullptr) prototype = TRY(prototype_from_constructor(vm, new_target, Intrinsic::ObjectPrototype));
  return make_object(vm, instance_shape(vm, constructor, prototype));
}

[[gnu::noinline]] Result<Value> enter_other_realm(Vm& vm, const NativeFunction* function, const Call& call) {
  RealmScope scope(vm, function->realm);
  return function->entry(vm, call);
}

// Bound functions and proxies have no realm, and run in their caller's.
Result<Value> enter_native(Vm& vm, const NativeFunction* function, const Call& call) {
  TRY(vm.check_stack());
  if (function->realm != vm.realm && function->realm != nullptr) [[unlikely]]
    return enter_other_realm(vm, function, call);
  return function->entry(vm, call);
}

// Lays out the slots of a call: on the stack, unless there are many.
template <Entry Enter>
Result<Value> with_slots(Vm& vm, Value callee, Value receiver, std::span<const Value> arguments, Value new_target) {
  constexpr size_t kMaxOnStack = 62;
  size_t count = Call::kFirstArgument + arguments.size();
  auto fill_and_enter = [&](Value* slots) __attribute__((always_inline)) {
    slots[Call::kCalleeSlot] = callee;
    slots[Call::kThisSlot] = receiver;
    for (size_t index = 0; index < arguments.size(); ++index) slots[Call::kFirstArgument + index] = arguments[index];
    return Enter(vm, Call{slots, static_cast<uint32_t>(arguments.size()), new_target});
  };
  if (arguments.size() <= kMaxOnStack) return fill_and_enter(static_cast<Value*>(alloca(count * sizeof(Value))));
  RootedValues slots(vm);
  slots.resize(count);
  return fill_and_enter(slots.data());
}

}  // namespace

Shape* Closure::first_shape(Vm& vm, const Code& code) {
  return Shape::root(vm, kLazyClosureClass, code.realm->intrinsic(vm, function_prototype_for(*code.info)), 0);
}

Closure* Closure::create(Vm& vm, Code* code, Value scope) {
  auto* closure = make_object<Closure>(vm, code->closure_shape(vm));
  closure->flags = code->closure_flags();
  closure->code = code;
  closure->scope = scope;
  return closure;
}

void Closure::materialize(Vm& vm) {
  const Shape* lazy = shape(vm);
  if (!is_lazy_closure(*lazy)) return;
  set_shape(vm, Shape::root(vm, kClassOf<Closure>, lazy->prototype(), lazy->inline_capacity()));
  add_named(vm, this, Atom::length, {Value::integer(code->info->length), kConfigurable});
  add_named(vm, this, Atom::name, {String::from_utf8(vm, code->info->name), kConfigurable});
  if (Object* prototype = create_prototype_for(vm, this)) add_named(vm, this, Atom::prototype, {prototype, kWritable});
}

NativeFunction* NativeFunction::create(Vm& vm, const ObjectClass& object_class, Entry entry, String* name,
                                       uint32_t length) {
  Shape* shape = Shape::root(vm, object_class, vm.intrinsic(Intrinsic::FunctionPrototype), 2)
                     ->with_property(vm, Atom::length, kConfigurable)
                     ->with_property(vm, Atom::name, kConfigurable);
  auto* function = make_object<NativeFunction>(vm, shape);
  function->flags = kCallable;
  function->entry = entry;
  function->realm = vm.realm;
  function->slot(shape->location_of(0)).initialize(Value::integer(length));
  function->slot(shape->location_of(1)).initialize(name != nullptr ? name : String::empty_string());
  return function;
}

Result<Value> invoke(Vm& vm, const Call& call) {
  Value callee = call.slots[Call::kCalleeSlot];
  if (callee.is<Closure>()) return callee.as<Closure>()->code->entry(vm, call);
  if (!is_callable(callee)) [[unlikely]]
    return vm.type_error("{} is not a function", callee);
  TRY(vm.poll());  // A built-in may call another in a loop, with no bytecode in between.
  return enter_native(vm, callee.as<NativeFunction>(), call);
}

Result<Value> construct(Vm& vm, const Call& call) {
  Value callee = call.slots[Call::kCalleeSlot];
  if (!is_constructor(callee)) [[unlikely]]
    return vm.type_error("{} is not a constructor", callee);
  if (!callee.is<Closure>()) return enter_native(vm, callee.as<NativeFunction>(), call);

  Code* code = callee.as<Closure>()->code;
  if (code->info->kind == FunctionKind::DerivedConstructor) {
    call.slots[Call::kThisSlot] = Value::empty();
    return code->entry(vm, call);
  }
  if (!code->is_prepared()) TRY(code->prepare(vm));
  Object* instance = TRY(create_instance(vm, *code, call.new_target.as_object()));
  call.slots[Call::kThisSlot] = instance;
  Value result = TRY(code->entry(vm, call));
  return result.is_object() ? result : instance;
}

Result<Value> call_with_list(Vm& vm, Value callee, Value receiver, std::span<const Value> arguments) {
  return with_slots<invoke>(vm, callee, receiver, arguments, Value::undefined());
}

Result<Object*> construct_with_list(Vm& vm, Value callee, std::span<const Value> arguments, Value new_target) {
  return TRY(with_slots<construct>(vm, callee, Value::undefined(), arguments, new_target)).as_object();
}

// The prototype remembers the shape, so a base constructor serves any number of subclasses without a search.
Shape* instance_shape(Vm& vm, Code& constructor, Object* prototype) {
  if (Shape* known = Dictionary::instance_shape(*prototype->shape(vm))) [[likely]]
    return known;
  Shape* shape = Shape::root(vm, kClassOf<Object>, prototype, expected_property_count(vm, constructor, prototype));
  Shape* owner = prototype->shape(vm);
  Dictionary::instance_shape(*owner).set(vm, owner, shape);
  return shape;
}

}  // namespace retrace
