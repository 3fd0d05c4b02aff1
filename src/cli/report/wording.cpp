#include "cli/report/wording.h"

#include <utility>

namespace retrace::cli::report {

namespace {

using bytecode::Opcode;
using enum Explanation::Kind;

constexpr Explanation kShape{
    Deoptimization, "An object had another shape",
    "The code assumed that the objects here all have the same properties, added in the same order, and that "
    "those hold the same types. Giving an object all its properties when it is made helps."},
    kElement{Deoptimization, "An element was missing, or the array or key was of another kind",
             "The code assumed the same kind of array and of key as before, and an index that is within the length "
             "and not at a hole."},
    kArithmetic{Deoptimization, "A number was no longer a small integer, or an operand had another type",
                "The code assumed the types that it had seen. With 32-bit integers, that fails on a fraction, an "
                "overflow, -0, NaN or undefined."},
    kComparison{Deoptimization, "A tested value had another type",
                "The code assumed that this condition is always given the same types, such as two integers or two "
                "strings."},
    kCallee{Deoptimization, "Another function was called, or a built-in got other arguments",
            "The code assumed that this call always goes to the same function, and had copied that in."},
    kIteration{Deoptimization, "Another kind of thing was iterated",
               "The code assumed the same kind of iterable as before, such as an array without holes."},
    kVariable{Deoptimization, "A variable was not as expected",
              "The code assumed that this variable is initialized, and holds the type or the function that it did."},
    kValue{Deoptimization, "A value had another type", "The code assumed the types that it had seen here."},
    kNewPath{Deoptimization, "A path was taken that had not been before",
             "Only the paths that have run are compiled. This is usual while a program warms up."},
    kException{Deoptimization, "An exception was caught", "The code assumed that nothing here throws."},
    kHoisted{Deoptimization, "A check at the start of a loop failed",
             "The code assumed that some type, shape or bound holds for the whole loop, and tested it once."},
    kMismatch{Deoptimization, "The code was entered with other values",
              "It was compiled for certain types of its variables, or for one callback."},
    kInnerLoop{Deoptimization, "An inner loop ended in another way",
               "The inner loop left its compiled code, or was left by a new break, return or exception."},
    kRoutine{Deoptimization, "The engine stepped in", "An interrupt, or a moment to compile again."};

constexpr std::pair<std::string_view, Explanation> kSetbacks[]{
    {"invalidations",
     {Invalidation, "Something changed that compiled code took for a constant",
      "A method of a prototype, a global, or a variable that had been assigned only once got a new value. The code "
      "was thrown away. Making such changes before the hot code runs avoids it."}},
    {"aborts.inner_loop_not_compiled",
     {Abort, "An inner loop had to be compiled first", "Harmless: the outer loop is recorded again right after."}},
    {"aborts.displaced",
     {Abort, "A function that the loop calls had a hot loop of its own", "Harmless: it is recorded again later."}},
    {"aborts.invalidated",
     {Abort, "The loop's code was dropped while a branch was recorded", "Harmless: the loop is compiled anew."}},
    {"aborts.left_loop",
     {Abort, "The loop ended while it was recorded", "Harmless: another iteration is recorded later."}},
    {"aborts.inner_loop_blacklisted",
     {Abort, "The loop contains one that is not traced", "So it cannot be traced either."}},
    {"aborts.uncaught_exception",
     {Abort, "An exception left the loop while it was recorded", "After three times the loop is no longer traced."}},
    {"aborts.suspended", {Abort, "The loop has a yield or an await", "A trace cannot be suspended."}},
    {"aborts.too_long", {Abort, "One iteration is too long to record", "It runs many thousands of instructions."}},
    {"aborts.not_installed",
     {Abort, "A trace could not be installed", "It is too large, or the system gives no executable memory."}},
    {"loops.handed_over",
     {Abort, "The loop was left to the function compiler",
      "Harmless: it goes round only a few times at once, has too many paths or cannot be recorded, or its whole "
      "function is compiled already."}},
    {"blacklisted_loops", {Abort, "The loop is no longer traced", "Recording it has failed three times."}},
    {"units.abandoned",
     {Abort, "The function cannot be compiled",
      "It is too large, or the system gives no executable memory. It stays in the interpreter. Splitting it helps."}},
    {"units.rejected",
     {Cache, "A function's cached code did not fit this run",
      "A built-in, a global or a constant that it rests on is not as it was, so it is compiled again."}},
    {"traces.rejected.assumption",
     {Cache, "A loop's cached code did not fit this run",
      "A built-in, a global or a constant that it rests on is not as it was, so it is recorded again."}},
    {"traces.rejected.parent",
     {Cache, "A cached branch was dropped with the trace that leads to it", "It is recorded again if it gets hot."}},
    {"traces.rejected.no_executable_memory",
     {Cache, "A loop's cached code could not be installed", "The system gives no executable memory."}},
    {"cache.rejected.untrusted",
     {Cache, "Another user can write to the cached file",
      "So it is ignored. 'retrace cache verify' names such files."}},
    {"cache.rejected.damaged", {Cache, "The cached file is damaged", "The source was compiled again."}},
    {"cache.rejected.damaged_record", {Cache, "Part of the cached file is damaged", "That part was compiled again."}},
    {"cache.rejected.other_build", {Cache, "Another build of Retrace cached it", "The source was compiled again."}},
    {"cache.rejected.other_cpu", {Cache, "It was cached for another processor", "The source was compiled again."}},
    {"cache.rejected.other_options", {Cache, "It was cached with other options", "The source was compiled again."}},
    {"cache.rejected.other_source",
     {Cache, "The cached file is of another text", "The source has been edited, and was compiled again."}},
};

const Explanation& explain_guess(Opcode opcode) {
  using enum Opcode;
  if (opcode >= JumpIfTruthy && opcode <= Switch) return kComparison;
  if (opcode >= Equal && opcode <= GreaterEqual) return kComparison;
  if (opcode >= Add && opcode <= ShiftRightUnsigned) return kArithmetic;
  if (opcode >= Negate && opcode <= ToNumeric) return opcode == Not ? kComparison : kArithmetic;
  if (opcode >= GetScoped && opcode <= SetGlobal) return kVariable;
  if (opcode >= Call && opcode <= ConstructSpread) return kCallee;
  if (opcode >= ForInStart && opcode <= IteratorClose) return kIteration;
  if (opcode == GetElement || opcode == SetElement) return kElement;
  if (opcode >= GetNamed && opcode <= Define) return kShape;
  return opcode == InstanceOf || opcode == HasProperty ? kShape : kValue;
}

}  // namespace

const Explanation& explain_exit(ExitCause cause, Opcode opcode) {
  switch (cause) {
    case ExitCause::WrongGuess:
      return explain_guess(opcode);
    case ExitCause::NewPath:
      return kNewPath;
    case ExitCause::Exception:
      return kException;
    case ExitCause::Hoisted:
      return kHoisted;
    case ExitCause::Mismatch:
      return kMismatch;
    case ExitCause::InnerLoop:
      return kInnerLoop;
    default:
      return kRoutine;
  }
}

const Explanation& explain_setback(std::string_view counter) {
  static constexpr Explanation kOther{Abort, "Compiling was put off", "--stats counts the reasons."};
  for (const auto& [name, explanation] : kSetbacks) {
    if (name == counter) return explanation;
  }
  return kOther;
}

}  // namespace retrace::cli::report
