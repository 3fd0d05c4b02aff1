#include <unistd.h>

#include "builtins/spec.h"
#include "host/globals.h"
#include "host/output.h"
#include "interpreter/evaluate.h"
#include "runtime/array_buffer.h"

namespace retrace::host {

namespace {

Result<Value> test262_print(Vm& vm, const Call& call) {
  std::string line;
  for (size_t i = 0; i < call.count; ++i) line += (i > 0 ? " " : "") + TRY(to_string(vm, call[i]))->view(vm).to_utf8();
  TRY(print(vm, STDOUT_FILENO, line + '\n'));
  return Value::undefined();
}

Result<Value> create_realm(Vm& vm, const Call& /*call*/) {
  RealmScope scope(vm, Realm::create(vm));
  define_test262_globals(vm);
  return vm.realm->global->get(vm, vm.key("$262"));
}

Result<Value> detach_array_buffer(Vm& vm, const Call& call) {
  if (!call[0].is_kind(CellKind::ArrayBuffer)) return vm.type_error("{} is not an ArrayBuffer", call[0]);
  call[0].as<ArrayBuffer>()->detach();
  return Value::null();
}

// A built-in runs in its own realm, so this evaluates in the realm of its $262.
Result<Value> eval_script(Vm& vm, const Call& call) {
  return evaluate_script(vm, "<evalScript>", TRY(to_string(vm, call[0]))->view(vm).to_wtf8());
}

Result<Value> collect_garbage(Vm& vm, const Call& /*call*/) {
  vm.collect(gc::Collection::Full);
  return Value::undefined();
}

constexpr PropertySpec kTest262Properties[]{
    method("createRealm", create_realm, 0),
    method("detachArrayBuffer", detach_array_buffer, 1),
    method("evalScript", eval_script, 1),
    method("gc", collect_garbage, 0),
    computed("global", [](Vm& vm) -> Value { return vm.realm->global.get(); }),
};

Value create_print(Vm& vm, PropertyKey name) { return NativeFunction::create(vm, test262_print, name.as_name(), 1); }

Value create_test262(Vm& vm, PropertyKey /*name*/) {
  Object* object = Object::create(vm);
  define_properties(vm, object, kTest262Properties);
  return object;
}

}  // namespace

void define_test262_globals(Vm& vm) {
  vm.realm->global->define_lazily(vm, vm.key("print"), create_print);
  vm.realm->global->define_lazily(vm, vm.key("$262"), create_test262);
}

void define_gc_global(Vm& vm) {
  vm.realm->global->put_own(vm, vm.key("gc"), NativeFunction::create(vm, collect_garbage, vm.intern("gc"), 0));
}

}  // namespace retrace::host
