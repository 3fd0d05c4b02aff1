#include "cache/saved_bytecode.h"

#include "bytecode/format.h"
#include "cache/scope_format.h"
#include "runtime/observer.h"
#include "runtime/vm.h"

namespace retrace::cache {

using bytecode::CompileError;
using bytecode::CompileResult;
using bytecode::FunctionBody;
using bytecode::FunctionInfo;

namespace {

std::shared_ptr<const bytecode::OuterScope> scope_outside(const Source& source, const FunctionInfo& function) {
  if (function.lazy != nullptr) return function.lazy->surroundings.link.scope;
  return source.request.eval_site != nullptr ? source.request.eval_site->surroundings.link.scope : nullptr;
}

bool lacks_eval_sites(const FunctionBody& body) { return !body.eval_sites.empty() && body.eval_sites[0] == nullptr; }

// Hands a body, and all inside it, what its newly compiled twin knows.
std::optional<CompileError> graft(FunctionBody& body, FunctionBody& twin, const bytecode::CompileRequest& request) {
  if (lacks_eval_sites(body)) body.eval_sites = twin.eval_sites;
  for (size_t i = 0; i < body.functions.size(); ++i) {
    FunctionInfo& inner = *body.functions[i];
    FunctionInfo& inner_twin = *twin.functions[i];
    if (inner.body == nullptr) {
      inner.body = std::move(inner_twin.body);
    } else {
      if (auto error = bytecode::compile_body(inner_twin, request.text, request.stack_limit)) return error;
      if (auto error = graft(*inner.body, *inner_twin.body, request)) return error;
    }
    inner.lazy = inner_twin.lazy;
    inner.loaded_in = nullptr;
  }
  return std::nullopt;
}

}  // namespace

std::optional<ByteSpan> SavedBytecode::read(RecordKey key) {
  const Record* record = pack_ != nullptr && !is_damaged_ ? pack_->find(key) : nullptr;
  if (record == nullptr) return std::nullopt;
  std::optional<ByteSpan> bytes = pack_->read(*record);
  if (!bytes) {
    count_rejection(vm_, "cache.rejected.damaged_record", source_);
    is_damaged_ = true;
  }
  return bytes;
}

std::optional<CompileResult> SavedBytecode::load_top_level() {
  std::optional<ByteSpan> bytes = read({RecordKind::TopLevel});
  if (!bytes) return std::nullopt;
  CompileResult result = bytecode::read_top_level(Reader(*bytes));
  if (!load_body(*result.function)) return std::nullopt;
  return result;
}

void SavedBytecode::on_parsed(const CompileResult& result) {
  if (top_level_.bytes().empty()) bytecode::write_top_level(top_level_, result);
  summary_ = result.summary;
}

bool SavedBytecode::load_body(FunctionInfo& function) {
  std::optional<ByteSpan> bytes = read({RecordKind::Body, function.id});
  if (!bytes) return false;
  bytecode::read_body(Reader(*bytes), function);
  vm_.stats.count("functions.loaded");
  return true;
}

bool SavedBytecode::load_scopes(const Source& source, FunctionInfo& function) {
  if (function.loaded_in != nullptr && !load_scopes(source, *function.loaded_in)) return false;
  if (summary_ == nullptr) {
    std::optional<ByteSpan> bytes = read({RecordKind::Summary});
    if (!bytes) return false;
    summary_ = read_summary(Reader(*bytes));
  }
  std::optional<ByteSpan> bytes = read({RecordKind::Scopes, function.id});
  if (bytes) read_scopes(Reader(*bytes), *function.body, scope_outside(source, function), summary_);
  return bytes.has_value();
}

std::optional<CompileError> SavedBytecode::load(const Source& source, FunctionInfo& function) {
  bool is_complete = false;
  if (function.body != nullptr || load_body(function)) {
    is_complete = !lacks_eval_sites(*function.body) || load_scopes(source, function);
  } else if (function.loaded_in == nullptr || load_scopes(source, *function.loaded_in)) {
    is_complete = function.lazy->summary != bytecode::LazyState::kCompiledAtOnce;
  }
  return is_complete ? std::nullopt : parse_after_all(source);
}

std::optional<CompileError> SavedBytecode::parse_after_all(const Source& source) {
  is_damaged_ = true;
  PhaseScope phase(vm_.stats, Phase::Parsing);
  vm_.stats.count("functions.parsed");
  CompileResult twin = bytecode::compile(source.request);
  if (twin.function == nullptr) return twin.error;
  return graft(*source.top_level->body, *twin.function->body, source.request);
}

void SavedBytecode::save(PackBuilder& builder, const Source& source, const FunctionInfo& function) {
  if (is_damaged_ || has({RecordKind::Body, function.id}) || !saved_.insert(function.id).second) return;
  const FunctionBody& body = *function.body;
  builder.add({RecordKind::Body, function.id},
              [&](Writer& out) { out.may_borrow = true, bytecode::write_body(out, body); });
  for (const auto& inner : body.functions) {
    if (inner->body != nullptr) save(builder, source, *inner);
  }
  bool has_scopes = !body.functions.empty() || !body.eval_sites.empty();
  if (has_scopes) {
    builder.add({RecordKind::Scopes, function.id},
                [&](Writer& out) { write_scopes(out, body, scope_outside(source, function).get()); });
  }
  if (&function != source.top_level.get()) return;
  builder.add({RecordKind::TopLevel}, [&](Writer& out) { out.append(top_level_.bytes()); });
  if (has_scopes) builder.add({RecordKind::Summary}, [&](Writer& out) { write_summary(out, *summary_); });
}

}  // namespace retrace::cache
