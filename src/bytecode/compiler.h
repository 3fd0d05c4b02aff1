// Source text in, bytecode out. A whole source is checked for early errors once; inner functions are compiled later,
// one at a time, from the same text.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/stack_limit.h"
#include "bytecode/function.h"

namespace retrace::syntax {
struct SourceSummary;
}

namespace retrace::bytecode {

enum class SourceKind : uint8_t {
  Script,    // Returns its completion value. Its `this` is passed as the receiver.
  CommonJs,  // A Normal function of exports, require, module, __filename and __dirname, whose body is the whole text.
  Module,
  Eval,  // Like Script. Direct eval code closes over the scope of its site, and finds `this` there.
  // The text that `new Function` builds, "function anonymous(a\n) {\nbody\n}", as a Script that gives the closure.
  DynamicFunction,
  Interactive,  // A Script that may use `await`. If it does, it is_async, and gives a promise of its completion value.
};

struct CompileRequest {
  std::string_view text;  // Followed by a NUL byte.
  SourceKind kind = SourceKind::Script;
  const EvalSite* eval_site = nullptr;  // For a direct eval.
  uint32_t parameters_end = 0;          // For DynamicFunction: where the `)` after the parameters must be.
  StackLimit stack_limit;
};

struct CompileError {
  std::string message;
  uint32_t position = 0;
  bool is_range_error = false;  // A limit was passed (nesting, registers), rather than a SyntaxError.
};

// What linking a module needs. All its imported and exported bindings are slots of one scope, which the loader creates
// and passes as the callee's scope. Names are WTF-8.
struct ModuleInfo {
  struct Request {
    std::string specifier;
    std::vector<std::pair<std::string, std::string>> attributes;
    uint32_t position = 0;
  };
  struct Import {
    uint32_t request;
    std::optional<std::string> name;  // None for `* as ns`. Either way the slot holds a link, read by GetImport.
    uint32_t slot;
    uint32_t position;
  };
  struct LocalExport {
    std::string name;
    uint32_t slot;
  };
  struct IndirectExport {
    std::string name;
    uint32_t request;
    std::optional<std::string> import_name;  // None for `export * as name`.
    uint32_t position;
  };
  // What the loader initializes at link time, so that cycles see it. The body does not do it again.
  struct Hoisted {
    uint32_t slot;
    std::optional<uint32_t> function;  // Into the body's functions; none for a `var`, which starts undefined.
  };

  uint32_t scope_size = 0;
  std::vector<Request> requests;
  std::vector<Import> imports;
  std::vector<LocalExport> local_exports;
  std::vector<IndirectExport> indirect_exports;
  std::vector<uint32_t> star_exports;
  std::vector<Hoisted> hoisted;
};

struct CompileResult {
  std::unique_ptr<FunctionInfo> function;  // With its body. Null on error. A module with top-level await is_async.
  std::unique_ptr<ModuleInfo> module;
  CompileError error;
  std::shared_ptr<syntax::SourceSummary> summary{};
};

CompileResult compile(const CompileRequest& request);

// Gives a function its body. Only a limit can make this fail.
std::optional<CompileError> compile_body(FunctionInfo& function, std::string_view text, StackLimit stack_limit);

}  // namespace retrace::bytecode
