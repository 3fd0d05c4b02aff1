// Everything that a unit needs from the process it runs in. Machine code holds no address and no shape id: it names a
// slot of its link table, and what belongs in the slot is noted here, with the watchpoints that the code relies on.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jit/x64/backend.h"
#include "runtime/vm.h"

namespace retrace::jit {

struct Link {
  enum class Kind : uint8_t {
    Value,   // A string, a symbol, an object or a scope.
    Shape,   // Its id.
    Header,  // The first word of a new object of that shape.
    Code,
    Global,  // A GlobalCell.
    Helper,  // A C++ function.
    Data,    // Something outside the heap.
  };

  Kind kind;
  uint64_t word;
  const Cell* referent = nullptr;  // Kept alive by the unit.
  std::string_view name{};         // Of a helper or data.
};

std::string describe(const Link& link);

class Links {
 public:
  static constexpr auto kFirstSlot = static_cast<uint32_t>(FixedSlot::Count);

  explicit Links(Vm& vm) : roots_(vm) {}

  // Equal words share a slot, so the optimizer may take different slots for different things.
  uint32_t slot_for(const Link& link);
  // Also assumes the watchpoints that it rests on.
  void assume(Watchpoint* watchpoint);

  const Link& at(uint32_t slot) const { return links_[slot - kFirstSlot]; }
  uint32_t slot_count() const { return kFirstSlot + static_cast<uint32_t>(links_.size()); }
  bool assumptions_hold() const;

 private:
  friend class Unit;

  std::vector<Link> links_;
  std::vector<Watchpoint*> watchpoints_;
  std::unordered_map<uint64_t, uint32_t> slots_;
  RootedValues roots_;
};

}  // namespace retrace::jit
