// The lowering is an abstract interpreter: it runs the region's bytecode on IR values instead of real ones.
//
// All jumps in a region go forward, since an inner loop is one call. So the lowering keeps the edges that it has yet to
// follow, always takes those to the earliest instruction of the most deeply inlined function, and joins them there. An
// edge to an instruction that was never recorded is an exit.
//
// A value's type is guarded where it is used, not where it is made. Every guard of an instruction comes before any of
// its effects, and exits to just before it. An instruction with no fast path calls its `execute` function.
#pragma once

#include "jit/ir/builder.h"
#include "jit/lowering/lower.h"

namespace retrace::jit {

namespace op = bytecode::op;

// A value, and the types that it is expected to have. Nothing has checked them yet.
struct Operand {
  bool is(TypeSet allowed) const { return is_within(types, allowed); }

  Node* node = nullptr;
  TypeSet types = 0;
};

class Lowering final : private SnapshotSource {
 public:
  Lowering(Vm& vm, const LoweringInput& input, Graph& graph, Links& links);

  LoweringOutput run();

 private:
  struct Slot {
    Node* value = nullptr;  // Null if it is dead, or is only in the root frame.
    bool is_dirty = false;  // It is newer than the root frame.
  };
  struct State {
    std::vector<Slot> slots;
    bool may_be_invalid = false;  // User code has run since the unit was last known to be valid.
  };
  struct Edge {
    Position target;
    Builder::Cursor cursor;
    State state;
  };

  // lowering.cpp: the walk, and the registers.
  void follow_next_edges();
  void join(std::span<Edge> edges);
  void lower_instruction();
  void go_to(Position target) { add_edge(target, ir_.cursor(), std::move(state_)); }
  void add_edge(Position target, const Builder::Cursor& cursor, State state);
  void resume(const Builder::Cursor& cursor);
  Position following() const { return {position_.context, position_.offset + instruction_->info().size}; }
  // These end an instruction, and give true for a `lower_` function to return.
  bool proceed();
  bool give(Node* result);

  const Context& context() const { return contexts_[position_.context]; }
  Code& code() const { return *context().code; }
  Node* read(Register reg) { return read_slot(state_, context().base + reg); }
  Node* read_slot(State& state, uint32_t slot);
  void write(Register reg, Node* value) { state_.slots[context().base + reg] = {unboxed(value), true}; }
  Node* unboxed(Node* value);
  Operand expecting(Node* value, TypeSet seen) const;
  Node* root_frame() { return ir_.floating(Op::RootFrame, Rep::Word); }
  Node* vm_pointer() { return ir_.floating(Op::VmPointer, Rep::Word); }
  static int64_t register_offset(Register reg) { return static_cast<int64_t>(Frame::size_for(reg)); }

  // The first arm must end the instruction.
  template <typename IfTrue, typename IfFalse>
  void fork(Node* test, IfTrue&& if_true, IfFalse&& if_false) {
    auto [yes, no] = ir_.branch(test);
    if (no.block == nullptr) return void(if_true());
    if (yes.block == nullptr) return void(if_false());
    State saved = state_;
    resume(yes);
    if_true();
    state_ = std::move(saved);
    resume(no);
    if_false();
  }
  // Lowers the instruction once for each link that `subject` may equal, given the link and `value` as known to pass.
  // Anything else exits.
  template <typename Lower>
  void dispatch(std::span<Node* const> cases, Node* subject, Node* value, Lower&& lower_case) {
    Node* test = ir_.emit(Op::IsLinked, {subject, cases[0]});
    auto lower_with = [&](Node* checked) { lower_case(below(checked, cases[0]), checked); };
    if (cases.size() == 1) return lower_with(ir_.guard(test, true, value));
    fork(test, [&] { lower_with(ir_.pin(value)); }, [&] { dispatch(cases.subspan(1), subject, value, lower_case); });
  }
  // False if the site has no shapes to go by.
  template <typename Lower>
  bool dispatch_on_shape(Operand receiver, Lower&& lower_case) {
    if (site_->is_generic() || !receiver.is(types::kObject) || site_->shapes.all().empty()) return false;
    auto lower_or_call = [&](Node* shape, Node* object) {
      if (!lower_case(shape, ir_.refine(object, types::kObject))) call_runtime();
    };
    Node* cell = ir_.guard_type(receiver.node, types::kCell);
    Node* shape = load_shape(cell);
    if (cell_of(shape) == nullptr) {
      dispatch(observed(site_->shapes.all()), shape, cell, lower_or_call);
    } else {
      // The shape was just stored, and what relies on that must not be hoisted above the store.
      lower_or_call(shape, cell->origin()->op == Op::Allocate ? cell : ir_.pin(cell));
    }
    return true;
  }

  // lower_exits.cpp
  Snapshot* current_snapshot() override;
  Snapshot* snapshot_for(const ExitPoint& point, Node* inner_result = nullptr);
  void exit(const ExitPoint& point) { emit_exiting(Op::Exit, {}, point); }
  void emit_exiting(Op op, Inputs inputs, const ExitPoint& point);
  void exit_unless(Node* test, bool expected, const ExitPoint& point);
  void start_branch(const BranchStart& start);
  void count_down(Countdown which, ExitKind kind);

  // lower_links.cpp. Every fact about the heap comes from `ask`, or is a trait of a link's cell, or is guarded.
  struct Answer {
    Node* value;
    AccessFacts access;
  };
  std::optional<Answer> try_ask(QueryKind kind, Node* first = nullptr, Node* second = nullptr, uint32_t parameter = 0);
  Node* ask(QueryKind kind, Node* first = nullptr, uint32_t parameter = 0);  // One that always has an answer.
  Node* link(LinkId id);
  Node* below(Node* proof, Node* link);
  Node* demand(Node* subject);
  // Null unless the node is a link to a cell.
  template <typename T = Cell>
  T* cell_of(Node* node) const {
    node = node->origin();
    return node->op == Op::Link ? static_cast<T*>(links_.binding(static_cast<LinkId>(node->immediate)).cell) : nullptr;
  }
  Node* observed(const Binding& binding) { return link(links_.observe(binding)); }
  template <typename T>
  std::span<Node*> observed(std::span<T* const> cells) {
    std::span<Node*> nodes = graph_.make_array<Node*>(cells.size());
    std::ranges::transform(cells, nodes.begin(), [&](T* cell) { return observed(Binding::of(cell)); });
    return nodes;
  }
  Node* constant(Value value);  // Not a cell, or one in the binary.
  Node* undefined() { return ir_.tagged(Value::kUndefined); }
  Node* context_link() const { return context_links_[position_.context]; }
  Node* code_link() { return ask(QueryKind::CodeOfContext, context_link()); }
  Node* name(bytecode::operand::Name index) { return ask(QueryKind::StringConstant, context_link(), index); }
  Node* static_data(const void* address, std::string_view label) {
    return link(links_.add_static(Binding::of_address(address), label));
  }
  template <typename Function>
  Node* helper(Function* function, std::string_view label) {
    return static_data(reinterpret_cast<const void*>(function), label);
  }
  void check_validity();
  Node* load_shape(Node* cell) { return ir_.emit(Op::LoadShape, {cell}, offsetof(Cell, shape_id)); }
  Node* guard_identity(Node* value, Cell* expected);  // Gives the link.
  Node* guard_kind(Node* value, CellKind kind);
  bool is_native(const Cell* cell, NativeId id) const;

  // lower_loops.cpp
  enum class Carried : uint8_t { Int32, Number, NotNumber, Any };  // An entry of the type map.
  struct LoopVariable {
    Register reg;
    Carried type;
    Node* phi;
  };
  void start_loop(const LoopStart& start);
  Carried carried_type(Register reg, const LoopStart& start);
  void jump_back();
  bool close_loop();
  void leave_loop();
  void store_dirty_registers(uint32_t offset);
  void call_inner_tree();
  Node* push_frame_for_inner_tree();

  // lower_control.cpp
  bool lower_control();
  bool jump_if(Node* test);
  bool lower_switch();
  void search_switch(Node* index, std::span<const std::pair<int32_t, uint32_t>> ranges);

  // lower_runtime_calls.cpp
  bool call_runtime() { return give(emit_runtime_call()); }
  Node* emit_runtime_call();
  bool is_quiet();
  Node* call_throwing(Op op, std::span<Node* const> inputs, TypeSet types);
  void publish_position(Position position);
  bool lower_throw();

  // lower_arithmetic.cpp. Like the other `lower_` functions, it gives false if it has no fast path to offer.
  bool lower_arithmetic();
  bool lower_binary(Op on_int32, Op on_doubles, Operand left, Operand right);
  bool lower_bitwise(Op op, Operand left, Operand right);
  bool lower_conversion();
  bool expects_int32() const;
  Node* guarded(Operand operand, TypeSet types) { return ir_.guard_type(ir_.box(operand.node), types); }
  Node* as_int32(Operand operand);
  Node* as_double(Operand operand);
  Node* truncated(Operand operand);
  Node* as_index(Operand operand);
  Node* from_uint32(Node* bits);
  Node* from_double(Node* number);
  Node* concatenate(Node* left, Node* right);

  // lower_comparisons.cpp
  bool lower_comparison();
  Node* test_relation(Condition condition);
  Node* test_equality(bool is_strict);
  Node* test_truth(Operand operand);
  Node* has_type(Node* value, TypeSet types) { return ir_.emit(Op::HasType, {ir_.refined(ir_.box(value))}, types); }
  bool lower_type_of();

  // lower_variables.cpp
  bool lower_variable();
  Node* scope_at(Node* scope, uint32_t depth);
  Node* new_scope(Node* parent, uint32_t size);
  bool lower_get_constant(const op::GetScopedConstant& instruction);
  bool lower_get_global(bytecode::operand::Name index);
  Node* global_cell(bytecode::operand::Name index, GlobalState state);
  bool is_worth_folding(Value value) const { return input_.folds_primitives || value.is_object(); }

  // lower_allocation.cpp
  bool lower_allocation();
  Node* allocate(Node* header, size_t size, TypeSet types);
  Node* allocate_with_shape(Node* shape, uint16_t flags, size_t size);
  Node* allocate_object(Node* shape, uint16_t flags = 0);
  Node* new_array(std::span<Node* const> values);
  void initialize_fixed(Node* cell, size_t offset, Node* value);
  bool needs_barrier(Node* owner, Node* value) const;
  void write_barrier(Node* owner, Node* value);

  // lower_properties.cpp
  bool lower_property();
  bool lower_get(Node* key);
  bool lower_get_length();
  bool lower_read(const std::optional<Answer>& found, Node* receiver);
  bool lower_write(const std::optional<Answer>& found, Node* object, Node* value);
  bool lower_keyed();
  Node* slot_base(Node* object, SlotLocation location);
  Node* load_slot(Node* object, SlotLocation location);

  // lower_elements.cpp
  static constexpr int64_t kLengthOffset = int64_t{offsetof(ElementsHeader, length)} - int64_t{sizeof(ElementsHeader)};
  bool lower_get_element();
  bool lower_set_element();
  bool assume_plain_elements(Node* shape);
  Node* load_elements(Node* object);
  Node* load_length(Node* elements);
  Node* in_bounds(Node* index, Node* length);
  Node* load_present_element(Node* object, Node* index);
  void store_element(Node* object, Node* elements, Node* index, Node* value);
  std::array<Node*, 2> typed_element(Node* array);  // Its data, and the index once that is in bounds.
  bool lower_typed_load(Node* shape, Node* array);
  bool lower_typed_store(Node* shape, Node* array);
  Node* string_length(Node* string);
  Node* code_unit_at(Operand string, Operand index);
  Node* character_string(Node* code_unit);

  // lower_iteration.cpp
  bool lower_iteration();
  bool lower_get_iterator(Node* shape, Node* iterable);
  bool lower_iterator_step();

  // lower_calls.cpp
  bool lower_call(const op::Call& instruction);
  bool lower_construct(const op::Construct& instruction);
  bool construct_with(Node* callee, Node* new_target, std::span<Node* const> arguments);
  Node* prototype_of_instances(Node* new_target);
  std::span<Node*> read_range(bytecode::operand::Range range);
  std::optional<uint32_t> inlined_context(const Code* callee) const;
  std::optional<uint32_t> open_context(Node* code);
  bool call_known(Node* callee, Node* receiver, std::span<Node* const> arguments);
  bool enter(uint32_t inlined, Node* callee, Node* receiver, std::span<Node* const> arguments,
             Node* new_target = nullptr);
  bool lower_return();

  // lower_natives.cpp
  bool lower_native(NativeId id, Node* receiver, std::span<Node* const> arguments);
  Node* lower_math(NativeId id, Operand argument);
  Node* lower_math(NativeId id, Operand left, Operand right);
  bool lower_push(Operand array, Node* value);
  bool lower_pop(Operand array);

  Vm& vm_;
  const LoweringInput& input_;
  const Contexts& contexts_ = input_.contexts;
  Graph& graph_;
  Links& links_;
  Builder ir_;
  LoweringOutput output_;

  std::vector<Edge> edges_;
  std::vector<LoopVariable> variables_;
  std::vector<Snapshot::Entry> entries_;  // Of the snapshot being made.
  State state_;
  Position position_;
  const bytecode::Instruction* instruction_ = nullptr;
  const Site* site_ = nullptr;
  std::array<Operand, 3> in_;  // The instruction's In operands.
  Snapshot* snapshot_ = nullptr;
  std::vector<Node*> context_links_;  // By context, from where it is entered.
};

}  // namespace retrace::jit
