#include <gtest/gtest.h>

#include <random>

#include "syntax/parsed.h"

namespace retrace::syntax {
namespace {

using Cases = std::initializer_list<std::pair<const char*, const char*>>;

void expect_errors(Cases cases, FunctionSyntax syntax = FunctionSyntax::Script) {
  for (auto [source, error] : cases) EXPECT_EQ(Parsed(source, syntax).error(), error) << source;
}

TEST(SyntaxErrors, BadTokensPointAtTheirStart) {
  expect_errors({
      {"a = 'open\n'", "1:5 Unterminated string literal"},
      {"a\n`${b}\nopen", "2:5 Unterminated template literal"},
      {"a /* open", "1:3 Unterminated comment"},
      {"a = /open", "1:5 Invalid regular expression: missing /"},
      {"'ab\\xZ'", "1:4 Invalid hexadecimal escape sequence"},
      {"1__0", "1:2 Numeric separators are allowed only between two digits"},
      {"3in []", "1:1 Invalid or unexpected token"},
      {"a = \u201Cb\u201D", "1:5 Invalid or unexpected token U+201C"},
      {"\uFEFF#!hashbang", "1:1 Invalid or unexpected token"},
  });
}

TEST(SyntaxErrors, GrammarErrorsPointAtTheTokenThatCannotFollow) {
  expect_errors({
      {"let a = ;", "1:9 Unexpected token ';'"},
      {"a b", "1:3 Unexpected identifier 'b'"},
      {"f(1 2)", "1:5 missing ) after argument list"},
      {"if (a) {\n", "2:1 Unexpected end of input"},
      {"a ?? b || c", "1:8 Unexpected token '||'"},
      {"function f() { await g() }", "1:16 await is only valid in async functions and the top level bodies of modules"},
  });
}

TEST(SyntaxErrors, EarlyErrorsAreFoundInFunctionsThatAreNotCompiled) {
  expect_errors({
      {"function f() {\n  let a;\n  { var a }\n}", "3:9 Identifier 'a' has already been declared"},
      {"() => () => { break }", "1:15 Illegal break statement"},
      {"a: for (;;) (function () { continue a })", "1:28 Undefined label 'a'"},
      {"function f(a, a) { 'use strict' }", "1:15 Duplicate parameter name not allowed in this context"},
      {"function f() { '\\1'; 'use strict' }", "1:16 Octal escape sequences are not allowed in strict mode"},
      {"class A { m() { super() } }", "1:17 'super' keyword unexpected here"},
  });
}

TEST(SyntaxErrors, ALiteralIsJudgedOnceItIsKnownWhetherItIsAPattern) {
  expect_errors({
      {"[{ a = 1 }]", "1:6 Invalid shorthand property initializer"},
      {"[{ a = 1 }] = b", ""},
      {"([{ a = 1 }]) => b", ""},
      {"[{ a = 1 }.b] = c", "1:6 Invalid shorthand property initializer"},
      {"[a, 1] = b", "1:5 Invalid destructuring assignment target"},
      {"(a, ...b)", "1:5 Unexpected token '...'"},
  });
}

TEST(SyntaxErrors, Modules) {
  expect_errors(
      {
          {"export { missing }", "1:10 Export 'missing' is not defined in module"},
          {"export let a; export { a }", "1:24 Duplicate export of 'a'"},
          {"import a from 'a'; let a", "1:24 Identifier 'a' has already been declared"},
          {"function f(await) {}", "1:12 Unexpected reserved word 'await'"},
      },
      FunctionSyntax::Module);
  expect_errors({{"import a from 'a'", "1:1 Cannot use import statement outside a module"}});
}

StackLimit small_stack() { return {StackLimit::stack_pointer() - (size_t{128} << 10)}; }

TEST(SyntaxErrors, DeepNestingIsARangeError) {
  Parsed parsed(std::string(100000, '('), FunctionSyntax::Script, small_stack());
  ASSERT_TRUE(parsed.result.error);
  EXPECT_TRUE(parsed.result.error->is_range_error);
}

// The parser goes on after an error, so any jumble must end, name a place in the text, and close every scope.
TEST(SyntaxErrors, AnyJumbleOfTokensEndsCleanly) {
  constexpr const char* kPieces[] = {"a",   "b",     "(",     ")",        "[",     "]",      "{",     "}",      ",",
                                     ";",   "=",     "=>",    "...",      ".",     "?.",     ":",     "?",      "*",
                                     "/",   "`",     "${",    "'",        "\n",    "#p",     "1",     "let",    "var",
                                     "for", "of",    "in",    "function", "class", "static", "async", "await",  "yield",
                                     "new", "super", "using", "get",      "try",   "catch",  "case",  "switch", "\\"};
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    for (size_t length = random() % 12; length > 0; --length)
      text += std::string(kPieces[random() % std::size(kPieces)]) + ' ';
    Parsed parsed(text, round % 2 == 0 ? FunctionSyntax::Script : FunctionSyntax::Module, small_stack());
    ASSERT_LE(parsed.result.error.value_or(ParseError{}).position, text.size()) << text;
    ASSERT_EQ(parsed.summary.names.intern("a")->binding, nullptr) << text;
  }
}

}  // namespace
}  // namespace retrace::syntax
