#include "host/loader.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "builtins/spec.h"
#include "host/commonjs.h"
#include "host/files.h"
#include "interpreter/evaluate.h"
#include "runtime/errors.h"

namespace retrace::host {

namespace {

using bytecode::SourceKind;

// An imported CommonJS file is this module, so that it runs at its turn among the others.
constexpr char kCommonJsAsModule[] = "export default import.meta.run();";

Thrown load_error(Vm& vm, std::string_view format, const auto&... parts) {
  return vm.raise(Intrinsic::ErrorPrototype, format, {parts...});
}

Result<std::string> read_import(Vm& vm, const std::string& path) {
  std::optional<std::string> text = read_source(path.c_str());
  if (!text) return load_error(vm, "Cannot import {}: {}", path, std::strerror(errno));
  return std::move(*text);
}

Result<Value> parse_json_file(Vm& vm, const std::string& path, std::string_view text) {
  Value parse = TRY(vm.intrinsic(Intrinsic::JSON)->get(vm, vm.key("parse")));
  Result<Value> parsed = call_function(vm, parse, Value::undefined(), String::from_utf8(vm, text));
  if (!parsed.threw() || vm.is_terminating()) return parsed;
  String* reason = TRY(to_string(vm, TRY(get_property(vm, vm.take_exception(), Atom::message))));
  return vm.syntax_error("{}: {}", path, reason->view(vm).to_utf8());
}

Result<Format> format_of_package(Vm& vm, std::string_view path) {
  for (size_t slash; (slash = path.rfind('/')) != std::string_view::npos;) {
    path = path.substr(0, slash);
    if (path.ends_with("/node_modules")) break;
    std::string manifest = std::string(path) + "/package.json";
    std::optional<std::string> text = read_source(manifest.c_str());
    if (!text) continue;
    Value package = TRY(parse_json_file(vm, manifest, *text));
    Value type = package.is_object() ? TRY(package.as_object()->get(vm, vm.key("type"))) : Value::undefined();
    if (type.is_string() && type.as_string()->view(vm) == "module") return Format::Module;
    if (type.is_string() && type.as_string()->view(vm) == "commonjs") return Format::CommonJs;
    break;
  }
  return Format::Detect;
}

Result<Format> declared_format(Vm& vm, std::string_view path) {
  if (path.ends_with(".mjs")) return Format::Module;
  if (path.ends_with(".cjs")) return Format::CommonJs;
  return format_of_package(vm, path);
}

// Gives null for a text that is an ES module instead: one that, read as such, has no syntax error, or a later one.
// Only then is the text handed back.
Result<Code*> compile_unless_module(Vm& vm, const std::string& name, std::string& text, SourceKind kind) {
  Result<Code*> code = compile_source(vm, name, std::move(text), {.text = {}, .kind = kind, .stack_limit = {}});
  if (!code.threw()) return code;
  std::optional<SourcePlace> fault = place_of_exception(vm, vm.exception);
  if (!fault) return code;
  text = fault->source->text;
  Value error = vm.take_exception();
  if (compile_source(vm, name, text, {.text = {}, .kind = SourceKind::Module, .stack_limit = {}}).threw()) {
    std::optional<SourcePlace> later = place_of_exception(vm, vm.take_exception());
    if (!later || later->position <= fault->position) return vm.throw_value(error);
  }
  return static_cast<Code*>(nullptr);
}

Result<Code*> compile_commonjs(Vm& vm, const std::string& name, std::string text) {
  return compile_source(vm, name, std::move(text), {.text = {}, .kind = SourceKind::CommonJs, .stack_limit = {}});
}

Result<Value> run_imported_commonjs(Vm& vm, const Call& call) {
  std::string path =
      call.receiver().as_object()->ordinary_get_own(vm, vm.key("filename")).value.as_string()->view(vm).to_wtf8();
  Code* code = TRY(compile_commonjs(vm, path, TRY(read_import(vm, path))));
  return TRY(run_commonjs(vm, code, false))->get(vm, vm.key("exports"));
}

}  // namespace

Result<Loader::Completion> Loader::run_module(Vm& vm, const std::string& name, std::string text) {
  main_ = name;
  return Completion{Value::undefined(), TRY(evaluate_module(vm, name, std::move(text)))};
}

Result<Loader::Completion> Loader::run_file(Vm& vm, const std::string& path, std::string text, Format format) {
  // A pipe, such as the shell's <(...), has no real path.
  std::string name = real_path(path).value_or(path);
  if (format == Format::Script) return Completion{TRY(evaluate_script(vm, name, std::move(text)))};
  if (format == Format::Detect) format = TRY(declared_format(vm, name));
  if (format == Format::Module) return run_module(vm, name, std::move(text));

  Code* code = TRY(format == Format::CommonJs ? compile_commonjs(vm, name, std::move(text))
                                              : compile_unless_module(vm, name, text, SourceKind::CommonJs));
  if (code == nullptr) return run_module(vm, name, std::move(text));  // NOLINT(bugprone-use-after-move)
  TRY(run_commonjs(vm, code, true));
  return Completion{Value::undefined()};
}

Result<Loader::Completion> Loader::run_text(Vm& vm, const std::string& name, std::string text, Format format) {
  if (format == Format::Script) return Completion{TRY(evaluate_script(vm, name, std::move(text)))};
  Code* code = format == Format::Module ? nullptr : TRY(compile_unless_module(vm, name, text, SourceKind::Script));
  if (code == nullptr) return run_module(vm, name, std::move(text));
  define_commonjs_globals(vm, name);
  return Completion{TRY(call_function(vm, Closure::create(vm, code, Value::undefined()), vm.realm->global.get()))};
}

// https://nodejs.org/api/esm.html#import-specifiers
Result<std::string> Loader::resolve(Vm& vm, std::string_view specifier, std::string_view referrer) {
  constexpr std::string_view kFileScheme = "file://";
  std::string path;
  if (specifier.starts_with("./") || specifier.starts_with("../")) {
    path = std::string(directory_of(referrer)) + "/" + decode_url_path(specifier);
  } else if (specifier.starts_with("/")) {
    path = decode_url_path(specifier);
  } else if (specifier.starts_with(kFileScheme) && specifier.substr(kFileScheme.size()).starts_with("/")) {
    path = decode_url_path(specifier.substr(kFileScheme.size()));
  } else {
    return load_error(vm, "Cannot import '{}' from {}: only files can be imported, by a path like './name.js'",
                      specifier, referrer);
  }
  errno = ENOENT;
  std::optional<std::string> name = path.find('\0') == std::string::npos ? real_path(path) : std::nullopt;
  if (!name) return load_error(vm, "Cannot import '{}' from {}: {}", specifier, referrer, std::strerror(errno));
  return std::move(*name);
}

Result<ModuleContents> Loader::read(Vm& vm, const std::string& name, std::string_view type) {
  if (!type.empty() && type != "json") return vm.type_error("Cannot import {}: unknown type '{}'", name, type);
  if (type.empty() && name.ends_with(".json")) {
    return vm.type_error("Cannot import {} without the attribute type: 'json'", name);
  }
  std::string text = TRY(read_import(vm, name));
  if (type == "json") {
    Object* exports = Object::create(vm);
    exports->put_own(vm, Atom::default_, TRY(parse_json_file(vm, name, text)));
    return ModuleContents{.exports = exports};
  }
  Format format = only_modules_ ? Format::Module : TRY(declared_format(vm, name));
  if (format == Format::Module ||
      (format == Format::Detect && TRY(compile_unless_module(vm, name, text, SourceKind::CommonJs)) == nullptr)) {
    return ModuleContents{.text = std::move(text)};
  }
  imported_commonjs_.push_back(name);
  return ModuleContents{.text = kCommonJsAsModule};
}

// https://nodejs.org/api/esm.html#importmeta
Result<void> Loader::initialize_import_meta(Vm& vm, const std::string& name, Object* meta) {
  std::string path = absolute_path(name);
  meta->put_own(vm, vm.key("dirname"), String::from_utf8(vm, directory_of(path)));
  meta->put_own(vm, vm.key("filename"), String::from_utf8(vm, path));
  meta->put_own(vm, vm.key("main"), Value::boolean(name == main_));
  meta->put_own(vm, vm.key("url"), String::from_utf8(vm, file_url(path)));
  if (std::erase(imported_commonjs_, name) > 0) {
    meta->put_own(vm, vm.key("run"), NativeFunction::create(vm, run_imported_commonjs, String::empty_string(), 0));
  }
  return {};
}

}  // namespace retrace::host
