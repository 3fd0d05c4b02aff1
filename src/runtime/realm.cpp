#include "runtime/realm.h"

#include "runtime/vm.h"

namespace retrace {

Realm* Realm::create(Vm& vm) {
  auto* realm = make_cell<Realm>(vm);
  RealmScope scope(vm, realm);
  realm->global.set(vm, realm, GlobalObject::create(vm));
  vm.hooks.define_globals(vm, realm->global);
  return realm;
}

void Realm::register_intrinsic(Vm& vm, Intrinsic id, Object* object) {
  intrinsics_[static_cast<size_t>(id)].set(vm, this, object);
}

Object* Realm::create_intrinsic(Vm& vm, Intrinsic id) {
  RealmScope scope(vm, this);
  return vm.hooks.create_intrinsic(vm, id);
}

Shape* Realm::create_shape(Vm& vm, const ObjectClass& object_class, Intrinsic prototype) {
  // Plain objects and errors are expected to gain a few properties; other built-in instances seldom do.
  uint32_t capacity = object_class.kind == CellKind::Object ? 5 : object_class.kind == CellKind::Error ? 3 : 0;
  Shape* shape = Shape::root(vm, object_class, intrinsic(vm, prototype), capacity);
  shapes_[static_cast<size_t>(prototype)].set(vm, this, shape);
  return shape;
}

}  // namespace retrace
