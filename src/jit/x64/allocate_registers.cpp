// Linear scan with splitting, in one forward walk.
//
// A value keeps its register until something needs it more: then the value whose next use is farthest loses its own,
// and gets another at that use. In SSA a value never changes, so one store, where it is made, serves every such split.
// The first edge into a block decides where the values are, and the other edges move them there. A loop header is
// planned instead: its phis and the invariants that it uses most get registers.
#include <algorithm>

#include "jit/x64/live_ranges.h"
#include "jit/x64/schedule.h"

namespace retrace::jit::x64 {

namespace {

constexpr Register kNoRegister = kRegisterCount;
constexpr int kTemporariesInLoop = 3;  // Registers of each class that the header leaves free.

using RegisterFile = std::array<Node*, kRegisterCount>;

RegisterSet class_of(const Node* value) { return value->rep == Rep::Double ? kFloatingPoint : kGeneral; }
Register lowest(RegisterSet set) { return static_cast<Register>(std::countr_zero(set)); }
Register lowest_preferring(RegisterSet set, RegisterSet preferred) {
  return lowest((set & preferred) != 0 ? set & preferred : set);
}

template <typename Visitor>
void for_each_register(RegisterSet set, Visitor&& visit) {
  for (; set != 0; set &= set - 1) visit(lowest(set));
}

class Allocator {
 public:
  Allocator(Graph& graph, const BackendOptions& options, const Schedule& schedule, MachineCode& code)
      : graph_(graph),
        options_(options),
        placements_(schedule.placements),
        code_(code),
        ranges_(graph, schedule),
        values_(graph.make_array<ValueState>(schedule.placements.size())),
        entries_(graph.make_array<RegisterFile*>(graph.blocks.size())),
        loop_registers_(graph.make_array<RegisterSet>(graph.loops.size())),
        moves_(graph.memory()),
        parallel_(graph.memory()) {}

  void run() {
    code_.stack_slots = graph_.is_called ? kFrameSlots : options_.inherited_stack_slots;
    for (const Block* block : graph_.blocks) {
      for (Node* phi : block->phis) {
        for (const Node* input : phi->inputs) values_[input->id].phi = phi;
      }
    }
    for (Block* block : graph_.blocks) allocate(block);
  }

 private:
  struct ValueState {
    Register reg = kNoRegister;
    Register home = kNoRegister;  // At the loop header.
    uint32_t last_use = 0;        // In the current block.
    Node* phi = nullptr;          // One that the value flows into.
  };

  void allocate(Block* block) {
    block_ = block;
    header_registers_ = block->loop != nullptr ? loop_registers_[block->loop->index] : 0;
    for_each_register(occupied_, [&](Register reg) { release(reg); });
    if (const RegisterFile* entry = entries_[block->index]) {
      for_each_register(kGeneral | kFloatingPoint, [&](Register reg) {
        Node* value = (*entry)[reg];
        if (value != nullptr && (value->block == block || ranges_.live_in(block).contains(value))) assign(value, reg);
      });
    }
    uint32_t position = position_;
    for (Node* node : block->nodes) {
      ++position;
      for_each_use(node, [&](const Node* value) { values_[value->id].last_use = position; });
    }
    for (Node* node : block->nodes) {
      ++position_;
      allocate(node);
      Placement& placement = placements_[node->id];
      if (moves_.empty()) continue;
      placement.moves = graph_.make_array<Move>(moves_.size());
      std::ranges::copy(moves_, placement.moves.begin());
      moves_.clear();
    }
  }

  void allocate(Node* node) {
    if (node->op == Op::Parameter) return place_parameter(node);
    if (node->op == Op::Jump) return jump_to(block_->successors[0]);
    place_inputs(node);
    if (node->snapshot != nullptr) placements_[node->id].exit = add_exit(*node->snapshot);
    if (node->has(kCalls)) save_across_call(node->has(kRunsMachineCode) ? 0 : kCalleeSaved);
    for_each_use(node, [&](const Node* value) { release_if_dead(value); });
    if (node->rep != Rep::None) place_result(node);
    if (!node->has(kEndsBlock) || block_->successors.empty()) return;
    auto* shared = graph_.make<RegisterFile>(registers_);
    for (const Block* successor : block_->successors) entries_[successor->index] = shared;
  }

  void place_parameter(Node* node) {
    static constexpr ExitValue kArgument{0, kRsi, 0, Rep::Word, ExitValue::Place::Register, {}};
    const ExitValue& source = graph_.is_called ? kArgument : options_.parameters[static_cast<size_t>(node->immediate)];
    Placement& placement = placements_[node->id];
    if (source.place == ExitValue::Place::Stack) {
      placement.stack_slot = source.where;
    } else {
      assign(node, static_cast<Register>(source.where));
    }
    placement.result = locate(node);
  }

  void place_inputs(Node* node) {
    RegisterSet in_use = 0;
    for (const Node* input : node->inputs) {
      if (Register reg = values_[input->id].reg; reg != kNoRegister) in_use |= bit(reg);
    }
    std::span<Location> locations = placements_[node->id].inputs = graph_.make_array<Location>(node->inputs.size());
    for (size_t index = 0; index < locations.size(); ++index) {
      Node* input = node->inputs[index];
      if (needs_register(node, index) && values_[input->id].reg == kNoRegister) {
        Register reg = take_register(input, in_use, kNoRegister);
        moves_.push_back({Location::in_register(reg), locate(input)});
        assign(input, reg);
        in_use |= bit(reg);
      }
      locations[index] = locate(input);
    }
  }

  void place_result(Node* node) {
    // With its first input's register, a two-operand instruction needs no move.
    std::span<Location> inputs = placements_[node->id].inputs;
    Register preferred =
        !inputs.empty() && inputs[0].is_register() ? static_cast<Register>(inputs[0].index) : kNoRegister;
    assign(node, take_register(node, 0, preferred));
    placements_[node->id].result = locate(node);
    release_if_dead(node);
  }

  // Where the value will have to be at the end of the loop, or has been all along.
  Register home_of(const Node* value) const {
    for (int step = 0; value != nullptr && step < 3; ++step, value = values_[value->id].phi) {
      if (values_[value->id].home != kNoRegister) return values_[value->id].home;
    }
    return kNoRegister;
  }

  Register take_register(const Node* value, RegisterSet in_use, Register preferred) {
    RegisterSet candidates = class_of(value) & ~in_use;
    RegisterSet free = candidates & ~occupied_;
    for (Register wanted : {home_of(value), preferred}) {
      if (wanted != kNoRegister && (free & bit(wanted)) != 0) return wanted;
    }
    if (free != 0) return lowest_preferring(free, ~(kCalleeSaved | header_registers_));

    Register victim = kNoRegister;
    uint32_t farthest = 0;
    for_each_register(candidates, [&](Register reg) {
      uint32_t next = ranges_.next_register_use(registers_[reg], position_, block_->loop);
      if (next >= farthest) farthest = next, victim = reg;
    });
    spill(registers_[victim]);
    release(victim);
    return victim;
  }

  void save_across_call(RegisterSet preserved) {
    RegisterSet refuges = preserved & ~occupied_;
    for_each_register(occupied_ & ~preserved, [&](Register reg) {
      Node* value = registers_[reg];
      release(reg);
      if (!is_live(value)) return;
      if ((refuges & class_of(value)) == 0 ||
          ranges_.next_register_use(value, position_, block_->loop) == LiveRanges::kNever)
        return spill(value);
      Register refuge = lowest(refuges);
      refuges &= ~bit(refuge);
      moves_.push_back({Location::in_register(refuge), Location::in_register(reg)});
      assign(value, refuge);
    });
  }

  void jump_to(Block* target) {
    size_t edge = predecessor_index(block_, target);
    RegisterFile*& entry = entries_[target->index];
    if (entry == nullptr) {
      entry = graph_.make<RegisterFile>(target->is_loop_header() ? plan_loop(*target->loop) : plan_merge(target, edge));
      for_each_register(occupied_, [&](Register reg) {
        Node* value = registers_[reg];
        if (ranges_.live_in(target).contains(value) && std::ranges::count(*entry, value) == 0) spill(value);
      });
      for (Node* phi : target->phis) {
        auto reg = static_cast<Register>(std::ranges::find(*entry, phi) - entry->begin());
        if (reg == kNoRegister) spill(phi);
        placements_[phi->id].result =
            reg == kNoRegister ? Location::on_stack(placements_[phi->id].stack_slot) : Location::in_register(reg);
      }
    }
    for (const Node* phi : target->phis) parallel_.push_back({placements_[phi->id].result, locate(phi->inputs[edge])});
    for_each_register(kGeneral | kFloatingPoint, [&](Register reg) {
      const Node* value = (*entry)[reg];
      if (value != nullptr && value->block != target) parallel_.push_back({Location::in_register(reg), locate(value)});
    });
    sequence_moves(parallel_, [&](const Move& move) { moves_.push_back(move); });
  }

  RegisterFile plan_merge(const Block* target, size_t edge) const {
    RegisterFile plan{};
    RegisterSet taken = 0;
    for_each_register(occupied_, [&](Register reg) {
      if (ranges_.live_in(target).contains(registers_[reg])) plan[reg] = registers_[reg], taken |= bit(reg);
    });
    for (Node* phi : target->phis) {
      RegisterSet free = class_of(phi) & ~taken;
      if (free == 0) continue;
      Register reg = lowest_preferring(free, ~occupied_);
      for (Register wanted : {values_[phi->inputs[edge]->id].reg, home_of(phi)}) {
        if (wanted != kNoRegister && (free & bit(wanted)) != 0) reg = wanted;
      }
      plan[reg] = phi;
      taken |= bit(reg);
    }
    return plan;
  }

  RegisterFile plan_loop(const NaturalLoop& loop) {
    const Block* header = loop.header;
    uint32_t start = position_ + 1, end = ranges_.end_of(loop.latch());
    // An invariant would not survive a call that every iteration makes, so only its uses before that count.
    uint32_t first_call = start;
    bool has_call = false;
    for (const Block* block : graph_.blocks_of(loop)) {
      if (has_call) break;
      auto call = std::ranges::find_if(block->nodes, [](const Node* node) { return node->has(kCalls); });
      has_call = call != block->nodes.end() && block->dominates(loop.latch());
      first_call += static_cast<uint32_t>((has_call ? call : block->nodes.end()) - block->nodes.begin());
    }

    std::pmr::vector<std::pair<uint32_t, Node*>> wanted(graph_.memory());
    for (Node* phi : header->phis) wanted.emplace_back(ranges_.register_uses(phi, start, end - 1) + 2, phi);
    for (const Block* block : std::span(graph_.blocks).first(header->index)) {
      for (const auto* values : {&block->phis, &block->nodes}) {
        for (Node* value : *values) {
          uint32_t uses = ranges_.live_in(header).contains(value) ? ranges_.register_uses(value, start, first_call) : 0;
          if (uses > 0) wanted.emplace_back(uses, value);
        }
      }
    }
    std::ranges::sort(wanted, [](auto left, auto right) {
      return std::pair(right.first, left.second->id) < std::pair(left.first, right.second->id);
    });

    RegisterFile plan{};
    RegisterSet& taken = loop_registers_[loop.index];
    for (auto [uses, value] : wanted) {
      RegisterSet free = class_of(value) & ~taken;
      if (std::popcount(free) <= kTemporariesInLoop) continue;
      Register now = values_[(value->block == header ? value->inputs[0] : value)->id].reg;
      Register reg = lowest_preferring(free, has_call ? kCalleeSaved : now != kNoRegister ? bit(now) : ~occupied_);
      plan[reg] = value;
      taken |= bit(reg);
      values_[value->id].home = reg;
    }
    return plan;
  }

  ExitValue describe(const Snapshot::Entry& entry) {
    using Place = ExitValue::Place;
    Location location = locate(entry.value);
    Place place = location.is_register() ? Place::Register : Place::Stack;
    size_t where = location.index;
    if (location.is_constant()) {
      auto bits = static_cast<uint64_t>(entry.value->immediate);
      place = Place::Constant;
      where = static_cast<size_t>(std::ranges::find(code_.constants, bits) - code_.constants.begin());
      if (where == code_.constants.size()) code_.constants.push_back(bits);
    } else if (location.node != nullptr) {
      place = entry.value->op == Op::Sunk ? Place::Sunk : Place::Link;
      where = static_cast<size_t>(entry.value->immediate);
    }
    ExitValue value{
        static_cast<uint16_t>(entry.slot), static_cast<uint16_t>(where), entry.types, entry.value->rep, {}, {}};
    value.place = place;
    value.role = entry.role;
    return value;
  }

  uint32_t add_exit(const Snapshot& snapshot) {
    if (snapshot.only_rethrows) return Placement::kRethrow;
    ExitLayout exit{snapshot.point, static_cast<uint32_t>(code_.exit_values.size()),
                    static_cast<uint32_t>(snapshot.entries.size())};
    for (const Snapshot::Entry& entry : snapshot.entries) code_.exit_values.push_back(describe(entry));
    // The guards of one operation usually see the same state, and then share an exit and its branch trace.
    auto values = std::span(code_.exit_values);
    if (!code_.exits.empty() &&
        std::ranges::equal(values.subspan(code_.exits.back().first_value, code_.exits.back().value_count),
                           values.subspan(exit.first_value))) {
      code_.exit_values.resize(std::exchange(exit.first_value, code_.exits.back().first_value));
      if (code_.exits.back().point == exit.point) code_.exits.pop_back();
    }
    code_.exits.push_back(exit);
    return static_cast<uint32_t>(code_.exits.size() - 1);
  }

  Location locate(const Node* value) const {
    if (value->has(kFloating)) return Location::of(value);
    if (Register reg = values_[value->id].reg; reg != kNoRegister) return Location::in_register(reg);
    ASSERT(placements_[value->id].stack_slot != Placement::kNotSpilled);
    return Location::on_stack(placements_[value->id].stack_slot);
  }

  bool is_live(const Node* value) const {
    return values_[value->id].last_use > position_ || ranges_.live_out(block_).contains(value);
  }

  void spill(const Node* value) {
    uint32_t& slot = placements_[value->id].stack_slot;
    if (slot == Placement::kNotSpilled) slot = code_.stack_slots++;
  }
  void assign(Node* value, Register reg) {
    registers_[reg] = value;
    values_[value->id].reg = reg;
    occupied_ |= bit(reg);
  }
  void release(Register reg) {
    values_[std::exchange(registers_[reg], nullptr)->id].reg = kNoRegister;
    occupied_ &= ~bit(reg);
  }
  void release_if_dead(const Node* value) {
    if (Register reg = values_[value->id].reg; reg != kNoRegister && !is_live(value)) release(reg);
  }

  Graph& graph_;
  const BackendOptions& options_;
  Placements placements_;
  MachineCode& code_;
  LiveRanges ranges_;
  std::span<ValueState> values_;
  std::span<RegisterFile*> entries_;
  std::span<RegisterSet> loop_registers_;  // What each loop's header has in use.
  std::pmr::vector<Move> moves_, parallel_;
  RegisterFile registers_{};
  RegisterSet occupied_ = 0;
  RegisterSet header_registers_ = 0;
  Block* block_ = nullptr;
  uint32_t position_ = 0;
};

}  // namespace

void allocate_registers(Graph& graph, const BackendOptions& options, const Schedule& schedule, MachineCode& code) {
  Allocator(graph, options, schedule, code).run();
}

}  // namespace retrace::jit::x64
