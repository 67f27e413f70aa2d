/*
 * rewrite.c
 *		Computes a set of owed windows from the table.
 *
 *	1. A scratch engine folds the rows of those windows, in any order. Nothing fires in it.
 *	2. Result rows whose windows have no rows left are removed.
 *	3. Freed windows are written from the scratch state. For held windows the view adopts that
 *	   state, and then writes them as it does any revision.
 */
#include "postgres.h"

#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "engine/corrections/corrections.h"
#include "engine/output/emit.h"
#include "engine/recompute/closed_sessions.h"
#include "engine/recompute/replay.h"
#include "engine/windows/model.h"
#include "util/sql.h"
#include "window/rolling.h"

/* The most keys, and stretches of time, that the query for the rows names. */
#define MAX_NAMED_KEYS 1000
#define MAX_NAMED_KEYS_WITHOUT_INDEX 100
#define MAX_NAMED_SPANS 32

typedef struct Correction
{
	Engine *engine;
	Engine *scratch;
	WindowSet *windows;
	bool are_held;
	WindowSet *closed_sessions; /* usually NULL */
	StringInfoData recounted;	/* the ids of entries whose rows now count, each after a comma */
	MemoryContext row_context;
	Bucket *bucket; /* of the scratch store, that is being written */
} Correction;

static Key
key_of_result(Engine *engine, const ResultRow *row)
{
	KeyValues values = key_of_row(engine->query, row);

	return key_from_values(&engine->layout.keys, values.values, values.nulls);
}

static bool
is_spoiled(Correction *correction, const Key *key, EventTime start, EventTime end)
{
	Engine *engine = correction->engine;

	return window_set_overlaps(engine->debts->spoiled, key, ends_of_window(engine, start, end));
}

static void
put_corrected(void *arg, RowAction action, const ResultRow *row)
{
	Correction *correction = arg;
	Engine *engine = correction->engine;

	if (!window_set_is_empty(engine->debts->spoiled))
	{
		Key key = key_of_result(engine, row);

		if (is_spoiled(correction, &key, row->start, row->end))
			return;
	}
	emit_row(engine, action, row);
}

/* With Top-N, debts and spoiled windows are of all keys. */
static void
clear_corrected(void *arg, EventTime start, EventTime end)
{
	Correction *correction = arg;
	const Output *output = &correction->engine->output;

	if (!is_spoiled(correction, &(Key){0}, start, end))
		output->clear(output->arg, start, end);
}

static void
fail_corrected(void *arg, const ResultRow *row, const char *error)
{
	const Output *output = &((Correction *) arg)->engine->output;

	output->fail(output->arg, row, error);
}

static void
note_recount(void *arg, int64 entry, const ResultRow *row, bool has_keys)
{
	appendStringInfo(&((Correction *) arg)->recounted, "," INT64_FORMAT, entry);
}

static bool
takes_row(void *arg, Engine *scratch, uint32 row)
{
	const Correction *correction = arg;
	const Rows *rows = &scratch->rows;

	return window_set_overlaps(correction->windows, &rows->keys[row],
							   ends_holding(scratch, row_time(rows, row))) &&
		   (correction->closed_sessions == NULL ||
			!closed_sessions_have(correction->closed_sessions, scratch, row));
}

static void
observe_unseen(void *correction, Rows *rows)
{
	timeline_observe_unseen(&((Correction *) correction)->engine->timeline, rows);
}

/* The valid times that the windows hold. A backfill will bring those that it has not reached. */
static TimeSpan
times_of(const Engine *engine, Ends ends)
{
	WindowSpec *window = &engine->query->window;
	EventTime from = window_first_time_needed(window, ends.after);

	return (TimeSpan){Max(from, window->min_time),
					  Min(Min(ends.until, window->max_time + 1), engine->counters->backfill_from)};
}

static Selection
select_rows(const Correction *correction)
{
	Engine *engine = correction->engine;
	const WindowSet *windows = correction->windows;
	Selection selection = {.span = times_of(engine, windows->hull), .is_local = true};
	EndList ends = window_set_ends_of_any_key(windows);
	List *keys = windows->of_all_keys.count > 0 ? NIL : window_set_keys(windows);
	ListCell *cell;

	end_list_coarsen(&ends, MAX_NAMED_SPANS);
	for (int i = 0; i < ends.count; i++)
	{
		TimeSpan *part = palloc(sizeof(TimeSpan));

		*part = times_of(engine, ends.ranges[i]);
		selection.parts = lappend(selection.parts, part);
	}

	/* If the keys are a good part of all, naming them would only slow the scan. */
	if (list_length(keys) >
		(engine->debts->scans_table ? MAX_NAMED_KEYS_WITHOUT_INDEX : MAX_NAMED_KEYS))
		return selection;
	foreach(cell, keys)
	{
		KeyValues *values = palloc(sizeof(KeyValues));

		key_decode(&engine->layout.keys, &((KeyWindows *) lfirst(cell))->key, values->values,
				   values->nulls);
		selection.keys = lappend(selection.keys, values);
	}
	return selection;
}

/* Rows that came too late stay out. Any other row in the quarantine is tried again. */
static void
load_quarantine(Correction *correction, TimeSpan span)
{
	const char *may_count_now = "reason IN ('error', 'no_match', 'future')";
	const char *came_too_late = "reason = 'late'";
	Engine *engine = correction->engine;
	Ledger *ledger = correction->scratch->replay->ledger;
	ListCell *cell;

	if (quarantine_last_id(engine->counters) == 0)
		return;
	foreach(cell, engine->debts->late_entries)
	{
		const LateEntries *entries = lfirst(cell);

		if (entries->closed < correction->windows->hull.until)
			continue;
		came_too_late = psprintf("%s OR reason = 'partly_late' AND quarantine_id >= " INT64_FORMAT,
								 came_too_late, entries->first_id);
		break;
	}
	push_snapshot_with_writes(engine);
	ledger_add_quarantined(ledger, ENTRY_WITHHELD, span, came_too_late);
	ledger_add_quarantined(ledger, ENTRY_MISSED, span, may_count_now);
	ledger_add_quarantined(ledger, ENTRY_ANY, span, may_count_now);
	PopActiveSnapshot();
}

static void
open_scratch(Correction *correction, TimeSpan span)
{
	Engine *engine = correction->engine;
	Engine *scratch = replay_open(engine->view, engine->query, engine->progress,
								  (Output){.put = put_corrected,
										   .clear = clear_corrected,
										   .fail = fail_corrected,
										   .recount = note_recount,
										   .arg = correction});
	Replay *replay = scratch->replay;

	scratch->store.view_id = -engine->view->id;
	scratch->store.is_scratch = true;
	scratch->settled = TIME_MIN;
	scratch->careful = engine->careful;
	scratch->expired_until = engine->expired_until;
	scratch->rows.required_keys = engine->rows.required_keys;
	replay->holds_windows = true;
	replay->judged = span;
	replay->observe = engine->debts->has_unseen_rows ? observe_unseen : NULL;
	replay->arg = correction;
	correction->scratch = scratch;
}

static void
remove_if_stale(void *arg, const ResultRow *stored)
{
	Correction *correction = arg;
	Engine *scratch = correction->scratch;
	MemoryContext previous = MemoryContextSwitchTo(correction->row_context);
	Key key = key_of_result(scratch, stored);

	if (store_bucket_of(&scratch->store, key.hash) == correction->bucket &&
		stored->end > scratch->counters->closed_until &&
		window_set_overlaps(correction->windows, &key,
							ends_of_window(scratch, stored->start, stored->end)))
	{
		KeyRef found = key_find(correction->bucket, &key, scratch->layout.keys.form);

		if (!scratch->model->renews_row(scratch, &found, stored))
			put_corrected(correction, ROW_REMOVE, stored);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextReset(correction->row_context);
}

/* The result's index starts with the window, so one key's rows are best found window by window. */
static void
remove_stale_rows_of_key(Correction *correction, const KeyWindows *owed)
{
	Engine *scratch = correction->scratch;
	KeyRef key;

	if (store_bucket_of(&scratch->store, owed->key.hash) != correction->bucket)
		return;
	key = key_find(correction->bucket, &owed->key, scratch->layout.keys.form);
	if (key.record == NULL)
		key_add(&key, &owed->key);
	for (int i = 0; i < owed->ends.count; i++)
		aligned_remove_empty(scratch, &key, owed->ends.ranges[i]);
}

/*
 * Must the result be scanned for the stale rows of single keys? Not if their windows can be listed,
 * nor if they are held and sliced: then their panes stay, and are written as empty.
 */
static bool
scans_for_single_keys(const Correction *correction)
{
	const WindowSpec *window = &correction->engine->query->window;

	return !window_is_aligned(window) && !(window_is_sliced(window) && correction->are_held);
}

/* The starts that these windows can have. A rolling window's is always well before its end. */
static TimeSpan
starts_of(WindowSpec *window, Ends ends)
{
	TimeSpan starts = {window_first_time_needed(window, ends.after), ends.until};

	if (window_is_rolling(window))
		starts.until = time_add(ends.until, -rolling_least_size(window));
	return starts;
}

static void
remove_stale_rows(Correction *correction)
{
	Engine *engine = correction->engine;
	EndList scanned = scans_for_single_keys(correction)
						  ? window_set_ends_of_any_key(correction->windows)
						  : correction->windows->of_all_keys;
	EventTime scanned_until = TIME_MIN;
	ListCell *cell;

	for (int i = 0; i < scanned.count; i++)
	{
		TimeSpan starts = starts_of(&engine->query->window, scanned.ranges[i]);

		starts.from = Max(starts.from, scanned_until);
		result_scan(engine_results(engine), starts, remove_if_stale, correction);
		scanned_until = starts.until;
	}
	if (!window_is_aligned(&engine->query->window) || correction->are_held)
		return;
	foreach(cell, window_set_keys(correction->windows))
		remove_stale_rows_of_key(correction, lfirst(cell));
}

static void
rewrite_key(void *arg, KeyRef *key)
{
	Correction *correction = arg;
	Engine *scratch = correction->scratch;
	MemoryContext previous = MemoryContextSwitchTo(correction->row_context);
	Key stored = record_key(key->record, scratch->layout.keys.form);
	EndList ends = window_set_ends_of_key(correction->windows, &stored);

	for (int i = 0; i < ends.count; i++)
		scratch->model->rewrite(scratch, key, ends.ranges[i], correction->are_held);
	MemoryContextSwitchTo(previous);
	MemoryContextReset(correction->row_context);
}

static void
write_windows(Correction *correction)
{
	Engine *scratch = correction->scratch;
	ListCell *cell;

	foreach(cell, list_copy(scratch->store.buckets))
	{
		correction->bucket = lfirst(cell);
		store_load(&scratch->store, correction->bucket);
		remove_stale_rows(correction);
		bucket_visit_marked(correction->bucket, 0, rewrite_key, correction);
		if (correction->are_held)
			engine_release(scratch, correction->bucket);
		else
			bucket_close(correction->bucket);
	}
	if (correction->are_held)
		adopt_panes(correction->engine, scratch, correction->windows);

	/* No freed window is ranked as an early result. */
	scratch->settled = TIME_MAX;
	ranking_finish(scratch);
}

static void
end_scratch(Correction *correction)
{
	Engine *scratch = correction->scratch;

	store_discard(&scratch->store);
	ledger_end(scratch->replay->ledger);
	if (scratch->quarantine != NULL)
		quarantine_close(scratch->quarantine);
	if (correction->recounted.len > 0)
		quarantine_reconcile(scratch->view->quarantine, correction->recounted.data + 1);
}

/* The batch's rows must be in the result table before that is read or cleared. */
static void
flush_results(const Correction *correction)
{
	Engine *engine = correction->engine;

	if (engine->results != NULL &&
		(correction->windows->of_all_keys.count > 0 || scans_for_single_keys(correction)))
		result_flush(engine->results);
}

static void
correct(Correction *correction)
{
	Selection selection = select_rows(correction);
	Engine *engine = correction->engine;

	initStringInfo(&correction->recounted);
	correction->row_context =
		AllocSetContextCreate(CurrentMemoryContext, "windowstream row", ALLOCSET_DEFAULT_SIZES);
	flush_results(correction);
	open_scratch(correction, selection.span);
	load_quarantine(correction, selection.span);
	push_snapshot_with_writes(engine);
	correction->closed_sessions = closed_sessions_load(correction->scratch, selection.span.from);
	PopActiveSnapshot();
	if (correction->closed_sessions != NULL ||
		!window_set_has_for_all_keys(correction->windows, correction->windows->hull))
		correction->scratch->replay->takes = takes_row;
	if (selection.span.from < selection.span.until)
		recompute_rows(correction->scratch, &selection, NULL);
	write_windows(correction);
	report_spoiled(engine, correction->windows);
	end_scratch(correction);
}

/* If the table must be scanned for most of the keys, picking their rows out costs the most. */
static WindowSet *
widen_if_dense(Engine *engine, WindowSet *windows)
{
	double nkeys = (double) store_totals(&engine->store).nkeys;
	WindowSet *wide;
	EndList ends;

	if (!engine->debts->scans_table || !window_set_is_empty(engine->debts->spoiled) ||
		list_length(window_set_keys(windows)) <= MAX_NAMED_KEYS_WITHOUT_INDEX)
		return windows;
	wide = window_set_create(windows->format, false);
	ends = window_set_ends_of_any_key(windows);
	for (int i = 0; i < ends.count; i++)
		window_set_add(wide, NULL, ends.ranges[i]);
	nkeys = Max(nkeys, list_length(window_set_keys(windows)));
	return 2 * debts_count(engine, windows, windows->hull, nkeys) >=
				   debts_count(engine, wide, wide->hull, nkeys)
			   ? wide
			   : windows;
}

void
correct_windows(Engine *engine, Ends ends, bool are_held)
{
	MemoryContext context = AllocSetContextCreate(CurrentMemoryContext, "windowstream correction",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(context);
	Correction correction = {
		.engine = engine, .windows = debts_take(engine, ends), .are_held = are_held};

	if (!are_held)
		correction.windows = widen_if_dense(engine, correction.windows);
	if (!window_set_is_empty(correction.windows))
		correct(&correction);
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
}
