// The lowering is an abstract interpreter: it runs bytecode on IR values instead of real ones.
//
// It keeps the edges that it has yet to follow, always takes those to the earliest instruction of the most deeply
// inlined function, and joins them there. An edge to an instruction that never ran is an exit. Only a loop jumps back,
// and in a trace an inner loop is one call.
//
// A value's type is guarded where it is used, not where it is made. Every guard of an instruction comes before any of
// its effects, and exits to just before it. An instruction with no fast path calls its `execute` function.
#pragma once

#include <deque>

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
  using Edges = std::span<Edge* const>;

  // lowering.cpp: the walk, and the registers.
  void follow_next_edges();
  void join(Edges edges);
  void lower_instruction();
  bool is_left_at(Position position) const;
  void leave_frame();
  void store_dirty_registers(uint32_t offset);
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
  // A fast path that is tested for, not guessed. `fast` is given a function that goes on only where a test holds, and
  // that gives false if it never can. Where one does not, the instruction calls the runtime.
  template <typename Fast>
  bool attempt(Fast&& fast) {
    State saved = state_;
    std::vector<Builder::Cursor> failures;
    fast([&](Node* test) {
      auto [yes, no] = ir_.branch(test);
      if (no.block != nullptr) failures.push_back(no);
      if (yes.block != nullptr) resume(yes);
      return yes.block != nullptr;
    });
    if (failures.empty()) return true;
    state_ = std::move(saved);
    return fall_back(failures);
  }
  // Lowers the instruction once for each link that `subject` may equal, given the link and `value` as known to pass.
  // Anything else exits, unless there is an `otherwise`.
  template <typename Lower>
  void dispatch(std::span<Node* const> cases, Node* subject, Node* value, Lower&& lower_case,
                const std::function<void()>& otherwise = {}) {
    if (cases.empty()) return otherwise();
    Node* test = ir_.emit(Op::IsLinked, {subject, cases[0]});
    auto lower_with = [&](Node* checked) { lower_case(below(checked, cases[0]), checked); };
    if (cases.size() == 1 && !otherwise) return lower_with(ir_.guard(test, true, value));
    fork(
        test, [&] { lower_with(ir_.pin(value)); },
        [&] { dispatch(cases.subspan(1), subject, value, lower_case, otherwise); });
  }
  // False if the site has no shapes to go by.
  template <typename Lower>
  bool dispatch_on_shape(Operand receiver, Lower&& lower_case) {
    if (site_->is_generic() || !receiver.is(types::kObject)) return false;
    auto lower_or_call = [&](Node* shape, Node* object) {
      if (!lower_case(shape, ir_.refine(object, types::kObject))) call_runtime();
    };
    if (auto [shape, object] = known_shape(receiver.node); shape != nullptr) return lower_or_call(shape, object), true;
    std::span<Node*> shapes = expected_shapes(receiver.node);
    if (shapes.empty()) return false;
    Node* cell = ir_.guard_type(receiver.node, types::kCell);
    dispatch(shapes, load_shape(cell), cell, [&](Node* shape, Node* object) {
      ir_.assume(Op::LoadShape, {object}, offsetof(Cell, shape_id), shape);
      lower_or_call(shape, object);
    });
    return true;
  }

  // lower_exits.cpp
  Snapshot* current_snapshot() override;
  Snapshot* snapshot_for(const ExitPoint& point, Node* inner_result = nullptr);
  void exit(const ExitPoint& point) { emit_exiting(Op::Exit, {}, point); }
  void emit_exiting(Op op, Inputs inputs, const ExitPoint& point);
  void exit_unless(Node* test, bool expected, const ExitPoint& point);
  void start_branch(const BranchStart& start);
  void inherit_values(const BranchStart& start);
  void exit_unseen();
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
  Node* demand(Node* subject, uint32_t part = 0);
  Node* address_in(QueryKind table, uint32_t offset);  // Of the current function's bytecode or feedback.
  // Null unless the node is a link to a cell.
  template <typename T = Cell>
  T* cell_of(Node* node) const {
    node = node->origin();
    return node->op == Op::Link ? static_cast<T*>(links_.binding(static_cast<LinkId>(node->immediate)).cell) : nullptr;
  }
  std::span<Node*> expected_shapes(Node* receiver);  // Empty if the site has had too many, or has lost some.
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
  std::array<Node*, 2> known_shape(Node* value);      // Or nulls. Second, the value as known to have it.
  Node* guard_identity(Node* value, Cell* expected);  // Gives the link.
  Node* guard_kind(Node* value, CellKind kind);
  bool is_native(const Cell* cell, NativeId id) const;

  // lower_entries.cpp
  void start_call();
  void start_continuation(uint32_t offset);
  void specialize();
  Node* guard_callback(Node* value, Variable variable, Code& callee);
  void enter_context(const Context& entered, Node* callee, Node* scope, Node* receiver, Node* new_target);

  // lower_loops.cpp
  enum class Carried : uint8_t { Int32, Number, NotNumber, Any };  // An entry of a type map.
  struct LoopVariable {
    Register reg;
    Carried type;
    Node* phi;
  };
  struct OpenLoop {
    Position header;
    NaturalLoop* loop;
    std::vector<LoopVariable> variables;
  };
  void lower_loop_header();
  void lower_jump_back();
  void open_loop(std::vector<LoopVariable> variables, Snapshot* start);
  void give_phis_their_values(std::span<const Operand> values);
  Node* as_carried(Operand value, Carried type);

  // lower_trees.cpp
  void start_tree(const LoopStart& start);
  Carried carried_type(Register reg, const LoopStart& start);
  void end_iteration();
  bool close_tree();
  void call_inner_tree();
  Node* push_frame_for_inner_tree();

  // lower_control.cpp
  bool lower_control();
  bool jump_if(Node* test);
  bool lower_switch();
  bool jump_through_table(Node* index, std::span<const uint32_t> targets);
  void search_switch(Node* index, std::span<const std::pair<int32_t, uint32_t>> ranges);

  // lower_runtime_calls.cpp
  bool call_runtime() { return give(emit_runtime_call()); }
  Node* emit_runtime_call();
  bool is_quiet();
  Node* call_throwing(Op op, std::span<Node* const> inputs, TypeSet types, int64_t immediate = 0);
  Node* pass_on_stack(std::span<Node* const> values);
  void publish_position(Position position);
  bool lower_throw();

  // lower_generic.cpp
  bool lower_generic();
  bool fall_back(std::span<const Builder::Cursor> failures);
  bool attempt_on_numbers();
  bool attempt_on_elements();
  bool attempt_length();
  bool attempt_to_pass(TypeSet types);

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
  Node* test_type_name(Node* name, Node* literal);
  bool conclude_test(Node* test);
  bool lower_type_of();
  bool lower_instance_of();

  // lower_variables.cpp
  bool lower_variable();
  Node* scope_at(Node* scope, uint32_t depth);
  Node* new_scope(Node* parent, uint32_t size);
  Node* scope_of_access(uint32_t depth);
  bool lower_get_variable(Node* scope, uint32_t slot);
  bool lower_get_constant(const op::GetScopedConstant& instruction);
  Node* load_constant(Node* scope, uint32_t slot);
  bool lower_set_variable(const op::SetScoped& instruction);
  bool lower_get_global(bytecode::operand::Name index);
  Node* global_cell(bytecode::operand::Name index, GlobalState state);
  bool is_worth_folding(Value value) const { return input_.trusts_constants || value.is_object(); }

  // lower_allocation.cpp
  bool lower_allocation();
  Node* allocate(Node* header, Node* shape, size_t size, TypeSet types);
  Node* allocate_with_shape(Node* shape, uint16_t flags, size_t size);
  Node* allocate_object(Node* shape, uint16_t flags = 0);
  Node* new_array(std::span<Node* const> values);
  Node* allocate_with_elements(Node* shape, size_t object_size, std::span<Node* const> values);
  bool lower_arguments();
  std::optional<std::span<Node*>> known_elements(Node* list);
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
  bool is_better_probed();
  bool probe_for_read(Node* key);
  bool probe_for_write(Node* key, PropertyQuestion question);
  Node* slot_base(Node* object, SlotLocation location);
  Node* load_slot(Node* object, SlotLocation location);

  // lower_elements.cpp

  bool lower_get_element();
  bool lower_set_element();
  bool assume_plain_elements(Node* shape);
  Node* load_elements(Node* object);
  Node* load_length(Node* elements);
  Node* in_bounds(Node* index, Node* length);
  Node* load_present_element(Node* object, Node* index);
  void store_element(Node* object, Node* elements, Node* index, Node* value);
  // Lowers the instruction with the index, once that is below the length. If the site has been out of bounds it gives
  // `beyond` there, and otherwise it exits.
  bool with_index(Operand index, Node* length, Node* beyond, const std::function<void(Node*)>& lower_inside);
  bool lower_typed_load(Node* shape, Node* array);
  bool lower_typed_store(Node* shape, Node* array);
  Node* string_length(Node* string);
  bool lower_character(NativeId method, Operand string, Operand index);
  Node* character_string(Node* code_unit);

  // lower_iteration.cpp
  bool lower_iteration();
  bool lower_get_iterator(Node* shape, Node* iterable);
  bool lower_iterator_step();

  // lower_calls.cpp
  struct Invocation {
    Node* callee;
    Node* receiver;
    std::span<Node* const> arguments{};
    Node* new_target = nullptr;
  };
  bool lower_invocation();
  std::span<Node*> read_range(bytecode::operand::Range range);
  bool lower_call(Invocation call);
  std::optional<Invocation> forwarded(const Invocation& call);
  bool call_by_evidence(const Invocation& call);
  bool call_known(const Invocation& call);
  bool call_bound(const Invocation& call);
  bool call_closure(Node* code, const Invocation& call);
  Node* emit_call(const Invocation& call, Node* code = nullptr);
  bool lower_construct(Invocation call);
  bool construct_known(Invocation call);
  Node* prototype_of_instances(Node* new_target);

  // lower_inlining.cpp
  Node* known_code(Node* callee);
  std::optional<uint32_t> inlined_context(Code& callee, const Invocation& call);
  bool inline_call(Node* code, const Invocation& call);
  bool lower_return();

  // lower_natives.cpp
  bool lower_native(NativeId id, Node* receiver, std::span<Node* const> arguments);
  Node* lower_math(NativeId id, Operand argument);
  Node* lower_math(NativeId id, Operand left, Operand right);
  bool lower_is_array(Node* value);
  bool lower_push(Operand array, Node* value);
  bool lower_pop(Operand array);

  // lower_host_calls.cpp
  bool lower_host_call(const Invocation& call);

  Vm& vm_;
  const LoweringInput& input_;
  Contexts& contexts_ = input_.contexts;
  const TraceScope* trace_ = input_.trace;
  Graph& graph_;
  Links& links_;
  Builder ir_;
  LoweringOutput output_;

  std::vector<Edge*> edges_;  // The next to be followed is last.
  std::deque<Edge> edge_pool_;
  std::vector<Edge*> spare_edges_;
  std::vector<OpenLoop> open_loops_;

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
