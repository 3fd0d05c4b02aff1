#include "runtime/call_site.h"

#include <algorithm>

#include "runtime/async_context.h"
#include "runtime/promise.h"
#include "runtime/suspended_call.h"

namespace retrace {

namespace {

using Kind = StackTrace::Entry::Kind;

bool is_at_new(CodePosition position) {
  bytecode::Opcode opcode = position.code->body->at(position.offset)->opcode;
  return opcode == bytecode::Opcode::Construct || opcode == bytecode::Opcode::ConstructSpread;
}

// The async function that is alone in waiting for this one, if there is one. All such have the same `run`.
const SuspendedCall* sole_awaiter(const SuspendedCall& call) {
  const auto* promise = static_cast<const Promise*>(call.owner.get());
  const auto* job = promise->is_pending() ? static_cast<const Job*>(promise->contents->as_cell()) : nullptr;
  bool is_sole = job != nullptr && job->next.get() == nullptr && without_async_context(job)->run == call.run;
  return is_sole ? static_cast<const SuspendedCall*>(without_async_context(job)) : nullptr;
}

// Each step is from a promise to its only waiter, and a function waits for one promise, so a cycle would have to
// include the function that is running.
void add_awaiters(Frame& outermost, size_t limit, std::vector<StackTrace::Entry>& entries) {
  const bytecode::FunctionInfo& info = *outermost.code->info;
  bool was_resumed = outermost.call == nullptr && info.is_async && !info.is_generator;
  if (!was_resumed) return;
  const SuspendedCall* call = outermost.registers()[SuspendedCall::home(*info.body)].as<SuspendedCall>();
  while (entries.size() < limit && (call = sole_awaiter(*call)) != nullptr) {
    entries.push_back({call->code, call->code->body->offset_of(call->pc), Kind::Await});
  }
}

std::vector<StackTrace::Entry> collect_all(Frame* top, size_t limit) {
  std::vector<CodePosition> positions = walk_stack(top, limit + 1);
  std::vector<CodePosition> own;
  std::vector<StackTrace::Entry> entries;
  entries.reserve(positions.size());
  for (Frame* frame = top; frame != nullptr && entries.size() < limit; frame = frame->caller) {
    own.clear();
    frame->append_positions(own);
    size_t end = entries.size() + own.size();
    for (size_t index = entries.size(); index < std::min(end, limit); ++index) {
      // Without a Call of its own it was inlined, so no built-in stands between it and the instruction that called it.
      bool is_new = index + 1 == end && frame->call != nullptr
                        ? frame->call->is_construct()
                        : index + 1 < positions.size() && is_at_new(positions[index + 1]);
      auto [code, offset] = positions[index];
      entries.push_back({code, offset, is_new && code->info->is_constructor() ? Kind::Construct : Kind::Call});
    }
    if (frame->caller == nullptr) add_awaiters(*frame, limit, entries);
  }
  return entries;
}

bool is_part_of_built_in(const StackTrace::Entry& entry) {
  return entry.code->info->is_built_in() && entry.code->info->kind != bytecode::FunctionKind::Method;
}

}  // namespace

std::vector<StackTrace::Entry> collect_call_sites(Frame* top, size_t limit) {
  for (size_t depth = limit;; depth *= 2) {
    std::vector<StackTrace::Entry> entries = collect_all(top, depth);
    bool is_whole = entries.size() < depth;
    std::erase_if(entries, is_part_of_built_in);
    if (entries.size() > limit) entries.resize(limit);
    if (is_whole || entries.size() == limit) return entries;
  }
}

CallSite::CallSite(StackTrace::Entry entry)
    : place_(place_of(entry.position())), info_(*entry.code->info), kind_(entry.kind) {
  std::string owner(place_.source->text.substr(info_.owner_start, info_.owner_end - info_.owner_start));
  if (info_.kind == bytecode::FunctionKind::Method) {
    type_name_ = has_place() ? std::move(owner) : place_.source->name;
    method_name_ = info_.name;
    return;
  }
  constexpr std::string_view kPrototype = ".prototype";
  std::erase_if(owner, [](unsigned char byte) { return byte <= ' '; });
  size_t dot = owner.rfind('.');
  if (dot == std::string::npos) return;
  method_name_ = owner.substr(dot + 1);
  owner.resize(dot);
  if (owner.ends_with(kPrototype)) owner.resize(dot - kPrototype.size());
  if (owner != "this") type_name_ = std::move(owner);
}

std::string CallSite::qualified(const std::string& name) const {
  return type_name_.empty() || name.empty() ? name : type_name_ + '.' + name;
}

std::string CallSite::text() const {
  std::string place = "<anonymous>";
  if (has_place()) {
    syntax::SourceLocation where = location();
    place = file() + ':' + std::to_string(where.line) + ':' + std::to_string(where.column);
  }
  std::string name = is_constructor() ? function_name() : qualified(info_.name.empty() ? method_name_ : info_.name);
  if (is_constructor()) name = "new " + (name.empty() ? "<anonymous>" : name);
  return (is_async() ? "async " : "") + (name.empty() ? place : name + " (" + place + ')');
}

}  // namespace retrace
