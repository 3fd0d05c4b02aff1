// The syntax tree. Nodes live in an arena, and are plain data tagged with their kind.
//
// A pattern has the shape of the expression that it looks like: an Array or an Object, with Assign for a default and
// Spread for a rest. Parameters and declarations are patterns too.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/assert.h"
#include "syntax/names.h"
#include "syntax/summary.h"
#include "syntax/token.h"

namespace retrace::syntax {
struct Scope;
struct Variable;
}  // namespace retrace::syntax

namespace retrace::syntax::ast {

// clang-format off
enum class Kind : uint8_t {
  // Expressions.
  Null, True, False, Hole, Number, String, BigInt, RegExp, Template, Array, IntegerArray, Object, Function, Class,
  Identifier,
  Implicit,  // `this` or `new.target`.
  Member, Index, PrivateMember, SuperMember, OptionalChain, Call, New, SuperCall, TemplateObject,
  Unary, Update, Binary, Logical, PrivateIn, Conditional, Assign, Sequence, Spread, Yield, YieldStar, Await,
  ImportMeta, ImportCall,
  // Statements.
  Empty, Expression, Declaration, FunctionDeclaration, Block, If, For, DoWhile, ForIn, ForOf, Switch, Labelled,
  Break, Continue, Return, Throw, Try, With,
};
// clang-format on

struct Node {
  Kind kind;
  bool is_parenthesized = false;
  bool is_constant = false;  // A literal that is pure data, all the way down.
  uint32_t start = 0, end = 0;

  bool is(Kind wanted) const { return kind == wanted; }
  // An Array or an Object that may stand for a pattern.
  bool is_pattern() const { return (is(Kind::Array) || is(Kind::Object)) && !is_parenthesized; }

  template <typename T>
  T& as() {
    return static_cast<T&>(*this);
  }
  template <typename T>
  const T& as() const {
    return static_cast<const T&>(*this);
  }
};

using NodeList = std::span<Node*>;

struct Number : Node {
  double value;
};

struct String : Node {  // Also BigInt.
  std::string_view text;
};

struct RegExp : Node {
  std::string_view pattern, flags;
};

// Array, Sequence, and Template, where strings and substitutions alternate.
struct List : Node {
  NodeList items;
  bool has_trailing_comma = false;
};

struct IntegerArray : Node {
  std::span<int32_t> items;
};

// Spread, Yield, YieldStar, Await, OptionalChain, TemplateObject (of [[cooked...], [raw...]]), Expression, Return and
// Throw. Only Yield and Return may lack the operand.
struct Wrapper : Node {
  Node* operand;
};

struct Identifier : Node {  // Also Implicit, and a private name where one is used.
  bool is_assigned;
  Name* name;
  Variable* variable = nullptr;  // Null unless the function that it is in declares it.
};

enum class PropertyKind : uint8_t { Value, Shorthand, Prototype, Spread, Method, Getter, Setter, Field, StaticBlock };

// An entry of an object literal, or an element of a class.
struct Property {
  PropertyKind kind = PropertyKind::Value;
  bool is_computed = false;
  bool is_static = false;
  bool is_private = false;      // Then the key is an Identifier.
  bool completes_pair = false;  // The second accessor of a private name.
  Node* key = nullptr;
  Node* value = nullptr;
  Scope* scope = nullptr;       // A field's initializer and a static block each have a function scope of their own.
  Variable* storage = nullptr;  // Keeps a computed field key, or a private method, until an instance needs it.
};

struct Object : Node {
  std::span<Property> properties;
  bool has_trailing_comma;
};

struct Class;

struct FunctionCode {
  Scope* scope = nullptr;
  Scope* body_scope = nullptr;  // Apart from `scope` only if the parameters hold expressions.
  NodeList parameters{};
  NodeList body{};
  bool has_simple_parameters = true;
  bool is_default_constructor = false;
  const Class* initialized_class = nullptr;  // For an Initializer.
  bool initializes_statics = false;
};

struct Function : Node {
  uint32_t summary;  // Into SourceSummary::functions, if there is no code.
  FunctionHeader header;
  const FunctionCode* code;  // Null if it is to be compiled later.
};

struct Class : Node {
  Name* name = nullptr;
  Scope* name_scope = nullptr;
  Scope* body_scope = nullptr;
  Node* heritage = nullptr;
  Function* constructor = nullptr;
  std::span<Property> elements{};
  Function* instance_initializer = nullptr;
  Function* static_initializer = nullptr;
  Variable* binding = nullptr;  // Its name, as seen from inside.
  Variable* fields = nullptr;   // Holds the instance initializer.
};

struct Member : Node {
  bool is_optional;
  Node* object;
  Name* name;
};

struct Index : Node {  // Also PrivateMember, and SuperMember, whose object is `this`.
  bool is_optional;
  Node* object;
  Node* key;
};

struct Call : Node {  // Also New.
  bool is_optional;
  bool is_direct_eval;
  bool is_strict;
  Permissions permissions;
  uint32_t callee_start, callee_end;  // With any parentheses around it.
  Node* callee;
  NodeList arguments;
};

struct SuperCall : Node {
  Identifier* this_value;
  Identifier* new_target;
  Identifier* callee;
  NodeList arguments;
};

struct Unary : Node {  // Also Update.
  TokenKind operation;
  bool is_postfix;
  Node* operand;
};

// Also PrivateIn, ImportCall (specifier, and options or null), and Assign, where a plain `=` is TokenKind::Assign.
struct Binary : Node {
  TokenKind operation;
  uint32_t operator_position;
  Node* left;
  Node* right;
};

struct Logical : Node {
  TokenKind operation;
  NodeList operands;
};

struct Conditional : Node {  // Also If, which may lack `otherwise`.
  Node* test;
  Node* then;
  Node* otherwise;
};

struct Declaration : Node {
  bool is_var;
  NodeList declarators;  // Each is a target, or an Assign to one.
};

struct FunctionDeclaration : Node {
  Function* function;
  Variable* variable;
  Variable* hoisted_to = nullptr;       // The `var` that Annex B.3.3 copies a function in a block to.
  FunctionDeclaration* next = nullptr;  // In its scope.
};

struct Block : Node {
  Scope* scope;
  NodeList body;
};

struct For : Node {  // Also `while`, and DoWhile. All but the body may be null.
  Scope* scope;
  Node* initializer;
  Node* test;
  Node* update;
  Node* body;
};

struct ForEach : Node {  // ForIn and ForOf.
  bool is_await;
  Scope* scope;  // Null unless the target is a lexical declaration.
  Node* target;
  Node* legacy_initializer;  // `for (var x = 0 in o)`
  Node* subject;
  Node* body;
};

struct Case {
  Node* test;  // Null for `default`.
  NodeList body;
};

struct Switch : Node {
  Scope* scope;
  Node* subject;
  std::span<Case> cases;
};

struct Labelled : Node {  // Also Break and Continue, which have no body and may have no label.
  Name* label;
  Node* body;
};

struct Try : Node {
  Node* body = nullptr;
  Scope* catch_scope = nullptr;
  Node* parameter = nullptr;
  Node* handler = nullptr;
  Node* finalizer = nullptr;
};

struct With : Node {
  Scope* scope;
  Node* object;
  Node* body;
};

}  // namespace retrace::syntax::ast
