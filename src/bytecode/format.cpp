#include "bytecode/format.h"

namespace retrace {

using bytecode::FunctionBody;
using bytecode::FunctionInfo;
using bytecode::ModuleInfo;

// Each list takes its type apart with a structured binding, so that a new member cannot be forgotten here.

template <>
struct Fields<FunctionInfo> {
  static void of(auto& archive, auto& info) {
    auto& [name, id, start, end, owner_start, owner_end, length, kind, is_strict, is_async, is_generator, body, lazy,
           loaded_in] = info;
    archive(name, id, start, end, owner_start, owner_end, length, kind, is_strict, is_async, is_generator);
  }
};

template <>
struct Fields<FunctionBody> {
  static void of(auto& archive, auto& body) {
    auto& [code, registers, parameters, caches, this_properties, needs_frame, strings, string_bytes, numbers, literals,
           handlers, loops, strictness_changes, switch_tables, positions, globals, parameter_slots, eval_sites,
           functions] = body;
    archive(code, registers, parameters, caches, this_properties, needs_frame, strings, string_bytes, numbers, literals,
            handlers, loops, strictness_changes, switch_tables, positions, globals, parameter_slots);
  }
};

template <>
struct Fields<ModuleInfo> {
  static void of(auto& archive, auto& module) {
    auto& [scope_size, requests, imports, local_exports, indirect_exports, star_exports, hoisted] = module;
    archive(scope_size, requests, imports, local_exports, indirect_exports, star_exports, hoisted);
  }
};

namespace {

struct TwoFields {
  static void of(auto& archive, auto& value) {
    auto& [first, second] = value;
    archive(first, second);
  }
};

struct ThreeFields {
  static void of(auto& archive, auto& value) {
    auto& [first, second, third] = value;
    archive(first, second, third);
  }
};

struct FourFields {
  static void of(auto& archive, auto& value) {
    auto& [first, second, third, fourth] = value;
    archive(first, second, third, fourth);
  }
};

}  // namespace

template <>
struct Fields<bytecode::SwitchTable> : TwoFields {};
template <>
struct Fields<std::pair<std::string, std::string>> : TwoFields {};
template <>
struct Fields<ModuleInfo::Request> : ThreeFields {};
template <>
struct Fields<ModuleInfo::Import> : FourFields {};
template <>
struct Fields<ModuleInfo::LocalExport> : TwoFields {};
template <>
struct Fields<ModuleInfo::IndirectExport> : FourFields {};
template <>
struct Fields<ModuleInfo::Hoisted> : TwoFields {};

}  // namespace retrace

namespace retrace::bytecode {

void write_top_level(Writer& out, const CompileResult& result) {
  out(*result.function, result.module != nullptr);
  if (result.module != nullptr) out(*result.module);
}

CompileResult read_top_level(Reader in) {
  CompileResult result;
  result.function = std::make_unique<FunctionInfo>(in.read<FunctionInfo>());
  if (in.read<bool>()) result.module = std::make_unique<ModuleInfo>(in.read<ModuleInfo>());
  return result;
}

void write_body(Writer& out, const FunctionBody& body) {
  out(body);
  out.count(body.eval_sites.size());
  out.count(body.functions.size());
  for (const auto& inner : body.functions) out(*inner);
}

void read_body(Reader in, FunctionInfo& function) {
  function.body = std::make_unique<FunctionBody>();
  FunctionBody& body = *function.body;
  in(body);
  body.eval_sites.resize(in.count());
  body.functions.resize(in.count());
  for (auto& inner : body.functions) {
    inner = std::make_unique<FunctionInfo>();
    in(*inner);
    inner->loaded_in = &function;
  }
}

}  // namespace retrace::bytecode
