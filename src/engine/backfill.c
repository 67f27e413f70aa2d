/*
 * backfill.c
 *		Takes in the rows that a table had before its view, a span of time in each transaction.
 *
 * The progress keeps "backfill_from": the table has been read up to that event time. Each batch
 * has one snapshot, and does two things with it:
 *
 *	1. It consumes the queue, but drops the rows from backfill_from on, since the table has them.
 *	2. It reads the table's rows of the next span, as one transaction, and moves backfill_from.
 *
 *	   read in earlier steps	   this step	 still to come
 *	------------------------+--------------+-----------------> event time
 *	 queued rows count here	^ backfill_from; queued rows are dropped from here on
 *
 * So every row counts once, whenever it commits. The watermark never passes the rows that were
 * read, so no row of the table is late, and the windows come out as from one transaction. They fire
 * and close as the steps go by, which bounds the state.
 *
 * A local slot can take the queue's place, though it lags behind the snapshot; see
 * source/logical/overlap.c.
 */
#include "postgres.h"

#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "engine/debts/debts.h"
#include "engine/recompute/replay.h"
#include "settings.h"
#include "shmem/fail_point.h"
#include "source/steps.h"
#include "source/table_scan.h"

/* The first step, and the least, is this share of backfill_step_rows. */
#define LEAST_STEP_SHARE 64
#define MAX_GROWTH 4
#define STEP_TIME USECS_PER_SEC

typedef struct Backfill
{
	MemoryContext context; /* holds the steps */
	Steps *steps;		   /* NULL if the rest of the table must be read at once */
	bool is_planned;
	int64 step_rows;
	int64 shortest_step; /* in microseconds */
	EventTime foreseen;	 /* a watermark that the table's rows will bring */

	/* During a batch. */
	List *leaves;
	bool spares_expired;
} Backfill;

void
backfill_open(Engine *engine)
{
	Backfill *backfill = MemoryContextAllocZero(engine->context, sizeof(Backfill));

	backfill->context =
		AllocSetContextCreate(engine->context, "windowstream backfill", ALLOCSET_SMALL_SIZES);
	backfill->step_rows = backfill_step_rows / LEAST_STEP_SHARE + 1;
	backfill->shortest_step = PG_INT64_MAX;
	backfill->foreseen = TIME_MIN;
	engine->backfill = backfill;
	engine->source->backfills = true;
}

/* Pushes the batch's snapshot, which the caller pops. */
void
backfill_begin_batch(Engine *engine)
{
	Backfill *backfill;

	/* A logical source asks for its backfill when it has made its slot. */
	if (engine->backfill == NULL)
	{
		engine->counters->backfill_from = TIME_MIN;
		backfill_open(engine);
	}
	backfill = engine->backfill;
	fail_point("backfill.begin");
	backfill->leaves = table_lock_leaves(engine->view->stream);
	PushActiveSnapshot(GetLatestSnapshot());

	/* A view that reads this one needs even the windows that retention will remove. */
	backfill->spares_expired = engine->view->options.retention != OPTION_OFF &&
							   !window_is_numbered(&engine->query->window) &&
							   consumed_by_children(engine->view) == TIME_MAX;
	engine->expired_until = progress_lost_until(engine->counters);
}

/* Keeps the engine from writing windows that retention would remove when the backfill ends. */
void
backfill_note_watermark(Engine *engine)
{
	EventTime watermark = Max(engine->counters->watermark, engine->backfill->foreseen);

	if (engine->backfill->spares_expired)
		engine->expired_until = Max(engine->expired_until, retention_horizon(engine, watermark));
}

/* Such results follow the order of storage, which steps in time would change. */
static bool
minds_order(const Engine *engine)
{
	return window_is_numbered(&engine->query->window) ||
		   engine->view->options.keep_last != OPTION_OFF || engine->view->options.keep_near != NULL;
}

/* With watermark_by, any value can hold the watermark back, so the newest row does not tell it. */
static void
plan_steps(Engine *engine)
{
	Backfill *backfill = engine->backfill;
	MemoryContext previous = MemoryContextSwitchTo(backfill->context);

	MemoryContextReset(backfill->context);
	backfill->is_planned = true;
	backfill->steps = minds_order(engine)
						  ? NULL
						  : steps_plan(engine->view->stream, backfill->leaves, engine->query,
									   engine->counters->backfill_from);
	if (backfill->steps != NULL && backfill->spares_expired && engine->query->watermark_by == NULL)
		backfill->foreseen = timeline_foresee(
			&engine->timeline, steps_newest(backfill->steps, timeline_horizon(&engine->timeline)));
	MemoryContextSwitchTo(previous);
}

static EventTime
next_cut(const Backfill *backfill, EventTime from)
{
	return backfill->steps ? steps_next(backfill->steps, from, backfill->step_rows) : TIME_MAX;
}

/* The last step has no end, so it is planned afresh: writers may have added much since. */
static TimeSpan
next_span(Engine *engine)
{
	EventTime from = engine->counters->backfill_from;

	if (!engine->backfill->is_planned || next_cut(engine->backfill, from) == TIME_MAX)
		plan_steps(engine);
	return (TimeSpan){from, next_cut(engine->backfill, from)};
}

/* Windows that were left unwritten must close, even if the newest rows were deleted meanwhile. */
static void
finish(Engine *engine)
{
	EventTime lost_until = progress_lost_until(engine->counters);

	if (lost_until > closed_by(engine, engine->counters->watermark))
		timeline_advance(&engine->timeline, closes_at(engine, lost_until));
	engine_settle(engine);
	engine->expired_until = TIME_MIN;
	MemoryContextDelete(engine->backfill->context);
	engine->backfill = NULL;
	engine->source->backfills = false;
	fail_point("backfill.end");
}

/*
 * A step aims to take STEP_TIME. If even the shortest took longer, as where a BRIN index over
 * unordered rows has each read the whole table, then small steps would only repeat that cost.
 */
static void
size_next_step(Backfill *backfill, int64 elapsed)
{
	double aim;
	double rows;

	backfill->shortest_step = Min(backfill->shortest_step, elapsed);
	aim = (double) Max(STEP_TIME, 2 * backfill->shortest_step);
	rows = (double) backfill->step_rows * Min(aim / (double) elapsed, MAX_GROWTH);
	backfill->step_rows =
		Min(Max((int64) rows, backfill_step_rows / LEAST_STEP_SHARE + 1), backfill_step_rows);
}

/* Call it when the source has nothing more to read in this batch. */
void
backfill_step(Engine *engine, const BatchOrder *order)
{
	Backfill *backfill = engine->backfill;
	Source *source = engine->source;
	Selection selection = {.is_local = true};
	TimestampTz began;

	if (source->methods->begin_step != NULL &&
		!source->methods->begin_step(source, engine->counters->backfill_from))
		return;
	selection.span = next_span(engine);
	began = GetCurrentTimestamp();
	recompute_rows(engine, &selection, order);
	fail_point("backfill.read");
	size_next_step(backfill, Max(GetCurrentTimestamp() - began, 1));
	engine->counters->backfill_from = selection.span.until;
	if (selection.span.until == TIME_MAX)
		finish(engine);
}
