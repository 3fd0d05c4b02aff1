// Finding, reading and parsing the modules of a graph, and the instructions that reach them.
#include "interpreter/module.h"

#include <map>
#include <unordered_set>

#include "interpreter/evaluate.h"
#include "interpreter/execute.h"
#include "interpreter/module_record.h"
#include "runtime/conversions.h"
#include "runtime/errors.h"
#include "runtime/operations.h"
#include "runtime/vm.h"

namespace retrace {

using bytecode::ModuleInfo;

namespace {

struct Registry : Managed {
  void trace(gc::Marker& marker) const {
    for (const Module* module : all) marker.mark(module);
  }

  ModuleLoader* loader = nullptr;
  std::vector<Module*> all;
  std::map<std::pair<std::string, std::string>, Module*> by_name_and_type;
  uint64_t async_count = 0;
};

Registry& registry_of(Vm& vm) {
  struct State : Record {
    Field<Registry*> registry;
  };
  auto& state = vm.realm->state<State>(vm, Realm::State::Module);
  if (state.registry.get() == nullptr) state.registry.set(vm, &state, vm.make_managed<Registry>());
  return *state.registry.get();
}

// https://tc39.es/ecma262/#sec-parsemodule
Result<void> parse(Vm& vm, Module* module, std::string text) {
  bytecode::CompileRequest request;
  request.kind = bytecode::SourceKind::Module;
  Code* code = TRY(compile_source(vm, module->name, std::move(text), request, &module->info));
  module->code.set(vm, module, code);
  code->source->module.set(vm, code->source, module);
  module->scope.set(vm, module, Scope::create(vm, Value::undefined(), module->info->scope_size));
  module->scope->flags = Scope::kFirst;
  return code->prepare(vm);
}

Result<Module*> add_module(Vm& vm, std::string name, std::string type, ModuleContents contents) {
  auto* module = vm.make_managed<Module>();
  module->name = name;
  module->realm.initialize(vm.realm);
  Registry& registry = registry_of(vm);
  if (contents.text) {
    TRY(parse(vm, module, std::move(*contents.text)));
  } else {
    become_host_module(vm, module, registry.loader, contents.value);
  }
  for (const ModuleInfo::LocalExport& entry : module->info->local_exports)
    module->exports.emplace(entry.name, Module::Export{entry.slot, true});
  for (uint32_t index = 0; const ModuleInfo::IndirectExport& entry : module->info->indirect_exports)
    module->exports.emplace(entry.name, Module::Export{index++, false});

  registry.all.push_back(module);
  vm.write_barrier(&registry);
  registry.by_name_and_type[{std::move(name), std::move(type)}] = module;
  return module;
}

// `error` is the prototype of what an unknown attribute throws.
Result<std::string> type_of_request(Vm& vm, const ModuleInfo::Request& request, Intrinsic error) {
  std::string type;
  for (const auto& [key, value] : request.attributes) {
    if (key != "type") return vm.raise(error, "Import attribute '{}' is not supported", {key});
    type = value;
  }
  return type;
}

// https://tc39.es/ecma262/#sec-HostLoadImportedModule
Result<Module*> load(Vm& vm, std::string_view specifier, std::string type, std::string_view referrer) {
  Registry& registry = registry_of(vm);
  if (registry.loader == nullptr) return vm.type_error("Cannot import '{}': there is no module loader", specifier);
  std::string name = TRY(registry.loader->resolve(vm, specifier, referrer));
  if (auto known = registry.by_name_and_type.find({name, type}); known != registry.by_name_and_type.end())
    return known->second;
  ModuleContents contents = TRY(registry.loader->read(vm, name, type));
  return add_module(vm, std::move(name), std::move(type), std::move(contents));
}

Result<Module*> load_request(Vm& vm, Module* importer, const ModuleInfo::Request& request) {
  std::string type = TRY(type_of_request(vm, request, Intrinsic::SyntaxErrorPrototype));
  return load(vm, request.specifier, std::move(type), importer->name);
}

Result<void> provide_imports(Vm& vm, Module* importer) {
  const ModuleInfo& info = *importer->info;
  const std::vector<Module*>& from = importer->dependencies;
  for (const ModuleInfo::Import& entry : info.imports) TRY(provide_exports(vm, from[entry.request], entry.name));
  for (const ModuleInfo::IndirectExport& entry : info.indirect_exports)
    TRY(provide_exports(vm, from[entry.request], entry.import_name));
  for (uint32_t request : info.star_exports) TRY(provide_exports(vm, from[request], std::nullopt));
  return {};
}

// https://tc39.es/ecma262/#sec-LoadRequestedModules. A graph that fails stays New, so it can be tried again.
Result<void> load_graph(Vm& vm, Module* root) {
  if (root->status != Module::Status::New) return {};
  std::unordered_set<Module*> seen{root};
  std::vector<std::pair<Module*, size_t>> path{{root, 0}};
  while (!path.empty()) {
    Module* module = path.back().first;
    size_t index = path.back().second++;
    if (index == module->info->requests.size()) {
      TRY(provide_imports(vm, module));
      path.pop_back();
      continue;
    }
    if (index == module->dependencies.size()) {
      const ModuleInfo::Request& request = module->info->requests[index];
      Result<Module*> loaded = load_request(vm, module, request);
      if (loaded.threw()) return blame(vm, {module->code->source, request.position});
      module->dependencies.push_back(loaded.value());
    }
    Module* dependency = module->dependencies[index];
    if (dependency->status == Module::Status::New && seen.insert(dependency).second) path.emplace_back(dependency, 0);
  }
  // The loader may have run code that took some of them further.
  for (Module* module : seen) module->status = std::max(module->status, Module::Status::Unlinked);
  return {};
}

Result<Module*> load_and_link(Vm& vm, Module* module) {
  TRY(load_graph(vm, module));
  TRY(link(vm, module));
  return module;
}

// https://tc39.es/ecma262/#sec-ContinueDynamicImport. It runs twice: to load, and when evaluation has ended.
struct DynamicImport : Job {
  static Result<void> proceed(Vm& vm, Job& job) {
    auto& self = static_cast<DynamicImport&>(job);
    RealmScope scope(vm, self.realm);
    Result<void> outcome = self.module.get() == nullptr ? self.start(vm) : self.finish(vm);
    return outcome.threw() ? self.promise->reject_with_exception(vm) : outcome;
  }

  Result<void> start(Vm& vm) {
    const Source* referrer = source;
    while (referrer->parent.get() != nullptr) referrer = referrer->parent;
    Result<Module*> loaded = load(vm, specifier->view(vm).to_wtf8(), type->view(vm).to_wtf8(), referrer->name);
    if (loaded.threw()) return blame(vm, {source, static_cast<uint32_t>(position)});
    module.set(vm, this, loaded.value());
    TRY(evaluate(vm, TRY(load_and_link(vm, module))))->subscribe(vm, this);
    return {};
  }

  Result<void> finish(Vm& vm) const {
    if (is_rejected()) return vm.throw_value(argument);
    return promise->resolve(vm, TRY(namespace_of(vm, module)));
  }

  Realm* realm;
  Source* source;
  size_t position;
  String* specifier;
  String* type;
  Promise* promise;
  Field<Module*> module;
};

Result<void> read_attributes(Vm& vm, Value options, ModuleInfo::Request& request) {
  if (options.is_undefined()) return {};
  if (!options.is_object()) return vm.type_error("The second argument of import() must be an object");
  Value attributes = TRY(options.as_object()->get(vm, vm.key("with")));
  if (attributes.is_undefined()) return {};
  if (!attributes.is_object()) return vm.type_error("The 'with' option of import() must be an object");
  RootedValues keys(vm);
  TRY(enumerable_own_keys(vm, attributes.as_object(), keys));
  for (Value word : keys) {
    PropertyKey key = PropertyKey::from_word(word);
    Value value = TRY(attributes.as_object()->get(vm, key));
    if (!value.is_string()) return vm.type_error("Import attribute '{}' must be a string", key);
    request.attributes.emplace_back(key.to_value(vm).as_string()->view(vm).to_wtf8(),
                                    value.as_string()->view(vm).to_wtf8());
  }
  return {};
}

// https://tc39.es/ecma262/#sec-evaluate-import-call
Result<void> start_import(Vm& vm, SourcePlace place, Value specifier, Value options, Promise* promise) {
  String* text = TRY(to_string(vm, specifier));
  ModuleInfo::Request request;
  TRY(read_attributes(vm, options, request));
  String* type = String::from_utf8(vm, TRY(type_of_request(vm, request, Intrinsic::TypeErrorPrototype)));

  auto* job = Job::create<DynamicImport>(vm, DynamicImport::proceed);
  job->realm = vm.realm;
  job->source = place.source;
  job->position = place.position;
  job->specifier = text;
  job->type = type;
  job->promise = promise;
  enqueue_job(vm, job);
  return {};
}

}  // namespace

void Module::trace(gc::Marker& marker) const {
  marker.mark(realm);
  marker.mark(code);
  marker.mark(scope);
  marker.mark(namespace_link);
  marker.mark(meta);
  marker.mark_word(error->bits());
  marker.mark(completion);
  if (host == nullptr) return;
  marker.mark_word(host->value.bits());
  for (const HostModule::Export& entry : host->exports) marker.mark(entry.link);
}

uint64_t next_async_order(Vm& vm) { return ++registry_of(vm).async_count; }

void set_module_loader(Vm& vm, ModuleLoader* loader) { registry_of(vm).loader = loader; }

Result<Module*> import_module(Vm& vm, std::string_view specifier, std::string_view referrer) {
  return load_and_link(vm, TRY(load(vm, specifier, {}, referrer)));
}

Result<Module*> module_from_text(Vm& vm, std::string name, std::string text) {
  const auto& known = registry_of(vm).by_name_and_type;
  if (auto found = known.find({name, {}}); found != known.end() && found->second->host == nullptr)
    return load_and_link(vm, found->second);
  return load_and_link(vm, TRY(add_module(vm, std::move(name), {}, {std::move(text)})));
}

Result<void> refresh_host_modules(Vm& vm, std::string_view prefix) {
  for (Module* module : std::vector(registry_of(vm).all)) {
    if (module->host != nullptr && module->name.starts_with(prefix)) TRY(refresh_exports(vm, module));
  }
  return {};
}

Result<Value> execute(Vm&, Code&, const bytecode::op::GetImport&, Value link) { return link.as<ImportLink>()->read(); }

Result<Value> execute(Vm& vm, Code& code, const bytecode::op::ImportMeta&) {
  auto* module = static_cast<Module*>(code.source->module.get());
  if (module->meta.get() == nullptr) {
    Object* meta = Object::create(vm, nullptr);
    if (ModuleLoader* loader = registry_of(vm).loader) TRY(loader->initialize_import_meta(vm, module->name, meta));
    module->meta.set(vm, module, meta);
  }
  return module->meta.get();
}

Result<Value> execute(Vm& vm, Code& code, const bytecode::op::ImportDynamic& op, Value specifier, Value options) {
  SourcePlace place = place_of({&code, code.body->offset_of(reinterpret_cast<const bytecode::Instruction*>(&op))});
  Promise* promise = Promise::create(vm);
  if (start_import(vm, place, specifier, options, promise).threw()) TRY(promise->reject_with_exception(vm));
  return promise;
}

}  // namespace retrace
