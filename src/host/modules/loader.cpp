#include "host/modules/loader.h"

#include <fmt/core.h>

#include <cerrno>

#include "builtins/spec.h"
#include "host/files.h"
#include "host/host.h"
#include "host/library.h"
#include "host/modules/commonjs_exports.h"
#include "interpreter/evaluate.h"
#include "runtime/errors.h"

namespace retrace::host {

namespace {

using bytecode::SourceKind;

constexpr std::string_view kFailures = "internal/modules/failures";
constexpr std::string_view kWholeExports = "module.exports";  // The name of an export.

std::string_view extension_of(std::string_view path) {
  std::string_view name = path.substr(path.rfind('/') + 1);
  size_t dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? "" : name.substr(dot);
}

bool is_javascript(std::string_view extension) {
  return extension.empty() || extension == ".js" || extension == ".mjs" || extension == ".cjs";
}

Thrown fail(Vm& vm, std::string_view failure, const std::convertible_to<std::string_view> auto&... details) {
  return vm.throw_value(TRY(call_library(vm, kFailures, failure, String::from_utf8(vm, details)...)));
}

struct MetaResolve : NativeFunction {
  static Result<Value> call(Vm& vm, const Call& call) {
    std::string specifier = TRY(to_string(vm, call[0]))->view(vm).to_utf8();
    std::string referrer = static_cast<MetaResolve*>(call.callee())->url->view(vm).to_utf8();
    Resolver& resolver = Host::of(vm).loader->resolver();
    return String::from_utf8(vm, TRY(resolver.resolve_url(specifier, referrer, Resolver::IfMissing::Accept)));
  }

  Field<String*> url;
};

}  // namespace

Result<std::string> read_module_file(Vm& vm, const std::string& path) {
  if (std::optional<std::string> text = read_source(path.c_str())) return std::move(*text);
  Value error = Value::int32(-errno);
  return vm.throw_value(
      TRY(call_library(vm, "internal/errors", "uvException", error, vm.intern("open"), String::from_utf8(vm, path))));
}

// A text is an ES module if, read as such, it has no syntax error, or a later one.
Result<Code*> compile_unless_module(Vm& vm, const std::string& name, std::string& text, SourceKind kind,
                                    Format format) {
  if (format == Format::Module) return static_cast<Code*>(nullptr);
  Result<Code*> code = compile_source(vm, name, std::move(text), {.text = {}, .kind = kind, .stack_limit = {}});
  if (!code.threw() || format != Format::Detect) return code;
  std::optional<SourcePlace> fault = place_of_exception(vm, vm.exception);
  if (!fault || fault->source->name != name) return code;
  text = fault->source->text;
  Value error = vm.take_exception();
  std::string_view rest = fault->source->text.substr(fault->position);
  if (!rest.starts_with("import") && !rest.starts_with("export") &&
      compile_source(vm, name, text, {.text = {}, .kind = SourceKind::Module, .stack_limit = {}}).threw()) {
    std::optional<SourcePlace> later = place_of_exception(vm, vm.take_exception());
    if (!later || later->position <= fault->position) return vm.throw_value(error);
  }
  return static_cast<Code*>(nullptr);
}

Result<Format> Loader::declared_format(std::string_view path) {
  std::string_view extension = extension_of(path);
  if (extension == ".mjs") return Format::Module;
  if (extension == ".cjs") return Format::CommonJs;
  const Package* package = is_javascript(extension) ? TRY(resolver_.files().package_around(path)) : nullptr;
  return package != nullptr ? package->type : Format::Detect;
}

void Loader::keep_compiled(const std::string& path, Code* code) {
  compiled_[path] = code;
  kept_.emplace_back(code);
}

Code* Loader::take_compiled(const std::string& path) {
  auto entry = compiled_.extract(path);
  if (compiled_.empty()) kept_.clear();
  return entry ? entry.mapped() : nullptr;
}

Result<void> Loader::run_as_main(Vm& vm, std::string url, std::string text) {
  main_ = url;
  Host& host = Host::of(vm);
  host.main_module = TRY(evaluate(vm, TRY(module_from_text(vm, std::move(url), std::move(text)))));
  vm.write_barrier(&host);
  return {};
}

Result<Value> Loader::require_module(Vm& vm, const std::string& path, std::string text) {
  Module* module = TRY(module_from_text(vm, file_url(path), std::move(text)));
  if (Obstacle obstacle = obstacle_to_evaluating(module); obstacle != Obstacle::None)
    return fail(vm, obstacle == Obstacle::TopLevelAwait ? "requireOfAsyncModule" : "requireInCycle", path);
  Promise* completion = TRY(evaluate(vm, module));
  if (completion->is_rejected()) return vm.throw_value(completion->result());
  Object* exports = TRY(namespace_of(vm, module));
  if (TRY(exports->has(vm, vm.key(kWholeExports)))) return exports->get(vm, vm.key(kWholeExports));
  // Code that was compiled from ES modules takes `default` for the default export only beside this mark.
  if (!TRY(exports->has(vm, Atom::default_)) || TRY(exports->has(vm, vm.key("__esModule")))) return exports;
  return extend_namespace(vm, exports, vm.intern("__esModule"), Value::boolean(true));
}

Result<std::string> Loader::resolve(Vm& /*vm*/, std::string_view specifier, std::string_view referrer) {
  return resolver_.resolve_url(specifier, referrer);
}

Result<ModuleContents> Loader::read_file(Vm& vm, const std::string& path) {
  if (!is_javascript(extension_of(path))) return fail(vm, "unknownExtension", path);
  Format format = only_modules_ ? Format::Module : TRY(declared_format(path));
  if (format == Format::CommonJs) return ModuleContents();
  std::string text = TRY(read_module_file(vm, path));
  Result<Code*> code = compile_unless_module(vm, path, text, SourceKind::CommonJs, format);
  if (code.threw()) {  // A hook of CommonJS may yet make sense of it.
    TRY(vm.poll());
    vm.take_exception();
  } else if (code.value() == nullptr) {
    return ModuleContents{.text = std::move(text)};
  } else {
    keep_compiled(path, code.value());
  }
  return ModuleContents();
}

Result<ModuleContents> Loader::read(Vm& vm, const std::string& name, std::string_view type) {
  std::string path = name.starts_with("file:") ? path_of_url(name) : "";
  bool is_json = path.ends_with(".json") || name.starts_with("data:application/json");
  if (type != (is_json ? "json" : "")) return fail(vm, "wrongImportType", name, type);
  if (name.starts_with("data:")) {
    Value data = TRY(call_library(vm, "internal/modules/data_url", "read", String::from_utf8(vm, name)));
    std::string text = data.as_string()->view(vm).to_wtf8();
    return is_json ? ModuleContents{.value = TRY(parse_json_file(vm, name, text))} : ModuleContents{.text = text};
  }
  if (is_json) return ModuleContents{.value = TRY(run(vm, name))};
  if (!path.empty()) return read_file(vm, path);
  if (std::optional<std::string_view> builtin = builtin_module(name))
    return ModuleContents{.value = TRY(require_library(vm, *builtin))};
  return fail(vm, name.starts_with("node:") ? "unknownBuiltin" : "unknownScheme", name);
}

// https://nodejs.org/api/esm.html#importmeta
Result<void> Loader::initialize_import_meta(Vm& vm, const std::string& name, Object* meta) {
  if (name.starts_with("file:")) {
    std::string path = path_of_url(name);
    meta->put_own(vm, vm.key("dirname"), String::from_utf8(vm, directory_of(path)));
    meta->put_own(vm, vm.key("filename"), String::from_utf8(vm, path));
  }
  meta->put_own(vm, vm.key("main"), Value::boolean(name == main_));
  auto* resolve = NativeFunction::create<MetaResolve>(vm, MetaResolve::call, vm.intern("resolve"), 1);
  resolve->url.set(vm, resolve, String::from_utf8(vm, name));
  meta->put_own(vm, vm.key("resolve"), resolve);
  meta->put_own(vm, vm.key("url"), resolve->url.get());
  return {};
}

Result<Value> Loader::run(Vm& vm, const std::string& name) {
  return call_library(vm, "internal/modules/commonjs", "importFile", String::from_utf8(vm, path_of_url(name)));
}

Result<void> Loader::gather_commonjs_exports(Vm& vm, const std::string& path, std::unordered_set<std::string>& seen,
                                             std::vector<std::string>& names) {
  TRY(vm.check_stack());
  if (!is_javascript(extension_of(path)) || !path.starts_with('/') || !seen.insert(path).second) return {};
  auto compiled = compiled_.find(path);
  CommonJsExports exports = compiled != compiled_.end() ? scan_commonjs_exports(compiled->second->source->text)
                                                        : scan_commonjs_exports(TRY(read_module_file(vm, path)));
  names.insert(names.end(), exports.names.begin(), exports.names.end());
  for (const std::string& specifier : exports.reexports) {
    Value other = TRY(call_library(vm, "internal/modules/extras", "resolveQuietly", String::from_utf8(vm, specifier),
                                   String::from_utf8(vm, path)));
    if (other.is_string()) TRY(gather_commonjs_exports(vm, other.as_string()->view(vm).to_utf8(), seen, names));
  }
  return {};
}

Result<std::vector<std::string>> Loader::other_exports(Vm& vm, const std::string& name) {
  std::vector<std::string> names;
  if (std::optional<std::string_view> builtin = builtin_module(name)) {
    RootedValues keys(vm);
    TRY(enumerable_own_keys(vm, TRY(require_library(vm, *builtin)).as_object(), keys));
    for (Value key : keys) names.push_back(PropertyKey::from_word(key).to_value(vm).as_string()->view(vm).to_wtf8());
  } else if (name.starts_with("file:") && is_javascript(extension_of(path_of_url(name)))) {
    names.emplace_back(kWholeExports);
    std::unordered_set<std::string> seen;
    TRY(gather_commonjs_exports(vm, path_of_url(name), seen, names));
  }
  return names;
}

// As in Node, a getter that throws leaves its export undefined.
Result<Value> Loader::read_export(Vm& vm, Value value, std::string_view export_name) {
  if (export_name == kWholeExports) return value;
  PropertyKey key = PropertyKey::from_string(vm, String::from_utf8(vm, export_name));
  if (!value.is_object() || !TRY(value.as_object()->get_own(vm, key))) return Value::undefined();
  Result<Value> exported = value.as_object()->get(vm, key);
  if (!exported.threw() || vm.is_terminating()) return exported;
  vm.take_exception();
  return Value::undefined();
}

}  // namespace retrace::host
