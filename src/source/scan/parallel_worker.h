/*
 * parallel_worker.h
 *		The parallel workers that read pieces of a scan for its leader.
 */
#ifndef WINDOWSTREAM_PARALLEL_WORKER_H
#define WINDOWSTREAM_PARALLEL_WORKER_H

#include "postmaster/bgworker.h"

#include "source/scan/ring.h"

/* How many workers the settings allow for these leaves. Zero if they might see other rows. */
extern int parallel_workers_allowed(List *leaves);

/* How many are worth starting for a scan of so many pages. */
extern int parallel_workers_useful(int64 pages);

/* NULL if no process is free. */
extern BackgroundWorkerHandle *parallel_worker_start(const Ring *ring);

extern PGDLLEXPORT void windowstream_parallel_worker_main(Datum arg);

#endif
