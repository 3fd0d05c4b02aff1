// The kinds of token. The tables are in order of how freely a word may be used, so each class of words is a range.
#pragma once

#include <cstdint>
#include <string_view>

namespace retrace::syntax {

struct Name;

// clang-format off
// Name and precedence.
#define SYNTAX_BINARY_OPERATORS(T)                                                                                     \
  T(Coalesce, 1) T(Or, 2) T(And, 3) T(BitOr, 4) T(BitXor, 5) T(BitAnd, 6) T(Equal, 7) T(NotEqual, 7)                   \
  T(StrictEqual, 7) T(StrictNotEqual, 7) T(Less, 8) T(LessEqual, 8) T(Greater, 8) T(GreaterEqual, 8) T(ShiftLeft, 9)   \
  T(ShiftRight, 9) T(ShiftRightUnsigned, 9) T(Plus, 10) T(Minus, 10) T(Star, 11) T(Slash, 11) T(Percent, 11)           \
  T(Power, 12)

// Ordinary identifiers, except where the grammar looks for them.
#define SYNTAX_CONTEXTUAL_WORDS(T)                                                                                     \
  T(As, "as") T(Async, "async") T(From, "from") T(Get, "get") T(Meta, "meta") T(Of, "of") T(Set, "set")                \
  T(Target, "target") T(Using, "using")

// Identifiers in some code only.
#define SYNTAX_RESTRICTED_WORDS(T)                                                                                     \
  T(Eval, "eval") T(Arguments, "arguments") T(Await, "await") T(Yield, "yield") T(Let, "let") T(Static, "static")      \
  T(Implements, "implements") T(Interface, "interface") T(Package, "package") T(Private, "private")                    \
  T(Protected, "protected") T(Public, "public")

#define SYNTAX_RESERVED_WORDS(T)                                                                                       \
  T(Break, "break") T(Case, "case") T(Catch, "catch") T(Class, "class") T(Const, "const") T(Continue, "continue")      \
  T(Debugger, "debugger") T(Default, "default") T(Delete, "delete") T(Do, "do") T(Else, "else") T(Enum, "enum")        \
  T(Export, "export") T(Extends, "extends") T(False, "false") T(Finally, "finally") T(For, "for")                      \
  T(Function, "function") T(If, "if") T(Import, "import") T(In, "in") T(Instanceof, "instanceof") T(New, "new")        \
  T(Null, "null") T(Return, "return") T(Super, "super") T(Switch, "switch") T(This, "this") T(Throw, "throw")          \
  T(True, "true") T(Try, "try") T(Typeof, "typeof") T(Var, "var") T(Void, "void") T(While, "while") T(With, "with")

#define SYNTAX_TOKEN_NAME(name, detail) name,
enum class TokenKind : uint8_t {
  End, Number, BigInt, String, RegExp, PrivateName,
  TemplatePart,  // Up to a `${`.
  TemplateEnd,   // Up to the closing backtick.
  LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
  Dot, Ellipsis, Semicolon, Comma, Colon, Question, QuestionDot, Arrow, Not, BitNot, Increment, Decrement,
  Assign,
  CompoundAssign,  // Token::operation says which.
  SYNTAX_BINARY_OPERATORS(SYNTAX_TOKEN_NAME)
  Identifier,
  SYNTAX_CONTEXTUAL_WORDS(SYNTAX_TOKEN_NAME)
  SYNTAX_RESTRICTED_WORDS(SYNTAX_TOKEN_NAME)
  SYNTAX_RESERVED_WORDS(SYNTAX_TOKEN_NAME)
  EscapedReservedWord,
};
#undef SYNTAX_TOKEN_NAME
// clang-format on

constexpr bool is_identifier_name(TokenKind kind) { return kind >= TokenKind::Identifier; }
constexpr bool is_identifier(TokenKind kind) { return kind >= TokenKind::Identifier && kind <= TokenKind::Public; }
constexpr bool is_restricted(TokenKind kind) { return kind >= TokenKind::Eval; }
constexpr bool is_strict_reserved(TokenKind kind) { return kind >= TokenKind::Yield && kind <= TokenKind::Public; }
constexpr bool is_logical(TokenKind kind) { return kind >= TokenKind::Coalesce && kind <= TokenKind::And; }
constexpr bool is_template(TokenKind kind) { return kind == TokenKind::TemplatePart || kind == TokenKind::TemplateEnd; }

// Zero for a token that is not a binary operator.
constexpr int precedence(TokenKind kind) {
  switch (kind) {
#define SYNTAX_TOKEN_CASE(name, level) \
  case TokenKind::name:                \
    return level;
    SYNTAX_BINARY_OPERATORS(SYNTAX_TOKEN_CASE)  // NOLINT(bugprone-branch-clone)
#undef SYNTAX_TOKEN_CASE
    case TokenKind::In:
    case TokenKind::Instanceof:
      return precedence(TokenKind::Less);
    default:
      return 0;
  }
}

struct Token {
  TokenKind kind = TokenKind::End;
  TokenKind operation = TokenKind::End;
  bool newline_before = false;
  uint32_t start = 0, end = 0;
  uint32_t previous_end = 0;
  // For a literal: the error that it is in strict code (legacy octal), or in a template without a tag (a bad escape).
  const char* objection = nullptr;
  Name* name = nullptr;  // Of a word or a private name.
  double number = 0;
  std::string_view text;  // The value of a string or template, the digits of a BigInt, the pattern of a RegExp.
};

}  // namespace retrace::syntax
