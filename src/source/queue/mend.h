/*
 * mend.h
 *		Mending a queue that release 1.0 damaged under REINDEX CONCURRENTLY.
 */
#ifndef WINDOWSTREAM_MEND_H
#define WINDOWSTREAM_MEND_H

#include "access/htup.h"
#include "access/tupdesc.h"

#include "source/queue/stream.h"

/* Whether a queue that came from a dump holds commits out of place. No view may read it then. */
extern bool queue_needs_mending(int32 stream_id, Snapshot snapshot);

/* Mends such a queue, once the restore has loaded all that is needed. Lock out writers first. */
extern void mend_restored_queue(const Stream *stream);

/* For the update from release 1.0, which has locked the queue, and reindexes afterwards. */
extern void mend_all_queues(void);

/* Returns a row about to be loaded into queue_commits, renumbered if its number is taken. */
extern HeapTuple set_aside_duplicate_commit(HeapTuple row, TupleDesc columns);

#endif
