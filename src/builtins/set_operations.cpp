// The methods of a Set that take another set, or anything with `size`, `has` and `keys`. Where they may choose, they go
// over the smaller of the two. https://tc39.es/ecma262/#sec-set.prototype.union
#include <cmath>

#include "builtins/collection.h"

namespace retrace {

namespace {

// A visitor's answer. Stopping makes the whole visit give false.
constexpr bool kGoOn = true;

class Operands {
 public:
  // https://tc39.es/ecma262/#sec-getsetrecord
  static Result<Operands> read(Vm& vm, const Call& call) {
    Operands operands;
    operands.self = TRY(receiver_as<Set>(vm, call));
    if (!call[0].is_object()) return vm.type_error("{} is not a set-like object", call[0]);
    Object* other = operands.other_ = call[0].as_object();
    operands.other_size = std::trunc(TRY(to_number(vm, TRY(other->get(vm, Atom::size)))));
    if (std::isnan(operands.other_size)) return vm.type_error("The size of a set-like object must be a number");
    if (operands.other_size < 0) return vm.range_error("The size of a set-like object must not be negative");
    operands.has_ = TRY(require_callable(vm, TRY(other->get(vm, Atom::has))));
    operands.keys_ = TRY(require_callable(vm, TRY(other->get(vm, Atom::keys))));
    return operands;
  }

  double own_size() const { return static_cast<double>(self->size()); }

  Set* copy_of_self(Vm& vm) const {
    Set* copy = vm.make<Set>(Intrinsic::SetPrototype);
    copy->copy_from(vm, *self);
    return copy;
  }

  // Calls visit(key, whether the other has it) with each key of `set`.
  template <typename Visitor>
  Result<bool> probe_other(Vm& vm, const Set* set, Visitor visit) const {
    Set::Cursor cursor;
    while (const Value* entry = set->next(cursor)) {
      Value key = *entry;
      bool is_in_other = to_boolean(TRY(call_function(vm, has_, other_, key)));
      if (!TRY(Result<bool>(visit(key, is_in_other)))) return false;
    }
    return true;
  }

  Result<IteratorRecord> other_keys(Vm& vm) const { return get_iterator_from_method(vm, other_, keys_); }

  Set* self = nullptr;
  double other_size = 0;

 private:
  Object* other_ = nullptr;
  Value has_, keys_;
};

template <typename Visitor>
Result<bool> visit_keys(Vm& vm, IteratorRecord keys, Visitor visit) {
  for (;;) {
    Value key = TRY(iterator_step(vm, keys.iterator, keys.next));
    if (key.is_empty()) return true;
    if (TRY(Result<bool>(visit(key)))) continue;
    TRY(iterator_close(vm, keys.iterator));
    return false;
  }
}

Result<bool> add_if(Vm& vm, bool condition, Set* set, Value key) {
  if (condition) TRY(set->put(vm, key));
  return kGoOn;
}

bool remove_if(Vm& vm, bool condition, Set* set, Value key) {
  if (condition) set->remove(vm, key);
  return kGoOn;
}

Result<Value> set_union(Vm& vm, const Call& call) {
  Operands operands = TRY(Operands::read(vm, call));
  IteratorRecord keys = TRY(operands.other_keys(vm));
  Set* result = operands.copy_of_self(vm);
  TRY(visit_keys(vm, keys, [&](Value key) { return add_if(vm, true, result, key); }));
  return result;
}

Result<Value> set_intersection(Vm& vm, const Call& call) {
  Operands operands = TRY(Operands::read(vm, call));
  Set* result = vm.make<Set>(Intrinsic::SetPrototype);
  if (operands.own_size() <= operands.other_size) {
    TRY(operands.probe_other(vm, operands.self,
                             [&](Value key, bool is_shared) { return add_if(vm, is_shared, result, key); }));
  } else {
    TRY(visit_keys(vm, TRY(operands.other_keys(vm)),
                   [&](Value key) { return add_if(vm, operands.self->find(vm, key) != nullptr, result, key); }));
  }
  return result;
}

Result<Value> set_difference(Vm& vm, const Call& call) {
  Operands operands = TRY(Operands::read(vm, call));
  Set* result = operands.copy_of_self(vm);
  if (operands.own_size() <= operands.other_size) {
    TRY(operands.probe_other(vm, result,
                             [&](Value key, bool is_shared) { return remove_if(vm, is_shared, result, key); }));
  } else {
    TRY(visit_keys(vm, TRY(operands.other_keys(vm)), [&](Value key) { return remove_if(vm, true, result, key); }));
  }
  return result;
}

Result<Value> set_symmetric_difference(Vm& vm, const Call& call) {
  Operands operands = TRY(Operands::read(vm, call));
  IteratorRecord keys = TRY(operands.other_keys(vm));
  Set* result = operands.copy_of_self(vm);
  TRY(visit_keys(vm, keys, [&](Value key) {
    bool is_shared = operands.self->find(vm, key) != nullptr;
    remove_if(vm, is_shared, result, key);
    return add_if(vm, !is_shared, result, key);
  }));
  return result;
}

Result<Value> set_is_subset_of(Vm& vm, const Call& call) {
  Operands operands = TRY(Operands::read(vm, call));
  if (operands.own_size() > operands.other_size) return Value::boolean(false);
  return Value::boolean(TRY(operands.probe_other(vm, operands.self, [](Value, bool is_shared) { return is_shared; })));
}

Result<Value> set_is_superset_of(Vm& vm, const Call& call) {
  Operands operands = TRY(Operands::read(vm, call));
  if (operands.own_size() < operands.other_size) return Value::boolean(false);
  auto is_shared = [&](Value key) { return operands.self->find(vm, key) != nullptr; };
  return Value::boolean(TRY(visit_keys(vm, TRY(operands.other_keys(vm)), is_shared)));
}

Result<Value> set_is_disjoint_from(Vm& vm, const Call& call) {
  Operands operands = TRY(Operands::read(vm, call));
  if (operands.own_size() <= operands.other_size)
    return Value::boolean(
        TRY(operands.probe_other(vm, operands.self, [](Value, bool is_shared) { return !is_shared; })));
  auto is_foreign = [&](Value key) { return operands.self->find(vm, key) == nullptr; };
  return Value::boolean(TRY(visit_keys(vm, TRY(operands.other_keys(vm)), is_foreign)));
}

}  // namespace

constinit const PropertySpec kSetOperations[7]{
    method("union", set_union, 1),
    method("intersection", set_intersection, 1),
    method("difference", set_difference, 1),
    method("symmetricDifference", set_symmetric_difference, 1),
    method("isSubsetOf", set_is_subset_of, 1),
    method("isSupersetOf", set_is_superset_of, 1),
    method("isDisjointFrom", set_is_disjoint_from, 1),
};

}  // namespace retrace
