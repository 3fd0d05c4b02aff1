// Each global variable lives in a cell of its own, which code holds on to, so an access is one load or store. The
// global object's properties and the top-level `let`, `const` and `class` bindings of scripts are both such cells.
#pragma once

#include "runtime/object.h"
#include "runtime/watchpoint.h"

namespace retrace {

struct GlobalCell : CellOf<CellKind::GlobalCell> {
  // The low bits of `flags` are the Attributes.
  static constexpr uint16_t kLexical = 0x100;
  static constexpr uint16_t kMutated = 0x200;  // Overwritten before, and writable: a store needs only its barrier.

  bool is_mutated() const { return (flags & kMutated) != 0; }
  // Stores into a writable cell that holds a value. Replacing the `undefined` that a `var` starts with leaves it
  // constant; any other change makes it mutated. Either way, if it was constant, the watchpoint fires.
  void write(Vm& vm, Value new_value);
  // Makes a writable cell mutated before it is.
  void expect_mutation(Vm& vm);
  // Holds while the name keeps meaning this cell with these flags, and, unless it is mutated, this value.
  Watchpoint* watch(Vm& vm);

  // Empty, with kMutated clear, unless this is an initialized data binding that its name still means: so in the
  // temporal dead zone, and once deleted, shadowed by a lexical binding or turned into an accessor.
  Field<Value> value;
  Field<Watchpoint*> watchpoint;
};

extern const ExoticMethods kGlobalObjectMethods;

class Realm;

// The slot of a data property holds its GlobalCell, or else the Factory that has yet to run.
class GlobalObject : public CellOf<CellKind::Global, Object> {
 public:
  static constexpr const ExoticMethods* kExotic = &kGlobalObjectMethods;

  static GlobalObject* create(Vm& vm);  // For the current realm.

  // The cell that an identifier means: its lexical binding, else an own data property. Null if there is neither.
  GlobalCell* find_binding(Vm& vm, PropertyKey name);
  GlobalCell* find_property(Vm& vm, PropertyKey name);  // Likewise, among the own data properties alone.
  GlobalCell* find_lexical(Vm& vm, PropertyKey name);
  GlobalCell* declare_lexical(Vm& vm, PropertyKey name, bool is_const);

  // A property whose value is made when it is first touched, as all the built-ins are.
  using Factory = Value (*)(Vm&, PropertyKey name);
  void define_lazily(Vm& vm, PropertyKey name, Factory factory, Attributes attributes = kHidden);

  // Object::ordinary_get_own and Object::put_own, through the cells.
  Property read(Vm& vm, PropertyKey key);
  void put(Vm& vm, PropertyKey key, Property property);

 private:
  Value force(Vm& vm, PropertyKey key, const ShapeEntry& entry);

  Field<Realm*> realm_;
  Field<Object*> lexicals_;  // Cells by name.
};

}  // namespace retrace
