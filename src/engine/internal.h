/*
 * internal.h
 *		The engine's fields, for the files of engine/ alone.
 */
#ifndef WINDOWSTREAM_ENGINE_INTERNAL_H
#define WINDOWSTREAM_ENGINE_INTERNAL_H

#include "engine/debts/window_set.h"
#include "engine/engine.h"
#include "engine/time/timeline.h"
#include "sink/partition_drops.h"
#include "sink/quarantine.h"
#include "sink/result.h"
#include "sink/row_json.h"
#include "state/store.h"

#define TOUCHED_KEYS 16384
#define WINDOW_MEMO_SIZE 512

/* A move of the watermark, and of the time up to which windows have lost their state. */
typedef struct Step
{
	EventTime from;
	EventTime to;
	EventTime freed_from;
	EventTime freed_to;
} Step;

/* Rows whose panes have been found. Aggregates take them a vector at a time. */
typedef struct PendingRows
{
	int count;
	char *states[FOLD_VECTOR_SIZE];
	uint32 rows[FOLD_VECTOR_SIZE];
	uint8 round;				 /* counts the vectors */
	uint8 touched[TOUCHED_KEYS]; /* by hash: the last round with a row for such a key */
} PendingRows;

/* Caches window arithmetic, since every key asks about the same few windows. */
typedef struct WindowMemo
{
	EventTime start;
	EventTime end;
	Window answer;
} WindowMemo;

struct Engine
{
	const View *view;
	ViewQuery *query;
	List *fingerprint; /* of the query, as it was compiled */
	const struct WindowModel *model;
	MemoryContext context;
	Source *source; /* NULL in an engine that only reads state, or recomputes */
	Output output;

	Progress *progress;
	ProgressCounters *counters;
	StateLayout layout;
	Store store;
	Rows rows;
	Timeline timeline;
	SliceCache slices;
	WindowMemo memo[WINDOW_MEMO_SIZE];
	PendingRows pending;
	struct RecentPanes *recent; /* NULL until a vector is large enough to want it */
	struct Emitter *emitter;
	RowJson *row_json; /* for the stream's rows */

	EventTime settled;		 /* the watermark that every bucket has been brought to */
	EventTime settle_limit;	 /* rows and buckets meet no higher watermark; usually TIME_MAX */
	EventTime freed_floor;	 /* what was freed under earlier options stays so */
	EventTime expired_until; /* a backfill writes no window that ends by this time */
	Step step;
	EngineTimers timers;
	TimestampTz next_retention;
	TimestampTz quarantine_expires_at; /* when retention next removes an entry, or earlier */
	bool retention_waits;
	DropOutcome drops;	/* how the last attempt to drop expired partitions ended */
	uint32 leaves_hash; /* these three are for new_partitions.c */
	bool owes_partition_notice;
	TimestampTz partition_notice_at;
	bool caught_up;
	bool writes;		 /* it holds the view's lock, and may write the view's progress */
	bool is_private;	 /* its state is in the process's own memory. Only a scratch store spills */
	struct Debts *debts; /* in an engine that consumes the stream of a view that corrects */
	struct Backfill *backfill; /* while the worker's engine has one under way */
	struct Replay *replay;	   /* in an engine that recomputes from sorted rows */

	/* A reader of the live view wants only these of the open windows. Others leave it NULL. */
	const struct Wanted *wanted;

	/* These last for one batch. Those that write are opened when first needed. */
	MemoryContext batch_context;
	ResultSink *results;
	Quarantine *quarantine;
	struct Ranking *ranking;
	EndList reranked;		  /* Top-N: covers the fired windows that have changed */
	bool careful;			  /* guard each row and window, since one of them raised */
	bool keys_expired;		  /* since the results were last flushed */
	bool may_read_table;	  /* its partitions were locked before the snapshot was taken */
	bool was_kept_from_table; /* debts wait for such a lock */
	EventTime fired_until;	  /* the watermark as the batch began */

	/* The checkpoint as last completed, for a trigger that reads the live view during a batch. */
	ProgressCounters saved_counters;
	CommandId saved_command;
};

/* open.c */
extern Engine *engine_open_reader(const View *view, ViewQuery *query, Progress *progress,
								  Snapshot snapshot);
extern Engine *engine_open_private(const View *view, ViewQuery *query, Progress *progress);
extern void engine_attach_source(Engine *engine);
extern uint32 engine_required_keys(const View *view, const ViewQuery *query);

typedef void (*BucketRowsVisitor)(Engine *engine, Bucket *bucket, const uint32 *rows, int count);

/* run.c. The one way for rows to come in. It returns whether the source has more. */
extern bool engine_consume(Engine *engine, Source *source, TimeSpan span, const BatchOrder *order);
extern int64 engine_quarantine_row(Engine *engine, int row);
extern Jsonb *engine_row_json(Engine *engine, uint32 row);

/* visit.c */
extern void engine_settle(Engine *engine);
extern void engine_write_revisions(Engine *engine, Bucket *bucket);
extern void engine_release(Engine *engine, Bucket *bucket);
extern void engine_visit_keys(Engine *engine, uint8 mark, void (*visit)(void *arg, KeyRef *key));
extern void engine_visit_rows(Engine *engine, uint32 *rows, int count, BucketRowsVisitor visit);

/* batch.c. These bring the progress up to date in memory. The first says whether it changed. */
extern bool engine_end_source(Engine *engine);
extern StoreTotals engine_count_state(Engine *engine);

/* Stores a sealed field of the progress, or zero. Returns whether it has changed. */
extern bool engine_replace_field(Engine *engine, Datum *field, Datum value);

/* expiry.c */
extern EventTime retention_horizon(Engine *engine, EventTime watermark);
extern EventTime consumed_by_children(const View *parent);
extern void apply_retention(Engine *engine, const BatchOrder *order);

/* new_partitions.c. Call it when a batch has written its results. */
extern void tend_partitions(Engine *engine);

/* backfill.c */
extern void backfill_open(Engine *engine);
extern void backfill_begin_batch(Engine *engine);
extern void backfill_step(Engine *engine, const BatchOrder *order);
extern void backfill_note_watermark(Engine *engine);

/* live.c. Call it as a batch begins, and whenever it has saved the store. */
extern void engine_note_checkpoint(Engine *engine);

/* The engine whose batch this process is running, or NULL. */
extern Engine *engine_in_batch;

/*
 * The windows that end by the result have no state at this watermark. That also closes them, unless
 * the view corrects: see debts/debts.h.
 */
static inline EventTime
freed_by(const Engine *engine, EventTime watermark)
{
	EventTime closed = local_clock_closed_by(&engine->query->clock, watermark,
											 engine->view->options.allowed_lateness);

	return Max(closed, engine->freed_floor);
}

/* The watermark at which a window with this end loses its state. */
static inline EventTime
frees_at(const Engine *engine, EventTime end)
{
	return local_clock_closes_at(&engine->query->clock, end,
								 engine->view->options.allowed_lateness);
}

static inline void
engine_set_step(Engine *engine, EventTime from, EventTime to)
{
	engine->step = (Step){from, to, freed_by(engine, from), freed_by(engine, to)};
}

static inline bool
engine_ranks(const Engine *engine)
{
	return engine->query->limit != OPTION_OFF;
}

#endif
