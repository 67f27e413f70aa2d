/*
 * batch.c
 *		One batch: runs of rows from the source, then all that waits for their end, in one
 *		transaction with the checkpoint and the position.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "engine/windows/model.h"
#include "shmem/fail_point.h"
#include "sink/retention.h"
#include "state/history.h"
#include "util/heartbeat.h"

/* A run stays in the processor's cache, unless each one has to load spilled buckets. */
#define RUN_ROWS (4 * MAX_CHUNK_ROWS)
#define RUN_BYTES ((Size) 8 * 1024 * 1024)
#define SPILLED_RUN_BYTES ((Size) 64 * 1024 * 1024)

#define RETENTION_INTERVAL (5 * USECS_PER_SEC)

/* How often the clock moves the watermark with nothing due: for window joins, and for cascades. */
#define CLOCK_TICK (10 * USECS_PER_SEC)
#define CASCADE_TICK USECS_PER_SEC

/* Idle time is saved by batches, so a restart or a pause loses at most this part of a timeout. */
#define IDLE_STEPS 8

static void
revise_key(void *arg, KeyRef *key)
{
	(void) ((Engine *) arg)->model->advance(arg, key);
}

static void
write_revisions(Engine *engine, Bucket *bucket)
{
	engine_set_step(engine, engine->counters->watermark, engine->counters->watermark);
	bucket_visit_marked(bucket, MARK_REVISED, revise_key, engine);
}

/* Revisions wait for the end of the batch, unless the bucket leaves memory before. */
static void
release(Engine *engine, Bucket *bucket)
{
	if (store_may_stay_loaded(&engine->store, bucket))
		return;
	write_revisions(engine, bucket);
	store_evict(&engine->store, bucket);
}

/* Orders the selected rows by bucket. Returns where each bucket's rows end. */
static int *
group_by_bucket(Engine *engine)
{
	const Store *store = &engine->store;
	Rows *rows = &engine->rows;
	int nbuckets = list_length(store->buckets);
	int *ends = palloc0(sizeof(int) * (nbuckets + 1));
	uint32 *selected;

	if (nbuckets == 1 || rows->nselected == 0)
	{
		ends[0] = rows->nselected;
		return ends;
	}
	selected = memcpy(palloc(sizeof(uint32) * rows->nselected), rows->selected,
					  sizeof(uint32) * rows->nselected);
	for (int i = 0; i < rows->nselected; i++)
		ends[store_bucket_number(store, rows->keys[selected[i]].hash) + 1]++;
	for (int i = 1; i < nbuckets; i++)
		ends[i] += ends[i - 1];
	for (int i = 0; i < rows->nselected; i++)
		rows->selected[ends[store_bucket_number(store, rows->keys[selected[i]].hash)]++] =
			selected[i];
	return ends;
}

/* Folds the selected rows, and brings every bucket to the watermark. */
static void
settle(Engine *engine)
{
	EventTime watermark = engine->counters->watermark;
	int *ends = group_by_bucket(engine);
	int first = 0;
	ListCell *cell;

	foreach(cell, list_copy(engine->store.buckets))
	{
		Bucket *bucket = lfirst(cell);
		int count = ends[foreach_current_index(cell)] - first;

		if (count == 0 && (bucket->entry.nkeys == 0 || watermark < bucket->entry.due))
			continue;
		store_load(&engine->store, bucket);
		fold_rows(engine, bucket, engine->rows.selected + first, count);
		advance_bucket(engine, bucket, watermark);
		release(engine, bucket);
		first += count;
	}
	engine->rows.nselected = 0;
	engine->settled = watermark;
}

static void
quarantine_rows(Engine *engine)
{
	const Rows *rows = &engine->rows;
	int ninputs = engine->query->nstream_inputs;
	Quarantined entry = {.values = palloc(sizeof(Datum) * ninputs), .nulls = palloc(ninputs)};

	for (int row = 0; row < rows->batch.nrows; row++)
	{
		if (rows->fates[row] < FATE_QUARANTINED)
			continue;
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		for (int i = 0; i < ninputs; i++)
		{
			entry.values[i] = rows->batch.columns[i].values[row];
			entry.nulls[i] = rows->batch.columns[i].nulls[row];
		}
		entry.reason = rows->fates[row] - FATE_QUARANTINED;
		entry.time = (NullableDatum){rows->times->values[row], rows->times->nulls[row]};
		entry.watermark = rows->watermarks[row];
		entry.detail = rows->details[row];
		quarantine_put(engine_quarantine(engine), &entry, engine->careful);
	}
}

/* Returns false if the source has no more rows. */
static bool
consume_run(Engine *engine)
{
	Rows *rows = &engine->rows;
	bool spills =
		list_length(engine->store.buckets) > 1 && store_totals(&engine->store).spilled_bytes > 0;
	bool more;

	rows_reserve(rows,
				 spills ? Max(RUN_ROWS, (int) (SPILLED_RUN_BYTES / rows_width(rows))) : RUN_ROWS);
	rows->batch.max_bytes = spills ? SPILLED_RUN_BYTES / 2 : RUN_BYTES;
	more = engine->source->methods->read(engine->source, &rows->batch);
	for (int row = 0; rows->numbers_arrivals && row < rows->batch.nrows; row++)
		column_set(&rows->arrivals, row, Int64GetDatum(engine->counters->rows_read + row), false);
	engine->counters->rows_read += rows->batch.nrows;
	rows_evaluate_times(rows);
	timeline_observe(&engine->timeline, rows);
	if (rows->batch.nrows > 0)
	{
		fail_point("batch.rows_read");
		rows_evaluate(rows);
	}
	settle(engine);
	if (engine->results != NULL)
		result_flush_if_ample(engine->results);
	if (rows->any_quarantined)
		quarantine_rows(engine);
	ResetExprContext(rows->econtext);
	return more;
}

static void
consume(Engine *engine, const BatchOrder *order)
{
	MemoryContext run =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream run", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(run);
	bool more;

	do
	{
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		more = consume_run(engine);
		MemoryContextReset(run);
		*order->rows_so_far = engine->counters->rows_read;
	} while ((more && !turn_should_end && GetCurrentTimestamp() < order->deadline) ||
			 engine->source->must_continue);
	MemoryContextSwitchTo(previous);
	engine->caught_up = !more;
	timeline_end_batch(&engine->timeline, !more && !engine->source->disconnected);
}

static void
visit_keys(Engine *engine, uint8 mark, void (*visit)(void *arg, KeyRef *key))
{
	ListCell *cell;

	foreach(cell, list_copy(engine->store.buckets))
	{
		Bucket *bucket = lfirst(cell);

		if (bucket->entry.nkeys == 0 || (bucket->entry.marks & mark) != mark)
			continue;
		store_load(&engine->store, bucket);
		bucket_visit_marked(bucket, mark, visit, engine);
		release(engine, bucket);
	}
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
	for (int i = 0; i < key_npanes(key); i++)
		key_pane(key, i)->state[0] &= ~MARK_CHANGED;
}

static bool
early_results_are_due(Engine *engine, const BatchOrder *order, EventTime earlier_watermark)
{
	int64 by_clock = engine->view->options.emit_every;
	int64 by_watermark = engine->view->options.emit_every_event_time;

	if (!(store_totals(&engine->store).marks & MARK_CHANGED))
		return false;
	if (by_clock != OPTION_OFF && order->now >= engine->next_early_results)
	{
		engine->next_early_results = time_add(order->now, by_clock);
		return true;
	}
	return order->flush ||
		   (by_watermark != OPTION_OFF &&
			floor_div(engine->settled, by_watermark) > floor_div(earlier_watermark, by_watermark));
}

/* A change to one key can change the rank of any other. */
static void
write_early_results(Engine *engine)
{
	if (engine_ranks(engine))
		visit_keys(engine, 0, emit_all);
	visit_keys(engine, MARK_CHANGED, engine_ranks(engine) ? clear_changed : emit_changed);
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

static EventTime
consumed_by_children(const View *parent)
{
	EventTime consumed = TIME_MAX;
	ListCell *cell;

	foreach(cell, view_list(GetActiveSnapshot()))
	{
		const View *view = lfirst(cell);

		if (view->stream == parent->result)
		{
			Progress *child = progress_read(view->id, GetActiveSnapshot());

			consumed = child ? Min(consumed, child->counters.watermark) : TIME_MIN;
		}
	}
	return consumed;
}

/* Rows that a cascaded view has yet to read stay. */
static void
remove_old_windows(Engine *engine, EventTime until)
{
	EventTime consumed = consumed_by_children(engine->view);

	engine->retention_waits = consumed < until;
	until = Min(until, consumed);
	if (until <= engine->counters->removed_until)
		return;
	retention_remove_windows(engine->view, engine->query, until);
	engine->counters->removed_until = until;
}

static void
apply_retention(Engine *engine, const BatchOrder *order)
{
	const ProgressCounters *counters = engine->counters;
	int64 retention = engine->view->options.retention;
	EventTime until = counters->watermark == TIME_MAX ? counters->newest_time : counters->watermark;
	bool entries_expired;

	if (engine->quarantine != NULL)
		engine->quarantine_expires_at =
			Min(engine->quarantine_expires_at, time_add(order->now, retention));
	entries_expired = order->now >= engine->quarantine_expires_at;
	until = Min(time_add(until, -retention), counters->closed_until);
	engine->retention_waits = until > counters->removed_until;
	if ((!engine->retention_waits && !entries_expired) ||
		(order->now < engine->next_retention && !order->awaited))
		return;
	engine->next_retention = time_add(order->now, RETENTION_INTERVAL);
	if (engine->retention_waits)
		remove_old_windows(engine, until);
	if (entries_expired)
		engine->quarantine_expires_at = retention_remove_quarantined(engine->view, order->now);
}

/* Returns whether the value differs. */
static bool
replace_part(Engine *engine, Datum *part, Datum value)
{
	MemoryContext previous;

	if (*part != 0 && datum_image_eq(*part, value, false, -1))
		return false;
	if (*part != 0)
		pfree(DatumGetPointer(*part));
	previous = MemoryContextSwitchTo(engine->context);
	*part = datumCopy(value, false, -1);
	MemoryContextSwitchTo(previous);
	return true;
}

/* Returns whether it has changed, which it does with nothing but idle time. */
static bool
save_timeline(Engine *engine)
{
	Progress *progress = engine->progress;
	Datum saved = progress->timeline;
	Datum current;

	timeline_save(&engine->timeline, progress);
	current = progress->timeline;
	progress->timeline = saved;
	return replace_part(engine, &progress->timeline, current);
}

/* Returns whether the checkpoint's directory has changed. */
static bool
save_state(Engine *engine)
{
	TimestampTz began = GetCurrentTimestamp();
	bool changed;

	store_rebalance(&engine->store);
	changed = replace_part(engine, &engine->progress->directory, store_save(&engine->store));
	engine->checkpoint_micros = GetCurrentTimestamp() - began;
	engine_note_checkpoint(engine);
	return changed;
}

Datum
engine_end_source(Engine *engine)
{
	Source *source = engine->source;
	StringInfo position = makeStringInfo();

	sealed_begin(position);
	source->methods->end(source, position);
	engine->counters->updates += source->updates;
	engine->counters->deletes += source->deletes;
	engine->counters->truncates += source->truncates;
	source->updates = source->deletes = source->truncates = 0;
	return sealed_close(position, FORMAT_POSITION);
}

/* A batch that changed nothing writes nothing. */
static void
save_progress(Engine *engine, const ProgressCounters *before, bool changed)
{
	ProgressCounters *counters = engine->counters;
	StoreTotals totals;

	changed |= replace_part(engine, &engine->progress->position, engine_end_source(engine));

	totals = store_totals(&engine->store);
	counters->next_due = totals.due;
	counters->open_keys = totals.nkeys;
	counters->open_windows = totals.npanes;
	changed |= save_timeline(engine);
	if (changed || memcmp(counters, before, sizeof(ProgressCounters)) != 0)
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
	ProgressCounters before = *engine->counters;
	ListCell *cell;

	engine->batch_context = CurrentMemoryContext;
	engine->careful = order->careful;
	engine->results = NULL;
	engine->quarantine = NULL;
	engine->reranked_after = TIME_MAX;
	engine->source->methods->begin(engine->source);
	if (order->reads)
	{
		timeline_begin_batch(&engine->timeline, engine->source, order->now);
		consume(engine, order);
	}
	timeline_advance(&engine->timeline, order->advance_to);
	settle(engine);
	foreach(cell, engine->store.buckets)
		write_revisions(engine, lfirst(cell));
	engine->counters->closed_until = closed_by(engine, engine->settled);
	if (Max(engine->reranked_after, engine->counters->closed_until) < engine->settled)
		visit_keys(engine, 0, aligned_rerank);
	if (early_results_are_due(engine, order, before.watermark))
		write_early_results(engine);
	ranking_finish(engine);

	/* Before the results are written, so that their triggers find the live view up to date. */
	state_changed = save_state(engine);
	close_sinks(engine);
	if (engine->view->options.retention != OPTION_OFF)
		apply_retention(engine, order);
	save_progress(engine, &before, state_changed);
}

/* Call it in a transaction with an active snapshot. After an error the engine is of no use. */
void
engine_run_batch(Engine *engine, const BatchOrder *order)
{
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
}

/* When, by clock_now(), a batch has work even if no row comes. Call it after each batch. */
TimestampTz
engine_wake_at(Engine *engine)
{
	StoreTotals totals = store_totals(&engine->store);
	EventTime tick = time_add(engine->settled, engine->has_children ? CASCADE_TICK : CLOCK_TICK);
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
		wake_at = Min(wake_at, engine->next_early_results);
	if (wake_at != TIME_MAX && idle_timeout != OPTION_OFF)
		wake_at = Min(
			wake_at, time_add(engine->timeline.now, Max(idle_timeout / IDLE_STEPS, USECS_PER_SEC)));
	if (engine->retention_waits)
		wake_at = Min(wake_at, engine->next_retention);
	if (engine->view->options.retention != OPTION_OFF)
		wake_at = Min(wake_at, Max(engine->quarantine_expires_at, engine->next_retention));
	return wake_at;
}
