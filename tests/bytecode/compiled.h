// Compiling whole sources, inner functions and all.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "bytecode/compiler.h"

namespace retrace::bytecode {

inline void compile_inner_functions(FunctionInfo& function, std::string_view text) {
  ASSERT_FALSE(compile_body(function, text, {}));
  for (auto& inner : function.body->functions) compile_inner_functions(*inner, text);
}

inline CompileResult compile_fully(const std::string& text, SourceKind kind = SourceKind::Script) {
  CompileResult result = compile({.text = text, .kind = kind, .stack_limit = {}});
  if (result.function) compile_inner_functions(*result.function, text);
  return result;
}

// The first function of a script.
inline std::unique_ptr<FunctionInfo> compile_function(const std::string& text) {
  return std::move(compile_fully(text).function->body->functions.at(0));
}

inline void for_each_function(const FunctionInfo& function, const auto& visit) {
  visit(function);
  for (const auto& inner : function.body->functions) for_each_function(*inner, visit);
}

// Visits each program under tests/js, as every kind of source that it is valid as.
inline void for_each_source_in_the_tests(const auto& visit) {
  size_t count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(RETRACE_JS_TESTS)) {
    if (entry.path().extension() != ".js" && entry.path().extension() != ".mjs") continue;
    std::string text = (std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str();
    for (SourceKind kind : {SourceKind::Script, SourceKind::CommonJs, SourceKind::Module, SourceKind::Eval}) {
      CompileResult result = compile_fully(text, kind);
      if (!result.function) continue;
      SCOPED_TRACE(entry.path().string());
      visit(text, result);
      ++count;
    }
  }
  EXPECT_GT(count, 100);
}

inline void for_each_function_in_the_tests(const auto& visit) {
  for_each_source_in_the_tests([&](const std::string& /*text*/, const CompileResult& result) {
    for_each_function(*result.function, [&](const FunctionInfo& function) {
      SCOPED_TRACE("the function at byte " + std::to_string(function.source_start));
      visit(function);
    });
  });
}

inline std::vector<uint32_t> instruction_offsets(const FunctionBody& body) {
  std::vector<uint32_t> offsets;
  for (uint32_t offset = 0; offset < body.code.size(); offset += body.at(offset)->info().size)
    offsets.push_back(offset);
  return offsets;
}

// Where it can jump to. Neither falling through nor a handler counts.
inline std::vector<uint32_t> jump_targets(const FunctionBody& body, uint32_t offset) {
  const Instruction& instruction = *body.at(offset);
  if (instruction.opcode == Opcode::Switch) return body.switch_tables.at(instruction.as<op::Switch>().table).targets;
  for (OperandInfo info : instruction.info().operands()) {
    if (info.kind == OperandKind::Jump) return {offset + instruction.read<operand::Jump>(info)};
  }
  return {};
}

// The registers that its operands of one kind name.
inline std::vector<Register> registers_of(const Instruction& instruction, OperandKind kind) {
  std::vector<Register> registers;
  for (OperandInfo info : instruction.info().operands()) {
    if (info.kind != kind) continue;
    uint16_t count = kind == OperandKind::Range ? instruction.read<operand::Range>(info).count : 1;
    for (uint16_t index = 0; index < count; ++index) registers.push_back(instruction.read<Register>(info) + index);
  }
  return registers;
}

inline std::vector<Register> inputs_of(const Instruction& instruction) {
  std::vector<Register> inputs = registers_of(instruction, OperandKind::In);
  for (Register reg : registers_of(instruction, OperandKind::Range)) inputs.push_back(reg);
  return inputs;
}

}  // namespace retrace::bytecode
