// Machine code that is installed in this process. The code is never patched: binding a link, linking an exit to other
// code and invalidating the unit write only its table.
#pragma once

#include <span>
#include <vector>

#include "jit/link/links.h"

namespace retrace::jit {

class Unit {
 public:
  // Gives what the unit's caller is to get, as if the unit had returned it.
  using ExitHandler = int32_t (*)(Vm&, Unit&, uint32_t exit, const MachineState&, Frame&);

  Unit(Vm& vm, LinkOwner& owner, const Unit* parent)
      : links(vm, owner, parent != nullptr ? &parent->links : nullptr), space_(vm.code_space) {}
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;
  ~Unit();

  // False if there is no executable memory.
  bool install(MachineCode&& code, ExitHandler handler);
  // Running code leaves at its next check, and no exit leads to other code any more.
  void invalidate();
  // The exit jumps to the code that starts there, on the same native frame.
  void link_exit(uint32_t exit, const uint8_t* target) { set_exit(exit, target + kJumpEntryOffset); }

  const uint8_t* entry() const { return installed_.code; }
  std::span<const ExitLayout> exits() const { return code_.exits; }
  std::span<const ExitValue> values_at(uint32_t exit) const {
    return std::span(code_.exit_values).subspan(code_.exits[exit].first_value, code_.exits[exit].value_count);
  }
  Value read(const ExitValue& value, const MachineState& state) const;
  uint32_t stack_slots() const { return code_.stack_slots; }

  void save(Writer& writer);
  // Gives the code to install.
  MachineCode load(Reader& reader);

  Links links;

 private:
  uint64_t& slot(FixedSlot which) const { return installed_.table[static_cast<size_t>(which)]; }
  void set_exit(uint32_t exit, const uint8_t* target) {
    installed_.table[links.slot_count() + exit] = reinterpret_cast<uintptr_t>(target);
  }
  void unlink_exits();

  CodeSpace& space_;
  InstalledCode installed_;
  MachineCode code_;
};

}  // namespace retrace::jit
