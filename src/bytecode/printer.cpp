#include "bytecode/printer.h"

#include <fmt/format.h>

#include <cstring>

namespace retrace::bytecode {

namespace {

constexpr uint32_t kLongestString = 60;

std::string print_register(Register reg) {
  constexpr std::string_view kFixed[] = {"callee", "this", "new.target", "scope"};
  return reg < kFirstParameter ? std::string(kFixed[reg]) : fmt::format("r{}", reg);
}

std::string print_string(const FunctionBody& body, StringConstant constant) {
  std::string text = "\"";
  for (uint32_t i = 0; i < constant.length && i < kLongestString; ++i) {
    const uint8_t* bytes = body.string_bytes.data() + constant.offset;
    char16_t unit = bytes[i];
    if (constant.wide) std::memcpy(&unit, bytes + i * sizeof(unit), sizeof(unit));
    if (unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\') {
      text += static_cast<char>(unit);
    } else {
      text += fmt::format("\\u{:04x}", static_cast<unsigned>(unit));
    }
  }
  return text + (constant.length > kLongestString ? "\"..." : "\"");
}

std::string print_index(const FunctionBody& body, Opcode opcode, uint32_t index) {
  switch (opcode) {
    case Opcode::LoadNumber:
      return fmt::format("{}", body.numbers[index]);
    case Opcode::NewClosure:
      return fmt::format("<{}>", body.functions[index]->name);
    case Opcode::Switch:
      return fmt::format("{}: [@{}]", body.switch_tables[index].lowest,
                         fmt::join(body.switch_tables[index].targets, " @"));
    default:
      return fmt::format("{}", index);
  }
}

std::string print_operand(const FunctionBody& body, uint32_t offset, OperandInfo info) {
  const Instruction& instruction = *body.at(offset);
  switch (info.kind) {
    case OperandKind::Out:
    case OperandKind::In:
      return print_register(instruction.read<Register>(info));
    case OperandKind::Range: {
      auto [first, count] = instruction.read<operand::Range>(info);
      return count == 0 ? "[]" : fmt::format("[r{}..r{}]", first, first + count - 1);
    }
    case OperandKind::Jump:
      return fmt::format("@{}", offset + instruction.read<operand::Jump>(info));
    case OperandKind::Name:
      return print_string(body, body.strings[instruction.read<operand::Name>(info)]);
    case OperandKind::Index:
      return print_index(body, instruction.opcode, instruction.read<operand::Index>(info));
    case OperandKind::Int:
      return fmt::format("{}", instruction.read<operand::Int>(info));
    case OperandKind::Small:
      return fmt::format("{}", instruction.read<operand::Small>(info));
    case OperandKind::Cache:
      break;
  }
  return {};
}

}  // namespace

std::string print(const FunctionBody& body, uint32_t offset) {
  const OpInfo& info = body.at(offset)->info();
  std::string text(info.name);
  std::string_view separator = " ";
  for (OperandInfo operand : info.operands()) {
    if (operand.kind == OperandKind::Cache) continue;
    text.append(separator).append(print_operand(body, offset, operand));
    separator = ", ";
  }
  return text;
}

std::string print(const FunctionInfo& function) {
  if (!function.body) return fmt::format("function <{}>: not compiled\n", function.name);
  const FunctionBody& body = *function.body;
  std::string text = fmt::format("function <{}>: {} parameters, {} registers\n", function.name, body.parameter_count,
                                 body.register_count);
  for (uint32_t offset = 0; offset < body.code.size(); offset += body.at(offset)->info().size) {
    text += fmt::format("{:6}  {}\n", offset, print(body, offset));
  }
  for (const Handler& handler : body.handlers) {
    text += fmt::format("  handler @{} for [{}, {})\n", handler.target, handler.start, handler.end);
  }
  return text;
}

}  // namespace retrace::bytecode
