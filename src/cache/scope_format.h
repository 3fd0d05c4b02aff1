// What it takes to compile more of a source that this process never parsed: the summary of its first parse, and the
// scopes around each inner function and direct eval. A function's record holds the scopes that it creates itself, and
// is read onto those that surround it.
#pragma once

#include "base/archive.h"
#include "bytecode/function.h"
#include "bytecode/outer_scope.h"

namespace retrace::cache {

void write_summary(Writer& out, const syntax::SourceSummary& summary);
std::shared_ptr<syntax::SourceSummary> read_summary(Reader in);

// `outside` is the innermost scope around the body's function.
void write_scopes(Writer& out, const bytecode::FunctionBody& body, const bytecode::OuterScope* outside);
// Gives a body that was loaded its eval sites, and its inner functions their lazy states.
void read_scopes(Reader in, bytecode::FunctionBody& body, const std::shared_ptr<const bytecode::OuterScope>& outside,
                 const std::shared_ptr<syntax::SourceSummary>& summary);

// All that the bytecode of a direct eval depends on, besides its text. It is only ever compared.
void write_whole_site(Writer& out, const bytecode::EvalSite& site);

}  // namespace retrace::cache
