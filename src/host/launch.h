// What the host is asked to run, and how.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace retrace::host {

enum class Format : uint8_t { Detect, Script, CommonJs, Module };

struct Launch {
  enum class Input : uint8_t { File, StandardInput, Text, None };
  // https://nodejs.org/api/cli.html#--unhandled-rejectionsmode
  enum class Rejections : uint8_t { Throw, Strict, Warn, WarnWithErrorCode, None };

  Input input = Input::File;
  std::string subject;  // The path as given, or the text.
  Format format = Format::Detect;
  bool prints_result = false;
  bool only_checks_syntax = false;
  bool starts_repl = false;  // After the program, if there is one.

  std::span<char* const> own_arguments;  // The command's name, and then its options.
  std::span<char* const> arguments;      // The program's.

  // Each runs before the program, in this order.
  std::vector<std::string> included_scripts, required_modules, imported_modules;
  std::vector<std::string> conditions;
  std::vector<std::string> warning_options;                          // As written, such as "--no-deprecation".
  std::vector<std::string> (*list_environment_options)() = nullptr;  // Those that NODE_OPTIONS may hold.
  Rejections rejections = Rejections::Throw;
  bool exposes_gc = false;
  bool has_timeout = false;
  bool test262 = false;
};

}  // namespace retrace::host
