// Reads and compiles the files of a program. CommonJS itself, which tools patch, is lib/internal/modules/commonjs.js.
//
// https://nodejs.org/api/packages.html#determining-module-system: the extension decides, else the "type" of the nearest
// package.json, else the syntax. An ES module's name is its URL, and CommonJS's is its path.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "host/modules/resolver.h"
#include "interpreter/module.h"
#include "runtime/code.h"

namespace retrace::host {

Result<std::string> read_module_file(Vm& vm, const std::string& path);

// Gives null if `format` allows an ES module, and the text is one. Only then is the text handed back.
Result<Code*> compile_unless_module(Vm& vm, const std::string& name, std::string& text, bytecode::SourceKind kind,
                                    Format format);

class Loader final : public ModuleLoader {
 public:
  // With `only_modules`, every imported file is an ES module, whatever its name or package says.
  Loader(Vm& vm, Texts extra_conditions, bool only_modules)
      : resolver_(vm, extra_conditions), only_modules_(only_modules), kept_(vm) {}

  Resolver& resolver() { return resolver_; }
  Result<Format> declared_format(std::string_view path);

  // Telling a file's format may mean compiling it. The code then waits here until CommonJS wants it.
  void keep_compiled(const std::string& path, Code* code);
  Code* take_compiled(const std::string& path);

  // Starts the program's main module. See Host::main_module.
  Result<void> run_as_main(Vm& vm, std::string url, std::string text);
  // https://nodejs.org/api/modules.html#loading-ecmascript-modules-using-require
  static Result<Value> require_module(Vm& vm, const std::string& path, std::string text);

  Result<std::string> resolve(Vm& vm, std::string_view specifier, std::string_view referrer) override;
  Result<ModuleContents> read(Vm& vm, const std::string& name, std::string_view type) override;
  Result<void> initialize_import_meta(Vm& vm, const std::string& name, Object* meta) override;
  Result<Value> run(Vm& vm, const std::string& name) override;
  Result<std::vector<std::string>> other_exports(Vm& vm, const std::string& name) override;
  Result<Value> read_export(Vm& vm, Value value, std::string_view export_name) override;

 private:
  Result<ModuleContents> read_file(Vm& vm, const std::string& path);
  Result<void> gather_commonjs_exports(Vm& vm, const std::string& path, std::unordered_set<std::string>& seen,
                                       std::vector<std::string>& names);

  Resolver resolver_;
  bool only_modules_;
  std::string main_;
  std::unordered_map<std::string, Code*> compiled_;
  RootedValues kept_;
};

}  // namespace retrace::host
