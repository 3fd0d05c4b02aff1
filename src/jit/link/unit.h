// Machine code that is installed in this process. The code is never patched: binding a link, linking an exit to other
// code and invalidating the unit write only its table.
#pragma once

#include <span>
#include <vector>

#include "jit/link/exits.h"
#include "jit/link/links.h"
#include "runtime/observer.h"

namespace retrace::jit {

class Unit {
 public:
  Unit(Vm& vm, LinkOwner& owner, const Unit* parent)
      : links(vm, owner, parent != nullptr ? &parent->links : nullptr), vm_(vm) {}
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;
  virtual ~Unit();

  // Each gives false if there is no executable memory. The points are the lowering's.
  bool install(MachineCode&& code, std::span<const ExitPoint> points);
  bool load(Reader& reader);  // Its bytes are needed until `exits` is first called.
  void save(Writer& writer);

  // Running code leaves at its next check, and no exit leads to other code any more.
  void invalidate();
  // The exit jumps to the code that starts there, on the same native frame.
  void link_exit(uint32_t exit, const uint8_t* target) { set_exit(exit, target + kJumpEntryOffset); }
  // The same, for a branch that starts there. Gives its counter, if the Vm's observer wants one.
  const uint64_t* link_branch(uint32_t exit, Unit& branch);

  // For the Vm's observer, if it has one. The first fills in what every unit knows.
  void announce(CompiledCode description);
  void announce_exit(uint32_t exit, bool is_taken) const;

  const uint8_t* entry() const { return installed_.code; }  // Null until it is installed.
  const ExitTable& exits() const;
  const ExitPoint& point_of(uint32_t exit) const { return exits().point_of(exit); }
  uint32_t stack_slots() const { return layout_.stack_slots; }
  bool pushes_frame() const { return layout_.pushes_frame != 0; }

  // Gives what the code's caller is to get, as if the code had returned it. `argument` is what it was called with.
  virtual uint64_t on_exit(uint32_t exit, const MachineState& state, void* argument) = 0;

  Links links;

 protected:
  void withdraw();  // From the observer, while its contexts are still there.

 private:
  struct Layout {
    uint32_t size, leave_offset, stack_slots, exit_slots, pushes_frame;
  };

  bool install(ByteSpan bytes);
  uint64_t& slot(FixedSlot which) const { return installed_.table[static_cast<size_t>(which)]; }
  void set_exit(uint32_t exit, const uint8_t* target) {
    installed_.table[links.slot_count() + exit] = reinterpret_cast<uintptr_t>(target);
  }
  void unlink_exits();

  Vm& vm_;
  InstalledCode installed_;
  InstalledCode counter_;
  Layout layout_{};
  std::vector<uint64_t> literals_;
  mutable ExitTable exits_;
  mutable ByteSpan saved_exits_;  // Most code never exits, and these are never read.
};

}  // namespace retrace::jit
