/*
 * rebuild.c
 *		Computes the state of a view's windows that are not closed anew, from its source.
 *
 * The worker finds that the progress has changed, and loads the checkpoint written here.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "catalog/tables.h"
#include "engine/windows/model.h"
#include "query/statement.h"
#include "repair/rebuild.h"
#include "repair/verify.h"
#include "util/sql.h"

#define ROWS_PER_FETCH 1024

/* The quarantined rows of one event time that the rebuild has not met again. */
typedef struct KnownRejects
{
	EventTime time;
	int64 count;
} KnownRejects;

typedef struct Rebuild
{
	Replay replay;
	EventTime closed_until;
	Bucket closed_sessions; /* each key has one pane, which starts where its last one ended */
	HTAB *rejects;
} Rebuild;

void
check_read_committed(const char *function)
{
	if (IsolationUsesXactSnapshot())
		ereport(ERROR, errcode(ERRCODE_INVALID_TRANSACTION_STATE),
				errmsg("%s cannot run at an isolation level above read committed", function),
				errhint("Call it in a transaction of its own."));
}

static void
save_progress(Progress *progress)
{
	progress_write(progress);
	CommandCounterIncrement();
	registry_wake_at_commit();
}

void
discard_state(const View *view)
{
	Relation checkpoints = extension_table_open("checkpoints", RowExclusiveLock);
	Progress *progress = progress_require(view, SnapshotSelf);
	int64 id = view->id;

	(void) extension_table_delete(checkpoints, 1, &id);
	table_close(checkpoints, NoLock);
	progress->directory = 0;
	save_progress(progress);
}

static void
quarantine_row(Engine *engine, int row)
{
	const Rows *rows = &engine->rows;
	int ninputs = engine->query->nstream_inputs;
	Quarantined entry = {.reason = rows->fates[row] - FATE_QUARANTINED,
						 .time = {rows->times->values[row], rows->times->nulls[row]},
						 .watermark = engine->counters->watermark,
						 .detail = rows->details[row],
						 .values = palloc(sizeof(Datum) * ninputs),
						 .nulls = palloc(ninputs)};

	for (int i = 0; i < ninputs; i++)
	{
		entry.values[i] = rows->batch.columns[i].values[row];
		entry.nulls[i] = rows->batch.columns[i].nulls[row];
	}
	quarantine_put(engine_quarantine(engine), &entry, true);
}

/* The queue counts as one transaction: only windows that were closed before make a row late. */
static void
judge_lateness(Engine *engine, uint32 row)
{
	Rows *rows = &engine->rows;
	EventTime time = row_time(rows, row);
	Slice ends;

	if (window_is_aligned(&engine->query->window))
		ends = *slice_of(&engine->slices, time);
	else
		ends.first_end = ends.last_end = time_add(time, row_gap(rows, row));
	if (ends.first_end <= engine->closed_floor)
		row_quarantine(rows, (int) row,
					   ends.last_end <= engine->closed_floor ? REASON_LATE : REASON_PARTLY_LATE,
					   NULL);
}

static bool
pass_over_run(Engine *engine)
{
	Rows *rows = &engine->rows;
	bool more;

	rows_reserve(rows, MAX_CHUNK_ROWS);
	rows->batch.max_bytes = MaxAllocSize;
	more = engine->source->methods->read(engine->source, &rows->batch);
	engine->counters->rows_read += rows->batch.nrows;
	rows_evaluate_times(rows);
	timeline_observe(&engine->timeline, rows);
	rows_evaluate(rows);
	for (int i = 0; i < rows->nselected; i++)
		judge_lateness(engine, rows->selected[i]);
	for (int row = 0; row < rows->batch.nrows; row++)
	{
		if (rows->fates[row] >= FATE_QUARANTINED)
			quarantine_row(engine, row);
	}
	ResetExprContext(rows->econtext);
	return more;
}

void
pass_over_queue(const View *view, ViewQuery *query)
{
	Engine *engine = engine_open_source(view, query, progress_require(view, SnapshotSelf));
	MemoryContext run =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream run", ALLOCSET_DEFAULT_SIZES);

	engine->batch_context = CurrentMemoryContext;
	engine->source->methods->begin(engine->source);
	timeline_begin_batch(&engine->timeline, engine->source, clock_now());
	for (bool more = true; more; MemoryContextReset(run))
	{
		CHECK_FOR_INTERRUPTS();
		MemoryContextSwitchTo(run);
		more = pass_over_run(engine);
		MemoryContextSwitchTo(engine->batch_context);
	}
	if (engine->quarantine != NULL)
		quarantine_close(engine->quarantine);
	engine->progress->position = engine_end_source(engine);
	timeline_save(&engine->timeline, engine->progress);
	save_progress(engine->progress);
}

/* Later rows are in the quarantine as "future", or are yet to come from the parent. */
static EventTime
rebuilt_until(const View *view, ViewQuery *query, const Progress *progress)
{
	if (view->source == SOURCE_CASCADE)
		return progress->counters.watermark;
	if (view->options.max_future == OPTION_OFF)
		return TIME_MAX;
	return time_add(local_clock_horizon(&query->clock, clock_now(), view->options.max_future), 1);
}

SortedRows *
rebuild_read_rows(const View *view, ViewQuery *query)
{
	Progress *progress = progress_require(view, SnapshotSelf);

	return sorted_rows_create(
		view, query, first_time_in_windows_after(&query->window, progress->counters.closed_until),
		rebuilt_until(view, query, progress), false);
}

static void
note_closed_sessions(void *arg, SPITupleTable *fetched)
{
	Bucket *closed = arg;
	KeyFormat *format = &closed->layout->keys;
	Datum values[MAX_KEYS + 1];
	bool nulls[MAX_KEYS + 1];
	Column columns[MAX_KEYS];
	Column *key_columns[MAX_KEYS];
	StringInfo bytes = makeStringInfo();

	for (int i = 0; i < format->nparts; i++)
	{
		columns[i] = (Column){&values[i + 1], &nulls[i + 1], true};
		key_columns[i] = &columns[i];
	}
	for (uint64 i = 0; i < fetched->numvals; i++)
	{
		KeyRef place;
		Key key;

		heap_deform_tuple(fetched->vals[i], fetched->tupdesc, values, nulls);
		if (format->form == KEY_ENCODED)
			key_encode(format, key_columns, 0, bytes, &key);
		else
			keys_pack(format, key_columns, 1, &key);
		place = key_find(closed, &key, format->form);
		key_add(&place, &key);
		(void) pane_insert(&place, 0, DatumGetTimestamp(values[0]));
	}
}

static void
load_closed_sessions(Rebuild *rebuild, Engine *engine)
{
	const ViewQuery *query = engine->query;
	StringInfo keys = makeStringInfo();

	for (int i = 0; i < query->nkeys; i++)
		appendStringInfo(keys, ", %s",
						 quote_identifier(query->outputs[query->keys[i].output].name));
	rebuild->closed_sessions =
		(Bucket){.entry = {.id = 1, .due = TIME_MAX}, .layout = &engine->layout};
	bucket_open(&rebuild->closed_sessions, CurrentMemoryContext, false, 0);
	statement_fetch(psprintf("SELECT max(window_end)%s FROM %s WHERE window_end <= %s "
							 "GROUP BY ()%s HAVING count(*) > 0",
							 keys->data, qualified_name(engine->view->result),
							 time_literal(query, rebuild->closed_until), keys->data),
					NIL, ROWS_PER_FETCH, note_closed_sessions, &rebuild->closed_sessions);
}

/* An open session may overlap a closed one, and must not take in the rows that it counted. */
static void
skip_closed_sessions(Replay *replay)
{
	Bucket *closed = &((Rebuild *) replay)->closed_sessions;
	Engine *engine = replay->engine;
	Rows *rows = &engine->rows;
	int nkept = 0;

	for (int i = 0; i < rows->nselected; i++)
	{
		uint32 row = rows->selected[i];
		KeyRef key = key_find(closed, &rows->keys[row], closed->layout->keys.form);
		EventTime end = time_add(row_time(rows, row), row_gap(rows, row));

		if (window_splits(&engine->query->window))
			end = Min(end, slice_of(&engine->slices, row_time(rows, row))->end);
		if (key.record == NULL || end > key_pane(&key, 0)->start)
			rows->selected[nkept++] = row;
	}
	rows->nselected = nkept;
}

/* A window's entry has the window, where a row's has the stream's columns. */
static char *
rejected_rows(const Engine *engine, EventTime from)
{
	const View *view = engine->view;

	return psprintf(
		"%s WHERE reason IN ('error', 'no_match', 'future') AND reconciled_at IS NULL "
		"AND event_time >= %s AND event_time < %s "
		"AND (pg_catalog.jsonb_exists(source_row, 'window_end') "
		"AND NOT pg_catalog.jsonb_exists(source_row, 'window_time')) IS NOT TRUE",
		qualified_name(view->quarantine), time_literal(engine->query, from),
		time_literal(engine->query, rebuilt_until(view, engine->query, engine->progress)));
}

static void
note_rejects(void *rejects, SPITupleTable *fetched)
{
	for (uint64 i = 0; i < fetched->numvals; i++)
	{
		Datum values[2];
		bool nulls[2];
		KnownRejects *known;

		heap_deform_tuple(fetched->vals[i], fetched->tupdesc, values, nulls);
		known = hash_search(rejects, &values[0], HASH_ENTER, NULL);
		known->count = DatumGetInt64(values[1]);
	}
}

static HTAB *
load_rejects(Engine *engine, EventTime closed_until)
{
	HASHCTL table = {.keysize = sizeof(EventTime),
					 .entrysize = sizeof(KnownRejects),
					 .hcxt = CurrentMemoryContext};
	HTAB *rejects = hash_create("rejects", 64, &table, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	EventTime from = first_time_in_windows_after(&engine->query->window, closed_until);

	statement_fetch(
		psprintf("SELECT event_time, count(*) FROM %s GROUP BY 1", rejected_rows(engine, from)),
		NIL, ROWS_PER_FETCH, note_rejects, rejects);
	return rejects;
}

static void
quarantine_new_rejects(Replay *replay)
{
	Rows *rows = &replay->engine->rows;

	for (int row = 0; rows->any_quarantined && row < rows->batch.nrows; row++)
	{
		EventTime time = row_time(rows, row);
		KnownRejects *known;

		if (rows->fates[row] < FATE_QUARANTINED)
			continue;
		known = hash_search(((Rebuild *) replay)->rejects, &time, HASH_FIND, NULL);
		if (known != NULL && known->count > 0)
			known->count--;
		else
			quarantine_row(replay->engine, row);
	}
}

/* Entries that no row answered to are no longer left out. */
static void
stamp_former_rejects(Rebuild *rebuild)
{
	const Engine *engine = rebuild->replay.engine;
	StringInfo counts = makeStringInfo();
	HASH_SEQ_STATUS scan;
	KnownRejects *known;

	hash_seq_init(&scan, rebuild->rejects);
	while ((known = hash_seq_search(&scan)) != NULL)
	{
		if (known->count > 0)
			appendStringInfo(counts, "%s(%s, %lld)", counts->len > 0 ? ", " : "",
							 time_literal(engine->query, known->time), (long long) known->count);
	}
	if (counts->len == 0)
		return;
	run_statement(psprintf(
		"UPDATE %s SET reconciled_at = windowstream.clock() WHERE quarantine_id IN ("
		"SELECT quarantine_id FROM (VALUES %s) former(event_time, count) JOIN ("
		"SELECT quarantine_id, event_time, row_number() OVER (PARTITION BY event_time) FROM %s"
		") entries USING (event_time) WHERE row_number <= count)",
		qualified_name(engine->view->quarantine), counts->data,
		rejected_rows(engine, rebuild->closed_until)));
}

static void
write_fired_windows(Rebuild *rebuild)
{
	Engine *engine = rebuild->replay.engine;
	Comparison comparison = {.view = engine->view,
							 .query = engine->query,
							 .scope = WHOLE_SCOPE,
							 .batch = rebuild->replay.windows,
							 .visit = difference_apply,
							 .arg = engine_results(engine)};

	comparison.scope.after = rebuild->closed_until;
	comparison.scope.since =
		first_time_in_windows_after(&engine->query->window, rebuild->closed_until);
	compare_with_batch(&comparison);
	engine->counters->rows_written += result_close(engine->results);
}

static void
save_state(Engine *engine, Bucket *bucket)
{
	StoreTotals totals;

	store_evict(&engine->store, bucket);
	engine->progress->directory = store_save(&engine->store);
	totals = store_totals(&engine->store);
	engine->counters->next_due = totals.due;
	engine->counters->open_keys = totals.nkeys;
	engine->counters->open_windows = totals.npanes;
	save_progress(engine->progress);
}

void
rebuild_state(const View *view, SortedRows *rows)
{
	Engine *engine = engine_open(view, SnapshotSelf, true);
	Rebuild rebuild = {.replay = {.engine = engine,
								  .bucket = linitial(engine->store.buckets),
								  .rows = rows,
								  .watermark = engine->counters->watermark,
								  .windows = window_table_create("batch", engine->query),
								  .after_fold = quarantine_new_rejects},
					   .closed_until = engine->counters->closed_until};

	/* This one shows what the transaction has written since. */
	PushActiveSnapshot(GetTransactionSnapshot());
	engine->careful = true;
	engine->silent_until = rebuild.closed_until;
	rebuild.rejects = load_rejects(engine, rebuild.closed_until);
	if (engine->query->window.kind == WINDOW_SESSION)
	{
		load_closed_sessions(&rebuild, engine);
		rebuild.replay.before_fold = skip_closed_sessions;
	}
	replay_run(&rebuild.replay);
	sorted_rows_end(rows);
	write_fired_windows(&rebuild);
	if (engine->quarantine != NULL)
		quarantine_close(engine->quarantine);
	stamp_former_rejects(&rebuild);
	save_state(engine, rebuild.replay.bucket);
	PopActiveSnapshot();
}
