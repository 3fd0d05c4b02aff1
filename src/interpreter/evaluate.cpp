#include "interpreter/evaluate.h"

#include <array>
#include <utility>

#include "runtime/conversions.h"
#include "runtime/errors.h"
#include "runtime/operations.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

using bytecode::SourceKind;

// Programs tend to evaluate the same few short texts again and again.
class EvalCache : public Managed {
 public:
  static constexpr uint32_t kMaxLength = 4096;

  struct Entry {
    String* text = nullptr;
    const bytecode::EvalSite* site = nullptr;  // Null for an indirect eval. Its owner is the parent of code's source.
    Code* code = nullptr;
  };

  // Two entries share each hash, so that a pair of hot texts cannot keep evicting each other.
  std::span<Entry, 2> bucket(uint32_t hash) { return std::span<Entry, 2>(&entries_[hash % kBuckets * 2], 2); }

  void trace(gc::Marker& marker) const {
    for (const Entry& entry : entries_) marker.mark(entry.text), marker.mark(entry.code);
  }

 private:
  static constexpr size_t kBuckets = 64;

  std::array<Entry, kBuckets * 2> entries_;
};

bytecode::CompileRequest request_for(SourceKind kind) {
  bytecode::CompileRequest request;
  request.kind = kind;
  return request;
}

Source* running_source(Vm& vm) {
  for (size_t depth = 1;; ++depth) {
    std::vector<CodePosition> innermost = walk_stack(vm.top_frame, depth);
    if (innermost.size() < depth) return nullptr;
    if (!innermost.back().code->info->is_built_in()) return innermost.back().code->source;
  }
}

Result<Code*> compile_generated(Vm& vm, std::string text, const bytecode::CompileRequest& request, Source* parent) {
  Code* code = TRY(compile_source(vm, "<eval>", std::move(text), request));
  code->source->parent.set(vm, code->source, parent);
  return code;
}

Result<Code*> compile_eval(Vm& vm, String* text, const bytecode::EvalSite* site, Source* parent) {
  bytecode::CompileRequest request = request_for(SourceKind::Eval);
  request.eval_site = site;
  if (text->length() > EvalCache::kMaxLength) return compile_generated(vm, text->view(vm).to_wtf8(), request, parent);
  auto& cache = vm.service<EvalCache>(Vm::Service::Evals);
  auto bucket = cache.bucket(text->hash(vm) + static_cast<uint32_t>(reinterpret_cast<uintptr_t>(site) / 16));
  for (const EvalCache::Entry& entry : bucket) {
    if (entry.code != nullptr && entry.site == site && entry.code->realm == vm.realm &&
        entry.code->source->parent == parent && String::equals(vm, entry.text, text)) {
      return entry.code;
    }
  }
  Code* code = TRY(compile_generated(vm, text->view(vm).to_wtf8(), request, parent));
  // Each evaluation of a tagged template must have template objects of its own.
  if (code->source->text.find('`') == std::string::npos) {
    bucket[1] = std::exchange(bucket[0], {text, site, code});
    vm.write_barrier(&cache);
  }
  return code;
}

bytecode::CompileResult load_or_compile(Vm& vm, Source& source) {
  if (auto loaded = vm.cache != nullptr ? vm.cache->load(source) : std::nullopt) return std::move(*loaded);
  vm.stats.count("functions.parsed");
  bytecode::CompileResult result = bytecode::compile(source.request);
  if (vm.cache != nullptr && result.function != nullptr) vm.cache->on_parsed(source, result);
  return result;
}

Result<Value> run(Vm& vm, Code* code, Value scope) {
  return call_function(vm, Closure::create(vm, code, scope), vm.realm->global.get());
}

}  // namespace

Result<Code*> compile_source(Vm& vm, std::string name, std::string text, bytecode::CompileRequest request,
                             std::unique_ptr<bytecode::ModuleInfo>* module) {
  PhaseScope phase(vm.stats, Phase::Parsing);
  auto* source = vm.make_managed<Source>();
  source->name = std::move(name);
  source->own_text = std::move(text);
  source->text = source->own_text;
  vm.note_external(source->text.size());
  request.text = source->text;
  request.stack_limit = vm.stack_limit;
  source->request = request;
  bytecode::CompileResult result = load_or_compile(vm, *source);
  if (result.function == nullptr) return throw_compile_error(vm, source, result.error);
  source->top_level = std::move(result.function);
  if (module != nullptr) *module = std::move(result.module);
  return Code::create(vm, vm.realm, source, source->top_level.get());
}

Result<Value> evaluate_script(Vm& vm, std::string name, std::string text) {
  Code* code = TRY(compile_source(vm, std::move(name), std::move(text), request_for(SourceKind::Script)));
  return run(vm, code, Value::undefined());
}

Result<Value> indirect_eval(Vm& vm, Value source) {
  if (!source.is_string()) return source;
  return run(vm, TRY(compile_eval(vm, source.as_string(), nullptr, running_source(vm))), Value::undefined());
}

Result<Value> direct_eval(Vm& vm, Value source, Code& caller, uint32_t site, Value scope) {
  if (!source.is_string()) return source;
  return run(vm, TRY(compile_eval(vm, source.as_string(), caller.body->eval_sites[site].get(), caller.source)), scope);
}

Result<Value> create_dynamic_function(Vm& vm, const Call& call, DynamicFunctionKind kind) {
  static constexpr std::pair<const char*, Intrinsic> kKinds[]{
      {"function", Intrinsic::FunctionPrototype},
      {"function*", Intrinsic::GeneratorFunctionPrototype},
      {"async function", Intrinsic::AsyncFunctionPrototype},
      {"async function*", Intrinsic::AsyncGeneratorFunctionPrototype},
  };
  auto [keyword, fallback] = kKinds[static_cast<size_t>(kind)];
  std::string text = std::string(keyword) + " anonymous(";
  for (uint32_t index = 0; index + 1 < call.count; ++index) {
    if (index > 0) text += ',';
    text += TRY(to_string(vm, call[index]))->view(vm).to_wtf8();
    if (text.size() > String::kMaxLength) return vm.range_error("Invalid string length");
  }
  text += '\n';
  bytecode::CompileRequest request = request_for(SourceKind::DynamicFunction);
  request.parameters_end = static_cast<uint32_t>(text.size());
  text += ") {\n";
  if (call.count > 0) text += TRY(to_string(vm, call[call.count - 1]))->view(vm).to_wtf8();
  text += "\n}";

  Code* code = TRY(compile_generated(vm, std::move(text), request, running_source(vm)));
  Value function = TRY(run(vm, code, Value::undefined()));
  if (call.is_construct() && call.new_target != Value(call.callee())) {
    Object* prototype = TRY(prototype_from_constructor(vm, call.new_target, fallback));
    function.as<Closure>()->materialize(vm);
    function.as_object()->ordinary_set_prototype(vm, prototype);
  }
  return function;
}

}  // namespace retrace
