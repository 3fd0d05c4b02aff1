// Runs a program as a classic script, as CommonJS or as an ES module, and loads the files that it imports.
//
// https://nodejs.org/api/packages.html#determining-module-system: the extension decides, else the "type" of the nearest
// package.json, else the syntax.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "interpreter/module.h"

namespace retrace::host {

enum class Format : uint8_t { Detect, Script, CommonJs, Module };

class Loader final : public ModuleLoader {
 public:
  struct Completion {
    Value value;                // Of a script.
    Promise* module = nullptr;  // Tells how a module ends.
  };

  // With `only_modules`, every imported file is an ES module, whatever its name or package says.
  explicit Loader(bool only_modules) : only_modules_(only_modules) {}

  Result<Completion> run_file(Vm& vm, const std::string& path, std::string text, Format format);
  // For code that is in no file. Unless it is a module, it is a script that sees the names of CommonJS as globals.
  Result<Completion> run_text(Vm& vm, const std::string& name, std::string text, Format format);

  Result<std::string> resolve(Vm& vm, std::string_view specifier, std::string_view referrer) override;
  Result<ModuleContents> read(Vm& vm, const std::string& name, std::string_view type) override;
  Result<void> initialize_import_meta(Vm& vm, const std::string& name, Object* meta) override;

 private:
  Result<Completion> run_module(Vm& vm, const std::string& name, std::string text);

  bool only_modules_;
  std::string main_;
  std::vector<std::string> imported_commonjs_;
};

}  // namespace retrace::host
