/*
 * queue.h
 *		The tables in which captured rows wait.
 *
 * All views of a table share one queue. Rows are packed into "chunks" (chunk.c). A transaction that
 * wrote to the table leaves one row in queue_commits, a "commit", which holds its last chunk. Any
 * earlier chunks are "parts": rows of queue_parts, under the id of the writer's spool.
 *
 * A stream's commits are numbered in the order in which they were inserted into queue_commits. So a
 * number below a visible one is never given out again: its transaction is in progress, committed or
 * aborted. Trimming deletes commits from the lowest up, and never passes one in progress. The
 * "floor", in queue_floors, has the number and totals of the last commit deleted.
 */
#ifndef WINDOWSTREAM_QUEUE_H
#define WINDOWSTREAM_QUEUE_H

#include "datatype/timestamp.h"

#include "catalog/tables.h"

#define QUEUE_END PG_INT64_MAX

/* All that a stream has queued, up to and including one commit. */
typedef struct QueueTotals
{
	int64 number;
	int64 rows;
	int64 bytes;
} QueueTotals;

typedef struct QueuedCommit
{
	QueueTotals totals;
	TimestampTz committed_at;
	int64 spool; /* the key of its parts in queue_parts */
	int64 nparts;
	Datum chunk;		 /* the last chunk, which follows the parts */
	bool follows_commit; /* the number before this one is known not to have been aborted */
} QueuedCommit;

/* A scan of commits or of parts. What it returns lasts until its next step. */
typedef struct QueueScan
{
	Relation table;
	ExtensionScan *rows;
	TupleTableSlot *slot; /* the row last returned */
	SnapshotData dirty;
} QueueScan;

/* Scans from "first" to "last". A NULL snapshot also finds the commits still in progress. */
extern void commit_scan_begin(QueueScan *scan, int32 stream_id, int64 first, int64 last,
							  Snapshot snapshot);
extern bool commit_scan_next(QueueScan *scan, ScanDirection direction, QueuedCommit *commit);
extern void part_scan_begin(QueueScan *scan, int64 spool, int64 first, Snapshot snapshot);
extern bool part_scan_next(QueueScan *scan, ScanDirection direction, int64 *part, Datum *chunk);

/* The next part of a forward scan, which must have this number. */
extern Datum part_scan_require(QueueScan *scan, int64 part);
extern void queue_scan_delete(QueueScan *scan);
extern void queue_scan_end(QueueScan *scan);

/* Finds the highest commit from "first" to "last", or leaves the totals as they are. */
extern bool queue_find_last(int32 stream_id, int64 first, int64 last, Snapshot snapshot,
							QueueTotals *totals);

/* Takes apart a row of the table of commits, and returns its stream. */
extern int32 commit_from_slot(TupleTableSlot *slot, QueuedCommit *commit);

/* Stores a commit under the number that it has. Returns the place of its row. */
extern ItemPointerData queue_store_commit(Relation table, int32 stream_id,
										  const QueuedCommit *commit);

extern void queue_create(int32 stream_id);
extern void queue_destroy(int32 stream_id); /* once it is empty */
extern bool queue_commits_are_loaded(Snapshot snapshot);

/* Takes a new snapshot if given NULL. Returns false if there is no such queue. */
extern bool queue_read_floor(int32 stream_id, Snapshot snapshot, QueueTotals *floor);
extern void queue_write_floor(int32 stream_id, QueueTotals floor);

/* One process at a time removes or renumbers commits. These lock until the transaction ends. */
extern void queue_lock_trimming(void);
extern bool queue_try_lock_trimming(void);

/* Whether a restore has met a number twice, and set a commit aside under a negative one. */
extern bool queue_has_set_aside(int32 stream_id, Snapshot snapshot);

extern void queue_append_part(int64 spool, int64 part, Datum chunk);

/* Numbers, times and stores a commit. Pass its own rows and bytes; they become running totals. */
extern void queue_append_commit(int32 stream_id, QueuedCommit *commit);

#endif
