// A step of the build: `retrace_precompiler IMAGE FOLDER/ FILE...` compiles the host's library to an image of bytecode.

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "cache/image.h"
#include "syntax/source_location.h"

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

std::optional<bytecode::CompileError> compile_all(bytecode::FunctionInfo& function, std::string_view text) {
  if (auto error = bytecode::compile_body(function, text, {})) return error;
  if (!function.body->eval_sites.empty()) return {{"the library cannot use a direct eval", function.source_start}};
  for (const auto& inner : function.body->functions) {
    if (auto error = compile_all(*inner, text)) return error;
  }
  return std::nullopt;
}

cache::Image::Input compile_module(const std::string& path, size_t folder_length) {
  std::ifstream file(path);
  if (!file) fail(path, "cannot be read");
  std::string text = fmt::format("{}{}{}", kPrologue, std::string(std::istreambuf_iterator(file), {}), kEpilogue);
  bytecode::CompileResult script = bytecode::compile({.text = text, .stack_limit = {}});
  if (auto error = script.function != nullptr ? compile_all(*script.function, text) : script.error) {
    syntax::SourceLocation location = syntax::locate(text, error->position);
    fail(fmt::format("{}:{}:{}", path, location.line, location.column), error->message);
  }
  return {path.substr(folder_length, path.size() - folder_length - kExtension.size()), std::move(text),
          std::move(script.function->body->functions[0])};
}

}  // namespace

}  // namespace retrace

int main(int argc, char** argv) {
  using namespace retrace;
  if (argc < 3) fail(argv[0], "expected IMAGE FOLDER/ FILE...");
  std::vector<cache::Image::Input> modules;
  for (const char* path : std::span(argv + 3, argv + argc)) modules.push_back(compile_module(path, strlen(argv[2])));
  std::vector<uint8_t> image = cache::Image::build(modules);
  std::ofstream file(argv[1], std::ios::binary);
  file.write(reinterpret_cast<const char*>(image.data()), static_cast<std::streamsize>(image.size()));
  if (!file.flush()) fail(argv[1], "cannot be written");
}
