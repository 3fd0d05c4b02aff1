#include "host/commonjs.h"

#include <array>

#include "host/files.h"
#include "host/library.h"
#include "runtime/conversions.h"
#include "runtime/vm.h"

namespace retrace::host {

namespace {

constexpr std::array<std::string_view, 5> kParameters{"exports", "require", "module", "__filename", "__dirname"};
constexpr size_t kExports = 0, kModule = 2;

Result<Value> require(Vm& vm, const Call& call) {
  std::string text = TRY(to_string(vm, call[0]))->view(vm).to_utf8();
  std::string_view name = text;
  if (name.starts_with("node:")) name.remove_prefix(5);
  if (is_public_library_module(name)) return require_library(vm, name);
  return vm.raise(Intrinsic::ErrorPrototype, "Cannot require {}: require() is not supported; use import", {call[0]});
}

std::array<Value, kParameters.size()> create_arguments(Vm& vm, std::string_view name, bool is_main) {
  String* filename = String::from_utf8(vm, name);
  String* directory = String::from_utf8(vm, directory_of(name));
  Object* exports = Object::create(vm);
  Object* module = Object::create(vm);
  module->put_own(vm, vm.key("id"), is_main ? String::from_code_unit(vm, '.') : filename);
  module->put_own(vm, vm.key("path"), directory);
  module->put_own(vm, vm.key("exports"), exports);
  module->put_own(vm, vm.key("filename"), filename);
  Object* function = NativeFunction::create(vm, require, vm.intern("require"), 1);
  if (is_main) function->put_own(vm, vm.key("main"), module);
  return {exports, function, module, filename, directory};
}

}  // namespace

Result<Object*> run_commonjs(Vm& vm, Code* code, bool is_main) {
  auto arguments = create_arguments(vm, code->source->name, is_main);
  TRY(call_with_list(vm, Closure::create(vm, code, Value::undefined()), arguments[kExports], arguments));
  return arguments[kModule].as_object();
}

void define_commonjs_globals(Vm& vm, const std::string& name) {
  auto arguments = create_arguments(vm, name, false);
  for (size_t i = 0; i < kParameters.size(); ++i) {
    vm.realm->global->put_own(vm, vm.key(kParameters[i]), arguments[i], kHidden);
  }
}

}  // namespace retrace::host
