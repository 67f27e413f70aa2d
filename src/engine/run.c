/*
 * run.c
 *		Takes rows from a source to their windows, a run of a few thousand at a time.
 *
 * Every row comes this way, whether from a queue, a slot, a parent view or the table itself:
 *
 *	read and expand -> evaluate times -> assign watermarks -> evaluate the rest -> fold and fire
 *
 * A stream's rows get their watermarks from the timeline. An engine that recomputes has a "replay"
 * in its place, which also decides what becomes of the rows that could not be counted.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "engine/corrections/corrections.h"
#include "engine/input/expansion.h"
#include "engine/recompute/open_sessions.h"
#include "engine/recompute/replay.h"
#include "engine/windows/model.h"
#include "shmem/fail_point.h"
#include "util/heartbeat.h"

/* A run is longer where each one has to load spilled buckets. */
#define SPILLED_RUN_BYTES ((Size) 64 * 1024 * 1024)

/* A run is also longer for a model that gathers keys, so that it has several rows of each. */
#define GATHERED_RUN_ROWS (8 * RUN_ROWS)

/* The row's fate gives the reason. Returns the entry's id. */
int64
engine_quarantine_row(Engine *engine, int row)
{
	Rows *rows = &engine->rows;
	TupleTableSlot *inputs = rows_load_inputs(rows, row);
	Quarantined entry = {.reason = rows->fates[row] - FATE_QUARANTINED,
						 .time = {rows->times->values[row], rows->times->nulls[row]},
						 .watermark = rows->watermarks[row],
						 .detail = rows->details[row],
						 .values = inputs->tts_values,
						 .nulls = inputs->tts_isnull};

	CHECK_FOR_INTERRUPTS();
	heartbeat();
	return quarantine_put(engine_quarantine(engine), &entry, engine->careful);
}

/* As the quarantine would show the row. NULL if jsonb cannot hold it. */
Jsonb *
engine_row_json(Engine *engine, uint32 row)
{
	TupleTableSlot *inputs = rows_load_inputs(&engine->rows, (int) row);
	const char *error;

	return row_json(engine->row_json, inputs->tts_values, inputs->tts_isnull, engine->careful,
					&error);
}

/* An output's arrival is that of its row, followed by its place among its siblings. */
static void
count_outputs(Engine *engine)
{
	Rows *rows = &engine->rows;

	for (int first = 0, end = 0; first < rows->batch.nrows; first = end)
	{
		int64 arrival = engine->counters->rows_read << ROW_OUTPUT_BITS;

		end = rows_siblings_end(rows, first);
		for (int row = first; rows->numbers_arrivals && row < end; row++)
			column_set(&rows->arrivals, row, Int64GetDatum(arrival + row - first), false);
		engine->counters->rows_read += batch_change(&rows->batch, first) == ROW_INSERTED;
	}
}

static void
count_rows(Engine *engine)
{
	Rows *rows = &engine->rows;

	for (int row = 0; rows->numbers_arrivals && row < rows->batch.nrows; row++)
		column_set(&rows->arrivals, row, Int64GetDatum(engine->counters->rows_read + row), false);
	engine->counters->rows_read += rows->batch.nrows;
	for (int row = 0; rows->batch.has_changes && row < rows->batch.nrows; row++)
		engine->counters->rows_read -= rows->batch.changes[row] != ROW_INSERTED;
}

/* Counts the rows of a stream as read, and moves the watermark by them. */
static void
observe_rows(Engine *engine)
{
	Rows *rows = &engine->rows;

	if (rows->has_outputs)
		count_outputs(engine);
	else
		count_rows(engine);
	timeline_observe(&engine->timeline, rows);
	for (int row = 0; engine->settle_limit != TIME_MAX && row < rows->batch.nrows; row++)
		rows->watermarks[row] = engine->settle_limit;
	for (int i = 0; engine->settle_limit != TIME_MAX && i < rows->batch.nfragments; i++)
		rows->batch.fragments[i].met_watermark = engine->settle_limit;
	if (engine->backfill != NULL)
		backfill_note_watermark(engine);
	if (rows->batch.nrows > 0)
		fail_point("batch.rows_read");
}

/* Returns false if the source has no more rows. */
static bool
consume_run(Engine *engine, Source *source, TimeSpan span)
{
	Rows *rows = &engine->rows;
	RunRequest request = {span, RUN_ROWS, RUN_BYTES, .needs_outputs = true};
	bool more;

	if (engine->model->gathers_keys)
		request.capacity = GATHERED_RUN_ROWS;
	if (store_has_spilled(&engine->store))
	{
		request.capacity = Max(RUN_ROWS, (int) (SPILLED_RUN_BYTES / rows_width(rows)));
		request.max_bytes = SPILLED_RUN_BYTES / 2;
	}
	more = rows_read(rows, source, request);
	if (engine->replay != NULL)
		replay_admit(engine);
	else
		observe_rows(engine);
	if (rows->batch.nrows > 0)
		rows_evaluate(rows);
	if (engine->replay != NULL && engine->replay->takes != NULL)
		replay_select(engine);
	if (engine->debts != NULL)
		changes_prepare(engine);
	if (rows->has_siblings)
		trial_fold_siblings(engine);
	engine_settle(engine);
	if (engine->replay != NULL && engine->replay->sessions != NULL)
		open_sessions_note_stragglers(engine->replay->sessions, engine);
	rows_merge_fates(rows);
	if (engine->results != NULL)
		result_flush_if_ample(engine->results);
	if (engine->replay != NULL)
		replay_account(engine);
	else if (engine->debts != NULL)
		corrections_judge_run(engine);
	else
	{
		for (int row = 0; rows->any_left_out && row < rows->batch.nrows; row++)
		{
			if (rows->fates[row] >= FATE_QUARANTINED)
				(void) engine_quarantine_row(engine, row);
		}
	}
	ResetExprContext(rows->econtext);
	return more;
}

/* Rows outside the span are dropped unseen. Without an order it reads to the source's end. */
bool
engine_consume(Engine *engine, Source *source, TimeSpan span, const BatchOrder *order)
{
	MemoryContext run =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream run", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(run);
	bool more;

	do
	{
		CHECK_FOR_INTERRUPTS();
		heartbeat();
		more = consume_run(engine, source, span);
		MemoryContextReset(run);
		if (order != NULL)
			*order->rows_so_far = engine->counters->rows_read;
	} while (
		source->must_continue || rows_are_waiting(&engine->rows) ||
		(more && (order == NULL || (!turn_should_end && GetCurrentTimestamp() < order->deadline))));
	rows_end_reading(&engine->rows);
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(run);
	return more;
}
