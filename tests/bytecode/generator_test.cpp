// The code of small functions, each of which shows one thing that the generator does.
#include "bytecode/compiled.h"
#include "bytecode/printer.h"

namespace retrace::bytecode {
namespace {

std::string code_of(const char* source) {
  std::string text = print(*compile_function(source));
  return text.substr(text.find('\n'));
}

TEST(Generator, VariablesAreOperandsAndALoopTestsAtItsTop) {
  EXPECT_EQ(code_of("function f(a, b) { let s = 0; for (let i = 0; i < a.length; i++) s += a[i] * b; return s }"), R"(
     0  LoadInt r6, 0
     8  LoadInt r7, 0
    16  LoopHeader 0
    22  GetLength r8, r4
    32  JumpIfLess r7, r8, 0, @80
    44  GetElement r8, r4, r7
    52  Multiply r8, r8, r5
    60  Add r6, r6, r8
    68  Increment r7, r7
    74  JumpBack @16
    80  Return r6
)");
}

TEST(Generator, AnOperandIsCopiedOnlyIfItIsAssignedBeforeItsUse) {
  EXPECT_EQ(code_of("function f(a, b) { return a + b + (a + (a = b)) }"), R"(
     0  Add r6, r4, r5
     8  Move r8, r4
    14  Move r4, r5
    20  Add r7, r8, r4
    28  Add r6, r6, r7
    36  Return r6
)");
}

TEST(Generator, ArgumentsAliasesTheParametersOnlyIfThatCouldShow) {
  auto is_aliased = [](const std::string& body) {
    return !compile_function("function f(a) {" + body + "}")->body->parameter_slots.empty();
  };
  for (const char* body : {
           "return arguments.length + g(...arguments) + a",
           "return a.apply(this, arguments)",
           "if (a) return g(arguments); return a",
           "var b = arguments.length > 1 && arguments[1] !== undefined ? arguments[1] : 0; return () => a + b",
           "for (let i = 1; i < arguments.length; i++) a.push(arguments[i])",
           "for (var n = arguments.length, rest = [], i = 1; i < n; i++) rest[i - 1] = arguments[i]; return a",
           "'use strict'; g(arguments); return a",
       })
    EXPECT_FALSE(is_aliased(body)) << body;
  for (const char* body : {"a = 1; return arguments[0]", "g(arguments); return a", "return arguments[1] + a"})
    EXPECT_TRUE(is_aliased(body)) << body;
}

TEST(Generator, ConditionsBecomeJumps) {
  EXPECT_EQ(code_of("function f(a, b) { if (a == null || !(b < a) && b !== undefined) return a; return b }"), R"(
     0  JumpIfNullish r4, 1, @32
    10  JumpIfLess r5, r4, 1, @36
    22  JumpIfUndefined r5, 1, @36
    32  Return r4
    36  Return r5
)");
}

TEST(Generator, OnlyCapturedVariablesLiveInAScope) {
  EXPECT_EQ(code_of("function f(n, unseen) { const k = 2; return () => n++ + k }"), R"(
     0  NewScope r6, scope, 2
    10  SetScoped r6, r4, 0, 0
    22  LoadInt r7, 2
    30  SetScoped r6, r7, 0, 1
    42  NewClosure r7, r6, <>
    52  Return r7
)");
}

TEST(Generator, OnlyAUseThatMayBeEarlyIsChecked) {
  EXPECT_EQ(code_of("function f(c) { if (c) g(a); let a = 1; return a }"), R"(
     0  LoadEmpty r5
     4  JumpIfTruthy r4, 0, @52
    14  LoadUndefined r7
    18  GetGlobal r6, "g"
    30  CheckInitialized r5, "a"
    38  Move r8, r5
    44  Call r6, [r6..r8]
    52  LoadInt r6, 1
    60  Move r5, r6
    66  Return r5
)");
}

TEST(Generator, AFinalizerIsEmittedOnce) {
  EXPECT_EQ(code_of("function f(o) { try { return o.m(1) } finally { o.n = 2 } }"), R"(
     0  LoadUndefined r6
     4  Move r8, r4
    10  GetNamed r7, r8, "m"
    24  LoadInt r9, 1
    32  Call r7, [r7..r9]
    40  Move r6, r7
    46  Jump @52
    52  LoadInt r5, 2
    60  Jump @78
    66  Catch r6
    70  LoadInt r5, 1
    78  LoadInt r7, 2
    86  SetNamed r4, r7, "n"
   100  LoadInt r7, 2
   108  JumpIfStrictEqual r5, r7, 0, @124
   120  Return r6
   124  Throw r6
  handler @66 for [4, 52)
)");
}

TEST(Generator, ConstantsAreFoldedAndLiteralsAreData) {
  EXPECT_EQ(code_of("function f() { return [1 << 4, { a: -1, b: ['c'] }] }"), R"(
     0  NewLiteral r4, 0
     8  Return r4
)");
}

TEST(Generator, DenseCasesBecomeATable) {
  EXPECT_EQ(code_of("function f(n) { switch (n) { case 1: case 2: return n; case 4: default: return f } }"), R"(
     0  Switch r4, 1: [@14 @14 @8 @18]
     8  Jump @18
    14  Return r4
    18  GetGlobal r5, "f"
    30  Return r5
)");
}

TEST(Generator, AnInnerFunctionWaitsForItsFirstCall) {
  std::string text = "function lazy(a, b = 1) {} (function eager() {})()";
  CompileResult result = compile({.text = text, .stack_limit = {}});
  const auto& functions = result.function->body->functions;
  EXPECT_EQ(std::tuple(functions[0]->name, functions[0]->length, functions[0]->body == nullptr),
            std::tuple("lazy", 1, true));
  EXPECT_NE(functions[1]->body, nullptr);
}

TEST(Generator, ACallKnowsWhereItIsAndWhatItCalls) {
  std::string text = "function f() { a.b.load(c) }";
  std::unique_ptr<FunctionInfo> function = compile_function(text);
  for (uint32_t offset : instruction_offsets(*function->body)) {
    if (function->body->at(offset)->opcode != Opcode::Call) continue;
    PositionEntry entry = function->body->position_of(offset);
    EXPECT_EQ(entry.position, text.find("load"));
    EXPECT_EQ(text.substr(entry.subject_start, entry.subject_end - entry.subject_start), "a.b.load");
    return;
  }
  FAIL() << "no call";
}

TEST(Generator, AnExportedImportIsAnIndirectExport) {
  CompileResult result =
      compile_fully("import { a as b } from 'm'; export { b as c }; export * from 'm'", SourceKind::Module);
  const ModuleInfo& module = *result.module;
  EXPECT_EQ(module.requests.size(), 1);
  EXPECT_TRUE(module.local_exports.empty());
  ASSERT_EQ(module.indirect_exports.size(), 1);
  EXPECT_EQ(module.indirect_exports[0].name, "c");
  EXPECT_EQ(module.indirect_exports[0].import_name, "a");
}

}  // namespace
}  // namespace retrace::bytecode
