/*
 * engine.h
 *		What the engine offers: a view's batches, its open windows, and recomputation.
 *
 * Rows come in from a Source, and windows go out to an Output. Call everything here as the view's
 * owner. An engine lives in the memory context that was current when it was made.
 */
#ifndef WINDOWSTREAM_ENGINE_H
#define WINDOWSTREAM_ENGINE_H

#include "utils/tuplestore.h"

#include "query/conditions.h"
#include "sink/result.h"
#include "source/table_source.h"
#include "state/store.h"
#include "util/packed_rows.h"

typedef struct Engine Engine;

/* Takes the windows that an engine computes. Any of the functions may be NULL. */
typedef struct Output
{
	void (*put)(void *arg, RowAction action, const ResultRow *row);

	/* Top-N: the window's rows follow, in place of all that it had. */
	void (*clear)(void *arg, EventTime start, EventTime end);

	/* Computing a fired window raised this error. The row has only the window and the keys. */
	void (*fail)(void *arg, const ResultRow *row, const char *error);

	/* A quarantine entry's row has now been counted. "row" has its time and any keys. */
	void (*recount)(void *arg, int64 entry, const ResultRow *row, bool has_keys);

	/* A recomputation starts over, so all that it has given is void. */
	void (*restart)(void *arg);

	void *arg;
	bool wants_rejected; /* a ROW_REMOVE for every window that HAVING rejects, even a new one */
} Output;

static inline KeyValues
key_of_row(const ViewQuery *query, const ResultRow *row)
{
	KeyValues key;

	for (int i = 0; i < query->nkeys; i++)
	{
		key.values[i] = row->values[query->keys[i].output];
		key.nulls[i] = row->nulls[query->keys[i].output];
	}
	return key;
}

/* Compiles the query, and lays out its state. It reads nothing that is stored. */
extern Engine *engine_prepare(const View *view, ViewQuery *query);
extern const StateLayout *engine_layout(const Engine *engine);

/* Batches, for the worker. */

typedef struct BatchOrder
{
	TimestampTz now;	  /* clock_now(), from before the snapshot */
	TimestampTz deadline; /* by the real clock: read no more after it */
	bool reads;
	bool careful;
	bool awaited; /* somebody waits for this batch, so it puts nothing off */
	bool flush;
	EventTime advance_to; /* or TIME_MIN */
	int64 *rows_so_far;	  /* kept up to date during the batch */
} BatchOrder;

/* What an engine knows of the clock. It is not saved, but can be handed on to the next engine. */
typedef struct EngineTimers
{
	TimestampTz caught_up_at; /* TIME_MIN unless the last batch left nothing to read */
	TimestampTz next_early_results;
	int64 checkpoint_micros; /* how long the last checkpoint took */
} EngineTimers;

typedef struct EngineStatus
{
	const View *view;
	const ProgressCounters *counters;
	EngineTimers timers;
	bool caught_up;	  /* the last batch left nothing to read */
	bool backfilling; /* from a local table. A remote shard backfills by itself */
	bool careful;	  /* the last batch was */
	bool has_debts;	  /* corrections are pending */
	bool is_blocked;  /* they wait for a lock on the table */
	int64 sweeps;	  /* once it has risen by two, every correction that is pending now is made */
} EngineStatus;

extern Engine *engine_open(const View *view, Snapshot snapshot);
extern EngineStatus engine_status(const Engine *engine);
extern void engine_set_timers(Engine *engine, EngineTimers timers);

/* The worker polls and closes the source, and offers the store to readers between batches. */
extern Source *engine_source(Engine *engine);
extern Store *engine_store(Engine *engine);

/* False if someone else has written the view's progress. Then the engine must be opened anew. */
extern bool engine_is_current(Engine *engine, Snapshot snapshot);

/* The same after DDL: checks the query and the owner's rights again. */
extern bool engine_matches(Engine *engine, const View *view);

/* Call it in a transaction with an active snapshot. After an error the engine is of no use. */
extern void engine_run_batch(Engine *engine, const BatchOrder *order);

/* Has the last batch left expired partitions that the next can drop? */
extern bool engine_is_dropping(const Engine *engine);

/* When, by clock_now(), a batch has work even if no row comes. Call it after each batch. */
extern TimestampTz engine_wake_at(Engine *engine, bool has_children);

/* Open windows, for a reader of the live view. */

typedef struct LiveReader LiveReader;

/* What all of a reader's reads have taken. */
typedef struct LiveCounts
{
	int64 reads;
	int64 keys;			 /* whose state was fetched */
	int64 windows;		 /* whose aggregates were finished */
	int64 saved_records; /* read from the checkpoint, since the worker did not offer them */
	bool scanned;		 /* some read did more than look keys up */
} LiveCounts;

/* The reader lives in the current memory context. The snapshot must last as long. */
extern LiveReader *live_open(const View *view, Snapshot snapshot);

/* Those of the conditions on the result's columns that a read can use. */
extern List *live_usable_conditions(const LiveReader *reader, List *conditions);

/* It may leave out the windows that fail the conditions, so the caller must test the rest. */
extern void live_read(LiveReader *reader, const Conditions *conditions, Output output);

extern const ViewQuery *live_query(const LiveReader *reader);
extern const LiveCounts *live_counts(const LiveReader *reader);

/* Have the reads so far cost as much as one of everything would? */
extern bool live_has_paid_for_all(const LiveReader *reader);

/* Recomputation. Both functions read the table with the active snapshot. */

typedef struct Recomputation
{
	const View *view;
	ViewQuery *query;
	Progress *progress; /* as the active snapshot sees it */
	TimeSpan span;		/* of the rows. A window that reaches beyond it gets only those within */
	List *keys;			/* of KeyValues, or NIL for all keys. Top-N ranks only those given */
	Output output;

	/*
	 * These settle the quarantine, and are empty for a caller that only reads. Any other caller
	 * holds the view's lock, and writes the progress afterwards.
	 */
	TimeSpan judged;			 /* a row that raises now gets an entry, unless it has one */
	TimeSpan whole;				 /* the output hears of the entries whose rows count now, */
	EventTime partly_late_until; /* and of "partly_late" entries up to this later time */
} Recomputation;

/*
 * Computes every window of the consumed rows, as if the stream ended with them. Returns how many of
 * the table's rows, of any time, the view has yet to consume.
 */
extern int64 engine_recompute(const Recomputation *request);

/* The oldest event time in the table, or TIME_MAX. Each "ignored" time leaves out one row. */
extern EventTime engine_oldest_time(const View *view, ViewQuery *query, SortedTimes ignored);

/* These put windows in a store of rows with the result table's columns. */
extern Output tuplestore_output(const View *view, const ViewQuery *query, Tuplestorestate *rows);
extern Output packed_output(const View *view, const ViewQuery *query, PackedRows *rows);

typedef struct Rebuild
{
	const View *old_view; /* as the state was made */
	ViewQuery *old_query;
	const View *view; /* as it is to be */
	ViewQuery *query;
	bool queue_suits_query; /* the queued rows have every column that the new query reads */
	bool redoes_closed;		/* a cascade's closed sessions are computed anew with the open ones */
	Output output;
} Rebuild;

/*
 * Consumes the queue, and replaces the state with one computed from the table. The output gets the
 * fired windows that were not closed, and early results. Returns the time by which windows were
 * closed. The caller holds the view's lock, and brings the result table in line.
 */
extern EventTime engine_rebuild(const Rebuild *rebuild);

/*
 * Empties a captured view's queue only so that its late rows get their quarantine entries, and
 * writes the counters. The other rows are not counted, so the view's state is void afterwards.
 */
extern void engine_judge_queue(const View *view, ViewQuery *query);

/* The latest time, not after this one, that lies inside no slice of the windows. */
extern EventTime engine_slice_start(ViewQuery *query, EventTime time);

/* The earliest event time that a rebuild needs rows of, or TIME_MAX. */
extern EventTime engine_open_windows_from(const View *view, ViewQuery *query);

/*
 * Has the worker compute anew all windows that are not closed, of a view that corrects. The caller
 * holds the view's lock. "drops_state" is for a view whose saved state has another layout.
 */
extern void engine_correct_everything(const View *view, ViewQuery *query, bool drops_state);

/* Do windows that are due to close still wait for a correction? */
extern bool engine_is_overdue(const View *view, ViewQuery *query);

#endif
