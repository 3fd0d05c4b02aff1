// Named properties. A shape guard makes an own property a load or a store, and watchpoints make an inherited one a
// constant. What an access does for a shape is decided by property_access.h, as it is for the inline caches.
#include "jit/lowering/lowering.h"
#include "runtime/typed_array.h"

namespace retrace::jit {

using Access = PropertyAccess::Kind;

bool Lowering::lower_property() {
  auto write_with = [&](auto analyze, bytecode::operand::Name name) {
    return dispatch_on_shape(in_[0], [&](Shape* shape, Node* object) {
      return lower_write(analyze(vm_, shape, code().key(name)), object, in_[1].node);
    });
  };
  switch (instruction_->opcode) {
    case Opcode::GetNamed:
      return lower_get(code().key(instruction_->as<op::GetNamed>().name));
    case Opcode::GetLength:
      return lower_get_length();
    case Opcode::SetNamed:
      return write_with(analyze_set, instruction_->as<op::SetNamed>().name);
    case Opcode::DefineNamed:
      return write_with(analyze_define, instruction_->as<op::DefineNamed>().name);
    case Opcode::GetElement:
      return lower_keyed() || lower_get_element();
    case Opcode::SetElement:
      return lower_keyed() || lower_set_element();
    case Opcode::GetPrivate:
    case Opcode::SetPrivate:
    case Opcode::DefinePrivate:
      return lower_keyed();
    case Opcode::GetPrototype:
      return dispatch_on_shape(in_[0], [&](Shape* shape, Node*) {
        const ExoticMethods* exotic = shape->object_class().exotic;
        if (exotic != nullptr && exotic->get_prototype != nullptr) return false;
        return give(constant(shape->prototype() != nullptr ? Value(shape->prototype()) : Value::null()));
      });
    case Opcode::GetSuper: {
      Value base = constant_of(in_[0].node), name = constant_of(in_[1].node);
      if (site_->is_generic() || base.is_empty() || name.is_empty() || !base.is_object() || !name.is_string())
        return false;
      PropertyKey key = PropertyKey::from_string(vm_, name.as_string());
      return !key.is_index() && lower_read(analyze_inherited(vm_, base.as_object(), key), in_[2].node);
    }
    default:
      return false;
  }
}

bool Lowering::lower_get(PropertyKey key) {
  for (auto [types, prototype] :
       {std::pair(types::kString, Intrinsic::StringPrototype), std::pair(types::kNumber, Intrinsic::NumberPrototype)}) {
    if (!in_[0].is(types) || key == Atom::length) continue;
    return lower_read(analyze_inherited(vm_, code().realm->intrinsic(vm_, prototype), key), guarded(in_[0], types));
  }
  return dispatch_on_shape(
      in_[0], [&](Shape* shape, Node* object) { return lower_read(analyze_get(vm_, shape, key), object); });
}

bool Lowering::lower_get_length() {
  if (in_[0].is(types::kString)) return give(string_length(guarded(in_[0], types::kString)));
  return dispatch_on_shape(in_[0], [&](Shape* shape, Node* object) {
    CellKind kind = shape->object_class().kind;
    if (kind == CellKind::Array) return !shape->is_sparse() && give(load_length(load_elements(object)));
    PropertyAccess access = analyze_get(vm_, shape, Atom::length);
    if (kind != CellKind::TypedArray || access.kind != Access::Accessor ||
        !is_native(access.value, NativeId::TypedArrayLength)) {
      return lower_read(access, object);
    }
    assume(access.watch);
    return give(ir_.emit(Op::LoadTypedLength, {object}, offsetof(TypedArray, length)));
  });
}

// A symbol or a private name that has always been the same one is as good as a name.
bool Lowering::lower_keyed() {
  if (site_->is_generic() || site_->key == nullptr) return false;
  PropertyKey key = static_cast<Symbol*>(site_->key);
  guard_identity(in_[1].node, site_->key);
  return dispatch_on_shape(in_[0], [&](Shape* shape, Node* object) {
    switch (instruction_->opcode) {
      case Opcode::GetElement:
      case Opcode::GetPrivate:
        return lower_read(analyze_get(vm_, shape, key), object);
      case Opcode::DefinePrivate:
        return static_cast<bytecode::PrivateKind>(instruction_->as<op::DefinePrivate>().kind) ==
                   bytecode::PrivateKind::Field &&
               lower_write(analyze_private_field(vm_, shape, key), object, in_[2].node);
      default:
        return lower_write(analyze_set(vm_, shape, key), object, in_[2].node);
    }
  });
}

Node* Lowering::slot_base(Node* object, SlotLocation location) {
  return location.is_inline ? object : ir_.emit(Op::LoadOverflow, {object}, offsetof(Object, overflow_));
}

Node* Lowering::load_slot(Node* object, SlotLocation location) {
  return ir_.emit(Op::LoadSlot, {slot_base(object, location), object}, location.offset);
}

bool Lowering::call_accessor(const PropertyAccess& access, Node* receiver, std::span<Node* const> arguments) {
  std::optional<uint32_t> inlined = inlined_context(access.value);
  if (!inlined) return false;
  assume(access.watch);
  return enter(*inlined, constant(access.value), receiver, arguments);
}

bool Lowering::lower_read(const PropertyAccess& access, Node* receiver) {
  switch (access.kind) {
    case Access::OwnSlot:
      return give(load_slot(receiver, access.location));
    case Access::Constant:
      return assume(access.watch), give(constant(access.value));
    case Access::Accessor:
      return call_accessor(access, receiver, {});
    default:
      return false;
  }
}

bool Lowering::lower_write(const PropertyAccess& access, Node* object, Node* value) {
  if (access.kind == Access::Accessor) return call_accessor(access, object, {&value, 1});
  if (access.kind != Access::OwnSlot && access.kind != Access::AddSlot) return false;
  assume(access.watch);
  if (access.grows) ir_.emit(Op::GrowOverflow, {object});
  value = ir_.box(value);
  ir_.emit(Op::StoreSlot, {slot_base(object, access.location), value}, access.location.offset);
  // A shared shape is never young, so this needs no barrier.
  if (access.kind == Access::AddSlot)
    ir_.emit(Op::StoreShape, {object, shape_id(access.new_shape)}, offsetof(Cell, shape_id));
  write_barrier(object, value);
  return proceed();
}

}  // namespace retrace::jit
