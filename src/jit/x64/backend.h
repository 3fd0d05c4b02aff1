// From an optimized graph to machine code, and the little that the rest of the JIT must know about the machine.
//
// A unit's code holds no address. Its link table has the fixed slots below, then the lowering's links, then one slot
// per exit if exits can be linked, then the numbers that the back end keeps there. Such an exit jumps through its slot:
// at first to `leave_offset`, which calls the exit handler, and once a branch trace is stitched to it, straight there.
//
// Code is called with the Vm and one argument: a Call, or else the Frame that it is to run on.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jit/ir/graph.h"

namespace retrace {
class Vm;
struct Frame;
}  // namespace retrace

namespace retrace::jit {

// stubs.S knows the numbers of Unit and HandleExit.
enum class FixedSlot : uint32_t {
  Valid,       // Not zero, until the unit is invalidated.
  Unit,        // For the exit handler.
  HandleExit,  // uint64_t(Vm&, Unit&, uint32_t exit, const MachineState&, void* argument): what the code then returns.
  ExitStub,
  PreservingStub,
  Code,  // These two are as in a Frame.
  Sites,
  Realm,
  Accesses,  // The entries of the AccessTable.
  // Two Entries: for a call that finds the stack full, an interrupt or another realm; and for a callee that is no
  // closure.
  EnterSlowly,
  CallOther,
  // Slow paths, called with every register preserved. Each is uint64_t(Vm&, uint64_t, uint64_t).
  BindLink,  // Takes the table, with the link above kLinkShift, and the word that failed to match it.
  Allocate,
  Remember,
  Flatten,
  StrictlyEqual,
  IsTruthy,
  TruncateDouble,
  GrowOverflow,
  ExtendElements,
  LoadProperty,  // These two take the object and the tag. The second gives a payload, or zero.
  PrepareStore,
  Count,
};

inline constexpr unsigned kLinkShift = 64 - kLinkBits;
inline constexpr uint32_t kMaxLinks = 1U << kLinkBits;
// What a link's slot holds until it is bound, and once it is no use trying. Neither is a value or a shape's id.
inline constexpr uint64_t kUnboundLink = UINT64_MAX, kAbandonedLink = UINT64_MAX - 1;

// An entry of the AccessTable. It is found at the low bits of its key, which is a tag exclusive-ored with a shape id.
struct AccessEntry {
  static constexpr uint32_t kCount = 1 << 14;
  static constexpr uint32_t kOverflowBias = 1 << 16;  // Added to an offset into the overflow storage.

  uint64_t key;
  uint64_t payload;  // The offset, and above it the shape that a store leaves. For a constant, its complement.
};

// In the stack area, a call's slots come after two Calls: one for plain calls, and one for constructing.
inline constexpr uint32_t kCallRecordSize = 24, kCallSlotsOffset = 2 * kCallRecordSize;

// Where a value is when an exit is taken.
struct ExitValue {
  enum class Place : uint8_t { Register, Stack, Constant, Link, Sunk };

  bool operator==(const ExitValue&) const = default;

  uint16_t slot;   // From the snapshot, like the role.
  uint16_t where;  // The number of a register, a stack slot, a constant or a link; a SunkPlace.
  TypeSet types;
  Rep rep;
  Place place : 4;
  Snapshot::Role role : 4;
};

struct ExitLayout {
  uint32_t point;  // From the snapshot.
  uint32_t first_value;
  uint32_t value_count;
};

// What the exit stub saves, just below the tree's stack area.
struct MachineState {
  uint64_t read(const ExitValue& value) const;  // From a register or the stack.
  void* stack_area() const { return const_cast<MachineState*>(this + 1); }

  std::array<uint64_t, 32> registers;
};

struct BackendOptions {
  uint32_t link_count;  // With the fixed slots.
  bool links_exits = false;
  // A branch trace goes on in its parent's native frame. A Parameter's immediate is an index into `parameters`.
  uint32_t inherited_stack_slots = 0;
  std::span<const ExitValue> parameters{};
  int32_t free_runs_offset;  // Of the allocator's FreeRuns, in the Vm.
};

// From this offset to the next run, the code was lowered from one site.
struct SiteRun {
  uint32_t offset, site;
};

struct MachineCode {
  std::span<const uint8_t> bytes;  // Valid until the Backend compiles again.
  uint32_t leave_offset = 0;
  uint32_t stack_slots = 0;
  uint32_t exit_slots = 0;
  bool pushes_frame = false;
  std::vector<ExitLayout> exits;
  std::vector<ExitValue> exit_values;
  std::vector<uint64_t> constants;  // Of those values.
  std::vector<uint64_t> literals;
  std::vector<SiteRun> site_runs;
};

class Backend {
 public:
  Backend();
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  ~Backend();

  static bool supports_this_machine();

  // Consumes the graph. Empty if the code would be too large.
  std::optional<MachineCode> compile(Graph& graph, const BackendOptions& options);

 private:
  uint8_t* buffer_;
};

// A tree is called at the start of its code. Code that is already running on the frame jumps this far into it.
inline constexpr size_t kJumpEntryOffset = 5;

// Code that adds one to the first slot of its table, and jumps to where the second points.
std::span<const uint8_t> counting_jump();

// What a tree returns, if not the offset at which its frame goes on.
inline constexpr int32_t kTreeThrew = -1;
inline constexpr int32_t kTreeNotEntered = -2;  // The frame is at the loop header, and no tree fits its types.

extern "C" {
uint64_t retrace_enter(Vm& vm, const void* argument, const void* entry);
extern const uint8_t retrace_no_tree[];  // Stands for a tree, and gives kTreeNotEntered.
// A machine entry, which goes on at what retrace_entry_of_variant gives for the same arguments.
extern const uint8_t retrace_select_variant[];
extern const uint8_t retrace_exit_stub[];
extern const uint8_t retrace_preserving_stub[];
}

// For --dump=asm. Link table slots are shown by number.
std::string disassemble(std::span<const uint8_t> code);

}  // namespace retrace::jit
