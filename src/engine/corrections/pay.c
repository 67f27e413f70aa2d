/*
 * pay.c
 *		Decides when a batch pays debts, and how many.
 *
 * The held windows are paid at once, since windows that come on time wait for them. The freed ones
 * are paid in "steps", each a range of window ends, until the batch's time is up. Steps go from old
 * to new and then start over, in a "sweep", so that new debts cannot keep old ones waiting.
 * Windows that were owed when they should have fired go ahead of the sweep.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "engine/corrections/corrections.h"
#include "engine/recompute/replay.h"
#include "shmem/fail_point.h"
#include "source/index_advice.h"
#include "source/table_scan.h"
#include "util/guard.h"
#include "util/heartbeat.h"

/* A step's "weight" is its number of windows of one key. */
#define FIRST_WEIGHT 2000
#define FIRST_WEIGHT_WITHOUT_INDEX 50000
#define ROWS_SCANNED_PER_WRITE 40
#define PRESUMED_KEYS 1000
#define MAX_GROWTH 8
#define STEP_TIME (USECS_PER_SEC / 4)

static void
lock_leaves(void *engine)
{
	(void) table_lock_leaves(((Engine *) engine)->view->stream);
}

static bool
says_locked(const ErrorData *error)
{
	return error->sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE;
}

/*
 * To a snapshot from before its lock, a partition that was rewritten looks empty. Locking them all
 * is too slow for every batch, so a partitioned table's debts wait for the next one.
 */
void
corrections_lock_table(Engine *engine)
{
	bool is_partitioned = get_rel_relkind(engine->view->stream) == RELKIND_PARTITIONED_TABLE;

	engine->may_read_table = !is_partitioned;
	if (!is_partitioned || !engine_has_debts(engine))
	{
		PushActiveSnapshot(GetActiveSnapshot());
		return;
	}
	engine->was_kept_from_table = run_catching(lock_leaves, engine, says_locked) != NULL;
	engine->may_read_table = !engine->was_kept_from_table;
	PushActiveSnapshot(GetLatestSnapshot());
}

void
corrections_begin_batch(Engine *engine)
{
	if (engine->source->lost_changes)
		debts_owe_everything(engine);
	engine->source->lost_changes = false;
}

/* The same snapshot shows the parent's progress, and the changes that it made with it. */
static void
follow_parent(Engine *engine)
{
	const Progress *parent = progress_require(engine->debts->parent_id, GetActiveSnapshot());

	timeline_advance(&engine->timeline,
					 query_time_of_parent(engine->query, parent->counters.watermark));
	engine->debts->parent_closed =
		query_time_of_parent(engine->query, parent->counters.closed_until);
}

bool
corrections_caught_up(Engine *engine)
{
	Source *source = engine->source;

	if (engine->view->follows_parent && engine->backfill == NULL)
		follow_parent(engine);
	return engine_has_debts(engine) && engine->may_read_table &&
		   (source->methods->is_aligned == NULL || source->methods->is_aligned(source));
}

void
push_snapshot_with_writes(Engine *engine)
{
	if (engine->quarantine != NULL)
		quarantine_flush(engine->quarantine);
	CommandCounterIncrement();
	PushCopiedSnapshot(GetActiveSnapshot());
	UpdateActiveSnapshotCommandId();
}

void
corrections_pay_held(Engine *engine)
{
	Debts *debts = engine->debts;
	EventTime freed = wholly_freed_until(engine);

	if (debts->owed->hull.until > freed)
		correct_windows(engine, (Ends){freed, TIME_MAX}, true);
	if (debts->has_unseen_rows)
	{
		timeline_end_unseen(&engine->timeline);
		engine_settle(engine);
	}
	debts->has_unseen_rows = false;
}

static double
weight_of(Engine *engine, Ends ends)
{
	return debts_count(engine, engine->debts->owed, ends,
					   (double) Max(store_totals(&engine->store).nkeys, PRESUMED_KEYS));
}

/* The first part of the range that is no heavier than a step, but has a window. */
static Ends
lighten(Engine *engine, Ends ends)
{
	WindowSpec *window = &engine->query->window;
	EventTime light = Max(ends.after, window->min_time);
	EventTime heavy = Min(ends.until, window->max_time);
	const Slice *slice;

	if (weight_of(engine, ends) <= engine->debts->step_weight)
		return ends;
	while (light < heavy &&
		   ends_holding(engine, light).after < ends_holding(engine, heavy - 1).after)
	{
		EventTime middle = light + (int64) (((uint64) heavy - (uint64) light) / 2);

		if (weight_of(engine, (Ends){ends.after, middle}) <= engine->debts->step_weight)
			light = middle;
		else
			heavy = middle;
	}

	/* Even one rolling window needs "size" of rows, so a shorter step would only reread them. */
	slice = slice_of(&engine->slices, Min(light, window->max_time));
	ends.until = Min(ends.until, window_is_rolling(window) ? slice->last_end : slice->end);
	return ends;
}

/* Empty if no later freed window is owed. All of a step's windows must lack the same late rows. */
static Ends
next_step(Engine *engine, EventTime after)
{
	Debts *debts = engine->debts;
	Ends ends = ends_common((Ends){after, wholly_freed_until(engine)}, debts->owed->hull);
	ListCell *cell;

	foreach(cell, debts->late_entries)
	{
		EventTime closed = ((LateEntries *) lfirst(cell))->closed;

		if (closed > ends.after)
			ends.until = Min(ends.until, closed);
	}
	return ends_are_empty(ends) ? ends : lighten(engine, ends);
}

/* Without an index each step scans the table, so it may as well write for as long as it scans. */
static void
size_first_step(Engine *engine)
{
	Debts *debts = engine->debts;
	Relation table = table_open(engine->view->stream, AccessShareLock);

	debts->shortest_step = PG_INT64_MAX;
	debts->scans_table = !corrections_have_index(engine->view, engine->query, engine->view->stream);
	debts->step_weight = debts->scans_table ? Max(FIRST_WEIGHT_WITHOUT_INDEX,
												  table->rd_rel->reltuples / ROWS_SCANNED_PER_WRITE)
											: FIRST_WEIGHT;
	table_close(table, NoLock);
}

/*
 * If even the shortest step took longer than STEP_TIME, as where each scans the whole table, then
 * small steps would only repeat that cost.
 */
static void
size_next_step(Debts *debts, double weight, int64 elapsed)
{
	double aim;

	debts->shortest_step = Min(debts->shortest_step, elapsed);
	aim = (double) Max(STEP_TIME, 2 * debts->shortest_step);
	if (weight >= debts->step_weight / 2)
		debts->step_weight = Max(weight * Min(aim / (double) elapsed, MAX_GROWTH), 1);
}

static void
take_step(Engine *engine, Ends ends)
{
	TimestampTz began = GetCurrentTimestamp();
	double weight = weight_of(engine, ends);

	correct_windows(engine, ends, false);
	size_next_step(engine->debts, weight, Max(GetCurrentTimestamp() - began, 1));
	fail_point("corrections.step");
}

/* Takes at least one step, if there is any, and moves "after" on. Returns whether none is left. */
static bool
take_steps(Engine *engine, EventTime *after, const BatchOrder *order)
{
	bool has_time = true;
	Ends ends;

	while (!ends_are_empty(ends = next_step(engine, *after)) && has_time)
	{
		take_step(engine, ends);
		*after = ends.until;
		has_time = !turn_should_end && GetCurrentTimestamp() < order->deadline;
	}
	return ends_are_empty(ends);
}

void
corrections_pay_freed(Engine *engine, const BatchOrder *order)
{
	Debts *debts = engine->debts;

	if (debts->step_weight == 0 && debts->owed->hull.after < wholly_freed_until(engine))
		size_first_step(engine);
	if (take_steps(engine, &debts->unfired_after, order))
		debts->unfired_after = TIME_MAX;
	if (take_steps(engine, &debts->sweep_after, order))
	{
		debts->sweep_after = TIME_MIN;
		debts->sweeps++;
	}
	if (!engine_has_debts(engine))
		debts->step_weight = 0;
	debts_prune(engine);
	engine->counters->closed_until = shown_closed_until(engine);
}

static Engine *
open_debts(const View *view, ViewQuery *query)
{
	Engine *engine = skeleton_open(view, query, progress_require(view->id, SnapshotSelf), false);

	debts_open(engine);
	return engine;
}

void
engine_correct_everything(const View *view, ViewQuery *query, bool drops_state)
{
	Engine *engine = open_debts(view, query);

	/* The backfill has yet to read the table. */
	if (engine->progress->position == 0)
		return;
	if (drops_state)
	{
		progress_delete_checkpoint(engine->progress);
		(void) engine_count_state(engine);
	}
	debts_owe_everything(engine);
	(void) debts_save(engine);
	progress_write(engine->progress);
	CommandCounterIncrement();
}

bool
engine_is_overdue(const View *view, ViewQuery *query)
{
	Engine *engine = open_debts(view, query);

	return engine->debts->owed->hull.after < closed_by(engine, engine->settled);
}
