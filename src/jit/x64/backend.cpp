#include "jit/x64/backend.h"

#include <sys/platform/x86.h>

#include "base/code_space.h"
#include "base/pages.h"
#include "jit/x64/emitter.h"

namespace retrace::jit {

namespace {
constexpr size_t kBufferSize = size_t{1} << 20;
}

uint64_t MachineState::read(const ExitValue& value) const {
  if (value.place == ExitValue::Place::Register) return registers[value.where];
  return *reinterpret_cast<const uint64_t*>(registers[x64::kRbp] + x64::stack_slot_offset(value.where));
}

std::span<const uint8_t> counting_jump() {
  struct [[gnu::packed]] Instructions {
    uint8_t increment[3]{0x48, 0xff, 0x05};  // inc qword [rip + ...]
    uint32_t counter = CodeSpace::kTableDistance - offsetof(Instructions, jump);
    uint8_t jump[2]{0xff, 0x25};  // jmp [rip + ...]
    uint32_t target = CodeSpace::kTableDistance + sizeof(uint64_t) - sizeof(Instructions);
  };
  static constexpr Instructions kCode;
  return {reinterpret_cast<const uint8_t*>(&kCode), sizeof kCode};
}

// Little of the buffer is ever touched. From malloc, it would push all that comes later into a new huge page.
Backend::Backend() : buffer_(reserve_pages(kBufferSize)) { CHECK(buffer_ != nullptr); }

Backend::~Backend() { release_pages(buffer_, kBufferSize); }

// The C library has asked already. Asking again is slow in a virtual machine.
bool Backend::supports_this_machine() { return CPU_FEATURE_ACTIVE(SSE4_1); }

std::optional<MachineCode> Backend::compile(Graph& graph, const BackendOptions& options) {
  MachineCode code;
  x64::Schedule schedule = x64::select_instructions(graph);
  x64::allocate_registers(graph, options, schedule, code);
  if (std::max<size_t>(code.stack_slots, code.constants.size()) > UINT16_MAX) return std::nullopt;
  if (!x64::Emitter({buffer_, kBufferSize}, graph, options, schedule.placements, code).run()) return std::nullopt;
  return code;
}

}  // namespace retrace::jit
