/*
 * replay.c
 *		Runs sorted rows through an engine of its own, in private memory.
 *
 * So rows and windows that raise are left out exactly as the worker leaves them out. The watermark
 * follows just behind the rows: none is late, and only the windows around it take memory.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "engine/windows/model.h"
#include "repair/replay.h"

typedef enum WindowColumn
{
	WINDOW_START = 1,
	WINDOW_END,
	WINDOW_TIME,
	IS_PARTIAL,
	FIRST_OUTPUT
} WindowColumn;

EphemeralNamedRelation
window_table_create(const char *name, const ViewQuery *query)
{
	EphemeralNamedRelation table = palloc0(sizeof(EphemeralNamedRelationData));
	TupleDesc columns = CreateTemplateTupleDesc(IS_PARTIAL + query->noutputs);

	TupleDescInitEntry(columns, WINDOW_START, "window_start", query->time_type, -1, 0);
	TupleDescInitEntry(columns, WINDOW_END, "window_end", query->time_type, -1, 0);
	TupleDescInitEntry(columns, WINDOW_TIME, "window_time", query->time_type, -1, 0);
	TupleDescInitEntry(columns, IS_PARTIAL, "is_partial", BOOLOID, -1, 0);
	for (int i = 0; i < query->noutputs; i++)
	{
		const OutputColumn *output = &query->outputs[i];
		AttrNumber attnum = (AttrNumber) (FIRST_OUTPUT + i);

		TupleDescInitEntry(columns, attnum, output->name, output->type, output->typmod, 0);
		TupleDescInitEntryCollation(columns, attnum, output->collation);
	}
	table->md.name = pstrdup(name);
	table->md.tupdesc = columns;
	table->md.enrtype = ENR_NAMED_TUPLESTORE;
	table->reldata = tuplestore_begin_heap(false, false, work_mem);
	return table;
}

static void
emit_into(Engine *engine, EphemeralNamedRelation table)
{
	TupleDesc columns = table->md.tupdesc;

	engine->live_rows = table->reldata;
	engine->live_shape =
		(ResultShape){.columns = {.table = columns,
								  .values = palloc0(sizeof(Datum) * columns->natts),
								  .nulls = palloc0(sizeof(bool) * columns->natts)},
					  .query = engine->query,
					  .start = WINDOW_START,
					  .end = WINDOW_END,
					  .time = WINDOW_TIME,
					  .is_partial = IS_PARTIAL,
					  .outputs = palloc(sizeof(AttrNumber) * engine->query->noutputs)};
	for (int i = 0; i < engine->query->noutputs; i++)
		engine->live_shape.outputs[i] = (AttrNumber) (FIRST_OUTPUT + i);
}

static void
fold_run(Replay *replay)
{
	Rows *rows = &replay->engine->rows;

	rows_evaluate_times(rows);
	for (int row = 0; row < rows->batch.nrows; row++)
		rows->watermarks[row] = Min(row_time(rows, row) - 1, replay->watermark);
	rows_evaluate(rows);
	if (replay->before_fold != NULL)
		replay->before_fold(replay);
	fold_rows(replay->engine, replay->bucket, rows->selected, rows->nselected);
	if (replay->after_fold != NULL)
		replay->after_fold(replay);
	ResetExprContext(rows->econtext);
}

void
replay_run(Replay *replay)
{
	Engine *engine = replay->engine;
	MemoryContext run =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream run", ALLOCSET_DEFAULT_SIZES);

	engine->batch_context = CurrentMemoryContext;
	engine->closed_floor = TIME_MIN;
	engine->settled = replay->watermark;
	emit_into(engine, replay->windows);
	bucket_open(replay->bucket, CurrentMemoryContext, false, 0);
	sorted_rows_rewind(replay->rows);
	MemoryContextSwitchTo(run);
	while (sorted_rows_read(replay->rows, &engine->rows))
	{
		CHECK_FOR_INTERRUPTS();
		fold_run(replay);
		MemoryContextReset(run);
	}
	MemoryContextSwitchTo(engine->batch_context);
	advance_bucket(engine, replay->bucket, replay->watermark);
	if (engine_ranks(engine))
	{
		engine->reranked_after = TIME_MIN;
		bucket_visit_marked(replay->bucket, 0, aligned_rerank, engine);
		ranking_finish(engine);
	}
	replay->windows->md.enrtuples = (float8) tuplestore_tuple_count(replay->windows->reldata);
	MemoryContextDelete(run);
}

static void
run_replay(void *replay)
{
	replay_run(replay);
}

static bool
try_replay(Replay replay, const View *view, ViewQuery *query, bool careful)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream replay", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	bool succeeded = true;

	replay.engine = engine_prepare(view, query);
	replay.engine->counters = &(ProgressCounters){0};
	replay.engine->silent_until = TIME_MAX;
	replay.engine->careful = careful;
	replay.bucket =
		&(Bucket){.entry = {.id = 1, .due = TIME_MAX}, .layout = &replay.engine->layout};
	if (careful)
		replay_run(&replay);
	else
		succeeded = run_guarded(run_replay, &replay) == NULL;
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
	return succeeded;
}

EphemeralNamedRelation
replay_all(const char *name, const View *view, ViewQuery *query, SortedRows *rows)
{
	Replay replay = {.rows = rows, .watermark = TIME_MAX};
	View plain = *view;

	plain.options.allowed_lateness = 0;
	plain.options.emit_every_rows = OPTION_OFF;
	replay.windows = window_table_create(name, query);

	/* Guarding each row and window is slow, so it waits until one of them has raised. */
	if (!try_replay(replay, &plain, query, false))
	{
		tuplestore_clear(replay.windows->reldata);
		(void) try_replay(replay, &plain, query, true);
	}
	return replay.windows;
}

EventTime
first_time_in_windows_after(WindowSpec *window, EventTime time)
{
	if (time > window->max_time)
		return time == TIME_MAX ? TIME_MAX : first_time_in_windows_after(window, window->max_time);
	if (time < window->min_time || !window_is_aligned(window))
		return TIME_MIN;
	return window_first_ending_after(window, time).start;
}
