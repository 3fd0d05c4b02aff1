#include "runtime/code.h"

#include <algorithm>
#include <cstdio>

#include "bytecode/printer.h"
#include "runtime/errors.h"
#include "runtime/observer.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

// Or words that lie outside the heap.
std::array<const Cell*, 4> cells_of(const gc::Heap& heap, const InlineCache& cache) {
  const PropertyAccess& access = cache.access;
  return {cache.has_shape() ? heap.cell_with_id(cache.shape_id) : nullptr, access.value.as_cell(), access.new_shape,
          access.watch};
}

}  // namespace

syntax::SourceLocation Source::locate(uint32_t position) {
  if (lines == nullptr) lines = std::make_unique<syntax::LineTable>(text);
  syntax::SourceLocation location = lines->locate(position);
  if (location.line == 1) location.column += column_offset;
  location.line += line_offset;
  return location;
}

Code* Code::create(Vm& vm, Realm* realm, Source* source, bytecode::FunctionInfo* info) {
  auto* code = vm.make_managed<Code>();
  code->entry = code->machine_entry = vm.hooks.interpret;
  code->realm = realm;
  code->source = source;
  code->info = info;
  code->heap_ = &vm;
  return code;
}

Result<void> Code::prepare(Vm& vm) {
  if (is_prepared()) return {};
  PhaseScope phase(vm.stats, Phase::Parsing);
  if (source->load_built_body != nullptr) {
    source->load_built_body(*info);
  } else if (auto error = vm.cache != nullptr ? vm.cache->load_body(*this) : std::nullopt) {
    return throw_compile_error(vm, source, *error);
  }
  if (info->body == nullptr) {
    vm.stats.count("functions.parsed");
    if (auto error = bytecode::compile_body(*info, source->text, vm.stack_limit))
      return throw_compile_error(vm, source, *error);
  }
  const bytecode::FunctionBody& compiled = *info->body;
  if (vm.options.dump.bytecode) std::fputs(bytecode::print(*info).c_str(), stderr);

  strings.reserve(compiled.strings.size());
  for (auto [offset, length, wide] : compiled.strings) {
    strings.push_back(vm.intern(StringView(compiled.string_bytes.data() + offset, length, wide != 0)));
    vm.write_barrier(this);
  }
  caches.resize(compiled.cache_count);
  feedback.resize(compiled.code.size() / 2);
  feedback_origin_ = reinterpret_cast<uintptr_t>(feedback.data()) - reinterpret_cast<uintptr_t>(compiled.at(0)) / 2;
  bool was_hot = vm.cache != nullptr && vm.cache->on_prepared(*this);
  loops.assign(compiled.loops.size(), {was_hot ? 0 : vm.hot_loop_threshold});
  call_countdown = was_hot ? 0 : vm.hot_call_threshold;
  inner_functions_.resize(compiled.functions.size());
  vm.note_external(compiled.code.size() * 2 + caches.size() * sizeof(InlineCache));
  body = &compiled;
  start = compiled.at(0);
  frame_size = static_cast<uint32_t>(Frame::size_for(compiled.register_count));
  parameter_count = compiled.parameter_count;
  if (vm.observer != nullptr) vm.observer->on_prepared(*this);
  return {};
}

Code* Code::create_inner_function(Vm& vm, uint32_t index) {
  inner_functions_[index] = create(vm, realm, source, body->functions[index].get());
  vm.write_barrier(this);
  return inner_functions_[index];
}

Shape* Code::create_closure_shape(Vm& vm) {
  closure_shape_ = Closure::first_shape(vm, *this);
  vm.write_barrier(this);
  return closure_shape_;
}

void Code::trace(gc::Marker& marker) {
  marker.mark(realm);
  marker.mark(source);
  marker.mark(closure_shape_);
  for (const String* text : strings) marker.mark(text);
  for (const Code* inner : inner_functions_) marker.mark(inner);
  for (const InlineCache& cache : caches) {
    if (cache.shape_id != 0 && marker.is_full()) continue;
    for (const Cell* cell : cells_of(*heap_, cache)) marker.mark(cell);
  }
  if (compiler_data != nullptr) compiler_data->trace(marker);
}

void Code::sweep_old(const gc::Marker& marker) {
  for (InlineCache& cache : caches) {
    if (!std::ranges::all_of(cells_of(*heap_, cache), [&](const Cell* cell) { return marker.is_marked(cell); }))
      cache = {};
  }
  if (compiler_data != nullptr) compiler_data->sweep_old(marker);
}

}  // namespace retrace
