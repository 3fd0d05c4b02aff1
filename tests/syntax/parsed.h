// A text together with all that parsing it made.
#pragma once

#include <string>
#include <utility>

#include "syntax/parser.h"
#include "syntax/source_location.h"

namespace retrace::syntax {

struct Parsed {
  explicit Parsed(std::string source, FunctionSyntax syntax = FunctionSyntax::Script, StackLimit limit = {})
      : text(std::move(source)),
        result(parse_program({text, summary, tree, literals, limit},
                             {.syntax = syntax, .is_strict = syntax == FunctionSyntax::Module})) {}

  // The tree of the function that starts `index`th in the text.
  const ast::Function& again(uint32_t index) {
    return *parse_again({text, summary, tree, literals, {}}, index).function;
  }

  // As "line:column message", or empty.
  std::string error() const {
    if (!result.error) return "";
    SourceLocation where = locate(text, result.error->position);
    return std::to_string(where.line) + ':' + std::to_string(where.column) + ' ' + result.error->message;
  }

  std::string text;
  SourceSummary summary;
  Arena tree, literals;
  ParseResult result;
};

}  // namespace retrace::syntax
