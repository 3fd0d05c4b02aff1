// A step of the build: `retrace_precompiler library|built_ins IMAGE FOLDER/ FILE...` compiles the host's library, or
// the built-ins that are written in JavaScript, to an image of bytecode.

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "bytecode/image.h"
#include "syntax/source_location.h"
#include "syntax/summary.h"

namespace retrace {

namespace {

// It shares the first line, so that lines keep their numbers.
constexpr std::string_view kPrologue = "(function (exports, require, module, binding) { 'use strict'; ";
constexpr std::string_view kEpilogue = "\n})";
constexpr std::string_view kExtension = ".js";

[[noreturn]] void fail(std::string_view place, std::string_view message) {
  fmt::print(stderr, "{}: error: {}\n", place, message);
  std::exit(1);
}

std::optional<bytecode::CompileError> find_global(const bytecode::FunctionBody& body) {
  using enum bytecode::Opcode;
  for (uint32_t offset = 0; offset < body.code.size(); offset += body.at(offset)->info().size) {
    bytecode::Opcode opcode = body.at(offset)->opcode;
    if (opcode == GetGlobal || opcode == GetGlobalOrUndefined || opcode == SetGlobal)
      return {{"a built-in cannot use a global", body.position_of(offset).position}};
  }
  return std::nullopt;
}

std::optional<bytecode::CompileError> compile_all(bytecode::FunctionInfo& function, std::string_view text,
                                                  bool is_built_in) {
  if (auto error = bytecode::compile_body(function, text, {})) return error;
  if (!function.body->eval_sites.empty()) return {{"the library cannot use a direct eval", function.source_start}};
  if (auto error = is_built_in ? find_global(*function.body) : std::nullopt) return error;
  for (const auto& inner : function.body->functions) {
    if (auto error = compile_all(*inner, text, is_built_in)) return error;
  }
  return std::nullopt;
}

bytecode::Image::Input compile_module(const std::string& path, size_t folder_length, bool is_built_in) {
  std::ifstream file(path);
  if (!file) fail(path, "cannot be read");
  std::string text(std::istreambuf_iterator<char>(file), {});
  if (!is_built_in) text = fmt::format("{}{}{}", kPrologue, text, kEpilogue);
  bytecode::SourceKind kind = is_built_in ? bytecode::SourceKind::Module : bytecode::SourceKind::Script;
  bytecode::CompileResult result = bytecode::compile({.text = text, .kind = kind, .stack_limit = {}});
  if (result.function != nullptr) result.summary->has_intrinsics = is_built_in;
  if (auto error = result.function != nullptr ? compile_all(*result.function, text, is_built_in) : result.error) {
    syntax::SourceLocation location = syntax::locate(text, error->position);
    fail(fmt::format("{}:{}:{}", path, location.line, location.column), error->message);
  }
  if (!is_built_in) result.function = std::move(result.function->body->functions[0]);
  return {path.substr(folder_length, path.size() - folder_length - kExtension.size()), std::move(text),
          std::move(result)};
}

}  // namespace

}  // namespace retrace

int main(int argc, char** argv) {
  using namespace retrace;
  if (argc < 4) fail(argv[0], "expected library|built_ins IMAGE FOLDER/ FILE...");
  bool is_built_in = std::string_view(argv[1]) == "built_ins";
  std::vector<bytecode::Image::Input> modules;
  for (const char* path : std::span(argv + 4, argv + argc))
    modules.push_back(compile_module(path, strlen(argv[3]), is_built_in));
  std::vector<uint8_t> image =
      bytecode::Image::build(modules, is_built_in ? bytecode::FunctionInfo::kFirstBuiltInId : 0);
  std::ofstream file(argv[2], std::ios::binary);
  file.write(reinterpret_cast<const char*>(image.data()), static_cast<std::streamsize>(image.size()));
  if (!file.flush()) fail(argv[2], "cannot be written");
}
