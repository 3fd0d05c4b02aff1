#include "host/library.h"

#include "bytecode/image.h"
#include "host/bindings/registry.h"
#include "host/host.h"
#include "runtime/code.h"
#include "runtime/conversions.h"

extern "C" const uint8_t retrace_library_image[];

namespace retrace::host {

namespace {

constexpr std::string_view kPrefix = "node:";
constexpr bytecode::Image kImage(retrace_library_image);

bool is_public(std::string_view name) { return !name.starts_with("internal/"); }

// The newer built-ins leave their plain names to packages.
bool needs_prefix(std::string_view name) {
  return name == "ffi" || name == "sea" || name == "sqlite" || name.starts_with("test");
}

Result<Value> require(Vm& vm, const Call& call) {
  return require_library(vm, TRY(to_string(vm, call[0]))->view(vm).to_utf8());
}

Result<Value> binding(Vm& vm, const Call& call) {
  return get_binding(vm, TRY(to_string(vm, call[0]))->view(vm).to_utf8());
}

Code* load_code(Vm& vm, size_t index) {
  auto* source = vm.make_managed<Source>();
  source->name.append(kPrefix).append(kImage.name(index));
  source->text = kImage.text(index);
  source->load_built_body = [](bytecode::FunctionInfo& function) { kImage.load_body(function); };
  source->top_level = kImage.load(index).function;
  return Code::create(vm, vm.realm, source, source->top_level.get());
}

Result<void> run_module(Vm& vm, Host& host, size_t index, PropertyKey exports_key) {
  if (host.require == nullptr) {
    host.require = NativeFunction::create(vm, require, vm.intern("require"), 1);
    vm.write_barrier(&host);
    host.binding = NativeFunction::create(vm, binding, vm.intern("binding"), 1);
    vm.write_barrier(&host);
  }
  Object* exports = Object::create(vm);
  Object* module = Object::create(vm);
  module->put_own(vm, exports_key, exports);
  host.modules[index] = module;
  vm.write_barrier(&host);
  Closure* function = Closure::create(vm, load_code(vm, index), Value::undefined());
  if (!call_function(vm, function, exports, exports, host.require, module, host.binding).threw()) return {};
  host.modules[index] = nullptr;  // It may have run out of stack, and can be tried again.
  return Thrown{};
}

}  // namespace

Result<Value> require_library(Vm& vm, std::string_view name) {
  std::optional<size_t> index = kImage.find(name);
  if (!index) return vm.raise(Intrinsic::ErrorPrototype, "No such built-in module: node:{}", {name});
  Host& host = Host::of(vm);
  host.modules.resize(kImage.size());
  PropertyKey exports_key = vm.key("exports");
  if (host.modules[*index] == nullptr) TRY(run_module(vm, host, *index, exports_key));
  return host.modules[*index]->get(vm, exports_key);
}

Result<Value> library_export(Vm& vm, std::string_view module, std::string_view name) {
  return TRY(require_library(vm, module)).as_object()->get(vm, vm.key(name));
}

bool is_library_loaded(Vm& vm, std::string_view name) {
  const std::vector<Object*>& modules = Host::of(vm).modules;
  std::optional<size_t> index = modules.empty() ? std::nullopt : kImage.find(name);
  return index && modules[*index] != nullptr;
}

std::optional<std::string_view> builtin_module(std::string_view specifier) {
  bool has_prefix = specifier.starts_with(kPrefix);
  std::string_view name = specifier.substr(has_prefix ? kPrefix.size() : 0);
  if (!is_public(name) || (needs_prefix(name) && !has_prefix) || !kImage.find(name)) return std::nullopt;
  return name;
}

std::vector<std::string> builtin_specifiers() {
  std::vector<std::string> specifiers;
  for (bool with_prefix : {false, true}) {
    for (size_t index = 0; index < kImage.size(); ++index) {
      std::string_view name = kImage.name(index);
      if (is_public(name) && needs_prefix(name) == with_prefix)
        specifiers.emplace_back(with_prefix ? kPrefix : "").append(name);
    }
  }
  return specifiers;
}

Thrown throw_coded(Vm& vm, std::string_view code, std::string_view message, Intrinsic type) {
  return vm.throw_value(TRY(call_library(vm, "internal/errors", "codedError", vm.intrinsic(type),
                                         String::from_utf8(vm, code), String::from_utf8(vm, message))));
}

}  // namespace retrace::host
