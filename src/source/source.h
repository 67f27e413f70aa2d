/*
 * source.h
 *		Where a view's rows come from. Every source yields the same batches and an opaque position.
 */
#ifndef WINDOWSTREAM_SOURCE_H
#define WINDOWSTREAM_SOURCE_H

#include "storage/latch.h"
#include "utils/snapshot.h"

#include "catalog/progress.h"
#include "query/query.h"
#include "source/change.h"
#include "util/bytes.h"
#include "util/column.h"

/* A batch that has room takes at least so many more rows, and one more fragment. */
#define MAX_CHUNK_ROWS 1024

/* Consecutive rows of one transaction, or none. Only different shards' transactions interleave. */
typedef struct Fragment
{
	int end; /* one past its last row */
	int shard;
	bool ends_transaction;
	bool is_backfill; /* the rows come from the table, so their order says nothing of their lag */
	TimestampTz committed_at; /* for a backfill, when it began */
	EventTime watermark;	  /* of a cascade, once these rows are in */
	List *bulk_changes;		  /* that the transaction made */
	EventTime met_watermark;  /* the engine sets it: the watermark that the transaction met */
} Fragment;

typedef struct RowBatch
{
	Column *columns; /* the query's stream inputs */
	int nrows;
	int capacity; /* of rows, and of fragments */
	Fragment *fragments;
	int nfragments;
	Size bytes; /* roughly what the values by reference take */
	Size max_bytes;
	EventTime counts_until; /* read() lowers it if a backfill has the rows from that time on */
	uint8 *changes;			/* a RowChange for each row, but valid only if has_changes */
	bool has_changes;
} RowBatch;

static inline bool
batch_has_room(const RowBatch *batch)
{
	return batch->nrows + MAX_CHUNK_ROWS <= batch->capacity &&
		   batch->nfragments < batch->capacity && batch->bytes < batch->max_bytes;
}

static inline RowChange
batch_change(const RowBatch *batch, uint32 row)
{
	return batch->has_changes ? batch->changes[row] : ROW_INSERTED;
}

/* Needed only for a row that is not an insert. */
static inline void
batch_set_change(RowBatch *batch, int row, RowChange change)
{
	if (!batch->has_changes)
		memset(batch->changes, ROW_INSERTED, batch->capacity);
	batch->has_changes = true;
	batch->changes[row] = change;
}

/* Copies a row's inputs, but not its change, to an earlier place. */
static inline void
batch_move_row(RowBatch *batch, int ncolumns, int from, int to)
{
	for (Column *column = batch->columns; column < batch->columns + ncolumns; column++)
		column_set(column, to, column->values[from], column->nulls[from]);
}

/* Makes a fragment of the rows added since the last one. */
static inline void
batch_add_fragment(RowBatch *batch, Fragment fragment)
{
	fragment.end = batch->nrows;
	batch->fragments[batch->nfragments++] = fragment;
}

typedef struct Source Source;

/*
 * The worker calls poll() and then, if it says so or for reasons of its own, runs one transaction
 * as the view's owner with one active snapshot: begin(), read() any number of times, and end().
 * After any error it calls close(), and later opens the source anew at the last saved position.
 */
typedef struct SourceMethods
{
	/* In a transaction, as the owner. The position is NULL until a batch has saved one. */
	Source *(*open)(const View *view, const ViewQuery *query, ByteReader *position);

	/* Outside any transaction. Is there anything to read? It arranges to be woken otherwise. */
	bool (*poll)(Source *source);

	void (*begin)(Source *source);

	/* Adds fragments while there is room, with values in the current context. False: caught up. */
	bool (*read)(Source *source, RowBatch *batch);

	/*
	 * When read() has caught up: may the backfill now read the table from this time on, with the
	 * active snapshot? Needed only where read() can stop short of the commits that it sees.
	 */
	bool (*begin_step)(Source *source, EventTime from);

	/*
	 * When read() has caught up: does the active snapshot show exactly the changes that were read?
	 * Without this method it always does. Otherwise set "aligns" before begin(), or it will not.
	 */
	bool (*is_aligned)(Source *source);

	/* Writes the position after the rows read. The same bytes as before mean no progress. */
	void (*end)(Source *source, StringInfo position);

	/* Outside any transaction, after one that committed, perhaps not yet flushed. Optional. */
	void (*committed)(Source *source);

	/* Outside any transaction. Are all rows committed before the last set_goal() consumed? */
	void (*set_goal)(Source *source);
	bool (*goal_reached)(Source *source);

	/* Adds the sockets that bring news, no more than there are shards. Optional. */
	void (*add_wait_events)(Source *source, WaitEventSet *events);

	/* Outside any transaction. Frees what the memory context of open() does not. Optional. */
	void (*close)(Source *source);
} SourceMethods;

/* The source keeps these up to date. */
struct Source
{
	const SourceMethods *methods;
	int nshards;		 /* each has its own watermark, and keeps its number for good */
	TimestampTz poll_at; /* by the real clock, even if nothing wakes the worker; or TIME_MAX */
	bool must_continue;	 /* what has been read cannot be committed without more */
	bool backfills;		 /* the engine's backfill is under way. poll() may set it, to start one */
	bool disconnected;	 /* some rows may be out of reach, so this time is not idle */
	bool aligns;		 /* the engine sets it: read only what the batch's snapshot shows */
	bool gives_outputs;	 /* its rows have been expanded already; see engine/input/expansion.c */
	bool lost_changes;	 /* some will never be delivered. A view that corrects resets it */
	Bitmapset *retired_shards; /* those that no longer hold the watermark */
	int64 updates;			   /* changes passed over, which the worker adds up and resets */
	int64 deletes;
	int64 truncates;
	int64 transactions; /* that the last batch read to their end, where the source counts them */
};

/* Call the first before storing a new or changed definition's progress, as the caller. */
extern void source_attach(const View *view, const ViewQuery *query);

/* Call it once the view's catalog row is gone. Its relations may be gone too. */
extern void source_detach(const View *view);

/* Tells a view that corrects of a change that this transaction makes to its stream. */
extern void source_note_bulk_change(const View *view, const BulkChange *change);

/* Opens the source at the saved position. */
extern Source *source_open(const View *view, const ViewQuery *query, const Progress *progress);

/*
 * The position of a view that was just attached, for a progress that must not begin with a whole
 * backfill. A cascade has then read the parent's windows that end by "parent_until".
 */
extern Datum source_first_position(const View *view, EventTime parent_until);

/*
 * The rows that the active snapshot shows in the table and that the view has yet to consume, or
 * NULL if the source cannot list them. Only read() may be called, and nothing is consumed.
 */
extern Source *source_peek(const View *view, const ViewQuery *query, const Progress *progress);

/*
 * Conditions in SQL that leave out rows of the table which the view never read, or NIL: a parent's
 * rows that are still to come, and with "since_start" the rows from before a view with no backfill.
 */
extern List *source_conditions(const View *view, const ViewQuery *query, const Progress *progress,
							   bool since_start);

static inline bool
source_wants_backfill(const View *view, const ViewQuery *query)
{
	return view->options.backfill && query->time_kind == TIME_OF_EVENT;
}

/*
 * Work for a whole database, by its first worker and outside any transaction: trimming queues and
 * dropping slots. Returns when to call it again if nothing else happens, or TIME_MAX.
 */
extern TimestampTz sources_maintain(void);

/* Has the next sources_maintain() look for what dropped views have left. */
extern void sources_expect_drops(void);

#endif
