#include "jit/link/queries.h"

#include "interpreter/execute.h"
#include "interpreter/module_record.h"
#include "jit/link/links.h"
#include "runtime/bound_function.h"
#include "runtime/host_function.h"
#include "runtime/iteration.h"
#include "runtime/named_properties.h"
#include "runtime/scope_watch.h"
#include "runtime/typed_array.h"

namespace retrace::jit {

namespace {

std::optional<Reply> reply_with(const PropertyAccess& access) {
  using enum PropertyAccess::Kind;
  if (access.kind == Uncacheable || access.kind == OwnAccessor) return std::nullopt;
  return Reply{access.kind == AddSlot ? Binding::of(access.new_shape) : Binding::of(access.value),
               {access.location.offset, access.kind, access.location.is_inline != 0, access.grows},
               access.watch};
}

std::optional<Reply> find_global(Vm& vm, PropertyKey name, GlobalState state) {
  GlobalCell* cell = vm.realm->global->find_binding(vm, name);
  if (cell == nullptr || cell->value->is_empty()) return std::nullopt;
  if (state == GlobalState::Mutated && (cell->flags & kWritable) != 0) cell->expect_mutation(vm);
  Reply reply{{LinkKind::Global, Value(cell).bits(), cell}};
  if (state == GlobalState::Unwatched) return reply;
  if (cell->is_mutated() != (state == GlobalState::Mutated)) return std::nullopt;
  reply.watch = cell->watch(vm);
  return reply;
}

}  // namespace

std::optional<Reply> answer(Vm& vm, Links& links, QueryKind kind, const Binding& first, const Binding& second,
                            uint32_t parameter) {
  using enum QueryKind;
  auto give = [](auto result) { return Reply{Binding::of(result)}; };
  auto give_address = [](const void* address) { return Reply{Binding::of_address(address)}; };
  auto can_reshape = [&](Object* object) { return links.shun(object->shape(vm)); };
  auto can_inherit_from = [&](Object* object) { return object->shape(vm)->is_prototype() || can_reshape(object); };
  Contexts& contexts = links.owner().contexts();
  const auto* context = reinterpret_cast<const Context*>(first.word);
  auto* code = static_cast<Code*>(first.cell);
  auto* shape = static_cast<Shape*>(first.cell);
  auto* closure = static_cast<Closure*>(first.cell);
  PropertyKey key = PropertyKey::from_word(second.cell);

  switch (kind) {
    case RootContext:
      return give_address(&contexts[kRootContext]);
    case Enter:
      if (!contexts.claim(vm, parameter, *code)) return std::nullopt;
      [[fallthrough]];
    case StartContext:
      return give_address(&contexts[parameter]);
    case CodeOfContext:
      return give(context->code);

    case ParentTable:
      return give_address(links.parent()->table());
    case Countdown:
      return give_address(&links.owner().countdown(static_cast<jit::Countdown>(parameter)));
    case Bytecode:
      return give_address(context->code->start);
    case QueryKind::Feedback:
      return give_address(context->code->feedback.data());
    case LoopEntry:
      return give_address(links.owner().loop_entry(*context->code, parameter));
    case StringConstant:
      return give(Value(context->code->strings[parameter]));
    case InnerFunction:
      return give(context->code->inner_function(vm, parameter));
    case ClosureShape:
      return give(code->closure_shape(vm));
    case LiteralShape:
      return give(literal_shape(vm, parameter));
    case ArrayShape:
      return give(plain_array_shape(vm, parameter));
    case ArrayIteratorShape:
      return give(vm.realm->shape_for(vm, kClassOf<ArrayIterator>, retrace::Intrinsic::ArrayIteratorPrototype));
    case InstanceShape: {
      auto* prototype = static_cast<Object*>(second.cell);
      if (!prepare_quietly(vm, *code) || !can_inherit_from(prototype)) return std::nullopt;
      return give(instance_shape(vm, *code, prototype));
    }
    case ArgumentsShape:
      return give(arguments_shape(vm, parameter != 0));
    case ForbiddenCallee:
      return give(Value(forbidden_callee(vm)));
    case ShapeOrigin:
      return give_address(vm.cell_with_id(0));
    case AccessTag: {
      AccessTable& accesses = Linker::of(vm).accesses;
      return Reply{{LinkKind::Word,
                    accesses.tag_for(static_cast<String*>(first.cell), static_cast<PropertyQuestion>(parameter))}};
    }
    case Header: {
      Cell header{
          .shape_id = shape->id(), .kind = shape->object_class().kind, .flags = static_cast<uint16_t>(parameter)};
      return Reply{{LinkKind::Word, std::bit_cast<uint64_t>(header)}};
    }
    case QueryKind::Intrinsic:
      return give(Value(vm.intrinsic(static_cast<retrace::Intrinsic>(parameter))));
    case QueryKind::GlobalObject:
      return give(Value(vm.realm->global.get()));
    case QueryKind::GlobalCell:
      return find_global(vm, PropertyKey::from_word(first.cell), static_cast<GlobalState>(parameter));
    case GlobalValue:
      return give(static_cast<retrace::GlobalCell*>(first.cell)->value.get());
    case CodeOfClosure:
      return give(closure->code);
    case ScopeOfClosure:
      return give(closure->scope);
    case ParentScope:
      return give(static_cast<Scope*>(first.cell)->parent.get());
    case ScopeConstant: {
      Value value = static_cast<Scope*>(first.cell)->slot(parameter);
      return value.is_empty() ? std::optional<Reply>() : give(value);
    }
    case ScopeVariable: {
      auto& scope = *static_cast<Scope*>(first.cell);
      Value value = scope.slot(parameter);
      Watchpoint* watch = is_steady(value) ? watch_variable(vm, scope, parameter) : nullptr;
      return watch != nullptr ? Reply{.result = Binding::of(value), .watch = watch} : std::optional<Reply>();
    }
    case ImportedScope:
      return give(Value(static_cast<ImportLink*>(first.cell)->scope));
    case ImportedSlot:
      return give(Value::int32(static_cast<int32_t>(static_cast<ImportLink*>(first.cell)->slot)));
    case NativeEntry:
      return give_address(reinterpret_cast<const void*>(static_cast<NativeFunction*>(first.cell)->entry));
    case QueryKind::HostSignature:
      return give(Value::int32(static_cast<HostFunction*>(first.cell)->signature.bits));
    case HostEntry:
      return give_address(reinterpret_cast<const void*>(static_cast<HostFunction*>(first.cell)->unboxed_entry));
    case HostContext:
      return give_address(static_cast<HostFunction*>(first.cell)->context);
    case BoundSlot: {
      auto* bound = static_cast<BoundFunction*>(first.cell);
      if (parameter >= Call::kFirstArgument) return give(bound->arguments->values()[parameter - Call::kFirstArgument]);
      return give(parameter == Call::kCalleeSlot ? Value(bound->target) : bound->receiver);
    }
    case Materialize:
      if (is_lazy_closure(*closure->shape(vm)) && !can_reshape(closure)) return std::nullopt;
      closure->materialize(vm);
      return Reply{};
    case ClassPrototype: {
      Property prototype = find_named(vm, closure, Atom::prototype);
      bool is_fixed = prototype && prototype.attributes == kFrozen && prototype.value.is_object();
      return is_fixed ? give(prototype.value) : std::optional<Reply>();
    }
    case PrototypeOf: {
      const ExoticMethods* exotic = shape->object_class().exotic;
      if (exotic != nullptr && exotic->get_prototype != nullptr) return std::nullopt;
      return give(shape->prototype() != nullptr ? Value(shape->prototype()) : Value::null());
    }
    case PlainHoles:
      return vm.no_indexed_prototypes->holds() ? Reply{.watch = vm.no_indexed_prototypes} : std::optional<Reply>();
    case Get:
      return reply_with(analyze_get(vm, shape, key));
    case Set:
      return reply_with(analyze_set(vm, shape, key));
    case Define:
      return reply_with(analyze_define(vm, shape, key));
    case DefinePrivate:
      return reply_with(analyze_private_field(vm, shape, key));
    case GetInherited: {
      auto* prototype = static_cast<Object*>(first.cell);
      bool is_key = second.cell->kind == CellKind::Symbol ||
                    (second.cell->flags & (String::kAtom | String::kArrayIndex)) == String::kAtom;
      if (!is_key || !can_inherit_from(prototype)) return std::nullopt;
      return reply_with(analyze_inherited(vm, prototype, key));
    }
  }
  UNREACHABLE();
}

Shape* plain_array_shape(Vm& vm, uint32_t kind) {
  return kind == 0 ? vm.realm->shape_for(vm, kClassOf<Array>, Intrinsic::ArrayPrototype)
                   : TypedArray::plain_shape(vm, static_cast<ElementType>(kind - 1));
}

}  // namespace retrace::jit
