/*
 * judge.c
 *		Sets a run's changes against the windows that had closed, and keeps the quarantine in step.
 *
 * A closed window stays as it is. So a removed row may go on counting there, and a new row is
 * quarantined, unless it is a new version of a row that the window did count.
 */
#include "postgres.h"

#include "engine/corrections/corrections.h"
#include "engine/corrections/entries.h"
#include "source/time_key.h"

#define NO_WINDOWS ((Ends){TIME_MAX, TIME_MAX})

/* What a removed row was to the view. An update's new version is judged by it. */
typedef struct Removal
{
	bool was_counted;
	Ends closed;	/* the closed windows that still count it */
	bool is_unsure; /* some of those do not: it was partly late under other options */
} Removal;

/* The windows of the row that had closed. The range is empty only if there are none. */
static Ends
closed_ends(Engine *engine, uint32 row)
{
	const Slice *slice = slice_of(&engine->slices, row_time(&engine->rows, row));
	Ends ends = {slice->first_end - 1, slice->last_end};
	EventTime closed = closed_by(engine, engine->rows.watermarks[row]);

	return ends_common(ends, (Ends){TIME_MIN, closed});
}

static Removal
judge_removal(Engine *engine, Entries *entries, uint32 row)
{
	const Rows *rows = &engine->rows;
	Verdict verdict = entries_take(entries, row);
	bool has_key = rows->fates[row] == FATE_COUNTED;
	bool is_unsure = false;
	Ends closed;

	/* It raised when it came, but no longer does. So the state may have taken it back. */
	if (verdict.is_left_out && has_key)
		debts_owe(engine, &rows->keys[row], unclosed_ends(engine, row));
	if (!row_has_time(rows, row) || verdict.is_left_out ||
		(rows->fates[row] == FATE_FILTERED && engine->query->repeatability == REPEATABLE))
		return (Removal){0};
	closed = closed_ends(engine, row);

	/* It raises now, but has no entry to show that it did then. So it may count, under any key. */
	if (!has_key)
		debts_owe(engine, NULL, unclosed_ends(engine, row));
	debts_spoil(engine, has_key ? &rows->keys[row] : NULL, closed);
	if (verdict.is_partly_late)
	{
		EventTime missed_until = closing_time(engine, verdict.watermark);

		is_unsure = missed_until <= closed.after;
		closed.after = Max(closed.after, missed_until);
	}

	/* A follower's closed rows go with its parent's retention. */
	engine->counters->changes_ignored +=
		has_key && !ends_are_empty(closed) && !engine->view->follows_parent;
	return (Removal){has_key, closed, is_unsure};
}

static bool
has_window_in(Engine *engine, Ends ends)
{
	WindowSpec *spec = &engine->query->window;

	if (ends_are_empty(ends))
		return false;
	for (Window window = window_first_ending_after(spec, ends.after);
		 window.lowest_end <= ends.until; window = window_following(spec, &window))
	{
		if (window.end > ends.after && window.end <= ends.until)
			return true;
	}
	return false;
}

/* The row must be the new version of the one before it. */
static bool
keeps_its_time(const Rows *rows, uint32 row)
{
	return row_time(rows, row - 1) == row_time(rows, row);
}

/*
 * In the period in which a view began to correct, sessions had closed one by one. A row from before
 * then can be kept out of those only by its time: see recompute/closed_sessions.c.
 */
static bool
may_join_closed_session(Engine *engine, uint32 row, bool replaces_counted)
{
	const Rows *rows = &engine->rows;

	return engine->query->window.kind == WINDOW_SESSION &&
		   row_time(rows, row) < closed_by(engine, rows->watermarks[row]) &&
		   !(replaces_counted && keeps_its_time(rows, row));
}

static void
judge_lateness(Engine *engine, uint32 row, Removal last)
{
	Rows *rows = &engine->rows;
	Ends closed = closed_ends(engine, row);
	bool all_are_closed = closed.until == ends_holding(engine, row_time(rows, row)).until;
	int nkept = batch_change(&rows->batch, row) == ROW_NEW && last.was_counted
					? rows_count_kept_keys(rows, (int) row)
					: 0;
	bool replaces_counted = nkept == rows_siblings_end(rows, (int) row) - (int) row;
	Ends counted = ends_common(nkept > 0 ? last.closed : NO_WINDOWS, closed);

	/* At another time the row would have a rolling window of its own, which has closed. */
	if (replaces_counted && window_is_rolling(&engine->query->window))
		replaces_counted = keeps_its_time(rows, row);
	if (ends_are_empty(closed))
	{
		if (may_join_closed_session(engine, row, replaces_counted))
			row_quarantine(rows, row, REASON_LATE, NULL);
	}
	else if (!has_window_in(engine, counted))
		row_quarantine(rows, row, all_are_closed ? REASON_LATE : REASON_PARTLY_LATE, NULL);
	else if (!replaces_counted || last.is_unsure ||
			 has_window_in(engine, (Ends){closed.after, counted.after}) ||
			 has_window_in(engine, (Ends){counted.until, closed.until}))
		row_quarantine(rows, row, REASON_PARTLY_LATE, NULL);
}

/* A follower's late rows come from reconcile() of its parent, which rewrites the follower too. */
static void
judge_insertion(Engine *engine, Entries *entries, uint32 row, Removal last)
{
	Rows *rows = &engine->rows;
	int64 id;

	/* The window model calls a row partly late as soon as one of its windows is freed. */
	if (rows->fates[row] == FATE_QUARANTINED + REASON_PARTLY_LATE)
		rows->fates[row] = FATE_COUNTED;
	if (rows->fates[row] == FATE_COUNTED && engine->debts->met_closed &&
		!engine->view->follows_parent)
		judge_lateness(engine, row, last);
	if (rows->fates[row] < FATE_QUARANTINED)
		return;
	id = engine_quarantine_row(engine, (int) row);
	if (rows->fates[row] == FATE_QUARANTINED + REASON_PARTLY_LATE)
		debts_note_late(engine, id, closed_by(engine, rows->watermarks[row]));
	if (entries != NULL)
		entries_add(entries, row, id);
}

static void
judge_bulk_removal(Engine *engine, const Fragment *fragment, const BulkChange *change)
{
	const WindowSpec *window = &engine->query->window;
	TimeSpan times = bulk_change_times(change, engine->query);
	Ends ends = {times.from, closed_by(engine, fragment->met_watermark)};

	if (!change->removes || times.until <= window->min_time)
		return;
	if (times.until <= window->max_time)
		ends = ends_common(ends, (Ends){TIME_MIN, ends_holding(engine, times.until - 1).until});
	debts_spoil(engine, NULL, ends);
}

void
corrections_judge_run(Engine *engine)
{
	const Rows *rows = &engine->rows;
	const RowBatch *batch = &rows->batch;
	Entries *entries = batch->has_changes ? entries_load(engine) : NULL;
	Removal last = {0};
	ListCell *cell;

	for (int i = 0; i < batch->nfragments; i++)
	{
		foreach(cell, batch->fragments[i].bulk_changes)
			judge_bulk_removal(engine, &batch->fragments[i], lfirst(cell));
	}
	if ((entries == NULL || entries_are_none(entries)) && !rows->any_left_out &&
		!engine->debts->met_closed)
		return;
	for (int row = 0; row < batch->nrows; row++)
	{
		if (row_leader(rows, row) != row)
			continue;
		if (row_is_removal(rows, row))
			last = judge_removal(engine, entries, row);
		else
			judge_insertion(engine, entries, row, last);
	}
	if (entries != NULL)
		entries_finish(entries);
}
