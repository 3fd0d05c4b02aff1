#include "bytecode/compiler.h"

#include <unordered_map>

#include "base/arena.h"
#include "bytecode/generator.h"
#include "bytecode/outer_scope.h"
#include "syntax/parser.h"

namespace retrace::bytecode {

using syntax::FunctionSyntax;

namespace {

// Positions and offsets have 32 bits, and a byte of source can become a few dozen of code.
constexpr size_t kLargestSource = size_t{256} << 20;

constexpr std::string_view kCommonJsParameters[] = {"exports", "require", "module", "__filename", "__dirname"};

CompileError convert(const syntax::ParseError& error) { return {error.message, error.position, error.is_range_error}; }

syntax::ParseResult parse(const CompileRequest& request, const syntax::ParseInput& input) {
  switch (request.kind) {
    case SourceKind::Script:
      return syntax::parse_program(input, {.syntax = FunctionSyntax::Script});
    case SourceKind::Interactive:
      return syntax::parse_program(input, {.syntax = FunctionSyntax::Script, .is_async = true});
    case SourceKind::Module:
      return syntax::parse_program(input, {.syntax = FunctionSyntax::Module, .is_strict = true});
    case SourceKind::CommonJs:
      return syntax::parse_function_body(input, kCommonJsParameters);
    case SourceKind::DynamicFunction:
      return syntax::parse_dynamic_function(input, request.parameters_end);
    case SourceKind::Eval:
      const EvalSite* site = request.eval_site;
      if (!site) return syntax::parse_program(input, {.syntax = FunctionSyntax::IndirectEval});
      return syntax::parse_program(
          input,
          {.syntax = FunctionSyntax::DirectEval, .permissions = site->permissions, .is_strict = site->is_strict});
  }
  UNREACHABLE();
}

std::optional<CompileError> check_private_names(const syntax::ParseResult& parsed, const OuterScope* innermost) {
  for (auto [name, position] : parsed.free_private_names) {
    const OuterScope* scope = innermost;
    while (scope && !scope->find(name)) scope = scope->parent.scope.get();
    if (scope) continue;
    return CompileError{"Private field '" + std::string(name->text()) + "' must be declared in an enclosing class",
                        position};
  }
  return std::nullopt;
}

std::optional<std::string> text_of(const syntax::Name* name) {
  return name ? std::optional<std::string>(name->text()) : std::nullopt;
}

// After the module's scope has been laid out.
void describe_module(const syntax::ModuleSyntax& module, ModuleInfo& info) {
  for (const syntax::ModuleSyntax::Request& request : module.requests) {
    info.requests.push_back(
        {std::string(request.specifier), {request.attributes.begin(), request.attributes.end()}, request.position});
  }
  std::unordered_map<const syntax::Variable*, const syntax::ModuleSyntax::Import*> imports;
  for (const syntax::ModuleSyntax::Import& entry : module.imports) {
    info.imports.push_back({entry.request, text_of(entry.name), entry.variable->location, entry.position});
    imports.emplace(entry.variable, &entry);
  }
  for (const syntax::ModuleSyntax::LocalExport& entry : module.local_exports) {
    std::string name(entry.name->text());
    if (auto found = imports.find(entry.local->variable); found != imports.end()) {
      info.indirect_exports.push_back({name, found->second->request, text_of(found->second->name), entry.local->start});
    } else {
      info.local_exports.push_back({name, entry.local->variable->location});
    }
  }
  for (const syntax::ModuleSyntax::IndirectExport& entry : module.indirect_exports) {
    info.indirect_exports.push_back(
        {std::string(entry.name->text()), entry.request, text_of(entry.import_name), entry.position});
  }
  info.star_exports = module.star_exports;
}

}  // namespace

CompileResult compile(const CompileRequest& request) {
  auto failure = [](CompileError error) { return CompileResult{nullptr, nullptr, std::move(error)}; };
  if (request.text.size() > kLargestSource) return failure({"Source text is larger than 256 MiB", 0, true});
  Compilation compilation{std::make_shared<syntax::SourceSummary>(), request.stack_limit};
  Arena tree;
  Arena literals;
  syntax::ParseResult parsed = parse(request, {request.text, *compilation.source, tree, literals, request.stack_limit});
  if (parsed.error) return failure(convert(*parsed.error));
  Surroundings surroundings = request.eval_site ? request.eval_site->surroundings : Surroundings();
  if (std::optional<CompileError> error = check_private_names(parsed, surroundings.link.scope.get()))
    return failure(*error);

  CompileResult result;
  result.summary = compilation.source;
  if (request.kind == SourceKind::Module) result.module = std::make_unique<ModuleInfo>();
  compilation.module = result.module.get();
  result.function = describe_function(parsed.function->header, "");
  result.function->body = Generator(compilation, *parsed.function, std::move(surroundings)).generate();
  if (compilation.error) return failure(*compilation.error);
  if (result.module) describe_module(parsed.module, *result.module);
  return result;
}

std::optional<CompileError> compile_body(FunctionInfo& function, std::string_view text, StackLimit stack_limit) {
  if (function.body) return std::nullopt;
  const LazyState& lazy = *function.lazy;
  Arena tree;
  Arena literals;
  syntax::ParseResult parsed = syntax::parse_again({text, *lazy.source, tree, literals, stack_limit}, lazy.summary);
  if (parsed.error) return convert(*parsed.error);
  Compilation compilation{lazy.source, stack_limit};
  std::unique_ptr<FunctionBody> body = Generator(compilation, *parsed.function, lazy.surroundings).generate();
  if (!compilation.error) function.body = std::move(body);
  return compilation.error;
}

}  // namespace retrace::bytecode
