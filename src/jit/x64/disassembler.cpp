// Zydis exists only as a shared library, so it is loaded here and not at start-up.
#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include "base/code_space.h"
#include "jit/x64/backend.h"

namespace retrace::jit {

std::string disassemble(std::span<const uint8_t> code) {
  void* library = dlopen("libZydis.so.4.0", RTLD_NOW);
  if (library == nullptr) return fmt::format("  cannot disassemble: {}\n", dlerror());
  auto* decode = reinterpret_cast<decltype(&ZydisDisassembleIntel)>(dlsym(library, "ZydisDisassembleIntel"));

  std::string text;
  ZydisDisassembledInstruction instruction;
  for (size_t offset = 0; offset < code.size(); offset += instruction.info.length) {
    CHECK(ZYAN_SUCCESS(decode(ZYDIS_MACHINE_MODE_LONG_64, offset, &code[offset], code.size() - offset, &instruction)));
    text += fmt::format("  {:04X}  {}", offset, instruction.text);
    for (const ZydisDecodedOperand& operand : std::span(instruction.operands, instruction.info.operand_count_visible)) {
      if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY || operand.mem.base != ZYDIS_REGISTER_RIP) continue;
      size_t address = offset + instruction.info.length + static_cast<size_t>(operand.mem.disp.value);
      text += fmt::format("  ; slot {}", (address - CodeSpace::kTableDistance) / sizeof(uint64_t));
    }
    text += '\n';
  }
  dlclose(library);
  return text;
}

}  // namespace retrace::jit
