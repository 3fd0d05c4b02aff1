#include <gtest/gtest.h>

#include "syntax/parsed.h"

namespace retrace::syntax {
namespace {

// The variables at the top of the text's first function, each with what was found out about it.
std::string variables_of(const std::string& source) {
  Parsed parsed(source);
  EXPECT_EQ(parsed.error(), "");
  std::string text;
  for (const Variable* variable = parsed.again(0).code->scope->variables; variable; variable = variable->next) {
    text.append(text.empty() ? "" : ", ").append(variable->name->text());
    if (variable->is_captured) text += " captured";
    if (variable->is_assigned) text += " assigned";
    if (variable->is_used_early) text += " early";
  }
  return text;
}

// With a `=` after each that it assigns.
std::string free_names_of(const std::string& source) {
  Parsed parsed(source);
  std::string text;
  for (FreeName name : parsed.summary.functions[0].free_names) {
    text.append(text.empty() ? "" : " ").append(parsed.summary.names.by_id(name.id)->text());
    if (name.is_assigned) text += '=';
  }
  return text;
}

TEST(Scopes, OnlyWhatAnInnerFunctionUsesIsCaptured) {
  EXPECT_EQ(variables_of("function f(a, b, c) { return b + (() => () => a)()() + (c => c)() }"), "a captured, b, c");
}

TEST(Scopes, AnAssignmentIsSeenThroughFunctionsThatAreSkipped) {
  EXPECT_EQ(variables_of("function f() { let a, b; () => { a; () => { [b] = [] } } }"),
            "a captured, b captured assigned");
}

TEST(Scopes, AUseIsEarlyUnlessTheDeclarationHasCertainlyRun) {
  EXPECT_EQ(variables_of("function f() { a; let a, b; b }"), "a early, b");
  EXPECT_EQ(variables_of("function f() { var a = 1; if (a) { var b = 2; b } var c = b; c }"),
            "a assigned, b assigned early, c assigned");
  EXPECT_EQ(variables_of("function f(a = b, b, c = b) {}"), "a, b early, c");
}

TEST(Scopes, ADirectEvalMayDoAnything) {
  EXPECT_EQ(variables_of("(a) => { () => eval('') }"), "a captured assigned early");
  EXPECT_EQ(variables_of("(a) => { (0, eval)(''); eval?.('') }"), "a");
}

TEST(Scopes, ImplicitVariablesExistOnlyWhereUsed) {
  EXPECT_EQ(variables_of("x = function self() {}"), "");
  EXPECT_EQ(variables_of("x = function self() { self; () => this }"), "self, this captured");
}

TEST(Scopes, AFunctionInABlockIsAlsoAVarInSloppyCodeOnly) {
  EXPECT_EQ(variables_of("function f() { { function g() {} } }"), "g assigned");
  EXPECT_EQ(variables_of("function f() { { let g; { function g() {} } } }"), "");
  EXPECT_EQ(variables_of("function f() { 'use strict'; { function g() {} } }"), "");
}

TEST(Summaries, ListEachFreeNameOnce) {
  EXPECT_EQ(free_names_of("function f(a) { b; { let c; c = a; } () => { d++; b; c } }"), "b d= c");
  EXPECT_EQ(free_names_of("() => this.a + arguments.length"), "this arguments");
  EXPECT_EQ(free_names_of("function f() { label: ({ key: 1 }).name; (a, { b }) => 0 }"), "");
}

TEST(Summaries, CoverEachFunctionOnceInSourceOrder) {
  Parsed parsed("function a() { (x = function b() {}) => { function c() {} } } function d() {}");
  std::vector<std::pair<std::string, uint32_t>> found;
  found.reserve(parsed.summary.functions.size());
  for (const FunctionSummary& function : parsed.summary.functions) {
    found.emplace_back(function.header.name ? function.header.name->text() : "", function.next);
  }
  EXPECT_EQ(found, (decltype(found){{"a", 4}, {"", 4}, {"b", 3}, {"c", 4}, {"d", 5}}));
}

TEST(Summaries, AFunctionInParenthesesKeepsItsTree) {
  auto has_tree = [](const char* source) {
    Parsed parsed(source);
    const ast::Node* value = parsed.result.function->code->body[0]->as<ast::Wrapper>().operand->as<ast::Binary>().right;
    return value->as<ast::Function>().code != nullptr;
  };
  EXPECT_TRUE(has_tree("a = (function () {})"));
  EXPECT_FALSE(has_tree("a = function () {}"));
}

}  // namespace
}  // namespace retrace::syntax
