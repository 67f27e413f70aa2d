/*
 * replay.c
 *		Runs rows of the table through an engine again.
 *
 * The rows are sorted by time, and the watermark follows just behind them. So none is late, only
 * the windows around the watermark take memory, and rows and windows that raise are left out by the
 * same code as in the worker. The ledger says which rows the view is known not to have counted.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/makefuncs.h"

#include "engine/input/sorted.h"
#include "engine/recompute/open_sessions.h"
#include "engine/recompute/replay.h"
#include "engine/windows/model.h"

void
recompute_rows(Engine *engine, const Selection *selection, const BatchOrder *order)
{
	Source *source = table_source_open(engine->view, engine->query, selection);

	if (engine->replay != NULL &&
		!(engine->replay->holds_windows && ledger_is_empty(engine->replay->ledger)))
		source = engine->replay->source =
			sorted_source_open(source, &engine->rows, selection->span);
	(void) engine_consume(engine, source, selection->span, order);
}

Engine *
skeleton_open(const View *view, const ViewQuery *query, Progress *progress, bool filters)
{
	View *plain = memcpy(palloc(sizeof(View)), view, sizeof(View));
	ViewQuery *bare = memcpy(palloc(sizeof(ViewQuery)), query, sizeof(ViewQuery));

	plain->options.keep_last = plain->options.keep_within = OPTION_OFF;
	plain->options.emit_every_rows = bare->limit = OPTION_OFF;
	bare->aggregates = NIL;
	bare->having = bare->keep_near = NULL;
	bare->outputs = memcpy(palloc(sizeof(OutputColumn) * query->noutputs), query->outputs,
						   sizeof(OutputColumn) * query->noutputs);
	for (int i = 0; i < query->noutputs; i++)
		bare->outputs[i].expression =
			(Expr *) makeNullConst(query->outputs[i].type, -1, InvalidOid);
	if (!filters)
		bare->filter = bare->watermark_by = NULL;
	return engine_open_private(plain, bare, progress);
}

KeyRef
private_key(Engine *engine, const Key *key, bool add)
{
	KeyRef found = key_find(linitial(engine->store.buckets), key, engine->layout.keys.form);

	if (found.record == NULL && add)
		key_add(&found, key);
	return found;
}

KeyRef
private_key_by_values(Engine *engine, const KeyValues *values, bool add)
{
	Key key = key_from_values(&engine->layout.keys, values->values, values->nulls);

	return private_key(engine, &key, add);
}

Engine *
replay_open(const View *view, ViewQuery *query, Progress *progress, Output output)
{
	Engine *engine = engine_open_private(view, query, progress);

	engine->output = output;
	engine->freed_floor = engine->settle_limit = TIME_MIN;
	engine->replay = palloc(sizeof(Replay));
	*engine->replay = (Replay){.ledger = ledger_create(engine),
							   .quarantine_watermark = progress->counters.watermark,
							   .closed_until = TIME_MIN};
	return engine;
}

void
replay_finish(Engine *engine)
{
	engine->settle_limit = TIME_MAX;
	engine_settle(engine);
	if (engine_ranks(engine))
		engine_visit_keys(engine, 0, aligned_rerank);
	ranking_finish(engine);
	ledger_end(engine->replay->ledger);
	if (engine->quarantine != NULL)
		quarantine_close(engine->quarantine);
}

/*
 * The keys are evaluated apart, so that a row which is not wanted cannot raise in the rest of the
 * query and be quarantined for it. A row whose own key raises is left to the engine.
 */
static void
withhold_by_key(Engine *engine)
{
	Replay *replay = engine->replay;
	Rows *rows = &engine->rows;
	Rows *keys = &replay->keys->rows;

	rows_reserve(keys, rows->batch.capacity);
	for (int i = 0; i < rows->ncolumns; i++)
		keys->batch.columns[i] = rows->batch.columns[i];
	keys->batch.nrows = rows->batch.nrows;
	keys->has_outputs = rows->has_outputs;
	rows_evaluate_times(keys, ALL_TIME);
	rows_evaluate(keys);
	for (int i = 0; i < keys->nselected; i++)
	{
		uint32 row = keys->selected[i];

		if (rows->fates[row] == FATE_COUNTED &&
			(replay->sessions ? !open_sessions_take(replay->sessions, engine, keys, row)
							  : private_key(replay->keys, &keys->keys[row], false).record == NULL))
			row_withhold(rows, row);
	}
	ResetExprContext(keys->econtext);
}

static void
admit_unsorted(Replay *replay, Rows *rows)
{
	for (int row = 0; row < rows->batch.nrows; row++)
		rows->watermarks[row] = TIME_MIN;
	for (int row = 0; rows->numbers_arrivals && row < rows->batch.nrows; row++)
		column_set(&rows->arrivals, row, Int64GetDatum(FIRST_ARRIVAL + replay->arrivals++), false);
}

void
replay_admit(Engine *engine)
{
	Replay *replay = engine->replay;
	Ledger *ledger = replay->ledger;
	Rows *rows = &engine->rows;

	if (replay->observe != NULL)
		replay->observe(replay->arg, rows);
	if (replay->source == NULL)
	{
		admit_unsorted(replay, rows);
		return;
	}
	ledger_pair_run(ledger, sorted_source_next_time(replay->source));
	for (int row = 0; row < rows->batch.nrows; row++)
	{
		if (!replay->holds_windows)
			engine->settle_limit = Min(row_time(rows, row) - 1, engine->counters->watermark);
		rows->watermarks[row] = engine->settle_limit;
		if (ledger_has(ledger, ENTRY_QUEUED, row, NULL) ||
			ledger_has(ledger, ENTRY_WITHHELD, row, NULL))
			row_withhold(rows, row);
	}
	if (engine->replay->keys != NULL && rows->batch.nrows > 0)
		withhold_by_key(engine);
}

void
replay_select(Engine *engine)
{
	const Replay *replay = engine->replay;
	Rows *rows = &engine->rows;
	int ntaken = 0;

	for (int i = 0; i < rows->nselected; i++)
	{
		if (replay->takes(replay->arg, engine, rows->selected[i]))
			rows->selected[ntaken++] = rows->selected[i];
		else
			row_withhold(rows, rows->selected[i]);
	}
	rows->nselected = ntaken;
}

static void
quarantine_anew(Engine *engine, int row)
{
	engine->rows.watermarks[row] = engine->replay->quarantine_watermark;
	(void) engine_quarantine_row(engine, row);
}

/* A row that the filter now rejects has no keys, and no longer belongs in quarantine either. */
static void
report_recount(Engine *engine, int row, int64 entry)
{
	const ViewQuery *query = engine->query;
	Rows *rows = &engine->rows;
	bool is_counted = rows->fates[row] == FATE_COUNTED;
	ResultRow moment = {.start = row_time(rows, row),
						.end = row_time(rows, row) + 1,
						.values = palloc0(sizeof(Datum) * query->noutputs),
						.nulls = memset(palloc(query->noutputs), true, query->noutputs)};

	for (int i = 0; is_counted && i < query->nkeys; i++)
	{
		moment.values[query->keys[i].output] = rows->key_columns[i]->values[row];
		moment.nulls[query->keys[i].output] = rows->key_columns[i]->nulls[row];
	}
	engine->output.recount(engine->output.arg, entry, &moment, is_counted);
}

static void
account_for_counted(Engine *engine, int row)
{
	Rows *rows = &engine->rows;
	int64 entry;

	/* A partly late row can have both kinds of entry, if it raised under a later query. */
	if (ledger_has(engine->replay->ledger, ENTRY_PARTLY_MISSED, row, &entry))
		report_recount(engine, row, entry);
	if (!ledger_has(engine->replay->ledger, ENTRY_MISSED, row, &entry))
		return;
	report_recount(engine, row, entry);

	/* The row is still missing from those of its windows that have closed. */
	if (rows->fates[row] == FATE_COUNTED && window_is_sliced(&engine->query->window) &&
		slice_of(&engine->slices, row_time(rows, row))->first_end <= engine->replay->closed_until &&
		!ledger_has(engine->replay->ledger, ENTRY_PARTLY_LATE, row, NULL))
	{
		row_quarantine(rows, row, REASON_PARTLY_LATE, NULL);
		quarantine_anew(engine, row);
	}
}

void
replay_account(Engine *engine)
{
	const Replay *replay = engine->replay;
	Rows *rows = &engine->rows;

	if (ledger_is_empty(replay->ledger) && !rows->any_left_out)
		return;
	for (int row = 0; row < rows->batch.nrows; row++)
	{
		if (rows->fates[row] < FATE_WITHHELD)
			account_for_counted(engine, row);
		else if (rows->fates[row] >= FATE_QUARANTINED &&
				 span_has(replay->judged, row_time(rows, row)) &&
				 !ledger_has(replay->ledger, ENTRY_ANY, row, NULL))
			quarantine_anew(engine, row);
	}
}
