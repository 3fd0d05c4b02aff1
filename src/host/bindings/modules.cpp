// For CommonJS: finding, reading and compiling files.
#include <cstring>

#include "host/bindings/registry.h"
#include "host/files.h"
#include "host/host.h"
#include "host/library.h"
#include "host/modules/loader.h"
#include "interpreter/evaluate.h"

namespace retrace::host {

namespace {

Loader& loader_of(Vm& vm) { return *Host::of(vm).loader; }

Result<std::string> text_of(Vm& vm, Value value) { return TRY(to_string(vm, value))->view(vm).to_utf8(); }

Result<std::vector<std::string>> texts_of(Vm& vm, Value list) {
  RootedValues values(vm);
  TRY(list_from_array_like(vm, list, values));
  std::vector<std::string> texts;
  for (Value value : values) texts.push_back(TRY(text_of(vm, value)));
  return texts;
}

Array* array_of(Vm& vm, Texts texts) {
  Array* array = Array::create(vm, static_cast<uint32_t>(texts.size()));
  for (const std::string& text : texts) array->push(vm, String::from_utf8(vm, text));
  return array;
}

Value value_of(Vm& vm, const Resolver::Path& path) {
  return path ? String::from_utf8(vm, *path) : Value::boolean(false);
}

// (request, folders, extensions)
Result<Value> find_path(Vm& vm, const Call& call) {
  return value_of(vm, TRY(loader_of(vm).resolver().find(TRY(text_of(vm, call[0])), TRY(texts_of(vm, call[1])),
                                                        TRY(texts_of(vm, call[2])))));
}

// (request, requirer)
Result<Value> find_in_own_package(Vm& vm, const Call& call) {
  Resolver& resolver = loader_of(vm).resolver();
  return value_of(vm, TRY(resolver.find_in_own_package(TRY(text_of(vm, call[0])), TRY(text_of(vm, call[1])))));
}

// (specifier, referrer) gives the package.json nearest to what an import would load.
Result<Value> find_manifest(Vm& vm, const Call& call) {
  const Package* package =
      TRY(loader_of(vm).resolver().package_of(TRY(text_of(vm, call[0])), TRY(text_of(vm, call[1]))));
  return package != nullptr ? String::from_utf8(vm, package->manifest()) : Value::undefined();
}

Result<Value> node_module_paths(Vm& vm, const Call& call) {
  return array_of(vm, node_modules_folders(absolute_path(TRY(text_of(vm, call[0])))));
}

Result<Value> dirname(Vm& vm, const Call& call) {
  return String::from_utf8(vm, directory_of(TRY(text_of(vm, call[0]))));
}

Result<Value> is_builtin(Vm& vm, const Call& call) {
  return Value::boolean(call[0].is_string() && builtin_module(call[0].as_string()->view(vm).to_utf8()));
}

Result<Value> builtin_names(Vm& vm, const Call& /*call*/) { return array_of(vm, builtin_specifiers()); }

// Gives undefined for a specifier that means no built-in module.
Result<Value> load_builtin(Vm& vm, const Call& call) {
  std::string specifier = TRY(text_of(vm, call[0]));
  std::optional<std::string_view> name = builtin_module(specifier);
  return name ? require_library(vm, *name) : Value::undefined();
}

// Whether a program has replaced fs.readFileSync, as some do to change what is required.
Result<Value> is_reading_patched(Vm& vm, const Call& /*call*/) {
  if (!is_library_loaded(vm, "fs")) return Value::boolean(false);
  const Closure* read = TRY(library_export(vm, "fs", "readFileSync")).as_if<Closure>();
  return Value::boolean(read == nullptr || read->code->source->load_built_body == nullptr);
}

// (filename) gives "module", "commonjs" or undefined.
Result<Value> declared_format(Vm& vm, const Call& call) {
  Format format = TRY(loader_of(vm).declared_format(TRY(text_of(vm, call[0]))));
  return format == Format::Detect ? Value::undefined() : vm.intern(format == Format::Module ? "module" : "commonjs");
}

// (filename, text or undefined, format, isMain) gives the function of a CommonJS module. An ES module is run instead,
// and the result is an array of what require() makes of it, which is empty for the main module.
Result<Value> compile(Vm& vm, const Call& call) {
  std::string path = TRY(text_of(vm, call[0]));
  std::string text = call[1].is_string() ? call[1].as_string()->view(vm).to_wtf8() : TRY(read_module_file(vm, path));
  StringView name = call[2].is_string() ? call[2].as_string()->view(vm) : "";
  Format format = name == "module" ? Format::Module : name == "commonjs" ? Format::CommonJs : Format::Detect;
  Code* code = loader_of(vm).take_compiled(path);
  if (code == nullptr || code->source->text != text)
    code = TRY(compile_unless_module(vm, path, text, bytecode::SourceKind::CommonJs, format));
  if (code != nullptr) return Closure::create(vm, code, Value::undefined());
  Array* result = Array::create(vm);
  if (to_boolean(call[3])) {
    TRY(loader_of(vm).run_as_main(vm, file_url(path), std::move(text)));
  } else {
    result->push(vm, TRY(Loader::require_module(vm, path, std::move(text))));
  }
  return result;
}

// (filename, text)
Result<Value> run_script(Vm& vm, const Call& call) {
  return evaluate_script(vm, TRY(text_of(vm, call[0])), TRY(to_string(vm, call[1]))->view(vm).to_wtf8());
}

// (filename, text or undefined)
Result<Value> parse_json_module(Vm& vm, const Call& call) {
  std::string path = TRY(text_of(vm, call[0]));
  return parse_json_file(vm, path, TRY(call[1].is_string() ? text_of(vm, call[1]) : read_module_file(vm, path)));
}

Result<Value> url_to_path(Vm& vm, const Call& call) {
  return String::from_utf8(vm, path_of_url(TRY(text_of(vm, call[0]))));
}

Result<Value> refresh_builtin_exports(Vm& vm, const Call& /*call*/) {
  TRY(refresh_host_modules(vm, "node:"));
  return Value::undefined();
}

// The folders that require() tries last. https://nodejs.org/api/modules.html#loading-from-the-global-folders
Result<Value> global_folders(Vm& vm, const Call& /*call*/) {
  std::vector<std::string> folders;
  for (const char* list = getenv("NODE_PATH"); list != nullptr && *list != '\0'; list += *list == ':' ? 1 : 0) {
    const char* start = std::exchange(list, strchrnul(list, ':'));
    if (start != list) folders.emplace_back(start, list);
  }
  if (const char* home = getenv("HOME"); home != nullptr && *home == '/') {
    for (const char* name : {".node_modules", ".node_libraries"}) folders.push_back(resolve_path(home, name));
  }
  return array_of(vm, folders);
}

constexpr PropertySpec kProperties[]{
    computed(
        "unlistedMain",
        [](Vm& vm) { return Host::of(vm).unlisted_main != nullptr ? Host::of(vm).unlisted_main : Value::undefined(); }),
    method("builtinNames", builtin_names, 0),
    method("compile", compile, 4),
    method("declaredFormat", declared_format, 1),
    method("dirname", dirname, 1),
    method("findInOwnPackage", find_in_own_package, 2),
    method("findManifest", find_manifest, 2),
    method("findPath", find_path, 3),
    method("globalFolders", global_folders, 0),
    method("isBuiltin", is_builtin, 1),
    method("isReadingPatched", is_reading_patched, 0),
    method("loadBuiltin", load_builtin, 1),
    method("nodeModulePaths", node_module_paths, 1),
    method("parseJson", parse_json_module, 2),
    method("refreshBuiltinExports", refresh_builtin_exports, 0),
    method("runScript", run_script, 2),
    method("urlToPath", url_to_path, 1),
};

}  // namespace

extern constexpr Binding kModulesBinding = kProperties;

}  // namespace retrace::host
