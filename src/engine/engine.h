/*
 * engine.h
 *		One view's batches: filter, assign, fold, move the watermark, fire.
 */
#ifndef WINDOWSTREAM_ENGINE_H
#define WINDOWSTREAM_ENGINE_H

#include "utils/tuplestore.h"

#include "engine/time/timeline.h"
#include "sink/quarantine.h"
#include "sink/result.h"
#include "state/store.h"

#define TOUCHED_KEYS 16384
#define RECENT_PANES 4096
#define WINDOW_MEMO_SIZE 512

/* A move of the watermark, and of the time up to which windows are closed. */
typedef struct Step
{
	EventTime from;
	EventTime to;
	EventTime closed_from;
	EventTime closed_to;
} Step;

/* Rows that have their pane, and wait to be folded together. */
typedef struct PendingRows
{
	int count;
	char *states[FOLD_VECTOR_SIZE];
	uint32 rows[FOLD_VECTOR_SIZE];
	uint8 round;
	uint8 touched[TOUCHED_KEYS]; /* by hash: the last round with a row for such a key */
} PendingRows;

/* The open, marked slice that a key's last row went to. */
typedef struct RecentPane
{
	uint64 image;
	uint64 tag; /* the bucket's visit and the key's null bits; zero if unused */
	EventTime start;
	uint64 length;
	char *state;
} RecentPane;

/* Every key asks about the same few windows. */
typedef struct WindowMemo
{
	EventTime start;
	EventTime end;
	Window answer;
} WindowMemo;

typedef struct Engine
{
	const View *view;
	ViewQuery *query;
	List *fingerprint; /* of the query, as it was compiled */
	const struct WindowModel *model;
	MemoryContext context;
	Source *source;

	Progress *progress;
	ProgressCounters *counters;
	StateLayout layout;
	Store store;
	Rows rows;
	Timeline timeline;
	SliceCache slices;
	WindowMemo memo[WINDOW_MEMO_SIZE];
	PendingRows pending;
	RecentPane *recent; /* by hash; NULL until a vector is large enough to want it */
	struct Emitter *emitter;

	EventTime settled;		/* the watermark that every bucket has been brought to */
	EventTime closed_floor; /* what closed under earlier options stays closed */
	Step step;
	TimestampTz next_early_results;
	TimestampTz next_retention;
	TimestampTz quarantine_expires_at; /* when retention next removes an entry, or earlier */
	int64 checkpoint_micros;
	bool retention_waits;
	bool caught_up;
	bool has_children; /* other views read this one's results */

	/* These last for one batch. Those that write are opened when first needed. */
	MemoryContext batch_context;
	ResultSink *results;
	Quarantine *quarantine;
	struct Ranking *ranking;
	EventTime reranked_after; /* Top-N: no window that ends by this time has changed */
	bool careful;			  /* guard each row and window, since one of them raised */
	bool keys_expired;		  /* since the results were last flushed */

	/* The checkpoint as last completed, for a trigger that reads the live view during a batch. */
	ProgressCounters saved_counters;
	CommandId saved_command;

	/* Set in a reader of the live view, which writes nothing. */
	EventTime fired_until; /* the batch around the reader has fired the windows that end by then */
	Tuplestorestate *live_rows;
	ResultShape live_shape;
	EventTime silent_until; /* a window that ends by this time and raises is not quarantined */
} Engine;

typedef struct BatchOrder
{
	TimestampTz now;	  /* clock_now(), from before the snapshot */
	TimestampTz deadline; /* by the real clock: read no more after it */
	bool reads;
	bool careful;
	bool awaited; /* put nothing off */
	bool flush;
	EventTime advance_to; /* or TIME_MIN */
	int64 *rows_so_far;
} BatchOrder;

/* All of these run as the view's owner. The engine lives in the current memory context. */
extern Engine *engine_prepare(const View *view, ViewQuery *query);
extern Engine *engine_open(const View *view, Snapshot snapshot, bool for_reader);
extern Engine *engine_open_at(const View *view, Progress *progress, Snapshot snapshot);
extern Engine *engine_open_source(const View *view, ViewQuery *query, Progress *progress);
extern bool engine_matches(Engine *engine, const View *view);
extern void engine_run_batch(Engine *engine, const BatchOrder *order);
extern TimestampTz engine_wake_at(Engine *engine);
extern void engine_read_open_windows(const View *view, Snapshot snapshot, Tuplestorestate *rows);

/* Ends the reading, counts the changes that the source met, and returns its position. */
extern Datum engine_end_source(Engine *engine);

/* Call it as a batch begins, and whenever it has saved the store. */
extern void engine_note_checkpoint(Engine *engine);

/* The engine whose batch this process is running, or NULL. */
extern Engine *engine_in_batch;

static inline EventTime
closed_by(const Engine *engine, EventTime watermark)
{
	EventTime closed = local_clock_closed_by(&engine->query->clock, watermark,
											 engine->view->options.allowed_lateness);

	return Max(closed, engine->closed_floor);
}

/* The watermark at which a window with this end closes. */
static inline EventTime
closes_at(const Engine *engine, EventTime end)
{
	return local_clock_closes_at(&engine->query->clock, end,
								 engine->view->options.allowed_lateness);
}

static inline void
engine_set_step(Engine *engine, EventTime from, EventTime to)
{
	engine->step = (Step){from, to, closed_by(engine, from), closed_by(engine, to)};
}

static inline bool
engine_ranks(const Engine *engine)
{
	return engine->query->limit != OPTION_OFF;
}

#endif
