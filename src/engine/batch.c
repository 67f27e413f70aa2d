/*
 * batch.c
 *		One transaction of a view: it reads rows, writes revisions and early results, and saves the
 *		checkpoint and the position with them.
 */
#include "postgres.h"

#include "utils/datum.h"
#include "utils/snapmgr.h"

#include "engine/corrections/corrections.h"
#include "engine/windows/model.h"
#include "shmem/fail_point.h"
#include "sink/leaves.h"
#include "state/history.h"

/* How often the clock moves the watermark with nothing due: for window joins, and for cascades. */
#define CLOCK_TICK (10 * USECS_PER_SEC)
#define CASCADE_TICK USECS_PER_SEC

/* Idle time is saved by batches, so a restart or a pause loses at most this part of a timeout. */
#define IDLE_STEPS 8

/* Returns whether the source has run dry. Only then does a backfill read the table. */
static bool
read_rows(Engine *engine, const BatchOrder *order)
{
	Source *source = engine->source;
	TimeSpan read_already = {TIME_MIN, engine->counters->backfill_from};
	bool more;

	timeline_begin_batch(&engine->timeline, source, order->now);
	more = engine_consume(engine, source, read_already, order);
	if (!more && engine->backfill != NULL)
		backfill_step(engine, order);
	engine->caught_up = !more && engine->backfill == NULL;
	timeline_end_batch(&engine->timeline, engine->caught_up && !source->disconnected);
	return !more;
}

static void
emit_changed(void *arg, KeyRef *key)
{
	((Engine *) arg)->model->emit_open(arg, key, MARK_CHANGED);
}

static void
emit_all(void *arg, KeyRef *key)
{
	((Engine *) arg)->model->emit_open(arg, key, 0);
}

static void
clear_changed(void *arg, KeyRef *key)
{
	panes_clear_mark(key, MARK_CHANGED);
}

static bool
early_results_are_due(Engine *engine, const BatchOrder *order, EventTime earlier_watermark)
{
	int64 by_clock = engine->view->options.emit_every;
	int64 by_watermark = engine->view->options.emit_every_event_time;

	if (!(store_totals(&engine->store).marks & MARK_CHANGED))
		return false;
	if (by_clock != OPTION_OFF && order->now >= engine->timers.next_early_results)
	{
		engine->timers.next_early_results = time_add(order->now, by_clock);
		return true;
	}
	return order->flush ||
		   (by_watermark != OPTION_OFF &&
			floor_div(engine->settled, by_watermark) > floor_div(earlier_watermark, by_watermark));
}

/* Top-N writes every key, since a change to one key can change the rank of any other. */
static void
write_early_results(Engine *engine)
{
	if (engine_ranks(engine))
		engine_visit_keys(engine, 0, emit_all);
	engine_visit_keys(engine, MARK_CHANGED, engine_ranks(engine) ? clear_changed : emit_changed);
}

/* A Top-N window that has closed was ranked as it did. */
static bool
must_rerank(const Engine *engine)
{
	const EndList *changed = &engine->reranked;

	return changed->count > 0 &&
		   changed->ranges[changed->count - 1].until > engine->counters->freed_until;
}

static void
close_sinks(Engine *engine)
{
	if (engine->results != NULL)
	{
		engine->counters->rows_written += result_close(engine->results);
		fail_point("batch.results_written");
	}
	if (engine->quarantine != NULL)
		quarantine_close(engine->quarantine);
}

bool
engine_replace_field(Engine *engine, Datum *field, Datum value)
{
	MemoryContext previous;

	if (*field == 0 || value == 0 ? *field == value : datum_image_eq(*field, value, false, -1))
		return false;
	if (*field != 0)
		pfree(DatumGetPointer(*field));
	previous = MemoryContextSwitchTo(engine->context);
	*field = value == 0 ? 0 : datumCopy(value, false, -1);
	MemoryContextSwitchTo(previous);
	return true;
}

/* Returns whether the timeline has changed, which idle time alone makes it do. */
static bool
save_timeline(Engine *engine)
{
	Progress *progress = engine->progress;
	Datum saved = progress->timeline;
	Datum current;

	timeline_save(&engine->timeline, progress);
	current = progress->timeline;
	progress->timeline = saved;
	return engine_replace_field(engine, &progress->timeline, current);
}

/* Returns whether the checkpoint's directory has changed. */
static bool
save_state(Engine *engine, TimestampTz now)
{
	TimestampTz began = GetCurrentTimestamp();
	bool changed;

	store_rebalance(&engine->store, now);
	changed =
		engine_replace_field(engine, &engine->progress->directory, store_save(&engine->store));
	engine->timers.checkpoint_micros = GetCurrentTimestamp() - began;
	engine_note_checkpoint(engine);
	return changed;
}

/* Ends the reading, and puts the position and the changes that were passed over in the progress. */
static bool
end_source(Engine *engine)
{
	Source *source = engine->source;
	StringInfo position = makeStringInfo();

	sealed_begin(position);
	source->methods->end(source, position);
	engine->counters->updates += source->updates;
	engine->counters->deletes += source->deletes;
	engine->counters->truncates += source->truncates;
	source->updates = source->deletes = source->truncates = 0;
	return engine_replace_field(engine, &engine->progress->position,
								sealed_close(position, FORMAT_POSITION));
}

bool
engine_end_source(Engine *engine)
{
	bool moved = end_source(engine);

	return save_timeline(engine) || moved;
}

StoreTotals
engine_count_state(Engine *engine)
{
	StoreTotals totals = store_totals(&engine->store);

	engine->counters->next_due = totals.due;
	engine->counters->open_keys = totals.nkeys;
	engine->counters->open_windows = totals.npanes;
	return totals;
}

/* A batch that changed nothing writes nothing. */
static void
save_progress(Engine *engine, const ProgressCounters *before, bool changed)
{
	StoreTotals totals = engine_count_state(engine);

	changed |= engine_end_source(engine);
	changed |= engine->debts != NULL && debts_save(engine);
	if (changed || memcmp(engine->counters, before, sizeof(ProgressCounters)) != 0)
	{
		progress_write(engine->progress);
		history_record(engine->progress, before, &totals);
		fail_point("batch.before_commit");
	}
}

static void
run_batch(Engine *engine, const BatchOrder *order)
{
	bool state_changed;
	bool corrects = false;
	ProgressCounters before = *engine->counters;
	ListCell *cell;

	engine->batch_context = CurrentMemoryContext;
	engine->careful = order->careful;
	engine->results = NULL;
	engine->quarantine = NULL;
	engine->reranked.count = 0;
	engine->fired_until = before.watermark;
	if (engine->view->source == SOURCE_CASCADE)
		leaves_catch_up(engine->view->stream, GetActiveSnapshot());
	engine->source->methods->begin(engine->source);
	if (engine->debts != NULL)
		corrections_begin_batch(engine);
	if (order->reads && read_rows(engine, order) && engine->debts != NULL)
		corrects = corrections_caught_up(engine);
	timeline_advance(&engine->timeline, order->advance_to);
	engine_settle(engine);
	if (corrects)
		corrections_pay_held(engine);
	foreach(cell, engine->store.buckets)
		engine_write_revisions(engine, lfirst(cell));
	engine->counters->freed_until = freed_by(engine, engine->settled);
	engine->counters->closed_until = shown_closed_until(engine);
	if (must_rerank(engine))
		engine_visit_keys(engine, 0, aligned_rerank);
	if (early_results_are_due(engine, order, before.watermark))
		write_early_results(engine);
	ranking_finish(engine);

	/* Before the results are written, so that their triggers find the live view up to date. */
	state_changed = save_state(engine, order->now);
	if (corrects)
		corrections_pay_freed(engine, order);
	close_sinks(engine);
	if (view_is_partitioned(engine->view))
		tend_partitions(engine);
	if (engine->view->options.retention != OPTION_OFF)
		apply_retention(engine, order);
	save_progress(engine, &before, state_changed);
}

void
engine_run_batch(Engine *engine, const BatchOrder *order)
{
	bool backfills = engine->source->backfills;

	engine->source->aligns = engine_has_debts(engine) && order->reads;
	engine->was_kept_from_table = false;
	if (backfills)
		backfill_begin_batch(engine);
	else if (engine->debts != NULL)
		corrections_lock_table(engine);
	engine->may_read_table |= backfills;
	engine_note_checkpoint(engine);
	engine_in_batch = engine;
	PG_TRY();
	{
		run_batch(engine, order);
	}
	PG_FINALLY();
	{
		engine_in_batch = NULL;
	}
	PG_END_TRY();
	if (backfills || engine->debts != NULL)
		PopActiveSnapshot();
}

TimestampTz
engine_wake_at(Engine *engine, bool has_children)
{
	StoreTotals totals = store_totals(&engine->store);
	EventTime tick = time_add(engine->settled, has_children ? CASCADE_TICK : CLOCK_TICK);
	TimestampTz wake_at = timeline_reaches_at(&engine->timeline, Min(totals.due, tick));
	int64 by_watermark = engine->view->options.emit_every_event_time;
	int64 idle_timeout = engine->view->options.idle_timeout;

	if (by_watermark != OPTION_OFF && (totals.marks & MARK_CHANGED))
	{
		EventTime boundary =
			time_add(engine->settled, by_watermark - floor_mod(engine->settled, by_watermark));
		TimestampTz reached = timeline_reaches_at(&engine->timeline, boundary);

		wake_at = Min(wake_at, reached);
	}
	if (engine->view->options.emit_every != OPTION_OFF && (totals.marks & MARK_CHANGED))
		wake_at = Min(wake_at, engine->timers.next_early_results);
	if (wake_at != TIME_MAX && idle_timeout != OPTION_OFF)
		wake_at = Min(
			wake_at, time_add(engine->timeline.now, Max(idle_timeout / IDLE_STEPS, USECS_PER_SEC)));
	wake_at = Min(wake_at, store_wake_at(&engine->store));
	if (engine->owes_partition_notice)
		wake_at = Min(wake_at, engine->partition_notice_at);
	if (engine->retention_waits)
		wake_at = Min(wake_at, engine->next_retention);
	if (engine->view->options.retention != OPTION_OFF)
		wake_at = Min(wake_at, Max(engine->quarantine_expires_at, engine->next_retention));
	return wake_at;
}
