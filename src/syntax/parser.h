// Source text in, a tree with its scopes resolved out, or the first early error. See summary.h for what is lazy.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/arena.h"
#include "base/stack_limit.h"
#include "syntax/ast.h"
#include "syntax/lexer.h"
#include "syntax/scope.h"
#include "syntax/summary.h"

namespace retrace::syntax {

// The import and export declarations of a module.
struct ModuleSyntax {
  struct Request {
    std::string_view specifier;
    std::vector<std::pair<std::string_view, std::string_view>> attributes;  // Sorted by key.
    uint32_t position;

    bool operator==(const Request& other) const {
      return specifier == other.specifier && attributes == other.attributes;
    }
  };
  struct Import {
    uint32_t request;
    Name* name;  // Null for the namespace.
    Variable* variable;
    uint32_t position;
  };
  struct LocalExport {
    Name* name;
    ast::Identifier* local;
  };
  struct IndirectExport {
    Name* name;
    uint32_t request;
    Name* import_name;  // Null for the namespace.
    uint32_t position;
  };

  std::vector<Request> requests;
  std::vector<Import> imports;
  std::vector<LocalExport> local_exports;  // Including exports of imported bindings.
  std::vector<IndirectExport> indirect_exports;
  std::vector<uint32_t> star_exports;
};

struct ParseInput {
  std::string_view text;  // Followed by a NUL byte.
  SourceSummary& summary;
  Arena& arena;     // Holds the tree.
  Arena& literals;  // Holds its strings, which the lexer makes a token ahead of the tree being rewound.
  StackLimit stack_limit;
};

struct ParseResult {
  ast::Function* function = nullptr;  // Not to be used if there is an error.
  std::optional<ParseError> error;
  ModuleSyntax module;
  // Private names that the text does not declare, with their positions. Only the scopes around an eval can.
  std::vector<std::pair<Name*, uint32_t>> free_private_names;
};

// A script, a module or eval code; the header gives its syntax, strictness and permissions. A script whose
// header is_async may use `await`, and stays is_async only if it does.
ParseResult parse_program(const ParseInput& input, FunctionHeader header);

// The text as the body of a function with these parameters.
ParseResult parse_function_body(const ParseInput& input, std::span<const std::string_view> parameters);

// A script that is one function expression, whose parameters end at `parameters_end` and whose name binds nothing.
ParseResult parse_dynamic_function(const ParseInput& input, uint32_t parameters_end);

// A function that an earlier parse summarized.
ParseResult parse_again(const ParseInput& input, uint32_t summary_index);

}  // namespace retrace::syntax
