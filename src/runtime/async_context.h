// A value that follows a task through the jobs that it queues, for AsyncLocalStorage.
//
// A job has no field for it. While there is a context, what is queued is a job that sets it and then runs the real one,
// so a program that has none pays for one test.
#pragma once

#include "runtime/jobs.h"

namespace retrace {

Value async_context(Vm& vm);  // Empty until one is first set; undefined for none.
void set_async_context(Vm& vm, Value context);
void leave_async_context(Vm& vm);  // At the end of a task.

Job* in_async_context(Vm& vm, Job* job);
const Job* without_async_context(const Job* job);
void enqueue_as_it_is(Vm& vm, Job* job);  // Where enqueue_job would give it the present context.

// A function that calls this one in the present context.
Value bind_async_context(Vm& vm, Value function);

}  // namespace retrace
