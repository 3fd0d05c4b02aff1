// Variables that do not live in registers: in scopes, in the global object, and in the objects of `with` and eval.
#include <algorithm>

#include "interpreter/execute.h"
#include "interpreter/fast_paths.h"
#include "runtime/scope_watch.h"

namespace retrace {

namespace {

using Declaration = bytecode::GlobalDeclaration;

Thrown not_defined(Vm& vm, PropertyKey name) { return vm.reference_error("{} is not defined", name); }

Thrown not_initialized(Vm& vm, PropertyKey name) {
  if (name.as_name()->flat_view() == "this") {
    return vm.reference_error(
        "Must call super constructor in derived class before accessing 'this' or returning from derived constructor");
  }
  return vm.reference_error("Cannot access '{}' before initialization", name);
}

Thrown assignment_to_constant(Vm& vm) { return vm.type_error("Assignment to constant variable."); }

void cache_global(Vm& vm, Code& code, bytecode::operand::Cache cache, GlobalCell* cell) {
  code.caches[cache].access.value = cell;
  vm.write_barrier(&code);
}

// Empty if there is no such variable.
Result<Value> find_global(Vm& vm, Code& code, PropertyKey name, bytecode::operand::Cache cache) {
  GlobalObject* global = code.realm->global;
  if (GlobalCell* cell = global->find_binding(vm, name)) {
    if (cell->value->is_empty()) return not_initialized(vm, name);
    cache_global(vm, code, cache, cell);
    return cell->value.get();
  }
  return TRY(global->has(vm, name)) ? global->get(vm, name) : Value::empty();
}

Attributes global_attributes(bool is_deletable) { return is_deletable ? kDefaultAttributes : kWritable | kEnumerable; }

// https://tc39.es/ecma262/#sec-globaldeclarationinstantiation, up to where it starts to create bindings.
Result<void> check_globals(Vm& vm, Code& code) {
  GlobalObject* global = code.realm->global;
  for (auto [kind, name] : code.body->globals) {
    if (kind == Declaration::Kind::BlockFunction) continue;
    PropertyKey key = code.key(name);
    bool clashes = global->find_lexical(vm, key) != nullptr;
    if (kind == Declaration::Kind::Let || kind == Declaration::Kind::Const) {
      Property existing = TRY(global->get_own(vm, key));
      clashes = clashes || (existing && !existing.is_configurable());
    }
    if (clashes) return vm.syntax_error("Identifier '{}' has already been declared", key);
  }
  for (auto [kind, name] : code.body->globals) {
    if (kind != Declaration::Kind::Function && kind != Declaration::Kind::Var) continue;
    PropertyKey key = code.key(name);
    Property existing = TRY(global->get_own(vm, key));
    if (!existing && !TRY(global->is_extensible(vm)))
      return vm.type_error("Cannot add property {}, object is not extensible", key);
    if (existing && kind == Declaration::Kind::Function && !existing.is_configurable() &&
        (existing.is_accessor() || !existing.is_writable() || !existing.is_enumerable())) {
      return vm.type_error("Cannot redefine property: {}", key);
    }
  }
  return {};
}

}  // namespace

Result<Value> execute(Vm& vm, Code& code, const op::NewScope& op, Value parent) {
  return FastPaths{vm, code}.complete(op, parent);
}

Result<Value> execute(Vm& vm, Code&, const op::CopyScope& op, Value scope) {
  auto* original = scope.as<Scope>();
  Scope* copy = Scope::create(vm, original->parent, op.size);
  std::copy_n(&original->slot(0), op.size, &copy->slot(0));
  return copy;
}

Result<Value> execute(Vm& vm, Code& code, const op::GetScoped& op, Value scope) {
  return FastPaths{vm, code}.complete(op, scope);
}

Result<Value> execute(Vm& vm, Code& code, const op::GetScopedConstant& op, Value scope) {
  return FastPaths{vm, code}.complete(op, scope);
}

Result<void> execute(Vm& vm, Code& code, const op::SetScoped& op, Value scope, Value value) {
  TRY_FAST(scope, value);
  note_variable_changes(vm, *FastPaths::scope_at(scope, op.depth), op.slot);
  code.feedback_at(&op) = kDidOnce;
  return FastPaths{vm, code}.complete(op, scope, value);
}

Result<void> execute(Vm& vm, Code& code, const op::CheckInitialized& op, Value value) {
  TRY_FAST(value);
  return not_initialized(vm, code.key(op.name));
}

Result<Value> execute(Vm& vm, Code& code, const op::GetGlobal& op) {
  TRY_FAST();
  Value value = TRY(find_global(vm, code, code.key(op.name), op.cache));
  if (value.is_empty()) return not_defined(vm, code.key(op.name));
  return value;
}

Result<Value> execute(Vm& vm, Code& code, const op::GetGlobalOrUndefined& op) {
  TRY_FAST();
  Value value = TRY(find_global(vm, code, code.key(op.name), op.cache));
  return value.is_empty() ? Value::undefined() : value;
}

Result<void> execute(Vm& vm, Code& code, const op::SetGlobal& op, Value value) {
  TRY_FAST(value);
  GlobalObject* global = code.realm->global;
  PropertyKey name = code.key(op.name);
  if (GlobalCell* cell = global->find_binding(vm, name)) {
    if (cell->value->is_empty()) return not_initialized(vm, name);
    if ((cell->flags & kWritable) != 0) {
      cell->write(vm, value);
      cache_global(vm, code, op.cache, cell);
      return {};
    }
    if ((cell->flags & GlobalCell::kLexical) != 0) return assignment_to_constant(vm);
  } else if (is_strict_at(code, &op) && !TRY(global->has(vm, name))) {
    return not_defined(vm, name);
  }
  TRY(global->set(vm, name, value, global, on_failure_at(code, &op)));
  return {};
}

Result<Value> execute(Vm& vm, Code& code, const op::DeleteGlobal& op) {
  GlobalObject* global = code.realm->global;
  PropertyKey name = code.key(op.name);
  return Value::boolean(global->find_lexical(vm, name) == nullptr &&
                        TRY(global->remove(vm, name, OnFailure::ReturnFalse)));
}

Result<void> execute(Vm& vm, Code& code, const op::DeclareGlobals& op) {
  TRY(check_globals(vm, code));
  GlobalObject* global = code.realm->global;
  auto undefined = PropertyDescriptor::data(Value::undefined(), global_attributes(op.deletable != 0));
  for (auto [kind, name] : code.body->globals) {
    PropertyKey key = code.key(name);
    if (kind == Declaration::Kind::Let || kind == Declaration::Kind::Const) {
      global->declare_lexical(vm, key, kind == Declaration::Kind::Const);
    } else if (global->find_lexical(vm, key) == nullptr && !TRY(global->get_own(vm, key))) {
      TRY(global->define_own(vm, key, undefined, OnFailure::ReturnFalse));
    }
  }
  return {};
}

Result<void> execute(Vm& vm, Code& code, const op::InitializeGlobalLexical& op, Value value) {
  GlobalCell* cell = code.realm->global->find_lexical(vm, code.key(op.name));
  cell->value.set(vm, cell, value);
  if (Watchpoint* watchpoint = cell->watchpoint) {
    cell->watchpoint.initialize(nullptr);
    watchpoint->fire(vm);
  }
  return {};
}

// https://tc39.es/ecma262/#sec-createglobalfunctionbinding
Result<void> execute(Vm& vm, Code& code, const op::InitializeGlobalFunction& op, Value value) {
  GlobalObject* global = code.realm->global;
  PropertyKey name = code.key(op.name);
  Property existing = TRY(global->get_own(vm, name));
  PropertyDescriptor descriptor{.value = value};
  if (!existing || existing.is_configurable())
    descriptor = PropertyDescriptor::data(value, global_attributes(op.deletable != 0));
  TRY(global->define_own(vm, name, descriptor, OnFailure::Throw));
  return {};
}

Result<void> execute(Vm& vm, Code& code, const op::SetGlobalBlockFunction& op, Value value) {
  GlobalObject* global = code.realm->global;
  PropertyKey name = code.key(op.name);
  if (global->find_lexical(vm, name) == nullptr) TRY(global->set(vm, name, value, global, OnFailure::ReturnFalse));
  return {};
}

Result<Value> execute(Vm& vm, Code&, const op::NewVariableObject&) { return Object::create(vm, nullptr); }

Result<void> execute(Vm& vm, Code& code, const op::DeclareVariable& op, Value object) {
  PropertyKey name = code.key(op.name);
  if (!object.as_object()->ordinary_get_own(vm, name)) object.as_object()->put_own(vm, name, Value::undefined());
  return {};
}

// https://tc39.es/ecma262/#sec-object-environment-records-hasbinding-n
Result<Value> execute(Vm& vm, Code& code, const op::HasBinding& op, Value object) {
  PropertyKey name = code.key(op.name);
  if (object.is_undefined()) {  // It stands for the global scope.
    GlobalObject* global = code.realm->global;
    return Value::boolean(global->find_binding(vm, name) != nullptr || TRY(global->has(vm, name)));
  }
  if (!TRY(object.as_object()->has(vm, name))) return Value::boolean(false);
  if (op.is_with == 0) return Value::boolean(true);
  Value unscopables = TRY(object.as_object()->get(vm, WellKnown::unscopables));
  return Value::boolean(!unscopables.is_object() || !to_boolean(TRY(unscopables.as_object()->get(vm, name))));
}

Result<Value> execute(Vm& vm, Code& code, const op::GetBinding& op, Value object) {
  PropertyKey name = code.key(op.name);
  if (TRY(object.as_object()->has(vm, name))) return object.as_object()->get(vm, name);
  if (is_strict_at(code, &op)) return not_defined(vm, name);
  return Value::undefined();
}

Result<void> execute(Vm& vm, Code& code, const op::SetBinding& op, Value object, Value value) {
  PropertyKey name = code.key(op.name);
  if (!TRY(object.as_object()->has(vm, name)) && is_strict_at(code, &op)) return not_defined(vm, name);
  TRY(object.as_object()->set(vm, name, value, object, on_failure_at(code, &op)));
  return {};
}

Result<void> execute(Vm& vm, Code& code, const op::ThrowStatic& op) {
  switch (static_cast<bytecode::StaticError>(op.error)) {
    case bytecode::StaticError::AssignToConstant:
      return assignment_to_constant(vm);
    case bytecode::StaticError::InvalidAssignmentTarget:
      return vm.reference_error("Invalid left-hand side in assignment");
    case bytecode::StaticError::DeleteSuper:
      return vm.reference_error("Unsupported reference to 'super'");
    case bytecode::StaticError::SuperCalledTwice:
      return vm.reference_error("Super constructor may only be called once");
    case bytecode::StaticError::IteratorHasNoThrow:
      return vm.type_error("The iterator does not provide a 'throw' method");
    case bytecode::StaticError::NotDefined:
      return not_defined(vm, code.key(op.name));
  }
  UNREACHABLE();
}

}  // namespace retrace
