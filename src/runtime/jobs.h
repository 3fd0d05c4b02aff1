// https://tc39.es/ecma262/#sec-jobs
//
// The queue is a list threaded through the jobs themselves. Whatever waits for a promise is already the job that will
// run once it settles, so settling allocates nothing. A job is in at most one list at a time.
#pragma once

#include "runtime/field.h"
#include "runtime/result.h"

namespace retrace {

struct Promise;

// Derive from this to give a job its state.
struct Job : Record {
  using Run = Result<void> (*)(Vm&, Job&);
  static constexpr uint16_t kRejected = 1;  // The other bits of `flags` are the derived class's.

  template <std::derived_from<Job> T>
  static T* create(gc::Heap& heap, Run run, size_t extra = 0) {
    T* job = make_cell<T>(heap, extra);
    job->run = run;
    return job;
  }
  bool is_rejected() const { return (flags & kRejected) != 0; }

  Run run;
  Field<Job*> next;
  Field<Value> argument;  // For one that waited for a promise: the value, or the reason if is_rejected().
};

void enqueue_job(Vm& vm, Job* job);
void enqueue_call(Vm& vm, Value callback);  // As queueMicrotask does.

// Runs jobs until there are none, and then the callbacks of finalization registries. Call it with no script running.
// If one throws, which is an uncaught exception, the rest stay queued.
Result<void> run_jobs(Vm& vm);

// The earliest promise that was rejected and still has no handler, once only; null if there is none. Ask after
// run_jobs.
Promise* take_unhandled_rejection(Vm& vm);

void track_rejection(Vm& vm, Promise* promise);

}  // namespace retrace
