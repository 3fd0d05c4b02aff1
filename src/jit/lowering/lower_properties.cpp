// Named properties. A shape guard makes an own property a load or a store, and watchpoints make an inherited one a
// constant. What an access does for a shape is decided by property_access.h, as it is for the inline caches.
#include "jit/lowering/lowering.h"
#include "runtime/typed_array.h"

namespace retrace::jit {

using Access = PropertyAccess::Kind;

bool Lowering::lower_property() {
  auto write_named = [&](QueryKind kind, bytecode::operand::Name index) {
    auto write_for = [&](Node* shape, Node* object) {
      return lower_write(try_ask(kind, shape, name(index)), object, in_[1].node);
    };
    return (!is_better_probed() && dispatch_on_shape(in_[0], write_for)) ||
           probe_for_write(name(index), kind == QueryKind::Set ? PropertyQuestion::Set : PropertyQuestion::Define);
  };
  switch (instruction_->opcode) {
    case Opcode::GetNamed:
      return lower_get(name(instruction_->as<op::GetNamed>().name));
    case Opcode::GetLength:
      return lower_get_length();
    case Opcode::SetNamed:
      return write_named(QueryKind::Set, instruction_->as<op::SetNamed>().name);
    case Opcode::DefineNamed:
      return write_named(QueryKind::Define, instruction_->as<op::DefineNamed>().name);
    case Opcode::GetElement:
      return lower_keyed() || lower_get_element();
    case Opcode::SetElement:
      return lower_keyed() || lower_set_element();
    case Opcode::Define:
      return static_cast<bytecode::DefineKind>(instruction_->as<op::Define>().kind) == bytecode::DefineKind::Field &&
             lower_set_element();
    case Opcode::HasProperty:
      if (site_->is_generic() || !in_[0].is(types::kNumber) || !in_[1].is(types::kObject)) return false;
      load_present_element(guarded(in_[1], types::kObject), as_index(in_[0]));
      return give(ir_.boolean(true));
    case Opcode::GetPrivate:
    case Opcode::SetPrivate:
    case Opcode::DefinePrivate:
      return lower_keyed();
    case Opcode::GetPrototype:
      return dispatch_on_shape(in_[0], [&](Node* shape, Node*) {
        std::optional<Answer> prototype = try_ask(QueryKind::PrototypeOf, shape);
        return prototype && give(prototype->value);
      });
    case Opcode::GetSuper: {
      bool are_known = cell_of(in_[0].node) != nullptr && cell_of(in_[1].node) != nullptr;
      return are_known && !site_->is_generic() && in_[0].is(types::kObject) &&
             in_[1].is(types::kString | types::kSymbol) &&
             lower_read(try_ask(QueryKind::GetInherited, in_[0].node, in_[1].node), in_[2].node);
    }
    default:
      return false;
  }
}

bool Lowering::lower_get(Node* key) {
  for (auto [types, prototype] :
       {std::pair(types::kString, Intrinsic::StringPrototype), std::pair(types::kNumber, Intrinsic::NumberPrototype)}) {
    if (!in_[0].is(types) || site_->is_generic() || cell_of(key) == atom(Atom::length)) continue;
    Node* receiver = guarded(in_[0], types);
    return lower_read(
        try_ask(QueryKind::GetInherited, ask(QueryKind::Intrinsic, nullptr, static_cast<uint32_t>(prototype)), key),
        receiver);
  }
  auto read_for = [&](Node* shape, Node* object) { return lower_read(try_ask(QueryKind::Get, shape, key), object); };
  return (!is_better_probed() && dispatch_on_shape(in_[0], read_for)) || probe_for_read(key);
}

// A function that has met two shapes at one place will soon meet more.
bool Lowering::is_better_probed() {
  return trace_ == nullptr && site_->shapes.count() > 1 && !site_->has(Site::kIrregular) &&
         known_shape(in_[0].node)[0] == nullptr;
}

bool Lowering::probe_for_read(Node* key) {
  if ((in_[0].types & types::kObject) == 0) return false;
  Node* tag = ask(QueryKind::AccessTag, key, static_cast<uint32_t>(PropertyQuestion::Get));
  auto probe = [&](Node* cell) { return ir_.emit(Op::LoadProperty, {cell, load_shape(cell), tag}); };
  if (!site_->is_generic() && !site_->has(Site::kIrregular) && in_[0].is(types::kObject))
    return give(ir_.guard_type(probe(guarded(in_[0], types::kCell)), types::kValue));
  return attempt([&](auto require) {
    if (!require(has_type(in_[0].node, types::kCell))) return;
    Node* value = probe(ir_.pin(ir_.box(in_[0].node), types::kCell));
    if (require(has_type(value, types::kValue))) give(ir_.pin(value, types::kValue));
  });
}

bool Lowering::probe_for_write(Node* key, PropertyQuestion question) {
  if ((in_[0].types & types::kObject) == 0 || site_->has(Site::kIrregular)) return false;
  Node* tag = ask(QueryKind::AccessTag, key, static_cast<uint32_t>(question));
  Node* value = ir_.box(in_[1].node);
  auto probe = [&](Node* cell) { return ir_.emit(Op::StoreProperty, {cell, load_shape(cell), tag, value}); };
  if (!site_->is_generic() && in_[0].is(types::kObject)) {
    Node* cell = guarded(in_[0], types::kCell);
    ir_.guard(probe(cell));  // If that fails, it has changed nothing.
    write_barrier(cell, value);
    return proceed();
  }
  return attempt([&](auto require) {
    if (!require(has_type(in_[0].node, types::kCell))) return;
    Node* cell = ir_.pin(ir_.box(in_[0].node), types::kCell);
    if (!require(probe(cell))) return;
    write_barrier(cell, value);
    proceed();
  });
}

bool Lowering::lower_get_length() {
  if (in_[0].is(types::kString)) return give(string_length(guarded(in_[0], types::kString)));
  return dispatch_on_shape(in_[0], [&](Node* shape, Node* object) {
    CellKind kind = cell_of<Shape>(shape)->object_class().kind;
    if (kind == CellKind::Array) return !cell_of<Shape>(shape)->is_sparse() && give(load_length(load_elements(object)));
    std::optional<Answer> found = try_ask(QueryKind::Get, shape, constant(atom(Atom::length)));
    bool is_typed_length = kind == CellKind::TypedArray && found && found->access.kind == Access::Accessor &&
                           is_native(cell_of(found->value), NativeId::TypedArrayLength);
    return is_typed_length ? give(ir_.emit(Op::LoadTypedLength, {object}, offsetof(TypedArray, length)))
                           : lower_read(found, object);
  });
}

// A symbol or a private name that has always been the same one is as good as a name.
bool Lowering::lower_keyed() {
  if (site_->is_generic() || site_->sole_key() == nullptr) return false;
  Opcode opcode = instruction_->opcode;
  if (opcode == Opcode::DefinePrivate &&
      static_cast<bytecode::PrivateKind>(instruction_->as<op::DefinePrivate>().kind) != bytecode::PrivateKind::Field) {
    return false;
  }
  Node* key = guard_identity(in_[1].node, site_->key);
  return dispatch_on_shape(in_[0], [&](Node* shape, Node* object) {
    if (result_of(*instruction_)) return lower_read(try_ask(QueryKind::Get, shape, key), object);
    return lower_write(try_ask(opcode == Opcode::DefinePrivate ? QueryKind::DefinePrivate : QueryKind::Set, shape, key),
                       object, in_[2].node);
  });
}

Node* Lowering::slot_base(Node* object, SlotLocation location) {
  return location.is_inline ? object : ir_.emit(Op::LoadOverflow, {object}, offsetof(Object, overflow_));
}

Node* Lowering::load_slot(Node* object, SlotLocation location) {
  return ir_.emit(Op::LoadSlot, {slot_base(object, location), object}, location.offset);
}

bool Lowering::lower_read(const std::optional<Answer>& found, Node* receiver) {
  if (!found) return false;
  if (found->access.kind == Access::Accessor) return call_known({found->value, receiver});
  return give(found->access.kind == Access::OwnSlot ? load_slot(receiver, found->access.location()) : found->value);
}

bool Lowering::lower_write(const std::optional<Answer>& found, Node* object, Node* value) {
  if (!found) return false;
  const AccessFacts& access = found->access;
  if (access.kind == Access::Accessor) return call_known({found->value, object, {&value, 1}});
  if (access.grows) ir_.emit(Op::GrowOverflow, {object});
  value = ir_.box(value);
  ir_.emit(Op::StoreSlot, {slot_base(object, access.location()), value}, access.offset);
  // A shared shape is never young, so this needs no barrier.
  if (access.kind == Access::AddSlot) ir_.emit(Op::StoreShape, {object, found->value}, offsetof(Cell, shape_id));
  write_barrier(object, value);
  return proceed();
}

}  // namespace retrace::jit
